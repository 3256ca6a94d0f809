"""The goal of Andantino's lesson. It says why a tile falls short, or gives None if it does not."""

from linkboard.catalog.andantino.ruleset import Andantino
from linkboard.catalog.exercises import Attempt


def defends(attempt: Attempt[Andantino]) -> str | None:
    """The tile must leave the other colour no win in one step."""
    other = attempt.after.to_move
    if other is None:
        return None
    threats = attempt.ruleset.threats_of(attempt.after, other)
    if not threats:
        return None
    return f"{other.title()} would win at {' or '.join(threats)}."
