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
from typing import NamedTuple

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

_BATCHES, _SAVE_SECONDS = 500, 1.0
# A part that is left out cannot need much more search than the whole proof did.
_LEAST_PATIENCE, _PATIENCE = 2_000_000, 4

_kept = threading.local()


@dataclass(frozen=True)
class Verification:
    """A check that found no fault. Of the parts `left_out`, it has searched `parts_checked`."""

    proof: StoredProof
    stored: int
    left_out: int
    parts_checked: int
    positions: int

    @property
    def is_whole(self) -> bool:
        """Whether the proof has been checked in full, and not by a sample."""
        return self.parts_checked == self.left_out


class _Batch(NamedTuple):
    """`strategy` is only its claim, and `run` tells a worker whether its tables still serve."""

    run: str
    start: Game
    strategy: Strategy
    memory: int
    patience: int
    lines: list[list[str]]


def _check(batch: _Batch) -> tuple[int, int]:
    """How many parts and positions hold. A fault raises `BadProof`."""
    if getattr(_kept, "run", None) != (batch.run, batch.strategy):
        vars(_kept).clear()
        _kept.checker = LeftOutPart(batch.start, batch.strategy, batch.memory // 2)
        _kept.adviser = SearchingAdviser(
            batch.start, batch.strategy, batch.memory // 2, batch.patience
        )
        _kept.run = batch.run, batch.strategy
    game, before = batch.start.copy(), _kept.checker.positions
    for line in batch.lines:
        go_to(game, batch.start.steps + line)
        _kept.adviser.begin(game)
        _kept.checker.check(game, _kept.adviser)
    return len(batch.lines), _kept.checker.positions - before


def _batches(
    proof: StoredProof, parts: list[tuple[int, list[str]]], memory: int
) -> Iterator[_Batch]:
    """Neighbouring parts go together, since they share much."""
    run, size = secrets.token_hex(), math.ceil(len(parts) / _BATCHES)
    patience = min(max(_LEAST_PATIENCE, _PATIENCE * proof.nodes), MAX_NODES)
    for number, own in itertools.groupby(parts, lambda part: part[0]):
        claim, lines = replace(proof.strategies[number], steps={}), [line for _, line in own]
        for first in range(0, len(lines), size):
            yield _Batch(run, proof.start, claim, memory, patience, lines[first : first + size])


class _Bookmark:
    """How far a check has come. It is kept in our own cache, so no proof can bring one along."""

    def __init__(self, path: Path, start: Game) -> None:
        # What was checked under other rules, or by another checker, counts for nothing.
        rules = start.spec, cache.source_digest(ruleset_of(start).state_type)
        parts = path.read_bytes(), repr([rules, cache.source_digest(StoredPart)]).encode()
        self._name = f"verified-{hashlib.sha256(b''.join(parts)).hexdigest()}"
        self._saved = time.monotonic()

    def read(self) -> tuple[int, int]:
        parts, positions = map(int, (cache.read(self._name) or b"0 0").split())
        return parts, positions

    def write(self, parts: int, positions: int) -> None:
        if time.monotonic() - self._saved > _SAVE_SECONDS:
            cache.write(self._name, f"{parts} {positions}".encode())
            self._saved = time.monotonic()

    def remove(self) -> None:
        if cache.read(self._name):
            (cache.cache_folder() / self._name).unlink(missing_ok=True)


def verify(
    path: Path,
    options: RunOptions,
    memory: int,
    sample: int | None = None,
    seed: int = 0,
    listener: Callable[[int, int], None] = lambda *_: None,
) -> Verification:
    """Check the stored part, and all that it leaves out or a `sample`. A fault raises `BadProof`.

    `listener` is told how many parts have been checked, of how many.
    """
    proof = read_proof(path)
    bookmark = _Bookmark(path, proof.start) if sample is None else None
    stored = [StoredPart(proof.start, strategy) for strategy in proof.strategies]
    parts = [(number, line) for number, part in enumerate(stored) for line in part]
    left_out = len(parts)
    if sample is not None and sample < left_out:
        parts = [parts[at] for at in sorted(random.Random(seed).sample(range(left_out), sample))]
    done, positions = bookmark.read() if bookmark else (0, 0)
    workers = max(1, min(options.workers, len(parts) - done))
    each = memory if options.scheduler else memory // workers
    listener(done, len(parts))
    try:
        with worker_pool(workers, options.scheduler) as pool:
            for more, visited in pool.map(_check, _batches(proof, parts[done:], each)):
                done, positions = done + more, positions + visited
                if bookmark:
                    bookmark.write(done, positions)
                listener(done, len(parts))
    finally:
        vars(_kept).clear()
    if bookmark:
        bookmark.remove()
    return Verification(proof, sum(part.positions for part in stored), left_out, done, positions)
