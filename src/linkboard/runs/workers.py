"""Running jobs on several processes, with the results in order."""

import contextlib
import functools
import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import TypeVar

from linkboard.adapters.plugins import portable
from linkboard.adapters.program import stop_all
from linkboard.core.errors import LinkboardError
from linkboard.core.garbage import collect_seldom
from linkboard.runs.cluster import cluster_at
from linkboard.search.budget import all_cores

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_WORKERS = 1024
# Windows can wait on no more processes than this at once, so Python refuses a larger pool.
_MOST_ON_WINDOWS = 61
# Enough for the others to stay busy while one long job holds up the order.
_JOBS_AHEAD = 8
_CHECK_SECONDS = 1


def _end_with(lifeline: Connection) -> None:
    """A worker ends when the parent closes the lifeline, as even a killed parent does."""

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        stop_all()
        os._exit(0)

    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def _processes(count: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    with ProcessPoolExecutor(count, context, _end_with, (theirs,)) as executor, theirs, ours:
        try:
            yield executor
        except BrokenExecutor:
            raise LinkboardError(
                "a worker was killed, perhaps for want of memory. A script that starts workers "
                'must do so under if __name__ == "__main__":'
            ) from None


@dataclass(frozen=True)
class WorkerPool:
    """`size` workers, or with no executor just this process."""

    executor: Executor | None = None
    size: int = 1
    is_connected: Callable[[], bool] = lambda: True

    def _result_of(self, future: Future[Result]) -> Result:
        """Dask never settles a result that was on its way when the scheduler died."""
        while not wait([future], _CHECK_SECONDS).done:
            if not self.is_connected():
                raise CancelledError
        return future.result()

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """Like `map`. Only a few jobs are ever waiting, however many there are."""
        if self.executor is None:
            yield from map(work, jobs)
            return
        submitted = (self.executor.submit(portable(functools.partial(work, job))) for job in jobs)
        running = deque(itertools.islice(submitted, self.size * _JOBS_AHEAD))
        while running:
            yield self._result_of(running.popleft())
            running.extend(itertools.islice(submitted, 1))


@contextlib.contextmanager
def worker_pool(workers: int, scheduler: str | None = None) -> Iterator[WorkerPool]:
    """Processes on this computer, or a Dask cluster. Leaving the block stops their work at once."""
    if scheduler is not None:
        with cluster_at(scheduler) as cluster:
            yield WorkerPool(*cluster)
    elif workers == 1:
        yield WorkerPool()
    else:
        workers = min(workers, _MOST_ON_WINDOWS) if sys.platform == "win32" else workers
        with _processes(workers) as executor:
            yield WorkerPool(executor, workers)


def on_all_cores(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Like `map`, with a pool of its own."""
    with worker_pool(all_cores()) as pool:
        yield from pool.map(work, jobs)
