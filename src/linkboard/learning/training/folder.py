"""A training run's folder. `progress.json` is written last, so it names only what is whole."""

import contextlib
import json
from collections.abc import Mapping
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

PROGRESS, LATEST, ROUNDS, PLOT = "progress.json", "latest.npz", "rounds", "strength.svg"
_MOST_ROUND_BYTES = 256 << 20


@dataclass(frozen=True)
class Trial:
    """New weights against the best before them. `elo` is over those that the run began with.

    Some of the `games` may have been `cut_short` at the limit. Their pairs are not scored.
    """

    minutes: float
    samples: int
    games: int
    score: dict[str, float]
    elo: dict[str, float]
    kept: bool
    weights: str
    cut_short: int = 0

    @property
    def is_scored(self) -> bool:
        """Whether both games of any pair ended. If not, the interval holds every score."""
        return (self.score["low"], self.score["high"]) != (0, 1)


@dataclass
class Progress:
    """How far a run has come."""

    seconds: FiniteFloat = 0.0
    rounds: int = 0
    samples: int = 0
    matches: list[Trial] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        """As plain data. A match has `cut_short` only if some of its games were."""
        matches = TypeAdapter(list[Trial]).dump_python(self.matches, exclude_defaults=True)
        return vars(self) | {"matches": matches}


class TrainingFolder(RunFolder):
    """`weights.npz` has the best weights so far, and `latest.npz` those that are being fitted."""

    def __init__(self, folder: Path, settings: Mapping[str, object]) -> None:
        super().__init__(folder, settings, "*.npz")

    def _round(self, number: int) -> Path:
        return self.folder / ROUNDS / f"{number:06}.npz"

    def _progress(self) -> Progress:
        path = self.folder / PROGRESS
        if not path.exists():
            return Progress()
        try:
            return TypeAdapter(Progress).validate_python(json.loads(path.read_bytes()))
        except ValueError:
            raise LinkboardError(
                f"{path} is damaged. Delete it, and training goes on from the weights beside it"
            ) from None

    def begin(self, weights: Weights) -> Progress:
        """The progress so far. A new run starts from these weights."""
        self.update_settings()
        (self.folder / ROUNDS).mkdir(exist_ok=True)
        remove_drafts(self.folder / ROUNDS)
        progress = self._progress()
        if not (self.folder / FILE_NAME).exists():
            # What the matches kept is gone, so the latest weights must win one again.
            progress.matches.clear()
            weights.save(self.folder / FILE_NAME)
        return progress

    def best(self) -> Weights:
        """The weights that have won their matches."""
        try:
            return read_weights(self.folder / FILE_NAME)
        except DamagedWeights as damage:
            raise LinkboardError(
                f"{damage}. Put a copy back. Or delete it, and training goes on from {LATEST}"
            ) from None

    def latest(self) -> Weights:
        """The weights that are being fitted. If they are lost, fitting goes on from the best."""
        with contextlib.suppress(DamagedWeights):
            if (self.folder / LATEST).exists():
                return read_weights(self.folder / LATEST)
        return self.best()

    def write(self, progress: Progress) -> None:
        """Record that everything before this is done."""
        write_atomically(self.folder / PROGRESS, json.dumps(progress.as_json(), indent=2).encode())

    def add_round(self, number: int, played: list[Games]) -> None:
        """Keep a round's games."""
        specs, steps, samples = zip(*played, strict=True)
        with replacing(self._round(number)) as file:
            np.savez_compressed(
                file,
                specs=np.array(specs),
                counts=np.array([list(map(len, steps)), list(map(len, samples))]),
                steps=np.concatenate(steps),
                samples=np.concatenate(samples),
            )

    def _games_in(self, path: Path) -> list[Games]:
        try:
            stored = read_arrays(path, _MOST_ROUND_BYTES)
            step_ends, sample_ends = np.cumsum(stored["counts"], axis=1)[:, :-1]
            steps = np.split(stored["steps"].astype(np.int32), step_ends)
            samples = np.split(stored["samples"].astype(SAMPLE), sample_ends)
            return list(map(Games, stored["specs"].tolist(), steps, samples))
        except (ValueError, TypeError, KeyError):
            raise LinkboardError(f"{path} is damaged. Delete it, and training goes on") from None

    def recent_games(self, rounds: int, samples: int) -> list[Games]:
        """The games of the latest rounds, oldest first, up to about this many samples."""
        found: list[Games] = []
        for path in map(self._round, range(rounds, 0, -1)):
            if samples > 0 and path.exists():
                played = self._games_in(path)
                samples -= sum(len(games.samples) for games in played)
                found[:0] = played
        return found
