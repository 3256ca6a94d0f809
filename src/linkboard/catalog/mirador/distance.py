"""How far a colour is from a chain that cannot be cut, in half placements.

A chain is made of its miradors and of new ones, which cost 2 each. A link is free if no cutter
fits in it. One that is up to two squares too long costs 1, since parallel lines often save it.
This is an estimate for the engine to steer by; only the referee is exact.
"""

from linkboard.catalog.mirador.fours import NO_FOUR, fewest_for_four
from linkboard.catalog.mirador.state import (
    FAR,
    MARGIN,
    PAD,
    ROWS,
    WIDTH,
    MiradorState,
    Terrain,
    line_and_bit,
)
from linkboard.compiled.intrinsics import scratch
from linkboard.compiled.jit import inline, jit
from linkboard.compiled.structs import Array

PLACEMENT = 2
_NO_SIDE = -1


@jit
def clear_rows(rows: Array) -> None:
    """Empty a set of rows."""
    for row in range(ROWS):
        rows[row] = 0


@jit
def map_terrain(state: MiradorState, color: int) -> None:
    """Fill `state.terrain` for one colour."""
    terrain, board = state.terrain, (1 << state.board_size) - 1
    clear_rows(terrain.own)
    for row in range(state.board_size):
        theirs, below = state.open[1 - color, 0, PAD + row], state.open[1 - color, 0, PAD + row - 1]
        terrain.empty[MARGIN + row] = board & ~(state.filled[0, 0, row] | state.filled[1, 0, row])
        terrain.across[MARGIN + row] = theirs | below
        terrain.upward[MARGIN + row] = theirs | theirs << 1
        terrain.open[MARGIN + row] = state.open[color, 0, PAD + row]
    for number in range(state.counts[color]):
        row, column = line_and_bit(0, state.places[color, number])
        terrain.own[MARGIN + row] |= 1 << column


@inline
def _east(start: int, reachable: int, uncut: int) -> tuple[int, int]:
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
def _west(start: int, reachable: int, uncut: int) -> tuple[int, int]:
    onward = uncut >> 1 & reachable
    for shift in (1, 2, 4, 8):
        start |= onward & start >> shift
        onward &= onward >> shift
    free = start | start >> 1 & reachable
    free |= free >> 1 & reachable
    risky = free >> 1 & reachable
    return free, risky | risky >> 1 & reachable


@inline
def _link_across(
    terrain: Terrain, size: int, front: Array, side: int, free: Array, risky: Array
) -> None:
    sure, unsure = scratch(ROWS), scratch(ROWS)
    sure[MARGIN + WIDTH] = unsure[MARGIN + WIDTH] = 0
    from_left, from_right = int(side == 0), int(side == 1) << (size - 2)
    for row in range(MARGIN, MARGIN + WIDTH):
        sources, empty, uncut = (
            front[row] | front[row - 1],
            terrain.empty[row],
            ~terrain.across[row],
        )
        east = _east(sources << 3 & empty << 1 | from_left, empty << 1, uncut)
        west = _west(sources >> 3 & empty >> 2 | from_right, empty >> 2, uncut)
        sure[row], unsure[row] = east[0] | west[0], east[1] | west[1]
    for row in range(MARGIN, MARGIN + WIDTH):
        corners = front[row - 2] | front[row + 2]
        free[row] = sure[row] | sure[row + 1] | corners << 2 | corners >> 2
        risky[row] = unsure[row] | unsure[row + 1]


