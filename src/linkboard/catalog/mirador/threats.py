"""Placements that win at once, and the few that can stop them.

A refutation of the position still works after a new placement, unless that clashes with it or
holds both sides in spite of it. So each failed try strikes out nearly all the other placements.
"""

from linkboard.catalog.mirador.referee import is_sound
from linkboard.catalog.mirador.sight import trace_lines
from linkboard.catalog.mirador.state import (
    MAX_NODES,
    PAD,
    PADDED,
    SIDES,
    WIDTH,
    MiradorState,
    build,
    line_and_bit,
)
from linkboard.catalog.words import DECLARE
from linkboard.compiled.contract import NO_STEP, restore, save
from linkboard.compiled.intrinsics import lowest_bit, scratch
from linkboard.compiled.jit import inline, jit
from linkboard.compiled.structs import Array

_SQUARES = (1 << WIDTH) - 1


@jit
def _add_square(rows: Array, place: int, radius: int) -> None:
    """Add to a padded set of rows everything within `radius` of a place."""
    row, column = line_and_bit(0, place)
    for offset in range(-radius, radius + 1):
        rows[PAD + row + offset] |= ((1 << 2 * radius + 1) - 1) << column >> radius


@jit
def _cover(rows: Array, place: int) -> None:
    row, column = line_and_bit(0, place)
    rows[PAD + row] |= 3 << column
    rows[PAD + row + 1] |= 3 << column


@jit
def _clear(rows: Array) -> None:
    for row in range(PADDED):
        rows[row] = 0


@jit
def _is_empty(rows: Array) -> bool:
    places = 0
    for row in range(PADDED):
        places |= rows[row]
    return places == 0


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


@jit
def _westward(lit: int, clear: int) -> int:
    for shift in (1, 2, 4, 8, 16):
        lit |= clear & lit >> shift
        clear &= clear >> shift
    return lit


@inline
def _add_sight_across(
    size: int, lamps: Array, filled: Array, cutters: Array, side: int, seen: Array
) -> None:
    """Light runs from `lamps` or a side to the first cutter, and two places beyond it."""
    board = (1 << size) - 1
    from_left, from_right = int(side == 0), int(side == 1) << (size - 2)
    for row in range(PAD, PAD + size - 1):
        east = west = 0
        for line in (row, row + 1):
            clear = board & ~filled[line]
            start, run = lamps[line] << 1 | from_left, clear & ~cutters[row]
            east |= (run + (start & run)) ^ run | start
            start, run = lamps[line] >> 2 | from_right, clear >> 1 & ~cutters[row]
            west |= _westward(start & run, run) >> 1 | start
        seen[row] |= east | east << 1 | east << 2 | west | west >> 1 | west >> 2


@inline
def _add_sight_upright(
    size: int, lamps: Array, filled: Array, cutters: Array, from_side: bool, way: int, seen: Array
) -> None:
    """The same going up (`way` 1) or down (-1), with a beam for each of a place's columns."""
    row = PAD if way > 0 else PAD + size - 2
    left = right = -int(from_side)
    past_1 = past_2 = 0
    for _ in range(size - 1):
        line = row + int(way < 0)
        seen[row] |= left | right | past_1 | past_2
        past_1, past_2 = (left | right) & cutters[row], past_1
        left = left & ~(cutters[row] | filled[line]) | lamps[line]
        right = right & ~(cutters[row] | filled[line] >> 1) | lamps[line] >> 1
        row += way


@jit
def _find_reach(
    state: MiradorState,
    color: int,
    sides: Array,
    filled: Array,
    cutters: Array,
    side: int,
    seen: Array,
) -> None:
    """Make `seen` the places that would connect to one side for good, or a few more.

    One more placement, in line with a new mirador and three or more away, cuts both of its lines
    that way. Those for the four ways never clash with each other.
    """
    lamps, size = scratch(PADDED), state.board_size
    _clear(lamps)
    _clear(seen)
    for number in range(state.counts[color]):
        if sides[SIDES + number] >> side & 1:
            _cover(lamps, state.places[color, number])
            _add_square(seen, state.places[color, number], 2)
    _add_sight_across(size, lamps, filled, cutters, side, seen)
    _add_sight_upright(size, lamps, filled, cutters, side == 2, 1, seen)
    _add_sight_upright(size, lamps, filled, cutters, side == 3, -1, seen)


@jit
def _keep_answers(state: MiradorState, color: int, tries: Array) -> None:
    """Keep in `tries` only the placements that the referee's latest refutation may not refute."""
    filled, answers, sides = scratch(PADDED), scratch(PADDED), scratch(MAX_NODES)
    near, far, cutters = scratch(PADDED), scratch(PADDED), scratch(PADDED)
    _clear(filled)
    _clear(answers)
    for row in range(state.board_size):
        filled[PAD + row] = (state.filled[0, 0, row] | state.filled[1, 0, row]) & _SQUARES
    for index in range(state.refutation_length):
        _cover(filled, state.refutation[index])
        _add_square(answers, state.refutation[index], 2)
    for row in range(PADDED):
        cutters[row] = state.open[1 - color, 0, row] & ~answers[row]
    _sides_reached(state, color, sides)
    for side in range(SIDES):
        _find_reach(state, color, sides, filled, cutters, side, far if side & 1 else near)
        if side & 1:
            for row in range(PADDED):
                answers[row] |= near[row] & far[row]
    for row in range(PADDED):
        tries[row] &= answers[row]


@jit
def take_first(rows: Array) -> int:
    """Remove and return the first place of a padded set of rows, or `NO_STEP`."""
    for row in range(WIDTH):
        if rows[PAD + row]:
            column = lowest_bit(rows[PAD + row])
            rows[PAD + row] &= rows[PAD + row] - 1
            return WIDTH * row + column
    return NO_STEP


@jit
def start_tries(state: MiradorState, color: int, tries: Array) -> bool:
    """Make `tries` the placements that might win. Returns False if the colour needs none."""
    for row in range(PADDED):
        tries[row] = state.open[color, 0, row]
    # Refutations from opposite ends of the lines have few answers in common.
    for far_end in (True, False):
        state.from_far_end = far_end
        if is_sound(state, color):
            return False
        _keep_answers(state, color, tries)
        if _is_empty(tries):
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
        _keep_answers(state, color, tries)


@jit
def winning_place(state: MiradorState, color: int) -> int:
    """`DECLARE` if that is sound already, or a placement that makes it so, or `NO_STEP`."""
    tries = scratch(PADDED)
    return next_win(state, color, tries) if start_tries(state, color, tries) else DECLARE


@jit
def find_defences(state: MiradorState, defences: Array) -> bool:
    """Whether the mover is threatened. `defences` gets every placement that may not lose at once.

    A placement that leaves room for a winning one is just the start of a hopeless challenge, so a
    defence must clash with all of them.
    """
    tries, zone = scratch(PADDED), scratch(PADDED)
    if not start_tries(state, 1 - state.color, tries):
        _clear(defences)
        return True
    for row in range(PADDED):
        defences[row] = state.open[state.color, 0, row]
    threatened = False
    while not (threatened and _is_empty(defences)):
        place = next_win(state, 1 - state.color, tries)
        if place == NO_STEP:
            break
        _clear(zone)
        _add_square(zone, place, 2)
        threatened = True
        for row in range(PADDED):
            defences[row] &= zone[row]
    return threatened
