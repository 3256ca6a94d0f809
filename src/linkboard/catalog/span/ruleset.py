"""Span's ruleset, and the tables of the pyramid that its compiled rules read."""

from collections.abc import Iterable, Mapping

from linkboard.boards.pyramid import Point, Pyramid
from linkboard.catalog.ruleset import COMMON_REASONS, Reason, RulesetOnBoard
from linkboard.catalog.solving import ExactLine, Solving
from linkboard.catalog.span import INFO, openings
from linkboard.catalog.span.commentary import SpanCommentary
from linkboard.catalog.span.picture import SpanPicture
from linkboard.catalog.span.rules import SpanPosition, SpanState
from linkboard.catalog.span.wording import SpanWording, missing_support
from linkboard.core.tuning import LevelSettings, Traits, Tuning
from linkboard.native.structs import Records

_LARGEST_SOLVED_SIZE = 4
_ENDING_BALLS = 24


class SpanSolving(Solving):
    """The usual pyramid can be proved from any position, with a table for its first balls."""

    def __init__(self, pyramid: Pyramid) -> None:
        self._pyramid = pyramid

    def is_ending(self, state: SpanState) -> bool:
        return state.board_size <= _LARGEST_SOLVED_SIZE or state.balls_left <= _ENDING_BALLS

    def stored_line(self, states: Records[SpanState]) -> ExactLine | None:
        return openings.stored_step(self._pyramid, states[0])


class Span(RulesetOnBoard):
    """A point is named by its level, and then its column and row as seen from above."""

    info = INFO
    geometry: Pyramid
    position_type = SpanPosition
    state_type = SpanState
    reasons = (*COMMON_REASONS, Reason("connection", "by connection"))
    traits = Traits(can_draw=False, symmetric=True)
    tuning = Tuning(
        # A thousand nodes already play Black almost perfectly, so the first levels have fewer.
        own_levels=(
            LevelSettings(nodes=1, slip_chance=0.95, choices=16),
            LevelSettings(nodes=8, slip_chance=0.6, choices=8),
            LevelSettings(nodes=60, slip_chance=0.1, choices=3),
            LevelSettings(nodes=400),
        ),
        confidence=4.44,
        optimism=0.06,
        ending_share=0.8,
        proof_node_factor=8,
    )

    def __init__(self, options: Mapping[str, str]) -> None:
        pyramid = Pyramid(int(options["size"]))
        super().__init__(options, pyramid)
        self.wording = SpanWording(options, pyramid)
        self.picture = SpanPicture(pyramid, INFO.colors)
        self.commentary = SpanCommentary(pyramid)
        self.solving = SpanSolving(pyramid)

    def _stack_bits(self, points: Iterable[Point]) -> int:
        """One word, with a bit for each stack that has any of these points."""
        bits = 0
        for point in points:
            bits |= 1 << self.geometry.stack_of(point)
        return bits

    def prepare(self, state: SpanState) -> None:
        pyramid = self.geometry
        visible = pyramid.visible
        state.board_size = pyramid.size
        state.balls_left = len(pyramid.points)

        middle = pyramid.size - 1
        for code, point in enumerate(pyramid.points.values()):
            stack = pyramid.stack_of(point)
            state.stack_of[code] = stack
            # A stack has a point on every second level.
            state.point_at[stack, point.level // 2] = code
            state.stays_visible[code] = point in visible
            reflections = pyramid.reflections(point)
            state.mirrors[:, stack] = [pyramid.stack_of(image) for image in reflections]
            state.centrality[stack] = pyramid.width - abs(point.x - middle) - abs(point.y - middle)

        for point in visible:
            neighbours = [near for near in pyramid.touching(point) if near in visible]
            state.touching[pyramid.stack_of(point)] = self._stack_bits(neighbours)
        for color in range(2):
            near_side = self._stack_bits(pyramid.side(color, far=False))
            far_side = self._stack_bits(pyramid.side(color, far=True))
            state.sides[color] = [near_side, far_side]

        base = self._stack_bits(point for point in pyramid.points.values() if point.level == 0)
        state.rising = base
        state.falling = base
        state.open_rim = self._stack_bits(point for point in visible if point.level == 0)
        state.inner = self._stack_bits(point for point in visible if point.level > 0)
        state.visible = state.open_rim | state.inner

    def setup_fault(self, stones: Mapping[str, str]) -> str | None:
        for cell in stones:
            if fault := missing_support(self.geometry, cell, stones):
                return fault
        return None


RULESET = Span
