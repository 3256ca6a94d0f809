"""Looks at a position that need no search. Each leaves the state as it was."""

from linkboard.compiled import advice
from linkboard.compiled.chance import random_below
from linkboard.compiled.contract import (
    CHALLENGE,
    DRAWN,
    NO_STEP,
    ONGOING,
    Position,
    State,
    StepList,
    mover,
    play,
    restore,
    save,
)
from linkboard.compiled.jit import entry, jit
from linkboard.compiled.structs import Records
from linkboard.search.ordering import bring_forward


@entry
def random_step(states: Records[State], lists: Records[StepList]) -> int:
    """A step drawn as a playout draws it."""
    state, out = states[0], lists[0]
    out.count = 0
    advice.plain_steps(state, out)
    return advice.plain_form(state, out.steps[random_below(state, out.count)])


@jit
def _has_won(state: State, player: int) -> bool:
    """A sound declaration is as good as a win, though its challenge is still to come."""
    result = advice.verdict(state) if state.phase == CHALLENGE else state.result
    return result != ONGOING and result < DRAWN and result ^ state.swapped == player


@jit
def _gather(state: State, out: StepList, attacking: bool) -> None:
    out.count = 0
    if state.result == ONGOING:
        advice.proof_steps(state, out, attacking, 1)


@jit
def _win_in_one(state: State, here: Position, out: StepList) -> int:
    player = mover(state)
    save(state, here)
    _gather(state, out, True)
    for index in range(out.count):
        play(state, out.steps[index])
        wins = _has_won(state, player)
        restore(state, here)
        if wins:
            return int(out.steps[index])
    return NO_STEP


@jit
def _loses_in_one(state: State, saved: Records[Position], out: StepList, step: int) -> bool:
    opponent = 1 - mover(state)
    play(state, step)
    loses = _has_won(state, opponent) or (
        mover(state) == opponent and _win_in_one(state, saved[1], out) != NO_STEP
    )
    restore(state, saved[0])
    return loses


@entry
def sensible_step(
    states: Records[State], saved: Records[Position], lists: Records[StepList], step: int
) -> int:
    """A win in one; or else `step`, unless it loses in one and another does not."""
    state, others = states[0], lists[0]
    win = _win_in_one(state, saved[0], others)
    if win != NO_STEP:
        return win
    if _loses_in_one(state, saved, lists[1], step):
        _gather(state, others, False)
        for index in range(others.count):
            if not _loses_in_one(state, saved, lists[1], bring_forward(others, index)):
                return int(others.steps[index])
    return step


@entry
def mean_evaluation(
    states: Records[State], saved: Records[Position], lists: Records[StepList], count: int
) -> float:
    """Player 0's score by the game's evaluation, averaged over `count` tries."""
    state, total = states[0], 0.0
    save(state, saved[0])
    for _ in range(count):
        total += advice.evaluate(state, lists[0])
        restore(state, saved[0])
    return 1.0 - total / count if state.swapped else total / count
