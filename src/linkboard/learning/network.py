"""The network that judges a `Graph`, compiled. `lab/training/model.py` is the same in PyTorch.

Each node has `UNITS` numbers. In a layer it reads its own, the sum of its edges' sources with a
weight for each kind of edge and unit, and a summary of the whole graph. The summary is the sum of
the nodes, their maximum and the context. The last summary gives the value, and each node a logit.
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
SUMMARY_ROWS = 3
# Enough sums at once to keep a processor's multipliers busy, and few enough for its registers.
_BLOCK = 4
_CACHE_LINE = 64


def shapes_of(features: int, layers: int) -> dict[str, tuple[int, ...]]:
    """The tables of a network. The last `summary` and `bias` are the value's."""
    return {
        "features": (features, UNITS),
        "edges": (layers, EDGE_KINDS, UNITS),
        "own": (layers, UNITS, UNITS),
        "near": (layers, UNITS, UNITS),
        "change": (layers, UNITS, UNITS),
        "summary": (layers + 1, SUMMARY_ROWS * UNITS, UNITS),
        "bias": (layers + 1, UNITS),
        "policy": (UNITS,),
        "value": (UNITS,),
    }


class Network(NamedTuple):
    """The tables, and then work space for one thread."""

    features: Array
    edges: Array
    own: Array
    near: Array
    change: Array
    summary: Array
    bias: Array
    policy: Array
    value: Array
    units: Array
    heard: Array
    pooled: Array


def aligned(table: Array) -> Array:
    """A copy in single precision that starts on a cache line, which halves the cost of a load."""
    space = np.empty(4 * table.size + _CACHE_LINE, np.uint8)
    start = -space.ctypes.data % _CACHE_LINE
    copy = space[start : start + 4 * table.size].view(np.float32).reshape(table.shape)
    copy[...] = table
    return copy


def network_of(tables: Mapping[str, Array]) -> Network:
    """A network with these weights."""
    rows = np.zeros((MAX_NODES + _BLOCK, UNITS))
    work = {"units": rows, "heard": rows, "pooled": np.zeros(SUMMARY_ROWS * UNITS)}
    return Network(**{name: aligned(table) for name, table in {**tables, **work}.items()})


@inline
def sum_rows(table: Array, rows: Array, count: int) -> Vector:
    """The sum of the first `count` of these rows."""
    total = zeros(table)
    for index in range(count):
        total += load(table, rows[index])
    return total


@inline
def pool(units: Array, first: int, end: int) -> tuple[Vector, Vector]:
    """The sum of some nodes, and their maximum or zero."""
    total = most = zeros(units)
    for node in range(first, end):
        total, most = total + load(units, node), maximum(most, load(units, node))
    return total, most


@inline
def hear(
    units: Array, weights: Array, sources: Array, kinds: Array, first: int, end: int
) -> Vector:
    """The weighted sum of some edges' sources."""
    total = zeros(units)
    for edge in range(first, end):
        total = add_product(total, load(units, sources[edge]), load(weights, kinds[edge]))
    return total


@inline
def weigh_summary(pooled: Array, weights: Array, bias: Vector) -> Vector:
    """The summary's three rows times a matrix."""
    a, b, c = bias, zeros(pooled), zeros(pooled)
    for unit in range(UNITS):
        a = add_product(a, load(weights, unit), pooled[unit])
        b = add_product(b, load(weights, UNITS + unit), pooled[UNITS + unit])
        c = add_product(c, load(weights, 2 * UNITS + unit), pooled[2 * UNITS + unit])
    return a + b + c


@jit
def _summarise(network: Network, graph: Graph, layer: int) -> Vector:
    total, most = pool(network.units, 0, graph.node_count)
    store(network.pooled, 0, total * graph.scale)
    store(network.pooled, 1, most)
    return weigh_summary(network.pooled, network.summary[layer], load(network.bias, layer))


@inline
def _add_products(
    a: Vector, b: Vector, c: Vector, d: Vector, rows: Array, node: int, matrix: Array
) -> tuple[Vector, Vector, Vector, Vector]:
    """Four sums, each with one node's row times the matrix added."""
    for unit in range(UNITS):
        weights = load(matrix, unit)
        a = add_product(a, weights, rows[node, unit])
        b = add_product(b, weights, rows[node + 1, unit])
        c = add_product(c, weights, rows[node + 2, unit])
        d = add_product(d, weights, rows[node + 3, unit])
    return a, b, c, d


@inline
def _store_block(rows: Array, node: int, a: Vector, b: Vector, c: Vector, d: Vector) -> None:
    store(rows, node, a)
    store(rows, node + 1, b)
    store(rows, node + 2, c)
    store(rows, node + 3, d)


@jit
def _run_layer(network: Network, graph: Graph, layer: int) -> None:
    units, heard, count = network.units, network.heard, graph.node_count
    weights, own, near = network.edges[layer], network.own[layer], network.near[layer]
    start, change = _summarise(network, graph, layer), network.change[layer]
    for node in range(count if graph.edge_count else 0):
        first, end = graph.first_edge[node], graph.first_edge[node + 1]
        store(heard, node, hear(units, weights, graph.sources, graph.kinds, first, end))
    for node in range(0, count, _BLOCK):
        a, b, c, d = _add_products(start, start, start, start, units, node, own)
        if graph.edge_count:
            a, b, c, d = _add_products(a, b, c, d, heard, node, near)
        _store_block(heard, node, maximum(a, 0), maximum(b, 0), maximum(c, 0), maximum(d, 0))
    for node in range(0, count, _BLOCK):
        a, b = load(units, node), load(units, node + 1)
        c, d = load(units, node + 2), load(units, node + 3)
        a, b, c, d = _add_products(a, b, c, d, heard, node, change)
        _store_block(units, node, a, b, c, d)


@jit
def run(network: Network, graph: Graph) -> float:
    """The mover's log-odds of winning. Afterwards `logit_of` serves for each node."""
    table, layers = network.features, len(network.own)
    store(network.pooled, 2, sum_rows(table, graph.context, graph.context_count))
    for node in range(graph.node_count):
        total = sum_rows(table, graph.features[node], graph.slots_used)
        store(network.units, node, maximum(total, 0))
    # The last block may reach past the nodes, and what it finds there must stay finite.
    for node in range(graph.node_count, graph.node_count + _BLOCK):
        store(network.units, node, 0)
        store(network.heard, node, 0)
    for layer in range(layers):
        _run_layer(network, graph, layer)
    hidden = maximum(_summarise(network, graph, layers), 0)
    return float(sum_lanes(hidden * load(network.value, 0)))


@inline
def logit_of(network: Network, node: int) -> float:
    """The logarithm of how likely a node's step is to be the best, plus a constant."""
    return float(sum_lanes(load(network.units, node) * load(network.policy, 0)))
