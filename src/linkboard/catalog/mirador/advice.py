"""What the engines know about Mirador: wins in one, forced defences, and which steps to search.

A board is *crowded* when few placements are left, and *roomy* otherwise. On a crowded board every
placement is considered. On a roomy one the distances choose which are worth the referee's time.
"""

import numpy as np

from linkboard.catalog.mirador.distance import PLACEMENT, gap_of, likely_wins, open_places
from linkboard.catalog.mirador.priors import weigh_places
from linkboard.catalog.mirador.referee import is_sound
from linkboard.catalog.mirador.rules import WITHOUT_DECLARE, add_places, count_places
from linkboard.catalog.mirador.sight import EVERY_LINE
from linkboard.catalog.mirador.state import (
    CHALLENGE,
    PAD,
    ROWS,
    SET_WORDS,
    WITH_DECLARE,
    MiradorState,
    build,
    line_and_bit,
)
from linkboard.catalog.mirador.threats import (
    HOPELESS,
    SAFE,
    find_defences,
    win_among,
    winning_place,
)
from linkboard.catalog.words import DECLARE, END, PASS
from linkboard.learning import graph
from linkboard.native import advice, facts
from linkboard.native.advice import Evaluator, offer
from linkboard.native.intrinsics import scratch, widened
from linkboard.native.jit import jit
from linkboard.native.node_counter import NodeCounter, is_stopped
from linkboard.native.rule_hooks import NO_STEP, ONGOING, StepList, add, implements, restore, save
from linkboard.native.vectors import Vector, any_lane

# The most placements that a crowded board has.
_CROWDED = 40
# The longest distance from which one placement often wins.
_WITHIN_ONE = 5
# With less depth than this, a proof has room for only one placement before the winning one.
_DEPTH_FOR_QUIET_STEPS = 4
# A four-move connection is half made when two of its miradors stand, and two are lacking.
_HALF_A_FOUR = 2
_THOROUGH = True
# On a roomy board, a win nearly never needs a line with more cutters than this. It is what the wide
# gaps of the four-move connection have.
_SHORT_LINE = 14


@jit
def _worth_trying(state: MiradorState, color: int) -> Vector:
    """The placements to put to the referee. On a roomy board they miss about one win in twenty.

    The root of a search and the defender in a proof must be exact, so they try every placement.
    """
    if count_places(state, color) <= _CROWDED:
        return open_places(state, color)
    return likely_wins(state, color)


@jit
def _line_limit(state: MiradorState, color: int) -> int:
    """The most cutters that a line worth the referee's time may have."""
    return EVERY_LINE if count_places(state, color) <= _CROWDED else _SHORT_LINE


@jit
def _has_likely_win(state: MiradorState, color: int) -> bool:
    """Whether a colour wins with a placement that is worth trying, or by a bare declaration."""
    among = _worth_trying(state, color)
    can_place = any_lane(open_places(state, color))
    if can_place and not any_lane(among):
        return False
    return win_among(state, color, among, _line_limit(state, color)) != NO_STEP


@jit
def _challenge_step(state: MiradorState) -> int:
    """The next placement of a refutation, or `END` if there is none or it is complete."""
    if is_sound(state, 1 - state.color) or state.refutation_length == 0:
        return END
    return int(state.refutation[0])


@implements(advice.plain_steps, MiradorState)
def plain_steps(state: MiradorState, out: StepList) -> None:
    """Every step but the declarations."""
    add_places(state.open[state.color, ROWS, PAD:], out, WITHOUT_DECLARE)
    if state.phase == CHALLENGE:
        add(out, END)
    elif out.count == 0:
        add(out, PASS)


@implements(advice.plain_form, MiradorState)
def plain_form(state: MiradorState, step: int) -> int:
    """A player with no knowledge still declares as soon as that is sound."""
    if state.phase == CHALLENGE:
        return step
    if step == PASS:
        return DECLARE if is_sound(state, state.color) else PASS
    if step < 0:
        return step
    save(state, state.inner_saved)
    build(state, step, state.color)
    wins = is_sound(state, state.color)
    restore(state, state.inner_saved)
    return step + WITH_DECLARE if wins else step


