"""Placements that win at once, and the few that can stop them.

A refutation of the position still works after a new placement, unless that clashes with it or
holds both sides in spite of it. So each failed try strikes out nearly all the other placements.
"""

import numpy as np

from linkboard.catalog.mirador.distance import open_places
from linkboard.catalog.mirador.referee import is_sound
from linkboard.catalog.mirador.sight import trace_lines
from linkboard.catalog.mirador.state import (
    MAX_NODES,
    PAD,
    SET_WORDS,
    SIDES,
    WIDTH,
    MiradorState,
    build,
    line_and_bit,
)
from linkboard.catalog.words import DECLARE
from linkboard.native.intrinsics import lowest_bit, scratch
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import NO_STEP, restore, save
from linkboard.native.structs import Array
from linkboard.native.vectors import Vector, any_lane, load, shift_lanes, store, where_less, zeros

SAFE, THREATENED, HOPELESS = range(3)
_ROWS = np.arange(WIDTH, dtype=np.int32)


@inline
def _block(place: int, before: int, size: int) -> Vector:
    """A square of this size, which starts `before` rows and columns short of a place."""
    row, column = line_and_bit(0, place)
    rows, bits = load(_ROWS, 0) + before - row, ((1 << size) - 1) << column >> before
    return where_less(where_less(zeros(_ROWS) + bits, rows, size), -1, rows)


@inline
def _covered_by(place: int) -> Vector:
    return _block(place, 0, 2)


@inline
def _clashing_with(place: int) -> Vector:
    return _block(place, PAD, 2 * PAD + 1)


@inline
def _sides_reached(state: MiradorState, color: int, sides: Array) -> None:
    """For each node, the sides that it reaches over the lines that the refutation leaves uncut."""
    blocked = state.trials[state.refutation_length].blocked
    for node in range(SIDES + state.counts[color]):
        sides[node] = 1 << node if node < SIDES else 0
    changed = True
    while changed:
        changed = False
        for number in range(state.line_count):
            line = state.lines[number]
            if blocked[line.axis, PAD + line.index] & line.gap == 0:
                both = sides[line.first] | sides[line.second]
                for node in (line.first, line.second):
                    if node >= SIDES and sides[node] != both:
                        sides[node], changed = both, True


@inline
def _sight_across(
    lamps: Vector, filled: Vector, cutters: Vector, left: Vector, right: Vector
) -> Vector:
    """Light runs along a row from `lamps` or a side to the first cutter, and two places beyond."""
    start, run = lamps << 1 | left, ~(filled | cutters)
    east = (run + (start & run)) ^ run | start
    start, run = lamps >> 2 | right, ~(filled >> 1 | cutters)
    lit = start & run
    for shift in (1, 2, 4, 8, 16):
        lit |= run & lit >> shift
        run &= run >> shift
    west = lit >> 1 | start
    return east | east << 1 | east << 2 | west | west >> 1 | west >> 2


@inline
def _sight_up(lamps: Vector, filled: Vector, cutters: Vector, edge: Vector) -> Vector:
    """The same along a column. Lanes shift only by constants, so the doubling is written out."""
    lit, run = shift_lanes(lamps, 1) | edge, shift_lanes(~(filled | cutters), 1)
    lit, run = lit | run & shift_lanes(lit, 1), run & shift_lanes(run, 1)
    lit, run = lit | run & shift_lanes(lit, 2), run & shift_lanes(run, 2)
    lit, run = lit | run & shift_lanes(lit, 4), run & shift_lanes(run, 4)
    lit, run = lit | run & shift_lanes(lit, 8), run & shift_lanes(run, 8)
    lit |= run & shift_lanes(lit, 16)
    return lit | shift_lanes(lit & cutters, 1) | shift_lanes(lit & cutters, 2)


@inline
def _sight_down(lamps: Vector, filled: Vector, cutters: Vector, edge: Vector) -> Vector:
    lit, run = shift_lanes(lamps, -2) | edge, shift_lanes(~(shift_lanes(filled, -1) | cutters), -1)
    lit, run = lit | run & shift_lanes(lit, -1), run & shift_lanes(run, -1)
    lit, run = lit | run & shift_lanes(lit, -2), run & shift_lanes(run, -2)
    lit, run = lit | run & shift_lanes(lit, -4), run & shift_lanes(run, -4)
    lit, run = lit | run & shift_lanes(lit, -8), run & shift_lanes(run, -8)
    lit |= run & shift_lanes(lit, -16)
    return lit | shift_lanes(lit & cutters, -1) | shift_lanes(lit & cutters, -2)


