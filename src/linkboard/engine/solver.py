"""`solve`: every way that we have of proving a result, each in turn and for longer each round."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeAlias

from linkboard.core.limits import duration, whole_number
from linkboard.engine.analysis import MAX_THREADS, Engine, compile_engine
from linkboard.engine.budget import (
    DEFAULT_MEMORY_MB,
    MAX_SECONDS,
    MEMORY_MB_BOUNDS,
    Budget,
    BudgetTracker,
    all_cores,
    budget_of,
)
from linkboard.engine.findings import Solution
from linkboard.engine.long_proof import LongProof
from linkboard.engine.proof_jobs import JobRunner
from linkboard.engine.proof_searches import ProofTable, is_wide_open, search_for
from linkboard.engine.prover import Prover
from linkboard.engine.solving import exact_steps, known_solution, line_of, solution_of
from linkboard.game.forms import Forms
from linkboard.game.game import Game, ruleset_of, snapshot_of, states_of

Result: TypeAlias = tuple[int | None, list[str]]
"""The winning player, or None for a draw, and a line."""
Method: TypeAlias = Callable[[Budget], Result | None]
Shares: TypeAlias = list[tuple[Method, float]]

DEFAULT_THREADS = 2
_FIRST_SECONDS, _FIRST_SHARE, _SHORTENING_SECONDS, _LINE_SECONDS = 0.05, 0.1, 1.0, 5.0
_ENGINE_MEMORY_SHARE, _LONGEST_JOB = 0.25, 2.0
# Threads need the whole table at once, and touching that much memory takes about this long.
_ALONE_SECONDS = 0.5
_MOMENT, _LINE_SHARE = 0.02, 0.05


def _compile_all(game: Game) -> None:
    compile_engine(game)
    search_for(game, ProofTable(0))
    Forms(ruleset_of(game)).of(game)


class Solver:
    """For one position. The depth-first search is compiled at once, and the others if it fails.

    Without `stored` it leaves aside the answers that ship with a game, and works its own out.
    """

    def __init__(self, game: Game, threads: int, memory_mb: int, stored: bool = True) -> None:
        self._game, self._ruleset, self._stored = game, ruleset_of(game), stored
        self._threads, self._engine_mb = threads, max(1, int(memory_mb * _ENGINE_MEMORY_SHARE))
        self._table = ProofTable((memory_mb - self._engine_mb) << 20)
        self._prover = Prover(self._ruleset, self._table)
        self._whole = Budget()
        self.nodes = self.horizon = 0

    def _depth_first(self, budget: Budget) -> Result | None:
        tracker = BudgetTracker(budget)
        proof = self._prover.prove(self._game, tracker)
        self.nodes += tracker.nodes
        self.horizon = max(self.horizon, self._prover.horizon)
        if proof is None:
            return None
        return proof.player, line_of(self._prover.ask, self._game, proof, self._whole)

    def _engine(self) -> Method:
        engine = Engine(self._ruleset, 1, self._engine_mb, self._stored, finishes_lines=False)

        def think(budget: Budget) -> Result | None:
            found, mover = engine.think(self._game, budget), self._game.player_to_move or 0
            self.nodes += found.nodes
            if not found.proven:
                return None
            seconds = min(self._whole.seconds_left, _LINE_SECONDS) + _MOMENT
            rest = BudgetTracker(replace(budget_of(seconds), cancel=self._whole.cancel))
            line = engine.finished(self._game, found.lines[0], rest, _LINE_SHARE)
            return {1.0: mover, 0.0: 1 - mover}.get(found.value), line.steps

        return think

    @contextlib.contextmanager
    def _in_jobs(self, threads: int) -> Iterator[Method]:
        if threads > 1:
            self._table.grow_to_full_size()
        runner = JobRunner(self._game, self._table)
        proof = LongProof(self._game, glance_seconds=_FIRST_SHARE * self._whole.seconds_left)

        def job_seconds() -> float:
            """Short jobs soon give every thread some work, and long ones waste less."""
            return min(max(_FIRST_SECONDS, proof.seconds / 8), _LONGEST_JOB)

        def work(budget: Budget) -> Result | None:
            before = proof.nodes
            try:
                proof.work(lambda job: pool.submit(runner.run, job), threads, budget, job_seconds)
            finally:
                runner.cancel.set()
                proof.collect()
                runner.cancel.clear()
            self.nodes += proof.nodes - before
            if (found := proof.result()) is None:
                return None
            ask = search_for(self._game, self._table).ask
            return found.player, line_of(ask, self._game, found, self._whole)

        with ThreadPoolExecutor(threads, "linkboard-job") as pool:
            yield work

    def _plan(self, opened: contextlib.ExitStack) -> tuple[Shares, Method | None]:
        """The methods that take turns, and any that has a thread to itself.

        Far from the end, that is the engine, so that `analyze` never proves more in the same time.
        """
        game, threads = self._game, self._threads
        if is_wide_open(game):
            best_first = opened.enter_context(self._in_jobs(max(1, threads - 1)))
            shares = [(best_first, 4.0), (self._depth_first, 1.0)]
            if threads > 1:
                return shares, self._engine()
            return [(self._engine(), 5.0), *shares], None
        search = opened.enter_context(self._in_jobs(threads)) if threads > 1 else self._depth_first
        # In an ending the engine would only do the same search.
        is_ending = self._ruleset.is_ending(states_of(game)[0])
        return [(search, 8.0), *([] if is_ending else [(self._engine(), 1.0)])], None

    def _part(self, seconds: float, is_over: threading.Event) -> Budget:
        whole, before = self._whole, self.nodes

        def on_progress(nodes: int) -> None:
            if whole.cancel.is_set():
                is_over.set()
            if whole.on_progress:
                whole.on_progress(before + nodes)

        deadline = time.perf_counter() + min(seconds, whole.seconds_left)
        return Budget(deadline, cancel=is_over, on_progress=on_progress)

    def _take_turns(self, shares: Shares, is_over: threading.Event) -> Result | None:
        seconds, total = 4 * _FIRST_SECONDS, sum(share for _, share in shares)
        while (left := self._whole.seconds_left) and not is_over.is_set():
            seconds = left if left < 2 * seconds or len(shares) == 1 else seconds
            for method, share in shares:
                if found := method(self._part(seconds * share / total, is_over)):
                    return found
            seconds *= 2
        return None

    def _by_every_method(self) -> Result | None:
        is_over = threading.Event()

        def alongside(method: Method) -> Result | None:
            if found := method(replace(self._whole, cancel=is_over, on_progress=None)):
                is_over.set()
            return found

        with contextlib.ExitStack() as opened:
            shares, apart = self._plan(opened)
            pool = opened.enter_context(ThreadPoolExecutor(1, "linkboard-engine"))
            running = apart and pool.submit(alongside, apart)
            try:
                found = self._take_turns(shares, is_over)
            finally:
                is_over.set()
            return found or (running.result() if running else None)

    def _search(self) -> Result | None:
        first = _FIRST_SECONDS if is_wide_open(self._game) else _ALONE_SECONDS
        first = min(first, _FIRST_SHARE * self._whole.seconds_left)
        found = self._depth_first(self._part(first, threading.Event()))
        if found or not (left := self._whole.seconds_left):
            return found
        _compile_all(self._game)
        self._whole = replace(self._whole, deadline=time.perf_counter() + left)
        if self._stored and exact_steps(self._game, stored=True):
            return self._engine()(self._whole)
        found = self._by_every_method()
        if found and self._ruleset.traits.deepens:
            # Only the depth-first search finds the shortest win.
            return self._depth_first(self._part(_SHORTENING_SECONDS, threading.Event())) or found
        return found

    def solve(self, budget: Budget) -> Solution:
        """The time that is spent compiling is added to the budget."""
        if known := known_solution(self._game):
            return known
        self._whole = budget
        if (found := self._search()) is None:
            return Solution("unknown", None, None, None, [], self.nodes, self.horizon)
        return solution_of(self._game, *found, self.nodes)


def solve(
    game: Game,
    seconds: float = 60,
    *,
    memory_mb: int = DEFAULT_MEMORY_MB,
    threads: int = DEFAULT_THREADS,
) -> Solution:
    """Prove who wins with perfect play, leaving the game as it was.

    If `seconds` is not enough, the status is "unknown". Nothing is ever estimated.
    """
    seconds = duration("seconds", seconds, MAX_SECONDS)
    threads = min(whole_number("threads", threads, 1, MAX_THREADS), all_cores())
    memory_mb = whole_number("memory_mb", memory_mb, *MEMORY_MB_BOUNDS)
    return Solver(snapshot_of(game), threads, memory_mb).solve(budget_of(seconds))
