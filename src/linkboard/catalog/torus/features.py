"""What a network is told about the torus game: the cells, and the loops of random full boards.

Direction decides this game, so every cell is a node, and each direction is a kind of edge. Black
sees the board in a mirror, so that both colours want the same slant.

Each lane of a vector is one fill. A cell's label there is its group's first cell and, in two bits,
the parity of the trips across each seam on the way from it. A loop shows as a clash of parities.
"""

import math

import numpy as np

from linkboard.catalog.torus.rules import MAX_CELLS, NW_SE, TorusState
from linkboard.learning import graph
from linkboard.learning.board_graph import EMPTY, OWN, BoardTables, pattern_at, read_contents
from linkboard.learning.graph import Graph, add_context, add_edge, end_node, feature_ranges
from linkboard.learning.side_fills import BRIDGE_DIRECTIONS
from linkboard.native.chance import mix
from linkboard.native.intrinsics import lowest_bit, scratch
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList, implements
from linkboard.native.structs import Array
from linkboard.native.vectors import (
    LANES,
    Vector,
    any_lane,
    load,
    minimum,
    store,
    sum_lanes,
    where_less,
    zeros,
)

_OTHERS, _BATCHES = 1024, 4
_WORDS_A_ROW = LANES // 4
_SPACE = _WORDS_A_ROW * MAX_CELLS
# A loop's parity is 1 to 3, for each of the two colours.
_LOOPS, _LEVELS, _FINE_LEVELS, BANDS = 6, 12, 17, 8
_SUMS_SPACE = _LOOPS * MAX_CELLS
_RINGS = 3**6
_CONTENT, _RING, _PLACE, _PIVOT, _RULES, _WORST, _EMPTIES, _LOOP, FEATURES = feature_ranges(
    3, 2 * _RINGS, 2 * 3 * BANDS**2, _LOOPS * _LEVELS, 4, 2 * 9, 32, _LOOPS * _FINE_LEVELS
)
_MIRRORED = np.array([range(6), [1, 0, 5, 4, 3, 2]])


