"""The compiled rules of Span.

Seen from above, the points fall into *stacks*: the points of a stack lie straight above each
other, two levels apart. Only a stack's top ball stays visible. There are at most 61 stacks, so a
set of them is one word. On a pyramid of size n, a stack's north-eastern neighbour is n bits higher,
and its north-western neighbour is n - 1 bits higher.

A stack may take a ball once all four of its diagonal neighbours have taken one since its last. So
each pair of diagonal neighbours keeps one bit that says whose turn it is, and a ball flips the four
bits of its stack. The stacks on the rim take only one ball each, which is what makes the pyramid
narrow to a point.
"""

from typing import Annotated

from linkboard.native import rule_hooks
from linkboard.native.chance import random_bit
from linkboard.native.intrinsics import lowest_bit
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import (
    Position,
    State,
    StepList,
    add,
    end_turn,
    finish,
    hash_stone,
    implements,
)
from linkboard.native.structs import I8, I64, Array

WHITE = 0
BLACK = 1

BY_CONNECTION = 2

MAX_POINTS = 91
"""The points of a pyramid of size 6."""
MAX_STACKS = 64
MIRROR_IMAGES = 4
"""The reflections that leave each colour its own sides, with the identity."""

# A colour's two sides.
NEAR_SIDE = 0
FAR_SIDE = 1


class SpanPosition(Position):
    """The balls on the pyramid. Each word but `black_balls` is a set of stacks."""

    rising: I64
    """The stacks whose turn comes before their north-eastern neighbour's."""
    falling: I64
    """The stacks whose turn comes before their north-western neighbour's."""
    open_rim: I64
    """The stacks on the rim that are still empty."""
    owned: Annotated[Array, "i8", 2]
    """For each colour, the stacks whose top point it holds. Those balls can never be hidden."""
    black_balls: Annotated[Array, "i8", 2]
    """A bit for each point that holds a black ball, hidden or not, in two words."""
    balls_left: I8
    heights: Annotated[Array, "i1", MAX_STACKS]
    """How many balls each stack has."""


class SpanState(State, SpanPosition):
    """The pyramid's tables."""

    board_size: I8
    inner: I64
    """The stacks that are not on the rim."""
    visible: I64
    """All the stacks."""
    sides: Annotated[Array, "i8", 2, 2]
    """For each colour, the stacks on its near side and on its far side."""
    touching: Annotated[Array, "i8", MAX_STACKS]
    """For each stack, those whose top balls touch its own in the finished pyramid."""
    point_at: Annotated[Array, "i1", MAX_STACKS, 4]
    """The code of the point that a stack's next ball takes, by the stack's height."""
    mirrors: Annotated[Array, "i1", MIRROR_IMAGES, MAX_STACKS]
    """Where each mirror image takes each stack."""
    centrality: Annotated[Array, "i1", MAX_STACKS]
    """A number that grows towards the middle of the board."""
    stack_of: Annotated[Array, "i1", MAX_POINTS]
    stays_visible: Annotated[Array, "i1", MAX_POINTS]
    """Whether a point is the top of its stack."""


@jit
def open_stacks(state: SpanState) -> int:
    """The stacks that can take a ball now."""
    # A stack's turn comes before its southern neighbour's if that neighbour's bit is clear.
    ready_rising = state.rising & ~(state.rising << state.board_size)
    ready_falling = state.falling & ~(state.falling << (state.board_size - 1))
    return (ready_rising & ready_falling & state.inner) | state.open_rim


@jit
def _raise_stack(state: SpanState, stack_bit: int) -> None:
    """Note that a stack has taken a ball, by passing the turn to its four neighbours."""
    state.rising ^= stack_bit | (stack_bit >> state.board_size)
    state.falling ^= stack_bit | (stack_bit >> (state.board_size - 1))
    state.open_rim &= ~stack_bit


@inline
def joins_sides(state: SpanState, stacks: int, color: int) -> bool:
    """Whether the top balls of these stacks join the colour's two sides."""
    reached = stacks & state.sides[color, NEAR_SIDE]
    waiting = reached
    while waiting and not (reached & state.sides[color, FAR_SIDE]):
        new = state.touching[lowest_bit(waiting)] & stacks & ~reached
        reached |= new
        waiting = (waiting & (waiting - 1)) | new
    # The ball that reaches the far side is still waiting when the loop ends.
    return bool(waiting)


@implements(rule_hooks.list_steps, SpanState)
def list_steps(state: SpanState, out: StepList) -> None:
    stacks = open_stacks(state)
    while stacks:
        stack = lowest_bit(stacks)
        add(out, state.point_at[stack, state.heights[stack]])
        stacks &= stacks - 1


@implements(rule_hooks.list_stones, SpanState)
def list_stones(state: SpanState, color: int, out: StepList) -> None:
    stacks = state.visible
    while stacks:
        stack = lowest_bit(stacks)
        for height in range(state.heights[stack]):
            point = state.point_at[stack, height]
            ball_color = (state.black_balls[point >> 6] >> (point & 63)) & 1
            if ball_color == color:
                add(out, point)
        stacks &= stacks - 1


@implements(rule_hooks.put_stone, SpanState)
def put_stone(state: SpanState, cell: int, color: int) -> None:
    stack = state.stack_of[cell]
    _raise_stack(state, 1 << stack)
    state.heights[stack] += 1
    # `stays_visible` and the colour are each 0 or 1, so each is the bit to set, with no branch.
    state.owned[color] |= int(state.stays_visible[cell]) << stack
    state.black_balls[cell >> 6] |= color << (cell & 63)
    state.balls_left -= 1
    hash_stone(state, cell, color)


@implements(rule_hooks.judge_setup, SpanState)
def judge(state: SpanState) -> None:
    """The game ends at the last ball, and then exactly one colour has joined its sides."""
    if state.balls_left == 0:
        winner = WHITE if joins_sides(state, state.owned[WHITE], WHITE) else BLACK
        finish(state, winner, BY_CONNECTION)


@implements(rule_hooks.apply_step, SpanState)
def apply_step(state: SpanState, step: int) -> None:
    put_stone(state, step, state.color)
    judge(state)
    end_turn(state)


@implements(rule_hooks.playout, SpanState)
def playout(state: SpanState, spare: StepList) -> int:
    """Each ball paints its stack in its colour, so the last leaves the colour that is seen."""
    white_stacks = state.owned[WHITE]
    # This has every bit set on White's turns, and none on Black's.
    white_paint = -1 if state.color == WHITE else 0
    for _ in range(state.balls_left):
        stack_bit = random_bit(state, open_stacks(state))
        _raise_stack(state, stack_bit)
        white_stacks = (white_stacks & ~stack_bit) | (stack_bit & white_paint)
        white_paint = ~white_paint
    return WHITE if joins_sides(state, white_stacks, WHITE) else BLACK
