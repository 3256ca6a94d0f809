"""The compiled rules of Hex.

Each colour's stones are also kept as rows of bits that run across its direction of travel.
White's are transposed, so one flood fill serves both.
"""

from typing import Annotated

from linkboard.compiled import contract
from linkboard.compiled.chance import bits_from, random_subset
from linkboard.compiled.contract import StepList, end_turn, finish, implements
from linkboard.compiled.grid import MAX_CELLS, GridPosition, GridState, add_empty_cells, occupy
from linkboard.compiled.intrinsics import deposit, lowest_bit, popcount, scratch
from linkboard.compiled.jit import inline, jit
from linkboard.compiled.structs import I16, Array

MAX_SIZE = 19
_ROWS_AND_SPARE = MAX_SIZE + 1
BLACK, WHITE = 0, 1
BY_CONNECTION = 2


class HexPosition(GridPosition):
    """`rows[color]` for the flood fill, and the empty cells in Black's rows for playouts."""

    rows: Annotated[Array, "i4", 2, MAX_SIZE]
    empty_rows: Annotated[Array, "i4", MAX_SIZE]


class HexState(GridState, HexPosition):
    """A cell's code is `row * size + column`. `pairs` is work space for `bridges`."""

    board_size: I16
    pairs: Annotated[Array, "i2", MAX_CELLS + 1, 3]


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


@implements(contract.list_steps, HexState)
def list_steps(state: HexState, out: StepList) -> None:
    add_empty_cells(state, out)


@implements(contract.list_stones, HexState)
def list_stones(state: HexState, color: int, out: StepList) -> None:
    """From the bits, which is quicker than reading every cell, for batches of games."""
    size, count = state.board_size + 0, out.count + 0
    line_stride, bit_stride = (size, 1) if color == BLACK else (1, size)
    for line in range(size):
        bits = int(state.rows[color, line])
        while bits:
            out.steps[count] = line * line_stride + lowest_bit(bits) * bit_stride
            count += 1
            bits &= bits - 1
    out.count = count


@implements(contract.put_stone, HexState)
def put_stone(state: HexState, cell: int, color: int) -> None:
    occupy(state, cell, color)
    row, column = divmod(cell, state.board_size)
    state.empty_rows[row] ^= 1 << column
    if color == BLACK:
        state.rows[BLACK, row] |= 1 << column
    else:
        state.rows[WHITE, column] |= 1 << row


@jit
def _judge(state: HexState, color: int) -> None:
    if spans(state.rows[color], state.board_size):
        finish(state, color, BY_CONNECTION)


@implements(contract.apply_step, HexState)
def apply_step(state: HexState, step: int) -> None:
    put_stone(state, step, state.color)
    _judge(state, state.color)
    end_turn(state)


@implements(contract.judge_setup, HexState)
def judge_setup(state: HexState) -> None:
    for color in range(2):
        _judge(state, color)


@implements(contract.playout, HexState)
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
