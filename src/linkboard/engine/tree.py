"""The storage of a search tree, and the proving of wins, losses and draws in it.

An edge is a step from a position, and its figures are for the player who makes it. Edges are
kept a column at a time, so that scoring a position's steps vectorises. Positions are found by
their hash, so different orders of the same steps share one node, and so do successive searches.
"""

from typing import Annotated, NamedTuple

import numpy as np

from linkboard.native.intrinsics import exchange, poll
from linkboard.native.jit import inline, jit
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

# What is proven of an edge, for the player who takes it.
UNPROVEN, WIN, LOSS, DRAW = range(4)
NO_NODE = 0
ROOT_EDGE = 0
"""A stand-in edge that leads to the position being searched."""
MAX_DEPTH = 1024
CERTAIN = 1e9
"""Larger than any score, so that a proof outweighs everything else."""

_EDGE_COLUMNS = {
    "step": "i4",
    "target": "i4",
    "proof": "i1",
    "length": "i2",
    "pending": "i2",
    "prior": "f4",
    "visits": "f8",
    "total": "f8",
}
_RAVE_COLUMNS = {"rave_visits": "f8", "rave_total": "f8"}
_EDGES_FOR_A_NODE = 8
# The table has two to four slots for each node, of four bytes each.
_TABLE_BYTES_FOR_A_NODE = 16


class TreeNode:
    """A position whose steps are in the tree. Its scores are for its mover."""

    key: I64
    visits: F64
    total: F64
    estimate: F64
    """A network's score for the position itself."""
    next_prior: F64
    """With a network, only the likeliest steps have edges. This is the prior of the next one."""
    first_edge: I32
    edge_count: I16
    complete: Flag
    """Whether the edges include every step that could matter, so that a loss can be proven."""
    can_draw: Flag


class Usage:
    """Whether a thread is using a tree, and how full it is. `exchange` needs `is_locked` first."""

    is_locked: I64
    node_count: I64
    edge_count: I64


class Workspace:
    """All that one thread's search needs besides the tree itself."""

    # The settings, which `TreeSearch` and `Tuning` explain.
    plain: Flag
    exploration: F64
    rave_visits: F64
    first_play_penalty: F64
    leans_on_best: Flag
    expand_after: F64
    jitter: F64
    sharpness: F64
    # The path of the current iteration, by depth.
    edges: Annotated[Array, "i4", MAX_DEPTH]
    movers: Annotated[Array, "i1", MAX_DEPTH]
    colors: Annotated[Array, "i1", MAX_DEPTH]
    # Room for one position's steps.
    scores: Annotated[Array, "f8", MAX_STEPS]
    spare: StepList


class Tree(NamedTuple):
    """`table` holds the numbers of the `nodes`, by hash. The other arrays are the edges' columns.

    A proven edge's `length` is how many steps its proof takes, against the longest defence.
    `pending` counts the threads that have gone down an edge, and have not yet come back.
    """

    usage: Records[Usage]
    table: Array
    nodes: Records[TreeNode]
    step: Array
    target: Array
    proof: Array
    length: Array
    pending: Array
    prior: Array
    visits: Array
    total: Array
    rave_visits: Array
    rave_total: Array


