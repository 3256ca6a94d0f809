"""What a network is told about Strands: the numbers, and the groups of random full boards.

Each lane of a vector is one fill. Every fill is also tried with its colours exchanged, which takes
most of the noise out of the mean.
"""

import math

import numpy as np

from linkboard.catalog.strands.rules import MAX_CELLS, NUMBERS, StrandsState
from linkboard.learning import board_graph, graph
from linkboard.learning.board_graph import (
    OWN,
    BoardTables,
    content_of,
    describe_board,
    find_groups,
    size_of,
)
from linkboard.learning.graph import Graph, add_context, feature_ranges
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

# A label is the first node of a group, plus this if the group is not the mover's.
_OTHERS = 512
_SWEEPS = 5
_WORDS_A_ROW = LANES // 4
_SPACE = _WORDS_A_ROW * MAX_CELLS
_GAIN, _IN_LARGEST, _SIZE, _MEASURES = 0, 2, 4, 6
_SUMS_SPACE = _MEASURES * MAX_CELLS
_LEVELS, _LEFT, _TURNS, _MARGINS = 24, 12, 32, 65
(_FILL, _NUMBER, _TURN, _TURNS_OF, _LAST_TURN, _ALL_TURNS, _MARGIN, _WINS, _LARGEST, FEATURES) = (
    feature_ranges(
        3 * _MEASURES * _LEVELS, NUMBERS * _LEFT, NUMBERS**2, NUMBERS * _TURNS, NUMBERS**2,
        2 * _TURNS, _MARGINS, LANES + 1, 2 * _LEVELS, start=board_graph.FEATURES,
    )
)  # fmt: skip


@jit
def _label_groups(graph: Graph, count: int, colors: Array, labels: Array) -> None:
    """Pass the least label around each group of each fill.

    A group that winds a great deal is left in parts, but no player would get to make it either.
    """
    for node in range(count):
        store(labels, node, load(colors, node) + node)
    for sweep in range(_SWEEPS):
        for index in range(count):
            node = count - 1 - index if sweep & 1 else index
            color = load(colors, node)
            least = load(labels, node) ^ color
            for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
                least = minimum(least, load(labels, graph.sources[edge]) ^ color)
            store(labels, node, least ^ color)


@jit
def _measure_groups(tables: BoardTables, labels: Array, sizes: Array) -> None:
    """The size of each node's group in each fill."""
    totals = scratch(_SPACE).view(np.int16)
    for node in range(tables.board_nodes):
        store(totals, node, 0)
    for node in range(tables.board_nodes):
        size = size_of(tables, node)
        for lane in range(LANES):
            totals[LANES * (labels[LANES * node + lane] & _OTHERS - 1) + lane] += size
    for node in range(tables.board_nodes):
        for lane in range(LANES):
            label = labels[LANES * node + lane] & _OTHERS - 1
            sizes[LANES * node + lane] = totals[LANES * label + lane]


@inline
def _size_if_flipped(graph: Graph, colors: Array, sizes: Array, node: int) -> Vector:
    """The two largest groups of the other colour that a cell touches, with the cell itself."""
    color = load(colors, node)
    first = second = zeros(sizes)
    for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
        source = graph.sources[edge]
        size = where_less(load(sizes, source), 0, load(colors, source) ^ color)
        # Two neighbours with groups of one size are nearly always in one group.
        second = maximum(second, where_less(minimum(size, first), 0, size ^ first))
        first = maximum(first, size)
    return first + second + 1


@inline
def _add_by_color(sums: Array, at: int, values: Vector, color: Vector) -> None:
    others = sum_lanes(where_less(values, 0, color))
    sums[at] += sum_lanes(values) - others
    sums[at + 1] += others


@jit
def _sum_fills(
    tables: BoardTables, graph: Graph, colors: Array, sums: Array
) -> tuple[Vector, Vector]:
    """Add one vector of fills to each node's sums. Returns each colour's largest groups."""
    labels, sizes = scratch(_SPACE).view(np.int16), scratch(_SPACE).view(np.int16)
    _label_groups(graph, tables.board_nodes, colors, labels)
    _measure_groups(tables, labels, sizes)
    own = other = zeros(sizes)
    for node in range(tables.board_nodes):
        others = where_less(load(sizes, node), 0, load(colors, node))
        own, other = maximum(own, load(sizes, node) - others), maximum(other, others)
    for node in range(tables.board_nodes):
        color, size, at = load(colors, node), load(sizes, node), _MEASURES * node
        largest = own + where_less(other - own, 0, color)
        _add_by_color(sums, at + _SIZE, size, color)
        _add_by_color(
            sums, at + _IN_LARGEST, where_less(zeros(sizes) + 4, largest, size + 1), color
        )
        if node < tables.empty_count:
            gain = _size_if_flipped(graph, colors, sizes, node) - (own + other - largest)
            _add_by_color(sums, at + _GAIN, maximum(gain, 0) * 4, color)
    return own, other


