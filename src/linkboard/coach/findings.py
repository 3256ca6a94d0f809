"""What the coach finds, as plain data.

The app stores reviews, so a field that is added here needs a default.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Standing:
    """Player 0's expected score after some number of turns. For `unsettled`, see `Analysis`."""

    turns: int
    value: float
    proven: bool
    unsettled: bool = False
    note: str = ""
    """What the last of those turns did, if there is anything to say."""


@dataclass(frozen=True)
class Drawing:
    """A threat as the board shows it."""

    steps: list[str] = field(default_factory=list)
    """What the threatening player would play, in order."""
    stones: list[str] = field(default_factory=list)
    """The stones on the board that the win would use."""


@dataclass(frozen=True)
class Mistake:
    """Turn number `turn`, from 1, and the mover's score after it and after a better one.

    It is `unsettled` if either score is.
    """

    turn: int
    player: int
    played: list[str]
    better: list[str]
    value: float
    better_value: float
    proven: bool
    unsettled: bool = False
    why: str = ""
    """A sentence on what it allowed, and one on what the better turn does."""
    punishment: list[str] = field(default_factory=list)
    """The steps that follow it, with the best play that was found."""
    better_line: list[str] = field(default_factory=list)
    """The steps of the better turn, and those that follow it."""
    threat: Drawing = field(default_factory=Drawing)
    """The punishment's first turn, and what that threatens."""

    @property
    def loss(self) -> float:
        """How much of the score it gave away."""
        return self.better_value - self.value


def decisive_turn(mistakes: list[Mistake]) -> int | None:
    """The turn that gave away the most."""
    if not mistakes:
        return None
    return max(mistakes, key=lambda mistake: (mistake.loss, mistake.turn)).turn
