"""Chains that are as good as made: every gap has two empty cells of its own to be mended in."""

from linkboard.catalog.hex.speed import BLACK, HexState
from linkboard.native.grid import EMPTY, MAX_CELLS
from linkboard.native.intrinsics import lowest_bit, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array

_NONE = _UNSEEN = -1


@jit
def _cell_at(state: HexState, color: int, line: int, along: int) -> int:
    return line * state.board_size + along if color == BLACK else along * state.board_size + line


@jit
def _mask(one: int, other: int) -> int:
    """Two cells as bits. On a large board cells share bits, which only hides some chains."""
    return 0 if one == _NONE else 1 << one % 63 | 1 << other % 63


@inline
def _anchor(state: HexState, color: int, far: bool, line: int, along: int) -> tuple[bool, int, int]:
    """Whether a stone holds a side, and by which two cells if it is one line away."""
    edge = state.board_size - 1 if far else 0
    beside = along - 1 if far else along + 1
    if abs(line - edge) != 1 or not 0 <= beside < state.board_size:
        return line == edge, _NONE, _NONE
    one, other = _cell_at(state, color, edge, along), _cell_at(state, color, edge, beside)
    return state.cells[one] == EMPTY and state.cells[other] == EMPTY, one, other


@inline
def _start(state: HexState, color: int, queue: Array, used: Array) -> int:
    """Queue the stones that hold the near side."""
    for cell in range(state.cell_count):
        used[cell] = _UNSEEN
    found = 0
    for line in range(2):
        stones = int(state.rows[color, line])
        while stones:
            holds, one, other = _anchor(state, color, False, line, lowest_bit(stones))
            if holds:
                stone = queue[found] = _cell_at(state, color, line, lowest_bit(stones))
                used[stone] = _mask(one, other)
                found += 1
            stones &= stones - 1
    return found


@inline
def _reach(state: HexState, stone: int, queue: Array, used: Array, found: int) -> int:
    """Queue the friends that a stone touches or has a free bridge to."""
    for direction in range(6):
        near = one = widened(state.neighbors[stone, direction])
        other = widened(state.neighbors[stone, (direction + 1) % 6])
        if state.cells[one] == EMPTY and state.cells[other] == EMPTY:
            near = widened(state.neighbors[one, (direction + 1) % 6])
        else:
            one = other = _NONE
        is_new = (
            near < MAX_CELLS and state.cells[near] == state.cells[stone] and used[near] == _UNSEEN
        )
        if is_new and not used[stone] & _mask(one, other):
            queue[found], used[near] = near, used[stone] | _mask(one, other)
            found += 1
    return found


@jit
def has_bridged_chain(state: HexState, color: int) -> bool:
    """Whether stones and bridges with no cell in common join the colour's sides."""
    for line in range(state.board_size - 1):
        if state.rows[color, line] | state.rows[color, line + 1] == 0:
            return False
    queue, used = scratch(MAX_CELLS), scratch(MAX_CELLS)
    done, found = 0, _start(state, color, queue, used)
    while done < found:
        stone = queue[done]
        row, column = divmod(stone, state.board_size)
        line, along = (row, column) if color == BLACK else (column, row)
        holds, one, other = _anchor(state, color, True, line, along)
        if holds and not used[stone] & _mask(one, other):
            return True
        done, found = done + 1, _reach(state, stone, queue, used, found)
    return False
