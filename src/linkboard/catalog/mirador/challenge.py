"""The referee's whole answer to a declaration: a tidy refutation, or that there is none."""

from linkboard.catalog.mirador.referee import find_refutation, is_connected, is_sound
from linkboard.catalog.mirador.state import (
    CHALLENGE,
    MAX_MIRADORS,
    WITH_DECLARE,
    MiradorState,
    build,
)
from linkboard.catalog.mirador.threats import winning_place
from linkboard.catalog.ruleset import ExactLine
from linkboard.catalog.words import DECLARE, END
from linkboard.native.intrinsics import scratch, widened
from linkboard.native.jit import entry, jit
from linkboard.native.rule_hooks import NO_STEP, restore, save
from linkboard.native.structs import Array, Records

# The search for a shorter refutation gives up after this many trials in all.
_SHORTENING_TRIALS = 150


@jit
def _refutes_without(state: MiradorState, places: Array, count: int, dropped: int) -> bool:
    save(state, state.before_probe)
    for index in range(count):
        if index != dropped:
            build(state, places[index], state.color)
    refutes = not is_connected(state, 1 - state.color)
    restore(state, state.before_probe)
    return refutes


@jit
def _keep_needed(state: MiradorState, places: Array) -> int:
    """Copy the referee's refutation to `places`, less every placement that it can do without."""
    count = widened(state.refutation_length)
    for index in range(count):
        places[index] = state.refutation[index]
    for index in range(count - 1, -1, -1):
        if _refutes_without(state, places, count, index):
            count -= 1
            places[index] = places[count]
    return count


@entry
def _judge_declaration(states: Records[MiradorState]) -> bool:
    """Whether the declaration holds. If not, `refutation` is as short as a brief search finds."""
    state, places = states[0], scratch(MAX_MIRADORS)
    if is_sound(state, 1 - state.color):
        return True
    count, trials = _keep_needed(state, places), _SHORTENING_TRIALS
    while count > 1 and find_refutation(state, 1 - state.color, count - 1, trials):
        trials = state.trials_left
        count = _keep_needed(state, places)
    state.refutation_length = count
    for index in range(count):
        state.refutation[index] = places[index]
    return False


@entry
def _winning_step(states: Records[MiradorState]) -> int:
    place = winning_place(states[0], states[0].color)
    return place if place in (NO_STEP, DECLARE) else place + WITH_DECLARE


def referee_line(states: Records[MiradorState]) -> ExactLine | None:
    """The rest of the game, in a challenge or when the mover has a sound declaration."""
    state = states[0]
    mover = int(state.color)
    if state.phase != CHALLENGE:
        step = _winning_step(states)
        return None if step == NO_STEP else ExactLine(mover, [step, END])
    if _judge_declaration(states):
        return ExactLine(1 - mover, [END])
    return ExactLine(mover, [*state.refutation[: state.refutation_length].tolist(), END])
