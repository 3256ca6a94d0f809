"""The compiled rules of the torus game.

Copies of the board tile the plane, and a *trip* is the way from one copy to another. A group of
stones has a loop if a walk over it can reach one cell in two different copies. The trip between
those copies is the kind of the loop.

A full board is judged from White's stones alone. If they wrap in one direction, Black's wrap in
the same one. If they wrap in two, Black's do not wrap. If they do not wrap, Black's wrap in every
direction.

The game ends as soon as its result is fixed. So the position keeps each colour's worst result,
which is the one that it gets if every empty cell goes to the other colour.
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

WHITE = 0
BLACK = 1

BY_LOOP = 2
BY_WEST = 3

CONTRACT = 2
"""The opening phase of the chicken rules. Its number shows in observations, so it cannot change."""

MAX_CELLS = 192
"""The cells of a board of size 8."""
_DEALT_WORDS = MAX_CELLS // 64 + 1

# A trip is one number, so that trips add up. That of `a` copies to the south-east and `b` to the
# south-west is `a * NW_SE + b * NE_SW`.
NW_SE = 1024
NE_SW = 1
N_S = NW_SE + NE_SW
# A group's loops are told by their trip, taken as positive, or by one of these.
NO_LOOP = 0
EVERY_LOOP = -1

# A walk marks each cell with the trip that reached it, or with one of these larger numbers.
_UNSEEN = 1 << 30
_OTHER_COLOR = 1 << 31

# Which seams a walk may cross.
_EVERY_SEAM = True
_NO_SLANTED_SEAM = False


class TorusPosition(GridPosition):
    """The stones, and what they have earned each colour so far."""

    worst: Annotated[Array, "i1", 2]
    """For each colour, the result if the other colour got every empty cell."""
    worst_reason: Annotated[Array, "i1", 2]


class TorusState(GridState, TorusPosition):
    """The board's seams, and which rules are in force."""

    board_size: I16
    chicken: Flag
    decisive: Flag
    trips: Annotated[Array, "i2", MAX_CELLS, 6]
    """The trip from each cell to each of its neighbours. It is 0 unless a seam lies between."""
    on_rim: Annotated[Array, "i1", MAX_CELLS]
    """Whether a cell has a neighbour across a seam."""


@inline
def _walk(state: TorusState, marks: Array, start: int, crosses_slanted_seams: bool) -> int:
    """Walk over one group, breadth first. Returns its loops' trip, `NO_LOOP` or `EVERY_LOOP`.

    Loops that all run the same way have the same trip. So two trips that differ mean every loop.
    """
    queue = scratch(SLOTS)
    loops = scratch(3)
    queue[0] = start
    marks[start] = 0
    done = 0
    queued = 1
    least_loop = _UNSEEN
    greatest_loop = NO_LOOP
    while done < queued:
        cell = queue[done]
        done += 1
        trip_here = marks[cell]
        # This has no branches, which on a random board the processor could not predict. Every
        # neighbour is written to the queue, and the queue grows only if that neighbour is new.
        for direction in range(6):
            near = state.neighbors[cell, direction]
            crossing = state.trips[cell, direction]
            mark = marks[near]
            may_cross = crosses_slanted_seams | (crossing == 0) | (abs(crossing) == N_S)
            is_new = may_cross & (mark == _UNSEEN)
            queue[queued] = near
            queued += int(is_new)
            marks[near] = trip_here + crossing if is_new else mark
            # Each pair of neighbours comes up twice, and once is enough to find a loop.
            if direction < 3:
                was_reached = may_cross & (mark < _UNSEEN)
                loops[direction] = abs(trip_here + crossing - mark) if was_reached else NO_LOOP
        # Comparing these after all the stores, and not between them, makes playouts a tenth faster.
        for direction in range(3):
            loop = loops[direction]
            greatest_loop = max(greatest_loop, loop)
            least_loop = min(least_loop, _UNSEEN if loop == NO_LOOP else loop)
    return EVERY_LOOP if least_loop < greatest_loop else greatest_loop


@jit
def _mark_stones(state: TorusState, owners: Array, color: int, marks: Array) -> None:
    """Prepare `marks` for walks over one colour's stones."""
    for cell in range(state.cell_count):
        marks[cell] = _UNSEEN if owners[cell] == color else _OTHER_COLOR


