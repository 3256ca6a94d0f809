"""Features for a game about joining sides: what each cell reaches if the board fills at random.

A network sees only a few cells in each direction, and these features tell it about the rest. A
fill gives every empty cell a random colour. Many fills are judged at once, one in each bit of a
vector. The first half of the vector's lanes follows the mover's stones, and the second half the
opponent's. So a vector is a set of fills, and `&` and `|` work on all of them.
"""

import math

import numpy as np

from linkboard.boards.geometry import MAX_CELLS
from linkboard.learning import board_graph
from linkboard.learning.board_graph import (
    CONTENTS,
    EMPTY,
    OFF,
    OWN,
    PATTERN_CELLS,
    PATTERNS,
    BoardTables,
    content_of,
    pattern_at,
)
from linkboard.learning.features import FeatureLayout
from linkboard.learning.graph import Graph, add_context
from linkboard.native.chance import mix
from linkboard.native.intrinsics import lowest_bit, scratch
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array
from linkboard.native.vectors import WORD_LANES, Vector, bit_counts, load, store, sum_lanes, zeros

_LANES_A_COLOR = WORD_LANES // 2
_FILLS_A_COLOR = 64 * _LANES_A_COLOR
# A flood sweeps the nodes forwards and backwards in turn. Paths that wind too much for this many
# sweeps are rare, and no player would get to make them.
_SWEEPS = 5
_MOST_SIDES = 3

# A count of fills is rounded to one of these many levels.
_LEVELS = 17
_FINE_LEVELS = 33
# A node has a level for touching one, two and three sides, and one for being pivotal.
_MEASURES = _MOST_SIDES + 1
_FEATURES_A_CONTENT = _MEASURES * 2 * _LEVELS

FEATURES = FeatureLayout(board_graph.FEATURES)
_SIDES_TOUCHED = FEATURES.add("sides_touched", CONTENTS * _FEATURES_A_CONTENT)  # A node's levels.
_SIDES_JOINED = FEATURES.add("sides_joined", 2 * _FINE_LEVELS)  # How often each colour joins them.

# Scratch space, in words: for one vector a node, and for `_MOST_SIDES` vectors a node.
_NODE_WORDS = WORD_LANES * MAX_CELLS
_TALLY_WORDS = _MOST_SIDES * _NODE_WORDS

_FILLS_OF = -np.repeat([[0, 0], [1, 0], [0, 1], [1, 1]], _LANES_A_COLOR, axis=1)
"""Four sets of fills. A row has all of the mover's if bit 0 of its number is set, and all of the
opponent's if bit 1 is."""

# The two colours' counts of fills are summed in one word, with the opponent's in the higher bits.
_COUNT_BITS = 16
_COUNT_SHIFTS = np.repeat([0, _COUNT_BITS], _LANES_A_COLOR)


def _levels_by_count(levels: int) -> Array:
    """Levels are finer near never and always, where a small change matters most."""
    shares = np.arange(_FILLS_A_COLOR + 1) / _FILLS_A_COLOR
    angles = np.arcsin(np.sqrt(shares)) / (math.pi / 2)
    return np.asarray(np.rint(angles * (levels - 1)), np.int8)


_LEVEL_OF = _levels_by_count(_LEVELS)
_FINE_LEVEL_OF = _levels_by_count(_FINE_LEVELS)


def _bridge_directions() -> Array:
    directions = np.arange(PATTERN_CELLS)
    rings = np.arange(PATTERNS)[:, None] // 4**directions % 4
    before = np.roll(rings, 1, axis=1)
    after = np.roll(rings, -1, axis=1)
    between_like_stones = (before == after) & (before != OFF)
    between_stone_and_edge = (before == OFF) != (after == OFF)
    is_flanked = (before != EMPTY) & (after != EMPTY)
    is_bridge = (rings == EMPTY) & is_flanked & (between_like_stones | between_stone_and_edge)
    return np.asarray(is_bridge @ (1 << directions), np.int8)


BRIDGE_DIRECTIONS = _bridge_directions()
"""For each ring around an empty cell, a bit for each neighbour that makes a bridge with the cell.

A bridge is two empty cells between two stones of one colour, or between a stone and the edge. A
player who loses one of the cells takes the other, so a fill gives each colour one of them.
"""