@inline
def _link_upright(
    terrain: Terrain, size: int, front: Array, from_side: bool, way: int, free: Array, risky: Array
) -> None:
    """The same going up (`way` 1) or down (-1), as a beam of columns that moves a row at a time."""
    row = MARGIN if way > 0 else MARGIN + size - 2
    beam, past_1, past_2, past_3, past_4 = -int(from_side), 0, 0, 0, 0
    for _ in range(size - 1):
        sure, unsure = beam | past_1 | past_2, past_3 | past_4
        free[row] |= sure | sure >> 1
        risky[row] |= unsure | unsure >> 1
        crossed, sources = terrain.empty[row + int(way < 0)], front[row - 2 * way]
        past_1, past_2, past_3, past_4 = (
            beam & crossed,
            past_1 & crossed,
            past_2 & crossed,
            past_3 & crossed,
        )
        beam = (beam & ~terrain.upward[row] | sources | sources << 1) & crossed
        row += way


@jit
def _link(state: MiradorState, front: Array, side: int, free: Array, risky: Array) -> None:
    """The places one link away from the places in `front`, or from a side."""
    _link_across(state.terrain, state.board_size, front, side, free, risky)
    _link_upright(state.terrain, state.board_size, front, side == 2, 1, free, risky)
    _link_upright(state.terrain, state.board_size, front, side == 3, -1, free, risky)


@inline
def _arrive(terrain: Terrain, layers: Array, cost: int, free: Array, risky: Array) -> None:
    for row in range(MARGIN, MARGIN + WIDTH):
        layers[cost, row] |= free[row] & terrain.own[row]
        layers[cost + 1, row] |= risky[row] & terrain.own[row]
        layers[cost + PLACEMENT, row] |= free[row] & terrain.open[row]
        layers[cost + PLACEMENT + 1, row] |= risky[row] & terrain.open[row]


@jit
def measure(state: MiradorState, side: int, limit: int, slack: int) -> int:
    """The distance from one side to the opposite one, on the terrain, up to `limit`.

    `state.layers[side & 1]` gets the places by their cost from that side, as far as the distance
    plus `slack`.
    """
    layers = state.layers[side & 1]
    front, seen, free, risky = scratch(ROWS), scratch(ROWS), scratch(ROWS), scratch(ROWS)
    goal, near_goal = scratch(ROWS), scratch(ROWS)
    clear_rows(front)
    clear_rows(seen)
    for layer in range(PLACEMENT + 2):
        clear_rows(layers[layer])
    _link(state, front, side ^ 1, goal, near_goal)
    _link(state, front, side, free, risky)
    _arrive(state.terrain, layers, 0, free, risky)
    distance, cost = limit, 0
    while cost < min(distance + slack, FAR):
        fresh = at_goal = by_goal = 0
        for row in range(MARGIN, MARGIN + WIDTH):
            front[row] = layers[cost, row] & ~seen[row]
            seen[row] |= front[row]
            fresh |= front[row]
            at_goal |= front[row] & goal[row]
            by_goal |= front[row] & near_goal[row]
        if fresh:
            distance = min(distance, cost if at_goal else cost + 1 if by_goal else FAR)
            _link(state, front, _NO_SIDE, free, risky)
            _arrive(state.terrain, layers, cost, free, risky)
        else:
            # Each layer ends up holding all that is within its cost.
            for row in range(ROWS):
                layers[cost, row] = seen[row]
            cost += 1
            clear_rows(layers[cost + PLACEMENT + 1])
    return distance


@jit
def measure_gaps(state: MiradorState) -> None:
    """Fill `state.gaps` and `state.fours`, by colour and axis, once for a position."""
    if state.gaps_key != ~state.stones_key:
        state.gaps_key = ~state.stones_key
        for color in range(2):
            map_terrain(state, color)
            for axis in range(2):
                four = fewest_for_four(state, color, axis, -1, state.terrain.own)
                state.fours[color, axis] = four
                limit = FAR if four == NO_FOUR else PLACEMENT * four
                state.gaps[color, axis] = measure(state, 2 * axis, limit, 0)


@jit
def gap_of(state: MiradorState, color: int) -> int:
    """A colour's distance on its better axis."""
    measure_gaps(state)
    return int(min(state.gaps[color, 0], state.gaps[color, 1]))
