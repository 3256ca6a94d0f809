"""Mirador's records, and the placing of one mirador.

A *place* is where a mirador can stand. It is named by the mirador's bottom-left square, and its
code is `WIDTH * row + column`.

The position keeps each set of squares or places twice: as one word of bits for each row, and as
one for each column. So one piece of code handles lines of sight in both directions. That code
takes an `axis`, calls a row or a column a `line`, and calls a bit's number in the line `along`.
"""

from typing import Annotated

from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import Position, State, hash_stone
from linkboard.native.structs import I8, I16, I32, I64, Array, Flag, Records

CHALLENGE = 3
"""The phase after a declaration. Its number shows in observations, so it cannot change."""

ROWS = 0
"""The axis on which lines run from left to right."""
COLUMNS = 1
"""The axis on which lines run from bottom to top."""

WIDTH = 32
"""The side of the largest board, and the bits in a line."""
WHOLE_LINE = (1 << WIDTH) - 1
"""Lines are stored signed. This mask drops the copies of the sign bit that reading one adds."""
PLACES = WIDTH * WIDTH
WITH_DECLARE = PLACES
"""Added to a place's code for the step that places and then declares."""

MAX_MIRADORS = 160
"""More than one colour can fit: each takes at least 7 of the 33 × 33 squares that it guards."""
MAX_LINES = 8 * MAX_MIRADORS
"""A mirador looks both ways along two rows and two columns."""

CLASH_RADIUS = 2
"""Two miradors clash if both their rows and their columns differ by this much or less."""
PAD = CLASH_RADIUS
"""Spare lines at each end of a set of places, so that `close_around` needs no test of bounds."""
PADDED = WIDTH + 2 * PAD

SET_WORDS = WIDTH // 2
"""The words of scratch space for a set of places, as rows of 32 bits with no padding."""

FAR = 16
"""Distances are measured up to this one, which also stands for having no way at all."""

# The graph of a colour's connections has a node for each side, and then one for each mirador.
# An axis runs from side `2 * axis` to side `2 * axis + 1`.
LEFT, RIGHT, BOTTOM, TOP = range(4)
SIDES = 4
MAX_NODES = SIDES + MAX_MIRADORS

# Whether a mirador has the colour of the set of places that `close_around` changes.
FRIENDLY = True
HOSTILE = False


class MiradorPosition(Position):
    """The miradors on the board, and the room that is left."""

    passes: I8
    """How many of the latest turns were passes."""
    counts: Annotated[Array, "i2", 2]
    """How many miradors each colour has."""
    open: Annotated[Array, "i4", 2, 2, PADDED]
    """Where a colour may place, as `open[color, axis, PAD + line]`."""
    filled: Annotated[Array, "i4", 2, 2, WIDTH]
    """The squares that a colour covers, as `filled[color, axis, line]`."""
    places: Annotated[Array, "i2", 2, MAX_MIRADORS]
    """Each colour's miradors, in the order that they were built."""


class SightLine:
    """A line of sight between the nodes `first` and `second`, along one row or column."""

    first: I16
    second: I16
    axis: I8
    index: I8
    """The number of the row or column."""
    gap: I32
    """The empty squares that it crosses, as bits."""


class Trial:
    """One level of the referee's search: a challenge so far, and the chain that it must cut next.

    Each set is indexed as `[axis, PAD + line]`.
    """

    open: Annotated[Array, "i4", 2, PADDED]
    """Where the challenger may still place."""
    untried: Annotated[Array, "i4", 2, PADDED]
    """The open places that this level has not yet tried."""
    blocked: Annotated[Array, "i4", 2, PADDED]
    """In each line, the first of the two squares that each of the challenge's miradors covers."""
    chain_length: I16
    chain: Annotated[Array, "i2", MAX_NODES]
    """The chain's lines of sight, as indices into the state's `lines`."""


class Terrain:
    """One colour's view of the board, for measuring distances. Each set is in rows."""

    empty: Annotated[Array, "i4", WIDTH]
    """The squares that no mirador covers."""
    cuttable_across: Annotated[Array, "i4", WIDTH]
    """The squares at which the other colour could begin to block a row."""
    cuttable_upward: Annotated[Array, "i4", WIDTH]
    """The squares at which the other colour could begin to block a column."""
    open: Annotated[Array, "i4", WIDTH]
    """Where this colour may place."""
    own: Annotated[Array, "i4", WIDTH]
    """The places of this colour's miradors."""
    free_from_side: Annotated[Array, "i4", SIDES, WIDTH]
    """For each side, the places that have a free link to it."""
    risky_from_side: Annotated[Array, "i4", SIDES, WIDTH]
    """For each side, the places that have a risky link to it."""


