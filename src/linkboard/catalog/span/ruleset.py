"""Span's board and messages."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

from linkboard.boards.pyramid import Point, Pyramid
from linkboard.catalog.ruleset import COMMON_REASONS, ExactLine, Reason, RulesetOnBoard, spoken_list
from linkboard.catalog.span import INFO, openings, picture
from linkboard.catalog.span.rules import SpanPosition, SpanState
from linkboard.catalog.words import WORDS
from linkboard.core.scene import Scene
from linkboard.core.tuning import Traits, Tuning
from linkboard.core.view import View
from linkboard.native.structs import Records

_ENDING_BALLS = 24


class Span(RulesetOnBoard):
    """A point is its level, then its column and row as seen from above."""

    info = INFO
    geometry: Pyramid
    position_type = SpanPosition
    state_type = SpanState
    words = WORDS
    reasons = (*COMMON_REASONS, Reason("connection", "by connection"))
    traits = Traits(can_draw=False, symmetric=True)
    tuning = Tuning(
        confidence=2,
        ending_share=0.8,
        proof_node_factor=8,
        # A thousand nodes already play Black almost perfectly, so the first levels have fewer.
        own_levels=((1, 0.95, 16), (8, 0.6, 8), (60, 0.1, 3), (400, 0, 1)),
    )
    overlays: ClassVar = {
        "tilt": "Tilt",
        "cold": "Cold points",
        "graph": "Flat graph",
    }
    sample = (
        "span",
        "1c3 1e3 1c5 1e5 1a3 1c1 1a1 1e1 2b2 1g3 1a5 2d2 2b4 1g5 2d4 1c7 3c3 2f4 1e7",
    )

    def __init__(self, options: Mapping[str, str]) -> None:
        super().__init__(options, Pyramid(int(options["size"])))

    def _stacks(self, points: Iterable[Point]) -> int:
        return sum({1 << self.geometry.stack_of(point) for point in points})

    def prepare(self, state: SpanState) -> None:
        pyramid = self.geometry
        for code, point in enumerate(pyramid.points.values()):
            state.stack_of[code] = stack = pyramid.stack_of(point)
            state.point_at[stack, point.level // 2] = code
            state.stays_visible[code] = point in pyramid.visible
            mirrors = [pyramid.stack_of(image) for image in pyramid.reflections(point)]
            state.mirrors[:, stack] = mirrors
            state.centrality[stack] = (
                pyramid.width - abs(point.x - pyramid.size + 1) - abs(point.y - pyramid.size + 1)
            )
        for point in pyramid.visible:
            seen = (near for near in pyramid.touching(point) if near in pyramid.visible)
            state.touching[pyramid.stack_of(point)] = self._stacks(seen)
        for color in range(2):
            state.sides[color] = [self._stacks(pyramid.side(color, far)) for far in (False, True)]
        base = [point for point in pyramid.points.values() if point.level == 0]
        state.rising = state.falling = self._stacks(base)
        state.open_rim = self._stacks(point for point in pyramid.visible if point.level == 0)
        state.inner = self._stacks(point for point in pyramid.visible if point.level > 0)
        state.visible = state.open_rim | state.inner
        state.board_size, state.balls_left = pyramid.size, len(pyramid.points)

    def _unsupported(self, stones: Mapping[str, str], cell: str) -> str | None:
        missing = [under for under in self.geometry.supports[cell] if under not in stones]
        verb = "is" if len(missing) == 1 else "are"
        message = f"{cell} must rest on four balls, and {spoken_list(missing)} {verb} empty"
        return message if missing else None

    def why_illegal(self, view: View, step: str) -> str:
        floating = step in self.geometry.points and self._unsupported(view.stones, step)
        return floating or super().why_illegal(view, step)

    def setup_fault(self, stones: Mapping[str, str]) -> str | None:
        return next(filter(None, (self._unsupported(stones, cell) for cell in stones)), None)

    def is_ending(self, state: SpanState) -> bool:
        return state.board_size <= 4 or state.balls_left <= _ENDING_BALLS

    def stored_line(self, states: Records[SpanState]) -> ExactLine | None:
        return openings.stored_step(self.geometry, states[0])

    @property
    def goals(self) -> tuple[str, str]:
        in_sight = "with balls that stay in sight"
        return f"join bottom and top {in_sight}", f"join left and right {in_sight}"

    @property
    def brief_rules(self) -> str:
        return (
            "White starts. On a turn, put a ball on an empty point of level 1, or on a higher "
            "point once the four under it are filled. A ball is hidden when another lies two "
            "levels straight above it. Balls that are not hidden connect when they touch: side "
            "by side, or one resting on the other. When the pyramid is full, White wins by "
            "joining the bottom and top rows of level 1, and Black by joining its left and right."
        )

    def draw(self, view: View) -> Scene:
        return picture.draw(self.geometry, view)


RULESET = Span
