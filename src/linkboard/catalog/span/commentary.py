"""Span's words for what a ball does. A *cold* point is one that a later ball will bury."""

from collections.abc import Iterator

from linkboard.boards.pyramid import Point, Pyramid
from linkboard.catalog.commentary import Change, Commentary, Goal, Stones
from linkboard.catalog.span import INFO
from linkboard.catalog.span.picture import safe_path
from linkboard.core.graphs import least_cost
from linkboard.core.text import counted
from linkboard.core.view import View

_SIDES = {"white": "bottom and top", "black": "left and right"}
_WORTH_SAYING = 2
"""A path that lacks more balls than this is too far off to speak of."""


class SpanCommentary(Commentary):
    """Only the points that stay in sight count toward a path."""

    def __init__(self, pyramid: Pyramid) -> None:
        self._pyramid = pyramid

    def _lacking(self, stones: Stones, color: str) -> int | None:
        """The fewest balls that would join a colour's sides, or None if nothing could."""
        pyramid = self._pyramid
        usable = {point for point in pyramid.visible if stones.get(point.name, color) == color}
        index = INFO.colors.index(color)

        def near(point: Point) -> set[Point]:
            return usable.intersection(pyramid.touching(point))

        starts = usable.intersection(pyramid.side(index, far=False))
        goals = pyramid.side(index, far=True)
        return least_cost(starts, goals, near, lambda point: point.name not in stones)

    def _paths(self, change: Change) -> Iterator[str]:
        """Exactly one colour wins, so a finished path says all."""
        was = self._lacking(change.before, change.color)
        now = self._lacking(change.after, change.color)
        if now == 0:
            if was != 0:
                yield f"joins {_SIDES[change.color]} with balls that cannot be buried"
            return
        theirs = self._lacking(change.before, change.other)
        theirs_now = self._lacking(change.after, change.other)
        if theirs and theirs_now and theirs < theirs_now and theirs <= _WORTH_SAYING:
            whose = f"{change.other.title()}'s"
            yield f"blocks {whose} shortest path, which lacked {counted(theirs, 'ball')}"
        if was and now and now < was and now <= _WORTH_SAYING:
            yield f"comes within {counted(now, 'ball')} of joining {_SIDES[change.color]}"

    def _playable(self, stones: Stones) -> list[str]:
        return [
            cell
            for cell, supports in self._pyramid.supports.items()
            if cell not in stones and all(under in stones for under in supports)
        ]

    def remarks(self, change: Change) -> Iterator[str]:
        covers = self._pyramid.covers
        (cell,) = change.placed
        playable = self._playable(change.after)
        if playable and all(point in covers for point in playable):
            yield f"leaves {change.other.title()} only cold points"
        yield from self._paths(change)
        if cell in covers:
            yield f"takes a cold point, which {covers[cell]} will bury"
        for under, cover in covers.items():
            if cover == cell:
                yield f"buries {change.after[under].title()}'s {under}"

    def goal_in(self, won: View, color: str) -> Goal:
        path = safe_path(self._pyramid, won, INFO.colors.index(color))
        return Goal(f"join {_SIDES[color]}", [point.name for point in path])
