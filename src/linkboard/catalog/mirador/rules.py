"""The compiled rules of Mirador."""

from linkboard.catalog.mirador.referee import is_connected, is_sound
from linkboard.catalog.mirador.state import (
    CHALLENGE,
    MAX_MIRADORS,
    PAD,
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

BY_CONNECTION, BY_REFUTATION = 2, 3
_MAX_TURNS = 4 * MAX_MIRADORS


@jit
def add_places(places: Array, out: StepList, flag: int) -> None:
    """Append every place in a set of rows, with `flag` added to its code."""
    for row in range(WIDTH):
        columns = int(places[row])
        while columns:
            add(out, WIDTH * row + lowest_bit(columns) + flag)
            columns &= columns - 1


@implements(rule_hooks.list_steps, MiradorState)
def list_steps(state: MiradorState, out: StepList) -> None:
    add_places(state.open[state.color, 0, PAD:], out, 0)
    if state.phase == CHALLENGE:
        add(out, END)
        return
    if out.count == 0:
        add(out, PASS)
    add_places(state.open[state.color, 0, PAD:], out, WITH_DECLARE)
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
    """Nobody wins without declaring."""


@implements(rule_hooks.apply_step, MiradorState)
def apply_step(state: MiradorState, step: int) -> None:
    if step >= 0:
        build(state, step & ~WITH_DECLARE, state.color)
    state.passes = state.passes + 1 if step == PASS else 0
    if step == END:
        held = is_connected(state, 1 - state.color)
        finish(state, state.color ^ int(held), BY_CONNECTION if held else BY_REFUTATION)
    elif state.passes == 2:
        finish(state, DRAWN, BY_DRAW)
    elif state.phase != CHALLENGE:
        if step == DECLARE or step >= WITH_DECLARE:
            state.phase, state.pie = CHALLENGE, PIE_OFF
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
        total += popcount(state.open[color, 0, PAD + row])
    return total


@jit
def random_place(state: MiradorState, color: int) -> int:
    """One of a colour's legal placements, or `PASS` if it has none."""
    rows, total = state.open[color, 0], count_places(state, color)
    if total == 0:
        return PASS
    ticket, row = random_below(state, total), 0
    while ticket >= popcount(rows[PAD + row]):
        ticket -= popcount(rows[PAD + row])
        row += 1
    return WIDTH * row + lowest_bit(deposit(1 << ticket, rows[PAD + row]))


@jit
def _fill_at_random(state: MiradorState, turns: Array) -> int:
    """Place until two passes, with nobody declaring. Returns the number of turns."""
    count, passes = 0, widened(state.passes)
    while passes < 2:
        color = state.color ^ (count & 1)
        turns[count] = place = random_place(state, color)
        count += 1
        passes = passes + 1 if place == PASS else 0
        if place != PASS:
            build(state, place, color)
    return count


@jit
def _replay(state: MiradorState, turns: Array, start: int, stop: int) -> None:
    for turn in range(start, stop):
        if turns[turn] != PASS:
            build(state, turns[turn], state.color ^ (turn & 1))


@implements(rule_hooks.playout, MiradorState)
def playout(state: MiradorState, spare: StepList) -> int:
    """Each side declares as soon as that is sound.

    Once sound is always sound: the opponent's later placements are part of a challenge, and
    one's own only pass a line along. So fill the board, and bisect for the first sound round.
    """
    if state.phase == CHALLENGE:
        return play_at_random(state, spare)
    turns = scratch(_MAX_TURNS)
    save(state, state.playout_start)
    count = _fill_at_random(state, turns)
    result, low, high = DRAWN, 0, (count + 1) >> 1
    while low < high:
        middle = (low + high) >> 1
        restore(state, state.playout_start)
        _replay(state, turns, 0, 2 * middle + 1)
        first = is_sound(state, state.color)
        _replay(state, turns, 2 * middle + 1, min(2 * middle + 2, count))
        second = 2 * middle + 1 < count and is_sound(state, 1 - state.color)
        if first != second:
            return state.color ^ int(second)
        if first:
            result, high = state.color, middle
        else:
            low = middle + 1
    return result
