"""Checking a proof on any workers, going on where an earlier check on this computer stopped."""

import hashlib
import itertools
import math
import random
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from linkboard.checker.left_out import LeftOutPart
from linkboard.checker.proof_file import StoredProof, Strategy, read_proof
from linkboard.checker.stored import StoredPart
from linkboard.game.game import Game, ruleset_of
from linkboard.game.navigation import go_to
from linkboard.native import cache
from linkboard.runs.options import RunOptions
from linkboard.runs.workers import worker_pool
from linkboard.search.budget import MAX_NODES
from linkboard.solver.adviser import SearchingAdviser

_BATCHES = 500
_SAVE_SECONDS = 1.0
# A part that is left out cannot need much more search than the whole proof did.
_MOST_TIMES_THE_PROOFS_NODES = 4
_NODES_ALWAYS_ALLOWED = 2_000_000

Listener: TypeAlias = Callable[[int, int], None]
"""Is told how many of the parts that are left out have been checked, and of how many."""

# Each worker keeps its checker and adviser from batch to batch, for the sake of their tables.
_worker = threading.local()


@dataclass(frozen=True)
class Verification:
    """A check that found no fault."""

    proof: StoredProof
    stored: int
    """The positions in the stored part, all of which were checked."""
    left_out: int
    """The parts that the proof leaves out."""
    parts_checked: int
    positions: int
    """The positions in the parts that were checked."""

    @property
    def is_whole(self) -> bool:
        """Whether the proof has been checked in full, and not by a sample."""
        return self.parts_checked == self.left_out


class _Part(NamedTuple):
    """The line after which one of a proof's strategies is left out."""

    strategy_number: int
    line: list[str]


class _Checked(NamedTuple):
    parts: int = 0
    positions: int = 0


class _Batch(NamedTuple):
    """Parts for one worker. `run_id` and `claim` tell it whether its tables still serve."""

    run_id: str
    start: Game
    claim: Strategy
    memory: int
    most_nodes: int
    lines: list[list[str]]


def _check(batch: _Batch) -> _Checked:
    """Check a batch. A fault raises `BadProof`."""
    if getattr(_worker, "serves", None) != (batch.run_id, batch.claim):
        vars(_worker).clear()
        memory = batch.memory // 2
        _worker.checker = LeftOutPart(batch.start, batch.claim, memory)
        _worker.adviser = SearchingAdviser(batch.start, batch.claim, memory, batch.most_nodes)
        _worker.serves = batch.run_id, batch.claim
    game = batch.start.copy()
    positions_before = _worker.checker.positions
    for line in batch.lines:
        go_to(game, batch.start.steps + line)
        _worker.adviser.begin(game)
        _worker.checker.check(game, _worker.adviser)
    return _Checked(len(batch.lines), _worker.checker.positions - positions_before)


def _batches(proof: StoredProof, parts: list[_Part], memory: int) -> Iterator[_Batch]:
    """Neighbouring parts go together, since they share many positions."""
    run_id = secrets.token_hex()
    size = math.ceil(len(parts) / _BATCHES)
    most_nodes = max(_NODES_ALWAYS_ALLOWED, _MOST_TIMES_THE_PROOFS_NODES * proof.nodes)
    most_nodes = min(most_nodes, MAX_NODES)
    for number, its_parts in itertools.groupby(parts, lambda part: part.strategy_number):
        claim = replace(proof.strategies[number], steps={})
        lines = [part.line for part in its_parts]
        for first in range(0, len(lines), size):
            batch_lines = lines[first : first + size]
            yield _Batch(run_id, proof.start, claim, memory, most_nodes, batch_lines)


class _Bookmark:
    """How far a check has come. It is kept in our own cache, so no proof can bring one along."""

    def __init__(self, path: Path, start: Game) -> None:
        # What was checked under other rules, or by another checker, counts for nothing.
        rules = start.spec, cache.source_digest(ruleset_of(start).state_type)
        checker = cache.source_digest(StoredPart)
        identity = path.read_bytes() + repr([rules, checker]).encode()
        self._name = f"verified-{hashlib.sha256(identity).hexdigest()}"
        self._saved_at = time.monotonic()

    def read(self) -> _Checked:
        content = cache.read(self._name) or b""
        return _Checked(*map(int, content.split()))

    def write(self, checked: _Checked) -> None:
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            cache.write(self._name, f"{checked.parts} {checked.positions}".encode())
            self._saved_at = time.monotonic()

    def remove(self) -> None:
        if cache.read(self._name):
            (cache.cache_folder() / self._name).unlink(missing_ok=True)


def verify_proof(
    proof: StoredProof,
    path: Path,
    options: RunOptions,
    memory: int,
    sample: int | None = None,
    seed: int = 0,
    listener: Listener = lambda *_: None,
) -> Verification:
    """As `verify`, for a proof that has already been read from its file."""
    # 1. Check the stored part of each strategy, which lists the parts that are left out.
    stored = [StoredPart(proof.start, strategy) for strategy in proof.strategies]
    parts = [_Part(number, line) for number, part in enumerate(stored) for line in part.check()]
    left_out = len(parts)
    if sample is not None and sample < left_out:
        chosen = random.Random(seed).sample(range(left_out), sample)
        parts = [parts[index] for index in sorted(chosen)]

    # 2. Search and check those parts, but for any that an earlier full check has done.
    bookmark = _Bookmark(path, proof.start) if sample is None else None
    done = bookmark.read() if bookmark else _Checked()
    workers = max(1, min(options.workers, len(parts) - done.parts))
    memory_each = memory if options.scheduler else memory // workers
    listener(done.parts, len(parts))
    try:
        with worker_pool(workers, options.scheduler) as pool:
            for more in pool.map(_check, _batches(proof, parts[done.parts :], memory_each)):
                done = _Checked(done.parts + more.parts, done.positions + more.positions)
                if bookmark:
                    bookmark.write(done)
                listener(done.parts, len(parts))
    finally:
        vars(_worker).clear()
    if bookmark:
        bookmark.remove()
    stored_positions = sum(part.positions for part in stored)
    return Verification(proof, stored_positions, left_out, done.parts, done.positions)


def verify(
    path: Path,
    options: RunOptions,
    memory: int,
    sample: int | None = None,
    seed: int = 0,
    listener: Listener = lambda *_: None,
) -> Verification:
    """Check the stored part, and all of the rest or a `sample`. A fault raises `BadProof`."""
    return verify_proof(read_proof(path), path, options, memory, sample, seed, listener)
