"""The tables that the start page lists: those that wait for a visitor, and those open to all."""

import sqlalchemy as sa

from linkboard.catalog import is_loaded
from linkboard.server import quotas
from linkboard.server.database import Database
from linkboard.server.library import Seated, is_joined
from linkboard.server.table import Table

MOST_WAITING = 200
MOST_LISTED = 60
# People leave many games against the engine unfinished, and mean to return only to the latest.
_MOST_AGAINST_THE_ENGINE = 3


class Lobby:
    """Its lists leave out any designer's game that is not loaded."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._games = database.tables["games"]
        self._seats = database.tables["seats"]
        self._charges = database.tables["charges"]

    def waiting_for(self, visitor: str) -> list[Seated]:
        """Where the visitor has a turn to take or an offer to answer, the most urgent first."""
        games = self._games.c
        seats = self._seats.c
        is_own_turn = games.mover == seats.player
        is_asked = sa.func.json_extract(games.offer, "$.player") != seats.player
        own = sa.select(self._games, seats.player).where(
            seats.visitor == visitor, seats.game == games.id
        )
        with_friends = (
            own.where(games.opponent == "friend", is_joined(self._games), is_own_turn | is_asked)
            .order_by(sa.nulls_last(sa.case((is_own_turn, games.deadline))), games.updated)
            .limit(MOST_WAITING)
        )
        with_the_engine = (
            own.where(games.opponent == "engine", is_own_turn)
            .order_by(games.updated.desc())
            .limit(_MOST_AGAINST_THE_ENGINE)
        )
        with self._database.reading() as connection:
            rows = [*connection.execute(with_friends), *connection.execute(with_the_engine)]
        return [Seated(Table(**row._asdict()), [row.player]) for row in rows if is_loaded(row.spec)]

    def posts(self) -> list[Table]:
        """The invitations that anyone may take, the newest first."""
        return self._listed(~is_joined(self._games))

    def shown(self) -> list[Table]:
        """The running games that their players show, the newest first."""
        return self._listed(is_joined(self._games))

    def seated_at(self, visitor: str, tables: list[Table]) -> set[str]:
        """The ids of those tables at which the visitor has a seat."""
        seats = self._seats.c
        ids = [table.id for table in tables]
        own = sa.select(seats.game).where(seats.visitor == visitor, seats.game.in_(ids))
        with self._database.reading() as connection:
            return set(connection.scalars(own))

    def _listed(self, is_wanted: sa.ColumnElement[bool]) -> list[Table]:
        """If there are too many, addresses take turns, and so do the visitors at each."""
        games = self._games.c
        charges = self._charges.c
        # Written out as in the index `games_listed`, which SQLite would otherwise not use.
        is_listed = sa.text("listing = 'listed' AND mover IS NOT NULL")
        its_charge = (charges.kind == quotas.LISTINGS.kind) & (charges.id == games.id)
        of_visitor = sa.func.row_number().over(
            partition_by=charges.visitor, order_by=games.created.desc()
        )
        listed = (
            sa.select(games.id, games.created, charges.site, of_visitor.label("of_visitor"))
            .select_from(self._games.outerjoin(self._charges, its_charge))
            .where(is_listed, is_wanted)
            .subquery()
        )
        newest_first = listed.c.created.desc()
        of_site = sa.func.row_number().over(
            partition_by=listed.c.site, order_by=(listed.c.of_visitor, newest_first)
        )
        chosen = sa.select(listed.c.id).order_by(of_site, newest_first).limit(MOST_LISTED)
        tables = self._games.select().where(games.id.in_(chosen)).order_by(games.created.desc())
        with self._database.reading() as connection:
            rows = connection.execute(tables).all()
        return [Table(**row._asdict()) for row in rows if is_loaded(row.spec)]
