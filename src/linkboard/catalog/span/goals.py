"""The goals of Span's lesson. Each says why a ball falls short, or gives None if it does not."""

from linkboard.catalog.exercises import Attempt
from linkboard.catalog.span.picture import safe_path
from linkboard.catalog.span.ruleset import Span


def stacked(attempt: Attempt[Span]) -> str | None:
    """The ball must rest on other balls."""
    if attempt.ruleset.geometry.points[attempt.cell].level > 0:
        return None
    return f"The point {attempt.cell} is on the base."


def stays_in_sight(attempt: Attempt[Span]) -> str | None:
    """The ball must be one that no other will ever hide."""
    pyramid = attempt.ruleset.geometry
    point = pyramid.points[attempt.cell]
    if point in pyramid.visible:
        return None
    return f"That ball will lie under {point.cover().name}."


def settles(attempt: Attempt[Span]) -> str | None:
    """The ball must complete a path that can never be hidden."""
    color = attempt.ruleset.info.colors.index(attempt.color)
    if safe_path(attempt.ruleset.geometry, attempt.after, color):
        return None
    return f"After {attempt.cell}, your path in sight still has a gap."
