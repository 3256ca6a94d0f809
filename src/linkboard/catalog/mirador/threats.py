"""Placements that win at once, and the few that can stop them.

A placement wins if it makes a declaration sound. Putting each of several hundred to the referee
would be slow, so most are ruled out together. A refutation of the position still works after a new
placement, unless the placement clashes with it, or is joined to two opposite sides in spite of it.
So each refutation that the referee finds strikes out nearly all the placements still to be tried.

A `line_limit` leaves out the lines with more cutters than that, as in `referee.holds`.

A set of places is one vector, with a lane for each row and in it a bit for each column.
"""

import numpy as np

from linkboard.catalog.mirador.distance import open_places
from linkboard.catalog.mirador.referee import holds
from linkboard.catalog.mirador.sight import EVERY_LINE, trace_lines
from linkboard.catalog.mirador.state import (
    BOTTOM,
    CLASH_RADIUS,
    LEFT,
    MAX_NODES,
    PAD,
    RIGHT,
    ROWS,
    SET_WORDS,
    SIDES,
    TOP,
    WIDTH,
    MiradorState,
    build,
    line_and_bit,
)
from linkboard.catalog.words import DECLARE
from linkboard.native.intrinsics import highest_bit, lowest_bit, scratch
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import NO_STEP, restore, save
from linkboard.native.structs import Array
from linkboard.native.vectors import (
    Vector,
    any_lane,
    load,
    or_lanes,
    shift_lanes,
    store,
    used_lanes,
    where_less,
    zeros,
)

# How the mover stands: the other colour has no win, has wins that one placement may stop, or has
# wins that none can.
SAFE, THREATENED, HOPELESS = range(3)

_ROW_NUMBERS = np.arange(WIDTH, dtype=np.int32)


@inline
def _block(place: int, margin: int, size: int) -> Vector:
    """A block of `size` by `size`, which starts `margin` rows and columns before a place."""
    row, column = line_and_bit(ROWS, place)
    columns = (((1 << size) - 1) << column) >> margin
    row_in_block = load(_ROW_NUMBERS, 0) + margin - row
    up_to_top = where_less(zeros(_ROW_NUMBERS) + columns, row_in_block, size)
    return where_less(up_to_top, -1, row_in_block)


@inline
def _covered_by(place: int) -> Vector:
    """The four squares of a mirador."""
    return _block(place, 0, 2)


@inline
def _clashing_with(place: int) -> Vector:
    """The places that a mirador closes to the other colour."""
    return _block(place, CLASH_RADIUS, 2 * CLASH_RADIUS + 1)


@inline
def _sides_reached(state: MiradorState, color: int, sides: Array) -> None:
    """Give each node a bit for each side that it still reaches after the latest refutation."""
    blocked = state.trials[state.refutation_length].blocked
    for node in range(SIDES + state.counts[color]):
        sides[node] = (1 << node) if node < SIDES else 0
    changed = True
    while changed:
        changed = False
        for number in range(state.line_count):
            line = state.lines[number]
            if blocked[line.axis, PAD + line.index] & line.gap:
                continue
            both = sides[line.first] | sides[line.second]
            for node in (line.first, line.second):
                if node >= SIDES and sides[node] != both:
                    sides[node] = both
                    changed = True


@inline
def _sight_across(
    sources: Vector, filled: Vector, cutters: Vector, left: Vector, right: Vector
) -> Vector:
    """The places that a line of sight reaches along a row, with no room for a cutter in between.

    A line starts at the squares `sources`, or at the places `left` and `right` against a side. It
    runs to the first cutter, and two places beyond, since a mirador there clashes with the cutter.
    """
    # Eastward, the carry of an addition runs through each stretch of clear squares.
    start = (sources << 1) | left
    clear = ~(filled | cutters)
    east = ((clear + (start & clear)) ^ clear) | start

    # Westward there is no carry, so each step doubles the distance covered.
    start = (sources >> 2) | right
    clear = ~((filled >> 1) | cutters)
    reached = start & clear
    for shift in (1, 2, 4, 8, 16):
        reached |= clear & (reached >> shift)
        clear &= clear >> shift
    west = (reached >> 1) | start

    return east | (east << 1) | (east << 2) | west | (west >> 1) | (west >> 2)


