"""The search tree's storage.

An edge is a step from a position, and its figures are for the player who makes it. Edges are
kept a column at a time so that scoring a position's steps vectorises. Positions are found by
their hash, so different orders of the same steps share one, and so do successive searches.
"""

from typing import Annotated, NamedTuple

import numpy as np

from linkboard.compiled.contract import MAX_STEPS, StepList
from linkboard.compiled.jit import jit
from linkboard.compiled.structs import (
    F64,
    I16,
    I32,
    I64,
    Array,
    Flag,
    Records,
    allocate,
    dtype_of,
    uninitialized,
)

UNPROVEN, WIN, LOSS, DRAW = range(4)
NO_NODE = 0
ROOT_EDGE = 0
"""A stand-in edge that leads to the position being searched."""
MAX_DEPTH = 1024

_EDGE_COLUMNS = {
    "step": "i4",
    "target": "i4",
    "proof": "i1",
    "prior": "f4",
    "visits": "f8",
    "total": "f8",
    "rave_visits": "f8",
    "rave_total": "f8",
}
_EDGES_PER_NODE = 8


class Node:
    """A position whose steps are in the tree. `total` is for its mover."""

    key: I64
    visits: F64
    total: F64
    first_edge: I32
    edge_count: I16
    complete: Flag
    can_draw: Flag


class Walk:
    """How full the tree is, the search's constants, and the path of the current iteration."""

    node_count: I64
    edge_count: I64
    plain: Flag
    exploration: F64
    rave_visits: F64
    first_play_penalty: F64
    expand_after: F64
    edges: Annotated[Array, "i4", MAX_DEPTH]
    movers: Annotated[Array, "i1", MAX_DEPTH]
    colors: Annotated[Array, "i1", MAX_DEPTH]
    scores: Annotated[Array, "f8", MAX_STEPS]
    spare: StepList


class Tree(NamedTuple):
    """`table` holds nodes' numbers by hash. The rest after `nodes` are the edges' columns."""

    table: Array
    nodes: Records[Node]
    step: Array
    target: Array
    proof: Array
    prior: Array
    visits: Array
    total: Array
    rave_visits: Array
    rave_total: Array


def new_tree(memory: int) -> tuple[Tree, Records[Walk]]:
    """An empty tree that takes at most `memory` bytes, and only as it fills."""
    edge_bytes = sum(np.dtype(kind).itemsize for kind in _EDGE_COLUMNS.values())
    node_bytes = dtype_of(Node).itemsize + 4 * np.dtype("i4").itemsize
    nodes = max(memory // (node_bytes + _EDGES_PER_NODE * edge_bytes), MAX_STEPS // 2)
    table = np.zeros(1 << (2 * nodes).bit_length(), "i4")
    columns = [np.empty(nodes * _EDGES_PER_NODE, kind) for kind in _EDGE_COLUMNS.values()]
    walks = allocate(Walk)
    walks[0].node_count = walks[0].edge_count = 1
    return Tree(table, uninitialized(Node, nodes), *columns), walks


@jit
def slot_for(tree: Tree, key: int) -> int:
    """Where the table has this position, or else the free slot for it."""
    mask = len(tree.table) - 1
    slot = key & mask
    while tree.table[slot] != NO_NODE and tree.nodes[tree.table[slot]].key != key:
        slot = (slot + 1) & mask
    return slot


@jit
def has_room(tree: Tree, walk: Walk) -> bool:
    """Whether one more position fits. A full tree stops growing and keeps sampling."""
    return walk.node_count < len(tree.nodes) and walk.edge_count + MAX_STEPS <= len(tree.step)


@jit
def clear_edges(tree: Tree, first: int, count: int) -> None:
    """Make edges unvisited."""
    targets, proofs = tree.target[first:], tree.proof[first:]
    for index in range(count):
        targets[index], proofs[index] = NO_NODE, UNPROVEN
    for column in (tree.visits, tree.total, tree.rave_visits, tree.rave_total):
        figures = column[first:]
        for index in range(count):
            figures[index] = 0.0


@jit
def add_node(tree: Tree, walk: Walk, key: int, steps: StepList) -> int:
    """Store a position with these steps. Returns its number."""
    number, first = walk.node_count, walk.edge_count
    walk.node_count, walk.edge_count = number + 1, first + steps.count
    node = tree.nodes[number]
    node.key, node.visits, node.total, node.can_draw = key, 0.0, 0.0, False
    node.first_edge, node.edge_count, node.complete = first, steps.count, steps.complete
    weight = 0.0
    for index in range(steps.count):
        weight += steps.weights[index]
    codes, priors, scale = tree.step[first:], tree.prior[first:], 1.0 / weight
    for index in range(steps.count):
        codes[index], priors[index] = steps.steps[index], steps.weights[index] * scale
    clear_edges(tree, first, steps.count)
    return number
