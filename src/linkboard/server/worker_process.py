"""A process that runs one job at a time, and can be stopped in the middle of it.

Plain Python on a thread holds the interpreter's lock, and so delays every game. It cannot be
cancelled either.
"""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeVar

from linkboard.adapters.plugins import portable
from linkboard.server.refusals import Abandoned, Unavailable

T = TypeVar("T")

_LOOK_UP_SECONDS = 0.05


def _answer_to(job: Callable[[], T]) -> tuple[T | None, Exception | None]:
    try:
        return job(), None
    except Exception as error:
        return None, error


def _end_with_server() -> None:
    """A killed server cannot stop the job in hand, which may have minutes to go."""
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os._exit(1)


def _serve(pipe: Connection) -> None:
    threading.Thread(target=_end_with_server, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(EOFError, OSError):
        while True:
            pipe.send(_answer_to(pipe.recv()))


class WorkerProcess:
    """It starts with its first job, and has the priority of the thread that gave it."""

    def __init__(self) -> None:
        self._started: tuple[BaseProcess, Connection] | None = None

    def _pipe(self) -> Connection:
        if self._started is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            with theirs:
                process = context.Process(target=_serve, args=[theirs], daemon=True)
                process.start()
            self._started = process, ours
        return self._started[1]

    def run(self, job: Callable[[], T], stop: threading.Event) -> T:
        """The job's result, or its exception. The job must pickle."""
        pipe = self._pipe()
        try:
            pipe.send(portable(job))
            while not pipe.poll(_LOOK_UP_SECONDS):
                if stop.is_set():
                    self.close()
                    raise Abandoned("nobody is waiting for this answer")
            answer: tuple[T, Exception | None] = pipe.recv()
        except (EOFError, OSError):
            self.close()
            raise Unavailable("the work was cut off, perhaps for want of memory") from None
        if answer[1]:
            raise answer[1]
        return answer[0]

    def close(self) -> None:
        """End the process. The next job starts another."""
        started, self._started = self._started, None
        if started:
            started[0].kill()
            started[0].join()
            started[1].close()
