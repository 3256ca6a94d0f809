"""Estimates with 95% intervals, Elo differences, and a sequential test."""

import heapq
import math
from dataclasses import asdict, dataclass, replace
from statistics import NormalDist
from typing import NamedTuple

_UPPER_QUANTILE = 0.975
"""A 95% interval leaves 2.5% out at each end."""
_Z = NormalDist().inv_cdf(_UPPER_QUANTILE)
_ERROR_RATE = 0.05
"""How often the sequential test may accept the wrong Elo difference."""
_NARROW_INTERVAL = 0.1
_EXACT_COUNT = 2**16
_HASH_RANGE = 2**63


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval, and how many independent trials it rests on."""

    value: float
    low: float
    high: float
    sample: int = 0

    def includes(self, value: float) -> bool:
        """Whether a value lies within the interval."""
        return self.low <= value <= self.high

    def percent(self) -> str:
        """Such as `52% (45–59)`. A narrow interval gets a decimal place."""
        digits = 1 if self.high - self.low < _NARROW_INTERVAL else 0
        # The interval of a mean of a few shares can reach past what is possible.
        shares = (self.value, max(self.low, 0), min(self.high, 1))
        value, low, high = (f"{100 * share:.{digits}f}" for share in shares)
        return f"{value}% ({low}–{high})"

    def plain(self) -> str:
        """Such as `21.4 (20.1–22.7)`."""
        return f"{self.value:.1f} ({self.low:.1f}–{self.high:.1f})"

    def rounded(self) -> dict[str, float]:
        """The fields by name, as a summary in JSON has them."""
        return {name: round(value, 4) for name, value in asdict(self).items()}


class Elo(NamedTuple):
    """An Elo difference with its 95% interval. Any of the three may be infinite."""

    value: float
    low: float
    high: float


def wilson(share: float, count: float) -> Estimate:
    """Wilson's interval for a share of `count` independent trials."""
    if count == 0:
        return Estimate(value=0.5, low=0.0, high=1.0)
    pull = _Z * _Z / count  # How strongly the interval's middle is pulled toward a half.
    middle = (share + pull / 2) / (1 + pull)
    half_width = math.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
    # At the two ends the formula gives 0 and 1, but only to within rounding.
    low = middle - half_width if share > 0 else 0.0
    high = middle + half_width if share < 1 else 1.0
    return Estimate(share, low, high, round(count))


def share_of(part: int, whole: int) -> Estimate:
    """How often something happened, if it did in `part` of `whole` independent trials."""
    return wilson(part / max(whole, 1), whole)


@dataclass
class Mean:
    """The mean of independent measurements that are never negative."""

    count: int = 0
    value: float = 0.0
    _squared_deviations: float = 0.0

    def add(self, measurement: float) -> None:
        """Count one more measurement, by Welford's method."""
        self.count += 1
        deviation = measurement - self.value
        self.value += deviation / self.count
        self._squared_deviations += deviation * (measurement - self.value)

    def estimate(self) -> Estimate | None:
        """The mean with Student's interval, which needs at least two measurements."""
        from scipy.special import stdtrit

        if self.count < 2:
            return None
        standard_error = math.sqrt(self._squared_deviations / (self.count - 1) / self.count)
        half_width = float(stdtrit(self.count - 1, _UPPER_QUANTILE)) * standard_error
        low = max(0.0, self.value - half_width)
        return Estimate(self.value, low, self.value + half_width, self.count)


class Distinct:
    """Counts different hashes in fixed memory, by the method of the k minimum values.

    Only the smallest hashes are kept, and how closely they lie tells how many there are in all.
    The count is exact up to `keep`. Beyond the default, its standard error is 0.4%.
    """

    def __init__(self, keep: int = _EXACT_COUNT) -> None:
        self._keep = keep
        self._kept: set[int] = set()
        # The same hashes as a heap. They are negated, so that the largest is on top.
        self._negated: list[int] = []

    def add(self, hashed: int) -> None:
        """Count a hash, unless it has been seen before. Its lowest 63 bits are used."""
        hashed %= _HASH_RANGE
        if hashed not in self._kept:
            self._kept.add(hashed)
            heapq.heappush(self._negated, -hashed)
            if len(self._kept) > self._keep + 1:
                self._kept.remove(-heapq.heappop(self._negated))

    def __len__(self) -> int:
        if len(self._kept) <= self._keep:
            return len(self._kept)
        largest_kept = -self._negated[0]
        return round(self._keep * _HASH_RANGE / largest_kept)


@dataclass
class Scores:
    """Independent scores between 0 and 1. In a match each is the mean of a pair of games."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, score: float) -> None:
        """Count one more score."""
        self.count += 1
        self.total += score
        self.squares += score * score

    def __add__(self, other: "Scores") -> "Scores":
        squares = self.squares + other.squares
        return Scores(self.count + other.count, self.total + other.total, squares)

    def _cautious_moments(self) -> tuple[float, float]:
        """The mean and variance with a 0 and a 1 added, as a few scores understate their spread."""
        mean = (self.total + 1) / (self.count + 2)
        variance = (self.squares + 1) / (self.count + 2) - mean * mean
        return mean, variance

    def estimate(self) -> Estimate:
        """The mean score, with Wilson's interval.

        That interval is for plain wins and losses. Scores in between vary less, so each one tells
        more. They are therefore counted as the number of wins and losses that would tell as much.
        """
        mean, variance = self._cautious_moments()
        effective_count = self.count * mean * (1 - mean) / variance
        estimate = wilson(self.total / max(self.count, 1), effective_count)
        return replace(estimate, sample=self.count)

    def elo(self) -> Elo:
        """The estimate as an Elo difference."""
        score = self.estimate()
        return Elo(elo_for(score.value), elo_for(score.low), elo_for(score.high))

    def verdict(self, lower_elo: float, upper_elo: float) -> bool | None:
        """Wald's sequential test between two Elo differences, with 5% errors.

        It is True if the upper one is accepted, False if the lower is, and None until then.
        """
        lower = score_for(lower_elo)
        upper = score_for(upper_elo)
        _, variance = self._cautious_moments()
        lead_over_midpoint = self.total - self.count * (lower + upper) / 2
        log_likelihood_ratio = (upper - lower) * lead_over_midpoint / variance
        if abs(log_likelihood_ratio) <= math.log(1 / _ERROR_RATE - 1):
            return None
        return log_likelihood_ratio > 0


def score_for(elo: float) -> float:
    """The expected score of a player who is this much stronger."""
    return float(1 / (1 + 10 ** (-elo / 400)))


def elo_for(score: float) -> float:
    """The inverse of `score_for`. It is infinite for a clean sweep."""
    if score in (0, 1):
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))