@jit
def _level(total: int) -> int:
    return min(int(0.5 * math.sqrt(total)), _LEVELS - 1)


@inline
def _deal(tables: BoardTables, key: int, colors: Array) -> None:
    words = colors.view(np.int64)
    for word in range(_WORDS_A_ROW * tables.empty_count):
        words[word] = mix(key + word) & _OTHERS * 0x0001000100010001
    for node in range(tables.empty_count, tables.board_nodes):
        store(colors, node, _OTHERS * (content_of(tables, node) != OWN))


@jit
def _add_fills(tables: BoardTables, key: int, graph: Graph) -> None:
    colors, sums = scratch(_SPACE).view(np.int16), scratch(_SUMS_SPACE)
    _deal(tables, key >> 1, colors)
    for index in range(_MEASURES * tables.board_nodes):
        sums[index] = 0
    own = other = wins = 0
    for _ in range(2):
        mine, theirs = _sum_fills(tables, graph, colors, sums)
        own, other = own + sum_lanes(mine), other + sum_lanes(theirs)
        wins += sum_lanes(where_less(zeros(colors) + 1, theirs, mine))
        for node in range(tables.empty_count):
            store(colors, node, load(colors, node) ^ _OTHERS)
    for node in range(tables.board_nodes):
        # A group has its colour in every fill, and an empty cell in half of them.
        first, shift = content_of(tables, node) * _MEASURES, int(node >= tables.empty_count)
        for measure in range(_MEASURES):
            level = _level(sums[_MEASURES * node + measure] >> shift)
            graph.features[node, graph.slots_used + measure] = (
                _FILL + (first + measure) * _LEVELS + level
            )
    graph.slots_used += _MEASURES
    margin = (own - other + LANES) // (2 * LANES) + _MARGINS // 2
    add_context(graph, _MARGIN + min(max(margin, 0), _MARGINS - 1))
    add_context(graph, _WINS + wins // 2)
    add_context(graph, _LARGEST + _level(own // 2))
    add_context(graph, _LARGEST + _LEVELS + _level(other // 2))


@jit
def _add_numbers(state: StrandsState, tables: BoardTables, graph: Graph) -> None:
    """What each cell's number gives, and how the turns to come will fall."""
    for node in range(tables.empty_count):
        number = state.numbers[tables.members[node]]
        left = min(state.empty_with[number], _LEFT - 1)
        graph.features[node, graph.slots_used] = _NUMBER + number * _LEFT + left
    graph.slots_used += 1
    add_context(graph, _TURN + state.number * NUMBERS + state.stones_left)
    turns = int(state.number > 0)
    for number in range(1, NUMBERS):
        left = state.empty_with[number] - state.stones_left * (number == state.number)
        if left:
            turns += (left + number - 1) // number
            add_context(graph, _TURNS_OF + number * _TURNS + min(left // number, _TURNS - 1))
            add_context(graph, _LAST_TURN + number * NUMBERS + left % number)
    add_context(graph, _ALL_TURNS + min(turns, 2 * _TURNS - 2 + turns % 2))


@implements(graph.describe, StrandsState)
def describe(state: StrandsState, tables: BoardTables, steps: StepList, graph: Graph) -> None:
    describe_board(state, tables, steps, graph)
    _add_numbers(state, tables, graph)
    _add_fills(tables, state.stones_key, graph)


@implements(graph.cell_at, StrandsState)
def cell_at(state: StrandsState, tables: BoardTables, node: int) -> int:
    return int(tables.members[tables.first_member[node]])


@implements(graph.mark_deciding, StrandsState)
def mark_deciding(state: StrandsState, tables: BoardTables, marks: Array) -> None:
    """Each colour's largest group."""
    find_groups(state, tables)
    largest = scratch(2)
    largest[0] = largest[1] = 0
    for cell in range(state.cell_count):
        color = state.cells[cell]
        largest[color] = max(largest[color], size_of(tables, tables.node_of[cell]))
    for cell in range(state.cell_count):
        color = state.cells[cell]
        marks[cell] = color if size_of(tables, tables.node_of[cell]) == largest[color] else NOBODY
