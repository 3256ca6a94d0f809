"""Scores with honest intervals, Elo, and a sequential test."""

import heapq
import math
from dataclasses import astuple, dataclass, replace
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)
_ERROR_RATE = 0.05
_EXACT_COUNT = 1 << 16


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval, and how many independent trials it rests on."""

    value: float
    low: float
    high: float
    sample: int = 0

    def percent(self) -> str:
        """Such as `52% (45–59)`."""
        digits = int(self.high - self.low < 0.1)
        # The interval of a mean of a few shares can reach past what is possible.
        shares = self.value, max(self.low, 0), min(self.high, 1)
        value, low, high = (f"{100 * x:.{digits}f}" for x in shares)
        return f"{value}% ({low}–{high})"

    def plain(self) -> str:
        """Such as `21.4 (20.1–22.7)`."""
        return f"{self.value:.1f} ({self.low:.1f}–{self.high:.1f})"


def wilson(share: float, count: float) -> Estimate:
    """Wilson's interval for a share of `count` independent trials."""
    if count == 0:
        return Estimate(0.5, 0.0, 1.0)
    pull = _Z * _Z / count
    middle = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
    low, high = middle - half if share > 0 else 0.0, middle + half if share < 1 else 1.0
    return Estimate(share, low, high, round(count))


def share_of(part: int, whole: int) -> Estimate:
    """How often something happened."""
    return wilson(part / max(whole, 1), whole)


@dataclass
class Mean:
    """The mean of independent measurements that are never negative."""

    count: int = 0
    value: float = 0.0
    _spread: float = 0.0

    def add(self, measurement: float) -> None:
        """Count one more, by Welford's method."""
        self.count += 1
        step = measurement - self.value
        self.value += step / self.count
        self._spread += step * (measurement - self.value)

    def estimate(self) -> Estimate | None:
        """Student's interval. One measurement gives none."""
        from scipy.special import stdtrit

        if self.count < 2:
            return None
        error = math.sqrt(self._spread / (self.count - 1) / self.count)
        half = float(stdtrit(self.count - 1, 0.975)) * error
        return Estimate(self.value, max(0.0, self.value - half), self.value + half, self.count)


class Distinct:
    """Counts different 63-bit hashes in fixed memory, by keeping only the smallest.

    The count is exact up to `keep`, and beyond the default its standard error is 0.4%.
    """

    def __init__(self, keep: int = _EXACT_COUNT) -> None:
        self._keep = keep
        self._kept: set[int] = set()
        self._negated: list[int] = []

    def add(self, hashed: int) -> None:
        """See one more."""
        hashed &= (1 << 63) - 1
        if hashed not in self._kept:
            self._kept.add(hashed)
            heapq.heappush(self._negated, -hashed)
            if len(self._kept) > self._keep + 1:
                self._kept.remove(-heapq.heappop(self._negated))

    def __len__(self) -> int:
        if len(self._kept) <= self._keep:
            return len(self._kept)
        return round(self._keep * (1 << 63) / -self._negated[0])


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

    def __add__(self, other: "Scores") -> "Scores":
        squares = self.squares + other.squares
        return Scores(self.count + other.count, self.total + other.total, squares)

    def _cautious_moments(self) -> tuple[float, float]:
        """Mean and variance with a 0 and a 1 added, since few scores understate their spread."""
        mean = (self.total + 1) / (self.count + 2)
        return mean, (self.squares + 1) / (self.count + 2) - mean * mean

    def estimate(self) -> Estimate:
        """Wilson's interval, for as many wins and losses as would be this informative."""
        mean, variance = self._cautious_moments()
        worth = self.count * mean * (1 - mean) / variance
        return replace(wilson(self.total / max(self.count, 1), worth), sample=self.count)

    def elo(self) -> tuple[float, ...]:
        """The estimate and its bounds, as Elo differences."""
        return tuple(map(elo_for, astuple(self.estimate())[:3]))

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
