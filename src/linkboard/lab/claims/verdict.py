"""The result of checking one published claim."""

from dataclasses import dataclass, field

from linkboard.game.game import Game
from linkboard.game.navigation import game_after

CONFIRMED = "confirmed"
PARTLY = "partly true"
REFUTED = "refuted"
ANSWERED = "answered"
"""The text asked a question, and asserted nothing."""
UNSETTLED = "unsettled"
PASSED_THROUGH = "passed through"
"""The published figure lies between what weaker and stronger players give."""


@dataclass(frozen=True)
class Finding:
    """A claim in our words, the verdict, what was computed, and a position that shows it."""

    claim: str
    verdict: str
    evidence: list[str]
    position: Game | None = field(default=None, compare=False)


def verdict_on(*parts: object) -> str:
    """The verdict on a claim, from whether each of its parts held."""
    if all(parts):
        return CONFIRMED
    return PARTLY if any(parts) else REFUTED


def played(spec: str, steps: list[str]) -> Game:
    """The game after some steps."""
    return game_after(Game(spec), steps)
