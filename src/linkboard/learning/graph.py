"""A position as a network reads it: nodes that have features, and edges that have kinds.

A feature is the number of a row of weights (see `features.py`), and a node starts as the sum of its
features' rows. Features describe a position as the mover sees it. In the code that makes them,
`whose` is 0 for the mover and 1 for the opponent, so `state.color ^ whose` is a colour.
"""

from typing import Annotated

from linkboard.learning.features import NO_FEATURE
from linkboard.native.advice import Evaluator
from linkboard.native.jit import hook, jit, required_hook
from linkboard.native.rule_hooks import MAX_STEPS, State, StepList, list_steps
from linkboard.native.structs import F64, I32, Array

# Compiled code checks no bounds, so a game's `describe` must keep within these.
MAX_NODES = 1024
MAX_EDGES = 6144
EDGE_KINDS = 16
NODE_SLOTS = 32
"""The most features that a node can have. They fill exactly one vector."""
CONTEXT_SLOTS = 32
"""The most features that the position as a whole can have."""


class Graph:
    """One position, described for a network."""

    node_count: I32
    edge_count: I32
    slots_used: I32
    """How many of each node's `features` are filled in. It is the same for every node."""
    context_count: I32
    scale: F64
    """A sum over all the nodes is multiplied by this, so that boards of any size look alike."""
    context: Annotated[Array, "i2", CONTEXT_SLOTS]
    """The features of the position as a whole."""
    features: Annotated[Array, "i2", MAX_NODES, NODE_SLOTS]
    first_edge: Annotated[Array, "i4", MAX_NODES + 1]
    """The edges into node n are those from `first_edge[n]` up to `first_edge[n + 1]`."""
    sources: Annotated[Array, "i2", MAX_EDGES]
    """The node that each edge comes from."""
    kinds: Annotated[Array, "i2", MAX_EDGES]
    step_nodes: Annotated[Array, "i2", MAX_STEPS]
    """The node that stands for each of the steps that the graph was made for."""


# The hooks that a game implements.


@hook
def searched_steps(state: State, out: StepList, is_thorough: bool) -> None:
    """`add` the steps that a network chooses among, at least one.

    Clear `out.complete` unless every step left out is provably no better than one that is offered.
    A slow test whose only use is to keep that flag set may be skipped unless `is_thorough`.
    """
    list_steps(state, out)


@required_hook
def describe(state: State, evaluator: Evaluator, steps: StepList, graph: Graph) -> None:
    """Fill an empty graph with the position, and with a node for each of the `searched_steps`.

    The graph must depend on the position alone, since training makes it again from the steps.
    """


@hook
def mark_deciding(state: State, evaluator: Evaluator, marks: Array) -> None:
    """In a finished game, mark each cell with the colour that it counts for, or with `NOBODY`.

    Training has the network foresee these marks, since they say far more than who won. Only a game
    that `learns_endings` needs this hook and `cell_at`.
    """


@hook
def cell_at(state: State, evaluator: Evaluator, node: int) -> int:
    """After `describe`, one of the cells that a node stands for."""
    return 0


# What a search calls.


@jit
def gather_steps(state: State, out: StepList, is_thorough: bool) -> None:
    """Fill `out` with the `searched_steps`."""
    out.count = 0
    out.complete = True
    searched_steps(state, out, is_thorough)


@jit
def clear_graph(graph: Graph) -> None:
    """Take away every node, edge and feature."""
    graph.node_count = 0
    graph.edge_count = 0
    graph.context_count = 0
    graph.first_edge[0] = 0


@jit
def make_graph(state: State, evaluator: Evaluator, steps: StepList, graph: Graph) -> None:
    """Empty the graph, and `describe` the position in it."""
    clear_graph(graph)
    describe(state, evaluator, steps, graph)


# What a game's `describe` calls.


@jit
def add_edge(graph: Graph, source: int, kind: int) -> None:
    """Add an edge from `source` into the node that is being made."""
    graph.sources[graph.edge_count] = source
    graph.kinds[graph.edge_count] = kind
    graph.edge_count += 1


@jit
def end_node(graph: Graph) -> None:
    """Finish the node that is being made, once its edges have been added."""
    graph.node_count += 1
    graph.first_edge[graph.node_count] = graph.edge_count


@jit
def add_slot(graph: Graph) -> int:
    """Give every node one more slot, which holds `NO_FEATURE`, and return the slot's number."""
    slot = int(graph.slots_used)
    graph.slots_used += 1
    for node in range(graph.node_count):
        graph.features[node, slot] = NO_FEATURE
    return slot


@jit
def add_context(graph: Graph, feature: int) -> None:
    """Add a feature of the position as a whole."""
    graph.context[graph.context_count] = feature
    graph.context_count += 1
