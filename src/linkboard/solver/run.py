"""A long proof in a folder.

The folder's journal holds one line for each finding. After any stop, a run resumes by reading it.
"""

import contextlib
import functools
import secrets
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from linkboard.adapters.plugins import portable
from linkboard.checker.proof_file import FILE_NAME, StoredProof, position_as_json, read_proof
from linkboard.core.errors import LinkboardError
from linkboard.game.game import Game, setup_of
from linkboard.game.navigation import game_after
from linkboard.runs.cluster import cluster_at
from linkboard.runs.journal import SETTINGS, Journal
from linkboard.runs.options import RunOptions
from linkboard.search.budget import Budget
from linkboard.solver import schedule
from linkboard.solver.jobs import Finding, Job, JobRunner, Workers, job_threads
from linkboard.solver.line import play_out, solution_of
from linkboard.solver.long_proof import LongProof
from linkboard.solver.result import Proof, Solution
from linkboard.solver.solve import forecast_player_shares, solve
from linkboard.solver.stored import StoredStrategy
from linkboard.solver.table import ProofTable
from linkboard.solver.verification import verify_proof

FINDINGS = "findings.jsonl"
# A cluster's jobs cannot be cancelled, so a run that stops waits this long for their findings.
_LAST_JOBS_SECONDS = 5.0

Listener: TypeAlias = Callable[[LongProof], None]

# On a cluster, each process keeps the runner of the latest run, and with it that run's table.
_runners: dict[str, JobRunner] = {}
_runners_lock = threading.Lock()


@dataclass(frozen=True)
class Progress:
    """How far a proof has come. Its times are added up over the workers."""

    nodes: int
    seconds: float
    seconds_left: float
    is_open: bool

    @property
    def share(self) -> float:
        """A rough guess at how much of the work is done."""
        if not self.seconds_left:
            return 0.0
        return self.seconds / (self.seconds + self.seconds_left)


def progress_of(proof: LongProof) -> Progress:
    """Where a proof stands. Finding out takes a walk over its open part."""
    return Progress(proof.nodes, proof.seconds, proof.seconds_left(), is_open=not proof.is_over)


def _run_on_cluster(run_id: str, start: Game, memory: int, job: Job) -> list[Finding]:
    with _runners_lock:
        if run_id not in _runners:
            _runners.clear()
            _runners[run_id] = JobRunner(start, ProofTable(memory, full_size=True))
        runner = _runners[run_id]
    return runner.run(job)


@contextlib.contextmanager
def _workers(start: Game, options: RunOptions, memory: int) -> Iterator[Workers]:
    if options.scheduler is None:
        with job_threads(start, ProofTable(memory, full_size=True), options.workers) as workers:
            yield workers
        return
    run_id = secrets.token_hex()
    with cluster_at(options.scheduler) as (executor, size, is_connected):

        def submit(job: Job) -> Future[list[Finding]]:
            work = functools.partial(_run_on_cluster, run_id, start, memory, job)
            return executor.submit(portable(work))

        yield Workers(submit, size, threading.Event(), is_connected)


def _work(proof: LongProof, workers: Workers, budget: Budget, listener: Listener) -> None:
    def on_progress(_nodes: int) -> None:
        if not workers.is_connected():
            raise CancelledError
        listener(proof)

    job_seconds = schedule.job_seconds_in_a_long_run(budget.seconds_left)
    proof.work(workers, replace(budget, on_progress=on_progress), lambda: job_seconds)
    workers.cancel.set()
    if not proof.is_over:
        proof.collect(_LAST_JOBS_SECONDS)


def _recall(proof: LongProof, journal: Journal[Finding]) -> None:
    for finding in journal.read():
        try:
            proof.recall(finding)
        except (ValueError, LookupError, AttributeError, TypeError):
            raise journal.damage() from None


def _read_proof_of(start: Game, path: Path) -> StoredProof:
    """The proof in a file, if it is about this very position."""
    stored = read_proof(path)
    if position_as_json(stored.start) != position_as_json(start):
        setup = " from a setup" if setup_of(stored.start) else ""
        steps = f" after {' '.join(stored.start.steps)}" if stored.start.steps else ""
        raise LinkboardError(
            f"{path} is the proof of another position: {stored.start.spec}{setup}{steps}. "
            "Use a new folder"
        )
    return stored


def prove_in_folder(
    start: Game,
    options: RunOptions,
    memory: int,
    leaf_nodes: int | None,
    make_budget: Callable[[], Budget],
    listener: Listener,
) -> StoredProof | Progress:
    """The finished proof, or else how far it has come. The budget is made once all is compiled."""
    assert options.folder
    path = options.folder / FILE_NAME
    settings = {"kind": "proof", **position_as_json(start)}
    stored = None
    if path.exists() and not (options.folder / SETTINGS).exists():
        # No run in this folder made the proof, so nothing says that it is true.
        stored = _read_proof_of(start, path)
        verify_proof(stored, path, options, memory)
    with Journal(options.folder, settings, Finding, FINDINGS) as journal:
        if not path.exists():
            proof = LongProof(start, forecast_player_shares(start), leaf_nodes, journal.add)
            _recall(proof, journal)
            with _workers(start, options, memory) as workers:
                _work(proof, workers, make_budget(), listener)
            finished = proof.to_store()
            if finished is None:
                return progress_of(proof)
            finished.save(path)
        stored = stored or _read_proof_of(start, path)
        if journal.is_outdated:
            # An earlier release did not record all of the rules, so they may have changed since.
            verify_proof(stored, path, options, memory)
            journal.update_settings()
    journal.path.unlink(missing_ok=True)
    return stored


def solution_in(proof: StoredProof) -> Solution:
    """A saved proof as a `Solution`. Its line follows what is stored, and then a short search."""
    start = proof.start
    strategies = {each.player: StoredStrategy(start, each) for each in proof.strategies}

    def stored_steps(game: Game) -> list[str]:
        mover = game.player_to_move or 0
        length = len(game.steps) - len(start.steps)
        if mover in strategies:
            step = strategies[mover].step_in(game, length)
            return [step] if step else []
        # The replies that last longest are those after which the winner's step is still stored.
        for reply in game.legal_moves():
            if strategies[1 - mover].step_in(game_after(game, [reply]), length + 1):
                return [reply]
        return game.legal_moves()[:1] if length == 0 else []

    line = play_out(start, [], stored_steps)
    line += solve(game_after(start, line), schedule.LONGEST_LINE_SECONDS).line
    return solution_of(start, Proof(proof.winner, line), proof.nodes)
