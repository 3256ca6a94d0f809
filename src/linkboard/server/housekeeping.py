"""Making room: abandoned games expire, and the owner sees and removes what guests have stored."""

import functools
import itertools
import time
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, TypeAlias

import sqlalchemy as sa
from pydantic import BaseModel

from linkboard.catalog import is_loaded
from linkboard.server import quotas
from linkboard.server.database import Database
from linkboard.server.hub import Hub
from linkboard.server.keys import visitor_for
from linkboard.server.table import DAY

# How long a game with no moves is kept.
_DAYS_FOR_A_GAME_ALONE = 14
_DAYS_FOR_A_GAME_WITH_A_FRIEND = 30
_GROUPS_A_RANKING = 20
# Players' steps are written between one batch of deletions and the next.
_BATCH = 500

Condition: TypeAlias = sa.ColumnElement[bool]
GroupKind: TypeAlias = Literal["guests", "address", "library", "programs"]


class Group(BaseModel):
    """Some of what is stored: all the guests', an address's, a library's, or that of programs.

    Games that programs start belong to no library.
    """

    kind: GroupKind
    key: str = ""


class Holding(Group):
    """How much a group holds. `name` is one that a library has played under."""

    name: str = ""
    games: int
    unplayed: int
    analyses: int
    analysis_bytes: int


class _Ranking(NamedTuple):
    """A way to find large groups: take the rows `where`, group by `key`, and sort by `size`."""

    kind: GroupKind
    key: sa.ColumnElement[str]
    where: Condition
    size: sa.ColumnElement[Any]


