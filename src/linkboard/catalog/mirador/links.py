"""Which places are one link from a set of miradors, or from a side, for all places at once.

A link is *free* if the other colour has no room to cut it. It is *risky* if it is up to two squares
longer than that, since parallel lines of sight often save such a link.

A set of places is one vector, with a lane for each row and in it a bit for each column. Lines are
followed by doubling the distance covered at each step, as chess programs do for sliding pieces
(the Kogge-Stone fill).
"""

from linkboard.catalog.mirador.state import BOTTOM, LEFT, RIGHT, TOP, MiradorState
from linkboard.native.jit import inline
from linkboard.native.vectors import Vector, load, shift_lanes

NO_SIDE = -1


@inline
def _east(start: Vector, reachable: Vector, uncuttable: Vector) -> tuple[Vector, Vector]:
    """The places that are a free link, and those that are a risky link, east from `start`.

    A line may enter only the `reachable` places. It is free as far as the first cutter, and for two
    places more, since a mirador there takes the cutter away. The next two places are risky.
    """
    onward = (uncuttable << 1) & reachable
    free = start
    for shift in (1, 2, 4, 8):
        free |= onward & (free << shift)
        onward &= onward << shift
    free |= (free << 1) & reachable
    free |= (free << 1) & reachable
    risky = (free << 1) & reachable
    risky |= (risky << 1) & reachable
    return free, risky


@inline
def _west(start: Vector, reachable: Vector, uncuttable: Vector) -> tuple[Vector, Vector]:
    """Like `_east`, to the west."""
    onward = (uncuttable >> 1) & reachable
    free = start
    for shift in (1, 2, 4, 8):
        free |= onward & (free >> shift)
        onward &= onward >> shift
    free |= (free >> 1) & reachable
    free |= (free >> 1) & reachable
    risky = (free >> 1) & reachable
    risky |= (risky >> 1) & reachable
    return free, risky


@inline
def _north(start: Vector, reachable: Vector, uncuttable: Vector) -> tuple[Vector, Vector]:
    """Like `_east`, to the north. Lanes shift only by constants, so there is no loop."""
    onward = shift_lanes(uncuttable, 1) & reachable
    free = start | (onward & shift_lanes(start, 1))
    onward &= shift_lanes(onward, 1)
    free |= onward & shift_lanes(free, 2)
    onward &= shift_lanes(onward, 2)
    free |= onward & shift_lanes(free, 4)
    onward &= shift_lanes(onward, 4)
    free |= onward & shift_lanes(free, 8)

    free |= shift_lanes(free, 1) & reachable
    free |= shift_lanes(free, 1) & reachable
    risky = shift_lanes(free, 1) & reachable
    risky |= shift_lanes(risky, 1) & reachable
    return free, risky


@inline
def _south(start: Vector, reachable: Vector, uncuttable: Vector) -> tuple[Vector, Vector]:
    """Like `_north`, to the south."""
    onward = shift_lanes(uncuttable, -1) & reachable
    free = start | (onward & shift_lanes(start, -1))
    onward &= shift_lanes(onward, -1)
    free |= onward & shift_lanes(free, -2)
    onward &= shift_lanes(onward, -2)
    free |= onward & shift_lanes(free, -4)
    onward &= shift_lanes(onward, -4)
    free |= onward & shift_lanes(free, -8)

    free |= shift_lanes(free, -1) & reachable
    free |= shift_lanes(free, -1) & reachable
    risky = shift_lanes(free, -1) & reachable
    risky |= shift_lanes(risky, -1) & reachable
    return free, risky


@inline
def links_from(state: MiradorState, sources: Vector, side: int) -> tuple[Vector, Vector]:
    """The places that have a free link, and those that have a risky one, on `state.terrain`.

    The links start from miradors at the places `sources`, and from `side` unless it is `NO_SIDE`.
    """
    terrain = state.terrain
    empty = load(terrain.empty, 0)

    # The nearest place in line with a mirador is three away, with one empty square between them.
    rows = sources | shift_lanes(sources, 1)
    empty_to_west = empty << 1
    empty_to_east = empty >> 2
    eastward = (rows << 3) & empty_to_west
    westward = (rows >> 3) & empty_to_east
    columns = sources | (sources << 1)
    empty_to_south = shift_lanes(empty, 1)
    empty_to_north = shift_lanes(empty, -2)
    northward = shift_lanes(columns, 3) & empty_to_south
    southward = shift_lanes(columns, -3) & empty_to_north
    if side == LEFT:
        eastward |= load(state.edges, LEFT)
    elif side == RIGHT:
        westward |= load(state.edges, RIGHT)
    elif side == BOTTOM:
        northward |= load(state.edges, BOTTOM)
    elif side == TOP:
        southward |= load(state.edges, TOP)

    uncuttable = ~load(terrain.cuttable_across, 0)
    free_east, risky_east = _east(eastward, empty_to_west, uncuttable)
    free_west, risky_west = _west(westward, empty_to_east, uncuttable)
    free_across = free_east | free_west
    risky_across = risky_east | risky_west

    uncuttable = ~load(terrain.cuttable_upward, 0)
    free_north, risky_north = _north(northward, empty_to_south, uncuttable)
    free_south, risky_south = _south(southward, empty_to_north, uncuttable)
    free_upright = free_north | free_south
    risky_upright = risky_north | risky_south

    # A line may meet either of a mirador's two rows, or either of its two columns.
    free = free_across | shift_lanes(free_across, -1) | free_upright | (free_upright >> 1)
    risky = risky_across | shift_lanes(risky_across, -1) | risky_upright | (risky_upright >> 1)
    two_rows_off = shift_lanes(sources, 2) | shift_lanes(sources, -2)
    at_corners = (two_rows_off << 2) | (two_rows_off >> 2)
    return free | at_corners, risky
