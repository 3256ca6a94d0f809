"""A training run's folder. `progress.json` is written last, so it counts only finished work.

Games are stored as their steps, and no state of the optimisers is stored. So only the weights
depend on a game's features, and a run can go on after the game has gained some.
"""

import contextlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from pydantic import FiniteFloat, TypeAdapter

from linkboard.core.archives import read_arrays
from linkboard.core.errors import LinkboardError
from linkboard.core.files import remove_drafts, replacing, write_atomically
from linkboard.learning.training.selfplay import SAMPLE, Games
from linkboard.learning.weights import FILE_NAME, DamagedWeights, Weights, read_weights
from linkboard.runs.journal import RunFolder

PROGRESS = "progress.json"
LATEST = "latest.npz"
ROUNDS = "rounds"
PLOT = "strength.svg"
_MOST_ROUND_BYTES = 256 << 20


@dataclass(frozen=True)
class Interval:
    """A measured value, and the ends of its confidence interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Trial:
    """A match of new weights against the best before them."""

    minutes: float
    samples: int
    """How long the run had trained by then, and how many positions it had played."""
    games: int
    score: Interval
    elo: Interval
    """The new weights' lead over those that the run began with."""
    kept: bool
    weights: str
    """The name of the new weights."""
    cut_short: int = 0
    """How many of the games reached the limit of steps. Their pairs are not scored."""

    @property
    def is_scored(self) -> bool:
        """Whether both games of any pair ended. If not, the interval holds every score."""
        return (self.score.low, self.score.high) != (0, 1)


@dataclass
class Progress:
    """How far a run has come."""

    seconds: FiniteFloat = 0.0
    rounds: int = 0
    samples: int = 0
    matches: list[Trial] = field(default_factory=list)

    @property
    def elo_gained(self) -> float:
        """The best weights' lead over those that the run began with."""
        kept = [trial for trial in self.matches if trial.kept]
        return kept[-1].elo.value if kept else 0.0

    def as_json(self) -> dict[str, object]:
        """As plain data. A match has `cut_short` only if some of its games were."""
        matches = TypeAdapter(list[Trial]).dump_python(self.matches, exclude_defaults=True)
        return vars(self) | {"matches": matches}


class TrainingFolder(RunFolder):
    """`weights.npz` has the best weights so far, and `latest.npz` those that are being fitted."""

    def __init__(self, folder: Path, settings: Mapping[str, object]) -> None:
        super().__init__(folder, settings, "*.npz")

    def begin(self, weights: Weights) -> Progress:
        """Make the folder ready, and return its progress. A new run starts from these weights."""
        self.update_settings()
        (self.folder / ROUNDS).mkdir(exist_ok=True)
        remove_drafts(self.folder / ROUNDS)
        progress = self._read_progress()
        if not (self.folder / FILE_NAME).exists():
            # Any weights that the matches kept are gone, so the latest must win a match again.
            progress.matches.clear()
            self.save_best(weights)
        return progress

    def _read_progress(self) -> Progress:
        path = self.folder / PROGRESS
        if not path.exists():
            return Progress()
        try:
            return TypeAdapter(Progress).validate_python(json.loads(path.read_bytes()))
        except ValueError:
            raise LinkboardError(
                f"{path} is damaged. Delete it, and training goes on from the weights beside it"
            ) from None

    def save_progress(self, progress: Progress) -> None:
        """Call this after the other files are written, since it records their work as done."""
        write_atomically(self.folder / PROGRESS, json.dumps(progress.as_json(), indent=2).encode())

    def best(self) -> Weights:
        """The weights that last won a match, or else those that the run began with."""
        try:
            return read_weights(self.folder / FILE_NAME)
        except DamagedWeights as damage:
            raise LinkboardError(
                f"{damage}. Put a copy back. Or delete it, and training goes on from {LATEST}"
            ) from None

    def save_best(self, weights: Weights) -> None:
        weights.save(self.folder / FILE_NAME)

    def latest(self) -> Weights:
        """The weights that are being fitted. If they are lost, fitting goes on from the best."""
        with contextlib.suppress(DamagedWeights):
            if (self.folder / LATEST).exists():
                return read_weights(self.folder / LATEST)
        return self.best()

    def save_latest(self, weights: Weights) -> None:
        weights.save(self.folder / LATEST)

    def save_plot(self, svg: str) -> None:
        write_atomically(self.folder / PLOT, svg.encode())

    def _round_path(self, number: int) -> Path:
        return self.folder / ROUNDS / f"{number:06}.npz"

    def save_round(self, number: int, played: Sequence[Games]) -> None:
        """Keep a round's games, end to end. `counts` says where to cut them apart again."""
        step_counts = [len(games.steps) for games in played]
        sample_counts = [len(games.samples) for games in played]
        with replacing(self._round_path(number)) as file:
            np.savez_compressed(
                file,
                specs=np.array([games.spec for games in played]),
                counts=np.array([step_counts, sample_counts]),
                steps=np.concatenate([games.steps for games in played]),
                samples=np.concatenate([games.samples for games in played]),
            )

    def recent_games(self, rounds: int, samples: int) -> list[Games]:
        """The games of the last of these rounds, oldest first, up to about this many samples."""
        found: list[Games] = []
        for number in range(rounds, 0, -1):
            if samples <= 0:
                break
            path = self._round_path(number)
            if path.exists():
                played = _read_round(path)
                samples -= sum(len(games.samples) for games in played)
                found = played + found
        return found


def _read_round(path: Path) -> list[Games]:
    try:
        stored = read_arrays(path, _MOST_ROUND_BYTES)
        step_cuts, sample_cuts = np.cumsum(stored["counts"], axis=1)[:, :-1]
        steps = np.split(stored["steps"].astype(np.int32), step_cuts)
        samples = np.split(stored["samples"].astype(SAMPLE), sample_cuts)
        return list(map(Games, stored["specs"].tolist(), steps, samples))
    except (ValueError, TypeError, KeyError):
        raise LinkboardError(f"{path} is damaged. Delete it, and training goes on") from None
