"""A long proof in a folder, where it goes on after any stop with all that its jobs have found."""

import contextlib
import functools
import secrets
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from linkboard.adapters.plugins import portable
from linkboard.checker.proof_file import FILE_NAME, StoredProof, position_as_json, read_proof
from linkboard.core.errors import LinkboardError
from linkboard.game.game import Game, setup_of
from linkboard.runs.cluster import cluster_at
from linkboard.runs.journal import SETTINGS, Journal
from linkboard.runs.options import RunOptions
from linkboard.search.budget import Budget
from linkboard.solver.jobs import Finding, Job, JobRunner
from linkboard.solver.long_proof import LongProof, Submit
from linkboard.solver.proof_search import ProofTable
from linkboard.solver.verification import verify

FINDINGS = "findings.jsonl"
JOB_SECONDS = 2.0
"""The most work that a stop can lose, for each worker."""
_FEWEST_JOBS, _LAST_JOB_SECONDS = 8, 5.0

Listener: TypeAlias = Callable[[LongProof], None]

_lock = threading.Lock()
_runners: dict[str, JobRunner] = {}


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
        return self.seconds / (self.seconds + self.seconds_left) if self.seconds_left else 0.0


def _run_on_cluster(run: str, start: Game, memory: int, job: Job) -> list[Finding]:
    """A process keeps one run's table from job to job."""
    with _lock:
        if run not in _runners:
            _runners.clear()
            _runners[run] = JobRunner(start, ProofTable(memory, full_size=True))
        runner = _runners[run]
    return runner.run(job)


class _Workers(NamedTuple):
    submit: Submit
    size: int
    is_connected: Callable[[], bool] = lambda: True
    cancel: Callable[[], None] = lambda: None


@contextlib.contextmanager
def _workers(start: Game, options: RunOptions, memory: int) -> Iterator[_Workers]:
    """Threads, since searches release the GIL and gain much from one table; or else a cluster."""
    if options.scheduler is not None:
        run = functools.partial(_run_on_cluster, secrets.token_hex(), start, memory)
        with cluster_at(options.scheduler) as (cluster, size, is_connected):
            yield _Workers(
                lambda job: cluster.submit(portable(functools.partial(run, job))),
                size,
                is_connected,
            )
        return
    runner = JobRunner(start, ProofTable(memory, full_size=True))
    with ThreadPoolExecutor(options.workers, "linkboard-job") as pool:
        try:
            yield _Workers(
                lambda job: pool.submit(runner.run, job), options.workers, cancel=runner.cancel.set
            )
        finally:
            runner.cancel.set()


def _work(proof: LongProof, workers: _Workers, budget: Budget, listener: Listener) -> None:
    def on_progress(_nodes: int) -> None:
        if not workers.is_connected():
            raise CancelledError
        listener(proof)

    seconds = min(JOB_SECONDS, budget.seconds_left / _FEWEST_JOBS)
    proof.work(
        workers.submit, workers.size, replace(budget, on_progress=on_progress), lambda: seconds
    )
    workers.cancel()
    if not proof.is_over:
        proof.collect(_LAST_JOB_SECONDS)


def _recall(proof: LongProof, journal: Journal[Finding]) -> None:
    for finding in journal.read():
        try:
            proof.recall([finding])
        except (ValueError, LookupError, AttributeError, TypeError):
            raise journal.damage() from None


def _proof_of(start: Game, path: Path) -> StoredProof:
    """The proof in a folder, if it is about this very position."""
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
    budget: Callable[[], Budget],
    listener: Listener,
) -> StoredProof | Progress:
    """The finished proof, or else how far it has come. `budget` is made once all is ready."""
    assert options.folder
    path = options.folder / FILE_NAME
    settings = {"kind": "proof", **position_as_json(start)}
    if path.exists() and not (options.folder / SETTINGS).exists():
        # It was brought here, so nothing says that it is true.
        _proof_of(start, path)
        verify(path, options, memory)
    with Journal(options.folder, settings, Finding, FINDINGS) as journal:
        if not path.exists():
            proof = LongProof(start, leaf_nodes, journal.add)
            _recall(proof, journal)
            with _workers(start, options, memory) as workers:
                _work(proof, workers, budget(), listener)
            if (found := proof.to_store()) is None:
                return progress_of(proof)
            found.save(path)
        stored = _proof_of(start, path)
        if journal.is_outdated:
            # An earlier release did not record all of the rules, so they may have changed since.
            verify(path, options, memory)
            journal.update_settings()
    journal.path.unlink(missing_ok=True)
    return stored


def progress_of(proof: LongProof) -> Progress:
    """Where a proof stands. That takes a walk over its open part."""
    return Progress(proof.nodes, proof.seconds, proof.seconds_left(), not proof.is_over)
