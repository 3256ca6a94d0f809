"""What Andantino's lesson asks of a tile, and why one falls short."""

from linkboard.catalog.andantino.ruleset import Andantino
from linkboard.catalog.exercises import Attempt


def defends(attempt: Attempt[Andantino]) -> str | None:
    """It leaves the other colour no win in one."""
    other = attempt.after.to_move
    threats = attempt.ruleset.threats_of(attempt.after, other) if other else []
    return f"{(other or '').title()} would win at {' or '.join(threats)}." if threats else None
