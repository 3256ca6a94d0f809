"""What happens whether or not anyone is looking: flags fall, and abandoned games expire."""

import contextlib
import json
import threading
import time

from linkboard.core.errors import LinkboardError
from linkboard.server.compile_waits import StillCompiling, repeatable
from linkboard.server.database import DISK_FAULTS, Database
from linkboard.server.housekeeping import Housekeeping
from linkboard.server.refusals import NotFound, Unavailable
from linkboard.server.store import Store

_LOOK_UP_SECONDS = 0.2
# A server that is killed cannot note when, so it notes the time this often while fast clocks run.
_NOTING_SECONDS = 5
_EXPIRY_SECONDS = 3600
# The names of two settings in the database.
_LAST_UP = "last_up"
_STOPPED_CLOCKS = "stopped_clocks"


class Timekeeper:
    """A thread that runs until `close`."""

    def __init__(self, database: Database, store: Store, housekeeping: Housekeeping) -> None:
        self._database = database
        self._store = store
        self._housekeeping = housekeeping
        self._noted = 0.0
        self._closing = threading.Event()
        # This may take seconds, so it comes before the clocks start again.
        self._expire()
        self._resume_clocks()
        self._thread = threading.Thread(target=self._run, name="linkboard-clocks", daemon=True)
        self._thread.start()

    def _resume_clocks(self) -> None:
        last_up = float(self._database.setting(_LAST_UP) or 0)
        stopped = json.loads(self._database.setting(_STOPPED_CLOCKS) or "{}")
        still_stopped = self._store.resume_clocks(last_up, stopped)
        if still_stopped != stopped:
            self._database.set_setting(_STOPPED_CLOCKS, json.dumps(still_stopped))

    def _expire(self) -> None:
        self._expired = time.time()
        with contextlib.suppress(*DISK_FAULTS):
            self._housekeeping.expire()

    def _note_the_time(self) -> None:
        self._noted = time.time()
        if self._store.specs_on_fast_clocks():
            self._database.set_setting(_LAST_UP, repr(self._noted))

    def _let_flags_fall(self) -> None:
        for game_id in self._store.out_of_time():
            # A game whose rules fail, or are not compiled yet, must not stop the others' flags.
            setbacks = (NotFound, LinkboardError, StillCompiling, Unavailable)
            with contextlib.suppress(*setbacks), repeatable():
                self._store.find(game_id)

    def _run(self) -> None:
        while not self._closing.wait(_LOOK_UP_SECONDS):
            # A full or locked disk is reported to those who play, and the flag is still due later.
            with contextlib.suppress(*DISK_FAULTS):
                self._let_flags_fall()
                if time.time() - self._noted >= _NOTING_SECONDS:
                    self._note_the_time()
                self._database.checkpoint()
            if time.time() - self._expired >= _EXPIRY_SECONDS:
                self._expire()

    def close(self) -> None:
        """Stop, and note when."""
        self._closing.set()
        self._thread.join()
        with contextlib.suppress(*DISK_FAULTS):
            self._note_the_time()
