"""The short search of self-play: Gumbel sampling and sequential halving, after Danihelka et al.

A few steps are drawn from the prior, and the weaker half is dropped in each round. Even a few dozen
simulations then give a policy that is better than the prior, which counts of visits do not.
"""

import math

from linkboard.engine.puct import open_root, simulate, value_of
from linkboard.engine.tree import (
    LOSS,
    ROOT_EDGE,
    UNPROVEN,
    WIN,
    Node,
    Tree,
    Workspace,
    score_of_proof,
)
from linkboard.learning.predictor import Predictor
from linkboard.native.chance import random_fraction
from linkboard.native.intrinsics import scratch, widened
from linkboard.native.jit import entry, jit
from linkboard.native.rule_hooks import MAX_STEPS, Position, State, StepList
from linkboard.native.structs import Array, Records

_MOST_ROUNDS = 4
# Values are compared as log-odds, so that a game that is nearly decided still teaches something.
_VALUE_WEIGHT, _SUREST = 4.0, 0.005
# Each generation adds to the last one's logits. Without this they would grow for ever.
_PRIOR_WEIGHT = 0.85
_PROVEN = 30.0
# Chance picks the steps to look at. If it picked the one to play too, results would be mostly luck.
_LAST_NOISE = 0.3


@jit
def _log_odds(value: float) -> float:
    return math.log((value + _SUREST) / (1.0 - value + _SUREST))


@jit
def _improve(tree: Tree, root: Node, out: StepList) -> None:
    """Fill `out` with the root's steps and their logits, moved by what the search has found."""
    first, weight = root.first_edge, 1e-9
    total = 0.0
    for edge in range(first, first + root.edge_count):
        if tree.visits[edge] and tree.proof[edge] != LOSS:
            weight += tree.prior[edge]
            total += tree.prior[edge] * _log_odds(tree.total[edge] / tree.visits[edge])
    out.count = root.edge_count
    for index in range(out.count):
        edge, gain = first + index, 0.0
        visits, proof = tree.visits[edge], tree.proof[edge]
        if visits:
            gain = (_log_odds(tree.total[edge] / visits) - total / weight) * visits / (visits + 1.0)
        out.steps[index] = tree.step[edge]
        out.weights[index] = (
            _PRIOR_WEIGHT * math.log(tree.prior[edge])
            + _VALUE_WEIGHT * gain
            + _PROVEN * (int(proof == WIN) - int(proof == LOSS))
        )


@jit
def _keep_best(out: StepList, workspace: Workspace, order: Array, count: int, kept: int) -> None:
    """Bring the best `kept` of the first `count` in `order` to its front, noise included."""
    for place in range(min(kept, count)):
        for other in range(place + 1, count):
            a, b = order[place], order[other]
            if out.weights[b] + workspace.scores[b] > out.weights[a] + workspace.scores[a]:
                order[place], order[other] = b, a


@jit
def _to_chances(out: StepList) -> None:
    highest, total = -4 * _PROVEN, 0.0
    for index in range(out.count):
        highest = max(highest, out.weights[index])
    for index in range(out.count):
        out.weights[index] = math.exp(out.weights[index] - highest)
        total += out.weights[index]
    for index in range(out.count):
        out.weights[index] /= total


@entry
def choose(
    states: Records[State],
    predictor: Predictor,
    starts: Records[Position],
    tree: Tree,
    workspaces: Records[Workspace],
    lists: Records[StepList],
    simulations: int,
) -> tuple[int, float, bool]:
    """A step, the mover's score and whether that is proven. The list gets the better policy.

    With no simulations, the step is just the likeliest.
    """
    state, start, workspace, out = states[0], starts[0], workspaces[0], lists[0]
    root, order = open_root(state, predictor, start, tree, workspace), scratch(MAX_STEPS)
    count = widened(root.edge_count)
    for index in range(count):
        order[index] = index
        noise = -math.log(-math.log(random_fraction(state) + 1e-300))
        workspace.scores[index] = noise if simulations else 0.0
    # As many rounds as leave a simulation for each step in the first.
    rounds = _MOST_ROUNDS
    while rounds << rounds > simulations:
        rounds -= 1
    for left in range(rounds, 0, -1):
        _improve(tree, root, out)
        _keep_best(out, workspace, order, count, 1 << left)
        count = min(count, 1 << left)
        for number in range(simulations // rounds if count > 1 else 1):
            if tree.proof[ROOT_EDGE] == UNPROVEN:
                simulate(
                    state,
                    predictor,
                    start,
                    tree,
                    workspace,
                    root.first_edge + order[number % count],
                )
    for index in range(root.edge_count):
        workspace.scores[index] *= _LAST_NOISE
    _improve(tree, root, out)
    _keep_best(out, workspace, order, root.edge_count if tree.proof[ROOT_EDGE] == WIN else count, 1)
    _to_chances(out)
    proof, edge = tree.proof[ROOT_EDGE], root.first_edge + order[0]
    if proof != UNPROVEN:
        return int(tree.step[edge]), score_of_proof(proof), True
    return int(tree.step[edge]), value_of(root), False
