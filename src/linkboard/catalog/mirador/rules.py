"""The compiled rules of Mirador.

A step is a place's code, that code plus `WITH_DECLARE`, or one of the words `pass`, `declare` and
`end`. The referee decides whether a chain stands at the end of a challenge.
"""

from linkboard.catalog.mirador.referee import is_connected, is_sound
from linkboard.catalog.mirador.state import (
    CHALLENGE,
    MAX_MIRADORS,
    PAD,
    ROWS,
    WIDTH,
    WITH_DECLARE,
    MiradorState,
    build,
)
from linkboard.catalog.words import DECLARE, END, PASS
from linkboard.native import rule_hooks
from linkboard.native.chance import random_below
from linkboard.native.intrinsics import deposit, lowest_bit, popcount, scratch, widened
from linkboard.native.jit import jit
from linkboard.native.rule_hooks import (
    BY_DRAW,
    DRAWN,
    PIE_OFF,
    StepList,
    add,
    end_turn,
    finish,
    implements,
    play_at_random,
    restore,
    save,
)
from linkboard.native.structs import Array

BY_CONNECTION = 2
BY_REFUTATION = 3

WITHOUT_DECLARE = 0
"""The counterpart of `WITH_DECLARE`, for a step that only places."""

_PASSES_TO_DRAW = 2
# Both colours' miradors, and a pass beside each.
_MAX_TURNS = 4 * MAX_MIRADORS


@jit
def add_places(rows: Array, out: StepList, declaring: int) -> None:
    """Append a step for every place in a set. `declaring` is added to each place's code."""
    for row in range(WIDTH):
        columns = int(rows[row])
        while columns:
            add(out, WIDTH * row + lowest_bit(columns) + declaring)
            columns &= columns - 1


@implements(rule_hooks.list_steps, MiradorState)
def list_steps(state: MiradorState, out: StepList) -> None:
    open_rows = state.open[state.color, ROWS, PAD:]
    add_places(open_rows, out, WITHOUT_DECLARE)
    if state.phase == CHALLENGE:
        add(out, END)
        return
    if out.count == 0:
        add(out, PASS)
    add_places(open_rows, out, WITH_DECLARE)
    add(out, DECLARE)


@implements(rule_hooks.list_stones, MiradorState)
def list_stones(state: MiradorState, color: int, out: StepList) -> None:
    for number in range(state.counts[color]):
        add(out, state.places[color, number])


@implements(rule_hooks.put_stone, MiradorState)
def put_stone(state: MiradorState, cell: int, color: int) -> None:
    build(state, cell, color)


@implements(rule_hooks.judge_setup, MiradorState)
def judge_setup(state: MiradorState) -> None:
    """A setup decides nothing, since nobody wins without declaring."""


@implements(rule_hooks.apply_step, MiradorState)
def apply_step(state: MiradorState, step: int) -> None:
    if step >= 0:
        build(state, step & ~WITH_DECLARE, state.color)
    state.passes = state.passes + 1 if step == PASS else 0
    if step == END:
        declarer = 1 - state.color
        if is_connected(state, declarer):
            finish(state, declarer, BY_CONNECTION)
        else:
            finish(state, state.color, BY_REFUTATION)
    elif state.passes == _PASSES_TO_DRAW:
        finish(state, DRAWN, BY_DRAW)
    elif state.phase != CHALLENGE:
        if step == DECLARE or step >= WITH_DECLARE:
            state.phase = CHALLENGE
            state.pie = PIE_OFF
        end_turn(state)


@implements(rule_hooks.is_settled, MiradorState)
def is_settled(state: MiradorState) -> bool:
    return state.phase == CHALLENGE


@implements(rule_hooks.turn_key, MiradorState)
def turn_key(state: MiradorState) -> int:
    return state.passes


@jit
def count_places(state: MiradorState, color: int) -> int:
    """How many legal placements a colour has."""
    total = 0
    for row in range(WIDTH):
        total += popcount(state.open[color, ROWS, PAD + row])
    return total


@jit
def random_place(state: MiradorState, color: int) -> int:
    """One of a colour's legal placements, or `PASS` if it has none."""
    total = count_places(state, color)
    if total == 0:
        return PASS
    rows = state.open[color, ROWS]
    places_to_skip = random_below(state, total)
    row = 0
    while places_to_skip >= popcount(rows[PAD + row]):
        places_to_skip -= popcount(rows[PAD + row])
        row += 1
    chosen_bit = deposit(1 << places_to_skip, rows[PAD + row])
    return WIDTH * row + lowest_bit(chosen_bit)


@jit
def _fill_at_random(state: MiradorState, turns: Array) -> int:
    """Place at random, with nobody declaring, until both colours pass.

    `turns` gets the steps. Returns how many there are.
    """
    count = 0
    passes = widened(state.passes)
    while passes < _PASSES_TO_DRAW:
        color = state.color ^ (count & 1)
        place = random_place(state, color)
        turns[count] = place
        count += 1
        if place == PASS:
            passes += 1
        else:
            passes = 0
            build(state, place, color)
    return count


@jit
def _replay(state: MiradorState, turns: Array, start: int, stop: int) -> None:
    """Build the miradors of `turns[start:stop]` again."""
    for turn in range(start, stop):
        if turns[turn] != PASS:
            build(state, turns[turn], state.color ^ (turn & 1))


@implements(rule_hooks.playout, MiradorState)
def playout(state: MiradorState, spare: StepList) -> int:
    """A random game in which each colour declares as soon as that is sound.

    A declaration that is sound stays sound: the opponent's later placements could have been part
    of a challenge, and one's own only pass a line of sight along. So this fills the whole board,
    and then bisects for the first round of two turns in which either colour could declare.
    """
    if state.phase == CHALLENGE:
        return play_at_random(state, spare)
    turns = scratch(_MAX_TURNS)
    save(state, state.outer_saved)
    count = _fill_at_random(state, turns)
    result = DRAWN
    low = 0
    high = (count + 1) >> 1
    while low < high:
        middle = (low + high) >> 1
        reply = 2 * middle + 1
        restore(state, state.outer_saved)
        _replay(state, turns, 0, reply)
        mover_is_sound = is_sound(state, state.color)
        _replay(state, turns, reply, min(reply + 1, count))
        other_is_sound = reply < count and is_sound(state, 1 - state.color)
        if mover_is_sound != other_is_sound:
            return state.color if mover_is_sound else 1 - state.color
        if mover_is_sound:
            # Both could declare. The mover is first, unless an earlier round says otherwise.
            result = state.color
            high = middle
        else:
            low = middle + 1
    return result
