"""Compiling for the server, in other processes, into the cache that the server then loads from.

A compile in the server's own process would hold Numba's one lock, and so stall every game.

There are two kinds of job: a stage of a game (see `linkboard.precompile`), and one entry point
that the server has missed in the cache. A job is urgent once a visitor needs it. Each family of
games with an urgent job has a process of its own. While none is urgent, one process works through
the remaining stages, beginning with the games that visitors have opened.
"""

import contextlib
import functools
import logging
import math
import threading
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from linkboard import catalog, precompile
from linkboard.core.errors import LinkboardError
from linkboard.native import cache_misses
from linkboard.native.cache_misses import Miss, Specialization
from linkboard.precompile import Stage
from linkboard.server import spare_cache
from linkboard.server.compile_waits import Compile, wait_or_raise
from linkboard.server.refusals import Abandoned, Unavailable
from linkboard.server.worker_process import WorkerProcess

STAGES = [stage for stage in Stage if stage is not Stage.TRAINING]
"""The stages that a server can come to need."""

# Below every kind of move. A process cannot get its priority back, so urgent jobs have this too.
_NICENESS = 10
_TRIES_AN_ENTRY = 2
# Nobody knows how much of a compile is left. By these times, a bar shows about two thirds.
_USUAL_SECONDS = {Stage.RULES.words: 4.0}
_USUAL_SECONDS_OF_THE_REST = 10.0
_NO_FAMILY = ""

_log = logging.getLogger("uvicorn.error")


class Progress(NamedTuple):
    """What is being compiled, for how long so far, and an estimate of the share that is done."""

    words: str
    seconds: float
    share: float


@dataclass(eq=False, kw_only=True)
class _Task(Compile):
    """A job in the queue. A missed entry point has no `stage`, and may belong to no `game`."""

    game: str | None
    stage: Stage | None = None
    needs_new_process: bool = False

    @property
    def family(self) -> str:
        return _NO_FAMILY if self.game is None else precompile.family_of(self.game)


@dataclass(eq=False)
class _Worker:
    """The thread that gives one family's jobs to a process. Setting `stop` kills the process."""

    family: str
    task: _Task | None = None
    stop: threading.Event = field(default_factory=threading.Event)


def _stage_task(name: str, stage: Stage) -> _Task:
    job = functools.partial(precompile.compile_stage, name, stage)
    return _Task(job, stage.words, game=name, stage=stage)


def _compile_missed(missed: Specialization, game: str | None) -> None:
    """Runs in the other process. Asking for a game's ruleset imports its hooks."""
    if game is not None:
        catalog.ruleset_type(game)
    missed.compile()


def _game_of(miss: Miss) -> str | None:
    """A game of the family whose state the entry point was called with, if it was."""
    signature = str(miss.signature)
    for name in catalog.names():
        # A shipped game is recognised by its folder, so that the others need not be imported.
        is_shipped = name in catalog.NAMES
        module = f"{catalog.__name__}.{name}" if is_shipped else precompile.family_of(name)
        if f"{module}." in signature:
            return name
    return None


def _urgency(task: _Task) -> int:
    """The rules come first, since their stage holds most of what a new game misses."""
    if task.stage is Stage.RULES:
        return 0
    return 1 if task.stage is None else task.stage


