"""What a search found, as callers see it."""

from dataclasses import dataclass, field

MAX_LINES = 8
_MOST_DRIFT = 0.05


@dataclass(frozen=True)
class Line:
    """A candidate step and the play expected after it.

    `value` is the expected score, 0 to 1, of the player who makes the first step, and is exact
    if `proven`. `share` is the part of the search that went into it.
    """

    steps: list[str]
    value: float
    share: float
    proven: bool = False


@dataclass(frozen=True)
class Analysis:
    """The engine's opinion of a position. `value` is the expected score of the player to move.

    `depth` is how many steps deep the likely lines were searched, in a game played by alpha-beta.
    `shares` has every step that was searched, not only those of `lines`.
    The value is `unsettled` if it was still moving as the search went on.
    An analysis `from_book` took no search, and its shares are those of the book's positions.
    """

    best: str
    value: float
    proven: bool
    lines: list[Line]
    nodes: int
    depth: int | None = None
    shares: dict[str, float] = field(default_factory=dict, repr=False)
    unsettled: bool = False
    from_book: bool = False


def is_unsettled(scores: list[float]) -> bool:
    """Whether the scores that one search gave, as it went on, lie far apart."""
    return max(scores) - min(scores) > _MOST_DRIFT


def describe_value(value: float, proven: bool) -> str:
    """A proof reads as a word, and an estimate as a percentage that is never certain."""
    if proven:
        return {1.0: "win", 0.0: "loss"}.get(value, "draw")
    short_of_certain = min(max(value, 0.01), 0.99)
    return f"{short_of_certain:.0%}"


def winner_in(proven: Analysis, mover: int) -> int | None:
    """The player who wins by a proven analysis, or None for a draw."""
    if proven.value == 1:
        return mover
    return 1 - mover if proven.value == 0 else None
