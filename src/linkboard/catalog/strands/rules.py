"""The compiled rules of Strands, on any board of numbered hexagons."""

from typing import Annotated

from linkboard.catalog.words import END
from linkboard.native import rule_hooks
from linkboard.native.grid import (
    EMPTY,
    OFF_BOARD,
    SLOTS,
    VOID,
    GridPosition,
    GridState,
    add_cells_with,
    add_empty_cells,
    occupy,
)
from linkboard.native.intrinsics import scratch
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import (
    BY_DRAW,
    DRAWN,
    PLAY,
    StepList,
    add,
    end_turn,
    finish,
    implements,
)
from linkboard.native.structs import I8, Array, Flag

BLACK, WHITE = 0, 1
BY_GROUPS = 2
OPENING = 1
"""The phase's number shows in observations, so it cannot change."""
MAX_CELLS = 271
NUMBERS = 10
OPENING_NUMBER = 2
SET_BITS = 128
"""A board with fewer cells than this also keeps each colour's stones as two words of bits."""


class StrandsPosition(GridPosition):
    """`number` is the one that this turn covers, or 0 before its first stone."""

    number: I8
    stones_left: I8
    empty_with: Annotated[Array, "i2", NUMBERS]
    sets: Annotated[Array, "i8", 2, 2]


class StrandsState(GridState, StrandsPosition):
    """The cells numbered n are `by_number[first_with[n]:first_with[n + 1]]`.

    A cell's bit in a set is its place in that order.
    """

    exact: Flag
    numbers: Annotated[Array, "i1", MAX_CELLS]
    by_number: Annotated[Array, "i2", MAX_CELLS]
    first_with: Annotated[Array, "i2", NUMBERS + 1]
    bit_of: Annotated[Array, "i2", MAX_CELLS]
    touching: Annotated[Array, "i8", SET_BITS, 2]


@inline
def _remove_group(state: StrandsState, owners: Array, start: int) -> int:
    """Void the group at `start`, and return its size."""
    queue = scratch(SLOTS)
    color = owners[start]
    queue[0], owners[start] = start, VOID
    done, found = 0, 1
    while done < found:
        cell = queue[done]
        done += 1
        for direction in range(6):
            near = state.neighbors[cell, direction]
            joins = owners[near] == color
            queue[found] = near
            found += joins
            owners[near] = VOID if joins else owners[near]
    return found


@jit
def compare_groups(state: StrandsState, empty_as: int) -> tuple[int, int]:
    """The winner, or `DRAWN`, and by how much Black's largest group exceeds White's.

    Empty cells count as the colour `empty_as`.
    """
    owners, surplus, largest = scratch(SLOTS), scratch(SLOTS), scratch(2)
    owners[OFF_BOARD], largest[BLACK], largest[WHITE] = VOID, 0, 0
    for cell in range(state.cell_count):
        owners[cell] = empty_as if state.cells[cell] == EMPTY else state.cells[cell]
        surplus[cell + 1] = 0
    for cell in range(state.cell_count):
        color = owners[cell]
        if color != VOID:
            size = _remove_group(state, owners, cell)
            surplus[size] += 1 - 2 * color
            largest[color] = max(largest[color], size)
    for size in range(max(largest[BLACK], largest[WHITE]), 0, -1):
        if surplus[size]:
            return int(surplus[size] < 0), largest[BLACK] - largest[WHITE]
    return DRAWN, 0


@implements(rule_hooks.list_steps, StrandsState)
def list_steps(state: StrandsState, out: StepList) -> None:
    number = OPENING_NUMBER if state.phase == OPENING else state.number
    if number == 0:
        add_empty_cells(state, out)
        return
    for index in range(state.first_with[number], state.first_with[number + 1]):
        if state.cells[state.by_number[index]] == EMPTY:
            add(out, state.by_number[index])
    if state.number and not state.exact:
        add(out, END)


@implements(rule_hooks.list_stones, StrandsState)
def list_stones(state: StrandsState, color: int, out: StepList) -> None:
    add_cells_with(state, color, out)


@implements(rule_hooks.put_stone, StrandsState)
def put_stone(state: StrandsState, cell: int, color: int) -> None:
    occupy(state, cell, color)
    state.empty_with[state.numbers[cell]] -= 1
    bit = state.bit_of[cell]
    state.sets[color, bit >> 6 & 1] |= 1 << (bit & 63)


@implements(rule_hooks.judge_setup, StrandsState)
def judge(state: StrandsState) -> None:
    if state.empty_count == 0:
        winner = compare_groups(state, VOID)[0]
        finish(state, winner, BY_DRAW if winner == DRAWN else BY_GROUPS)


@implements(rule_hooks.apply_step, StrandsState)
def apply_step(state: StrandsState, step: int) -> None:
    if step != END:
        if state.number == 0:
            state.number = state.numbers[step]
            state.stones_left = 1 if state.phase == OPENING else state.number
        put_stone(state, step, state.color)
        state.stones_left = min(state.stones_left - 1, state.empty_with[state.number])
        judge(state)
    if step == END or state.stones_left == 0:
        state.number = state.stones_left = 0
        state.phase = PLAY
        end_turn(state)


@implements(rule_hooks.turn_key, StrandsState)
def turn_key(state: StrandsState) -> int:
    return state.number * NUMBERS + state.stones_left
