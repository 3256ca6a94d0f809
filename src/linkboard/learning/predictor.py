"""A game's networks with the work space that one thread needs, and what they say of a position."""

import math
from typing import NamedTuple

from linkboard.learning.graph import Graph, make_graph
from linkboard.learning.network import Network, logit_of, network_of, run
from linkboard.learning.shortlist import UNLISTED, Shortlist, make_shortlist
from linkboard.learning.weights import Weights
from linkboard.native.advice import Evaluator
from linkboard.native.jit import jit
from linkboard.native.rule_hooks import State, StepList
from linkboard.native.structs import Records, duplicate, uninitialized

# The two `graphs` of a predictor.
WHOLE = 0
SHORT = 1


class Predictor(NamedTuple):
    """The game's tables for describing a position, graphs to describe it in, and the networks.

    All are written to while a position is judged, so threads cannot share a predictor.
    """

    evaluators: Records[Evaluator]
    graphs: Records[Graph]
    network: Network
    shortlists: Records[Shortlist]
    """This is empty unless the weights have a network for a shortlist."""
    shortlist_network: Network


def predictor_for(evaluator: Records[Evaluator], weights: Weights | None) -> Predictor:
    """A new predictor, with its own copies of the evaluator and the weights."""
    shortlist_tables = weights.shortlist if weights else {}
    return Predictor(
        evaluators=duplicate(evaluator),
        graphs=uninitialized(Graph, 2),
        network=network_of(weights.tables if weights else {}),
        shortlists=uninitialized(Shortlist, 1 if shortlist_tables else 0),
        shortlist_network=network_of(shortlist_tables),
    )


@jit
def screen(state: State, predictor: Predictor, steps: StepList) -> None:
    """With a `WHOLE` graph that is made, make the `SHORT` one."""
    whole = predictor.graphs[WHOLE]
    run(predictor.network, whole)
    make_shortlist(
        state,
        predictor.evaluators[0],
        predictor.network,
        steps,
        whole,
        predictor.shortlists[0],
        predictor.graphs[SHORT],
    )


@jit
def _weigh_listed(predictor: Predictor, steps: StepList) -> None:
    """Keep only the listed steps, with the second network's logits."""
    kept = 0
    for index in range(steps.count):
        node = predictor.graphs[SHORT].step_nodes[index]
        if node != UNLISTED:
            steps.steps[kept] = steps.steps[index]
            steps.weights[kept] = logit_of(predictor.shortlist_network, node)
            kept += 1
    steps.complete &= kept == steps.count
    steps.count = kept


@jit
def _weigh_all(predictor: Predictor, steps: StepList) -> None:
    """Give the listed steps the second network's logits, shifted to keep their total prior."""
    whole = predictor.graphs[WHOLE]
    short = predictor.graphs[SHORT]
    first_logits = predictor.shortlists[0].logits
    first_total = 0.0
    second_total = 0.0
    for index in range(steps.count):
        steps.weights[index] = first_logits[whole.step_nodes[index]]
        if short.step_nodes[index] != UNLISTED:
            first_total += math.exp(float(steps.weights[index]))
            logit = logit_of(predictor.shortlist_network, short.step_nodes[index])
            second_total += math.exp(logit)
            steps.weights[index] = logit
    if first_total == 0.0 or second_total == 0.0:
        return
    shift = math.log(first_total / second_total)
    for index in range(steps.count):
        steps.weights[index] += shift if short.step_nodes[index] != UNLISTED else 0.0


@jit
def predict(state: State, predictor: Predictor, steps: StepList, keeps_all: bool) -> float:
    """The mover's log-odds of winning. Each step's weight becomes its logit.

    Unless it `keeps_all`, the steps that miss a shortlist are dropped, which saves weighing them.
    """
    whole = predictor.graphs[WHOLE]
    make_graph(state, predictor.evaluators[0], steps, whole)
    if len(predictor.shortlists):
        screen(state, predictor, steps)
        log_odds = run(predictor.shortlist_network, predictor.graphs[SHORT])
        if keeps_all:
            _weigh_all(predictor, steps)
        else:
            _weigh_listed(predictor, steps)
        return log_odds
    log_odds = run(predictor.network, whole)
    for index in range(steps.count):
        steps.weights[index] = logit_of(predictor.network, whole.step_nodes[index])
    return log_odds
