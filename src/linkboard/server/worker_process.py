"""A process that runs one job at a time, and can be stopped in the middle of it.

Plain Python on a thread holds the interpreter's lock, and so delays every game. It cannot be
cancelled either.
"""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple, TypeVar, cast

import psutil

from linkboard.adapters.plugins import portable
from linkboard.core.garbage import collect_seldom
from linkboard.server.refusals import Abandoned, Unavailable

T = TypeVar("T")

_LOOK_UP_SECONDS = 0.05


class _Answer(NamedTuple):
    result: Any = None
    error: Exception | None = None


class _Started(NamedTuple):
    process: BaseProcess
    pipe: Connection


def _answer_to(job: Callable[[], object]) -> _Answer:
    try:
        return _Answer(result=job())
    except Exception as error:
        return _Answer(error=error)


def _end_with_parent() -> None:
    """A parent that is killed cannot stop the job in hand, which may have minutes to go."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _serve(pipe: Connection) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    with contextlib.suppress(EOFError, OSError):
        while True:
            pipe.send(_answer_to(pipe.recv()))


def _lower_priority(process: BaseProcess, niceness: int) -> None:
    with contextlib.suppress(psutil.Error):
        if sys.platform == "win32":
            psutil.Process(process.pid).nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            psutil.Process(process.pid).nice(niceness)


class WorkerProcess:
    """The process starts with its first job. With no `niceness`, it has the caller's priority."""

    def __init__(self, niceness: int = 0) -> None:
        self._niceness = niceness
        self._started: _Started | None = None

    def _pipe(self) -> Connection:
        if self._started is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            with theirs:
                process = context.Process(target=_serve, args=[theirs], daemon=True)
                process.start()
            if self._niceness:
                _lower_priority(process, self._niceness)
            self._started = _Started(process, ours)
        return self._started.pipe

    def run(self, job: Callable[[], T], stop: threading.Event) -> T:
        """Return the job's result, or raise its exception. The job must pickle."""
        pipe = self._pipe()
        try:
            pipe.send(portable(job))
            while not pipe.poll(_LOOK_UP_SECONDS):
                if stop.is_set():
                    self.close()
                    raise Abandoned("nobody is waiting for this answer")
            answer: _Answer = pipe.recv()
        except (EOFError, OSError):
            self.close()
            raise Unavailable("the work was cut off, perhaps for want of memory") from None
        if answer.error:
            raise answer.error
        return cast(T, answer.result)

    def close(self) -> None:
        """End the process. The next job starts another."""
        started = self._started
        self._started = None
        if started:
            started.process.kill()
            started.process.join()
            started.pipe.close()
