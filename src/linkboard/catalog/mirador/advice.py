"""What the engines know about Mirador."""

import math

from linkboard.catalog.mirador.distance import PLACEMENT, clear_rows, gap_of, map_terrain, measure
from linkboard.catalog.mirador.evaluation import MiradorEvaluator, chance_of_mover, find_logits
from linkboard.catalog.mirador.fours import fewest_for_four
from linkboard.catalog.mirador.referee import is_sound
from linkboard.catalog.mirador.rules import add_places, count_places
from linkboard.catalog.mirador.state import (
    CHALLENGE,
    MARGIN,
    PADDED,
    ROWS,
    WITH_DECLARE,
    MiradorState,
    build,
    line_and_bit,
)
from linkboard.catalog.mirador.threats import find_defences, winning_place
from linkboard.catalog.words import DECLARE, END, PASS
from linkboard.compiled import advice
from linkboard.compiled.advice import offer
from linkboard.compiled.contract import NO_STEP, ONGOING, StepList, add, implements, restore, save
from linkboard.compiled.intrinsics import scratch
from linkboard.compiled.jit import jit
from linkboard.compiled.meter import Meter, is_stopped

_CANDIDATES = 40
_HIGHEST_LOGIT = 12.0
# From further than this, a win in one is too rare to be worth asking the referee about. Whoever
# must be exact asks all the same: the root of a search, and the defender in a proof.
_WITHIN_ONE = 5


@jit
def _challenge_step(state: MiradorState) -> int:
    hopeless = is_sound(state, 1 - state.color)
    return END if hopeless or state.refutation_length == 0 else int(state.refutation[0])


@implements(advice.plain_steps, MiradorState)
def plain_steps(state: MiradorState, out: StepList) -> None:
    add_places(state.open[state.color, 0], out, 0)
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
        return state.color ^ int(is_sound(state, 1 - state.color))
    may_win = gap_of(state, state.color) <= _WITHIN_ONE
    return state.color if may_win and winning_place(state, state.color) != NO_STEP else ONGOING


@implements(advice.evaluate, MiradorState)
def evaluate(state: MiradorState, evaluator: MiradorEvaluator, spare: StepList) -> float:
    chance = chance_of_mover(state, evaluator)
    return 1.0 - chance if state.color else chance


@jit
def _offer_forced(state: MiradorState, out: StepList, check_win: bool) -> bool:
    """Offer the referee's step, a sound declaration, or the defences to a threat, if any apply."""
    if state.phase == CHALLENGE:
        offer(out, _challenge_step(state), 1.0)
        return True
    defences = scratch(PADDED)
    threatened = gap_of(state, 1 - state.color) <= _WITHIN_ONE and find_defences(state, defences)
    if threatened or check_win or gap_of(state, state.color) <= _WITHIN_ONE:
        win = winning_place(state, state.color)
        if win != NO_STEP:
            offer(out, win if win == DECLARE else win + WITH_DECLARE, 1.0)
            return True
    if threatened:
        add_places(defences, out, 0)
        if out.count == 0:
            plain_steps(state, out)
            out.count = 1
    return threatened


@jit
def _weigh(state: MiradorState, evaluator: MiradorEvaluator, out: StepList) -> None:
    out.weights[0] = 1.0
    if out.count > 1:
        find_logits(state, evaluator)
        for index in range(out.count):
            out.weights[index] = math.exp(min(evaluator.logits[out.steps[index]], _HIGHEST_LOGIT))


@jit
def _lightest(out: StepList, count: int) -> int:
    lightest = 0
    for index in range(1, count):
        lightest = index if out.weights[index] < out.weights[lightest] else lightest
    return lightest


@jit
def _keep_heaviest(out: StepList, count: int) -> None:
    lightest = _lightest(out, count)
    for index in range(count, out.count):
        if out.weights[index] > out.weights[lightest]:
            out.steps[lightest], out.weights[lightest] = out.steps[index], out.weights[index]
            lightest = _lightest(out, count)
    out.count, out.complete = count, False


@jit
def _press_home(state: MiradorState, out: StepList) -> None:
    """Go on with a four-move connection whose first half was ignored. No win is quicker."""
    color, places, kept = state.color + 0, scratch(ROWS), 0
    if state.counts[color] != 2 or out.steps[0] < 0 or gap_of(state, 1 - color) < 3 * PLACEMENT:
        return
    clear_rows(places)
    for axis in range(2):
        fewest_for_four(state, color, axis, 2, places)
    for index in range(out.count):
        row, column = line_and_bit(0, out.steps[index])
        if places[MARGIN + row] >> column & 1:
            out.steps[kept] = out.steps[index]
            kept += 1
    if kept:
        out.count, out.complete = kept, False


@implements(advice.candidates, MiradorState)
def candidates(state: MiradorState, evaluator: MiradorEvaluator, out: StepList) -> None:
    """A declaration is offered only when it is sound. A complete list must not miss one."""
    crowded = count_places(state, state.color) <= _CANDIDATES
    if not _offer_forced(state, out, crowded):
        plain_steps(state, out)
        _press_home(state, out)
    _weigh(state, evaluator, out)
    if out.count > _CANDIDATES:
        _keep_heaviest(out, _CANDIDATES)


@implements(advice.narrow_attack, MiradorState)
def narrow_attack(state: MiradorState, out: StepList, depth: int, meter: Meter) -> None:
    """On a roomy board, the attacker's last placement but one must threaten to win."""
    if out.complete or depth >= 4:
        return
    kept = 0
    save(state, state.playout_start)
    for index in range(out.count):
        if is_stopped(meter):
            break
        build(state, out.steps[index], state.color)
        if _own_gap(state) <= _WITHIN_ONE and winning_place(state, state.color) != NO_STEP:
            out.steps[kept], out.weights[kept] = out.steps[index], out.weights[index]
            kept += 1
        restore(state, state.playout_start)
    out.count = kept


@jit
def _own_gap(state: MiradorState) -> int:
    map_terrain(state, state.color)
    return min(measure(state, 0, _WITHIN_ONE + 1, 0), measure(state, 2, _WITHIN_ONE + 1, 0))


@implements(advice.proof_steps, MiradorState)
def proof_steps(
    state: MiradorState, evaluator: MiradorEvaluator, out: StepList, attacking: bool, depth: int
) -> None:
    """On a roomy board the attacker must be near enough to win."""
    if not _offer_forced(state, out, True):
        plain_steps(state, out)
        if attacking and out.count > _CANDIDATES:
            out.complete = False
            if depth < 2 or gap_of(state, state.color) > _WITHIN_ONE + PLACEMENT * (depth // 2):
                out.count = 0
    _weigh(state, evaluator, out)
