"""Optional hooks that make Hex fast. `linkboard check hex` holds them to the plain rules.

Each colour's stones are also kept as rows of bits that run across its direction of travel.
White's are transposed, so one flood fill serves both.
"""

from typing import Annotated

from linkboard.compiler import designed_state
from linkboard.compiler.designed_state import DesignedPosition, DesignedState
from linkboard.native import advice, rule_hooks
from linkboard.native.chance import bits_from, random_subset
from linkboard.native.grid import MAX_CELLS, GridPosition, GridState
from linkboard.native.intrinsics import deposit, popcount, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList, implements, position_key
from linkboard.native.structs import I16, Array

MAX_SIZE = 19
_ROWS_AND_SPARE = MAX_SIZE + 1
BLACK, WHITE = 0, 1


class HexPosition(GridPosition, DesignedPosition):
    """`rows[color]` for the flood fill, and the empty cells in Black's rows for playouts."""

    rows: Annotated[Array, "i4", 2, MAX_SIZE]
    empty_rows: Annotated[Array, "i4", MAX_SIZE]


class HexState(GridState, DesignedState, HexPosition):
    """A cell's code is `row * size + column`."""

    board_size: I16
    places: Annotated[Array, "i1", MAX_CELLS, 2]
    """Each cell's row and column, since a division is slow."""


@jit
def _fill_runs(seeds: int, row: int) -> int:
    """Every run of `row` that holds a seed. A carry fills upward, and doubling downward."""
    filled = seeds | ((row + seeds) ^ row) & row
    for shift in (1, 2, 4, 8, 16):
        filled |= row & filled >> shift
        row &= row >> shift
    return filled


@inline
def spans(rows: Array, size: int) -> bool:
    """Whether the stones join the first row to the last."""
    reached = scratch(_ROWS_AND_SPARE)
    for index in range(_ROWS_AND_SPARE):
        reached[index] = 0
    reached[0] = rows[0]
    at = 1
    while True:
        above, below = reached[at - 1], reached[at + 1]
        seeds = (above | above >> 1 | below | below << 1) & rows[at]
        here = _fill_runs(seeds | reached[at], rows[at])
        if here == 0 or at == size - 1:
            return here != 0
        reached[at] = here
        # A chain may turn back, so the row above is read again when this one has news for it.
        at += -1 if (here | here << 1) & rows[at - 1] & ~above else 1


@inline
def _place_in_rows(state: HexState, cell: int, color: int) -> tuple[int, int]:
    """Which of the colour's rows has a cell, and its bit there."""
    row, column = widened(state.places[cell, 0]), widened(state.places[cell, 1])
    return (row, 1 << column) if color == BLACK else (column, 1 << row)


@implements(designed_state.note_stone, HexState)
def note_stone(state: HexState, cell: int, color: int) -> None:
    state.cells[cell] = color
    state.empty_count -= 1
    row, bit = _place_in_rows(state, cell, BLACK)
    state.empty_rows[row] ^= bit
    row, bit = _place_in_rows(state, cell, color)
    state.rows[color, row] |= bit


@implements(designed_state.is_quiet, HexState)
def is_quiet(state: HexState, step: int) -> bool:
    rows = state.rows[state.color]
    row, bit = _place_in_rows(state, step, state.color)
    rows[row] ^= bit
    wins = spans(rows, state.board_size)
    rows[row] ^= bit
    return not wins


@implements(advice.search_key, HexState)
def search_key(state: HexState) -> int:
    return position_key(state)


@implements(rule_hooks.playout, HexState)
def playout(state: HexState, spare: StepList) -> int:
    """A connection survives the filling of the board, so deal out the cells and judge once."""
    dealt, rows = scratch(7), scratch(MAX_SIZE)
    share = (state.empty_count + int(state.color == BLACK)) >> 1
    random_subset(state, dealt, state.empty_count, share)
    used = 0
    for row in range(state.board_size):
        empty = state.empty_rows[row]
        rows[row] = state.rows[BLACK, row] | deposit(bits_from(dealt, used), empty)
        used += popcount(empty)
    return BLACK if spans(rows, state.board_size) else WHITE


@implements(rule_hooks.playout_changes_position, HexState)
def playout_changes_position(state: HexState) -> bool:
    return False
