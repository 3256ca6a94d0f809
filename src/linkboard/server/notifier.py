"""Deciding when to push. No step waits for this: it works on a thread of its own.

Each seat stores the keys of the alerts that it has had. So a restart repeats none, and what fell
due while the server was down is sent when it is back.
"""

import contextlib
import queue
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import sqlalchemy as sa

from linkboard.catalog import is_loaded
from linkboard.server.alerts import alerts_for, low_time_of, message_of
from linkboard.server.database import DISK_FAULTS, Database, rows_of
from linkboard.server.hub import Hub
from linkboard.server.push import Push
from linkboard.server.table import Table

_LOOK_UP_SECONDS = 0.5
# A player who has the game on screen needs no alert, unless they have walked away from it.
_HELD_SECONDS = 10 * 60
# A page that is loading, as after a rematch, has this long to arrive.
_ARRIVING_SECONDS = 3
_SENDERS = 4


class Notifier:
    """It works from `start` until `close`."""

    def __init__(self, database: Database, hub: Hub, push: Push) -> None:
        self._database = database
        self._hub = hub
        self._push = push
        self._games = database.tables["games"]
        self._seats = database.tables["seats"]
        self._subscribers = sa.select(database.tables["subscriptions"].c.visitor)
        self._noted = queue.SimpleQueue[str]()
        # When to look at a table again, by its id.
        self._due: dict[str, float] = {}
        # Each library has one message on its way at most, so that none can hold up the others'.
        self._sending: dict[str, Future[None]] = {}
        self._senders = ThreadPoolExecutor(_SENDERS, "linkboard-push")
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="linkboard-alerts", daemon=True)

    def start(self) -> "Notifier":
        """Begin with every table that a subscriber sits at."""
        self._note_seats(self._seats.c.visitor.in_(self._subscribers))
        self._thread.start()
        return self

    def note(self, table: Table) -> None:
        """Look at a table that has changed."""
        self._noted.put(table.id)

    def note_library(self, visitor: str) -> None:
        """Look at the tables of a library that has a new subscription, or new games."""
        self._note_seats(self._seats.c.visitor == visitor)

    def _note_seats(self, is_wanted: sa.ColumnElement[bool]) -> None:
        games = self._games.c
        is_open = games.mover.is_not(None) | sa.func.json_extract(games.offer, "$").is_not(None)
        ids = sa.select(games.id).where(
            is_wanted, self._seats.c.game == games.id, games.opponent == "friend", is_open
        )
        with self._database.reading() as connection:
            for game_id in connection.scalars(ids):
                self._noted.put(game_id)

    def _run(self) -> None:
        while not self._closing.wait(_LOOK_UP_SECONDS):
            while not self._noted.empty():
                self._due[self._noted.get()] = 0
            # After a fault of the disk the tables are still due, and are looked at next time.
            with contextlib.suppress(*DISK_FAULTS):
                self._look_at_those_due(time.time())

    def _look_at_those_due(self, now: float) -> None:
        ids = [game_id for game_id, due in self._due.items() if due <= now]
        if not ids:
            return
        self._sending = {visitor: job for visitor, job in self._sending.items() if not job.done()}
        seats = self._seats.c
        subscribed = sa.select(self._games, seats.visitor, seats.player, seats.alerts).where(
            self._games.c.id.in_(rows_of(ids)),
            seats.game == self._games.c.id,
            sa.exists(self._subscribers.filter_by(visitor=seats.visitor)),
        )
        with self._database.reading() as connection:
            rows = connection.execute(subscribed).all()
        again: dict[str, float] = {}
        for row in rows:
            if is_loaded(row.spec) and (due := self._look_at(row, now)):
                again[row.id] = min(due, again.get(row.id, due))
        for game_id in ids:
            del self._due[game_id]
        self._due |= again

    def _look_at(self, seat: sa.Row[Any], now: float) -> float | None:
        """Send a seat's most pressing new alert. This gives when to look again, if ever."""
        table = Table(**seat._asdict())
        alerts = alerts_for(table, seat.player, now)
        untold = [alert for alert in alerts if alert.key not in (seat.alerts or [])]
        if untold:
            is_present = self._hub.present(table.id)[seat.player]
            is_held = now < table.updated + (_HELD_SECONDS if is_present else _ARRIVING_SECONDS)
            if is_held or seat.visitor in self._sending:
                return now
            self._record(seat, [alert.key for alert in alerts])
            message = message_of(untold[0], table, seat.player, now)
            since = max(alert.since for alert in untold)
            job = self._senders.submit(self._push.send, seat.visitor, since, message)
            self._sending[seat.visitor] = job
        low_time = low_time_of(table)
        return low_time if low_time and low_time > now else None

    def _record(self, seat: sa.Row[Any], keys: list[str]) -> None:
        update = self._seats.update().filter_by(
            visitor=seat.visitor, game=seat.id, player=seat.player
        )
        with self._database.writing() as connection:
            connection.execute(update.values(alerts=keys))

    def close(self) -> None:
        """Stop, without waiting for a push service."""
        self._closing.set()
        self._thread.join()
        self._senders.shutdown(wait=False, cancel_futures=True)
