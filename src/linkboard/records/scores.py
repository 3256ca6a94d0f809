"""A review's scores, as far as drawing them needs. Reviews are made in a package above this one."""

from typing import Protocol


class Score(Protocol):
    """How a game stood at one point of its main line."""

    @property
    def turns(self) -> int:
        """How many turns had been played."""

    @property
    def value(self) -> float:
        """Player 0's expected score, from 0 to 1."""

    @property
    def proven(self) -> bool:
        """Whether the value is certain."""

    @property
    def unsettled(self) -> bool:
        """Whether the engine's searches disagreed on it."""
