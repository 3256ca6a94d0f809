"""Running jobs on several processes, with the results in order."""

import contextlib
import itertools
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from multiprocessing.connection import Connection
from typing import TypeVar

from linkboard.adapters.program import stop_all
from linkboard.core.errors import LinkboardError

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_WORKERS = 1024
# Enough for the others to stay busy while one long job holds up the order.
_JOBS_AHEAD = 8


def all_cores() -> int:
    """How many cores this process may use."""
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def _end_with(lifeline: Connection) -> None:
    """A worker ends when the parent closes the lifeline, as even a killed parent does."""

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        stop_all()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def _processes(count: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    with ProcessPoolExecutor(count, context, _end_with, (theirs,)) as pool, theirs, ours:
        yield pool


def in_order(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int
) -> Generator[Result, None, None]:
    """Like `map`. Closing the generator stops the workers at once."""
    if workers == 1:
        yield from map(work, jobs)
        return
    waiting = iter(jobs)
    with _processes(workers) as pool:
        try:
            first = itertools.islice(waiting, workers * _JOBS_AHEAD)
            running = deque(pool.submit(work, job) for job in first)
            while running:
                yield running.popleft().result()
                running.extend(pool.submit(work, job) for job in itertools.islice(waiting, 1))
        except BrokenExecutor:
            raise LinkboardError("a worker was killed, perhaps for want of memory") from None
