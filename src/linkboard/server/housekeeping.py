"""Making room: abandoned games expire, and the owner sees and removes what guests have stored."""

import functools
import itertools
import time
from collections.abc import Iterable
from typing import Literal, TypeAlias

import sqlalchemy as sa
from pydantic import BaseModel

from linkboard.catalog import is_loaded
from linkboard.server import quotas
from linkboard.server.database import Database
from linkboard.server.hub import Hub
from linkboard.server.keys import visitor_for
from linkboard.server.table import DAY

_ALONE_DAYS = 14
_INVITED_DAYS = 30
_LISTED = 20
# Players' steps are written between one batch of deletions and the next.
_BATCH = 500

Condition: TypeAlias = sa.ColumnElement[bool]


class Group(BaseModel):
    """Some of what is stored: all the guests', an address's, a library's, or that of programs.

    Games that programs start belong to no library.
    """

    kind: Literal["guests", "address", "library", "programs"]
    key: str = ""


class Holding(Group):
    """How much a group holds. `name` is one that a library has played under."""

    name: str = ""
    games: int
    unplayed: int
    analyses: int
    analysis_bytes: int


class Housekeeping:
    """Nothing here removes a game or an analysis of the owner's, but by expiry."""

    def __init__(self, database: Database, hub: Hub, *also_owners: str) -> None:
        self._database = database
        self._hub = hub
        self._owners = [visitor_for(database.owner_key), *also_owners]
        self._games = database.tables["games"]
        self._seats = database.tables["seats"]
        self._analyses = database.tables["analyses"]
        self._charges = database.tables["charges"]

    def used_by(self, visitor: str) -> "Housekeeping":
        """Where a server is not shared, its owner may have a library under any secret."""
        return Housekeeping(self._database, self._hub, visitor)

    def _has_seat(self, *where: Condition) -> Condition:
        return sa.exists().where(self._seats.c.game == self._games.c.id, *where)

    def _is_unplayed(self) -> Condition:
        # Written out as in the index `games_unplayed`, which SQLite would otherwise not use.
        return self._games.c.steps == sa.literal_column("'[]'")

    def _is_abandoned(self) -> Condition:
        """A setup is somebody's work, and a result is worth keeping, so those stay."""
        games = self._games.c
        is_between_people = (games.opponent == "friend") & self._has_seat()
        first_move = sa.func.coalesce(sa.func.json_extract(games.clock, "$.initial"), 0)
        patience = sa.case(
            (is_between_people, _INVITED_DAYS * DAY + first_move), else_=_ALONE_DAYS * DAY
        )
        return sa.and_(
            self._is_unplayed(),
            games.updated < time.time() - _ALONE_DAYS * DAY,
            games.updated + patience < time.time(),
            games.mover.is_not(None),
            sa.func.json_extract(games.start, "$.setup").is_(None),
        )

    def expire(self) -> None:
        """Delete the abandoned games. One that is open on a page, or waits for its file, stays."""
        games, is_abandoned = self._games.c, self._is_abandoned()
        has_rules = functools.cache(is_loaded)
        with self._database.reading() as connection:
            rows = connection.execute(sa.select(games.id, games.spec).where(is_abandoned))
            ids = [id for id, spec in rows if has_rules(spec) and not self._hub.is_watched(id)]
        self._delete(self._games, ids, is_abandoned)

    def _delete(self, table: sa.Table, ids: Iterable[str], is_still_due: Condition) -> None:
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
        wanted = {self._games: self._games_of(group), self._analyses: self._analyses_of(group)}
        if only_unplayed:
            wanted = {self._games: self._games_of(group) & self._is_unplayed()}
        for table, is_due in wanted.items():
            with self._database.reading() as connection:
                ids = connection.scalars(sa.select(table.c.id).where(is_due)).all()
            self._delete(table, ids, self._is_unplayed() if only_unplayed else sa.true())

    def _bytes(self) -> sa.ColumnElement[int]:
        analyses = self._analyses.c
        record, review = (
            sa.func.length(sa.cast(text, sa.LargeBinary))
            for text in (analyses.record, analyses.review)
        )
        return sa.func.coalesce(sa.func.sum(record + sa.func.coalesce(review, 0)), 0)

    def _holding(self, connection: sa.Connection, group: Group) -> Holding:
        count = sa.func.count()
        games = sa.select(count, count.filter(self._is_unplayed())).select_from(self._games)
        played = connection.execute(games.where(self._games_of(group))).one()
        kept = sa.select(count, self._bytes()).where(self._analyses_of(group))
        studied = connection.execute(kept).one()
        return Holding(
            **dict(group),
            name=self._name_of(connection, group.key) if group.kind == "library" else "",
            games=played[0],
            unplayed=played[1],
            analyses=studied[0],
            analysis_bytes=studied[1],
        )

    def _name_of(self, connection: sa.Connection, visitor: str) -> str:
        games, seats = self._games.c, self._seats.c
        name = sa.func.json_extract(games.names, sa.func.printf("$[%d]", seats.player))
        named = sa.select(name).where(seats.visitor == visitor, seats.game == games.id, name != "")
        return connection.scalar(named.limit(1)) or ""

    def _largest(self, connection: sa.Connection) -> Iterable[Group]:
        """Those with the most games, and those with the most analyses."""
        charges, seats, analyses = self._charges.c, self._seats.c, self._analyses.c
        charged = sa.func.sum(charges.amount)
        rankings = [
            ("address", charges.address, charges.kind == quotas.GAMES.kind, charged),
            ("address", charges.address, charges.kind == quotas.ANALYSES.kind, charged),
            ("library", seats.visitor, seats.visitor.not_in(self._owners), sa.func.count()),
            ("library", analyses.visitor, analyses.visitor.not_in(self._owners), self._bytes()),
        ]
        found = [
            (kind, key)
            for kind, column, where, size in rankings
            for key in connection.scalars(
                sa.select(column).where(where).group_by(column).order_by(size.desc()).limit(_LISTED)
            )
        ]
        return (Group.model_validate({"kind": k, "key": key}) for k, key in dict.fromkeys(found))

    def holdings(self) -> list[Holding]:
        """All the guests' first, and then the groups that hold anything, the largest first."""
        with self._database.reading() as connection:
            everything = self._holding(connection, Group(kind="guests"))
            groups = [Group(kind="programs"), *self._largest(connection)]
            holdings = [self._holding(connection, group) for group in groups]
        return [everything, *sorted(filter(_share_of, holdings), key=_share_of, reverse=True)]


def _share_of(holding: Holding) -> float:
    return holding.games / quotas.GAMES.in_all + holding.analysis_bytes / quotas.ANALYSES.in_all
