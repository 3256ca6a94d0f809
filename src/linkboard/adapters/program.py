"""A player in another process. We exchange lines with it, and it may hang, flood us or die."""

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

# These two limit the memory that a flood of output can take.
_LONGEST_LINE = 65536
_MOST_UNREAD_LINES = 256
# How long a program gets to finish, or to write its last words.
_PARTING_SECONDS = 0.5
_REMARKS_KEPT = 3
_LONGEST_REMARK = 300
# This marks the end of a queue of lines. Every real line has at least its line break.
_END = ""

_running: set["Program"] = set()
_idle: defaultdict[tuple[str, ...], list["Program"]] = defaultdict(list)
"""The programs that have finished a game and can play another, by their command."""


class Forfeit(Exception):
    """A player has hung, crashed or broken its protocol. The message says which."""


class Resignation(Exception):
    """A player has given up."""


class Program:
    """A child process. Each pipe has a thread, so that the child can never block us.

    With `quiet`, its standard error is not shown, but the last lines are kept to explain a failure.
    """

    def __init__(self, command: Sequence[str], *, quiet: bool) -> None:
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
        self._incoming: queue.Queue[str] = queue.Queue(_MOST_UNREAD_LINES)
        self._outgoing: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._remarks: deque[str] = deque(maxlen=_REMARKS_KEPT)
        self._error_reader = threading.Thread(target=self._read_errors, daemon=True)
        self._error_reader.start()
        _running.add(self)
        threading.Thread(target=self._read_output, daemon=True).start()
        threading.Thread(target=self._write_input, daemon=True).start()

    @property
    def is_running(self) -> bool:
        """Whether the process has neither ended nor been stopped."""
        return self._process.poll() is None

    def _read_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while self in _running:
                line = pipe.readline(_LONGEST_LINE)
                self._incoming.put(line)
                if line == _END:
                    return

    def _read_errors(self) -> None:
        if self._process.stderr:
            with self._process.stderr as pipe:
                while line := pipe.readline(_LONGEST_LINE):
                    self.keep_remark(line)

    def _write_input(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            for line in iter(self._outgoing.get, _END):
                pipe.write(line)
                pipe.flush()

    def keep_remark(self, line: str) -> None:
        """Keep a line that is not an answer. If the program fails next, the line may say why."""
        if line.strip():
            self._remarks.append(line.strip()[:_LONGEST_REMARK])

    def _forfeit(self, cause: str) -> Forfeit:
        self._error_reader.join(_PARTING_SECONDS)
        last_words = visible(" ".join(self._remarks.copy()))
        return Forfeit(f"{cause}, saying: {last_words}" if last_words else cause)

    def send(self, line: str) -> None:
        """Send a line, without waiting for the program to read it."""
        self._outgoing.put(line + "\n")

    def receive(self, deadline: float) -> str:
        """The program's next line. It forfeits unless that comes by a time on `time.monotonic`."""
        try:
            line = self._incoming.get(timeout=max(0.0, deadline - time.monotonic()))
        except queue.Empty:
            raise self._forfeit("it did not answer in time") from None
        # A program that floods us always has a line waiting, so the queue never times out.
        if time.monotonic() > deadline:
            raise self._forfeit("it did not answer in time")
        if line == _END:
            raise self._forfeit("its process ended")
        return line.strip()

    def stop(self) -> None:
        """Close the program's input, and end it by force if that is not enough."""
        _running.discard(self)
        self._outgoing.put(_END)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_PARTING_SECONDS)
        if self.is_running and sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        # The thread that reads the output may be waiting for room in the queue.
        with contextlib.suppress(queue.Empty):
            while True:
                self._incoming.get_nowait()


@atexit.register
def stop_all() -> None:
    """End every program that is still running."""
    for program in list(_running):
        program.stop()


def _take_idle(command: tuple[str, ...]) -> Program | None:
    waiting = _idle[command]
    while waiting:
        program = waiting.pop()
        if program.is_running:
            return program
        program.stop()
    return None


class OutsideBot(Bot):
    """A program as the player of one game, with `seconds` for each answer.

    Starting a program can be slow, so one that has finished an earlier game is used again.
    """

    def __init__(self, command: tuple[str, ...], seconds: float, *, quiet: bool) -> None:
        self._command = command
        self._seconds = seconds
        idle = _take_idle(command)
        self._is_reused = idle is not None
        self._program = Program(command, quiet=quiet) if idle is None else idle

    def _deadline(self, least_seconds: float = 0.0) -> float:
        """When the answer to a request that is sent now is due."""
        return time.monotonic() + max(self._seconds, least_seconds)

    def release(self, *, healthy: bool) -> None:
        """Keep the process for the next game, unless it has failed in this one."""
        if healthy:
            _idle[self._command].append(self._program)
        else:
            self._program.stop()