@inline
def _sight_up(sources: Vector, filled: Vector, cutters: Vector, edge: Vector) -> Vector:
    """Like `_sight_across`, up a column. Lanes shift only by constants, so there is no loop."""
    reached = shift_lanes(sources, 1) | edge
    clear = shift_lanes(~(filled | cutters), 1)
    reached |= clear & shift_lanes(reached, 1)
    clear &= shift_lanes(clear, 1)
    reached |= clear & shift_lanes(reached, 2)
    clear &= shift_lanes(clear, 2)
    reached |= clear & shift_lanes(reached, 4)
    clear &= shift_lanes(clear, 4)
    reached |= clear & shift_lanes(reached, 8)
    clear &= shift_lanes(clear, 8)
    reached |= clear & shift_lanes(reached, 16)
    first_cutters = reached & cutters
    return reached | shift_lanes(first_cutters, 1) | shift_lanes(first_cutters, 2)


@inline
def _sight_down(sources: Vector, filled: Vector, cutters: Vector, edge: Vector) -> Vector:
    """Like `_sight_up`, down a column."""
    reached = shift_lanes(sources, -2) | edge
    clear = shift_lanes(~(shift_lanes(filled, -1) | cutters), -1)
    reached |= clear & shift_lanes(reached, -1)
    clear &= shift_lanes(clear, -1)
    reached |= clear & shift_lanes(reached, -2)
    clear &= shift_lanes(clear, -2)
    reached |= clear & shift_lanes(reached, -4)
    clear &= shift_lanes(clear, -4)
    reached |= clear & shift_lanes(reached, -8)
    clear &= shift_lanes(clear, -8)
    reached |= clear & shift_lanes(reached, -16)
    first_cutters = reached & cutters
    return reached | shift_lanes(first_cutters, -1) | shift_lanes(first_cutters, -2)


@jit
def _reach_of(
    state: MiradorState, color: int, sides: Array, filled: Vector, cutters: Vector, side: int
) -> Vector:
    """The places where a new mirador would be joined to one side for good, and a few more.

    It is enough to look for cutters in line with the new mirador. One that is three or more away
    cuts both of its lines in that direction, and those for the four directions never clash.
    """
    nowhere = zeros(_ROW_NUMBERS)
    sources = nowhere
    reach = nowhere
    for number in range(state.counts[color]):
        if (sides[SIDES + number] >> side) & 1:
            place = state.places[color, number]
            sources |= _covered_by(place)
            reach |= _clashing_with(place)

    edge = load(state.edges, side)
    left = edge if side == LEFT else nowhere
    right = edge if side == RIGHT else nowhere
    bottom = edge if side == BOTTOM else nowhere
    top = edge if side == TOP else nowhere

    # A mirador has two rows and two columns, and a line may come along any of them.
    reach |= _sight_across(sources, filled, cutters, left, right)
    reach |= _sight_across(shift_lanes(sources, -1), shift_lanes(filled, -1), cutters, left, right)
    for column in range(2):
        reach |= _sight_up(sources >> column, filled >> column, cutters, bottom)
        reach |= _sight_down(sources >> column, filled >> column, cutters, top)
    return reach


@jit
def _answers(state: MiradorState, color: int) -> Vector:
    """The placements after which the referee's latest refutation might no longer work."""
    filled = load(state.filled[0, ROWS], 0) | load(state.filled[1, ROWS], 0)
    answers = zeros(_ROW_NUMBERS)
    for index in range(state.refutation_length):
        filled |= _covered_by(state.refutation[index])
        answers |= _clashing_with(state.refutation[index])
    cutters = open_places(state, 1 - color) & ~answers

    sides = scratch(MAX_NODES)
    _sides_reached(state, color, sides)
    for near_side in (LEFT, BOTTOM):
        from_near = _reach_of(state, color, sides, filled, cutters, near_side)
        from_far = _reach_of(state, color, sides, filled, cutters, near_side + 1)
        answers |= from_near & from_far
    return answers


