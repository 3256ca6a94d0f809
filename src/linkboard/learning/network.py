"""The graph network that judges a position, compiled. `training/model.py` is the same in PyTorch.

Each node has `UNITS` numbers, which start as the sum of its features' rows. Each layer then does
this to every node, where `@` multiplies by one of the layer's matrices:

    message = the sum, over the edges into the node, of the source's units * edges[kind]
    hidden  = relu(units @ own + message @ near + pooled @ summary + bias)
    units  += hidden @ change

`pooled` stands for the whole graph. Its three rows are the scaled sum of the nodes, their maximum,
and the sum of the context's features. After the last layer, `pooled` gives the position's value,
and each node's units give the logit of its step.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from linkboard.learning.graph import EDGE_KINDS, MAX_NODES, Graph
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array
from linkboard.native.vectors import (
    LANES,
    Vector,
    add_product,
    load,
    maximum,
    store,
    sum_lanes,
    zeros,
)

UNITS = LANES

# The rows of `pooled`.
SUM_ROW = 0
MAXIMUM_ROW = 1
CONTEXT_ROW = 2
POOLED_ROWS = 3

# Nodes go through a matrix four at a time. That is enough sums at once to keep a processor's
# multipliers busy, and few enough for its registers. The code calls the four sums a, b, c and d.
_NODES_AT_ONCE = 4
_CACHE_LINE_BYTES = 64


def shapes_of(
    features: int, layers: int, edge_kinds: int = EDGE_KINDS
) -> dict[str, tuple[int, ...]]:
    """The shape of each table of weights. The last `summary` and `bias` are for the value."""
    return {
        "features": (features, UNITS),
        "edges": (layers, edge_kinds, UNITS),
        "own": (layers, UNITS, UNITS),
        "near": (layers, UNITS, UNITS),
        "change": (layers, UNITS, UNITS),
        "summary": (layers + 1, POOLED_ROWS * UNITS, UNITS),
        "bias": (layers + 1, UNITS),
        "policy": (UNITS,),
        "value": (UNITS,),
    }


class Network(NamedTuple):
    """The tables of weights, and work space for one thread."""

    features: Array
    edges: Array
    own: Array
    near: Array
    change: Array
    summary: Array
    bias: Array
    policy: Array
    value: Array
    # The rest is work space.
    units: Array
    hidden: Array
    pooled: Array


def _aligned(table: Array) -> Array:
    """A copy in single precision that starts on a cache line, which halves the cost of a load."""
    byte_count = table.size * np.dtype(np.float32).itemsize
    space = np.empty(byte_count + _CACHE_LINE_BYTES, np.uint8)
    start = -space.ctypes.data % _CACHE_LINE_BYTES
    copy = space[start : start + byte_count].view(np.float32).reshape(table.shape)
    copy[...] = table
    return copy


def network_of(tables: Mapping[str, Array]) -> Network:
    """A network with a copy of these weights.

    Compiled code must always be passed a network, so no tables give one that must never be run.
    """
    if not tables:
        tables = {name: np.zeros(shape) for name, shape in shapes_of(1, 0).items()}
    node_rows = np.zeros((MAX_NODES + _NODES_AT_ONCE, UNITS), np.float32)
    pooled = np.zeros(POOLED_ROWS * UNITS, np.float32)
    work_space: dict[str, Array] = {"units": node_rows, "hidden": node_rows, "pooled": pooled}
    return Network(**{name: _aligned(table) for name, table in {**tables, **work_space}.items()})


@inline
def relu(units: Vector) -> Vector:
    """The units, with each negative one raised to zero."""
    return maximum(units, 0)


@inline
def sum_rows(table: Array, rows: Array, count: int) -> Vector:
    """The sum of the table's rows whose numbers are the first `count` in `rows`."""
    total = zeros(table)
    for index in range(count):
        total += load(table, rows[index])
    return total


@inline
def pool(units: Array, first: int, end: int) -> tuple[Vector, Vector]:
    """The sum of the nodes from `first` up to `end`, and their maximum, which is at least zero."""
    total = zeros(units)
    most = zeros(units)
    for node in range(first, end):
        row = load(units, node)
        total += row
        most = maximum(most, row)
    return total, most


@inline
def sum_messages(
    units: Array, weights: Array, sources: Array, kinds: Array, first: int, end: int
) -> Vector:
    """Over the edges from `first` up to `end`, the sum of each source times its kind's weights."""
    total = zeros(units)
    for edge in range(first, end):
        total = add_product(total, load(units, sources[edge]), load(weights, kinds[edge]))
    return total


