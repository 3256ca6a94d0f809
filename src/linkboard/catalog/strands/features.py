"""What a network is told about Strands and Tangle, beyond the features that all boards share.

The cells' numbers say how the turns will fall. The rest comes from fills: a fill gives every empty
cell a random colour, and then its groups are measured. Each lane of a vector holds one fill. Every
fill is also tried with the empty cells' colours exchanged, which takes most of the noise out of the
mean.
"""

import math

import numpy as np

from linkboard.catalog.strands.rules import KINDS, MAX_CELLS, NO_KIND, NUMBERS, StrandsState
from linkboard.learning import board_graph, graph
from linkboard.learning.board_graph import (
    CONTENTS,
    OWN,
    BoardTables,
    content_of,
    describe_board,
    find_groups,
    size_of,
)
from linkboard.learning.features import FeatureLayout
from linkboard.learning.graph import Graph, add_context, add_slot
from linkboard.native.advice import NOBODY
from linkboard.native.chance import mix
from linkboard.native.intrinsics import scratch
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList, implements
from linkboard.native.structs import Array
from linkboard.native.vectors import (
    LANES,
    Vector,
    load,
    maximum,
    minimum,
    store,
    sum_lanes,
    where_less,
    zeros,
)

# What is measured of a node in the fills. Each measure has two sums: over the fills in which the
# node is the mover's, and then over those in which it is the opponent's.
_GAIN = 0
"""By how much an empty cell would enlarge the other colour's largest group, if it changed hands."""
_IN_LARGEST = 2
"""Whether the node is in its colour's largest group."""
_GROUP_SIZE = 4
_MEASURES = 6
_SMALL_MEASURE_SCALE = 4
"""The first two measures are small, so they are multiplied by this to spread over the levels."""

# How many values of each quantity are told apart.
_LEVELS = 24
_CELLS_LEFT = 12
_TURNS = 32
_MARGINS = 65

FEATURES = FeatureLayout(board_graph.FEATURES)
_FILL_MEASURE = FEATURES.add("fill_measure", CONTENTS * _MEASURES * _LEVELS)  # A node's measures.
_CELL_NUMBER = FEATURES.add("cell_number", NUMBERS * _CELLS_LEFT)  # A number, and its cells left.
_THIS_TURN = FEATURES.add("this_turn", NUMBERS**2)  # The turn's number, and its stones left.
_WHOLE_TURNS = FEATURES.add("whole_turns", NUMBERS * _TURNS)  # The full turns left on a number.
_LAST_TURN = FEATURES.add("last_turn", NUMBERS**2)  # The stones that a number then has over.
_TURNS_LEFT = FEATURES.add("turns_left", 2 * _TURNS)  # All the turns to come.
_FILL_MARGIN = FEATURES.add("fill_margin", _MARGINS)  # The mover's mean lead in the fills.
_FILL_WINS = FEATURES.add("fill_wins", LANES + 1)  # How many of the fills the mover wins.
_FILL_LARGEST = FEATURES.add("fill_largest", 2 * _LEVELS)  # Each colour's mean largest group.
# These two are written only in Tangle's pattern mode.
_CELL_KIND = FEATURES.add("cell_kind", KINDS * _CELLS_LEFT)  # A kind, and its cells left.
_TURN_KIND = FEATURES.add("turn_kind", KINDS)  # The kind that the turn covers, if it has begun.

# A node's colour in a fill is 0 for the mover, or `_ENEMY`. Its label there is the first node of
# its group, plus its colour.
_ENEMY = 512
_LABEL_NODE_MASK = _ENEMY - 1
_ENEMY_IN_FOUR_LANES = _ENEMY * 0x0001_0001_0001_0001
_SWEEPS = 5

# Scratch space, in words. A vector of 16-bit numbers takes a quarter as many words as it has lanes.
_WORDS_A_VECTOR = LANES // 4
_NODE_VECTOR_WORDS = _WORDS_A_VECTOR * MAX_CELLS
_SUM_WORDS = _MEASURES * MAX_CELLS


@implements(graph.describe, StrandsState)
def describe(state: StrandsState, tables: BoardTables, steps: StepList, graph: Graph) -> None:
    describe_board(state, tables, steps, graph)
    _add_numbers(state, tables, graph)
    _add_fills(tables, state.stones_key, graph)
    if state.by_patterns:
        _add_kinds(state, tables, graph)


@implements(graph.cell_at, StrandsState)
def cell_at(state: StrandsState, tables: BoardTables, node: int) -> int:
    return int(tables.members[tables.first_member[node]])


