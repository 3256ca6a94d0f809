"""The compiled rules of the torus game.

A full board is judged from White's stones alone. If they wrap in one direction, Black's wrap in
the same one; if in two, Black's do not wrap; and if in none, Black's wrap in every direction.
"""

from typing import Annotated

from linkboard.catalog.words import TAKE
from linkboard.native import rule_hooks
from linkboard.native.chance import random_below, random_subset
from linkboard.native.grid import (
    EMPTY,
    SLOTS,
    GridPosition,
    GridState,
    add_cells_with,
    add_empty_cells,
    arc_starts,
    occupy,
    ring_of,
)
from linkboard.native.intrinsics import popcount, scratch
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import (
    BY_DRAW,
    DRAWN,
    ONGOING,
    PLAY,
    StepList,
    add,
    end_turn,
    finish,
    implements,
)
from linkboard.native.structs import I16, Array, Flag

WHITE, BLACK = 0, 1
BY_LOOP, BY_WEST = 2, 3
CONTRACT = 2
"""The phase's number shows in observations, so it cannot change."""
MAX_CELLS = 192

# A trip of a copies to the south-east and b to the south-west is `a * NW_SE + b * NE_SW`.
NW_SE, NE_SW = 1024, 1
N_S = NW_SE + NE_SW
NO_LOOP, EVERY_LOOP = 0, -1

# A walk marks each cell with the trip that reached it, or with one of these.
_UNSEEN, _ABSENT = 1 << 30, 1 << 31


class TorusPosition(GridPosition):
    """`worst[color]` is the result if the other colour got every empty cell, with its reason."""

    worst: Annotated[Array, "i1", 2]
    worst_reason: Annotated[Array, "i1", 2]


class TorusState(GridState, TorusPosition):
    """`trips` says which copy of the board each neighbour lies in."""

    board_size: I16
    chicken: Flag
    trips: Annotated[Array, "i2", MAX_CELLS, 6]
    on_rim: Annotated[Array, "i1", MAX_CELLS]


@inline
def _walk(state: TorusState, marks: Array, start: int, slanted_seams: bool) -> int:
    """Walk over one group. Returns the trip of its loops, `NO_LOOP` or `EVERY_LOOP`."""
    queue = scratch(SLOTS)
    queue[0], marks[start] = start, 0
    done, found = 0, 1
    shortest, longest = _UNSEEN, NO_LOOP
    while done < found:
        cell = queue[done]
        here = marks[cell]
        done += 1
        # Written without branches: on a random board the processor could not predict them.
        for direction in range(6):
            near, trip = state.neighbors[cell, direction], state.trips[cell, direction]
            mark = marks[near]
            usable = slanted_seams | (trip == 0) | (abs(trip) == N_S)
            fresh = usable & (mark == _UNSEEN)
            queue[found] = near
            found += fresh
            marks[near] = here + trip if fresh else mark
            # Each pair of neighbours comes up twice, and once is enough to find a loop.
            if direction < 3:
                loop = abs(here + trip - mark) if usable & (mark < _UNSEEN) else NO_LOOP
                longest = max(longest, loop)
                shortest = min(shortest, loop if loop else _UNSEEN)
    return EVERY_LOOP if shortest < longest else longest


@jit
def _mark_stones(state: TorusState, owners: Array, color: int, marks: Array) -> None:
    for cell in range(state.cell_count):
        marks[cell] = _UNSEEN if owners[cell] == color else _ABSENT


@jit
def _white_loop(state: TorusState, owners: Array) -> int:
    marks = scratch(MAX_CELLS)
    _mark_stones(state, owners, WHITE, marks)
    for cell in range(state.cell_count):
        # Every loop crosses a seam, so it has a cell on the rim.
        if state.on_rim[cell] and marks[cell] == _UNSEEN:
            loop = _walk(state, marks, cell, True)
            if loop != NO_LOOP:
                return loop
    return NO_LOOP


