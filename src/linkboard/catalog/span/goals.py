"""What Span's lesson asks of a ball, and why one falls short."""

from linkboard.catalog.exercises import Attempt
from linkboard.catalog.span.picture import safe_path
from linkboard.catalog.span.ruleset import Span


def stacked(attempt: Attempt[Span]) -> str | None:
    """It rests on other balls."""
    is_raised = attempt.ruleset.geometry.points[attempt.cell].level
    return None if is_raised else f"The point {attempt.cell} is on the base."


def stays_in_sight(attempt: Attempt[Span]) -> str | None:
    """No ball will ever lie over it."""
    pyramid = attempt.ruleset.geometry
    point = pyramid.points[attempt.cell]
    return None if point in pyramid.visible else f"That ball will lie under {point.cover().name}."


def settles(attempt: Attempt[Span]) -> str | None:
    """It completes a path that can never be hidden."""
    color = attempt.ruleset.info.colors.index(attempt.color)
    path = safe_path(attempt.ruleset.geometry, attempt.after, color)
    return None if path else f"After {attempt.cell}, your path in sight still has a gap."
