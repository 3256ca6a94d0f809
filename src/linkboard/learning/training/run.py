"""A training run: rounds of self-play and fitting, and now and then a match.

The workers play on with the latest weights while this process fits, so no core waits.
"""

import itertools
import math
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch

from linkboard.catalog import read_spec, ruleset_for
from linkboard.core.files import write_atomically
from linkboard.learning.training.folder import LATEST, PLOT, Progress, TrainingFolder
from linkboard.learning.training.gate import PairResult, judge_match, play_match
from linkboard.learning.training.model import Learner, random_tables
from linkboard.learning.training.plot import strength_plot
from linkboard.learning.training.replay import Replay
from linkboard.learning.training.selfplay import Games, Job, play_games
from linkboard.learning.weights import FILE_NAME, Weights
from linkboard.native.chance import seed_from
from linkboard.runs.workers import WorkerPool

_SAMPLES_A_JOB, _BATCH = 250, 192
# How often each sample is learnt from, on average. More would be learning the games by heart.
_REUSE = 4
_ROUND_SAMPLES, _ROUND_SECONDS, _FEWEST_ROUNDS = 4000, 30, 20
# Until there are this many samples, a game with no weights learns from its playouts.
_TAUGHT_SAMPLES = 12_000
_MOST_SECONDS_A_MATCH, _FEWEST_MATCHES = 20 * 60, 2
_CORES_A_THREAD = 4


def _window(samples: int) -> int:
    """How many of the latest samples to learn from. The earliest games are soon worth little."""
    return int(min(20_000 + 0.4 * samples, 1_500_000))


@dataclass(frozen=True)
class Training:
    """What decides a run's games. Options that the `game` leaves out may vary among them."""

    game: str
    simulations: int
    seed: int

    def settings(self) -> dict[str, object]:
        """As plain data."""
        return {"kind": "train", **vars(self)}

    def board(self, seed: int) -> str:
        """The spec of one board to play on."""
        listing, given = read_spec(self.game)
        kind = listing.ruleset_type
        return kind.spec_with(kind.complete(kind.practice_options(given, random.Random(seed))))


class Trainer:
    """Takes a run on to `seconds` in all. `listener` is told the seconds so far, and the news."""

    def __init__(
        self,
        training: Training,
        folder: TrainingFolder,
        pool: WorkerPool,
        listener: Callable[[float, str], None],
    ) -> None:
        self._training, self._folder, self._pool, self._listener = training, folder, pool, listener
        self._began = time.monotonic()
        ruleset = ruleset_for(training.board(0))
        self.progress: Progress = folder.begin(
            ruleset.evaluation.weights or Weights(ruleset.evaluation.weights_name, {})
        )
        self._began -= self.progress.seconds
        self._name = ruleset.evaluation.weights_name
        self._best = ruleset.evaluation.check_weights(folder.best())
        self._latest = ruleset.evaluation.check_weights(folder.latest())
        self._is_taught = not self._best.tables
        fresh = random_tables(
            ruleset.evaluation.features, ruleset.evaluation.layers, training.seed % 2**32
        )
        self._learner, self._replay = Learner(self._latest.tables or fresh), Replay(_BATCH)
        self._chance = np.random.default_rng(abs(seed_from(training.seed, self.progress.rounds)))
        torch.set_num_threads(max(1, min(torch.get_num_threads(), pool.size // _CORES_A_THREAD)))

    def _tell(self, news: str) -> None:
        self.progress.seconds = time.monotonic() - self._began
        self._listener(self.progress.seconds, f"{self.progress.samples:,} positions. {news}")

    def _jobs(self) -> Iterator[Job]:
        training, first_round = self._training, self.progress.rounds
        for number in itertools.count():
            seed = seed_from("self-play", training.seed, first_round, number)
            is_taught = self._is_taught and self.progress.samples < _TAUGHT_SAMPLES
            weights = self._latest if self._latest.tables and not is_taught else None
            yield Job(training.board(seed), weights, training.simulations, _SAMPLES_A_JOB, seed)

    def _play_round(self, results: Iterator[Games], until: float) -> list[Games]:
        played, count = list[Games](), 0
        while not played or (count < _ROUND_SAMPLES and self.progress.seconds < until):
            played.append(next(results))
            count += len(played[-1].samples)
            self.progress.samples += len(played[-1].samples)
            self._tell("Playing")
        return played

    def _fit(self, played: list[Games], seconds: float) -> None:
        self._replay.add(played, _window(self.progress.samples))
        for _ in range(math.ceil(_REUSE * sum(len(games.samples) for games in played) / _BATCH)):
            batch = self._replay.draw(self._chance)
            # Smaller steps towards the end let the weights settle.
            pace = min(1.0, max(0.1, 2 * (1 - self.progress.seconds / seconds)))
            if batch.sizes[2]:
                self._learner.step(batch, pace)
            self._tell("Fitting")
        self._latest = Weights(self._name, self._learner.tables)

    def _round(self, results: Iterator[Games], until: float, seconds: float) -> None:
        longest = min(_ROUND_SECONDS, seconds / _FEWEST_ROUNDS)
        played = self._play_round(results, min(until, self.progress.seconds + longest))
        self._fit(played, seconds)
        self.progress.rounds += 1
        self._folder.add_round(self.progress.rounds, played)
        self._latest.save(self._folder.folder / LATEST)
        self._folder.write(self.progress)

    def _match(self, games: int) -> None:
        pairs, folder = list[PairResult](), self._folder.folder
        for pair in play_match(self._pool, self._training.board, self._latest, self._best, games):
            pairs.append(pair)
            self._tell(f"Match: game {2 * len(pairs)} of {games}")
        self.progress.matches.append(trial := judge_match(self.progress, self._latest, pairs))
        if trial.kept:
            self._best = self._latest
            self._best.save(folder / FILE_NAME)
        write_atomically(folder / PLOT, strength_plot(self.progress.matches).encode())
        self._folder.write(self.progress)

    def _is_untried(self) -> bool:
        matches = self.progress.matches
        return self.progress.samples > (matches[-1].samples if matches else 0)

    def run(self, seconds: float, games: int) -> Iterator[Progress]:
        """Train, and give the progress after each match. The last one may run past the time."""
        progress, between = self.progress, min(_MOST_SECONDS_A_MATCH, seconds / _FEWEST_MATCHES)
        if progress.seconds < seconds:
            window = _window(progress.samples)
            self._replay.add(self._folder.recent_games(progress.rounds, window), window)
        results = self._pool.map(play_games, self._jobs())
        while progress.seconds < seconds or self._is_untried() or not progress.rounds:
            until = min(seconds, between * (progress.seconds // between + 1))
            while progress.seconds < until or not progress.rounds:
                self._round(results, until, seconds)
            self._match(games)
            yield progress