@jit
def take_first(rows: Array) -> int:
    """Remove and return the first place of a set, or return `NO_STEP` if it is empty."""
    for row in range(WIDTH):
        if rows[row]:
            column = lowest_bit(rows[row])
            rows[row] &= rows[row] - 1
            return WIDTH * row + column
    return NO_STEP


@jit
def start_tries(
    state: MiradorState, color: int, among: Vector, line_limit: int, tries: Array
) -> bool:
    """Fill `tries` with the places in `among` that might win.

    Returns whether the colour needs a placement at all. It does not if it can declare already.
    """
    store(tries, 0, among)
    # Refutations that cut the lines at opposite ends have few answers in common.
    for from_far_end in (True, False):
        state.from_far_end = from_far_end
        if holds(state, color, line_limit):
            return False
        store(tries, 0, load(tries, 0) & _answers(state, color))
        if not any_lane(load(tries, 0)):
            break
    return True


@jit
def next_win(state: MiradorState, color: int, line_limit: int, tries: Array) -> int:
    """Take places out of `tries` until one wins, and return it. `NO_STEP` means that none does."""
    save(state, state.inner_saved)
    while True:
        place = take_first(tries)
        if place == NO_STEP:
            return NO_STEP
        build(state, place, color)
        state.from_far_end = not state.from_far_end
        wins = holds(state, color, line_limit)
        restore(state, state.inner_saved)
        if wins:
            return place
        # The new refutation also refutes the position without the placement.
        trace_lines(state, color, line_limit)
        store(tries, 0, load(tries, 0) & _answers(state, color))


@jit
def win_among(state: MiradorState, color: int, among: Vector, line_limit: int) -> int:
    """`DECLARE` if that is sound already, or else a winning place in `among`, or else `NO_STEP`."""
    tries = scratch(SET_WORDS).view(np.int32)
    if not start_tries(state, color, among, line_limit, tries):
        return DECLARE
    return next_win(state, color, line_limit, tries)


@jit
def winning_place(state: MiradorState, color: int) -> int:
    """Like `win_among`, for all of a colour's placements."""
    return win_among(state, color, open_places(state, color), EVERY_LINE)


@jit
def _nearest(places: Vector, place: int) -> Vector:
    """Those of `places` that are nearest to one place, or all of them if none is near."""
    for radius in range(CLASH_RADIUS + 1, WIDTH // 2):
        near = places & _block(place, radius, 2 * radius + 1)
        if any_lane(near):
            return near
    return places


@inline
def clashing_with_all(places: Vector) -> Vector:
    """Where one mirador would take away every place of a set, which must not be empty."""
    columns = or_lanes(places)
    rows = used_lanes(places)
    # It is enough to clash with two opposite corners of the rectangle that holds the set.
    lowest = WIDTH * lowest_bit(rows) + lowest_bit(columns)
    highest = WIDTH * highest_bit(rows) + highest_bit(columns)
    return _clashing_with(lowest) & _clashing_with(highest)


@jit
def find_defences(state: MiradorState, threats: Vector, line_limit: int, defences: Array) -> int:
    """Whether the mover is `SAFE`, `THREATENED` or `HOPELESS` against wins among the `threats`.

    `defences` gets the placements that may not lose at once. A defence must clash with every
    winning place: if it leaves room for one, it is only the start of a challenge that fails.
    If no placement clashes with them all, `defences` gets those that come nearest.
    """
    attacker = 1 - state.color
    tries = scratch(SET_WORDS).view(np.int32)
    store(defences, 0, open_places(state, state.color))
    if not start_tries(state, attacker, threats, line_limit, tries):
        return HOPELESS
    danger = SAFE
    while True:
        win = next_win(state, attacker, line_limit, tries)
        if win == NO_STEP:
            return danger
        danger = THREATENED
        remaining = load(defences, 0) & _clashing_with(win)
        if not any_lane(remaining):
            store(defences, 0, _nearest(load(defences, 0), win))
            return HOPELESS
        store(defences, 0, remaining)
        # A place that every defence clashes with already would narrow nothing, win or not.
        store(tries, 0, load(tries, 0) & ~clashing_with_all(remaining))
