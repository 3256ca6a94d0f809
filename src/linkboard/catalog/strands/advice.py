"""What the engines know about Strands."""

from linkboard.catalog.strands.rules import (
    BLACK,
    WHITE,
    StrandsState,
    apply_step,
    compare_groups,
    list_steps,
)
from linkboard.catalog.words import END
from linkboard.learning import graph
from linkboard.native import advice
from linkboard.native.advice import Evaluator, score_of
from linkboard.native.chance import random_below
from linkboard.native.grid import VOID
from linkboard.native.grid_policy import owner_of, shape_weight
from linkboard.native.rule_hooks import ONGOING, PIE_COMING, StepList, implements

# The part of a playout's score that rewards the margin, so that a safe win is still played well.
_MARGIN_SHARE = 0.2
_VERDICT_CELLS = 24


@implements(graph.searched_steps, StrandsState)
def searched_steps(state: StrandsState, out: StepList, is_thorough: bool) -> None:
    """Another stone never hurts a colour, so `end` is left out, except from an offer to swap."""
    list_steps(state, out)
    if out.steps[out.count - 1] == END and state.pie != PIE_COMING:
        out.count -= 1


@implements(advice.candidates, StrandsState)
def candidates(state: StrandsState, evaluator: Evaluator, out: StepList) -> None:
    searched_steps(state, out, True)
    for index in range(out.count):
        step = out.steps[index]
        out.weights[index] = 1.0 if step == END else shape_weight(state, step, state.color)


@implements(advice.proof_steps, StrandsState)
def proof_steps(
    state: StrandsState, evaluator: Evaluator, out: StepList, attacking: bool, depth: int
) -> None:
    candidates(state, evaluator, out)


@implements(advice.verdict, StrandsState)
def verdict(state: StrandsState) -> int:
    """A colour has won if it would win even with every empty cell given to the other."""
    if state.empty_count > _VERDICT_CELLS:
        return ONGOING
    if compare_groups(state, WHITE)[0] == BLACK:
        return BLACK
    return WHITE if compare_groups(state, BLACK)[0] == WHITE else ONGOING


@implements(advice.evaluate, StrandsState)
def evaluate(state: StrandsState, evaluator: Evaluator, spare: StepList) -> float:
    """Fill the board with whole turns, at random."""
    while state.result == ONGOING:
        spare.count = 0
        searched_steps(state, spare, True)
        apply_step(state, spare.steps[random_below(state, spare.count)])
    margin = compare_groups(state, VOID)[1]
    lead = 0.5 + 0.5 * margin / (abs(margin) + 8.0)
    return (1.0 - _MARGIN_SHARE) * score_of(state.result) + _MARGIN_SHARE * lead


@implements(advice.careless_playout, StrandsState)
def careless_playout(state: StrandsState, evaluator: Evaluator, spare: StepList) -> float:
    return evaluate(state, evaluator, spare)


@implements(advice.owner, StrandsState)
def owner(state: StrandsState, step: int) -> int:
    return owner_of(state, step)
