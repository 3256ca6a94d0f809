"""The compiled rules of Strands, on any board of numbered hexagons."""

from typing import Annotated

from linkboard.compiled import contract
from linkboard.compiled.chance import random_below
from linkboard.compiled.contract import (
    DRAW,
    DRAWN,
    END,
    GROUPS,
    OPENING,
    PLAY,
    StepList,
    add,
    end_turn,
    finish,
    implements,
)
from linkboard.compiled.grid import (
    EMPTY,
    SLOTS,
    VOID,
    GridPosition,
    GridState,
    add_empty_cells,
    occupy,
)
from linkboard.compiled.intrinsics import scratch
from linkboard.compiled.jit import inline, jit
from linkboard.compiled.structs import I8, Array, Flag

BLACK, WHITE = 0, 1
MAX_CELLS = 271
NUMBERS = 10
OPENING_NUMBER = 2


class StrandsPosition(GridPosition):
    """`number` is the one that this turn covers, or 0 before its first stone."""

    number: I8
    stones_left: I8
    empty_with: Annotated[Array, "i2", NUMBERS]


class StrandsState(GridState, StrandsPosition):
    """The cells numbered n are `by_number[first_with[n]:first_with[n + 1]]`."""

    exact: Flag
    numbers: Annotated[Array, "i1", MAX_CELLS]
    by_number: Annotated[Array, "i2", MAX_CELLS]
    first_with: Annotated[Array, "i2", NUMBERS + 1]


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
def lead_of_black(state: StrandsState, empty_as: int) -> int:
    """The size at which the colours' groups first differ, negative if White has more of them.

    Empty cells count as `empty_as`: a colour, or `VOID`.
    """
    owners, surplus = scratch(SLOTS), scratch(SLOTS)
    owners[SLOTS - 1] = VOID
    for cell in range(state.cell_count):
        owners[cell] = empty_as if state.cells[cell] == EMPTY else state.cells[cell]
        surplus[cell + 1] = 0
    for cell in range(state.cell_count):
        color = owners[cell]
        if color != VOID:
            surplus[_remove_group(state, owners, cell)] += 1 - 2 * color
    for size in range(state.cell_count, 0, -1):
        if surplus[size]:
            return size if surplus[size] > 0 else -size
    return 0


@implements(contract.list_steps, StrandsState)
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


@implements(contract.put_stone, StrandsState)
def put_stone(state: StrandsState, cell: int, color: int) -> None:
    occupy(state, cell, color)
    state.empty_with[state.numbers[cell]] -= 1


@implements(contract.judge_setup, StrandsState)
def judge(state: StrandsState) -> None:
    if state.empty_count == 0:
        lead = lead_of_black(state, VOID)
        finish(state, DRAWN if lead == 0 else int(lead < 0), GROUPS if lead else DRAW)


@implements(contract.apply_step, StrandsState)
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


@implements(contract.turn_key, StrandsState)
def turn_key(state: StrandsState) -> int:
    return state.number * NUMBERS + state.stones_left


@jit
def _count_random_turns(state: StrandsState, black_share: Array) -> None:
    """Play out the turns by counts alone: how many cells of each number Black would get."""
    left = scratch(NUMBERS)
    for number in range(NUMBERS):
        left[number], black_share[number] = state.empty_with[number], 0
    total, color = state.empty_count + 0, state.color + 0
    while total:
        ticket, number, below = random_below(state, total), 1, 0
        for lower in range(1, NUMBERS - 1):
            below += left[lower]
            number += below <= ticket
        # `end` is one choice among the cells left, so every length of turn is equally likely,
        # except that the longer ones are all cut to the number.
        wanted = left[number] if state.exact else 1 + random_below(state, left[number])
        stones = min(wanted, number)
        left[number] -= stones
        total -= stones
        black_share[number] += stones * (1 - color)
        color ^= 1


@jit
def _deal(state: StrandsState, number: int, black_share: int) -> None:
    """Give Black a random `black_share` of the empty cells with this number, and White the rest."""
    left = state.empty_with[number] + 0
    for index in range(state.first_with[number], state.first_with[number + 1]):
        cell = state.by_number[index]
        if state.cells[cell] == EMPTY:
            is_black = random_below(state, left) < black_share
            state.cells[cell] = BLACK if is_black else WHITE
            black_share -= is_black
            left -= 1


@implements(contract.playout, StrandsState)
def playout(state: StrandsState, spare: StepList) -> int:
    """Which cells a turn takes does not affect later turns, so count first and deal afterwards."""
    while state.number or state.phase == OPENING:
        spare.count = 0
        list_steps(state, spare)
        apply_step(state, spare.steps[random_below(state, spare.count)])
    black_share = scratch(NUMBERS)
    _count_random_turns(state, black_share)
    for number in range(1, NUMBERS):
        _deal(state, number, black_share[number])
    state.empty_count = 0
    judge(state)
    return state.result
