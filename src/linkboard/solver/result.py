"""What the solver finds: a search's `Reply`, a position's `Proof`, and the public `Solution`."""

from dataclasses import dataclass
from typing import NamedTuple

from linkboard.search.ordering import MAX_PLY

# The answers to "can the attacker force a win?". Journals store these numbers.
NO_ANSWER = 0
"""The search ran out of nodes or time."""
PROVEN = 1
DISPROVEN = 2
UNDECIDED = 3
"""There is no win within the depth, or among the steps, that the search was allowed."""


class Reply(NamedTuple):
    """One search's answer, and the mover's best step in the light of it."""

    answer: int
    step: str | None


@dataclass(frozen=True)
class Proof:
    """A position's result under perfect play. `player` is the winner, or None for a draw.

    `steps` start with the mover's best, and keep the result. A search to `depth` proves it again.
    """

    player: int | None
    steps: list[str]
    depth: int = MAX_PLY

    @property
    def best(self) -> str:
        """The mover's best step."""
        return self.steps[0]

    def score_of(self, player: int | None) -> float:
        """1 if this player wins, 0 if they lose, and 0.5 for a draw."""
        if self.player is None:
            return 0.5
        return 1.0 if self.player == player else 0.0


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


def unsolved(nodes: int, horizon: int = 0) -> Solution:
    """The solution of a position whose result was not found."""
    return Solution(
        "unknown", winner=None, player=None, best=None, line=[], nodes=nodes, horizon=horizon
    )
