"""What the solver finds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Solution:
    """A position's result under perfect play, for the player to move, or `unknown`.

    `best` keeps that result, and `line` goes on from it. If the status is unknown, neither player
    can force a win within `horizon` steps.
    """

    status: str
    winner: str | None
    player: int | None
    best: str | None
    line: list[str]
    nodes: int
    horizon: int = 0

    @property
    def proven(self) -> bool:
        """Whether the result is known."""
        return self.status != "unknown"
