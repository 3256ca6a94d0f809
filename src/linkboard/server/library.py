"""A visitor's library: their games and analyses."""

import time
from typing import NamedTuple

import sqlalchemy as sa
from pydantic import BaseModel, Field

from linkboard.coach.review import Mistake, Standing
from linkboard.server import quotas
from linkboard.server.addresses import Client
from linkboard.server.bodies import MAX_STEPS, Steps
from linkboard.server.database import Database
from linkboard.server.refusals import Conflict, Forbidden, NotFound, TooMany
from linkboard.server.table import Frozen, Table

PAGE_SIZE = 20
MAX_ANALYSES_A_VISITOR = 2_000
# Even the least analysis is charged for, so that their number has a bound too.
_LEAST_BYTES = 8 << 10


class SavedReview(Frozen):
    """The review of one line of an analysis, as far as it has got."""

    steps: Steps
    standings: list[Standing] = Field(max_length=MAX_STEPS + 1)
    mistakes: list[Mistake] = Field(max_length=MAX_STEPS)
    is_done: bool


class Saved(BaseModel):
    """An analysis, as `.lbr` text. `source` names the game or the example that it began as."""

    id: str
    title: str
    spec: str
    record: str
    revision: int
    review: SavedReview | None = None
    source: str | None = None


class Seated(NamedTuple):
    """A game in a library, and the players that the visitor is."""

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
    """Anything in a library. `kind` is its table, and `size` is about its bytes as a record."""

    kind: str
    id: str
    spec: str
    size: int


class Contents(BaseModel):
    """How much a library holds."""

    games: int
    analyses: int


