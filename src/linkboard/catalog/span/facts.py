"""What the checker of proofs takes as part of Span's rules: early results, and mirror images."""

from linkboard.catalog.span.rules import (
    BLACK,
    FAR_SIDE,
    MAX_STACKS,
    MIRROR_IMAGES,
    WHITE,
    SpanState,
    joins_sides,
)
from linkboard.native import facts
from linkboard.native.facts import keep_least
from linkboard.native.intrinsics import lowest_bit
from linkboard.native.rule_hooks import ONGOING, StepList, implements
from linkboard.native.structs import Array

_BITS_A_STACK = 4
_STACKS_A_WORD = 64 // _BITS_A_STACK
_WORDS = MAX_STACKS // _STACKS_A_WORD


@implements(facts.settled_result, SpanState)
def settled_result(state: SpanState) -> int:
    """A path of balls that can never be hidden is still there when the pyramid is full."""
    for color in (WHITE, BLACK):
        stacks = state.owned[color]
        is_on_far_side = stacks & state.sides[color, FAR_SIDE]
        if is_on_far_side and joins_sides(state, stacks, color):
            return color
    return ONGOING


@implements(facts.write_board, SpanState)
def write_board(state: SpanState, images: Array, spare: StepList, out: Array) -> int:
    """Write each stack's height, and whether Black holds its top, in the least mirror image.

    The colours of the balls that will be hidden make no difference to play.
    """
    for image in range(MIRROR_IMAGES):
        # Each later image is written behind the least so far, and replaces it if it is less.
        start = 0 if image == 0 else _WORDS
        for word in range(_WORDS):
            out[start + word] = 0
        stacks = state.visible
        while stacks:
            stack = lowest_bit(stacks)
            is_black = (state.owned[BLACK] >> stack) & 1
            content = 2 * state.heights[stack] + is_black
            mirrored = state.mirrors[image, stack]
            shift = _BITS_A_STACK * (mirrored % _STACKS_A_WORD)
            out[start + mirrored // _STACKS_A_WORD] |= content << shift
            stacks &= stacks - 1
        if image > 0:
            keep_least(out, _WORDS)
    return _WORDS