@inline
def weigh_pooled(pooled: Array, matrix: Array, bias: Vector) -> Vector:
    """`pooled @ matrix + bias`. Each row has a sum of its own, so that the three run at once."""
    of_sum = bias
    of_maximum = zeros(pooled)
    of_context = zeros(pooled)
    for unit in range(UNITS):
        at = SUM_ROW * UNITS + unit
        of_sum = add_product(of_sum, load(matrix, at), pooled[at])
        at = MAXIMUM_ROW * UNITS + unit
        of_maximum = add_product(of_maximum, load(matrix, at), pooled[at])
        at = CONTEXT_ROW * UNITS + unit
        of_context = add_product(of_context, load(matrix, at), pooled[at])
    return of_sum + of_maximum + of_context


@jit
def _summarise(network: Network, graph: Graph, layer: int) -> Vector:
    """Pool the nodes, and return `pooled @ summary + bias`."""
    total, most = pool(network.units, 0, graph.node_count)
    store(network.pooled, SUM_ROW, total * graph.scale)
    store(network.pooled, MAXIMUM_ROW, most)
    return weigh_pooled(network.pooled, network.summary[layer], load(network.bias, layer))


@inline
def _add_products(
    a: Vector, b: Vector, c: Vector, d: Vector, rows: Array, node: int, matrix: Array
) -> tuple[Vector, Vector, Vector, Vector]:
    """Add `rows[node] @ matrix` to `a`, and likewise the next three rows to `b`, `c` and `d`."""
    for unit in range(UNITS):
        weights = load(matrix, unit)
        a = add_product(a, weights, rows[node, unit])
        b = add_product(b, weights, rows[node + 1, unit])
        c = add_product(c, weights, rows[node + 2, unit])
        d = add_product(d, weights, rows[node + 3, unit])
    return a, b, c, d


@inline
def _load_four(rows: Array, node: int) -> tuple[Vector, Vector, Vector, Vector]:
    return load(rows, node), load(rows, node + 1), load(rows, node + 2), load(rows, node + 3)


@inline
def _store_four(rows: Array, node: int, a: Vector, b: Vector, c: Vector, d: Vector) -> None:
    store(rows, node, a)
    store(rows, node + 1, b)
    store(rows, node + 2, c)
    store(rows, node + 3, d)


@jit
def _run_layer(network: Network, graph: Graph, layer: int) -> None:
    units = network.units
    hidden = network.hidden
    node_count = graph.node_count
    edge_weights = network.edges[layer]
    own = network.own[layer]
    near = network.near[layer]
    change = network.change[layer]
    summary = _summarise(network, graph, layer)

    # 1. Each node's message. It waits in `hidden`, and the next step writes over it.
    if graph.edge_count:
        for node in range(node_count):
            first, end = graph.first_edge[node], graph.first_edge[node + 1]
            message = sum_messages(units, edge_weights, graph.sources, graph.kinds, first, end)
            store(hidden, node, message)

    # 2. The hidden units.
    for node in range(0, node_count, _NODES_AT_ONCE):
        a, b, c, d = _add_products(summary, summary, summary, summary, units, node, own)
        if graph.edge_count:
            a, b, c, d = _add_products(a, b, c, d, hidden, node, near)
        _store_four(hidden, node, relu(a), relu(b), relu(c), relu(d))

    # 3. The change to each node's units.
    for node in range(0, node_count, _NODES_AT_ONCE):
        a, b, c, d = _load_four(units, node)
        a, b, c, d = _add_products(a, b, c, d, hidden, node, change)
        _store_four(units, node, a, b, c, d)


@jit
def run(network: Network, graph: Graph) -> float:
    """The mover's log-odds of winning. Afterwards `logit_of` can be asked about each node."""
    table = network.features
    store(network.pooled, CONTEXT_ROW, sum_rows(table, graph.context, graph.context_count))
    for node in range(graph.node_count):
        store(network.units, node, relu(sum_rows(table, graph.features[node], graph.slots_used)))
    # The last four nodes may reach past the graph, and the numbers there must stay finite.
    for node in range(graph.node_count, graph.node_count + _NODES_AT_ONCE):
        store(network.units, node, 0)
        store(network.hidden, node, 0)
    layers = len(network.own)
    for layer in range(layers):
        _run_layer(network, graph, layer)
    hidden = relu(_summarise(network, graph, layers))
    return float(sum_lanes(hidden * load(network.value, 0)))


@inline
def logit_of(network: Network, node: int) -> float:
    """The logarithm of how likely a node's step is to be the best, plus a constant."""
    return float(sum_lanes(load(network.units, node) * load(network.policy, 0)))
