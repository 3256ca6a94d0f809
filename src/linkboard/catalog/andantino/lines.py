"""Andantino's first way to win: five tiles in a straight line.

A cell's entry in the grid tells of the cell and of its six neighbours. So two entries tell of the
next four cells in any direction: the cell's own tells of the first, and the third cell's tells of
the second, the third and the fourth.
"""

from linkboard.catalog.andantino.field import (
    FULL_RING,
    IN_BOTH_RINGS,
    OFFSETS,
    RING_BITS,
    TILE_BIT,
    AndantinoState,
    entry_at,
    ring_in,
)
from linkboard.native.intrinsics import popcount
from linkboard.native.jit import inline, jit

# A *window* is a line of five cells. These are the five that pass through a tile on one axis, as
# masks over `_line_through`. Each has some cells on one side of the tile and the rest on the other.
_WINDOWS = (0b1111_0000, 0b0111_0001, 0b0011_0011, 0b0001_0111, 0b0000_1111)


@inline
def _four_from(state: AndantinoState, cell: int, direction: int, color: int) -> int:
    """Which of the next four cells in a direction hold the colour, nearest in the lowest bit."""
    onward = RING_BITS * color + direction
    back = RING_BITS * color + (direction + 3) % 6
    third_entry = entry_at(state, cell + 3 * OFFSETS[direction])
    first = (entry_at(state, cell) >> onward) & 1
    second = (third_entry >> back) & 1
    third = (third_entry >> (TILE_BIT + color)) & 1
    fourth = (third_entry >> onward) & 1
    return first | (second << 1) | (third << 2) | (fourth << 3)


@inline
def _line_through(state: AndantinoState, cell: int, axis: int, color: int) -> int:
    """A colour's tiles within four cells on one axis: four bits for each way."""
    one_way = _four_from(state, cell, axis, color)
    other_way = _four_from(state, cell, axis + 3, color)
    return one_way | (other_way << 4)


@jit
def _opposite(directions: int) -> int:
    """A ring turned through half a circle."""
    return ((directions >> 3) | (directions << 3)) & FULL_RING


@inline
def makes_line(state: AndantinoState, cell: int, color: int) -> bool:
    """Whether a tile on this cell is part of five in a line. It looks in all directions at once."""
    seconds = 0
    thirds = 0
    fourths = 0
    for direction in range(6):
        third_entry = entry_at(state, cell + 3 * OFFSETS[direction])
        back = (direction + 3) % 6
        seconds |= third_entry & (IN_BOTH_RINGS << back)
        thirds |= ((third_entry >> (TILE_BIT + color)) & 1) << direction
        fourths |= third_entry & (IN_BOTH_RINGS << direction)

    # Each of these is the ring of directions in which at least so many friends follow the cell.
    one = ring_in(entry_at(state, cell), color)
    two = one & _opposite(ring_in(seconds, color))
    three = two & thirds
    four = three & ring_in(fourths, color)
    return (four | (three & _opposite(one)) | (two & _opposite(two))) != 0


@inline
def count_windows(state: AndantinoState, cell: int, color: int) -> None:
    """Update `state.windows` for a tile that is about to be laid.

    The tile adds to each window that has no enemy in it, and spoils each that has only enemies.
    The truths are added as numbers, since the processor could not predict branches on them.
    """
    for axis in range(3):
        own_tiles = _line_through(state, cell, axis, color)
        enemy_tiles = _line_through(state, cell, axis, 1 - color)
        for window in _WINDOWS:
            friends = popcount(own_tiles & window)
            enemies = popcount(enemy_tiles & window)
            was_own = (enemies == 0) & (friends > 0)
            was_enemys = (friends == 0) & (enemies > 0)
            state.windows[color, friends] -= int(was_own)
            state.windows[color, friends + 1] += int(enemies == 0)
            state.windows[1 - color, enemies] -= int(was_enemys)