@inline
def _fill_at_random(tables: BoardTables, seed: int, owned: Array) -> None:
    """Give each node the set of fills in which it belongs to the colour that the fill follows."""
    is_paired = scratch(MAX_CELLS)
    for node in range(tables.empty_count):
        is_paired[node] = False
        for lane in range(WORD_LANES):
            owned[WORD_LANES * node + lane] = mix(seed + WORD_LANES * node + lane)
    if tables.has_rings:
        for node in range(tables.empty_count):
            cell = tables.members[node]
            directions = int(BRIDGE_DIRECTIONS[pattern_at(tables, cell, 0)])
            while directions and not is_paired[node]:
                other = tables.node_of[tables.patterns[cell, 0, lowest_bit(directions)]]
                if not is_paired[other]:
                    is_paired[node] = True
                    is_paired[other] = True
                    store(owned, other, ~load(owned, node))
                directions &= directions - 1
    for node in range(tables.empty_count, tables.board_nodes):
        whose = content_of(tables, node) - OWN
        store(owned, node, load(_FILLS_OF, 1 << whose))


@inline
def _touching(tables: BoardTables, graph: Graph, reached: Array, goal: int, node: int) -> Vector:
    """The fills in which a node lies on a goal, or is beside a node that the flood has reached."""
    on_own_goal = (tables.node_goals[0, node] >> goal) & 1
    on_enemy_goal = (tables.node_goals[1, node] >> goal) & 1
    fills = load(_FILLS_OF, on_own_goal | (on_enemy_goal << 1))
    for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
        fills |= load(reached, graph.sources[edge])
    return fills


@jit
def _tally_side(tables: BoardTables, graph: Graph, owned: Array, goal: int, tallies: Array) -> None:
    """Flood from one side, and add that side to the tally of each node that touches the flood.

    A node's tally is three rows: the fills in which it touches at least one, two and three sides.
    """
    reached = scratch(_NODE_WORDS)
    count = tables.board_nodes
    for node in range(count):
        store(reached, node, 0)
    for sweep in range(_SWEEPS):
        is_backwards = sweep & 1
        for index in range(count):
            node = count - 1 - index if is_backwards else index
            store(reached, node, load(owned, node) & _touching(tables, graph, reached, goal, node))
    for node in range(count):
        touching = _touching(tables, graph, reached, goal, node)
        row = _MOST_SIDES * node
        store(tallies, row + 2, load(tallies, row + 2) | (load(tallies, row + 1) & touching))
        store(tallies, row + 1, load(tallies, row + 1) | (load(tallies, row) & touching))
        store(tallies, row, load(tallies, row) | touching)


@inline
def _with_sides(tallies: Array, node: int, sides: int) -> Vector:
    """The fills in which a node touches at least so many sides."""
    return load(tallies, _MOST_SIDES * node + sides - 1)


@inline
def _count_fills(fills: Vector) -> tuple[int, int]:
    """How many fills of a set are the mover's, and how many are the opponent's."""
    both = sum_lanes(bit_counts(fills) << load(_COUNT_SHIFTS, 0))
    return both & ((1 << _COUNT_BITS) - 1), both >> _COUNT_BITS


@inline
def _set_measure(graph: Graph, node: int, content: int, measure: int, fills: Vector) -> None:
    """Give a node two features: how many of the mover's fills are in a set, and the opponent's."""
    own, enemy = _count_fills(fills)
    slot = graph.slots_used + 2 * measure
    first = _SIDES_TOUCHED + content * _FEATURES_A_CONTENT + measure * 2 * _LEVELS
    graph.features[node, slot] = first + _LEVEL_OF[own]
    graph.features[node, slot + 1] = first + _LEVELS + _LEVEL_OF[enemy]


@jit
def add_side_fills(tables: BoardTables, key: int, graph: Graph) -> None:
    """After `describe_board`, add how often each node touches one side or more, and is pivotal.

    A node is pivotal in a fill if a stone there would join the sides, and nothing else joins them.
    The position's `key` seeds the fills, so a position always has the same features.
    """
    if tables.goal_count < 2:
        return
    owned = scratch(_NODE_WORDS)
    _fill_at_random(tables, key >> 1, owned)

    tallies = scratch(_TALLY_WORDS)
    for row in range(_MOST_SIDES * tables.board_nodes):
        store(tallies, row, 0)
    for goal in range(tables.goal_count):
        _tally_side(tables, graph, owned, goal, tallies)

    needed = min(tables.goal_count, _MOST_SIDES)
    joined = zeros(owned)
    for node in range(tables.board_nodes):
        joined |= load(owned, node) & _with_sides(tallies, node, needed)

    for node in range(tables.board_nodes):
        content = content_of(tables, node)
        for measure in range(needed):
            _set_measure(graph, node, content, measure, _with_sides(tallies, node, measure + 1))
        pivotal = _with_sides(tallies, node, needed) & ~joined
        _set_measure(graph, node, content, needed, pivotal)
    graph.slots_used += 2 * (needed + 1)

    own, enemy = _count_fills(joined)
    add_context(graph, _SIDES_JOINED + _FINE_LEVEL_OF[own])
    add_context(graph, _SIDES_JOINED + _FINE_LEVELS + _FINE_LEVEL_OF[enemy])
