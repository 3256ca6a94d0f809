"""Letting flags fall when they are due, whether or not anyone is looking."""

import contextlib
import threading
import time

import sqlalchemy as sa

from linkboard.server.database import Database
from linkboard.server.refusals import NotFound
from linkboard.server.store import Store

_LOOK_UP_SECONDS = 0.2
# A server that is killed cannot note the time, so it does that this often while it matters.
_NOTING_SECONDS = 5
_LAST_UP = "last_up"


class Timekeeper:
    """A thread that runs until `close`."""

    def __init__(self, database: Database, store: Store) -> None:
        self._database, self._store = database, store
        self._noted, self._closing = 0.0, threading.Event()
        store.resume_clocks(float(database.setting(_LAST_UP) or 0))
        self._thread = threading.Thread(target=self._run, name="linkboard-clocks", daemon=True)
        self._thread.start()

    def _note_the_time(self) -> None:
        self._noted = time.time()
        if self._store.has_fast_clocks():
            self._database.set_setting(_LAST_UP, repr(self._noted))

    def _run(self) -> None:
        while not self._closing.wait(_LOOK_UP_SECONDS):
            # A full or locked disk is reported to those who play, and the flag is still due later.
            with contextlib.suppress(sa.exc.DBAPIError, OSError, NotFound):
                for game_id in self._store.out_of_time():
                    self._store.find(game_id)
                if time.time() - self._noted >= _NOTING_SECONDS:
                    self._note_the_time()

    def close(self) -> None:
        """Stop, and note when."""
        self._closing.set()
        self._thread.join()
        with contextlib.suppress(sa.exc.DBAPIError, OSError):
            self._note_the_time()
