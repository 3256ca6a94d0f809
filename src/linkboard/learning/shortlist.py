"""Choosing a shortlist: the few nodes of a large graph that a second, deeper network reads.

Mirador has some 600 steps, and a network that related them all to each other would be too slow. So
a first network with no edges only screens them. The likeliest get a graph of their own, from the
game's `describe_shortlist`. The second network gives the value, and shares out again the prior that
the first gave to those steps. The other steps keep their priors, so none is ruled out.
"""

from typing import Annotated

from linkboard.learning.graph import MAX_NODES, Graph, clear_graph
from linkboard.learning.network import Network, logit_of
from linkboard.native.advice import Evaluator
from linkboard.native.intrinsics import scratch
from linkboard.native.jit import hook, jit
from linkboard.native.rule_hooks import State, StepList
from linkboard.native.structs import I32, Array

LENGTH = 32
"""The most nodes on a shortlist."""
UNLISTED = -1

# The best nodes are found without sorting, by counting them in grades of this fineness.
_GRADES = 256
_GRADES_A_LOGIT = 16.0
_FIRST_GRADE = 0


class Shortlist:
    """Which nodes of the whole graph were chosen."""

    count: I32
    nodes: Annotated[Array, "i2", LENGTH]
    logits: Annotated[Array, "f4", MAX_NODES]
    """What the first network said of each node of the whole graph."""
    index_of: Annotated[Array, "i2", MAX_NODES]
    """Where each node of the whole graph is in `nodes`, or `UNLISTED`."""


@hook
def describe_shortlist(
    state: State, evaluator: Evaluator, whole: Graph, shortlist: Shortlist, graph: Graph
) -> None:
    """Straight after `describe`, fill an empty graph whose first nodes are the shortlist's.

    Its `step_nodes` are filled already. Only a game with `shortlist_layers` needs this hook.
    """


@jit
def _grade(network: Network, whole: Graph, shortlist: Shortlist, grades: Array) -> None:
    """Give each node a grade, which is higher the further its logit lies below the best."""
    highest = logit_of(network, 0)
    for node in range(whole.node_count):
        shortlist.logits[node] = logit_of(network, node)
        highest = max(highest, shortlist.logits[node])
    for node in range(whole.node_count):
        behind = _GRADES_A_LOGIT * (highest - shortlist.logits[node])
        grades[node] = _FIRST_GRADE + 1 + int(min(behind, _GRADES - 2))


@jit
def _choose(network: Network, whole: Graph, steps: StepList, shortlist: Shortlist) -> None:
    """List the likeliest nodes. If only some are steps, as under a threat, those come first."""
    grades = scratch(MAX_NODES)
    _grade(network, whole, shortlist, grades)
    if steps.count < whole.node_count:
        for index in range(steps.count):
            grades[whole.step_nodes[index]] = _FIRST_GRADE

    counts = scratch(_GRADES)
    for grade in range(_GRADES):
        counts[grade] = 0
    for node in range(whole.node_count):
        counts[grades[node]] += 1
    last_grade = _FIRST_GRADE
    room_in_last_grade = LENGTH
    while last_grade < _GRADES - 1 and counts[last_grade] < room_in_last_grade:
        room_in_last_grade -= counts[last_grade]
        last_grade += 1

    shortlist.count = 0
    for node in range(whole.node_count):
        shortlist.index_of[node] = UNLISTED
        if grades[node] == last_grade:
            room_in_last_grade -= 1
        if grades[node] < last_grade or (grades[node] == last_grade and room_in_last_grade >= 0):
            shortlist.index_of[node] = shortlist.count
            shortlist.nodes[shortlist.count] = node
            shortlist.count += 1


@jit
def make_shortlist(
    state: State,
    evaluator: Evaluator,
    network: Network,
    steps: StepList,
    whole: Graph,
    shortlist: Shortlist,
    graph: Graph,
) -> None:
    """Once the first `network` has run on the `whole` graph, make the shortlist and its graph.

    A step that is not on the list has `UNLISTED` for its node.
    """
    _choose(network, whole, steps, shortlist)
    clear_graph(graph)
    for index in range(steps.count):
        graph.step_nodes[index] = shortlist.index_of[whole.step_nodes[index]]
    describe_shortlist(state, evaluator, whole, shortlist, graph)
