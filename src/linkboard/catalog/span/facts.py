"""What the checker of proofs takes as part of Span's rules."""

from linkboard.catalog.span.rules import BLACK, MAX_STACKS, WHITE, SpanState, joins_sides
from linkboard.native import facts
from linkboard.native.facts import keep_least
from linkboard.native.intrinsics import lowest_bit
from linkboard.native.rule_hooks import ONGOING, StepList, implements
from linkboard.native.structs import Array

_WORDS, _MIRRORS = MAX_STACKS // 16, 4


@implements(facts.settled_result, SpanState)
def settled_result(state: SpanState) -> int:
    """A path of balls that can never be hidden is still there when the pyramid is full."""
    for color in (WHITE, BLACK):
        if state.owned[color] & state.sides[color, 1] and joins_sides(
            state, state.owned[color], color
        ):
            return color
    return ONGOING


@implements(facts.write_board, SpanState)
def write_board(state: SpanState, images: Array, spare: StepList, out: Array) -> int:
    """Four bits a stack: its height, and whether its last ball is Black's. No other counts."""
    for mirror in range(_MIRRORS):
        start, stacks = _WORDS if mirror else 0, state.visible
        for word in range(_WORDS):
            out[start + word] = 0
        while stacks:
            stack = lowest_bit(stacks)
            content = 2 * state.heights[stack] + (state.owned[BLACK] >> stack & 1)
            place = state.mirrors[mirror, stack]
            out[start + (place >> 4)] |= content << 4 * (place & 15)
            stacks &= stacks - 1
        if mirror:
            keep_least(out, _WORDS)
    return _WORDS