class Library:
    """Every method sees only the visitor's own rows."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._ledger = quotas.Ledger(database)
        self._games, self._seats, self._analyses = (
            database.tables[name] for name in ("games", "seats", "analyses")
        )

    def _seated(self, connection: sa.Connection, visitor: str, game_id: str) -> Seated | None:
        seats = self._seats.c
        own = sa.select(seats.player).where(seats.visitor == visitor, seats.game == game_id)
        if not (players := sorted(connection.scalars(own))):
            return None
        row = connection.execute(self._games.select().where(self._games.c.id == game_id)).one()
        return Seated(Table(**row._asdict()), players)

    def _listed(self, connection: sa.Connection, row_id: str) -> Listed:
        kept = self._analyses.c
        is_reviewed = sa.func.json_extract(kept.review, "$.is_done").is_(True)
        facts = sa.select(kept.id, kept.title, kept.spec, is_reviewed, kept.updated)
        return Listed(*connection.execute(facts.where(kept.id == row_id)).one())

    def page(self, visitor: str, number: int) -> list[Seated | Listed]:
        """Games where it is the visitor's turn first, and then everything by its last change."""
        games, seats, analyses = self._games.c, self._seats.c, self._analyses.c
        turn = sa.func.max(sa.func.coalesce(games.mover == seats.player, False)).label("turn")
        every = sa.union_all(
            sa.select(sa.true().label("is_game"), games.id, turn, games.updated)
            .where(seats.visitor == visitor, seats.game == games.id)
            .group_by(games.id),
            sa.select(sa.false(), analyses.id, sa.false(), analyses.updated).where(
                analyses.visitor == visitor
            ),
        ).subquery()
        ordered = every.select().order_by(every.c.turn.desc(), every.c.updated.desc(), every.c.id)
        with self._database.reading() as connection:
            rows = connection.execute(ordered.limit(PAGE_SIZE).offset((number - 1) * PAGE_SIZE))
            return [
                (row.is_game and self._seated(connection, visitor, row.id))
                or self._listed(connection, row.id)
                for row in rows.all()
            ]

    def contents(self, visitor: str) -> Contents:
        """How many games and analyses the visitor has."""
        seats, analyses = self._seats.c, self._analyses.c
        games = sa.select(sa.func.count(seats.game.distinct())).where(seats.visitor == visitor)
        kept = sa.select(sa.func.count()).where(analyses.visitor == visitor)
        with self._database.reading() as connection:
            played, studied = (connection.scalar(count) or 0 for count in (games, kept))
        return Contents(games=played, analyses=studied)

    def remove_game(self, visitor: str, game_id: str) -> bool:
        """Give up the visitor's seats. Gives whether the game went too, having nobody left."""
        seats = self._seats.c
        with self._database.writing() as connection:
            if (seated := self._seated(connection, visitor, game_id)) is None:
                raise NotFound("that game is not in your library")
            if has_an_opponent_waiting(seated):
                raise Conflict("your opponent is still in this game. To delete it, resign first")
            own = (seats.visitor == visitor) & (seats.game == game_id)
            connection.execute(self._seats.delete().where(own))
            is_empty = ~sa.exists().where(seats.game == game_id)
            deletion = self._games.delete().where(self._games.c.id == game_id, is_empty)
            return bool(connection.execute(deletion).rowcount)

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
        """Move a whole library into another. Its secret opens that one from now on."""
        heirs = self._database.tables["heirs"]
        with self._database.writing() as connection:
            visitor = self._database.heir_of(connection, client.name)
            heir = self._database.heir_of(connection, heir)
            if heir == visitor:
                return
            self._ledger.charge(connection, quotas.MOVES, client, visitor)
            for source in (self._seats, self._analyses):
                move = source.update().prefix_with("OR REPLACE").where(source.c.visitor == visitor)
                connection.execute(move.values(visitor=heir))
            # Those who followed an earlier move follow this one, so no chain is ever walked.
            connection.execute(heirs.update().where(heirs.c.heir == visitor).values(heir=heir))
            connection.execute(heirs.insert().values(visitor=visitor, heir=heir))

    def everything(self, visitor: str) -> list[Item]:
        """Every game and analysis, the oldest first."""
        games, seats, analyses = self._games.c, self._seats.c, self._analyses.c
        own_games = sa.select(seats.game).where(seats.visitor == visitor)
        played = sa.select(games.id, games.spec, sa.func.length(games.steps))
        played = played.where(games.id.in_(own_games)).order_by(games.created)
        kept = sa.select(analyses.id, analyses.spec, sa.func.length(analyses.record))
        kept = kept.where(analyses.visitor == visitor).order_by(analyses.updated)
        with self._database.reading() as connection:
            return [
                Item(kind, *row)
                for kind, rows in (("games", played), ("analyses", kept))
                for row in connection.execute(rows)
            ]

    def read(self, items: list[Item]) -> list[Table | Saved]:
        """Those of the items that have not been deleted since they were listed."""
        found: list[Table | Saved] = []
        with self._database.reading() as connection:
            for item in items:
                table = self._database.tables[item.kind]
                if row := connection.execute(table.select().where(table.c.id == item.id)).first():
                    found.append((Table if item.kind == "games" else Saved)(**row._asdict()))
        return found

    def _latest(self, visitor: str, wanted: sa.ColumnElement[bool]) -> Saved | None:
        own = self._analyses.select().where(self._analyses.c.visitor == visitor, wanted)
        with self._database.reading() as connection:
            row = connection.execute(own.order_by(self._analyses.c.updated.desc())).first()
        return Saved(**row._asdict()) if row else None

    def analysis(self, client: Client, row_id: str) -> Saved:
        """One of the visitor's analyses."""
        if (saved := self._latest(client.name, self._analyses.c.id == row_id)) is None:
            raise NotFound("that analysis is not in your library")
        return saved

    def analysis_of(self, client: Client, source: str) -> Saved | None:
        """The visitor's analysis of a game, if they have begun one."""
        return self._latest(client.name, self._analyses.c.source == source)

    def save(self, client: Client, saved: Saved) -> None:
        """Store the next revision of an analysis. The same one again changes nothing."""
        analyses = self._analyses
        size = max(_LEAST_BYTES, len(saved.model_dump_json().encode()))
        with self._database.writing() as connection:
            visitor = self._database.heir_of(connection, client.name)
            old = connection.execute(analyses.select().where(analyses.c.id == saved.id)).first()
            if old and old.visitor != visitor:
                raise Forbidden("that analysis is someone else's")
            if old and saved.revision != old.revision + 1 and Saved(**old._asdict()) != saved:
                raise Conflict("this analysis has been changed in another tab")
            own = sa.select(sa.func.count()).where(analyses.c.visitor == visitor)
            is_full = (connection.scalar(own) or 0) >= MAX_ANALYSES_A_VISITOR
            if is_full and not old and not client.is_owner:
                raise TooMany(f"a library holds {MAX_ANALYSES_A_VISITOR:,} analyses: delete some")
            self._ledger.charge(connection, quotas.ANALYSES, client, saved.id, size)
            row = saved.model_dump() | {"visitor": visitor, "updated": time.time()}
            connection.execute(analyses.insert().prefix_with("OR REPLACE"), row)


def has_an_opponent_waiting(seated: Seated) -> bool:
    """Whether deleting the game would leave someone else with nobody to play."""
    table, players = seated
    return table.is_running_between_friends and not table.is_waiting and len(players) == 1
