"""What the engines know about Mirador."""

from linkboard.catalog.mirador.referee import is_sound
from linkboard.catalog.mirador.rules import add_places
from linkboard.catalog.mirador.state import PADDED, WITH_DECLARE, MiradorState, build
from linkboard.catalog.mirador.threats import find_defences, winning_place
from linkboard.compiled import advice
from linkboard.compiled.advice import offer, weigh_equally
from linkboard.compiled.contract import (
    CHALLENGE,
    DECLARE,
    END,
    NO_STEP,
    ONGOING,
    PASS,
    StepList,
    add,
    implements,
    restore,
    save,
)
from linkboard.compiled.intrinsics import scratch
from linkboard.compiled.jit import jit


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
    return ONGOING if winning_place(state, state.color) == NO_STEP else state.color


@implements(advice.candidates, MiradorState)
def candidates(state: MiradorState, out: StepList) -> None:
    """A declaration is offered exactly when it is sound, and a threat only its defences."""
    if state.phase == CHALLENGE:
        offer(out, _challenge_step(state), 1.0)
        return
    win = winning_place(state, state.color)
    if win != NO_STEP:
        offer(out, win if win == DECLARE else win + WITH_DECLARE, 1.0)
        return
    defences = scratch(PADDED)
    threatened = find_defences(state, defences)
    add_places(defences, out, 0)
    if out.count == 0:
        plain_steps(state, out)
        out.count = 1 if threatened else out.count
    weigh_equally(out)
