"""What the engines know about Strands with no network: priors, early results, and playouts."""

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
# The margin between the largest groups that earns three quarters of that part.
_GOOD_MARGIN = 8.0
# With more empty cells than this, the result is seldom fixed, so `verdict` does not look.
_VERDICT_CELLS = 24
_THOROUGH = True


@implements(graph.searched_steps, StrandsState)
def searched_steps(state: StrandsState, out: StepList, is_thorough: bool) -> None:
    """Another stone never hurts a colour, so `end` is left out.

    It stays in a turn after which the opponent may swap, since a weaker turn may then be better.
    """
    list_steps(state, out)
    if out.steps[out.count - 1] == END and state.pie != PIE_COMING:
        out.count -= 1


@implements(advice.candidates, StrandsState)
def candidates(state: StrandsState, evaluator: Evaluator, out: StepList) -> None:
    searched_steps(state, out, _THOROUGH)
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
    winner, _margin = compare_groups(state, WHITE)
    if winner == BLACK:
        return BLACK
    winner, _margin = compare_groups(state, BLACK)
    return WHITE if winner == WHITE else ONGOING


@implements(advice.evaluate, StrandsState)
def evaluate(state: StrandsState, evaluator: Evaluator, spare: StepList) -> float:
    """Black's score, for the result and for the margin, after whole turns played at random."""
    while state.result == ONGOING:
        spare.count = 0
        searched_steps(state, spare, _THOROUGH)
        apply_step(state, spare.steps[random_below(state, spare.count)])
    _winner, margin = compare_groups(state, VOID)
    margin_score = 0.5 + 0.5 * margin / (abs(margin) + _GOOD_MARGIN)
    return (1.0 - _MARGIN_SHARE) * score_of(state.result) + _MARGIN_SHARE * margin_score


@implements(advice.careless_playout, StrandsState)
def careless_playout(state: StrandsState, evaluator: Evaluator, spare: StepList) -> float:
    return evaluate(state, evaluator, spare)


@implements(advice.owner, StrandsState)
def owner(state: StrandsState, step: int) -> int:
    return owner_of(state, step)
