"""Mirador's records, and the placing of one mirador.

A place is a mirador's bottom-left square, coded `32 * row + column`. Every set of squares or
places is kept twice, as rows of bits (axis 0) and as columns (axis 1), so that one piece of code
handles lines of sight in both directions.
"""

from typing import Annotated

from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import Position, State, hash_stone
from linkboard.native.structs import I8, I16, I32, I64, Array, Flag, Records

CHALLENGE = 3
"""The phase's number shows in observations, so it cannot change."""

WIDTH = 32
PLACES = WIDTH * WIDTH
WITH_DECLARE = PLACES
"""Added to a place's code for the step that places and then declares."""

MAX_MIRADORS = 160
"""More than one colour can fit: each takes at least 7 of the 33 × 33 squares that it guards."""
MAX_LINES = 8 * MAX_MIRADORS

PAD = 2
"""Spare lines at each end of a set of places, so that closing a neighbourhood needs no test."""
PADDED = WIDTH + 2 * PAD

SET_WORDS = WIDTH // 2
"""The scratch space of a set of places, as rows of 32 bits with no padding."""

FAR = 16
"""The longest distance that is told apart from having no way at all."""

# In the graph of a colour's connections, the sides come first: left, right, bottom and top.
SIDES = 4
MAX_NODES = SIDES + MAX_MIRADORS


class MiradorPosition(Position):
    """`open[color]` is where a colour may place, and `filled[color]` the squares that it covers."""

    passes: I8
    counts: Annotated[Array, "i2", 2]
    open: Annotated[Array, "i4", 2, 2, PADDED]
    filled: Annotated[Array, "i4", 2, 2, WIDTH]
    places: Annotated[Array, "i2", 2, MAX_MIRADORS]


class Line:
    """A line of sight between two nodes, over the squares `gap` of one row or column."""

    first: I16
    second: I16
    axis: I8
    index: I8
    gap: I32


class Trial:
    """One level of the referee's search: the challenge so far, and the chain that it must cut."""

    open: Annotated[Array, "i4", 2, PADDED]
    untried: Annotated[Array, "i4", 2, PADDED]
    blocked: Annotated[Array, "i4", 2, PADDED]
    chain_length: I16
    chain: Annotated[Array, "i2", MAX_NODES]


class Terrain:
    """One colour's view of the board for measuring distances, as rows of bits.

    `across` and `upward` mark where the other colour could cut a line in each direction.
    `from_sides` has, for each side, the places one free link from it and those one risky link.
    """

    empty: Annotated[Array, "i4", WIDTH]
    across: Annotated[Array, "i4", WIDTH]
    upward: Annotated[Array, "i4", WIDTH]
    open: Annotated[Array, "i4", WIDTH]
    own: Annotated[Array, "i4", WIDTH]
    from_sides: Annotated[Array, "i4", 2 * SIDES, WIDTH]


class MiradorState(State, MiradorPosition):
    """`edges` is where a line from each side starts. Everything after it is work space."""

    board_size: I8
    squares: Annotated[Array, "i4", WIDTH]
    edges: Annotated[Array, "i4", SIDES, WIDTH]
    terrain: Terrain
    gaps_key: I64
    layers: Annotated[Array, "i4", 2, 2, 2, FAR + 4, WIDTH]
    lengths: Annotated[Array, "i1", 2, 2]
    gaps: Annotated[Array, "i1", 2, 2]
    fours: Annotated[Array, "i1", 2, 2]
    four_places: Annotated[Array, "i4", 2, 2, WIDTH]
    spare_places: Annotated[Array, "i4", WIDTH]
    line_count: I16
    lines: Annotated[Records[Line], Line, MAX_LINES]
    node_at: Annotated[Array, "i2", PLACES]
    from_far_end: Flag
    most_cutters: I16
    trials_left: I64
    refutation_length: I16
    refutation: Annotated[Array, "i2", MAX_MIRADORS]
    trials: Annotated[Records[Trial], Trial, MAX_MIRADORS + 1]
    playout_start: MiradorPosition
    before_probe: MiradorPosition


@jit
def place_at(axis: int, line: int, along: int) -> int:
    """The code of a place or square, from its line on one axis and its bit in that line."""
    return WIDTH * along + line if axis else WIDTH * line + along


@jit
def line_and_bit(axis: int, place: int) -> tuple[int, int]:
    """The inverse of `place_at`."""
    row, column = place >> 5, place & 31
    return (column, row) if axis else (row, column)


@inline
def close_around(places: Array, place: int, friendly: bool) -> None:
    """Remove what clashes with a mirador from a set of places. Friends may touch at a corner."""
    for axis in range(2):
        line, along = line_and_bit(axis, place)
        wide = (31 << along) >> 2
        corners_spared = (14 << along) >> 2 if friendly else wide
        for offset in range(5):
            places[axis, line + offset] &= ~(corners_spared if offset % 4 == 0 else wide)


@jit
def build(state: MiradorState, place: int, color: int) -> None:
    """Put a mirador on the board."""
    state.places[color, state.counts[color]] = place
    state.counts[color] += 1
    close_around(state.open[color], place, True)
    close_around(state.open[1 - color], place, False)
    for axis in range(2):
        line, along = line_and_bit(axis, place)
        state.filled[color, axis, line] |= 3 << along
        state.filled[color, axis, line + 1] |= 3 << along
    hash_stone(state, place, color)
