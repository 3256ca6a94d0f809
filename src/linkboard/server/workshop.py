"""The bounded pool in which all engine work runs. A job is cancelled when nobody waits for it."""

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import HTTPException, Request

from linkboard.lab.workers import all_cores
from linkboard.server.warmup import Warmup

T = TypeVar("T")

MAX_WAITING = 32
MEMORY_MB = 128
_LOOK_UP_SECONDS = 0.1


def _give_way() -> None:
    """Let requests go first. Only Linux sets a priority for one thread, and its children."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 10)


class Workshop:
    """One core is left for answering requests."""

    def __init__(self) -> None:
        self.warmup = Warmup()
        self._pool = ThreadPoolExecutor(max(1, all_cores() - 1), "linkboard-engine", _give_way)
        self._jobs: set[threading.Event] = set()

    async def run(
        self,
        request: Request,
        name: str,
        work: Callable[[threading.Event], T],
        cancel: threading.Event | None = None,
    ) -> T:
        """Run a job for a game. It must stop soon after its event is set."""
        if len(self._jobs) >= MAX_WAITING:
            raise HTTPException(503, "the engine is busy; try again in a moment")
        stop, finished = cancel or threading.Event(), False
        self._jobs.add(stop)
        try:
            while not self.warmup.is_ready(name):
                await asyncio.sleep(_LOOK_UP_SECONDS)
                await _check_waited_for(request)
            job = asyncio.wrap_future(
                self._pool.submit(lambda: None if stop.is_set() else [work(stop)])
            )
            while not (await asyncio.wait([job], timeout=_LOOK_UP_SECONDS))[0]:
                await _check_waited_for(request)
            result = job.result()
            if result is None or stop.is_set():
                raise HTTPException(503, "the server is stopping")
            finished = True
            return result[0]
        finally:
            self._jobs.discard(stop)
            if not finished:
                stop.set()

    def close(self) -> None:
        """Stop every job and compile."""
        for stop in self._jobs:
            stop.set()
        self._pool.shutdown(wait=False, cancel_futures=True)
        self.warmup.close()


async def _check_waited_for(request: Request) -> None:
    if await request.is_disconnected():
        raise HTTPException(408, "nobody is waiting for this answer")
