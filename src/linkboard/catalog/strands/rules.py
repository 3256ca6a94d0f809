"""The compiled rules of Strands, on any board of numbered hexagons. Tangle uses them too.

A turn's first stone fixes a kind of cell, and the turn covers such cells, up to their number. In
Strands a kind is all the cells with one number. Tangle's pattern mode has smaller kinds. On the
full board the colours compare their largest groups, then their next largest, and so on.
"""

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

BLACK = 0
WHITE = 1

BY_GROUPS = 2

OPENING = 1
"""The phase of Black's single first stone. Its number shows in observations, and cannot change."""
OPENING_NUMBER = 2
"""The number that the opening stone must cover. Its cells are always one kind, with that code."""

MAX_CELLS = 271
"""The cells of a hexagon of side 10."""
NUMBERS = 10
"""Cells are numbered from 1 to 9, so a table by number has this many entries."""
KINDS = 13
"""Kinds have codes from 1 to 12, so a table by kind has this many entries."""
NO_KIND = 0
SET_BITS = 128
"""A board with fewer cells than this also keeps each colour's stones as two words of bits."""


class StrandsPosition(GridPosition):
    """The stones, and how far the turn has got."""

    kind: I8
    """The kind that this turn covers, or `NO_KIND` before its first stone."""
    stones_left: I8
    """How many more stones this turn may place."""
    empty_with: Annotated[Array, "i2", KINDS]
    """How many empty cells there are of each kind."""
    sets: Annotated[Array, "i8", 2, 2]
    """Each colour's stones as a low and a high word, for playouts. See `SET_BITS`."""


class StrandsState(GridState, StrandsPosition):
    """The board's kinds of cell, and tables of its cells by kind."""

    exact: Flag
    """Whether a turn must place all the stones that it can, and so has no `end`."""
    by_patterns: Flag
    """Whether some cells with one number are of different kinds."""
    kinds: Annotated[Array, "i1", MAX_CELLS]
    number_of: Annotated[Array, "i1", KINDS]
    """The number on the cells of each kind. It is 0 for `NO_KIND`."""
    by_kind: Annotated[Array, "i2", MAX_CELLS]
    """The cells, sorted by their kinds."""
    first_with: Annotated[Array, "i2", KINDS + 1]
    """The cells of kind k are `by_kind[first_with[k] : first_with[k + 1]]`."""
    bit_of: Annotated[Array, "i2", MAX_CELLS]
    """Each cell's bit in a set, which is its index in `by_kind`."""
    touching: Annotated[Array, "i8", SET_BITS, 2]
    """For each bit, the set of that cell's neighbours."""


@inline
def _remove_group(state: StrandsState, owners: Array, start: int) -> int:
    """Set every cell of the group at `start` to `VOID`, and return the group's size."""
    color = owners[start]
    owners[start] = VOID
    queue = scratch(SLOTS)
    queue[0] = start
    done = 0
    queued = 1
    while done < queued:
        cell = queue[done]
        done += 1
        # This has no branches, which on a random board the processor could not predict. Every
        # neighbour is written to the queue, and the queue grows only if that neighbour joins.
        for direction in range(6):
            near = state.neighbors[cell, direction]
            joins = owners[near] == color
            queue[queued] = near
            queued += int(joins)
            owners[near] = VOID if joins else owners[near]
    return queued


@jit
def compare_groups(state: StrandsState, empty_as: int) -> tuple[int, int]:
    """The winner, or `DRAWN`, and by how much Black's largest group exceeds White's.

    Empty cells count as the colour `empty_as`, or as nobody's if that is `VOID`.
    """
    owners = scratch(SLOTS)
    owners[OFF_BOARD] = VOID
    # For each size, how many more groups of it Black has than White.
    surplus = scratch(SLOTS)
    for cell in range(state.cell_count):
        owners[cell] = empty_as if state.cells[cell] == EMPTY else state.cells[cell]
        surplus[cell + 1] = 0

    largest = scratch(2)
    largest[BLACK] = 0
    largest[WHITE] = 0
    for cell in range(state.cell_count):
        color = owners[cell]
        if color != VOID:
            size = _remove_group(state, owners, cell)
            surplus[size] += 1 if color == BLACK else -1
            largest[color] = max(largest[color], size)

    for size in range(max(largest[BLACK], largest[WHITE]), 0, -1):
        if surplus[size] != 0:
            winner = BLACK if surplus[size] > 0 else WHITE
            return winner, largest[BLACK] - largest[WHITE]
    return DRAWN, 0


@implements(rule_hooks.list_steps, StrandsState)
def list_steps(state: StrandsState, out: StepList) -> None:
    kind = OPENING_NUMBER if state.phase == OPENING else state.kind
    if kind == NO_KIND:
        add_empty_cells(state, out)
        return
    for index in range(state.first_with[kind], state.first_with[kind + 1]):
        cell = state.by_kind[index]
        if state.cells[cell] == EMPTY:
            add(out, cell)
    if state.kind != NO_KIND and not state.exact:
        add(out, END)


@implements(rule_hooks.list_stones, StrandsState)
def list_stones(state: StrandsState, color: int, out: StepList) -> None:
    add_cells_with(state, color, out)


@implements(rule_hooks.put_stone, StrandsState)
def put_stone(state: StrandsState, cell: int, color: int) -> None:
    occupy(state, cell, color)
    state.empty_with[state.kinds[cell]] -= 1
    # On a board too large for the sets, the bits wrap round, and nothing reads them.
    bit = state.bit_of[cell]
    word = (bit >> 6) & 1
    state.sets[color, word] |= 1 << (bit & 63)


@implements(rule_hooks.judge_setup, StrandsState)
def judge(state: StrandsState) -> None:
    """End the game if the board is full."""
    if state.empty_count == 0:
        winner, _margin = compare_groups(state, VOID)
        finish(state, winner, BY_DRAW if winner == DRAWN else BY_GROUPS)


@implements(rule_hooks.apply_step, StrandsState)
def apply_step(state: StrandsState, step: int) -> None:
    if step != END:
        if state.kind == NO_KIND:
            state.kind = state.kinds[step]
            state.stones_left = 1 if state.phase == OPENING else state.number_of[state.kind]
        put_stone(state, step, state.color)
        state.stones_left = min(state.stones_left - 1, state.empty_with[state.kind])
        judge(state)
    if step == END or state.stones_left == 0:
        state.kind = NO_KIND
        state.stones_left = 0
        state.phase = PLAY
        end_turn(state)


@implements(rule_hooks.turn_key, StrandsState)
def turn_key(state: StrandsState) -> int:
    return state.kind * NUMBERS + state.stones_left