@jit
def _most_westerly(state: TorusState, owners: Array) -> int:
    """Whose group, with the slanted seams cut, is the first in the top row that still wraps."""
    marks = scratch(MAX_CELLS)
    for cell in range(state.board_size):
        if cell == 0 or owners[cell] != owners[cell - 1]:
            _mark_stones(state, owners, owners[cell], marks)
            if _walk(state, marks, cell, False) != NO_LOOP:
                return int(owners[cell])
    return DRAWN


@jit
def judge_full(state: TorusState, owners: Array) -> tuple[int, int]:
    """The result of a full board, and its reason."""
    loop = _white_loop(state, owners)
    if loop == EVERY_LOOP or loop == (N_S if state.chicken else NW_SE):
        return WHITE, BY_LOOP
    if loop in (NO_LOOP, NE_SW, NW_SE):
        return BLACK, BY_LOOP
    winner = _most_westerly(state, owners) if loop == N_S else DRAWN
    return winner, BY_DRAW if winner == DRAWN else BY_WEST


@jit
def _update_worst(state: TorusState, color: int) -> None:
    owners = scratch(MAX_CELLS)
    for cell in range(state.cell_count):
        owners[cell] = color if state.cells[cell] == color else 1 - color
    state.worst[color], state.worst_reason[color] = judge_full(state, owners)


@jit
def _finish_if_fixed(state: TorusState) -> None:
    result = state.worst[WHITE]
    if result == state.worst[BLACK]:
        finish(state, result, state.worst_reason[BLACK if result == BLACK else WHITE])


@jit
def _may_change_worst(state: TorusState, cell: int, color: int) -> bool:
    """A loop needs 2n stones. Away from the seams, only joining two arcs makes or breaks one."""
    if state.cell_count - state.empty_count < 2 * state.board_size:
        return False
    return bool(state.on_rim[cell]) or popcount(arc_starts(ring_of(state, cell, color))) > 1


@implements(rule_hooks.list_steps, TorusState)
def list_steps(state: TorusState, out: StepList) -> None:
    add_empty_cells(state, out)
    if state.phase == CONTRACT:
        add(out, TAKE)


@implements(rule_hooks.list_stones, TorusState)
def list_stones(state: TorusState, color: int, out: StepList) -> None:
    add_cells_with(state, color, out)


@implements(rule_hooks.put_stone, TorusState)
def put_stone(state: TorusState, cell: int, color: int) -> None:
    occupy(state, cell, color)


@implements(rule_hooks.judge_setup, TorusState)
def judge_setup(state: TorusState) -> None:
    for color in range(2):
        _update_worst(state, color)
    _finish_if_fixed(state)


@implements(rule_hooks.apply_step, TorusState)
def apply_step(state: TorusState, step: int) -> None:
    if step == TAKE:
        state.phase = PLAY
        end_turn(state)
        judge_setup(state)
    elif state.phase == CONTRACT:
        # White stays to move while the players take turns at being White.
        occupy(state, step, WHITE)
        state.swapped ^= 1
    else:
        occupy(state, step, state.color)
        if _may_change_worst(state, step, state.color):
            _update_worst(state, state.color)
            _finish_if_fixed(state)
        end_turn(state)


@implements(rule_hooks.is_bidding, TorusState)
def is_bidding(state: TorusState) -> bool:
    return state.phase == CONTRACT


@implements(rule_hooks.playout, TorusState)
def playout(state: TorusState, spare: StepList) -> int:
    """A fixed result stays fixed, so deal out the cells and judge once."""
    while state.phase == CONTRACT:
        spare.count = 0
        list_steps(state, spare)
        apply_step(state, spare.steps[random_below(state, spare.count)])
    if state.result != ONGOING:
        return state.result
    dealt, owners = scratch(4), scratch(MAX_CELLS)
    random_subset(state, dealt, state.empty_count, (state.empty_count + state.color) >> 1)
    used = 0
    for cell in range(state.cell_count):
        empty = state.cells[cell] == EMPTY
        owners[cell] = (dealt[used >> 6] >> (used & 63)) & 1 if empty else state.cells[cell]
        used += empty
    return judge_full(state, owners)[0]
