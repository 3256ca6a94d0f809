"""Scores with honest intervals, Elo, and a sequential test."""

import math
from dataclasses import dataclass
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)
_ERROR_RATE = 0.05


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


def wilson(share: float, count: float) -> Estimate:
    """Wilson's interval for a share of `count` independent trials."""
    if count == 0:
        return Estimate(0.5, 0.0, 1.0)
    pull = _Z * _Z / count
    middle = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
    return Estimate(share, middle - half if share > 0 else 0.0, middle + half if share < 1 else 1.0)


@dataclass
class Scores:
    """Independent scores between 0 and 1. In a match each is a pair of games, not a game."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, score: float) -> None:
        """Count one more."""
        self.count += 1
        self.total += score
        self.squares += score * score

    def _cautious_moments(self) -> tuple[float, float]:
        """Mean and variance with a 0 and a 1 added, since few scores understate their spread."""
        mean = (self.total + 1) / (self.count + 2)
        return mean, (self.squares + 1) / (self.count + 2) - mean * mean

    def estimate(self) -> Estimate:
        """Wilson's interval, for as many wins and losses as would be this informative."""
        mean, variance = self._cautious_moments()
        worth = self.count * mean * (1 - mean) / variance
        return wilson(self.total / max(self.count, 1), worth)

    def verdict(self, lower_elo: float, upper_elo: float) -> bool | None:
        """Wald's test, with 5% errors: True for the upper Elo, False for the lower, or None."""
        lower, upper = score_for(lower_elo), score_for(upper_elo)
        lead = self.total - self.count * (lower + upper) / 2
        evidence = (upper - lower) * lead / self._cautious_moments()[1]
        return evidence > 0 if abs(evidence) > math.log(1 / _ERROR_RATE - 1) else None


def score_for(elo: float) -> float:
    """The expected score of a player who is this much stronger."""
    return float(1 / (1 + 10 ** (-elo / 400)))


def elo_for(score: float) -> float:
    """The inverse of `score_for`. It is infinite for a clean sweep."""
    if score in (0, 1):
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))
