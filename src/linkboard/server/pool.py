"""The bounded pool in which all heavy work runs. A job is cancelled when nobody waits for it.

A search cannot be paused, so each kind of work has a lane of its own, and a short job never waits
behind a long one. The system shares the cores between the lanes, by their priorities.
"""

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from linkboard.search.budget import all_cores
from linkboard.server.addresses import Client
from linkboard.server.fair_queue import FairQueue
from linkboard.server.refusals import Abandoned, Unavailable
from linkboard.server.warmup import Warmup
from linkboard.server.worker_process import WorkerProcess

T = TypeVar("T")

MEMORY_MB = 128
_LOOK_UP_SECONDS = 0.1
# A job that has not started costs nothing, and there may be hundreds to look up.
_QUEUED_LOOK_UP_SECONDS = 1.0
_SPARE_CORES = max(1, all_cores() - 1)


@dataclass(frozen=True, eq=False)
class Lane:
    """A kind of work. `niceness` is how far it gives way, from 0 to 19."""

    workers: int
    niceness: int
    waiting_a_visitor: int = 8
    in_a_process: bool = False


BRIEF = Lane(4, 0, waiting_a_visitor=64)
MOVES = Lane(max(2, _SPARE_CORES), 0)
DEEP_MOVES = Lane(_SPARE_CORES, 8)
ANALYSES = Lane(_SPARE_CORES, 12)
LONG_RECORDS = Lane(1, 12, in_a_process=True)
PICTURES = Lane(1, 19, in_a_process=True)
_LANES = (BRIEF, MOVES, DEEP_MOVES, ANALYSES, LONG_RECORDS, PICTURES)

_BRIEF_BYTES, _BRIEF_STEPS = 16 << 10, 250


def lane_for(*, size: int = 0, steps: int = 0) -> Lane:
    """Where to read or draw something of this many bytes, or steps."""
    return BRIEF if size <= _BRIEF_BYTES and steps <= _BRIEF_STEPS else LONG_RECORDS


def _give_way(niceness: int) -> None:
    """Only Linux sets a priority for one thread, and its children."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), niceness)


class Pool:
    """One server's queues, threads and processes."""

    def __init__(self) -> None:
        self.warmup = Warmup()
        self.stops: set[threading.Event] = set()
        self.queues = {lane: FairQueue(lane.workers, lane.waiting_a_visitor) for lane in _LANES}
        self.threads = {
            lane: ThreadPoolExecutor(lane.workers, "linkboard-pool", _give_way, (lane.niceness,))
            for lane in _LANES
        }
        self.processes = {lane: WorkerProcess() for lane in _LANES if lane.in_a_process}

    def close(self) -> None:
        """Stop every job and compile."""
        for stop in self.stops:
            stop.set()
        for lane, threads in self.threads.items():
            threads.shutdown(wait=lane.in_a_process, cancel_futures=True)
        for process in self.processes.values():
            process.close()
        self.warmup.close()


@dataclass(frozen=True)
class Jobs:
    """The pool, as one request uses it. `has_left` says whether its client has gone."""

    pool: Pool
    client: Client
    has_left: Callable[[], Awaitable[bool]]

    async def run(self, lane: Lane, job: Callable[[], T], stop: threading.Event | None = None) -> T:
        """Run a job in its turn. A long one on a thread must end soon after `stop` is set."""
        stop, queue = stop or threading.Event(), self.pool.queues[lane]
        ticket, running = queue.join(self.client), None
        self.pool.stops.add(stop)
        try:
            await self._outlast(ticket.admitted, _QUEUED_LOOK_UP_SECONDS)
            running = self._start(lane, job, stop)
            # The worker is free only once the job has really ended.
            running.add_done_callback(lambda _: queue.leave(ticket))
            result = await self._outlast(running, _LOOK_UP_SECONDS)
        except BaseException:
            stop.set()
            raise
        finally:
            self.pool.stops.discard(stop)
            if running is None:
                queue.leave(ticket)
        if stop.is_set():
            raise Unavailable("the server is stopping")
        return result

    async def search(
        self, lane: Lane, name: str, job: Callable[[], T], stop: threading.Event | None = None
    ) -> T:
        """Run a job that needs a game's engine, once that is compiled."""
        while not self.pool.warmup.is_ready(name):
            await asyncio.sleep(_LOOK_UP_SECONDS)
            await self._check_waited_for()
        return await self.run(lane, job, stop)

    def _start(self, lane: Lane, job: Callable[[], T], stop: threading.Event) -> asyncio.Future[T]:
        process = self.pool.processes.get(lane)
        work = (lambda: process.run(job, stop)) if process else job
        running = asyncio.wrap_future(self.pool.threads[lane].submit(work))
        # An abandoned job's exception is nobody's concern, and would otherwise be logged.
        running.add_done_callback(lambda done: done.cancelled() or done.exception())
        return running

    async def _outlast(self, future: asyncio.Future[T], look_up_seconds: float) -> T:
        while not future.done():
            await asyncio.wait([future], timeout=look_up_seconds)
            await self._check_waited_for()
        return future.result()

    async def _check_waited_for(self) -> None:
        if await self.has_left():
            raise Abandoned("nobody is waiting for this answer")