@jit
def _white_loop(state: TorusState, owners: Array) -> int:
    """The trip of White's loops, `NO_LOOP` or `EVERY_LOOP`."""
    marks = scratch(MAX_CELLS)
    _mark_stones(state, owners, WHITE, marks)
    for cell in range(state.cell_count):
        # Every loop crosses a seam, so it has a cell on the rim.
        if state.on_rim[cell] and marks[cell] == _UNSEEN:
            loop = _walk(state, marks, cell, _EVERY_SEAM)
            if loop != NO_LOOP:
                return loop
    return NO_LOOP


@jit
def _most_westerly(state: TorusState, owners: Array) -> int:
    """The owner of the most westerly loop that crosses no slanted seam, or `DRAWN` if none does.

    Every such loop passes through the top row, so that row is read from the west.
    """
    marks = scratch(MAX_CELLS)
    for cell in range(state.board_size):
        if cell == 0 or owners[cell] != owners[cell - 1]:
            _mark_stones(state, owners, owners[cell], marks)
            if _walk(state, marks, cell, _NO_SLANTED_SEAM) != NO_LOOP:
                return int(owners[cell])
    return DRAWN


@jit
def _white_has_inner_loop(state: TorusState, owners: Array) -> bool:
    """Whether White has a loop that crosses no slanted seam. Any such loop meets the top row."""
    marks = scratch(MAX_CELLS)
    _mark_stones(state, owners, WHITE, marks)
    for cell in range(state.board_size):
        if marks[cell] == _UNSEEN and _walk(state, marks, cell, _NO_SLANTED_SEAM) != NO_LOOP:
            return True
    return False


@jit
def judge_full(state: TorusState, owners: Array) -> tuple[int, int]:
    """The result of a full board on which each cell has the colour in `owners`, and its reason."""
    loop = _white_loop(state, owners)
    whites_goal = N_S if state.chicken else NW_SE
    if loop in (EVERY_LOOP, whites_goal):
        return WHITE, BY_LOOP
    if state.decisive:
        is_whites = loop == N_S and _white_has_inner_loop(state, owners)
        return WHITE if is_whites else BLACK, BY_LOOP
    # A loop from north-west to south-east gets this far only under the chicken rules.
    if loop in (NO_LOOP, NE_SW, NW_SE):
        return BLACK, BY_LOOP
    if loop == N_S:
        winner = _most_westerly(state, owners)
        if winner != DRAWN:
            return winner, BY_WEST
    return DRAWN, BY_DRAW


@jit
def _update_worst(state: TorusState, color: int) -> None:
    owners = scratch(MAX_CELLS)
    for cell in range(state.cell_count):
        owners[cell] = color if state.cells[cell] == color else 1 - color
    result, reason = judge_full(state, owners)
    state.worst[color] = result
    state.worst_reason[color] = reason


@jit
def _finish_if_fixed(state: TorusState) -> None:
    """End the game if it comes to the same result whichever colour gets the empty cells."""
    result = state.worst[WHITE]
    if result == state.worst[BLACK]:
        # The reason is the one that the winner has earned with its own stones.
        earner = BLACK if result == BLACK else WHITE
        finish(state, result, state.worst_reason[earner])


@jit
def _may_change_worst(state: TorusState, cell: int, color: int) -> bool:
    """A quick test of whether the stone just placed could have made or broken a loop.

    A loop needs twice the board's size in stones. Away from the seams, a stone changes no loop
    unless it joins two separate arcs of its neighbours.
    """
    stones = state.cell_count - state.empty_count
    if stones < 2 * state.board_size:
        return False
    if state.on_rim[cell]:
        return True
    return popcount(arc_starts(ring_of(state, cell, color))) > 1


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
        # Nothing was judged during the contract, so its stones are judged now, like a setup's.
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
    """A fixed result stays fixed, so this deals out all the empty cells and judges once."""
    while state.phase == CONTRACT:
        spare.count = 0
        list_steps(state, spare)
        apply_step(state, spare.steps[random_below(state, spare.count)])
    if state.result != ONGOING:
        return state.result

    # There is one bit for each empty cell, and it is the colour that gets the cell. The mover gets
    # the odd one.
    dealt = scratch(_DEALT_WORDS)
    black_share = (state.empty_count + int(state.color == BLACK)) >> 1
    random_subset(state, dealt, state.empty_count, black_share)
    owners = scratch(MAX_CELLS)
    used = 0
    for cell in range(state.cell_count):
        is_empty = state.cells[cell] == EMPTY
        dealt_color = (dealt[used >> 6] >> (used & 63)) & 1
        owners[cell] = dealt_color if is_empty else state.cells[cell]
        used += int(is_empty)
    result, _reason = judge_full(state, owners)
    return result
