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
from linkboard.learning.training.folder import Progress, TrainingFolder
from linkboard.learning.training.gate import PairResult, judge_match, play_match
from linkboard.learning.training.model import Learner, random_tables
from linkboard.learning.training.plot import strength_plot
from linkboard.learning.training.replay import Batch, Replay
from linkboard.learning.training.selfplay import Games, Job, play_games
from linkboard.learning.weights import Weights
from linkboard.native.chance import seed_from
from linkboard.runs.workers import WorkerPool

_SAMPLES_A_JOB = 250
_BATCH_SIZE = 192
# How often each sample is learnt from, on average. More would be learning the games by heart.
_REUSE = 6
_LEAST_PACE = 0.04
# At the full learning rate, shipped weights forget more than an hour or two can teach them.
_PACE_FROM_SHIPPED_WEIGHTS = 0.25
# A network that only screens steps has little to learn, and its large graphs are slow to fit.
_BATCHES_A_SCREENING_STEP = 8

# A round's self-play ends at either limit, and sooner in a run too short for the fewest rounds.
_MOST_ROUND_SAMPLES = 4000
_MOST_ROUND_SECONDS = 30
_FEWEST_ROUNDS = 20

_MOST_SECONDS_BETWEEN_MATCHES = 20 * 60
_FEWEST_MATCHES = 2

# A new network takes this many samples from the engine as it was, before it takes over.
_FIRST_SAMPLES = 12_000

# Fitting gets one thread for this many workers.
_WORKERS_A_THREAD = 4


def _replay_window(samples: int) -> int:
    """How many of the latest samples to learn from. The earliest games are soon worth little."""
    return int(min(40_000 + 0.4 * samples, 1_500_000))


@dataclass(frozen=True)
class Training:
    """What decides a run's games. Options that the `game` leaves out may vary among them."""

    game: str
    simulations: int
    seed: int

    def settings(self) -> dict[str, object]:
        """As plain data, for the folder's `settings.json`."""
        return {"kind": "train", **vars(self)}

    def board(self, seed: int) -> str:
        """The spec of one board to play on."""
        listing, given = read_spec(self.game)
        ruleset_type = listing.ruleset_type
        options = ruleset_type.practice_options(given, random.Random(seed))
        return ruleset_type.spec_with(ruleset_type.complete(options))


