"""The search tree's storage.

An edge is a step from a position, and its figures are for the player who makes it. Edges are
kept a column at a time so that scoring a position's steps vectorises. Positions are found by
their hash, so different orders of the same steps share one, and so do successive searches.
"""

from typing import Annotated, NamedTuple

import numpy as np

from linkboard.native.jit import jit
from linkboard.native.rule_hooks import (
    CUT_SHORT,
    DRAWN,
    MAX_STEPS,
    ONGOING,
    Position,
    State,
    StepList,
    mover,
    play,
    restore,
)
from linkboard.native.structs import (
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
    "length": "i2",
    "prior": "f4",
    "visits": "f8",
    "total": "f8",
}
_RAVE_COLUMNS = ("f8", "f8")
_EDGES_PER_NODE = 8


class Node:
    """A position whose steps are in the tree. `total` and `estimate` are for its mover.

    With a network, `estimate` is that of the position itself, and only the likeliest steps have
    edges at first. `next_prior` is that of the likeliest that has none.
    """

    key: I64
    visits: F64
    total: F64
    estimate: F64
    next_prior: F64
    first_edge: I32
    edge_count: I16
    complete: Flag
    can_draw: Flag


class Workspace:
    """How full the tree is, the search's constants, and the path of the current iteration."""

    node_count: I64
    edge_count: I64
    plain: Flag
    exploration: F64
    rave_visits: F64
    first_play_penalty: F64
    expand_after: F64
    jitter: F64
    sharpness: F64
    edges: Annotated[Array, "i4", MAX_DEPTH]
    movers: Annotated[Array, "i1", MAX_DEPTH]
    colors: Annotated[Array, "i1", MAX_DEPTH]
    scores: Annotated[Array, "f8", MAX_STEPS]
    spare: StepList


class Tree(NamedTuple):
    """`table` holds nodes' numbers by hash. The rest after `nodes` are the edges' columns.

    A proven edge's `length` is how many steps its proof takes, against the longest defence.
    """

    table: Array
    nodes: Records[Node]
    step: Array
    target: Array
    proof: Array
    length: Array
    prior: Array
    visits: Array
    total: Array
    rave_visits: Array
    rave_total: Array


def new_tree(memory: int, with_rave: bool = True) -> tuple[Tree, Records[Workspace]]:
    """An empty tree that takes at most `memory` bytes, and only as it fills."""
    kinds = [*_EDGE_COLUMNS.values(), *_RAVE_COLUMNS * with_rave]
    edge_bytes = sum(np.dtype(kind).itemsize for kind in kinds)
    node_bytes = dtype_of(Node).itemsize + 4 * np.dtype("i4").itemsize
    nodes = max(memory // (node_bytes + _EDGES_PER_NODE * edge_bytes), MAX_STEPS // 2)
    table = np.zeros(1 << (2 * nodes).bit_length(), "i4")
    columns = [np.empty(nodes * _EDGES_PER_NODE, kind) for kind in _EDGE_COLUMNS.values()]
    columns += [np.empty(nodes * _EDGES_PER_NODE * with_rave, kind) for kind in _RAVE_COLUMNS]
    workspaces = allocate(Workspace)
    workspaces[0].node_count = workspaces[0].edge_count = 1
    return Tree(table, uninitialized(Node, nodes), *columns), workspaces


def clear(tree: Tree, workspace: Workspace) -> None:
    """Forget every position."""
    tree.table[:] = NO_NODE
    workspace.node_count = workspace.edge_count = 1


def is_crowded(tree: Tree, workspace: Workspace) -> bool:
    """Whether it is over half full, and so should be cleared before another search."""
    return 2 * workspace.edge_count > len(tree.step) or 2 * workspace.node_count > len(tree.nodes)


@jit
def slot_for(tree: Tree, key: int) -> int:
    """Where the table has this position, or else the free slot for it."""
    mask = len(tree.table) - 1
    slot = key & mask
    while tree.table[slot] != NO_NODE and tree.nodes[tree.table[slot]].key != key:
        slot = (slot + 1) & mask
    return slot


@jit
def has_room(tree: Tree, workspace: Workspace) -> bool:
    """Whether one more position fits."""
    return workspace.node_count < len(tree.nodes) and workspace.edge_count + MAX_STEPS <= len(
        tree.step
    )


@jit
def clear_edges(tree: Tree, first: int, count: int) -> None:
    """Make edges unvisited."""
    targets, proofs = tree.target[first:], tree.proof[first:]
    for index in range(count):
        targets[index], proofs[index] = NO_NODE, UNPROVEN
    for column in (tree.visits, tree.total, tree.rave_visits, tree.rave_total):
        figures = column[first:]
        for index in range(min(count, len(figures))):
            figures[index] = 0.0


@jit
def add_node(tree: Tree, workspace: Workspace, key: int, steps: StepList) -> int:
    """Store a position with these steps. Returns its number."""
    number, first = workspace.node_count, workspace.edge_count
    workspace.node_count, workspace.edge_count = number + 1, first + steps.count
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


@jit
def prove_by_result(state: State, tree: Tree, edge: int, result: int, player: int) -> None:
    """Mark an edge that `player` has just taken, and that is known to lead to this result."""
    if result != CUT_SHORT:
        wins = result ^ state.swapped == player
        tree.proof[edge] = DRAW if result == DRAWN else WIN if wins else LOSS
        tree.length[edge] = 1 + int(state.result != result)


@jit
def score_of_proof(proof: int) -> float:
    """The score of a proven edge, for its mover."""
    return 0.5 if proof == DRAW else 1.0 * (proof == WIN)


@jit
def prove_by_edges(tree: Tree, node: Node, above: int, is_same_mover: bool) -> None:
    """Mark the edge above a node with whatever the node's own edges prove."""
    best, longest = LOSS if node.complete else UNPROVEN, 0
    for edge in range(node.first_edge, node.first_edge + node.edge_count):
        proof = tree.proof[edge]
        if proof == WIN:
            best, longest = WIN, tree.length[edge]
            break
        if proof == UNPROVEN or (proof == DRAW and best == LOSS):
            best = proof
        longest = max(longest, tree.length[edge])
    flipped = not is_same_mover and best in (WIN, LOSS)
    tree.proof[above], tree.length[above] = WIN + LOSS - best if flipped else best, longest + 1


@jit
def prove_last_steps(state: State, start: Position, tree: Tree, node: Node) -> None:
    """Prove the root's steps that end the game, so that no budget is too small to see them."""
    player = mover(state)
    for edge in range(node.first_edge, node.first_edge + node.edge_count):
        play(state, tree.step[edge])
        if state.result != ONGOING:
            prove_by_result(state, tree, edge, state.result, player)
            node.can_draw |= tree.proof[edge] == DRAW
        restore(state, start)
