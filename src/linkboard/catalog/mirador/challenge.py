"""The steps that end a game which the referee can decide.

In a challenge they are a short refutation, or just `end` if there is none. Before one, they are a
sound declaration, if the mover has any.
"""

from linkboard.catalog.mirador.referee import find_refutation, is_connected, is_sound
from linkboard.catalog.mirador.state import (
    CHALLENGE,
    MAX_MIRADORS,
    WITH_DECLARE,
    MiradorState,
    build,
)
from linkboard.catalog.mirador.threats import winning_place
from linkboard.catalog.solving import ExactLine
from linkboard.catalog.words import DECLARE, END
from linkboard.native.intrinsics import scratch, widened
from linkboard.native.jit import entry, jit
from linkboard.native.rule_hooks import NO_STEP, restore, save
from linkboard.native.structs import Array, Records

# The search for a shorter refutation gives up after this many trials in all.
_SHORTENING_TRIALS = 150


@jit
def _refutes_without(state: MiradorState, places: Array, count: int, dropped: int) -> bool:
    """Whether the first `count` places still refute when the one at index `dropped` is left out."""
    save(state, state.inner_saved)
    for index in range(count):
        if index != dropped:
            build(state, places[index], state.color)
    refutes = not is_connected(state, 1 - state.color)
    restore(state, state.inner_saved)
    return refutes


@jit
def _keep_needed(state: MiradorState, places: Array) -> int:
    """Copy to `places` the placements that the referee's refutation needs, and count them."""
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
    state = states[0]
    declarer = 1 - state.color
    if is_sound(state, declarer):
        return True
    places = scratch(MAX_MIRADORS)
    count = _keep_needed(state, places)
    trials = _SHORTENING_TRIALS
    while count > 1 and find_refutation(state, declarer, count - 1, trials):
        trials = state.trials_left
        count = _keep_needed(state, places)
    state.refutation_length = count
    for index in range(count):
        state.refutation[index] = places[index]
    return False


@entry
def _winning_step(states: Records[MiradorState]) -> int:
    """A step with which the mover declares soundly, or `NO_STEP`."""
    state = states[0]
    place = winning_place(state, state.color)
    if place in (NO_STEP, DECLARE):
        return place
    return place + WITH_DECLARE


def referee_line(states: Records[MiradorState]) -> ExactLine | None:
    """The rest of the game, in a challenge or when the mover has a sound declaration."""
    state = states[0]
    mover = int(state.color)
    if state.phase != CHALLENGE:
        step = _winning_step(states)
        if step == NO_STEP:
            return None
        return ExactLine(mover, [step, END])
    if _judge_declaration(states):
        return ExactLine(1 - mover, [END])
    refutation = state.refutation[: state.refutation_length].tolist()
    return ExactLine(mover, [*refutation, END])