@jit
def _reach_of(
    state: MiradorState, color: int, sides: Array, filled: Vector, cutters: Vector, side: int
) -> Vector:
    """The places that would connect to one side for good, or a few more.

    One more placement, in line with a new mirador and three or more away, cuts both of its lines
    that way. Those for the four ways never clash with each other.
    """
    lamps = seen = zeros(_ROWS)
    for number in range(state.counts[color]):
        if sides[SIDES + number] >> side & 1:
            lamps |= _covered_by(state.places[color, number])
            seen |= _clashing_with(state.places[color, number])
    edge = load(state.edges, side)
    left, right = edge & -int(side == 0), edge & -int(side == 1)
    bottom, top = edge & -int(side == 2), edge & -int(side == 3)
    # A place has two rows and two columns, and light may come along either.
    seen |= _sight_across(lamps, filled, cutters, left, right)
    seen |= _sight_across(shift_lanes(lamps, -1), shift_lanes(filled, -1), cutters, left, right)
    for second in range(2):
        seen |= _sight_up(lamps >> second, filled >> second, cutters, bottom)
        seen |= _sight_down(lamps >> second, filled >> second, cutters, top)
    return seen


@jit
def _answers(state: MiradorState, color: int) -> Vector:
    """The placements that the referee's latest refutation may not refute."""
    filled, answers = load(state.filled[0, 0], 0) | load(state.filled[1, 0], 0), zeros(_ROWS)
    for index in range(state.refutation_length):
        filled |= _covered_by(state.refutation[index])
        answers |= _clashing_with(state.refutation[index])
    cutters, sides = open_places(state, 1 - color) & ~answers, scratch(MAX_NODES)
    _sides_reached(state, color, sides)
    for near in (0, 2):
        reach = _reach_of(state, color, sides, filled, cutters, near)
        answers |= reach & _reach_of(state, color, sides, filled, cutters, near + 1)
    return answers


@jit
def take_first(rows: Array) -> int:
    """Remove and return the first place of a set, or `NO_STEP`."""
    for row in range(WIDTH):
        if rows[row]:
            column = lowest_bit(rows[row])
            rows[row] &= rows[row] - 1
            return WIDTH * row + column
    return NO_STEP


@jit
def start_tries(state: MiradorState, color: int, among: Vector, tries: Array) -> bool:
    """Make `tries` those of some placements that might win. False if the colour needs none."""
    store(tries, 0, among)
    # Refutations from opposite ends of the lines have few answers in common.
    for far_end in (True, False):
        state.from_far_end = far_end
        if is_sound(state, color):
            return False
        store(tries, 0, load(tries, 0) & _answers(state, color))
        if not any_lane(load(tries, 0)):
            break
    return True


@jit
def next_win(state: MiradorState, color: int, tries: Array) -> int:
    """Use up `tries` as far as the next placement that makes a declaration sound, or `NO_STEP`."""
    save(state, state.before_probe)
    while True:
        place = take_first(tries)
        if place == NO_STEP:
            return NO_STEP
        build(state, place, color)
        state.from_far_end = not state.from_far_end
        sound = is_sound(state, color)
        restore(state, state.before_probe)
        if sound:
            return place
        trace_lines(state, color)
        store(tries, 0, load(tries, 0) & _answers(state, color))


@jit
def win_among(state: MiradorState, color: int, among: Vector) -> int:
    """`DECLARE` if that is sound already, or one of these that makes it so, or `NO_STEP`."""
    tries = scratch(SET_WORDS).view(np.int32)
    return next_win(state, color, tries) if start_tries(state, color, among, tries) else DECLARE


@jit
def winning_place(state: MiradorState, color: int) -> int:
    """The same, of all placements."""
    return win_among(state, color, open_places(state, color))


@jit
def _nearest(places: Vector, place: int) -> Vector:
    for radius in range(PAD + 1, WIDTH // 2):
        near = places & _block(place, radius, 2 * radius + 1)
        if any_lane(near):
            return near
    return places


@jit
def find_defences(state: MiradorState, threats: Vector, defences: Array) -> int:
    """`SAFE`, `THREATENED` or `HOPELESS`. `defences` gets the places that may not lose at once.

    A placement that leaves room for a winning one is just the start of a hopeless challenge, so a
    defence must clash with all of them. If none does, those that come nearest are given.
    Only wins among the `threats` are looked for.
    """
    tries, danger = scratch(SET_WORDS).view(np.int32), SAFE
    store(defences, 0, open_places(state, state.color))
    if not start_tries(state, 1 - state.color, threats, tries):
        return HOPELESS
    while True:
        place = next_win(state, 1 - state.color, tries)
        if place == NO_STEP:
            return danger
        left, danger = load(defences, 0) & _clashing_with(place), THREATENED
        if not any_lane(left):
            store(defences, 0, _nearest(load(defences, 0), place))
            return HOPELESS
        store(defences, 0, left)
