"""The four-move connection: four miradors that are a sound chain, though no link of it is safe.

On the standard board they stand in columns e, j, q and v. They step between two neighbouring
rows, so that three lines of sight cross each wide gap, and no challenge can cut all three. That
holds whichever way the steps go, so long as the first two miradors are in different rows, and the
last two are. The distances count each link by itself, and so cannot see this.
"""

import itertools
from collections.abc import Iterator

from linkboard.catalog.mirador.state import PAD, WHOLE_LINE, WIDTH, MiradorState, line_and_bit
from linkboard.native.intrinsics import popcount, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array
from linkboard.native.vectors import store

NO_FOUR = 5
"""More placements than any four-move connection lacks."""

# The sizes of board on which the connection is looked for.
_SMALLEST = 23
_LARGEST = 27
# Each side has a pair of the miradors. The outer one stands this far from the side.
_FROM_SIDE = 4
# The inner one stands this much further in.
_PAIR_SPACING = 5

_MIRADORS = 4
_SQUARES_OF_A_MIRADOR = 4


def shapes_of_four(size: int) -> Iterator[list[tuple[int, int]]]:
    """Every four-move connection along an axis, as each mirador's line and its bit in that line."""
    if not _SMALLEST <= size <= _LARGEST:
        return
    last_place = size - 2
    near_pair = (_FROM_SIDE, _FROM_SIDE + _PAIR_SPACING)
    far_pair = (last_place - _FROM_SIDE - _PAIR_SPACING, last_place - _FROM_SIDE)
    for line in range(last_place):
        pairs_of_lines = ((line, line + 1), (line + 1, line))
        for near_lines, far_lines in itertools.product(pairs_of_lines, repeat=2):
            yield list(zip(near_lines + far_lines, near_pair + far_pair, strict=True))


@inline
def _own_places(state: MiradorState, color: int, axis: int, own: Array) -> None:
    """Fill `own` with the places of a colour's miradors, in lines of one axis."""
    for line in range(WIDTH):
        own[line] = 0
    for number in range(state.counts[color]):
        line, along = line_and_bit(axis, state.places[color, number])
        own[line] |= 1 << along


@jit
def fewest_for_four(state: MiradorState, color: int, axis: int, lacking: Array) -> int:
    """The fewest placements that finish a four-move connection along an axis, or `NO_FOUR`.

    `lacking` gets the places that all such nearest connections still need, in lines of the axis.
    """
    store(lacking, 0, 0)
    size = widened(state.board_size)
    if not _SMALLEST <= size <= _LARGEST:
        return NO_FOUR
    own = scratch(WIDTH)
    _own_places(state, color, axis, own)

    last_place = size - 2
    near_outer = 1 << _FROM_SIDE
    near_inner = near_outer << _PAIR_SPACING
    far_outer = 1 << (last_place - _FROM_SIDE)
    far_inner = far_outer >> _PAIR_SPACING
    all_four = near_outer | near_inner | far_inner | far_outer

    fewest = NO_FOUR
    for line in range(last_place):
        filled_squares = 0
        for crossed in range(line, line + 3):
            filled = state.filled[0, axis, crossed] | state.filled[1, axis, crossed]
            filled_squares += popcount(filled & WHOLE_LINE)
        # One of each pair stands in this line, and the other in the next: four shapes in all.
        for shape in range(4):
            near = near_inner if shape & 1 else near_outer
            far = far_inner if shape & 2 else far_outer
            lacks_here = (near | far) & ~own[line]
            lacks_next = all_four & ~(near | far) & ~own[line + 1]
            need = popcount(lacks_here | lacks_next)
            closed = lacks_here & ~state.open[color, axis, PAD + line]
            closed |= lacks_next & ~state.open[color, axis, PAD + line + 1]
            # Nothing but the connection's own miradors may lie in its three lines.
            own_squares = _SQUARES_OF_A_MIRADOR * (_MIRADORS - need)
            if not closed and filled_squares == own_squares and need <= fewest:
                if need < fewest:
                    store(lacking, 0, 0)
                fewest = need
                lacking[line] |= lacks_here
                lacking[line + 1] |= lacks_next
    return fewest
