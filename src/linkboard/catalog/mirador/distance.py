"""How far a colour is from a chain that cannot be cut, in half placements.

A chain is made of its miradors and of new ones, which cost 2 each. A link is free if no cutter
fits in it. One that is up to two squares too long costs 1, since parallel lines often save it.
This is an estimate for the engine to steer by; only the referee is exact.

A set of places is one vector, with a lane for each row and in it a bit for each column.
"""

from linkboard.catalog.mirador.fours import NO_FOUR, fewest_for_four
from linkboard.catalog.mirador.state import FAR, PAD, MiradorState, line_and_bit
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array
from linkboard.native.vectors import Vector, any_lane, load, shift_lanes, store, zeros

PLACEMENT = 2
SLACK = 3
"""How much longer than the shortest a chain may be, for `measure_chains` to find its places."""


@inline
def open_places(state: MiradorState, color: int) -> Vector:
    """Where a colour may place."""
    return load(state.open[color, 0][PAD:], 0)


@jit
def map_terrain(state: MiradorState, color: int) -> None:
    """Fill `state.terrain` for one colour."""
    terrain, theirs = state.terrain, open_places(state, 1 - color)
    filled = load(state.filled[0, 0], 0) | load(state.filled[1, 0], 0)
    store(terrain.empty, 0, load(state.squares, 0) & ~filled)
    store(terrain.across, 0, theirs | shift_lanes(theirs, 1))
    store(terrain.upward, 0, theirs | theirs << 1)
    store(terrain.open, 0, open_places(state, color))
    store(terrain.own, 0, 0)
    for number in range(state.counts[color]):
        row, column = line_and_bit(0, state.places[color, number])
        terrain.own[row] |= 1 << column
    none = zeros(terrain.own)
    for side in range(4):
        edge = load(state.edges, side)
        free, risky = _link_from(state, none, side, edge)
        store(terrain.from_sides, 2 * side, free)
        store(terrain.from_sides, 2 * side + 1, risky)


@inline
def _east(start: Vector, reachable: Vector, uncut: Vector) -> tuple[Vector, Vector]:
    """Run as far as the first cutter, then two squares more for free, and two more at a price."""
    onward = uncut << 1 & reachable
    for shift in (1, 2, 4, 8):
        start |= onward & start << shift
        onward &= onward << shift
    free = start | start << 1 & reachable
    free |= free << 1 & reachable
    risky = free << 1 & reachable
    return free, risky | risky << 1 & reachable


@inline
def _west(start: Vector, reachable: Vector, uncut: Vector) -> tuple[Vector, Vector]:
    onward = uncut >> 1 & reachable
    for shift in (1, 2, 4, 8):
        start |= onward & start >> shift
        onward &= onward >> shift
    free = start | start >> 1 & reachable
    free |= free >> 1 & reachable
    risky = free >> 1 & reachable
    return free, risky | risky >> 1 & reachable


@inline
def _north(start: Vector, reachable: Vector, uncut: Vector) -> tuple[Vector, Vector]:
    """The same going up. Lanes shift only by constants, so the doubling is written out."""
    onward = shift_lanes(uncut, 1) & reachable
    start, onward = start | onward & shift_lanes(start, 1), onward & shift_lanes(onward, 1)
    start, onward = start | onward & shift_lanes(start, 2), onward & shift_lanes(onward, 2)
    start, onward = start | onward & shift_lanes(start, 4), onward & shift_lanes(onward, 4)
    start |= onward & shift_lanes(start, 8)
    free = start | shift_lanes(start, 1) & reachable
    free |= shift_lanes(free, 1) & reachable
    risky = shift_lanes(free, 1) & reachable
    return free, risky | shift_lanes(risky, 1) & reachable


@inline
def _south(start: Vector, reachable: Vector, uncut: Vector) -> tuple[Vector, Vector]:
    onward = shift_lanes(uncut, -1) & reachable
    start, onward = start | onward & shift_lanes(start, -1), onward & shift_lanes(onward, -1)
    start, onward = start | onward & shift_lanes(start, -2), onward & shift_lanes(onward, -2)
    start, onward = start | onward & shift_lanes(start, -4), onward & shift_lanes(onward, -4)
    start |= onward & shift_lanes(start, -8)
    free = start | shift_lanes(start, -1) & reachable
    free |= shift_lanes(free, -1) & reachable
    risky = shift_lanes(free, -1) & reachable
    return free, risky | shift_lanes(risky, -1) & reachable


@inline
def _link_from(
    state: MiradorState, front: Vector, side: int, edge: Vector
) -> tuple[Vector, Vector]:
    """The places one free link, and one risky link, from those in `front` or from a side's edge."""
    terrain = state.terrain
    empty, uncut = load(terrain.empty, 0), ~load(terrain.across, 0)
    rows = front | shift_lanes(front, 1)
    east = _east(rows << 3 & empty << 1 | edge & -int(side == 0), empty << 1, uncut)
    west = _west(rows >> 3 & empty >> 2 | edge & -int(side == 1), empty >> 2, uncut)
    across, across_risky = east[0] | west[0], east[1] | west[1]
    columns, uncut = front | front << 1, ~load(terrain.upward, 0)
    below, above = shift_lanes(empty, 1), shift_lanes(empty, -2)
    north = _north(shift_lanes(columns, 3) & below | edge & -int(side == 2), below, uncut)
    south = _south(shift_lanes(columns, -3) & above | edge & -int(side == 3), above, uncut)
    upright, upright_risky = north[0] | south[0], north[1] | south[1]
    corners = shift_lanes(front, 2) | shift_lanes(front, -2)
    return (
        across | shift_lanes(across, -1) | upright | upright >> 1 | corners << 2 | corners >> 2,
        across_risky | shift_lanes(across_risky, -1) | upright_risky | upright_risky >> 1,
    )