@implements(graph.mark_deciding, StrandsState)
def mark_deciding(state: StrandsState, tables: BoardTables, marks: Array) -> None:
    """The cells that count for a colour are those of its largest groups."""
    find_groups(state, tables)
    largest = scratch(2)
    largest[:] = 0
    for cell in range(state.cell_count):
        color = state.cells[cell]
        largest[color] = max(largest[color], size_of(tables, tables.node_of[cell]))
    for cell in range(state.cell_count):
        color = state.cells[cell]
        is_in_largest = size_of(tables, tables.node_of[cell]) == largest[color]
        marks[cell] = color if is_in_largest else NOBODY


@inline
def _cells_left(state: StrandsState, kind: int) -> int:
    return int(min(state.empty_with[kind], _CELLS_LEFT - 1))


@jit
def _add_kinds(state: StrandsState, tables: BoardTables, graph: Graph) -> None:
    """Add each empty cell's kind, and this turn's."""
    slot = add_slot(graph)
    for node in range(tables.empty_count):
        kind = state.kinds[tables.members[node]]
        graph.features[node, slot] = _CELL_KIND + kind * _CELLS_LEFT + _cells_left(state, kind)
    add_context(graph, _TURN_KIND + state.kind)


@jit
def _add_numbers(state: StrandsState, tables: BoardTables, graph: Graph) -> None:
    """Add each empty cell's number, and how the turns to come will fall."""
    slot = add_slot(graph)
    for node in range(tables.empty_count):
        kind = state.kinds[tables.members[node]]
        first = _CELL_NUMBER + state.number_of[kind] * _CELLS_LEFT
        graph.features[node, slot] = first + _cells_left(state, kind)
    add_context(graph, _THIS_TURN + state.number_of[state.kind] * NUMBERS + state.stones_left)

    turns = 0 if state.kind == NO_KIND else 1
    left_with = scratch(NUMBERS)
    left_with[:] = 0
    for kind in range(1, KINDS):
        kept_for_this_turn = state.stones_left if kind == state.kind else 0
        left = state.empty_with[kind] - kept_for_this_turn
        if left:
            number = state.number_of[kind]
            turns += (left + number - 1) // number
            left_with[number] += left
    for number in range(1, NUMBERS):
        left = left_with[number]
        if left:
            add_context(graph, _WHOLE_TURNS + number * _TURNS + min(left // number, _TURNS - 1))
            add_context(graph, _LAST_TURN + number * NUMBERS + left % number)
    # A count that is too large keeps its parity, which says who will have the last turn.
    add_context(graph, _TURNS_LEFT + min(turns, 2 * _TURNS - 2 + turns % 2))


@jit
def _add_fills(tables: BoardTables, key: int, graph: Graph) -> None:
    """Add each node's measures, and how the fills end. The position's `key` seeds the fills."""
    colors = scratch(_NODE_VECTOR_WORDS).view(np.int16)
    _fill_at_random(tables, key >> 1, colors)
    sums = scratch(_SUM_WORDS)
    for index in range(_MEASURES * tables.board_nodes):
        sums[index] = 0
    own_total = 0
    enemy_total = 0
    wins = 0
    for _ in range(2):
        own_largest, enemy_largest = _measure_fills(tables, graph, colors, sums)
        own_total += sum_lanes(own_largest)
        enemy_total += sum_lanes(enemy_largest)
        wins += sum_lanes(where_less(zeros(colors) + 1, enemy_largest, own_largest))
        for node in range(tables.empty_count):
            store(colors, node, load(colors, node) ^ _ENEMY)

    for node in range(tables.board_nodes):
        first = _FILL_MEASURE + content_of(tables, node) * _MEASURES * _LEVELS
        # A group has its colour in every fill, and an empty cell in only half of them.
        halvings = 1 if node >= tables.empty_count else 0
        for measure in range(_MEASURES):
            level = _level(sums[_MEASURES * node + measure] >> halvings)
            graph.features[node, graph.slots_used + measure] = first + measure * _LEVELS + level
    graph.slots_used += _MEASURES

    rounded_mean_lead = (own_total - enemy_total + LANES) // (2 * LANES)
    add_context(graph, _FILL_MARGIN + min(max(rounded_mean_lead + _MARGINS // 2, 0), _MARGINS - 1))
    add_context(graph, _FILL_WINS + wins // 2)
    add_context(graph, _FILL_LARGEST + _level(own_total // 2))
    add_context(graph, _FILL_LARGEST + _LEVELS + _level(enemy_total // 2))


@jit
def _level(total: int) -> int:
    """The level of a sum over one vector of fills. Levels are finer for small sums."""
    return min(int(0.5 * math.sqrt(total)), _LEVELS - 1)


@inline
def _fill_at_random(tables: BoardTables, seed: int, colors: Array) -> None:
    """Give each node its colour in each fill."""
    words = colors.view(np.int64)
    for word in range(_WORDS_A_VECTOR * tables.empty_count):
        words[word] = mix(seed + word) & _ENEMY_IN_FOUR_LANES
    for node in range(tables.empty_count, tables.board_nodes):
        store(colors, node, 0 if content_of(tables, node) == OWN else _ENEMY)


@jit
def _measure_fills(
    tables: BoardTables, graph: Graph, colors: Array, sums: Array
) -> tuple[Vector, Vector]:
    """Add one vector of fills to the nodes' sums. Returns each colour's largest group in each."""
    labels = scratch(_NODE_VECTOR_WORDS).view(np.int16)
    sizes = scratch(_NODE_VECTOR_WORDS).view(np.int16)
    _label_groups(graph, tables.board_nodes, colors, labels)
    _size_groups(tables, labels, sizes)

    own_largest = zeros(sizes)
    enemy_largest = zeros(sizes)
    for node in range(tables.board_nodes):
        size = load(sizes, node)
        enemy_size = _where_nonzero(size, load(colors, node))
        own_largest = maximum(own_largest, size - enemy_size)
        enemy_largest = maximum(enemy_largest, enemy_size)

    for node in range(tables.board_nodes):
        color = load(colors, node)
        size = load(sizes, node)
        first_sum = _MEASURES * node
        same_color_largest = own_largest + _where_nonzero(enemy_largest - own_largest, color)
        in_largest = where_less(zeros(sizes) + _SMALL_MEASURE_SCALE, same_color_largest, size + 1)
        _add_by_color(sums, first_sum + _GROUP_SIZE, size, color)
        _add_by_color(sums, first_sum + _IN_LARGEST, in_largest, color)
        if node < tables.empty_count:
            other_color_largest = own_largest + enemy_largest - same_color_largest
            gain = maximum(_size_if_flipped(graph, colors, sizes, node) - other_color_largest, 0)
            _add_by_color(sums, first_sum + _GAIN, gain * _SMALL_MEASURE_SCALE, color)
    return own_largest, enemy_largest


@jit
def _label_groups(graph: Graph, count: int, colors: Array, labels: Array) -> None:
    """Pass the least label around each group of each fill, sweeping forwards and back in turn.

    A group that winds a great deal is left in parts, but no player would get to make it either.
    """
    for node in range(count):
        store(labels, node, load(colors, node) + node)
    for sweep in range(_SWEEPS):
        is_backwards = sweep & 1
        for index in range(count):
            node = count - 1 - index if is_backwards else index
            # With the node's colour XORed out, the other colour's labels are too large to be least.
            color = load(colors, node)
            least = load(labels, node) ^ color
            for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
                least = minimum(least, load(labels, graph.sources[edge]) ^ color)
            store(labels, node, least ^ color)


@jit
def _size_groups(tables: BoardTables, labels: Array, sizes: Array) -> None:
    """Give each node the size of its group in each fill."""
    totals = scratch(_NODE_VECTOR_WORDS).view(np.int16)
    for node in range(tables.board_nodes):
        store(totals, node, 0)
    for node in range(tables.board_nodes):
        size = size_of(tables, node)
        for lane in range(LANES):
            group = labels[LANES * node + lane] & _LABEL_NODE_MASK
            totals[LANES * group + lane] += size
    for node in range(tables.board_nodes):
        for lane in range(LANES):
            group = labels[LANES * node + lane] & _LABEL_NODE_MASK
            sizes[LANES * node + lane] = totals[LANES * group + lane]


@inline
def _size_if_flipped(graph: Graph, colors: Array, sizes: Array, node: int) -> Vector:
    """The size of a cell together with the two largest groups of the other colour beside it."""
    color = load(colors, node)
    largest = zeros(sizes)
    second = zeros(sizes)
    for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
        source = graph.sources[edge]
        size = _where_nonzero(load(sizes, source), load(colors, source) ^ color)
        # Two neighbours whose groups have one size are nearly always in one group.
        second = maximum(second, _where_nonzero(minimum(size, largest), size ^ largest))
        largest = maximum(largest, size)
    return largest + second + 1


@inline
def _add_by_color(sums: Array, at: int, values: Vector, color: Vector) -> None:
    """Add the lanes in which the node is the mover's to one sum, and the rest to the next sum."""
    enemy_part = sum_lanes(_where_nonzero(values, color))
    sums[at] += sum_lanes(values) - enemy_part
    sums[at + 1] += enemy_part


@inline
def _where_nonzero(values: Vector, test: Vector) -> Vector:
    """`values` in the lanes where `test`, which is never negative, is not zero. Zero elsewhere."""
    return where_less(values, 0, test)
