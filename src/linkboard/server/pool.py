"""The bounded pool in which all heavy work runs. A job is cancelled when nobody waits for it.

A search cannot be paused, so each kind of work has a lane of its own, and a short job never waits
behind a long one. The system shares the cores between the lanes, by their priorities.
"""

import asyncio
import contextlib
import contextvars
import functools
import os
import sys
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from linkboard.precompile import Stage
from linkboard.search.budget import all_cores
from linkboard.server.addresses import Client
from linkboard.server.fair_queue import FairQueue
from linkboard.server.refusals import Abandoned, Unavailable
from linkboard.server.warmup import Warmup
from linkboard.server.worker_process import WorkerProcess

T = TypeVar("T")

MEMORY_MB = 128
# How often a waiting request checks that its client is still there.
_LOOK_UP_SECONDS = 0.1
# A job that has not started costs nothing, and there may be hundreds to look up.
_QUEUED_LOOK_UP_SECONDS = 1.0
_SPARE_CORES = max(1, all_cores() - 1)
_MOST_BRIEF_BYTES = 16 << 10
_MOST_BRIEF_STEPS = 250


@dataclass(frozen=True, eq=False, kw_only=True)
class Lane:
    """A kind of work. `niceness` is how far it gives way, from 0 to 19.

    `waiting_a_visitor` is how many jobs one visitor may have in its queue.
    """

    workers: int
    niceness: int
    waiting_a_visitor: int = 8
    in_a_process: bool = False


BRIEF = Lane(workers=4, niceness=0, waiting_a_visitor=64)
MOVES = Lane(workers=max(2, _SPARE_CORES), niceness=0)
DEEP_MOVES = Lane(workers=_SPARE_CORES, niceness=8)
ANALYSES = Lane(workers=_SPARE_CORES, niceness=12)
LONG_RECORDS = Lane(workers=1, niceness=12, in_a_process=True)
PICTURES = Lane(workers=1, niceness=19, in_a_process=True)
_LANES = (BRIEF, MOVES, DEEP_MOVES, ANALYSES, LONG_RECORDS, PICTURES)


def lane_for(*, size: int = 0, steps: int = 0) -> Lane:
    """Where to read or draw something of this many bytes, or steps."""
    is_brief = size <= _MOST_BRIEF_BYTES and steps <= _MOST_BRIEF_STEPS
    return BRIEF if is_brief else LONG_RECORDS


def _give_way(niceness: int) -> None:
    """Lower the priority of this thread, and of the processes that it starts. Only Linux can."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), niceness)


def _threads_for(lane: Lane) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(
        lane.workers, "linkboard-pool", initializer=_give_way, initargs=(lane.niceness,)
    )


def _mark_exception_as_seen(job: asyncio.Future[T]) -> None:
    """An abandoned job's exception is nobody's concern, but asyncio would log it."""
    if not job.cancelled():
        job.exception()


class Pool:
    """One server's queues, threads and processes. `stops` has the stop flag of every job."""

    def __init__(self) -> None:
        self.warmup = Warmup()
        self.stops: set[threading.Event] = set()
        self.queues = {lane: FairQueue(lane.workers, lane.waiting_a_visitor) for lane in _LANES}
        self.threads = {lane: _threads_for(lane) for lane in _LANES}
        self.processes = {lane: WorkerProcess() for lane in _LANES if lane.in_a_process}

    def close(self) -> None:
        """Stop every job and compile."""
        self.warmup.close()
        for stop in self.stops:
            stop.set()
        for lane, threads in self.threads.items():
            threads.shutdown(wait=lane.in_a_process, cancel_futures=True)
        for process in self.processes.values():
            process.close()


@dataclass(frozen=True)
class Jobs:
    """The pool, as one request uses it. `has_left` says whether its client has gone."""

    pool: Pool
    client: Client
    has_left: Callable[[], Awaitable[bool]]

    async def run(self, lane: Lane, job: Callable[[], T], stop: threading.Event | None = None) -> T:
        """Run a job in its turn. A long one on a thread must end soon after `stop` is set."""
        stop = stop or threading.Event()
        queue = self.pool.queues[lane]
        ticket = queue.join(self.client)
        running = None
        self.pool.stops.add(stop)
        try:
            await self._result_of(ticket.admitted, _QUEUED_LOOK_UP_SECONDS)
            running = self._start(lane, job, stop)
            # The worker is free only once the job has really ended.
            running.add_done_callback(lambda _: queue.leave(ticket))
            result = await self._result_of(running, _LOOK_UP_SECONDS)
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

    async def wait_for_stage(self, name: str, stage: Stage) -> None:
        """Wait until a game is compiled as far as this stage."""
        awaited = self.pool.warmup.ask_for(name, stage)
        if awaited is None:
            return
        with awaited.awaited_by(self.client.name):
            while not awaited.ended.done():
                await asyncio.sleep(_LOOK_UP_SECONDS)
                await self._check_waited_for()

    async def search(
        self, lane: Lane, name: str, job: Callable[[], T], stop: threading.Event | None = None
    ) -> T:
        """Run a job that needs a game's engine, once that is compiled."""
        await self.wait_for_stage(name, Stage.ENGINE)
        return await self.run(lane, job, stop)

    def _start(self, lane: Lane, job: Callable[[], T], stop: threading.Event) -> asyncio.Future[T]:
        if lane.in_a_process:
            job = functools.partial(self.pool.processes[lane].run, job, stop)
        # The context tells the thread whether its request can be repeated after a compile.
        context = contextvars.copy_context()
        running = asyncio.wrap_future(self.pool.threads[lane].submit(context.run, job))
        running.add_done_callback(_mark_exception_as_seen)
        return running

    async def _result_of(self, future: asyncio.Future[T], look_up_seconds: float) -> T:
        """Wait for a future, unless the client leaves first."""
        while not future.done():
            await asyncio.wait([future], timeout=look_up_seconds)
            await self._check_waited_for()
        return future.result()

    async def _check_waited_for(self) -> None:
        if await self.has_left():
            raise Abandoned("nobody is waiting for this answer")
