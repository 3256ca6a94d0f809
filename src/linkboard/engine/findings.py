"""What a search found, as callers see it."""

from dataclasses import dataclass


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
    """The engine's opinion of a position. `value` is the expected score of the player to move."""

    best: str
    value: float
    proven: bool
    lines: list[Line]
    nodes: int
