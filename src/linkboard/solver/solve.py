"""`solve`: carrying out the plan from `schedule`, until one of its methods has a proof."""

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
from linkboard.engine.findings import winner_in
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
from linkboard.solver import schedule
from linkboard.solver.compiling import compile_jobs
from linkboard.solver.jobs import job_threads
from linkboard.solver.line import solution_of, solution_without_search, with_line
from linkboard.solver.long_proof import LongProof
from linkboard.solver.prover import Prover, is_wide_open, search_for
from linkboard.solver.result import Proof, Solution, unsolved
from linkboard.solver.schedule import Method, Situation, Slot, Stage
from linkboard.solver.stored import exact_proof, load_shipped
from linkboard.solver.table import ProofTable

Attempt: TypeAlias = Callable[[Budget], Proof | None]
"""One method, ready to work for a while. It goes on from where its last turn ended."""

DEFAULT_THREADS = 2
_FORECAST_MEMORY_MB = 16


def forecast_player_shares(game: Game, seconds: float | None = None) -> tuple[float, float]:
    """How a long proof shares its jobs between the players, by who the engine has ahead."""
    ruleset = ruleset_of(game)
    if game.outcome or not is_wide_open(ruleset, game):
        return 1.0, 1.0
    engine = Engine(ruleset, memory_mb=_FORECAST_MEMORY_MB, perfect=False, brief=True)
    nodes = math.ceil(schedule.FORECAST_NODES * ruleset.tuning.node_scale)
    score = engine.think(game, budget_of(seconds, nodes)).value
    return schedule.player_shares(score if game.player_to_move == 0 else 1 - score)


