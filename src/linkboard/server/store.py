"""Tables on disk, and who sits at them. A change is durable before its method returns."""

import time
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

import sqlalchemy as sa

from linkboard.catalog import is_loaded
from linkboard.server import quotas
from linkboard.server.addresses import Client
from linkboard.server.changes import with_flag
from linkboard.server.database import Database, rows_of
from linkboard.server.refusals import Conflict, NotFound, TooMany
from linkboard.server.table import Table
from linkboard.server.wording import require_loaded

Seat: TypeAlias = tuple[str, int]
"""A visitor, and the player that they are."""

NO_SUCH_GAME = "there is no such game. It may have been deleted, or its invitation cancelled"
MAX_GAMES_A_VISITOR = 10_000
_MAX_SEATS_A_GAME = 20


class Store:
    """`on_change` is told of every table that has been written."""

    def __init__(self, database: Database, on_change: Callable[[Table], None]) -> None:
        self._database = database
        self._on_change = on_change
        self._games = database.tables["games"]
        self._seats = database.tables["seats"]
        self._ledger = quotas.Ledger(database)
        self._by_id = self._games.select().where(self._games.c.id == sa.bindparam("wanted"))
        self._update = self._games.update().where(self._games.c.id == sa.bindparam("wanted"))

    def _read(self, connection: sa.Connection, game_id: str) -> Table:
        row = connection.execute(self._by_id, {"wanted": game_id}).first()
        if row is None:
            raise NotFound(NO_SUCH_GAME)
        require_loaded(row.spec)
        return Table(**row._asdict())

    def _write(self, connection: sa.Connection, table: Table) -> None:
        connection.execute(self._update, table.model_dump() | {"wanted": table.id})

    def _seat(self, connection: sa.Connection, game_id: str, seats: Iterable[Seat]) -> None:
        for visitor, player in seats:
            # The library may have moved while this request waited.
            heir = self._database.heir_of(connection, visitor)
            row = {"visitor": heir, "game": game_id, "player": player}
            connection.execute(self._seats.insert().prefix_with("OR IGNORE"), row)
            seated = sa.select(sa.func.count()).where(self._seats.c.game == game_id)
            if (connection.scalar(seated) or 0) > _MAX_SEATS_A_GAME:
                raise TooMany(f"a game can be in {_MAX_SEATS_A_GAME} libraries at most")

    def _insert(
        self, connection: sa.Connection, table: Table, seats: list[Seat], client: Client
    ) -> None:
        own = sa.select(sa.func.count(self._seats.c.game.distinct()))
        held = connection.scalar(own.where(self._seats.c.visitor == client.name)) or 0
        if held >= MAX_GAMES_A_VISITOR and not client.is_owner:
            raise TooMany(f"a library holds {MAX_GAMES_A_VISITOR:,} games: delete some")
        insert_if_absent = self._games.insert().prefix_with("OR IGNORE")
        if connection.execute(insert_if_absent, table.model_dump()).rowcount == 0:
            raise Conflict("there is already a game with that id")
        self._ledger.charge(connection, quotas.GAMES, client, table.id)
        if table.listing:
            self._ledger.charge(connection, quotas.LISTINGS, client, table.id)
        self._seat(connection, table.id, seats)

    def add(self, table: Table, seats: list[Seat], client: Client) -> None:
        """Store a new table, and charge it to the client."""
        with self._database.writing() as connection:
            self._insert(connection, table, seats, client)

    def as_stored(self, game_id: str) -> Table:
        """A table that exists. Unlike `find`, this never needs the rules."""
        with self._database.reading() as connection:
            return self._read(connection, game_id)

    def find(self, game_id: str) -> Table:
        """A table that exists, with its flag fallen if its time is up."""
        table = self.as_stored(game_id)
        if with_flag(table) is table:
            return table
        # Every change begins by letting the flag fall.
        return self.change(game_id, lambda same: same)

    def change(
        self,
        game_id: str,
        change: Callable[[Table], Table],
        seats: Iterable[Seat] = (),
        sequel: Table | None = None,
        payer: Client | None = None,
    ) -> Table:
        """Apply a change, with any new seats, and the rematch that it names, all or nothing.

        A change that can start that `sequel`, or list the table, needs a `payer` to charge.
        """
        with self._database.writing() as connection:
            before = self._read(connection, game_id)
            after = change(with_flag(before))
            self._seat(connection, game_id, seats)
            if after is before:
                return before
            self._write(connection, after)
            if after.invitation and after.is_waiting and not before.is_waiting:
                self._unseat(connection, game_id, after.invitation.player)
            if after.listing == "listed" and before.listing is None:
                assert payer
                self._ledger.charge(connection, quotas.LISTINGS, payer, game_id)
            if after.offer and after.offer.kind == "rematch":
                # This refuses the offer if there is nobody to answer it.
                self._exchanged_seats(connection, after)
            if sequel and after.rematch == sequel.id:
                assert payer
                self._insert(connection, sequel, self._exchanged_seats(connection, after), payer)
        self._on_change(after)
        if sequel and after.rematch == sequel.id:
            self._on_change(sequel)
        return after

    def _unseat(self, connection: sa.Connection, game_id: str, player: int) -> None:
        seats = self._seats.c
        connection.execute(
            self._seats.delete().where(seats.game == game_id, seats.player == player)
        )

    def _exchanged_seats(self, connection: sa.Connection, table: Table) -> list[Seat]:
        seated = connection.execute(self._seats.select().where(self._seats.c.game == table.id))
        seats = [(row.visitor, 1 - row.player) for row in seated]
        if table.opponent == "friend" and len({player for _, player in seats}) < 2:
            raise Conflict("your opponent has deleted this game, so send them a new invitation")
        return seats

    def players_of(self, visitor: str, game_id: str) -> list[int]:
        """The seats that a visitor holds at a table."""
        seats = self._seats.c
        players = sa.select(seats.player).where(seats.visitor == visitor, seats.game == game_id)
        with self._database.reading() as connection:
            return sorted(connection.scalars(players))

    def resume_clocks(self, last_up: float, stopped: Mapping[str, float]) -> dict[str, float]:
        """Make up for the time since the server was last up, except on clocks that count days.

        Any clock also stands still while its game is not loaded. `stopped` has, by table, the time
        since when that is so. The result is the same for the next start.
        """
        now = time.time()
        still_stopped = {}
        with self._database.writing() as connection:
            running = self._games.select().where(self._games.c.deadline.is_not(None))
            for table in [Table(**row._asdict()) for row in connection.execute(running)]:
                assert table.clock
                outage_began = stopped.get(table.id)
                if outage_began is None and not table.clock.is_per_move:
                    outage_began = last_up
                if not is_loaded(table.spec):
                    still_stopped[table.id] = now if outage_began is None else outage_began
                elif outage_began is not None:
                    clock = table.clock.after_outage(outage_began, now, table.mover or 0)
                    if clock is not table.clock:
                        resumed = table.with_clock(clock).but(revision=table.revision + 1)
                        self._write(connection, resumed)
        return still_stopped

    def out_of_time(self) -> list[str]:
        """The tables whose flags are due."""
        games = self._games.c
        due = sa.select(games.id, games.spec).where(games.deadline <= time.time())
        with self._database.reading() as connection:
            return [row.id for row in connection.execute(due) if is_loaded(row.spec)]

    def specs_on_fast_clocks(self) -> list[str]:
        """The specs of the games with a running clock that a restart would have to make up for."""
        games = self._games.c
        is_fast = sa.func.json_extract(games.clock, "$.is_per_move").is_not(True)
        specs = sa.select(games.spec).where(games.deadline > 0, is_fast).distinct()
        with self._database.reading() as connection:
            return list(connection.scalars(specs))

    def _fill_in_positions(self, name: str) -> None:
        """Give a position key to one game's tables from database revision 1, which had none."""
        games = self._games.c
        missing = self._games.select().where(games.position.is_(None), games.spec.like(f"{name}:%"))
        with self._database.reading() as connection:
            tables = [Table(**row._asdict()) for row in connection.execute(missing)]
        for table in tables:
            unchanged = self._games.update().where(games.id == table.id, games.position.is_(None))
            filled = unchanged.values(position=table.position_of(table.game()))
            with self._database.writing() as connection:
                connection.execute(filled)

    def in_play(self, name: str, keys: Iterable[str]) -> set[str]:
        """Which of these position keys of a game two friends have on the board now."""
        self._fill_in_positions(name)
        position = self._games.c.position
        with self._database.reading() as connection:
            return set(connection.scalars(sa.select(position).where(position.in_(rows_of(keys)))))