class Housekeeping:
    """The owner's own games may expire, but nothing else of the owner's is ever removed here."""

    def __init__(self, database: Database, hub: Hub, *also_owners: str) -> None:
        self._database = database
        self._hub = hub
        self._owners = [visitor_for(database.owner_key), *also_owners]
        self._games = database.tables["games"]
        self._seats = database.tables["seats"]
        self._analyses = database.tables["analyses"]
        self._charges = database.tables["charges"]

    def used_by(self, visitor: str) -> "Housekeeping":
        """The same, sparing this visitor too. An unshared server's owner may use any secret."""
        return Housekeeping(self._database, self._hub, visitor)

    def _has_seat(self, *where: Condition) -> Condition:
        return sa.exists().where(self._seats.c.game == self._games.c.id, *where)

    def _is_unplayed(self) -> Condition:
        # Written out as in the index `games_unplayed`, which SQLite would otherwise not use.
        return self._games.c.steps == sa.literal_column("'[]'")

    def _is_abandoned(self) -> Condition:
        """Whether a game has had no move for too long. One with a setup or a result is kept."""
        games = self._games.c
        is_between_people = (games.opponent == "friend") & self._has_seat()
        seconds_on_the_clock = sa.func.coalesce(sa.func.json_extract(games.clock, "$.initial"), 0)
        seconds_alone = _DAYS_FOR_A_GAME_ALONE * DAY
        seconds_with_a_friend = _DAYS_FOR_A_GAME_WITH_A_FRIEND * DAY + seconds_on_the_clock
        patience = sa.case((is_between_people, seconds_with_a_friend), else_=seconds_alone)
        return sa.and_(
            self._is_unplayed(),
            # The next condition implies this one, but only this one can use the index.
            games.updated < time.time() - seconds_alone,
            games.updated + patience < time.time(),
            games.mover.is_not(None),
            sa.func.json_extract(games.start, "$.setup").is_(None),
        )

    def expire(self) -> None:
        """Delete the abandoned games. One that is open on a page, or waits for its file, stays."""
        games = self._games.c
        is_abandoned = self._is_abandoned()
        has_rules = functools.cache(is_loaded)
        with self._database.reading() as connection:
            rows = connection.execute(sa.select(games.id, games.spec).where(is_abandoned))
            ids = [id for id, spec in rows if has_rules(spec) and not self._hub.is_watched(id)]
        self._delete(self._games, ids, is_abandoned)

    def _delete(self, table: sa.Table, ids: Iterable[str], is_still_due: Condition) -> None:
        """Delete rows in batches. Each is checked again, since it may have changed meanwhile."""
        remaining = iter(ids)
        while batch := list(itertools.islice(remaining, _BATCH)):
            with self._database.writing() as connection:
                due = sa.select(table.c.id).where(table.c.id.in_(batch), is_still_due)
                gone = connection.scalars(due).all()
                connection.execute(table.delete().where(table.c.id.in_(gone)))
                if table is self._games:
                    connection.execute(self._seats.delete().where(self._seats.c.game.in_(gone)))
            if table is self._games:
                self._hub.publish_deleted(gone)

    def _is_charged(self, table: sa.Table, address: str) -> Condition:
        charges = self._charges.c
        made = sa.select(charges.id).where(charges.kind == table.name, charges.address == address)
        return table.c.id.in_(made)

    def _games_of(self, group: Group) -> Condition:
        seats = self._seats.c
        is_guests = ~self._has_seat(seats.visitor.in_(self._owners))
        match group.kind:
            case "address":
                return self._is_charged(self._games, group.key) & is_guests
            case "library":
                own = self._games.c.id.in_(sa.select(seats.game).where(seats.visitor == group.key))
                return own & ~self._has_seat(seats.visitor != group.key) & is_guests
            case "programs":
                return ~self._has_seat()
        return is_guests

    def _analyses_of(self, group: Group) -> Condition:
        is_guests = self._analyses.c.visitor.not_in(self._owners)
        match group.kind:
            case "address":
                return self._is_charged(self._analyses, group.key) & is_guests
            case "library":
                return (self._analyses.c.visitor == group.key) & is_guests
            case "programs":
                return sa.false()
        return is_guests

    def remove(self, group: Group, only_unplayed: bool) -> None:
        """Delete all that a group holds, or just its games with no moves."""
        if only_unplayed:
            ids = self._ids_in(self._games, self._games_of(group) & self._is_unplayed())
            self._delete(self._games, ids, is_still_due=self._is_unplayed())
            return
        game_ids = self._ids_in(self._games, self._games_of(group))
        self._delete(self._games, game_ids, is_still_due=sa.true())
        analysis_ids = self._ids_in(self._analyses, self._analyses_of(group))
        self._delete(self._analyses, analysis_ids, is_still_due=sa.true())

    def _ids_in(self, table: sa.Table, where: Condition) -> list[str]:
        with self._database.reading() as connection:
            return list(connection.scalars(sa.select(table.c.id).where(where)))

    def _bytes_of_analyses(self) -> sa.ColumnElement[int]:
        analyses = self._analyses.c
        record = sa.func.length(sa.cast(analyses.record, sa.LargeBinary))
        review = sa.func.length(sa.cast(analyses.review, sa.LargeBinary))
        return sa.func.coalesce(sa.func.sum(record + sa.func.coalesce(review, 0)), 0)

    def _holding(self, connection: sa.Connection, group: Group) -> Holding:
        count = sa.func.count()
        count_games = sa.select(count, count.filter(self._is_unplayed())).select_from(self._games)
        games, unplayed = connection.execute(count_games.where(self._games_of(group))).one()
        count_analyses = sa.select(count, self._bytes_of_analyses()).where(self._analyses_of(group))
        analyses, analysis_bytes = connection.execute(count_analyses).one()
        return Holding(
            kind=group.kind,
            key=group.key,
            name=self._name_of(connection, group.key) if group.kind == "library" else "",
            games=games,
            unplayed=unplayed,
            analyses=analyses,
            analysis_bytes=analysis_bytes,
        )

    def _name_of(self, connection: sa.Connection, visitor: str) -> str:
        """Any name that a visitor has played under."""
        games = self._games.c
        seats = self._seats.c
        name = sa.func.json_extract(games.names, sa.func.printf("$[%d]", seats.player))
        named = sa.select(name).where(seats.visitor == visitor, seats.game == games.id, name != "")
        return connection.scalar(named.limit(1)) or ""

    def _rankings(self) -> list[_Ranking]:
        """Addresses and libraries, each by their games and by their analyses."""
        charges = self._charges.c
        charged = sa.func.sum(charges.amount)
        player = self._seats.c.visitor
        analyst = self._analyses.c.visitor
        return [
            _Ranking("address", charges.address, charges.kind == quotas.GAMES.kind, charged),
            _Ranking("address", charges.address, charges.kind == quotas.ANALYSES.kind, charged),
            _Ranking("library", player, player.not_in(self._owners), sa.func.count()),
            _Ranking("library", analyst, analyst.not_in(self._owners), self._bytes_of_analyses()),
        ]

    def _largest_groups(self, connection: sa.Connection) -> list[Group]:
        groups: list[Group] = []
        for ranking in self._rankings():
            keys = sa.select(ranking.key).where(ranking.where).group_by(ranking.key)
            largest = keys.order_by(ranking.size.desc()).limit(_GROUPS_A_RANKING)
            for key in connection.scalars(largest):
                group = Group(kind=ranking.kind, key=key)
                if group not in groups:
                    groups.append(group)
        return groups

    def holdings(self) -> list[Holding]:
        """What all guests hold together, and then the groups that hold anything, largest first."""
        with self._database.reading() as connection:
            everything = self._holding(connection, Group(kind="guests"))
            groups = [Group(kind="programs"), *self._largest_groups(connection)]
            holdings = [self._holding(connection, group) for group in groups]
        not_empty = [holding for holding in holdings if _share_of(holding) > 0]
        return [everything, *sorted(not_empty, key=_share_of, reverse=True)]


def _share_of(holding: Holding) -> float:
    """Its share of the server's room for games, plus its share of the room for analyses."""
    return holding.games / quotas.GAMES.in_all + holding.analysis_bytes / quotas.ANALYSES.in_all
