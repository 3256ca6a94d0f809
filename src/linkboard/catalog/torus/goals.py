"""The goal of the torus game's lesson. It says why a stone falls short, or gives None."""

from linkboard.catalog.exercises import Attempt
from linkboard.catalog.torus.ruleset import Torus


def on_the_edge(attempt: Attempt[Torus]) -> str | None:
    """The stone must have a neighbour across a seam."""
    trips = attempt.ruleset.geometry.trips[attempt.cell]
    if any(trip != (0, 0) for trip in trips):
        return None
    return f"The cell {attempt.cell} is inside the board, and touches no seam."
