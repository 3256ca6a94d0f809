"""What the torus game's lesson asks of a stone, and why one falls short."""

from linkboard.catalog.exercises import Attempt
from linkboard.catalog.torus.ruleset import Torus


def on_the_edge(attempt: Attempt[Torus]) -> str | None:
    """It has a neighbour across a seam."""
    crosses = any(trip != (0, 0) for trip in attempt.ruleset.geometry.trips[attempt.cell])
    return None if crosses else f"The cell {attempt.cell} is inside the board, and touches no seam."