class Trainer:
    """Starts a run in a folder, or goes on with the run that is there.

    `listener` is called often, with the seconds that the run has had and a line of news.
    """

    def __init__(
        self,
        training: Training,
        folder: TrainingFolder,
        pool: WorkerPool,
        listener: Callable[[float, str], None],
    ) -> None:
        started = time.monotonic()
        self._training = training
        self._folder = folder
        self._pool = pool
        self._listener = listener
        evaluation = ruleset_for(training.board(seed=0)).evaluation
        self._evaluation = evaluation
        self.progress: Progress = folder.begin(
            evaluation.weights or Weights(evaluation.weights_name, {}, evaluation.features.blocks)
        )
        # The clock goes on from where the folder's earlier runs left it.
        self._clock_zero = started - self.progress.seconds

        self._best = evaluation.check_weights(folder.best())
        self._latest = evaluation.check_weights(folder.latest())
        self._taught_after = 0 if self._best.tables else _FIRST_SAMPLES
        tables = self._latest.tables
        if not tables:
            tables = random_tables(evaluation.features, evaluation.layers, training.seed % 2**32)
        self._learner = Learner(tables)
        shortlist = self._latest.shortlist
        if evaluation.shortlist_layers and not shortlist:
            self._taught_after = self.progress.samples + _FIRST_SAMPLES
            shortlist = random_tables(
                evaluation.features,
                evaluation.shortlist_layers,
                training.seed % 2**32,
                evaluation.shortlist_edge_kinds,
            )
        self._shortlist_learner = Learner(shortlist) if shortlist else None
        shipped = evaluation.weights
        is_all_shipped = shipped and bool(shipped.shortlist) == bool(shortlist)
        self._full_pace = _PACE_FROM_SHIPPED_WEIGHTS if is_all_shipped else 1.0
        self._replay = Replay(_BATCH_SIZE)
        self._chance = np.random.default_rng(abs(seed_from(training.seed, self.progress.rounds)))
        threads = min(torch.get_num_threads(), pool.size // _WORKERS_A_THREAD)
        torch.set_num_threads(max(1, threads))

    def run(self, seconds: float, games: int) -> Iterator[Progress]:
        """Train until the run has had `seconds` in all, and yield the progress after each match.

        A run has at least one round, and it ends with a match, which may go past the time.
        """
        progress = self.progress
        if progress.seconds < seconds:
            window = _replay_window(progress.samples)
            self._replay.add(self._folder.recent_games(progress.rounds, window), window)
        self_play = self._pool.map(play_games, self._jobs())
        between_matches = min(_MOST_SECONDS_BETWEEN_MATCHES, seconds / _FEWEST_MATCHES)
        while self._needs_round(until=seconds) or self._needs_match():
            next_match = min(seconds, between_matches * (progress.seconds // between_matches + 1))
            while self._needs_round(until=next_match):
                self._do_round(self_play, until=next_match, run_seconds=seconds)
            self._do_match(games)
            yield progress

    def _needs_round(self, until: float) -> bool:
        return self.progress.seconds < until or self.progress.rounds == 0

    def _needs_match(self) -> bool:
        """Whether the weights have been fitted since the last match."""
        matches = self.progress.matches
        samples_at_last_match = matches[-1].samples if matches else 0
        return self.progress.samples > samples_at_last_match

    def _fitted_weights(self) -> Weights:
        evaluation = self._evaluation
        shortlist = self._shortlist_learner.tables if self._shortlist_learner else {}
        return Weights(
            evaluation.weights_name, self._learner.tables, evaluation.features.blocks, shortlist
        )

    def _tick(self, news: str) -> None:
        """Bring the progress's clock up to date, and tell the listener."""
        self.progress.seconds = time.monotonic() - self._clock_zero
        self._listener(self.progress.seconds, f"{self.progress.samples:,} positions. {news}")

    def _jobs(self) -> Iterator[Job]:
        """Jobs of self-play without end. Each has the weights that are latest when it is taken."""
        training = self._training
        # A run that goes on must not play its earlier games again, so the seeds depend on this.
        first_round = self.progress.rounds
        for number in itertools.count():
            seed = seed_from("self-play", training.seed, first_round, number)
            yield Job(
                spec=training.board(seed),
                weights=self._self_play_weights(),
                simulations=training.simulations,
                samples=_SAMPLES_A_JOB,
                seed=seed,
            )

    def _self_play_weights(self) -> Weights | None:
        """The latest weights, or the best while a new network knows too little to teach itself.

        None stands for the search by playouts.
        """
        teacher = self._best if self.progress.samples < self._taught_after else self._latest
        return teacher if teacher.tables else None

    def _do_round(self, self_play: Iterator[Games], until: float, run_seconds: float) -> None:
        longest = min(_MOST_ROUND_SECONDS, run_seconds / _FEWEST_ROUNDS)
        played = self._collect(self_play, until=min(until, self.progress.seconds + longest))
        self._fit(played, run_seconds)
        self.progress.rounds += 1
        self._folder.save_round(self.progress.rounds, played)
        self._folder.save_latest(self._latest)
        self._folder.save_progress(self.progress)

    def _collect(self, self_play: Iterator[Games], until: float) -> list[Games]:
        """The games of one round, which has at least one job's."""
        played = []
        round_samples = 0
        for games in self_play:
            played.append(games)
            round_samples += len(games.samples)
            self.progress.samples += len(games.samples)
            self._tick("Playing")
            if round_samples >= _MOST_ROUND_SAMPLES or self.progress.seconds >= until:
                break
        return played

    def _fit(self, played: list[Games], run_seconds: float) -> None:
        self._replay.add(played, _replay_window(self.progress.samples))
        new_samples = sum(len(games.samples) for games in played)
        self._replay.screen_with(self._fitted_weights())
        for number in range(math.ceil(_REUSE * new_samples / _BATCH_SIZE)):
            batch = self._replay.draw(self._chance)
            # The learning rate falls through the second half of the run, so the weights settle.
            share_left = 1 - self.progress.seconds / run_seconds
            pace = max(_LEAST_PACE, self._full_pace * min(1.0, 2 * share_left))
            if batch.graph_count:
                self._learn(batch, pace, number)
            self._tick("Fitting")
        self._latest = self._fitted_weights()

    def _learn(self, batch: Batch, pace: float, number: int) -> None:
        if self._shortlist_learner:
            self._shortlist_learner.step(self._replay.short_batch, pace)
        if not self._shortlist_learner or number % _BATCHES_A_SCREENING_STEP == 0:
            self._learner.step(batch, pace)

    def _do_match(self, games: int) -> None:
        pairs: list[PairResult] = []
        for pair in play_match(self._pool, self._training.board, self._latest, self._best, games):
            pairs.append(pair)
            self._tick(f"Match: game {2 * len(pairs)} of {games}")
        trial = judge_match(self.progress, self._latest, pairs)
        self.progress.matches.append(trial)
        if trial.kept:
            self._best = self._latest
            self._folder.save_best(self._best)
        self._folder.save_plot(strength_plot(self.progress))
        self._folder.save_progress(self.progress)
