"""A visitor's library: their games and analyses."""

import time
from typing import NamedTuple

import sqlalchemy as sa
from pydantic import BaseModel, Field

from linkboard.coach.findings import Mistake, Standing
from linkboard.server import changes, quotas
from linkboard.server.addresses import Client
from linkboard.server.bodies import MAX_STEPS, Steps
from linkboard.server.database import Database
from linkboard.server.refusals import Conflict, Forbidden, NotFound, TooMany
from linkboard.server.table import Frozen, Table

PAGE_SIZE = 20
MAX_ANALYSES_A_VISITOR = 2_000
# Every analysis is charged at least this much, so that a quota of bytes also limits their number.
_LEAST_BYTES = 8 << 10


class SavedReview(Frozen):
    """The review of one line of an analysis, as far as it has got."""

    steps: Steps
    standings: list[Standing] = Field(max_length=MAX_STEPS + 1)
    mistakes: list[Mistake] = Field(max_length=MAX_STEPS)
    is_done: bool


class Saved(BaseModel):
    """An analysis, whose `record` is `.lbr` text. `source` names the game or file it began as."""

    id: str
    title: str
    spec: str
    record: str
    revision: int
    review: SavedReview | None = None
    source: str | None = None


class Seated(NamedTuple):
    """A game in a library, and the players whose seats the visitor holds."""

    table: Table
    players: list[int]


class Listed(NamedTuple):
    """An analysis in a library, without its record."""

    id: str
    title: str
    spec: str
    is_reviewed: bool
    updated: float


class Item(NamedTuple):
    """A game or an analysis. `kind` names its database table, and `size` estimates its bytes."""

    kind: str
    id: str
    spec: str
    size: int


class Contents(BaseModel):
    """How much a library holds."""

    games: int
    analyses: int
    ticks: int


def is_joined(games: sa.Table) -> sa.ColumnElement[bool]:
    """Whether a game has no invitation out."""
    return sa.func.json_extract(games.c.invitation, "$.is_taken").is_not(False)


