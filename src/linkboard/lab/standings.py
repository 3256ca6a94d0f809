"""What a match counts for each player: its results, its score by colour, and its time."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from linkboard.game.game import Game
from linkboard.lab.arena import SECONDS_DIGITS, Played
from linkboard.lab.statistics import Mean, Scores

ScoreCounts: TypeAlias = Counter[float | None]
"""How many games gave each score. None stands for a game that was cut short."""


def _counts(results: ScoreCounts) -> dict[str, int]:
    return {
        "games": results.total(),
        "wins": results[1.0],
        "draws": results[0.5],
        "losses": results[0.0],
        "unfinished": results[None],
    }


@dataclass
class Standing:
    """One player's results against some others."""

    results: ScoreCounts = field(default_factory=Counter)
    forfeits: int = 0
    trials: Scores = field(default_factory=Scores)
    """The mean score of each trial. A trial with a game that was cut short is not scored."""

    def add(self, games: Sequence[Played], seats: Iterable[int]) -> None:
        """Count one trial's games, in which the player had these seats."""
        scores = []
        for played, seat in zip(games, seats, strict=True):
            score = played.score_of(seat)
            self.results[score] += 1
            if played.fault and played.player != seat:
                self.forfeits += 1
            if score is not None:
                scores.append(score)
        if len(scores) == len(games):
            self.trials.add(sum(scores) / len(scores))

    def summary(self) -> dict[str, object]:
        """The standing as plain data. An Elo figure that is infinite is given as None."""
        elo = self.trials.elo()._asdict()
        return {
            **_counts(self.results),
            "forfeits": self.forfeits,
            "score": self.trials.estimate().rounded(),
            "elo": {name: round(e, 1) if math.isfinite(e) else None for name, e in elo.items()},
        }


class ByColor:
    """One player's results with each colour, which is the one that it held when the game ended.

    These scores have no intervals. With the pie rule a player may hold one colour in both games of
    a pair, and those are not independent.
    """

    def __init__(self, start: Game) -> None:
        self._start = start
        self.results: dict[str, ScoreCounts] = {color: Counter() for color in start.colors}

    def add(self, played: Played, seat: int) -> None:
        """Count one game."""
        self.results[played.color_of(seat, self._start)][played.score_of(seat)] += 1

    def finished(self, color: str) -> int:
        """How many games with a colour have a score."""
        results = self.results[color]
        return results.total() - results[None]

    def score(self, color: str) -> float | None:
        """The mean score with a colour, if any game with it has been finished."""
        results = self.results[color]
        finished = self.finished(color)
        return (results[1.0] + results[0.5] / 2) / finished if finished else None

    def summary(self) -> dict[str, object]:
        """Each colour's counts and score, as plain data."""
        colors: dict[str, object] = {}
        for color, results in self.results.items():
            score = self.score(color)
            rounded = None if score is None else round(score, 4)
            colors[color] = {**_counts(results), "score": rounded}
        return colors


@dataclass
class Pace:
    """How long one player has taken over its turns, in seconds."""

    turns: Mean = field(default_factory=Mean)
    longest: float = 0.0

    def add(self, played: Played, seat: int) -> None:
        """Count one game. It adds nothing if it comes from a journal that has no times."""
        for seconds in played.turn_seconds[seat]:
            self.turns.add(seconds)
            self.longest = max(self.longest, seconds)

    def summary(self) -> dict[str, float] | None:
        """The figures as plain data, or None if no turn was timed."""
        if self.turns.count == 0:
            return None
        mean = round(self.turns.value, SECONDS_DIGITS)
        return {"turns": self.turns.count, "mean": mean, "longest": self.longest}