def new_tree(memory: int, with_rave: bool = True) -> Tree:
    """An empty tree that takes at most `memory` bytes, and only as it fills."""
    used_columns = _EDGE_COLUMNS | _RAVE_COLUMNS if with_rave else _EDGE_COLUMNS
    edge_bytes = sum(np.dtype(kind).itemsize for kind in used_columns.values())
    node_bytes = (
        dtype_of(TreeNode).itemsize + _TABLE_BYTES_FOR_A_NODE + _EDGES_FOR_A_NODE * edge_bytes
    )
    nodes = max(memory // node_bytes, MAX_STEPS // 2)
    columns = {
        name: np.empty(nodes * _EDGES_FOR_A_NODE if name in used_columns else 0, kind)
        for name, kind in (_EDGE_COLUMNS | _RAVE_COLUMNS).items()
    }
    table = np.zeros(1 << (2 * nodes).bit_length(), "i4")
    tree = Tree(allocate(Usage), table, uninitialized(TreeNode, nodes), **columns)
    _start_counts(tree.usage[0])
    return tree


def _start_counts(usage: Usage) -> None:
    """Number 0 is taken, by `NO_NODE` and by `ROOT_EDGE`."""
    usage.node_count = 1
    usage.edge_count = 1


def clear(tree: Tree) -> None:
    """Forget every position."""
    if tree.usage[0].node_count > 1:
        tree.table[:] = NO_NODE
        _start_counts(tree.usage[0])


def clear_if_crowded(tree: Tree) -> None:
    """Make room for another search, if the tree is over half full."""
    usage = tree.usage[0]
    if 2 * usage.edge_count > len(tree.step) or 2 * usage.node_count > len(tree.nodes):
        clear(tree)


@jit
def lock(tree: Tree) -> None:
    """Wait until no other thread is using the tree. That takes microseconds, so it just spins."""
    while exchange(tree.usage[0], 1):
        while poll(tree.usage[0]):
            pass


@jit
def unlock(tree: Tree) -> None:
    """Let other threads use the tree."""
    exchange(tree.usage[0], 0)


@jit
def slot_for(tree: Tree, key: int) -> int:
    """Where the table has this position, or else the free slot for it."""
    mask = len(tree.table) - 1
    slot = key & mask
    while tree.table[slot] != NO_NODE and tree.nodes[tree.table[slot]].key != key:
        slot = (slot + 1) & mask
    return slot


@jit
def has_room(tree: Tree) -> bool:
    """Whether one more position fits."""
    usage = tree.usage[0]
    return usage.edge_count + MAX_STEPS <= len(tree.step) and usage.node_count < len(tree.nodes)


@jit
def clear_edges(tree: Tree, first: int, count: int) -> None:
    """Make edges unvisited."""
    targets = tree.target[first:]
    proofs = tree.proof[first:]
    pending = tree.pending[first:]
    for index in range(count):
        targets[index] = NO_NODE
        proofs[index] = UNPROVEN
        pending[index] = 0
    for column in (tree.visits, tree.total, tree.rave_visits, tree.rave_total):
        figures = column[first:]
        # A tree with no RAVE has those columns empty.
        for index in range(min(count, len(figures))):
            figures[index] = 0.0


@jit
def add_node(tree: Tree, key: int) -> int:
    """Store a position, which has no edges yet. Returns its number."""
    usage = tree.usage[0]
    number = usage.node_count
    usage.node_count += 1
    node = tree.nodes[number]
    node.key = key
    node.visits = 0.0
    node.total = 0.0
    node.can_draw = False
    node.first_edge = usage.edge_count
    return number


@jit
def prove_by_result(state: State, tree: Tree, edge: int, result: int, player: int) -> None:
    """Mark an edge that `player` has just taken, and that is known to lead to this result."""
    if result == CUT_SHORT:
        return
    if result == DRAWN:
        tree.proof[edge] = DRAW
    else:
        tree.proof[edge] = WIN if (result ^ state.swapped) == player else LOSS
    # The result of a verdict is still a step away.
    tree.length[edge] = 1 if state.result == result else 2


@jit
def score_of_proof(proof: int) -> float:
    """The score of a proven edge, for its mover."""
    if proof == DRAW:
        return 0.5
    return 1.0 if proof == WIN else 0.0


@inline
def bonus_for_proof(proof: int) -> float:
    """What to add to an edge's score: a win is always chosen, then open steps, and a loss last.

    It has no branches, so that a loop over edges can be vectorised.
    """
    return CERTAIN * (int(proof == WIN) - int(proof == DRAW) - 2 * int(proof == LOSS))


@jit
def prove_by_edges(tree: Tree, node: TreeNode, edge_above: int, is_same_mover: bool) -> None:
    """Mark the edge above a node with whatever the node's own edges prove."""
    best = LOSS if node.complete else UNPROVEN
    length = 0
    for edge in range(node.first_edge, node.first_edge + node.edge_count):
        proof = tree.proof[edge]
        if proof == WIN:
            best = WIN
            length = tree.length[edge]
            break
        if proof == UNPROVEN or (proof == DRAW and best == LOSS):
            best = proof
        length = max(length, tree.length[edge])
    if not is_same_mover and best in (WIN, LOSS):
        best = LOSS if best == WIN else WIN
    tree.proof[edge_above] = best
    tree.length[edge_above] = length + 1


@jit
def prove_last_steps(state: State, start: Position, tree: Tree, node: TreeNode) -> None:
    """Prove the root's steps that end the game, so that no budget is too small to see them."""
    player = mover(state)
    for edge in range(node.first_edge, node.first_edge + node.edge_count):
        play(state, tree.step[edge])
        if state.result != ONGOING:
            prove_by_result(state, tree, edge, state.result, player)
            node.can_draw |= tree.proof[edge] == DRAW
        restore(state, start)
