"""Features for a game about joining sides: what each cell reaches if the board fills at random.

A network sees only a few cells in each direction, and these tell it about the rest. Each bit of a
vector is one fill. The first half of its lanes follows the mover, and the second half the other.
"""

import math

import numpy as np

from linkboard.learning import board_graph
from linkboard.learning.board_graph import EMPTY, OFF, OWN, BoardTables, content_of, pattern_at
from linkboard.learning.graph import Graph, add_context, feature_ranges
from linkboard.native.chance import mix
from linkboard.native.grid import MAX_CELLS
from linkboard.native.intrinsics import lowest_bit, scratch
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array
from linkboard.native.vectors import WORD_LANES, Vector, bit_counts, load, store, sum_lanes, zeros

_HALF = WORD_LANES // 2
_FILLS = 64 * _HALF
_LEVELS, _FINE_LEVELS, _MOST_SIDES, _SWEEPS = 17, 33, 3, 3
_SPACE = WORD_LANES * MAX_CELLS
_COUNTS = _MOST_SIDES + 1
_CHANCE, _JOINED, FEATURES = feature_ranges(
    3 * 2 * _COUNTS * _LEVELS, 2 * _FINE_LEVELS, start=board_graph.FEATURES
)

# By a set of two bits, the lanes of the mover, of the other, of neither or of both.
_HALVES = -np.repeat([[0, 0], [1, 0], [0, 1], [1, 1]], _HALF, axis=1)
_SHIFTS = np.repeat([0, 16], _HALF)
# Finer near never and always, where a small change matters most.
_ANGLES = np.arcsin(np.sqrt(np.arange(_FILLS + 1) / _FILLS)) / (math.pi / 2)
_LEVEL, _FINE_LEVEL = (np.rint(_ANGLES * (n - 1)).astype(np.int8) for n in (_LEVELS, _FINE_LEVELS))


def _bridge_directions() -> Array:
    """For each ring, the empty neighbours that are the other cell of a bridge, even to a side."""
    rings = np.arange(board_graph.PATTERNS)[:, None] >> 2 * np.arange(6) & 3
    before, after = np.roll(rings, 1, axis=1), np.roll(rings, -1, axis=1)
    held = (before != EMPTY) & (after != EMPTY) & ((before != OFF) | (after != OFF))
    is_bridge = (rings == EMPTY) & held & (before & after != 0)
    return np.asarray(is_bridge @ (1 << np.arange(6)), np.int8)


BRIDGE_DIRECTIONS = _bridge_directions()


@inline
def _deal(tables: BoardTables, key: int, owned: Array) -> None:
    """The fills in which each node is the followed colour's. A bridge's two cells are shared."""
    is_paired = scratch(MAX_CELLS)
    for node in range(tables.empty_count):
        is_paired[node] = 0
        for lane in range(WORD_LANES):
            owned[WORD_LANES * node + lane] = mix(key + WORD_LANES * node + lane)
    for node in range(tables.empty_count if tables.has_rings else 0):
        cell = tables.members[node]
        directions = int(BRIDGE_DIRECTIONS[pattern_at(tables, cell, 0)])
        while directions and not is_paired[node]:
            other = tables.node_of[tables.patterns[cell, 0, lowest_bit(directions)]]
            if not is_paired[other]:
                is_paired[node] = is_paired[other] = 1
                store(owned, other, ~load(owned, node))
            directions &= directions - 1
    for node in range(tables.empty_count, tables.board_nodes):
        store(owned, node, load(_HALVES, 1 + content_of(tables, node) - OWN))


@inline
def _touched(tables: BoardTables, graph: Graph, reached: Array, goal: int, node: int) -> Vector:
    sides = (tables.node_goals[0, node] >> goal & 1) | (tables.node_goals[1, node] >> goal & 1) << 1
    touched = load(_HALVES, sides)
    for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
        touched |= load(reached, graph.sources[edge])
    return touched


@jit
def _count_side(tables: BoardTables, graph: Graph, owned: Array, goal: int, counts: Array) -> None:
    """Flood from one side. Row k of a node's `counts` gets the fills where it has over k."""
    reached, count = scratch(_SPACE), tables.board_nodes
    for node in range(count):
        store(reached, node, 0)
    # Paths that wind more than this are rare, and no player would get to make them.
    for sweep in range(2 * _SWEEPS - 1):
        for index in range(count):
            node = count - 1 - index if sweep & 1 else index
            store(reached, node, load(owned, node) & _touched(tables, graph, reached, goal, node))
    for node in range(count):
        touched, row = _touched(tables, graph, reached, goal, node), _MOST_SIDES * node
        store(counts, row + 2, load(counts, row + 2) | load(counts, row + 1) & touched)
        store(counts, row + 1, load(counts, row + 1) | load(counts, row) & touched)
        store(counts, row, load(counts, row) | touched)


@inline
def _count_fills(fills: Vector) -> tuple[int, int]:
    both = sum_lanes(bit_counts(fills) << load(_SHIFTS, 0))
    return both & 0xFFFF, both >> 16


_COUNTS_SPACE = _MOST_SIDES * _SPACE


@jit
def add_side_fills(tables: BoardTables, key: int, graph: Graph) -> None:
    """How often each node touches one, two and three sides, and how often it is pivotal."""
    if tables.goal_count < 2:
        return
    owned, counts = scratch(_SPACE), scratch(_COUNTS_SPACE)
    _deal(tables, key >> 1, owned)
    for row in range(_MOST_SIDES * tables.board_nodes):
        store(counts, row, 0)
    for goal in range(tables.goal_count):
        _count_side(tables, graph, owned, goal, counts)
    needed, joined = min(tables.goal_count, _MOST_SIDES), zeros(owned)
    for node in range(tables.board_nodes):
        joined |= load(owned, node) & load(counts, _MOST_SIDES * node + needed - 1)
    for node in range(tables.board_nodes):
        first = _CHANCE + content_of(tables, node) * 2 * _COUNTS * _LEVELS
        for kind in range(needed + 1):
            fills = load(counts, _MOST_SIDES * node + min(kind, needed - 1))
            own, other = _count_fills(fills & ~joined if kind == needed else fills)
            slot, feature = graph.slots_used + 2 * kind, first + 2 * kind * _LEVELS
            graph.features[node, slot] = feature + _LEVEL[own]
            graph.features[node, slot + 1] = feature + _LEVELS + _LEVEL[other]
    graph.slots_used += 2 * needed + 2
    own, other = _count_fills(joined)
    add_context(graph, _JOINED + _FINE_LEVEL[own])
    add_context(graph, _JOINED + _FINE_LEVELS + _FINE_LEVEL[other])