class Solver:
    """One run of `solve`. The depth-first search is compiled at once, and the others if it fails.

    Without `stored` it leaves aside the answers that ship with a game, and works its own out.
    """

    def __init__(self, game: Game, threads: int, memory_mb: int, *, stored: bool = True) -> None:
        self.nodes = 0
        self.horizon = 0
        self._game = game
        self._ruleset = ruleset_of(game)
        self._threads = threads
        self._stored = stored
        self._engine_mb = max(1, int(memory_mb * schedule.ENGINE_MEMORY_SHARE))
        self._table = ProofTable((memory_mb - self._engine_mb) << 20)
        self._prover = Prover(self._ruleset, self._table)
        self._budget = Budget()
        self._is_over = threading.Event()
        """It is set once any method has a proof, to stop the others."""
        if stored and is_engine_compiled(game):
            load_shipped(game)

    # The three methods.

    def _by_depth_first(self, budget: Budget) -> Proof | None:
        tracker = BudgetTracker(budget)
        proof = self._prover.prove(self._game, tracker)
        self.nodes += tracker.nodes
        self.horizon = max(self.horizon, self._prover.horizon)
        if proof is None:
            return None
        return with_line(proof, self._game, self._prover.search, self._budget)

    def _engine_attempt(self) -> Attempt:
        engine = Engine(
            self._ruleset, memory_mb=self._engine_mb, perfect=self._stored, finishes_lines=False
        )

        def think(budget: Budget) -> Proof | None:
            found = engine.think(self._game, budget)
            self.nodes += found.nodes
            if not found.proven:
                return None
            seconds = min(self._budget.seconds_left, schedule.LONGEST_LINE_SECONDS)
            for_line = budget_of(seconds + schedule.LINE_GRACE_SECONDS)
            tracker = BudgetTracker(replace(for_line, cancel=self._budget.cancel))
            share = schedule.LINE_SHARE_FOR_A_STEP
            line = engine.finished(self._game, found.lines[0], tracker, share)
            return Proof(winner_in(found, self._game.player_to_move or 0), line.steps)

        return think

    @contextlib.contextmanager
    def _jobs_attempt(self, threads: int) -> Iterator[Attempt]:
        with job_threads(self._game, self._table, threads) as workers:
            forecast_seconds = schedule.FORECAST_SHARE * self._budget.seconds_left
            long_proof = LongProof(self._game, forecast_player_shares(self._game, forecast_seconds))

            def job_seconds() -> float:
                return schedule.job_seconds(long_proof.seconds, self._budget.seconds_left)

            def work(budget: Budget) -> Proof | None:
                nodes_before = long_proof.nodes
                try:
                    long_proof.work(workers, budget, job_seconds)
                finally:
                    workers.cancel.set()
                    long_proof.collect()
                    workers.cancel.clear()
                self.nodes += long_proof.nodes - nodes_before
                proof = long_proof.result()
                if proof is None:
                    return None
                search = search_for(self._ruleset, self._game, self._table)
                return with_line(proof, self._game, search, self._budget)

            yield work

    def _attempt_for(self, slot: Slot, resources: contextlib.ExitStack) -> Attempt:
        match slot.method:
            case Method.ENGINE:
                return self._engine_attempt()
            case Method.JOBS:
                return resources.enter_context(self._jobs_attempt(slot.threads))
            case Method.DEPTH_FIRST:
                return self._by_depth_first

    # Following the plan.

    def _part_of_budget(self, seconds: float, stop: threading.Event) -> Budget:
        """At most so many seconds, which end early on `stop`. The user's cancel sets that."""
        whole = self._budget
        nodes_before = self.nodes

        def on_progress(nodes: int) -> None:
            if whole.cancel.is_set():
                stop.set()
            if whole.on_progress:
                whole.on_progress(nodes_before + nodes)

        deadline = time.perf_counter() + min(seconds, whole.seconds_left)
        return Budget(deadline, cancel=stop, on_progress=on_progress)

    def _first_try(self, seconds: float) -> Proof | None:
        """The engine never interrupts it, so an easy position gets the same answer every time."""
        return self._by_depth_first(self._part_of_budget(seconds, threading.Event()))

    def _run_stage(self, stage: Stage) -> Proof | None:
        if self._budget.seconds_left == 0:
            return None
        with contextlib.ExitStack() as resources:
            attempts = [self._attempt_for(slot, resources) for slot in stage.slots]
            stage_budget = self._part_of_budget(stage.seconds, self._is_over)
            round_number = 0
            while stage_budget.seconds_left and self._budget.seconds_left:
                turns = schedule.turn_seconds(stage, round_number, stage_budget.seconds_left)
                for attempt, seconds in zip(attempts, turns, strict=True):
                    if proof := attempt(self._part_of_budget(seconds, self._is_over)):
                        return proof
                round_number += 1
        return None

    def _start_engine(self, thread: ThreadPoolExecutor, seconds: float) -> Future[Proof | None]:
        deadline = time.perf_counter() + min(seconds, self._budget.seconds_left)

        def think() -> Proof | None:
            attempt = self._engine_attempt()
            proof = attempt(Budget(deadline, cancel=self._is_over))
            if proof:
                self._is_over.set()
            return proof

        return thread.submit(think)

    def _compile_the_rest(self) -> None:
        """The time that this takes is added to the budget."""
        seconds_left = self._budget.seconds_left
        compile_engine(self._game)
        compile_jobs(self._game)
        self._budget = replace(self._budget, deadline=time.perf_counter() + seconds_left)

    def _run_stages(
        self, stages: tuple[Stage, ...], engine: Future[Proof | None] | None
    ) -> Proof | None:
        """If the engine has a thread of its own, it runs beside the first stage."""
        for stage in stages:
            if proof := self._run_stage(stage):
                return proof
            if engine:
                if self._budget.cancel.is_set():
                    self._is_over.set()
                if proof := engine.result():
                    return proof
                engine = None
        return None

    def _shortened(self, proof: Proof) -> Proof:
        """In a game that can end at any time, the shortest win, if a deepening search finds it."""
        if not self._ruleset.traits.deepens:
            return proof
        nodes = math.ceil(schedule.SHORTENING_NODES * self._ruleset.tuning.node_scale)
        budget = replace(self._part_of_budget(math.inf, threading.Event()), nodes=nodes)
        return self._by_depth_first(budget) or proof

    def _search(self, engine_thread: ThreadPoolExecutor) -> Proof | None:
        game = self._game
        situation = Situation(
            is_wide_open=is_wide_open(self._ruleset, game),
            is_ending=self._ruleset.solving.is_ending(states_of(game)[0]),
            is_monotone=self._ruleset.traits.monotone,
        )
        plan = schedule.plan(situation, self._threads, self._budget.seconds_left)

        # 1. Try the depth-first search. An easy position then never waits for more to be compiled.
        engine = None
        if plan.engine_thread_seconds and is_engine_compiled(game):
            engine = self._start_engine(engine_thread, plan.engine_thread_seconds)
        proof = self._first_try(plan.first_try_seconds)
        if proof or self._budget.seconds_left == 0:
            return proof
        self._compile_the_rest()

        # 2. If the answer ships with the game, the engine has only to play it out.
        if self._stored and exact_proof(game, stored=True):
            engine = engine or self._start_engine(engine_thread, math.inf)
            proof = engine.result()

        # 3. Otherwise go through the plan's stages.
        if proof is None:
            if engine is None and plan.engine_thread_seconds:
                engine = self._start_engine(engine_thread, plan.engine_thread_seconds)
            proof = self._run_stages(plan.stages, engine)
        self._is_over.set()
        return self._shortened(proof) if proof else None

    def solve(self, budget: Budget) -> Solution:
        """Search until there is a proof or the budget ends. Compiling does not count against it."""
        if solution := solution_without_search(self._game):
            return solution
        self._budget = budget
        with ThreadPoolExecutor(1, "linkboard-engine") as engine_thread:
            try:
                proof = self._search(engine_thread)
            finally:
                self._is_over.set()
        if proof is None:
            return unsolved(self.nodes, self.horizon)
        return solution_of(self._game, proof, self.nodes)


def solve(
    game: Game,
    seconds: float = 60,
    *,
    threads: int = DEFAULT_THREADS,
    memory_mb: int = DEFAULT_MEMORY_MB,
) -> Solution:
    """Prove who wins with perfect play, leaving the game as it was.

    If `seconds` is not enough, the status is "unknown". Nothing is ever estimated.
    """
    seconds = duration("seconds", seconds, MAX_SECONDS)
    threads = min(whole_number("threads", threads, 1, MAX_THREADS), all_cores())
    memory_mb = whole_number("memory_mb", memory_mb, *MEMORY_MB_BOUNDS)
    return Solver(snapshot_of(game), threads, memory_mb).solve(budget_of(seconds))
