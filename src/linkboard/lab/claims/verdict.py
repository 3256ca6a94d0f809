"""What checking one published claim comes to."""

from dataclasses import dataclass, field

from linkboard.game.game import Game
from linkboard.game.navigation import game_after

CONFIRMED, PARTLY, REFUTED, ANSWERED = "confirmed", "partly true", "refuted", "answered"
UNSETTLED, PASSED_THROUGH = "unsettled", "passed through"


@dataclass(frozen=True)
class Finding:
    """A claim in our words, the verdict, what was computed, and a position that shows it."""

    claim: str
    verdict: str
    evidence: list[str]
    position: Game | None = field(default=None, compare=False)


def verdict_on(*parts: object) -> str:
    """The verdict on a claim, from whether each of its parts held."""
    return CONFIRMED if all(parts) else PARTLY if any(parts) else REFUTED


def played(spec: str, steps: list[str]) -> Game:
    """The game after some steps."""
    return game_after(Game(spec), steps)
