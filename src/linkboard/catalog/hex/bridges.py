"""Chains that are as good as made, because every gap in them is a bridge.

A *bridge* joins two stones, or a stone and a side, by two empty cells that touch both. If the
opponent takes one of the cells, the owner takes the other. So a chain of stones and bridges wins,
so long as no two of its bridges share a cell.

The search is breadth first from the near side. For each stone it keeps only the first way found,
so it may miss a chain, but it never reports a false one.
"""

from linkboard.catalog.hex.speed import BLACK, HexState
from linkboard.native.grid import EMPTY, MAX_CELLS
from linkboard.native.intrinsics import lowest_bit, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array

# A *carrier* is the set of empty cells that some bridges need, as one positive word. On a large
# board several cells share a bit, which can only hide a chain.
_CARRIER_BITS = 63
_NO_CELLS = 0
_NO_WAY = -1


@jit
def _cell_at(state: HexState, color: int, row: int, along: int) -> int:
    """The code of a cell, from its place in one colour's rows."""
    if color == BLACK:
        return row * state.board_size + along
    return along * state.board_size + row


@jit
def _carrier_of(one: int, other: int) -> int:
    """The carrier of the bridge over two cells."""
    return (1 << (one % _CARRIER_BITS)) | (1 << (other % _CARRIER_BITS))


@inline
def _way_to_side(state: HexState, color: int, side_row: int, row: int, along: int) -> int:
    """The carrier by which a stone holds the side at `side_row`, or `_NO_WAY`."""
    if row == side_row:
        return _NO_CELLS
    # The board leans, so the second cell lies one way on the near side and the other on the far.
    beside = along + 1 if side_row == 0 else along - 1
    if abs(row - side_row) != 1 or not 0 <= beside < state.board_size:
        return _NO_WAY
    one = _cell_at(state, color, side_row, along)
    other = _cell_at(state, color, side_row, beside)
    if state.cells[one] == EMPTY and state.cells[other] == EMPTY:
        return _carrier_of(one, other)
    return _NO_WAY


@inline
def _queue_near_side(state: HexState, color: int, queue: Array, carriers: Array) -> int:
    """Queue the stones that hold the near side. Returns the length of the queue."""
    for cell in range(state.cell_count):
        carriers[cell] = _NO_WAY
    queued = 0
    for row in range(2):
        stones = int(state.rows[color, row])
        while stones:
            along = lowest_bit(stones)
            carrier = _way_to_side(state, color, 0, row, along)
            if carrier != _NO_WAY:
                stone = _cell_at(state, color, row, along)
                carriers[stone] = carrier
                queue[queued] = stone
                queued += 1
            stones &= stones - 1
    return queued


@inline
def _queue_friends(state: HexState, stone: int, queue: Array, carriers: Array, queued: int) -> int:
    """Queue the friends that a stone touches or has a free bridge to. Returns the new length."""
    for direction in range(6):
        next_direction = (direction + 1) % 6
        one = widened(state.neighbors[stone, direction])
        other = widened(state.neighbors[stone, next_direction])
        is_bridge = state.cells[one] == EMPTY and state.cells[other] == EMPTY
        reached = widened(state.neighbors[one, next_direction]) if is_bridge else one
        is_friend = reached < MAX_CELLS and state.cells[reached] == state.cells[stone]
        if is_friend and carriers[reached] == _NO_WAY:
            carrier = _carrier_of(one, other) if is_bridge else _NO_CELLS
            if (carriers[stone] & carrier) == 0:
                carriers[reached] = carriers[stone] | carrier
                queue[queued] = reached
                queued += 1
    return queued


@jit
def has_bridged_chain(state: HexState, color: int) -> bool:
    """Whether stones, and bridges with no cell in common, join the colour's sides."""
    last_row = state.board_size - 1
    # No bridge crosses two empty rows.
    for row in range(last_row):
        if (state.rows[color, row] | state.rows[color, row + 1]) == 0:
            return False

    queue = scratch(MAX_CELLS)
    # For each stone, the carrier of the whole way to it from the near side.
    carriers = scratch(MAX_CELLS)
    queued = _queue_near_side(state, color, queue, carriers)
    done = 0
    while done < queued:
        stone = queue[done]
        done += 1
        row, along = divmod(stone, state.board_size)
        if color != BLACK:
            row, along = along, row
        carrier = _way_to_side(state, color, last_row, row, along)
        if carrier != _NO_WAY and (carriers[stone] & carrier) == 0:
            return True
        queued = _queue_friends(state, stone, queue, carriers, queued)
    return False
