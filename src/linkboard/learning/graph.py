"""A position as a network reads it: nodes with features, and edges that have kinds.

A feature is the number of a row of weights, and a node starts as the sum of its rows. Features are
the mover's view. Each game numbers its own from 1, and 0 fills a slot that has nothing to say.
"""

import itertools
from typing import Annotated

from linkboard.native.advice import Evaluator
from linkboard.native.jit import hook, jit, required_hook
from linkboard.native.rule_hooks import MAX_STEPS, State, StepList, list_steps
from linkboard.native.structs import F64, I32, Array

MAX_NODES, MAX_EDGES = 1024, 6144
SLOTS, CONTEXT_SLOTS, EDGE_KINDS = 32, 32, 16


class Graph:
    """Node n reads its edges from `first_edge[n]` up to `first_edge[n + 1]`.

    `context` has the features of the whole position. Each node uses its first `slots_used`
    `features`. A sum over all the nodes is multiplied by `scale`. `step_nodes` has the node that
    stands for each of the steps that the graph was made for.
    """

    node_count: I32
    edge_count: I32
    slots_used: I32
    context_count: I32
    scale: F64
    context: Annotated[Array, "i2", CONTEXT_SLOTS]
    features: Annotated[Array, "i2", MAX_NODES, SLOTS]
    first_edge: Annotated[Array, "i4", MAX_NODES + 1]
    sources: Annotated[Array, "i2", MAX_EDGES]
    kinds: Annotated[Array, "i1", MAX_EDGES]
    step_nodes: Annotated[Array, "i2", MAX_STEPS]


def feature_ranges(*counts: int, start: int = 1) -> list[int]:
    """Where each of several kinds of feature starts, and last where the next would."""
    return list(itertools.accumulate(counts, initial=start))


@hook
def searched_steps(state: State, out: StepList, is_thorough: bool) -> None:
    """`add` the steps that a network chooses among, at least one.

    Clear `out.complete` unless every step left out is provably no better than one that is offered.
    Slow tests that only serve to keep it set may wait until the search `is_thorough`.
    """
    list_steps(state, out)


@required_hook
def describe(state: State, evaluator: Evaluator, steps: StepList, graph: Graph) -> None:
    """Fill the emptied graph, for these `searched_steps`. Only the position may decide it."""


@hook
def mark_deciding(state: State, evaluator: Evaluator, marks: Array) -> None:
    """In a finished game, give each cell that counts for a colour that colour, and others `NOBODY`.

    Training has the network foresee these, since they say far more than who won. Only a game that
    `learns_endings` needs this, and `cell_at`.
    """


@hook
def cell_at(state: State, evaluator: Evaluator, node: int) -> int:
    """After `describe`, a cell that a node stands for."""
    return 0


@jit
def gather_steps(state: State, out: StepList, is_thorough: bool) -> None:
    """Fill `out` with the `searched_steps`."""
    out.count, out.complete = 0, True
    searched_steps(state, out, is_thorough)


@jit
def make_graph(state: State, evaluator: Evaluator, steps: StepList, graph: Graph) -> None:
    """Empty the graph, and `describe` the position in it."""
    graph.node_count = graph.edge_count = graph.context_count = graph.first_edge[0] = 0
    describe(state, evaluator, steps, graph)


@jit
def add_context(graph: Graph, feature: int) -> None:
    """Append a feature of the whole position."""
    graph.context[graph.context_count] = feature
    graph.context_count += 1


@jit
def add_edge(graph: Graph, source: int, kind: int) -> None:
    """Let the node that is being made read another."""
    graph.sources[graph.edge_count], graph.kinds[graph.edge_count] = source, kind
    graph.edge_count += 1


@jit
def end_node(graph: Graph) -> None:
    """Count the node whose edges have just been added."""
    graph.node_count += 1
    graph.first_edge[graph.node_count] = graph.edge_count
