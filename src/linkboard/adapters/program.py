"""A player in another process, which is spoken to a line at a time, and may hang, flood or die."""

import atexit
import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict, deque
from collections.abc import Sequence

from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.text import visible
from linkboard.engine.players import Bot

_LONGEST_LINE, _LINES_AHEAD = 65536, 256
_PARTING_SECONDS = 0.5
_LAST_LINES, _LAST_LINE_LENGTH = 3, 300

_running: set["Program"] = set()

_idle: defaultdict[tuple[str, ...], list["Program"]] = defaultdict(list)


class Forfeit(Exception):
    """A player has hung, crashed or broken its protocol. The message says which."""


class Resignation(Exception):
    """A player has given up."""


class Program:
    """A child process. With `quiet`, standard error is not shown, but its last lines are kept."""

    def __init__(self, command: Sequence[str], quiet: bool) -> None:
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if quiet else None,
                encoding="utf-8",
                errors="replace",
                # In a group of its own it misses our Ctrl-C, and its own children end with it.
                start_new_session=True,
            )
        except OSError as error:
            raise LinkboardError(f"cannot run {quoted(command[0])}: {error.strerror}") from None
        self._heard: queue.Queue[str] = queue.Queue(_LINES_AHEAD)
        self._to_say: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._last_lines: deque[str] = deque(maxlen=_LAST_LINES)
        self._overhearing = threading.Thread(target=self._overhear, daemon=True)
        self._overhearing.start()
        _running.add(self)
        for job in (self._listen, self._speak):
            threading.Thread(target=job, daemon=True).start()

    @property
    def is_running(self) -> bool:
        """Whether it has neither ended nor been stopped."""
        return self._process.poll() is None

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            line = "\n"
            while line and self in _running:
                line = pipe.readline(_LONGEST_LINE)
                self._heard.put(line)

    def _overhear(self) -> None:
        if self._process.stderr:
            with self._process.stderr as pipe:
                while line := pipe.readline(_LONGEST_LINE):
                    self.note(line)

    def note(self, line: str) -> None:
        """Keep a line that is no answer, in case it is the program's last."""
        if line.strip():
            self._last_lines.append(line.strip()[:_LAST_LINE_LENGTH])

    def _failure(self, cause: str) -> Forfeit:
        self._overhearing.join(_PARTING_SECONDS)
        words = visible(" ".join(self._last_lines.copy()))
        return Forfeit(f"{cause}, saying: {words}" if words else cause)

    def _speak(self) -> None:
        """On a thread, since writing blocks when the program has stopped reading."""
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            for line in iter(self._to_say.get, ""):
                pipe.write(line)
                pipe.flush()

    def say(self, line: str) -> None:
        """Send a line."""
        self._to_say.put(line + "\n")

    def hear(self, deadline: float) -> str:
        """The next line, if it comes by the deadline on `time.monotonic`."""
        try:
            line = self._heard.get(timeout=max(0.0, deadline - time.monotonic()))
        except queue.Empty:
            raise self._failure("it did not answer in time") from None
        if time.monotonic() > deadline:
            raise self._failure("it did not answer in time")
        if not line:
            raise self._failure("its process ended")
        return line.strip()

    def stop(self) -> None:
        """Close its input, and end it by force if that is not enough."""
        _running.discard(self)
        self._to_say.put("")
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_PARTING_SECONDS)
        if self.is_running and sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(queue.Empty):
            while True:
                self._heard.get_nowait()


@atexit.register
def stop_all() -> None:
    """End every program that is still running."""
    for program in list(_running):
        program.stop()


class OutsideBot(Bot):
    """One game's use of a program, which has `seconds` for each answer."""

    def __init__(self, command: tuple[str, ...], seconds: float, quiet: bool) -> None:
        self._command, self._seconds = command, seconds
        waiting = _idle[command]
        while waiting and not waiting[-1].is_running:
            waiting.pop().stop()
        self._is_reused = bool(waiting)
        self._program = waiting.pop() if waiting else Program(command, quiet)

    def _deadline(self, at_least: float = 0.0) -> float:
        return time.monotonic() + max(self._seconds, at_least)

    def release(self, healthy: bool) -> None:
        """Keep the process for the next game, unless it has failed in this one."""
        if healthy:
            _idle[self._command].append(self._program)
        else:
            self._program.stop()
