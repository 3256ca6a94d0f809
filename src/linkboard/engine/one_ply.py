"""Ways to choose a step that look only one step ahead."""

import numpy as np

from linkboard.catalog.ruleset import Ruleset
from linkboard.native import advice
from linkboard.native.advice import Evaluator
from linkboard.native.chance import random_below, seed_from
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
    legal,
    mover,
    play,
    restore,
    save,
)
from linkboard.native.structs import Records, allocate, duplicate
from linkboard.search.ordering import pick_next

_MOST_PLAYOUTS_FOR_A_STEP = 96
_MOST_PLAYOUTS_IN_ALL = 4000


@entry
def random_step(states: Records[State], lists: Records[StepList]) -> int:
    """A step drawn as a playout draws it."""
    state = states[0]
    out = lists[0]
    out.count = 0
    advice.plain_steps(state, out)
    return advice.plain_form(state, out.steps[random_below(state, out.count)])


@jit
def _has_won(state: State, player: int) -> bool:
    """A settled result is as good as a win, though it has still to be played out."""
    result = advice.verdict(state) if is_settled(state) else state.result
    return result != ONGOING and result < DRAWN and (result ^ state.swapped) == player


@jit
def _list_steps(state: State, evaluator: Evaluator, out: StepList, attacking: bool) -> None:
    out.count = 0
    if state.result == ONGOING:
        depth = 1
        advice.proof_steps(state, evaluator, out, attacking, depth)


@jit
def _win_in_one(state: State, evaluator: Evaluator, here: Position, out: StepList) -> int:
    player = mover(state)
    save(state, here)
    _list_steps(state, evaluator, out, attacking=True)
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
    loses = _has_won(state, opponent)
    if not loses and mover(state) == opponent:
        loses = _win_in_one(state, evaluator, saved[1], out) != NO_STEP
    restore(state, saved[0])
    return loses


@entry
def _step_without_blunder(
    states: Records[State],
    evaluators: Records[Evaluator],
    saved: Records[Position],
    lists: Records[StepList],
    step: int,
    defends: bool,
) -> int:
    state = states[0]
    evaluator = evaluators[0]
    own_steps = lists[0]
    replies = lists[1]
    win = _win_in_one(state, evaluator, saved[0], own_steps)
    if win != NO_STEP:
        return win
    if defends and _loses_in_one(state, evaluator, saved, replies, step):
        _list_steps(state, evaluator, own_steps, attacking=False)
        for index in range(own_steps.count):
            other = pick_next(own_steps, index)
            if not _loses_in_one(state, evaluator, saved, replies, other):
                return other
    return step


def without_blunder(
    ruleset: Ruleset,
    states: Records[State],
    evaluators: Records[Evaluator],
    step: str,
    *,
    defends: bool = True,
) -> str:
    """A win in one if there is one, or else this step.

    If the mover `defends`, a step that loses in one gives way to any that does not.
    """
    saved = allocate(ruleset.position_type, 2)
    lists = allocate(StepList, 2)
    code = ruleset.notation.code_of(step) or 0
    chosen = _step_without_blunder(states, duplicate(evaluators), saved, lists, code, defends)
    return ruleset.notation.names_of([chosen])[0]


@entry
def _first_win(
    states: Records[State],
    evaluators: Records[Evaluator],
    saved: Records[Position],
    lists: Records[StepList],
) -> int:
    return _win_in_one(states[0], evaluators[0], saved[0], lists[0])


@entry
def _list_safe_steps(
    states: Records[State],
    evaluators: Records[Evaluator],
    saved: Records[Position],
    lists: Records[StepList],
) -> None:
    """Fill the first list with the legal steps that do not lose in one."""
    state = states[0]
    out = lists[0]
    save(state, saved[0])
    legal(state, out)
    kept = 0
    for index in range(out.count):
        step = out.steps[index]
        if not _loses_in_one(state, evaluators[0], saved, lists[1], step):
            out.steps[kept] = step
            kept += 1
    out.count = kept


def win_in_one(ruleset: Ruleset, states: Records[State]) -> str | None:
    """A step with which the mover wins, or makes a win certain that has only to be played out."""
    evaluators = duplicate(ruleset.evaluation.evaluator)
    code = _first_win(states, evaluators, allocate(ruleset.position_type), allocate(StepList))
    return None if code == NO_STEP else ruleset.notation.name_of(code)


def safe_steps(ruleset: Ruleset, states: Records[State]) -> list[str]:
    """Every legal step that neither loses nor leaves the other player a `win_in_one`."""
    evaluators = duplicate(ruleset.evaluation.evaluator)
    lists = allocate(StepList, 2)
    _list_safe_steps(states, evaluators, allocate(ruleset.position_type, 2), lists)
    safe = lists[0]
    return ruleset.notation.names_of(safe.steps[: safe.count].tolist())


@entry
def _weigh_by_careless_play(
    states: Records[State],
    evaluators: Records[Evaluator],
    saved: Records[Position],
    lists: Records[StepList],
    playouts: int,
) -> None:
    """Fill the first list with the candidates, weighed by how the mover does after each."""
    state = states[0]
    evaluator = evaluators[0]
    out = lists[0]
    color = widened(state.color)
    seed = widened(state.seed)
    save(state, saved[0])
    out.count = 0
    advice.candidates(state, evaluator, out)
    for index in range(out.count):
        # Every step meets the same luck.
        state.seed = seed
        total = 0.0
        for _ in range(playouts):
            play(state, out.steps[index])
            if state.result == ONGOING:
                score = advice.careless_playout(state, evaluator, lists[1])
                certainty = 1
            else:
                # A step that wins now beats one that only should win.
                score = advice.score_of(state.result)
                certainty = 2
            own_score = score if color == 0 else 1 - score
            total += (own_score - 0.5) * certainty
            restore(state, saved[0])
        out.weights[index] = total


def by_careless_play(
    ruleset: Ruleset,
    states: Records[State],
    evaluators: Records[Evaluator],
    legal_steps: int,
    seed: int = 0,
) -> list[str]:
    """The steps worth playing, starting with those that do best in play that is not perfect.

    Perfect play cannot tell one win from another. This prefers the safest and widest, and of
    losing steps the one that makes the most trouble.
    """
    # The word is part of the seed, so changing it would change seeded games.
    states[0].seed = seed_from("outlook", seed)
    playouts = min(_MOST_PLAYOUTS_FOR_A_STEP, _MOST_PLAYOUTS_IN_ALL // legal_steps)
    saved = allocate(ruleset.position_type)
    lists = allocate(StepList, 2)
    _weigh_by_careless_play(states, duplicate(evaluators), saved, lists, playouts)
    out = lists[0]
    order = np.argsort(-out.weights[: out.count], kind="stable")
    return ruleset.notation.names_of(out.steps[order].tolist())
