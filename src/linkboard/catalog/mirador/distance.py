"""How far a colour is from a chain that cannot be cut, counted in half placements.

A chain is made of the colour's miradors and of new ones. Each new mirador costs `PLACEMENT`, and
each risky link costs 1. The cheapest chains are found by Dijkstra's algorithm, which takes all the
places at one cost together, as one vector. A chain's *slack* is how much more it costs than the
cheapest.

This is an estimate for the engine to steer by. Only the referee is exact.
"""

from linkboard.catalog.mirador.fours import NO_FOUR, fewest_for_four
from linkboard.catalog.mirador.links import NO_SIDE, links_from
from linkboard.catalog.mirador.state import (
    COLUMNS,
    FAR,
    PAD,
    ROWS,
    SIDES,
    MiradorState,
    line_and_bit,
)
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array
from linkboard.native.vectors import Vector, any_lane, load, shift_lanes, store, zeros

PLACEMENT = 2
"""The cost of one new mirador."""
SLACK = 3
"""The most slack that a chain may have for `measure_chains` to find its places."""

_RISK = 1
# The most that one link can add to the cost of a chain.
_DEAREST_LINK = PLACEMENT + _RISK


@inline
def open_places(state: MiradorState, color: int) -> Vector:
    """Where a colour may place."""
    return load(state.open[color, ROWS][PAD:], 0)


@jit
def map_terrain(state: MiradorState, color: int) -> None:
    """Fill `state.terrain` for one colour."""
    terrain = state.terrain
    filled = load(state.filled[0, ROWS], 0) | load(state.filled[1, ROWS], 0)
    store(terrain.empty, 0, load(state.squares, 0) & ~filled)
    cutters = open_places(state, 1 - color)
    store(terrain.cuttable_across, 0, cutters | shift_lanes(cutters, 1))
    store(terrain.cuttable_upward, 0, cutters | (cutters << 1))
    store(terrain.open, 0, open_places(state, color))
    store(terrain.own, 0, 0)
    for number in range(state.counts[color]):
        row, column = line_and_bit(ROWS, state.places[color, number])
        terrain.own[row] |= 1 << column
    no_miradors = zeros(terrain.own)
    for side in range(SIDES):
        free, risky = links_from(state, no_miradors, side)
        store(terrain.free_from_side, side, free)
        store(terrain.risky_from_side, side, risky)


@inline
def _arrive(state: MiradorState, layers: Array, cost: int, free: Vector, risky: Vector) -> None:
    """Add the places that are one link beyond `cost` to the layers of what they then cost."""
    own = load(state.terrain.own, 0)
    vacant = load(state.terrain.open, 0)
    store(layers, cost, load(layers, cost) | (free & own))
    store(layers, cost + _RISK, load(layers, cost + _RISK) | (risky & own))
    store(layers, cost + PLACEMENT, load(layers, cost + PLACEMENT) | (free & vacant))
    store(layers, cost + _DEAREST_LINK, load(layers, cost + _DEAREST_LINK) | (risky & vacant))


@jit
def _measure(state: MiradorState, side: int, layers: Array) -> int:
    """The distance on `state.terrain` from one side to the opposite one, up to `FAR`.

    `layers[cost]` gets the places within that cost of the side, for costs up to the distance plus
    `SLACK`. Until the search reaches a cost, its layer holds the places that are waiting there.
    """
    terrain = state.terrain
    opposite = side ^ 1
    free_to_goal = load(terrain.free_from_side, opposite)
    risky_to_goal = load(terrain.risky_from_side, opposite)
    for layer in range(_DEAREST_LINK + 1):
        store(layers, layer, 0)
    _arrive(
        state, layers, 0, load(terrain.free_from_side, side), load(terrain.risky_from_side, side)
    )

    seen = zeros(layers)
    distance = FAR
    cost = 0
    while cost < min(distance + SLACK + 1, FAR):
        frontier = load(layers, cost) & ~seen
        if any_lane(frontier):
            # A free link to a mirador that stands costs nothing, so this layer may grow again.
            seen |= frontier
            if any_lane(frontier & (free_to_goal | risky_to_goal)):
                last_link = 0 if any_lane(frontier & free_to_goal) else _RISK
                distance = min(distance, cost + last_link)
            free, risky = links_from(state, frontier, NO_SIDE)
            _arrive(state, layers, cost, free, risky)
        else:
            store(layers, cost, seen)
            cost += 1
            store(layers, cost + _DEAREST_LINK, 0)
    for layer in range(cost, FAR):
        store(layers, layer, seen)
    return distance


