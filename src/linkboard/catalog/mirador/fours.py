"""The four-move connection, which distances alone misjudge.

Its miradors step between two neighbouring lines, so that three lines of sight cross each wide
gap, and no challenge can cut all three. That holds whichever way the steps go, so long as the
first two differ and the last two do.
"""

from linkboard.catalog.mirador.state import PAD, WIDTH, MiradorState, line_and_bit
from linkboard.native.intrinsics import popcount, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array
from linkboard.native.vectors import store

NO_FOUR = 5
_SMALLEST, _LARGEST = 23, 27
_SQUARES = (1 << WIDTH) - 1


@inline
def _own_places(state: MiradorState, color: int, axis: int, own: Array) -> None:
    for line in range(WIDTH):
        own[line] = 0
    for number in range(state.counts[color]):
        line, along = line_and_bit(axis, state.places[color, number])
        own[line] |= 1 << along


@jit
def fewest_for_four(state: MiradorState, color: int, axis: int, lacking: Array) -> int:
    """The fewest placements that finish one, or `NO_FOUR`.

    `lacking` gets the places that those with so few still need, as lines along the axis.
    """
    size, fewest, own = widened(state.board_size), NO_FOUR, scratch(WIDTH)
    store(lacking, 0, 0)
    if not _SMALLEST <= size <= _LARGEST:
        return NO_FOUR
    _own_places(state, color, axis, own)
    every = 1 << 4 | 1 << 9 | 1 << size - 11 | 1 << size - 6
    for line in range(size - 2):
        squares = 0
        for crossed in range(line, line + 3):
            squares += popcount(
                (state.filled[0, axis, crossed] | state.filled[1, axis, crossed]) & _SQUARES
            )
        for shape in range(4):
            low = 1 << 4 + 5 * (shape & 1) | 1 << size - 6 - 5 * (shape >> 1)
            lacks_low, lacks_high = low & ~own[line], every & ~low & ~own[line + 1]
            need = popcount(lacks_low | lacks_high)
            closed = lacks_low & ~state.open[color, axis, PAD + line]
            closed |= lacks_high & ~state.open[color, axis, PAD + line + 1]
            if not closed and squares == 4 * (4 - need) and need <= fewest:
                if need < fewest:
                    store(lacking, 0, 0)
                fewest = need
                lacking[line] |= lacks_low
                lacking[line + 1] |= lacks_high
    return fewest
