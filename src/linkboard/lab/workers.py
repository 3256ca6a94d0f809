"""Running jobs on several processes, with the results in order."""

import contextlib
import itertools
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import TypeVar

from linkboard.adapters.program import stop_all
from linkboard.core.errors import LinkboardError
from linkboard.lab.cluster import cluster_at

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
        try:
            yield pool
        except BrokenExecutor:
            raise LinkboardError("a worker was killed, perhaps for want of memory") from None


@dataclass(frozen=True)
class Crew:
    """Whoever does the work: a pool of `size` workers, or else this process."""

    pool: Executor | None = None
    size: int = 1

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """Like `map`. Only a few jobs are ever waiting, however many there are."""
        if self.pool is None:
            yield from map(work, jobs)
            return
        submitted = (self.pool.submit(work, job) for job in jobs)
        running = deque(itertools.islice(submitted, self.size * _JOBS_AHEAD))
        while running:
            yield running.popleft().result()
            running.extend(itertools.islice(submitted, 1))


@contextlib.contextmanager
def crew_of(workers: int, scheduler: str | None = None) -> Iterator[Crew]:
    """Processes on this computer, or a Dask cluster. Leaving the block stops their work at once."""
    if scheduler is not None:
        with cluster_at(scheduler) as (pool, threads):
            yield Crew(pool, threads)
    elif workers == 1:
        yield Crew()
    else:
        with _processes(workers) as pool:
            yield Crew(pool, workers)


def on_all_cores(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Like `map`, with a crew of its own."""
    with crew_of(all_cores()) as crew:
        yield from crew.map(work, jobs)