@implements(advice.verdict, MiradorState)
def verdict(state: MiradorState) -> int:
    if state.phase == CHALLENGE:
        return facts.settled_result(state)
    return state.color if _has_likely_win(state, state.color) else ONGOING


@jit
def _offer_forced(state: MiradorState, out: StepList, is_thorough: bool) -> bool:
    """Offer the referee's step in a challenge, a sound declaration, or the defences to a threat.

    Returns whether one of the three applied. The mover's own win is looked for only if the search
    `is_thorough`, since `verdict` has already seen most.
    """
    if state.phase == CHALLENGE:
        offer(out, _challenge_step(state), 1.0)
        return True

    defences = scratch(SET_WORDS).view(np.int32)
    danger = SAFE
    threats = _worth_trying(state, 1 - state.color)
    if any_lane(threats):
        danger = find_defences(state, threats, _line_limit(state, 1 - state.color), defences)

    if is_thorough:
        win = winning_place(state, state.color)
        if win != NO_STEP:
            step = DECLARE if win == DECLARE else win + WITH_DECLARE
            offer(out, step, 1.0)
            return True
    if danger == SAFE:
        return False

    add_places(defences, out, WITHOUT_DECLARE)
    if out.count == 0:
        add(out, PASS)
    if danger == HOPELESS:
        # Every step loses, so one is enough. The middle one looks most like a defence.
        out.steps[0] = out.steps[out.count // 2]
        out.count = 1
    return True


@jit
def _keep_to_the_four(state: MiradorState, out: StepList) -> None:
    """If the mover's half of a four-move connection was ignored, keep only the steps that go on.

    No win is quicker, unless the other colour is near one of its own.
    """
    color = widened(state.color)
    if state.counts[color] != _HALF_A_FOUR or out.steps[0] == PASS:
        return
    if gap_of(state, 1 - color) < 3 * PLACEMENT:
        return
    kept = 0
    for index in range(out.count):
        step = out.steps[index]
        for axis in range(2):
            line, along = line_and_bit(axis, step)
            is_lacking = (state.four_places[color, axis, line] >> along) & 1
            if is_lacking and state.fours[color, axis] == _HALF_A_FOUR:
                out.steps[kept] = step
                kept += 1
                break
    if kept:
        out.count = kept
        out.complete = False


@implements(graph.searched_steps, MiradorState)
def searched_steps(state: MiradorState, out: StepList, is_thorough: bool) -> None:
    """A declaration is offered only when it is sound.

    Only a thorough search is sure to find one, so only its list counts as complete.
    """
    out.complete = is_thorough
    if not _offer_forced(state, out, is_thorough):
        plain_steps(state, out)
        _keep_to_the_four(state, out)


@implements(advice.narrow_attack, MiradorState)
def narrow_attack(state: MiradorState, out: StepList, depth: int, counter: NodeCounter) -> None:
    """On a roomy board, the attacker's last placement but one must threaten to win."""
    if out.complete or depth >= _DEPTH_FOR_QUIET_STEPS:
        return
    kept = 0
    save(state, state.outer_saved)
    for index in range(out.count):
        if is_stopped(counter):
            break
        build(state, out.steps[index], state.color)
        if any_lane(likely_wins(state, state.color)):
            # Asking the referee takes as long as a node, and one node may ask it hundreds of times.
            counter.spent += 1
            if _has_likely_win(state, state.color):
                out.steps[kept] = out.steps[index]
                out.weights[kept] = out.weights[index]
                kept += 1
        restore(state, state.outer_saved)
    out.count = kept


@implements(advice.proof_steps, MiradorState)
def proof_steps(
    state: MiradorState, evaluator: Evaluator, out: StepList, attacking: bool, depth: int
) -> None:
    """On a roomy board, an attacker that is too far from a chain to win in time gets no steps."""
    if not _offer_forced(state, out, _THOROUGH):
        plain_steps(state, out)
        if attacking and out.count > _CROWDED:
            out.complete = False
            placements_left = depth // 2
            reach = _WITHIN_ONE + PLACEMENT * placements_left
            if placements_left < 1 or gap_of(state, state.color) > reach:
                out.count = 0
    weigh_places(state, out)
