"""What the engines know about Mirador."""

import numpy as np

from linkboard.catalog.mirador.distance import PLACEMENT, gap_of, likely_wins, open_places
from linkboard.catalog.mirador.priors import weigh_places
from linkboard.catalog.mirador.referee import is_sound
from linkboard.catalog.mirador.rules import add_places, count_places
from linkboard.catalog.mirador.state import (
    CHALLENGE,
    PAD,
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

_CROWDED = 40
# The longest distance from which one placement often wins.
_WITHIN_ONE = 5


@jit
def _worth_trying(state: MiradorState, color: int) -> Vector:
    """The placements to put to the referee. On a roomy board they miss about one win in twenty.

    Whoever must be exact tries them all: the root of a search, and the defender in a proof.
    """
    is_crowded = count_places(state, color) <= _CROWDED
    return open_places(state, color) if is_crowded else likely_wins(state, color)


@jit
def _has_likely_win(state: MiradorState, color: int) -> bool:
    among = _worth_trying(state, color)
    is_stuck = not any_lane(open_places(state, color))
    return (is_stuck or any_lane(among)) and win_among(state, color, among) != NO_STEP


@jit
def _challenge_step(state: MiradorState) -> int:
    hopeless = is_sound(state, 1 - state.color)
    return END if hopeless or state.refutation_length == 0 else int(state.refutation[0])


@implements(advice.plain_steps, MiradorState)
def plain_steps(state: MiradorState, out: StepList) -> None:
    add_places(state.open[state.color, 0, PAD:], out, 0)
    if state.phase == CHALLENGE:
        add(out, END)
    elif out.count == 0:
        add(out, PASS)


@implements(advice.plain_form, MiradorState)
def plain_form(state: MiradorState, step: int) -> int:
    """Declare as soon as that is sound."""
    if state.phase == CHALLENGE or (step < 0 and step != PASS):
        return step
    if step == PASS:
        return DECLARE if is_sound(state, state.color) else PASS
    save(state, state.before_probe)
    build(state, step, state.color)
    sound = is_sound(state, state.color)
    restore(state, state.before_probe)
    return step + WITH_DECLARE if sound else step


@implements(advice.verdict, MiradorState)
def verdict(state: MiradorState) -> int:
    if state.phase == CHALLENGE:
        return facts.settled_result(state)
    return state.color if _has_likely_win(state, state.color) else ONGOING


@jit
def _offer_forced(state: MiradorState, out: StepList, check_win: bool) -> bool:
    """Offer the referee's step, a sound declaration, or the defences to a threat, if any apply."""
    if state.phase == CHALLENGE:
        offer(out, _challenge_step(state), 1.0)
        return True
    defences, danger = scratch(SET_WORDS).view(np.int32), SAFE
    threats = _worth_trying(state, 1 - state.color)
    if any_lane(threats):
        danger = find_defences(state, threats, defences)
    if danger != SAFE or check_win:
        win = winning_place(state, state.color)
        if win != NO_STEP:
            offer(out, win if win == DECLARE else win + WITH_DECLARE, 1.0)
            return True
    if danger != SAFE:
        add_places(defences, out, 0)
        if out.count == 0:
            add(out, PASS)
    if danger == HOPELESS:
        # All lose alike, so one serves. That in the middle is squarely in the way of a win.
        out.steps[0], out.count = out.steps[out.count // 2], 1
    return danger != SAFE


@jit
def _press_home(state: MiradorState, out: StepList) -> None:
    """Go on with a four-move connection whose first half was ignored. No win is quicker."""
    color, kept = widened(state.color), 0
    if state.counts[color] != 2 or out.steps[0] < 0 or gap_of(state, 1 - color) < 3 * PLACEMENT:
        return
    for index in range(out.count):
        is_lacking = False
        for axis in range(2):
            line, along = line_and_bit(axis, out.steps[index])
            lacking = state.four_places[color, axis, line] if state.fours[color, axis] == 2 else 0
            is_lacking |= lacking >> along & 1 == 1
        out.steps[kept] = out.steps[index] if is_lacking else out.steps[kept]
        kept += is_lacking
    if kept:
        out.count, out.complete = kept, False


@implements(graph.searched_steps, MiradorState)
def searched_steps(state: MiradorState, out: StepList, is_thorough: bool) -> None:
    """A declaration is offered only when it is sound. A complete list must not miss one."""
    if not _offer_forced(state, out, is_thorough):
        plain_steps(state, out)
        out.complete = is_thorough
        _press_home(state, out)


@implements(advice.narrow_attack, MiradorState)
def narrow_attack(state: MiradorState, out: StepList, depth: int, counter: NodeCounter) -> None:
    """On a roomy board, the attacker's last placement but one must threaten to win."""
    if out.complete or depth >= 4:
        return
    kept = 0
    save(state, state.playout_start)
    for index in range(out.count):
        if is_stopped(counter):
            break
        build(state, out.steps[index], state.color)
        if any_lane(likely_wins(state, state.color)):
            # Asking the referee takes as long as a node, and one node may ask it hundreds of times.
            counter.spent += 1
            if _has_likely_win(state, state.color):
                out.steps[kept], out.weights[kept] = out.steps[index], out.weights[index]
                kept += 1
        restore(state, state.playout_start)
    out.count = kept


@implements(advice.proof_steps, MiradorState)
def proof_steps(
    state: MiradorState, evaluator: Evaluator, out: StepList, attacking: bool, depth: int
) -> None:
    """On a roomy board the attacker must be near enough to win."""
    if not _offer_forced(state, out, True):
        plain_steps(state, out)
        if attacking and out.count > _CROWDED:
            out.complete = False
            if depth < 2 or gap_of(state, state.color) > _WITHIN_ONE + PLACEMENT * (depth // 2):
                out.count = 0
    weigh_places(state, out)
