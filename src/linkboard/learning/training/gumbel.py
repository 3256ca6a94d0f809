"""The short search of self-play: Gumbel sampling and sequential halving, after Danihelka et al.

A few steps are drawn from the prior, by adding Gumbel noise to its logits. Each round shares some
simulations among them, and then drops the weaker half. Even a few dozen simulations then give a
policy that is better than the prior, which counts of visits do not.
"""

import math

from linkboard.engine.puct import open_root, simulate, value_of
from linkboard.engine.tree import (
    LOSS,
    ROOT_EDGE,
    UNPROVEN,
    WIN,
    Tree,
    TreeNode,
    Workspace,
    score_of_proof,
    unlock,
)
from linkboard.learning.predictor import Predictor
from linkboard.native.chance import random_fraction
from linkboard.native.intrinsics import scratch, widened
from linkboard.native.jit import entry, jit
from linkboard.native.rule_hooks import MAX_STEPS, Position, State, StepList
from linkboard.native.structs import Array, Records

_MOST_ROUNDS = 4
# Values are compared as log-odds, so that a game that is nearly decided still teaches something.
_VALUE_WEIGHT = 4.0
# This is added to the chances of winning and of losing, to keep the log-odds finite.
_DOUBT = 0.005
# Each generation of weights adds to the last one's logits. Unless shrunk, they would grow for ever.
_PRIOR_WEIGHT = 0.85
# A proven step's logit moves by this much, which outweighs everything else.
_PROVEN_LOGIT = 30.0
_LEAST_LOGIT = -4 * _PROVEN_LOGIT
# The noise picks which steps are searched. At full strength in picking the step to play too, it
# would make results mostly luck.
_FINAL_NOISE = 0.3


@entry
def choose(
    states: Records[State],
    predictor: Predictor,
    starts: Records[Position],
    tree: Tree,
    workspaces: Records[Workspace],
    policies: Records[StepList],
    simulations: int,
) -> tuple[int, float, bool]:
    """Search, and return the step to play, the mover's score and whether that score is proven.

    The improved policy is left in `policies[0]`. With no simulations, the step is the likeliest.
    """
    state = states[0]
    start = starts[0]
    workspace = workspaces[0]
    policy = policies[0]
    root = open_root(state, predictor, start, tree, workspace)

    # 1. Draw each step's noise. The steps that are still in the running are first in `order`.
    noise = workspace.scores
    order = scratch(MAX_STEPS)
    running = widened(root.edge_count)
    for index in range(running):
        order[index] = index
        drawn = _gumbel_noise(state)
        noise[index] = drawn if simulations else 0.0

    # 2. In each round, keep the best steps and share the round's simulations among them.
    rounds = _count_rounds(simulations)
    for rounds_left in range(rounds, 0, -1):
        most_running = 1 << rounds_left
        _improve_logits(tree, root, policy)
        _bring_best_forward(policy, noise, order, running, most_running)
        running = min(running, most_running)
        round_simulations = simulations // rounds if running > 1 else 1
        for number in range(round_simulations):
            if tree.proof[ROOT_EDGE] == UNPROVEN:
                edge = root.first_edge + order[number % running]
                simulate(state, predictor, start, tree, workspace, edge)

    # 3. Play the best step that is left, or a proven win even if it had been dropped.
    proof = tree.proof[ROOT_EDGE]
    if proof == WIN:
        running = widened(root.edge_count)
    for index in range(root.edge_count):
        noise[index] *= _FINAL_NOISE
    _improve_logits(tree, root, policy)
    _bring_best_forward(policy, noise, order, running, 1)
    _softmax(policy)
    step = int(tree.step[root.first_edge + order[0]])
    is_proven = proof != UNPROVEN
    score = score_of_proof(proof) if is_proven else value_of(root)
    unlock(tree)
    return step, score, is_proven


@jit
def _gumbel_noise(state: State) -> float:
    # The tiny term keeps a draw of zero out of the logarithm.
    return -math.log(-math.log(random_fraction(state) + 1e-300))


@jit
def _count_rounds(simulations: int) -> int:
    """The most rounds that leave a simulation for each step of the first round."""
    rounds = _MOST_ROUNDS
    while rounds * (1 << rounds) > simulations:
        rounds -= 1
    return rounds


@jit
def _log_odds_of(tree: Tree, edge: int) -> float:
    """The mean score of an edge that has been visited, as log-odds."""
    score = tree.total[edge] / tree.visits[edge]
    return math.log((score + _DOUBT) / (1.0 - score + _DOUBT))


@jit
def _mean_log_odds(tree: Tree, root: TreeNode) -> float:
    """The mean over the steps that have been visited and are not lost, weighted by their priors."""
    total = 0.0
    total_prior = 1e-9  # There may be no such step.
    for edge in range(root.first_edge, root.first_edge + root.edge_count):
        if tree.visits[edge] and tree.proof[edge] != LOSS:
            total_prior += tree.prior[edge]
            total += tree.prior[edge] * _log_odds_of(tree, edge)
    return total / total_prior


@jit
def _improve_logits(tree: Tree, root: TreeNode, policy: StepList) -> None:
    """List the root's steps with their logits, moved by what the search has found so far."""
    mean = _mean_log_odds(tree, root)
    policy.count = root.edge_count
    for index in range(policy.count):
        edge = root.first_edge + index
        visits = tree.visits[edge]
        advantage = 0.0
        if visits:
            # Few visits are weak evidence, so their advantage is shrunk.
            advantage = (_log_odds_of(tree, edge) - mean) * visits / (visits + 1.0)
        logit = _PRIOR_WEIGHT * math.log(tree.prior[edge]) + _VALUE_WEIGHT * advantage
        if tree.proof[edge] == WIN:
            logit += _PROVEN_LOGIT
        elif tree.proof[edge] == LOSS:
            logit -= _PROVEN_LOGIT
        policy.steps[index] = tree.step[edge]
        policy.weights[index] = logit


@jit
def _bring_best_forward(
    policy: StepList, noise: Array, order: Array, running: int, wanted: int
) -> None:
    """Of the first `running` steps in `order`, put the best `wanted` first, noise included."""
    for place in range(min(wanted, running)):
        for later in range(place + 1, running):
            leader = order[place]
            rival = order[later]
            if policy.weights[rival] + noise[rival] > policy.weights[leader] + noise[leader]:
                order[place], order[later] = rival, leader


@jit
def _softmax(policy: StepList) -> None:
    """Turn the steps' logits into chances."""
    highest = _LEAST_LOGIT
    for index in range(policy.count):
        highest = max(highest, policy.weights[index])
    total = 0.0
    for index in range(policy.count):
        policy.weights[index] = math.exp(policy.weights[index] - highest)
        total += policy.weights[index]
    for index in range(policy.count):
        policy.weights[index] /= total