@jit
def _parity(state: TorusState, cell: int, direction: int) -> int:
    """Bit 0 for a trip along the mover's slant, and bit 1 for one along the other's."""
    trip = state.trips[cell, direction]
    south_east, south_west = (trip + NW_SE // 2) // NW_SE & 1, trip & 1
    return int(south_east << state.color | south_west << 1 - state.color)


@jit
def _label_groups(state: TorusState, parities: Array, colors: Array, labels: Array) -> None:
    for cell in range(state.cell_count):
        store(labels, cell, load(colors, cell) + 4 * cell)
    changes, backwards = ~zeros(labels), False
    while any_lane(changes):
        changes, backwards = zeros(labels), not backwards
        for index in range(state.cell_count):
            cell = state.cell_count - 1 - index if backwards else index
            color = load(colors, cell)
            old = least = load(labels, cell) ^ color
            for direction in range(6):
                near = load(labels, state.neighbors[cell, direction])
                least = minimum(least, near ^ color ^ parities[6 * cell + direction])
            changes |= least ^ old
            store(labels, cell, least ^ color)


@inline
def _seen(state: TorusState, parities: Array, labels: Array, cell: int, direction: int) -> Vector:
    return load(labels, state.neighbors[cell, direction]) ^ int(parities[6 * cell + direction])


@inline
def _loop_between(first: Vector, second: Vector) -> Vector:
    """Where two labels are of one group, a bit for the loop that joining them would close."""
    clash = first ^ second
    # Each colour has four bits, and the lowest stands for no loop.
    return where_less((first & 0 | 1) << (clash & 3 | (first & _OTHERS) >> 8), clash, 4)


@jit
def _sum_fills(state: TorusState, parities: Array, colors: Array, sums: Array) -> Vector:
    """Count the new loops that each empty cell would make. Returns those that each fill has."""
    labels = scratch(_SPACE).view(np.int16)
    _label_groups(state, parities, colors, labels)
    made = zeros(labels)
    for cell in range(state.cell_count):
        for direction in range(3):
            made |= _loop_between(
                load(labels, cell), _seen(state, parities, labels, cell, direction)
            )
    for cell in range(state.cell_count):
        if state.cells[cell] > 1:
            loops = zeros(labels)
            for first in range(4):
                one = _seen(state, parities, labels, cell, first)
                for second in range(first + 2, min(first + 5, 6)):
                    loops |= _loop_between(one, _seen(state, parities, labels, cell, second))
            _count_loops(loops & ~made, sums[_LOOPS * cell :])
    return made


@inline
def _count_loops(loops: Vector, sums: Array) -> None:
    for kind in range(_LOOPS):
        sums[kind] += sum_lanes(loops >> 1 + kind + kind // 3 & 1)


@inline
def _deal(tables: BoardTables, key: int, coins: Array) -> None:
    """Random bits for each empty cell, each bit a batch of fills. A bridge's cells are shared."""
    words, is_paired = coins.view(np.int64), scratch(MAX_CELLS)
    for word in range(_WORDS_A_ROW * tables.cell_count):
        words[word] = mix(key + word)
    for cell in range(tables.cell_count):
        is_paired[cell] = tables.contents[cell] != EMPTY
        if is_paired[cell]:
            store(coins, cell, -int(tables.contents[cell] != OWN))
    for cell in range(tables.cell_count):
        directions = int(BRIDGE_DIRECTIONS[pattern_at(tables, cell, 0)])
        while directions and not is_paired[cell]:
            other = tables.patterns[cell, 0, lowest_bit(directions)]
            if not is_paired[other]:
                is_paired[cell] = is_paired[other] = 1
                store(coins, other, ~load(coins, cell))
            directions &= directions - 1


@jit
def _level(count: int, levels: int) -> int:
    return int(math.sqrt(count / (LANES * _BATCHES)) * (levels - 1) + 0.5)


@jit
def _add_fills(state: TorusState, tables: BoardTables, graph: Graph) -> None:
    coins, colors = scratch(_SPACE).view(np.int16), scratch(_SPACE).view(np.int16)
    _deal(tables, state.stones_key >> 1, coins)
    parities, sums, made = scratch(_SUMS_SPACE), scratch(_SUMS_SPACE), scratch(_LOOPS)
    for index in range(_LOOPS * state.cell_count):
        parities[index], sums[index] = _parity(state, index // 6, index % 6), 0
    made[:] = 0
    for batch in range(_BATCHES):
        for cell in range(state.cell_count):
            store(colors, cell, load(coins, cell) << batch & _OTHERS)
        _count_loops(_sum_fills(state, parities, colors, sums), made)
    for kind in range(_LOOPS):
        add_context(graph, _LOOP + kind * _FINE_LEVELS + _level(made[kind], _FINE_LEVELS))
        for cell in range(state.cell_count):
            feature = _PIVOT + kind * _LEVELS + _level(sums[_LOOPS * cell + kind], _LEVELS)
            graph.features[cell, graph.slots_used + kind] = feature * (state.cells[cell] > 1)
    graph.slots_used += _LOOPS


@implements(graph.describe, TorusState)
def describe(state: TorusState, tables: BoardTables, steps: StepList, graph: Graph) -> None:
    read_contents(state, tables)
    for cell in range(state.cell_count):
        ring, content = 0, tables.contents[cell]
        for kind in range(6):
            near = state.neighbors[cell, _MIRRORED[state.color, kind]]
            ring = 3 * ring + tables.contents[near]
            add_edge(graph, near, kind + 6 * (tables.contents[near] == content != EMPTY))
        # The seams decide which loop is westerly, so under those rules a cell's place matters.
        place = (2 * content + state.color) * BANDS**2 + tables.place_classes[0, cell, 0]
        graph.features[cell, 0] = _CONTENT + content
        graph.features[cell, 1] = _RING + _RINGS * (content != EMPTY) + ring
        graph.features[cell, 2] = 0 if state.chicken else _PLACE + place
        end_node(graph)
    for index in range(steps.count):
        graph.step_nodes[index] = steps.steps[index]
    graph.slots_used, graph.scale = 3, 2.0 / state.cell_count
    add_context(graph, _RULES + 2 * state.chicken + state.color)
    add_context(graph, _WORST + 9 * state.color + 3 * state.worst[0] + state.worst[1])
    add_context(graph, _EMPTIES + min(state.empty_count // 2, 31))
    _add_fills(state, tables, graph)
