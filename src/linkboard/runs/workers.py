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
# Results are given in order, so one long job holds up the rest. This many jobs are submitted for
# each worker, which keeps the other workers busy meanwhile.
_JOBS_AHEAD = 8
_CHECK_SECONDS = 1


def _start_worker(parent: Connection) -> None:
    """Set a worker up to exit when its pipe to the parent closes.

    Nothing is sent on the pipe. It closes when the parent is done, or is killed.
    """

    def exit_with_parent() -> None:
        with contextlib.suppress(EOFError, OSError):
            parent.recv()
        stop_all()
        os._exit(0)

    collect_seldom()
    # Ctrl-C reaches every process in the terminal, but it is for the parent to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextlib.contextmanager
def _processes(count: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    workers_end, parents_end = context.Pipe(duplex=False)
    # The pipe is closed first on the way out, so the executor does not wait for unfinished jobs.
    with (
        ProcessPoolExecutor(
            count, mp_context=context, initializer=_start_worker, initargs=(workers_end,)
        ) as executor,
        workers_end,
        parents_end,
    ):
        try:
            yield executor
        except BrokenExecutor:
            raise LinkboardError(
                "a worker was killed, perhaps for want of memory. A script that starts workers "
                'must do so under if __name__ == "__main__":'
            ) from None


@dataclass(frozen=True)
class WorkerPool:
    """A pool of `size` workers. With no executor, jobs run in this process."""

    executor: Executor | None = None
    size: int = 1
    is_connected: Callable[[], bool] = lambda: True

    def _result_of(self, future: Future[Result]) -> Result:
        """Wait for a result, and check the connection meanwhile.

        If the scheduler dies while a result is on its way, Dask never settles that future.
        """
        while not wait([future], timeout=_CHECK_SECONDS).done:
            if not self.is_connected():
                raise CancelledError
        return future.result()

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """Like the built-in `map`. Jobs are taken a few at a time, so there may be any number."""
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
            yield WorkerPool(cluster.executor, cluster.size, cluster.is_connected)
    elif workers == 1:
        yield WorkerPool()
    else:
        if sys.platform == "win32":
            workers = min(workers, _MOST_ON_WINDOWS)
        with _processes(workers) as executor:
            yield WorkerPool(executor, workers)


def on_all_cores(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Like the built-in `map`, on a pool with a worker for each core."""
    with worker_pool(all_cores()) as pool:
        yield from pool.map(work, jobs)