class Library:
    """The libraries in the database. Each method sees only one visitor's own rows."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._ledger = quotas.Ledger(database)
        self._games = database.tables["games"]
        self._seats = database.tables["seats"]
        self._analyses = database.tables["analyses"]
        self._ticks = database.tables["ticks"]

    def _seated(self, connection: sa.Connection, visitor: str, game_id: str) -> Seated | None:
        seats = self._seats.c
        own = sa.select(seats.player).where(seats.visitor == visitor, seats.game == game_id)
        players = sorted(connection.scalars(own))
        if not players:
            return None
        row = connection.execute(self._games.select().where(self._games.c.id == game_id)).one()
        return Seated(Table(**row._asdict()), players)

    def _listed(self, connection: sa.Connection, analysis_id: str) -> Listed:
        analyses = self._analyses.c
        is_reviewed = sa.func.json_extract(analyses.review, "$.is_done").is_(True)
        facts = sa.select(analyses.id, analyses.title, analyses.spec, is_reviewed, analyses.updated)
        return Listed(*connection.execute(facts.where(analyses.id == analysis_id)).one())

    def page(self, visitor: str, number: int) -> list[Seated | Listed]:
        """One page, counted from 1.

        The games in which it is the visitor's turn come first, and then the latest changed.
        """
        games = self._games.c
        seats = self._seats.c
        analyses = self._analyses.c
        is_to_move = (games.mover == seats.player) & is_joined(self._games)
        is_own_turn = sa.func.max(sa.func.coalesce(is_to_move, False))
        own_games = (
            sa.select(
                sa.true().label("is_game"),
                games.id,
                is_own_turn.label("is_own_turn"),
                games.updated,
            )
            .where(seats.visitor == visitor, seats.game == games.id)
            .group_by(games.id)
        )
        own_analyses = sa.select(
            sa.false().label("is_game"),
            analyses.id,
            sa.false().label("is_own_turn"),
            analyses.updated,
        ).where(analyses.visitor == visitor)
        both = sa.union_all(own_games, own_analyses).subquery()
        on_this_page = (
            both.select()
            .order_by(both.c.is_own_turn.desc(), both.c.updated.desc(), both.c.id)
            .limit(PAGE_SIZE)
            .offset((number - 1) * PAGE_SIZE)
        )
        entries: list[Seated | Listed] = []
        with self._database.reading() as connection:
            for row in connection.execute(on_this_page).all():
                if not row.is_game:
                    entries.append(self._listed(connection, row.id))
                elif seated := self._seated(connection, visitor, row.id):
                    entries.append(seated)
        return entries

    def _count_analyses(self, connection: sa.Connection, visitor: str) -> int:
        count = sa.select(sa.func.count()).where(self._analyses.c.visitor == visitor)
        return connection.scalar(count) or 0

    def contents(self, visitor: str) -> Contents:
        """How many games, analyses and ticks the visitor has."""
        seats = self._seats.c
        games = sa.select(sa.func.count(seats.game.distinct())).where(seats.visitor == visitor)
        ticks = sa.select(sa.func.count()).where(self._ticks.c.visitor == visitor)
        with self._database.reading() as connection:
            return Contents(
                games=connection.scalar(games) or 0,
                analyses=self._count_analyses(connection, visitor),
                ticks=connection.scalar(ticks) or 0,
            )

    def remove_game(self, visitor: str, game_id: str) -> Table | None:
        """Give up the visitor's seats, and delete the game unless someone else has one.

        The result is the table that is left to them.
        """
        seats = self._seats.c
        with self._database.writing() as connection:
            seated = self._seated(connection, visitor, game_id)
            if seated is None:
                raise NotFound("that game is not in your library")
            if has_an_opponent_waiting(seated):
                raise Conflict("your opponent is still in this game. To delete it, resign first")
            own = (seats.visitor == visitor) & (seats.game == game_id)
            connection.execute(self._seats.delete().where(own))
            is_empty = ~sa.exists().where(seats.game == game_id)
            deletion = self._games.delete().where(self._games.c.id == game_id, is_empty)
            if connection.execute(deletion).rowcount:
                return None
            table, (player, *_) = seated
            is_held = sa.exists().where(seats.game == game_id, seats.player == player)
            if table.opponent == "friend" and not connection.scalar(sa.select(is_held)):
                table = changes.deleted_by(table, player)
                update = self._games.update().where(self._games.c.id == game_id)
                connection.execute(update.values(table.model_dump()))
            return table

    def remove_analysis(self, visitor: str, row_id: str) -> None:
        """Delete an analysis."""
        own = (self._analyses.c.id == row_id) & (self._analyses.c.visitor == visitor)
        with self._database.writing() as connection:
            if not connection.execute(self._analyses.delete().where(own)).rowcount:
                raise NotFound("that analysis is not in your library")

    def heir_of(self, visitor: str) -> str:
        """The library that a visitor's has moved into, or else their own."""
        with self._database.reading() as connection:
            return self._database.heir_of(connection, visitor)

    def hand_over(self, client: Client, heir: str) -> None:
        """Move the client's whole library into the heir's, which their secret opens from now on."""
        heirs = self._database.tables["heirs"]
        with self._database.writing() as connection:
            visitor = self._database.heir_of(connection, client.name)
            heir = self._database.heir_of(connection, heir)
            if heir == visitor:
                return
            self._ledger.charge(connection, quotas.MOVES, client, visitor)
            subscriptions = self._database.tables["subscriptions"]
            for source in (self._seats, self._analyses, self._ticks, subscriptions):
                move = source.update().prefix_with("OR REPLACE").where(source.c.visitor == visitor)
                connection.execute(move.values(visitor=heir))
            # Libraries that had moved into this one move on with it, so an heir is one look-up.
            connection.execute(heirs.update().where(heirs.c.heir == visitor).values(heir=heir))
            connection.execute(heirs.insert().values(visitor=visitor, heir=heir))

    def everything(self, visitor: str) -> list[Item]:
        """Every game and analysis, the oldest first."""
        games = self._games.c
        seats = self._seats.c
        analyses = self._analyses.c
        own_game_ids = sa.select(seats.game).where(seats.visitor == visitor)
        own_games = (
            sa.select(games.id, games.spec, sa.func.length(games.steps))
            .where(games.id.in_(own_game_ids))
            .order_by(games.created)
        )
        own_analyses = (
            sa.select(analyses.id, analyses.spec, sa.func.length(analyses.record))
            .where(analyses.visitor == visitor)
            .order_by(analyses.updated)
        )
        with self._database.reading() as connection:
            items = [Item("games", *row) for row in connection.execute(own_games)]
            items += [Item("analyses", *row) for row in connection.execute(own_analyses)]
        return items

    def read(self, items: list[Item]) -> list[Table | Saved]:
        """The items in full, without any that have been deleted since they were listed."""
        found: list[Table | Saved] = []
        with self._database.reading() as connection:
            for item in items:
                table = self._database.tables[item.kind]
                row = connection.execute(table.select().where(table.c.id == item.id)).first()
                if row:
                    model = Table if item.kind == "games" else Saved
                    found.append(model(**row._asdict()))
        return found

    def _latest(self, visitor: str, wanted: sa.ColumnElement[bool]) -> Saved | None:
        own = self._analyses.select().where(self._analyses.c.visitor == visitor, wanted)
        with self._database.reading() as connection:
            row = connection.execute(own.order_by(self._analyses.c.updated.desc())).first()
        return Saved(**row._asdict()) if row else None

    def analysis(self, client: Client, row_id: str) -> Saved:
        """One of the visitor's analyses."""
        saved = self._latest(client.name, self._analyses.c.id == row_id)
        if saved is None:
            raise NotFound("that analysis is not in your library")
        return saved

    def analysis_of(self, client: Client, source: str) -> Saved | None:
        """The visitor's analysis of a game or of a file, if they have begun one."""
        return self._latest(client.name, self._analyses.c.source == source)

    def save(self, client: Client, saved: Saved) -> None:
        """Store the next revision of an analysis. The same revision may be sent twice."""
        analyses = self._analyses
        size = max(_LEAST_BYTES, len(saved.model_dump_json().encode()))
        with self._database.writing() as connection:
            visitor = self._database.heir_of(connection, client.name)
            old = connection.execute(analyses.select().where(analyses.c.id == saved.id)).first()
            if old and old.visitor != visitor:
                raise Forbidden("that analysis is someone else's")
            if old and saved.revision != old.revision + 1 and Saved(**old._asdict()) != saved:
                raise Conflict("this analysis has been changed in another tab")
            is_full = self._count_analyses(connection, visitor) >= MAX_ANALYSES_A_VISITOR
            if is_full and not old and not client.is_owner:
                raise TooMany(f"a library holds {MAX_ANALYSES_A_VISITOR:,} analyses: delete some")
            self._ledger.charge(connection, quotas.ANALYSES, client, saved.id, size)
            row = saved.model_dump() | {"visitor": visitor, "updated": time.time()}
            connection.execute(analyses.insert().prefix_with("OR REPLACE"), row)

    def ticks(self, visitor: str, game: str, kind: str) -> list[int]:
        """The numbers of the lesson's pages, or of the puzzles, that the visitor has done."""
        numbers = sa.select(self._ticks.c.number).filter_by(visitor=visitor, game=game, kind=kind)
        with self._database.reading() as connection:
            return list(connection.scalars(numbers))

    def add_ticks(self, client: Client, game: str, kind: str, numbers: set[int]) -> None:
        """Note that the visitor has done these."""
        with self._database.writing() as connection:
            visitor = self._database.heir_of(connection, client.name)
            self._ledger.charge(connection, quotas.TICKS, client, visitor)
            for number in numbers:
                row = {"visitor": visitor, "game": game, "kind": kind, "number": number}
                connection.execute(self._ticks.insert().prefix_with("OR IGNORE"), row)


def has_an_opponent_waiting(seated: Seated) -> bool:
    """Whether deleting the game would leave someone else with nobody to play."""
    table, players = seated
    return table.is_running_between_friends and not table.is_waiting and len(players) == 1