@inline
def _arrive(state: MiradorState, layers: Array, cost: int, free: Vector, risky: Vector) -> None:
    own, vacant = load(state.terrain.own, 0), load(state.terrain.open, 0)
    store(layers, cost, load(layers, cost) | free & own)
    store(layers, cost + 1, load(layers, cost + 1) | risky & own)
    store(layers, cost + PLACEMENT, load(layers, cost + PLACEMENT) | free & vacant)
    store(layers, cost + PLACEMENT + 1, load(layers, cost + PLACEMENT + 1) | risky & vacant)


@jit
def _measure(state: MiradorState, side: int, layers: Array) -> int:
    """The distance from one side to the opposite one, on the terrain, up to `FAR`.

    Each of the `layers` gets the places within that cost of the side, as far as `stretch` needs.
    """
    sides, seen = state.terrain.from_sides, zeros(layers)
    goal, near_goal = load(sides, 2 * (side ^ 1)), load(sides, 2 * (side ^ 1) + 1)
    for layer in range(PLACEMENT + 2):
        store(layers, layer, 0)
    _arrive(state, layers, 0, load(sides, 2 * side), load(sides, 2 * side + 1))
    distance, cost = FAR, 0
    while cost < min(distance + SLACK + 1, FAR):
        front = load(layers, cost) & ~seen
        if any_lane(front):
            seen |= front
            if any_lane(front & (goal | near_goal)):
                distance = min(distance, cost + int(not any_lane(front & goal)))
            free, risky = _link_from(state, front, -1, front)
            _arrive(state, layers, cost, free, risky)
        else:
            store(layers, cost, seen)
            cost += 1
            store(layers, cost + PLACEMENT + 1, 0)
    for rest in range(cost, FAR):
        store(layers, rest, seen)
    return distance


@jit
def measure_chains(state: MiradorState) -> None:
    """Fill `lengths`, `layers`, `fours` and `gaps`, by colour and axis, once for a position."""
    if state.gaps_key == ~state.stones_key:
        return
    state.gaps_key = ~state.stones_key
    for color in range(2):
        map_terrain(state, color)
        for axis in range(2):
            for end in range(2):
                layers = state.layers[color, axis, end]
                state.lengths[color, axis] = _measure(state, 2 * axis + end, layers)
            four = state.fours[color, axis] = fewest_for_four(
                state, color, axis, state.four_places[color, axis]
            )
            by_four = FAR if four == NO_FOUR else PLACEMENT * four
            state.gaps[color, axis] = min(state.lengths[color, axis], by_four)


@jit
def gap_of(state: MiradorState, color: int) -> int:
    """A colour's distance on its better axis."""
    measure_chains(state)
    return int(min(state.gaps[color, 0], state.gaps[color, 1]))


@jit
def _linked_to(state: MiradorState, side: int) -> Vector:
    """The places that touch a side through the terrain's own miradors, by links of either kind."""
    sides, own = state.terrain.from_sides, load(state.terrain.own, 0)
    linked, used = load(sides, 2 * side) | load(sides, 2 * side + 1), zeros(sides)
    while any_lane(linked & own & ~used):
        used = linked & own
        free, risky = _link_from(state, used, -1, used)
        linked |= free | risky
    return linked


@jit
def likely_wins(state: MiradorState, color: int) -> Vector:
    """The placements that would finish a chain if its risky links all held, and perhaps others."""
    map_terrain(state, color)
    vacant, likely = load(state.terrain.open, 0), zeros(state.squares)
    for axis in range(2):
        joining = _linked_to(state, 2 * axis) & _linked_to(state, 2 * axis + 1)
        # A chain that is already made can be mended from anywhere, by taking away a cutter.
        if any_lane(joining & load(state.terrain.own, 0)):
            return vacant
        if state.counts[color] > 2 and fewest_for_four(state, color, axis, state.spare_places) < 2:
            return vacant
        likely |= joining & vacant
    return likely


@inline
def stretch(state: MiradorState, color: int, axis: int, cost: int, slack: int) -> Vector:
    """The open places at this cost from the first side, on a chain within `slack` of the best."""
    near, far = state.layers[color, axis, 0], state.layers[color, axis, 1]
    rest = min(state.lengths[color, axis] + slack - cost + PLACEMENT, FAR - 1)
    return load(near, cost) & ~load(near, cost - 1) & load(far, rest) & open_places(state, color)


@jit
def costs_of(state: MiradorState, color: int, axis: int, slack: int) -> range:
    """The costs at which such a chain may have a `stretch`."""
    return range(PLACEMENT, min(state.lengths[color, axis] + slack + 1, FAR))