class Warmup:
    """Does nothing outside `running`, so an app in another program compiles as a library does."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        # The jobs that have yet to end, and the stages that a note in the cache let us skip.
        self._tasks: list[_Task] = []
        self._skipped: list[_Task] = []
        self._workers: dict[str, _Worker] = {}
        self._threads: list[threading.Thread] = []
        self._opened: list[str] = []
        # By a miss's description: how often another process has been given it, and the last time.
        self._tries = Counter[str]()
        self._latest_try: dict[str, _Task] = {}
        self._works_ahead = False
        self._is_closed = False
        self._data = Path()

    @contextlib.contextmanager
    def running(self, data: Path, *, works_ahead: bool) -> Iterator[None]:
        """Take this process's cache misses. If it `works_ahead`, compile all the rest too."""
        self._works_ahead = works_ahead
        self._data = data
        for name in catalog.names():
            for stage in STAGES:
                queue = self._skipped if precompile.is_noted(name, stage) else self._tasks
                queue.append(_stage_task(name, stage))
        with cache_misses.handled_by(self._handle), contextlib.closing(self):
            with self._lock:
                self._dispatch()
            yield

    def ask_for(self, name: str, stage: Stage) -> Compile | None:
        """Make a game's stages up to this one urgent. Returns the last that has yet to end."""
        with self._lock:
            if name not in self._opened:
                self._opened.append(name)
            needed = [
                task
                for task in self._tasks
                if task.game == name and task.stage is not None and task.stage <= stage
            ]
            for task in needed:
                task.urgent = True
            self._dispatch()
            return max(needed, key=_urgency, default=None)

    def progress_of(self, awaited: Compile) -> Progress:
        """How far the process is that will come to this job. It may still be on an earlier one."""
        with self._lock:
            worker = self._workers.get(awaited.family) if isinstance(awaited, _Task) else None
            current = worker.task if worker and worker.task else awaited
        usual = _USUAL_SECONDS.get(current.words, _USUAL_SECONDS_OF_THE_REST)
        return Progress(current.words, current.seconds, 1 - math.exp(-current.seconds / usual))

    def awaited_by(self, visitor: str) -> Compile | None:
        """A job that one of a visitor's requests is waiting for."""
        with self._lock:
            return next((task for task in self._tasks if visitor in task.visitors), None)

    def _handle(self, miss: Miss) -> Any:
        """Have another process compile what was missed, and then load it."""
        task = self._task_for(miss)
        if task is None:
            _log.warning("Compiled code cannot be stored, so games pause while it is compiled.")
            return miss.compile_here()
        wait_or_raise(task)
        return miss.try_again()

    def _task_for(self, miss: Miss) -> _Task | None:
        """The job to wait for. None if other processes have compiled it, but could not store it."""
        key = miss.description
        game = _game_of(miss)
        with self._lock:
            if self._is_closed:
                raise Unavailable("the server is stopping")
            earlier = self._latest_try.get(key)
            if earlier and not earlier.ended.done():
                return earlier
            if earlier and self._tries[key] >= _TRIES_AN_ENTRY:
                del self._tries[key], self._latest_try[key]
                if earlier.ended.result():
                    return None
                # What has killed two processes would kill this one. The next request tries anew.
                raise Unavailable("this could not be compiled, perhaps for want of memory")
            job = functools.partial(_compile_missed, miss.specialization(), game)
            # A process that has the code in its memory would not write it again.
            task = _Task(job, "the game", game=game, needs_new_process=earlier is not None)
            task.urgent = True
            self._tries[key] += 1
            self._latest_try[key] = task
            self._doubt_notes(game)
            self._tasks.append(task)
            if game is not None:
                self.ask_for(game, Stage.RULES)
            self._dispatch()
            return task

    def _doubt_notes(self, game: str | None) -> None:
        """A miss in a game whose every stage has a note shows that the notes are out of date."""
        skipped = [task for task in self._skipped if task.game == game]
        if len(skipped) == len(STAGES):
            self._tasks += self._skipped
            self._skipped = []

    def _background_order(self, task: _Task) -> tuple[int, bool, int, int]:
        """Opened games, whole; then every other game as far as its engine; and then the rest."""
        assert task.game is not None
        assert task.stage is not None
        is_opened = task.game in self._opened
        opened_as = self._opened.index(task.game) if is_opened else len(self._opened)
        is_late = task.stage > Stage.ENGINE
        return opened_as, is_late, catalog.names().index(task.game), task.stage

    def _due(self) -> list[_Task]:
        """The jobs that may run now, in their order."""
        urgent = [task for task in self._tasks if task.urgent]
        if urgent or not self._works_ahead:
            return sorted(urgent, key=_urgency)
        return sorted(self._tasks, key=self._background_order)[:1]

    def _may_go_on(self, worker: _Worker, due: list[_Task]) -> bool:
        """Work that nobody needs yet is given up for a visitor's. Its finished parts are cached."""
        own = [task for task in due if task.family == worker.family]
        if worker.task is None:
            return bool(own)
        # The stage in hand may be compiling the very entry point that was missed.
        return worker.task in own or any(task.stage is None for task in own)

    def _dispatch(self) -> None:
        """Stop and start workers, so that just the jobs that are due run. Needs the lock."""
        due = [] if self._is_closed else self._due()
        for worker in list(self._workers.values()):
            if not self._may_go_on(worker, due):
                worker.stop.set()
                del self._workers[worker.family]
        for family in {task.family for task in due} - self._workers.keys():
            worker = self._workers[family] = _Worker(family)
            thread = threading.Thread(target=self._work, args=[worker], daemon=True)
            self._threads = [*(other for other in self._threads if other.is_alive()), thread]
            thread.start()

    def _next_for(self, worker: _Worker) -> _Task | None:
        with self._lock:
            self._dispatch()
            if worker.stop.is_set():
                return None
            worker.task = next(task for task in self._due() if task.family == worker.family)
            worker.task.began = time.monotonic()
            return worker.task

    def _work(self, worker: _Worker) -> None:
        with contextlib.closing(WorkerProcess(_NICENESS)) as process:
            while task := self._next_for(worker):
                has_moved = spare_cache.move_if_unwritable(self._data)
                if has_moved or task.needs_new_process:
                    process.close()
                succeeded = _succeeds(task, process, worker.stop)
                with self._lock:
                    if worker.stop.is_set():
                        return
                    worker.task = None
                    self._tasks.remove(task)
                    task.ended.set_result(succeeded)

    def close(self) -> None:
        """End every compile, and release the threads that wait for one."""
        with self._lock:
            self._is_closed = True
            self._dispatch()
            while self._tasks:
                self._tasks.pop().ended.set_result(False)
        for thread in self._threads:
            thread.join()


def _succeeds(task: _Task, process: WorkerProcess, stop: threading.Event) -> bool:
    """A stage that fails is not tried again. What it has left out is compiled when it is missed."""
    try:
        process.run(task.job, stop)
    except (Abandoned, LinkboardError):
        # A designer's rules that fail say so to whoever plays them.
        return False
    except Exception as error:
        _log.warning("Compiling %s of %s failed: %s", task.words, task.game or "Linkboard", error)
        return False
    return True
