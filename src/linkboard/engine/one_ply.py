"""Looks at a position that need no search. Each leaves the state as it was."""

from linkboard.native import advice
from linkboard.native.advice import Evaluator
from linkboard.native.chance import random_below
from linkboard.native.intrinsics import widened
from linkboard.native.jit import entry, jit
from linkboard.native.rule_hooks import (
    DRAWN,
    NO_STEP,
    ONGOING,
    Position,
    State,
    StepList,
    is_settled,
    mover,
    play,
    restore,
    save,
)
from linkboard.native.structs import Records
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
    """A settled result is as good as a win, though it has still to be played out."""
    result = advice.verdict(state) if is_settled(state) else state.result
    return result != ONGOING and result < DRAWN and result ^ state.swapped == player


@jit
def _gather(state: State, evaluator: Evaluator, out: StepList, attacking: bool) -> None:
    out.count = 0
    if state.result == ONGOING:
        advice.proof_steps(state, evaluator, out, attacking, 1)


@jit
def _win_in_one(state: State, evaluator: Evaluator, here: Position, out: StepList) -> int:
    player = mover(state)
    save(state, here)
    _gather(state, evaluator, out, True)
    for index in range(out.count):
        play(state, out.steps[index])
        wins = _has_won(state, player)
        restore(state, here)
        if wins:
            return int(out.steps[index])
    return NO_STEP


@jit
def _loses_in_one(
    state: State, evaluator: Evaluator, saved: Records[Position], out: StepList, step: int
) -> bool:
    opponent = 1 - mover(state)
    play(state, step)
    loses = _has_won(state, opponent) or (
        mover(state) == opponent and _win_in_one(state, evaluator, saved[1], out) != NO_STEP
    )
    restore(state, saved[0])
    return loses


@entry
def sensible_step(
    states: Records[State],
    evaluators: Records[Evaluator],
    saved: Records[Position],
    lists: Records[StepList],
    step: int,
    defends: bool,
) -> int:
    """A win in one; or else `step`, unless the mover `defends` and only others stop a loss."""
    state, evaluator, others = states[0], evaluators[0], lists[0]
    win = _win_in_one(state, evaluator, saved[0], others)
    if win != NO_STEP:
        return win
    if defends and _loses_in_one(state, evaluator, saved, lists[1], step):
        _gather(state, evaluator, others, False)
        for index in range(others.count):
            if not _loses_in_one(state, evaluator, saved, lists[1], bring_forward(others, index)):
                return int(others.steps[index])
    return step


@entry
def weigh_by_careless_play(
    states: Records[State],
    evaluators: Records[Evaluator],
    saved: Records[Position],
    lists: Records[StepList],
    count: int,
) -> None:
    """Fill the first list with the candidates, weighed by the mover's mean `careless_playout` after each."""
    state, evaluator, out = states[0], evaluators[0], lists[0]
    color, seed = widened(state.color), widened(state.seed)
    save(state, saved[0])
    out.count = 0
    advice.candidates(state, evaluator, out)
    for index in range(out.count):
        # Every step meets the same luck, and one that ends the game beats one that only should.
        state.seed, total = seed, 0.0
        for _ in range(count):
            play(state, out.steps[index])
            is_over = state.result != ONGOING
            score = (
                advice.score_of(state.result)
                if is_over
                else advice.careless_playout(state, evaluator, lists[1])
            )
            total += (abs(color - score) - 0.5) * (1 + is_over)
            restore(state, saved[0])
        out.weights[index] = total
