"""Optional hooks that make Hex fast. `linkboard check hex` holds them to the plain rules.

Each colour's stones are also kept as *rows* of bits, which run across its direction of travel.
Black's are the board's rows and White's are its columns, so one flood fill serves both colours.
"""

from typing import Annotated

from linkboard.compiler import designed_state
from linkboard.compiler.designed_state import REMEMBERED, DesignedPosition, DesignedState
from linkboard.native import advice, rule_hooks
from linkboard.native.chance import bits_from, random_subset
from linkboard.native.grid import MAX_CELLS, GridPosition, GridState
from linkboard.native.intrinsics import deposit, popcount, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList, implements, position_key
from linkboard.native.structs import I16, Array

BLACK = 0
WHITE = 1

MAX_SIZE = 19
# The flood fill reads one row beyond the last.
_ROWS_AND_SPARE = MAX_SIZE + 1
# A bit for each cell, and the spare word that `bits_from` needs.
_DEALT_WORDS = (MAX_CELLS + 63) // 64 + 1


class HexPosition(GridPosition, DesignedPosition):
    """The stones once more, as rows of bits."""

    slots: Annotated[Array, "i8", REMEMBERED]
    """Hex's rules remember nothing, and a shorter position is quicker to save."""
    rows: Annotated[Array, "i4", 2, MAX_SIZE]
    """Each colour's stones, in its own rows."""
    empty_rows: Annotated[Array, "i4", MAX_SIZE]
    """The empty cells, in Black's rows."""


class HexState(GridState, DesignedState, HexPosition):
    """The board. A cell's code is `row * board_size + column`."""

    history: Annotated[Array, "i8", 1]
    """No position comes round again, so none is ever kept here."""
    board_size: I16
    places: Annotated[Array, "i1", MAX_CELLS, 2]
    """Each cell's row and column, since a division is slow."""


@jit
def _fill_runs(seeds: int, stones: int) -> int:
    """Every unbroken run of one row's stones that holds a seed."""
    # Towards the high bits, the carry of an addition runs to the end of each run.
    filled = seeds | (((stones + seeds) ^ stones) & stones)
    # Towards the low bits, each step doubles the distance covered.
    for shift in (1, 2, 4, 8, 16):
        filled |= stones & (filled >> shift)
        stones &= stones >> shift
    return filled


@inline
def spans(rows: Array, size: int) -> bool:
    """Whether the stones join the first row to the last."""
    reached = scratch(_ROWS_AND_SPARE)
    for index in range(_ROWS_AND_SPARE):
        reached[index] = 0
    reached[0] = rows[0]
    row = 1
    while True:
        above = reached[row - 1]
        below = reached[row + 1]
        touched = above | (above >> 1) | below | (below << 1)
        here = _fill_runs((touched & rows[row]) | reached[row], rows[row])
        if here == 0 or row == size - 1:
            return here != 0
        reached[row] = here
        # A chain may turn back, so the row above is filled again if this one reaches more of it.
        new_above = (here | (here << 1)) & rows[row - 1] & ~above
        row += -1 if new_above else 1


@inline
def _place_in_rows(state: HexState, cell: int, color: int) -> tuple[int, int]:
    """Which of a colour's rows has a cell, and the cell's bit there."""
    row, column = widened(state.places[cell, 0]), widened(state.places[cell, 1])
    if color == BLACK:
        return row, 1 << column
    return column, 1 << row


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
    """Only a stone that joins the mover's sides needs the plain rules to judge it."""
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
    """A connection survives as the board fills, so this deals out the cells and judges once."""
    # There is one bit for each empty cell, set if Black gets it. The mover gets the odd one.
    dealt = scratch(_DEALT_WORDS)
    black_share = (state.empty_count + int(state.color == BLACK)) >> 1
    random_subset(state, dealt, state.empty_count, black_share)
    rows = scratch(MAX_SIZE)
    used = 0
    for row in range(state.board_size):
        empty = state.empty_rows[row]
        rows[row] = state.rows[BLACK, row] | deposit(bits_from(dealt, used), empty)
        used += popcount(empty)
    return BLACK if spans(rows, state.board_size) else WHITE


@implements(rule_hooks.playout_changes_position, HexState)
def playout_changes_position(state: HexState) -> bool:
    return False
