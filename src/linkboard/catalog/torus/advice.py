"""What the engines know about the torus game with no network: priors from shape, and playouts."""

from linkboard.catalog.torus.rules import CONTRACT, TorusState, judge_full
from linkboard.catalog.words import TAKE
from linkboard.native import advice
from linkboard.native.advice import Evaluator, offer, score_of
from linkboard.native.grid_policy import fill_defending_bridges, offer_by_shape, owner_of
from linkboard.native.rule_hooks import StepList, implements


@implements(advice.candidates, TorusState)
def candidates(state: TorusState, evaluator: Evaluator, out: StepList) -> None:
    offer_by_shape(state, out)
    if state.phase == CONTRACT:
        # Taking White gets about as much weight as all the cells together.
        offer(out, TAKE, 1.0 + out.count)


@implements(advice.proof_steps, TorusState)
def proof_steps(
    state: TorusState, evaluator: Evaluator, out: StepList, attacking: bool, depth: int
) -> None:
    candidates(state, evaluator, out)


@implements(advice.evaluate, TorusState)
def evaluate(state: TorusState, evaluator: Evaluator, spare: StepList) -> float:
    if state.phase == CONTRACT:
        # Either player may end up White, so a score for White says nothing yet.
        return 0.5
    fill_defending_bridges(state)
    result, _reason = judge_full(state, state.cells)
    return score_of(result)


@implements(advice.owner, TorusState)
def owner(state: TorusState, step: int) -> int:
    return owner_of(state, step)