class MiradorState(State, MiradorPosition):
    """The board's tables, and the work space of the distances and of the referee."""

    board_size: I8
    squares: Annotated[Array, "i4", WIDTH]
    """Every square of the board, in rows."""
    edges: Annotated[Array, "i4", SIDES, WIDTH]
    """For each side, the places that lie against it, in rows."""

    # What `distance.measure_chains` finds. The first two indices are a colour and an axis.
    terrain: Terrain
    gaps_key: I64
    """Tells which position the fields below were measured for."""
    layers: Annotated[Array, "i4", 2, 2, 2, FAR + 4, WIDTH]
    """For each end of the axis and each cost, the places within that cost of that end."""
    lengths: Annotated[Array, "i1", 2, 2]
    """The cost of the cheapest chain."""
    gaps: Annotated[Array, "i1", 2, 2]
    """The cost of the cheapest chain or four-move connection."""
    fours: Annotated[Array, "i1", 2, 2]
    """How many placements the nearest four-move connection lacks."""
    four_places: Annotated[Array, "i4", 2, 2, WIDTH]
    """The places that the nearest four-move connections lack, in lines of the axis."""
    spare_places: Annotated[Array, "i4", WIDTH]
    """Room for a set of places that nobody will read."""

    views: Annotated[Array, "i4", 2, 2, WIDTH, WIDTH]
    """What a place sees towards an end of a line, as `views[axis, end, along, line]`."""
    node_places: Annotated[Array, "i2", PLACES]
    """The place that each node of the network's latest graph stands for."""

    # The graph of one colour's connections, from `sight.trace_lines`.
    line_count: I16
    lines: Annotated[Records[SightLine], SightLine, MAX_LINES]
    node_at: Annotated[Array, "i2", PLACES]
    """The node of the mirador that covers each square."""
    is_narrowed: Flag
    """Whether the graph is for one question of the coach's: are the two `asked_nodes` joined?"""
    asked_axis: I8
    asked_nodes: Annotated[Array, "i2", 2]
    """What stands for each side of the `asked_axis`: that side itself, or a mirador."""

    # The referee's search.
    from_far_end: Flag
    """Whether it tries a line's cutters from the highest down."""
    most_cutters: I16
    trials_left: I64
    refutation_length: I16
    refutation: Annotated[Array, "i2", MAX_MIRADORS]
    """The placements of the latest challenge that broke every chain."""
    trials: Annotated[Records[Trial], Trial, MAX_MIRADORS + 1]

    # Room to save the position. Code that uses the first may call code that uses the second.
    outer_saved: MiradorPosition
    inner_saved: MiradorPosition


@jit
def place_at(axis: int, line: int, along: int) -> int:
    """The code of a place or a square, from its line on one axis and its bit in that line."""
    if axis == ROWS:
        return WIDTH * line + along
    return WIDTH * along + line


@jit
def line_and_bit(axis: int, place: int) -> tuple[int, int]:
    """The inverse of `place_at`."""
    row, column = place >> 5, place & (WIDTH - 1)
    if axis == ROWS:
        return row, column
    return column, row


@inline
def close_around(places: Array, place: int, is_friendly: bool) -> None:
    """Remove from a padded set of places all that clash with a mirador at `place`.

    They form a block of five by five. A friend may touch at a corner, so it keeps the corners.
    """
    for axis in range(2):
        line, along = line_and_bit(axis, place)
        five_wide = (0b11111 << along) >> CLASH_RADIUS
        three_wide = (0b01110 << along) >> CLASH_RADIUS
        outermost = three_wide if is_friendly else five_wide
        # With the padding, index `line` is the first of the block's five lines.
        for offset in range(5):
            clashing = five_wide if 0 < offset < 4 else outermost
            places[axis, line + offset] &= ~clashing


@jit
def build(state: MiradorState, place: int, color: int) -> None:
    """Put a mirador on the board."""
    state.places[color, state.counts[color]] = place
    state.counts[color] += 1
    close_around(state.open[color], place, FRIENDLY)
    close_around(state.open[1 - color], place, HOSTILE)
    for axis in range(2):
        line, along = line_and_bit(axis, place)
        two_squares = 0b11 << along
        state.filled[color, axis, line] |= two_squares
        state.filled[color, axis, line + 1] |= two_squares
    hash_stone(state, place, color)
