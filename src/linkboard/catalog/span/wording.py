"""What is said to the players of Span."""

from collections.abc import Mapping

from linkboard.boards.pyramid import Pyramid
from linkboard.catalog.span import INFO
from linkboard.catalog.wording import Wording, spoken_list
from linkboard.core.view import View


def missing_support(pyramid: Pyramid, cell: str, stones: Mapping[str, str]) -> str | None:
    """Why a ball cannot rest on this point, or None if it can."""
    empty = [under for under in pyramid.supports[cell] if under not in stones]
    if not empty:
        return None
    verb = "is" if len(empty) == 1 else "are"
    return f"{cell} must rest on four balls, and {spoken_list(empty)} {verb} empty"


class SpanWording(Wording):
    """A refusal names the empty points under a ball."""

    goals = (
        "join bottom and top with balls that stay in sight",
        "join left and right with balls that stay in sight",
    )
    brief_rules = (
        "White starts. On a turn, put a ball on an empty point of level 1, or on a higher "
        "point once the four under it are filled. A ball is hidden when another lies two "
        "levels straight above it. Balls that are not hidden connect when they touch: side "
        "by side, or one resting on the other. When the pyramid is full, White wins by "
        "joining the bottom and top rows of level 1, and Black by joining its left and right."
    )

    def __init__(self, options: Mapping[str, str], pyramid: Pyramid) -> None:
        super().__init__(INFO, options, tuple(pyramid.places))
        self._pyramid = pyramid

    def why_illegal(self, view: View, step: str) -> str:
        if step in self._pyramid.points:
            fault = missing_support(self._pyramid, step, view.stones)
            if fault:
                return fault
        return super().why_illegal(view, step)
