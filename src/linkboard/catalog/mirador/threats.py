"""Placements that win at once, and the few that can stop them.

A refutation of the position still works after a new placement, unless that clashes with it or
joins both sides in spite of it. So each failed try strikes out nearly all the other placements.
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
from linkboard.compiled.contract import DECLARE, NO_STEP, restore, save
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
def _add_sight(size: int, lamps: Array, filled: Array, side: int, seen: Array) -> None:
    """Add to `seen` the places in sight of the squares `lamps`, or of one side."""
    lit = scratch(PADDED)
    _clear(lit)
    board = (1 << size) - 1
    upward, downward = (board if side == 2 else 0), (board if side == 3 else 0)
    for step in range(size):
        row, mirrored = PAD + step, PAD + size - 1 - step
        clear = board & ~filled[row]
        east = (lamps[row] << 1 | int(side == 0)) & clear
        west = (lamps[row] >> 1 | int(side == 1) << (size - 1)) & clear
        upward = upward & clear | lamps[row]
        lit[row] |= ((clear + east) ^ clear) & clear | east | _westward(west, clear) | upward
        downward = downward & ~filled[mirrored] | lamps[mirrored]
        lit[mirrored] |= downward
    for row in range(PAD, PAD + size):
        either = lit[row] | lit[row + 1]
        seen[row] |= either | either >> 1


@inline
def _add_reach(
    state: MiradorState, color: int, sides: Array, filled: Array, side: int, seen: Array
) -> None:
    """Make `seen` the places that would connect to one side, or a few more."""
    lamps = scratch(PADDED)
    _clear(lamps)
    _clear(seen)
    for number in range(state.counts[color]):
        if sides[SIDES + number] >> side & 1:
            _cover(lamps, state.places[color, number])
            _add_square(seen, state.places[color, number], 2)
    _add_sight(state.board_size, lamps, filled, side, seen)


@jit
def _keep_answers(state: MiradorState, color: int, tries: Array) -> None:
    """Keep in `tries` only the placements that the referee's latest refutation may not refute."""
    filled, answers, sides = scratch(PADDED), scratch(PADDED), scratch(MAX_NODES)
    near, far = scratch(PADDED), scratch(PADDED)
    _clear(filled)
    _clear(answers)
    for row in range(state.board_size):
        filled[PAD + row] = (state.filled[0, 0, row] | state.filled[1, 0, row]) & _SQUARES
    for index in range(state.refutation_length):
        _cover(filled, state.refutation[index])
        _add_square(answers, state.refutation[index], 2)
    _sides_reached(state, color, sides)
    for side in range(SIDES):
        _add_reach(state, color, sides, filled, side, far if side & 1 else near)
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
        if state.refutation_length == 0:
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
    threatened, any_left = False, 1
    while any_left:
        place = next_win(state, 1 - state.color, tries)
        if place == NO_STEP:
            break
        _clear(zone)
        _add_square(zone, place, 2)
        threatened, any_left = True, 0
        for row in range(PADDED):
            defences[row] &= zone[row]
            any_left |= defences[row]
    return threatened