@jit
def measure_chains(state: MiradorState) -> None:
    """Fill the state's `lengths`, `layers`, `fours` and `gaps`, unless they are up to date."""
    # The key is inverted so that a new state, which is all zeros, does not count as measured.
    if state.gaps_key == ~state.stones_key:
        return
    state.gaps_key = ~state.stones_key
    for color in range(2):
        map_terrain(state, color)
        for axis in range(2):
            for end in range(2):
                layers = state.layers[color, axis, end]
                state.lengths[color, axis] = _measure(state, 2 * axis + end, layers)
            lacking = fewest_for_four(state, color, axis, state.four_places[color, axis])
            state.fours[color, axis] = lacking
            cost_of_four = FAR if lacking == NO_FOUR else PLACEMENT * lacking
            state.gaps[color, axis] = min(state.lengths[color, axis], cost_of_four)


@jit
def gap_of(state: MiradorState, color: int) -> int:
    """A colour's distance on its better axis."""
    measure_chains(state)
    return int(min(state.gaps[color, ROWS], state.gaps[color, COLUMNS]))


@jit
def _linked_to(state: MiradorState, side: int) -> Vector:
    """The places that free or risky links join to a side, through the terrain's own miradors."""
    terrain = state.terrain
    own = load(terrain.own, 0)
    linked = load(terrain.free_from_side, side) | load(terrain.risky_from_side, side)
    sources = zeros(terrain.own)
    while any_lane(linked & own & ~sources):
        sources = linked & own
        free, risky = links_from(state, sources, NO_SIDE)
        linked |= free | risky
    return linked


@jit
def likely_wins(state: MiradorState, color: int) -> Vector:
    """The placements that would finish a chain if its risky links all held, and perhaps others."""
    map_terrain(state, color)
    vacant = load(state.terrain.open, 0)
    likely = zeros(state.squares)
    for axis in range(2):
        near_side = 2 * axis
        joining = _linked_to(state, near_side) & _linked_to(state, near_side + 1)
        # A chain that is already made can be mended from anywhere, by taking away a cutter.
        if any_lane(joining & load(state.terrain.own, 0)):
            return vacant
        # A four-move connection that lacks one mirador at most may be finished or mended too.
        if state.counts[color] > 2 and fewest_for_four(state, color, axis, state.spare_places) < 2:
            return vacant
        likely |= joining & vacant
    return likely


@inline
def stretch(state: MiradorState, color: int, axis: int, cost: int, slack: int) -> Vector:
    """The open places that could serve as the same link of a chain with at most this `slack`.

    They are those at exactly `cost` from the near side. Call `measure_chains` first.
    """
    from_near = state.layers[color, axis, 0]
    from_far = state.layers[color, axis, 1]
    at_cost = load(from_near, cost) & ~load(from_near, cost - 1)
    # The costs from the two sides both count the new mirador itself.
    rest = min(state.lengths[color, axis] + slack - cost + PLACEMENT, FAR - 1)
    return at_cost & load(from_far, rest) & open_places(state, color)


@jit
def costs_of(state: MiradorState, color: int, axis: int, slack: int) -> range:
    """The costs at which a chain with at most this `slack` may have a `stretch`."""
    return range(PLACEMENT, min(state.lengths[color, axis] + slack + 1, FAR))
