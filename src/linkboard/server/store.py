"""Tables on disk, and who sits at them. A change is durable before its method returns."""

import time
from collections.abc import Callable, Iterable
from typing import TypeAlias

import sqlalchemy as sa
from fastapi import HTTPException

from linkboard.server.changes import with_flag
from linkboard.server.database import Database
from linkboard.server.table import Table

Seat: TypeAlias = tuple[str, int]
"""A visitor, and the player that they are."""

MAX_GAMES = 200_000
MAX_GAMES_A_VISITOR = 10_000


class Store:
    """`on_change` is told of every table that has been written."""

    def __init__(self, database: Database, on_change: Callable[[Table], None]) -> None:
        self._database, self._on_change = database, on_change
        self._games, self._seats = database.tables["games"], database.tables["seats"]
        self._by_id = self._games.select().where(self._games.c.id == sa.bindparam("wanted"))
        self._update = self._games.update().where(self._games.c.id == sa.bindparam("wanted"))
        self._restart_clocks()

    def _restart_clocks(self) -> None:
        """Nobody is charged for the time that the server was down, or for the turn that it cut."""
        games, running = (
            self._games,
            sa.func.json_extract(self._games.c.clock, "$.since").is_not(None),
        )
        clock = sa.func.json_set(games.c.clock, "$.since", time.time())
        with self._database.writing() as connection:
            connection.execute(
                games.update().where(running).values(clock=clock, revision=games.c.revision + 1)
            )

    def _read(self, connection: sa.Connection, game_id: str) -> Table:
        row = connection.execute(self._by_id, {"wanted": game_id}).first()
        if row is None:
            raise HTTPException(404, "there is no game with that id")
        return Table(**row._asdict())

    def _seat(self, connection: sa.Connection, game_id: str, seats: Iterable[Seat]) -> None:
        for visitor, player in seats:
            row = {"visitor": visitor, "game": game_id, "player": player}
            connection.execute(self._seats.insert().prefix_with("OR IGNORE"), row)

    def _insert(self, connection: sa.Connection, table: Table, seats: list[Seat]) -> None:
        if (
            connection.scalar(sa.select(sa.func.count()).select_from(self._games)) or 0
        ) >= MAX_GAMES:
            raise HTTPException(429, f"this server keeps at most {MAX_GAMES:,} games")
        for visitor in {visitor for visitor, _ in seats}:
            own = sa.select(sa.func.count(self._seats.c.game.distinct())).where(
                self._seats.c.visitor == visitor
            )
            if (connection.scalar(own) or 0) >= MAX_GAMES_A_VISITOR:
                raise HTTPException(
                    429, f"a library holds {MAX_GAMES_A_VISITOR:,} games: delete some"
                )
        if not connection.execute(
            self._games.insert().prefix_with("OR IGNORE"), table.model_dump()
        ).rowcount:
            raise HTTPException(409, "there is already a game with that id")
        self._seat(connection, table.id, seats)

    def add(self, table: Table, seats: list[Seat]) -> None:
        """Store a new table."""
        with self._database.writing() as connection:
            self._insert(connection, table, seats)

    def find(self, game_id: str) -> Table:
        """A table that exists, with its flag fallen if its time is up."""
        with self._database.reading() as connection:
            table = self._read(connection, game_id)
        return table if with_flag(table) is table else self.change(game_id, lambda same: same)

    def change(
        self,
        game_id: str,
        change: Callable[[Table], Table],
        seats: Iterable[Seat] = (),
        sequel: Table | None = None,
    ) -> Table:
        """Apply a change, with any new seats, and the rematch that it names, all or nothing."""
        with self._database.writing() as connection:
            before = self._read(connection, game_id)
            after = change(with_flag(before))
            self._seat(connection, game_id, seats)
            if after is before:
                return before
            connection.execute(self._update, after.model_dump() | {"wanted": game_id})
            if sequel and after.rematch == sequel.id:
                seated = connection.execute(
                    self._seats.select().where(self._seats.c.game == game_id)
                )
                self._insert(connection, sequel, [(row.visitor, 1 - row.player) for row in seated])
        self._on_change(after)
        return after

    def players_of(self, visitor: str, game_id: str) -> list[int]:
        """The seats that a visitor holds at a table."""
        seats = self._seats.c
        with self._database.reading() as connection:
            return sorted(
                connection.scalars(
                    sa.select(seats.player).where(seats.visitor == visitor, seats.game == game_id)
                )
            )

    def is_in_play(self, spec: str, steps: list[str]) -> bool:
        """Whether two friends have this very position on the board, and have moved today."""
        games = self._games.c
        playing = (games.opponent == "friend") & games.mover.in_((0, 1)) & (games.spec == spec)
        with self._database.reading() as connection:
            recent = games.updated > time.time() - 24 * 3600
            return (
                connection.scalar(sa.select(games.id).where(playing, recent, games.steps == steps))
                is not None
            )
