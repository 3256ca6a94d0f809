"""The compiled rules of Span.

Seen from above, the points fall into at most 61 stacks, each with one ball that stays visible,
so a set of those is one word with a bit for each stack.

A stack may take a ball once all four of its diagonal neighbours have taken one since its last.
So each pair of diagonal neighbours keeps one bit that says whose turn it is, and a ball flips
its stack's four bits. Stacks on the rim take one ball only, and that alone ends the pyramid.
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

WHITE, BLACK = 0, 1
BY_CONNECTION = 2
MAX_POINTS = 91
MAX_STACKS = 64


class SpanPosition(Position):
    """`rising` and `falling` have a bit where a stack goes before its north-east or north-west
    neighbour. `owned` holds only the balls that can never be hidden. `black_balls` has a bit
    for each point, hidden or not."""

    rising: I64
    falling: I64
    open_rim: I64
    owned: Annotated[Array, "i8", 2]
    black_balls: Annotated[Array, "i8", 2]
    balls_left: I8
    heights: Annotated[Array, "i1", MAX_STACKS]


class SpanState(State, SpanPosition):
    """The pyramid's tables. `touching` is the graph of the finished pyramid's visible balls."""

    board_size: I8
    inner: I64
    visible: I64
    sides: Annotated[Array, "i8", 2, 2]
    touching: Annotated[Array, "i8", MAX_STACKS]
    point_at: Annotated[Array, "i1", MAX_STACKS, 4]
    mirrors: Annotated[Array, "i1", 4, MAX_STACKS]
    centrality: Annotated[Array, "i1", MAX_STACKS]
    stack_of: Annotated[Array, "i1", MAX_POINTS]
    stays_visible: Annotated[Array, "i1", MAX_POINTS]


@jit
def open_stacks(state: SpanState) -> int:
    """The stacks that can take a ball now."""
    rising = state.rising & ~(state.rising << state.board_size)
    falling = state.falling & ~(state.falling << (state.board_size - 1))
    return rising & falling & state.inner | state.open_rim


@jit
def _raise_stack(state: SpanState, bit: int) -> None:
    state.rising ^= bit | bit >> state.board_size
    state.falling ^= bit | bit >> (state.board_size - 1)
    state.open_rim &= ~bit


@inline
def joins_sides(state: SpanState, balls: int, color: int) -> bool:
    """Whether these visible balls join the colour's two sides."""
    waiting = reached = balls & state.sides[color, 0]
    while waiting and not reached & state.sides[color, 1]:
        fresh = state.touching[lowest_bit(waiting)] & balls & ~reached
        reached |= fresh
        waiting = waiting & (waiting - 1) | fresh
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
            if state.black_balls[point >> 6] >> (point & 63) & 1 == color:
                add(out, point)
        stacks &= stacks - 1


@implements(rule_hooks.put_stone, SpanState)
def put_stone(state: SpanState, cell: int, color: int) -> None:
    stack = state.stack_of[cell]
    _raise_stack(state, 1 << stack)
    state.heights[stack] += 1
    state.owned[color] |= int(state.stays_visible[cell]) << stack
    state.black_balls[cell >> 6] |= color << (cell & 63)
    state.balls_left -= 1
    hash_stone(state, cell, color)


@implements(rule_hooks.judge_setup, SpanState)
def judge(state: SpanState) -> None:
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
    """Each ball paints its stack, so the last one leaves the colour that is seen."""
    white = state.owned[WHITE]
    paint = -1 if state.color == WHITE else 0
    for _ in range(state.balls_left):
        bit = random_bit(state, open_stacks(state))
        _raise_stack(state, bit)
        white = white & ~bit | bit & paint
        paint = ~paint
    return WHITE if joins_sides(state, white, WHITE) else BLACK
