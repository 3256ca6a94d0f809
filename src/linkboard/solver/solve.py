"""`solve`: every way that we have of proving a result, each in turn and for longer each round."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import TypeAlias

from linkboard.core.limits import duration, whole_number
from linkboard.engine.compiling import compile_engine, is_engine_compiled
from linkboard.engine.engine import Engine
from linkboard.game.canonical import CanonicalForms
from linkboard.game.game import Game, ruleset_of, snapshot_of, states_of
from linkboard.search.budget import (
    DEFAULT_MEMORY_MB,
    MAX_SECONDS,
    MAX_THREADS,
    MEMORY_MB_BOUNDS,
    Budget,
    BudgetTracker,
    all_cores,
    budget_of,
)
from linkboard.solver.jobs import JobRunner
from linkboard.solver.line import exact_steps, known_solution, line_of, solution_of
from linkboard.solver.long_proof import LongProof
from linkboard.solver.proof_search import ProofTable, is_wide_open, search_for
from linkboard.solver.prover import Prover
from linkboard.solver.result import Solution
from linkboard.solver.stored import load_shipped

Result: TypeAlias = tuple[int | None, list[str]]
"""The winning player, or None for a draw, and a line."""
Method: TypeAlias = Callable[[Budget], Result | None]
Shares: TypeAlias = list[tuple[Method, float]]

DEFAULT_THREADS = 2
_FIRST_SECONDS, _FIRST_SHARE, _LINE_SECONDS = 0.05, 0.1, 5.0
_SHORTENING_NODES = 100_000
_ENGINE_MEMORY_SHARE, _LONGEST_JOB = 0.25, 2.0
# Threads need the whole table at once, and touching that much memory takes about this long.
_ALONE_SECONDS = 0.5
_BESIDE_ZONES_SECONDS = 2.0
_MOMENT, _LINE_SHARE = 0.02, 0.05


def _compile_all(game: Game) -> None:
    compile_engine(game)
    search_for(game, ProofTable(0))
    CanonicalForms(ruleset_of(game)).of(game)


def _engines_part(game: Game) -> tuple[float, float]:
    """How long the engine has a thread to itself, and after that its time beside the searches'.

    With a thread from the start, it proves here whatever it proves in `analyze`.
    """
    ruleset = ruleset_of(game)
    if is_wide_open(game):
        return math.inf, 1.0
    # In an ending the engine would only do the same search.
    if ruleset.solving.is_ending(states_of(game)[0]):
        return 0.0, 0.0
    # Zones soon outdo the engine, so its thread is better spent on them.
    return (_BESIDE_ZONES_SECONDS, 0.125) if ruleset.traits.monotone else (math.inf, 1.0)


class Solver:
    """For one `solve`. The depth-first search is compiled at once, and the others if it fails.

    Without `stored` it leaves aside the answers that ship with a game, and works its own out.
    """

    def __init__(self, game: Game, threads: int, memory_mb: int, stored: bool = True) -> None:
        self._game, self._ruleset, self._stored = game, ruleset_of(game), stored
        self._threads, self._engine_mb = threads, max(1, int(memory_mb * _ENGINE_MEMORY_SHARE))
        self._table = ProofTable((memory_mb - self._engine_mb) << 20)
        self._prover = Prover(self._ruleset, self._table)
        self._whole, self._is_over = Budget(), threading.Event()
        self._engine_thread = ThreadPoolExecutor(1, "linkboard-engine")
        self.nodes = self.horizon = 0
        if stored and is_engine_compiled(game):
            load_shipped(game)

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
            seconds = max(_FIRST_SECONDS, proof.seconds / 8)
            return min(seconds, _LONGEST_JOB, self._whole.seconds_left)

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

    def _searches(self, threads: int, opened: contextlib.ExitStack) -> Shares:
        """The proof searches for so many threads, with their shares of the time."""
        threads = threads if self._whole.seconds_left > _ALONE_SECONDS else 1
        if is_wide_open(self._game):
            return [(opened.enter_context(self._in_jobs(threads)), 0.8), (self._depth_first, 0.2)]
        search = opened.enter_context(self._in_jobs(threads)) if threads > 1 else self._depth_first
        return [(search, 1.0)]

    def _part(self, seconds: float, is_over: threading.Event) -> Budget:
        whole, before = self._whole, self.nodes

        def on_progress(nodes: int) -> None:
            if whole.cancel.is_set():
                is_over.set()
            if whole.on_progress:
                whole.on_progress(before + nodes)

        deadline = time.perf_counter() + min(seconds, whole.seconds_left)
        return Budget(deadline, cancel=is_over, on_progress=on_progress)

    def _take_turns(self, shares: Shares, budget: Budget) -> Result | None:
        seconds, total = 4 * _FIRST_SECONDS, sum(share for _, share in shares)
        while (left := budget.seconds_left) and self._whole.seconds_left:
            seconds = left if left < 2 * seconds or len(shares) == 1 else seconds
            for method, share in shares:
                if found := method(self._part(seconds * share / total, budget.cancel)):
                    return found
            seconds *= 2
        return None

    def _start_engine(self, seconds: float) -> Future[Result | None]:
        deadline = time.perf_counter() + min(seconds, self._whole.seconds_left)

        def think() -> Result | None:
            if found := self._engine()(Budget(deadline, cancel=self._is_over)):
                self._is_over.set()
            return found

        return self._engine_thread.submit(think)

    def _beside(self, engine: Future[Result | None], seconds: float) -> Result | None:
        """While the engine has one thread, for so many seconds, the searches have the others."""
        with contextlib.ExitStack() as opened:
            shares = self._searches(self._threads - 1, opened)
            found = self._take_turns(shares, self._part(seconds, self._is_over))
        if self._whole.cancel.is_set():
            self._is_over.set()
        return found or engine.result()

    def _on_all_threads(self, engine_share: float) -> Result | None:
        if not self._whole.seconds_left:
            return None
        with contextlib.ExitStack() as opened:
            shares = self._searches(self._threads, opened)
            if engine_share:
                shares.insert(0, (self._engine(), engine_share))
            return self._take_turns(shares, self._part(math.inf, self._is_over))

    def _glance(self) -> Result | None:
        """It is never interrupted, so an easy position gets the same answer every time."""
        seconds = _FIRST_SECONDS if is_wide_open(self._game) else _ALONE_SECONDS
        seconds = min(seconds, _FIRST_SHARE * self._whole.seconds_left)
        return self._depth_first(self._part(seconds, threading.Event()))

    def _shortest_win(self) -> Result | None:
        """Only a search that deepens finds it. Nodes bound it, so a busy machine finds it too."""
        if not self._ruleset.traits.deepens:
            return None
        nodes = math.ceil(_SHORTENING_NODES * self._ruleset.tuning.node_scale)
        return self._depth_first(replace(self._part(math.inf, threading.Event()), nodes=nodes))

    def _search(self) -> Result | None:
        game, engine = self._game, None
        apart, share = _engines_part(game)
        apart = apart if self._threads > 1 else 0
        if apart and is_engine_compiled(game):
            engine = self._start_engine(apart)
        if (found := self._glance()) or not (left := self._whole.seconds_left):
            return found
        _compile_all(game)
        self._whole = replace(self._whole, deadline=time.perf_counter() + left)
        if self._stored and exact_steps(game, stored=True):
            found = (engine or self._start_engine(math.inf)).result()
        elif apart:
            found = self._beside(engine or self._start_engine(apart), apart)
        found = found or self._on_all_threads(share)
        self._is_over.set()
        return found and (self._shortest_win() or found)

    def solve(self, budget: Budget) -> Solution:
        """The time that is spent compiling is added to the budget."""
        if known := known_solution(self._game):
            return known
        self._whole = budget
        with self._engine_thread:
            try:
                found = self._search()
            finally:
                self._is_over.set()
        if found is None:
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
