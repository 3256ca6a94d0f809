"""What games that fill a fixed board of hexagons have in common."""

from collections.abc import Sequence
from typing import Annotated

from linkboard.native.jit import jit
from linkboard.native.rule_hooks import Position, State, StepList, hash_stone
from linkboard.native.structs import I16, Array

# A cell holds a colour, 0 or 1, or one of these.
EMPTY = 2
VOID = 3
"""The content of a slot that is not on the board and is nobody's side."""

MAX_CELLS = 361
# Three cells past the largest board stand for what lies beyond an edge. A colour's own side
# reads as a stone of that colour.
FIRST_SIDE = MAX_CELLS
SECOND_SIDE = MAX_CELLS + 1
OFF_BOARD = MAX_CELLS + 2
SLOTS = MAX_CELLS + 3


class GridPosition(Position):
    """The stones on a board of hexagons."""

    empty_count: I16
    cells: Annotated[Array, "i1", SLOTS]


class GridState(State, GridPosition):
    """Each cell's six neighbours, clockwise from the north-west."""

    cell_count: I16
    neighbors: Annotated[Array, "i2", SLOTS, 6]


def lay_out(state: GridState, neighbors: Sequence[Sequence[int]]) -> None:
    """Make `state` an empty board with these neighbours."""
    cell_count = len(neighbors)
    state.cell_count = cell_count
    state.empty_count = cell_count
    state.neighbors[:] = OFF_BOARD
    state.neighbors[:cell_count] = neighbors
    state.cells[:] = VOID
    state.cells[:cell_count] = EMPTY
    state.cells[FIRST_SIDE] = 0
    state.cells[SECOND_SIDE] = 1


@jit
def occupy(state: GridState, cell: int, color: int) -> None:
    """Put a stone on an empty cell."""
    state.cells[cell] = color
    state.empty_count -= 1
    hash_stone(state, cell, color)


@jit
def add_cells_with(state: GridState, content: int, out: StepList) -> None:
    """Append every cell that holds `content`. With a colour, this is `list_stones`."""
    count = out.count
    for cell in range(state.cell_count):
        # Every cell is written, and kept only if it matches. A branch would be mispredicted.
        out.steps[count] = cell
        count += int(state.cells[cell] == content)
    out.count = count


@jit
def add_empty_cells(state: GridState, out: StepList) -> None:
    """Append every empty cell."""
    add_cells_with(state, EMPTY, out)


@jit
def ring_of(state: GridState, cell: int, content: int) -> int:
    """Which neighbours hold `content`, as a ring: six bits, one for each direction."""
    ring = 0
    for direction in range(6):
        neighbor = state.neighbors[cell, direction]
        ring |= int(state.cells[neighbor] == content) << direction
    return ring


@jit
def arc_starts(ring: int) -> int:
    """The first bit of each unbroken run in a ring of six bits. A full ring has none."""
    turned_clockwise = (ring << 1) | (ring >> 5)
    return ring & ~turned_clockwise
