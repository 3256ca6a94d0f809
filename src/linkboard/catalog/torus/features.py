"""What a network is told about the torus game: the cells, and the loops of random full boards.

Direction decides this game, so every cell is a node, and each direction is a kind of edge. Black
sees the board in a mirror, so that both colours want the same slant.

A fill gives every empty cell a random colour, and each lane of a vector holds one fill. There a
cell gets a label, which names the first cell of its group. The label's two lowest bits are the
parities of the trips across each seam, on the way from that first cell. If two ways to one cell
have different parities, the group has a loop, and the difference says which kind.
"""

import math

import numpy as np

from linkboard.catalog.torus.rules import MAX_CELLS, NW_SE, TorusState
from linkboard.learning import graph
from linkboard.learning.board_graph import (
    CONTENTS,
    EMPTY,
    OWN,
    BoardTables,
    pattern_at,
    read_contents,
)
from linkboard.learning.features import NO_FEATURE, FeatureLayout
from linkboard.learning.graph import Graph, add_context, add_edge, add_slot, end_node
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

BANDS = 8
"""A cell's place is one of this many bands down the board, and one of as many across it."""

_RINGS = CONTENTS**6
_RESULTS = 3
_EMPTY_CLASSES = 32
# A loop's parity is 1, 2 or 3. The mover's three kinds of loop come first, then the opponent's.
_LOOP_PARITIES = 3
_LOOP_KINDS = 2 * _LOOP_PARITIES
# A count of fills is rounded to one of these many levels.
_LEVELS = 12
_FINE_LEVELS = 17

FEATURES = FeatureLayout()
_CONTENT = FEATURES.add("content", CONTENTS)  # What a cell holds.
_RING = FEATURES.add("ring", 2 * _RINGS)  # The neighbours of an empty cell, or of a stone.
_PLACE = FEATURES.add("place", CONTENTS * 2 * BANDS**2)  # Where a cell lies between the seams.
_CLOSES_LOOP = FEATURES.add("closes_loop", _LOOP_KINDS * _LEVELS)  # How often a cell closes one.
_RULES = FEATURES.add("rules", 2 * 2)  # Whether they are chicken, and the mover's colour.
_WORST_RESULTS = FEATURES.add("worst_results", 2 * _RESULTS**2)  # What each colour is sure of.
_EMPTY_CELLS = FEATURES.add("empty_cells", _EMPTY_CLASSES)  # How many cells are empty.
_HAS_LOOP = FEATURES.add("has_loop", _LOOP_KINDS * _FINE_LEVELS)  # How often a fill has each kind.
# The decisive rules give the colours unlike goals, so each mover there has rows of its own too.
_DECISIVE_PLACE = FEATURES.add("decisive_place", CONTENTS * 2 * BANDS**2)
_DECISIVE_CLOSES_LOOP = FEATURES.add("decisive_closes_loop", 2 * _LOOP_KINDS * _LEVELS)
_DECISIVE_HAS_LOOP = FEATURES.add("decisive_has_loop", 2 * _LOOP_KINDS * _FINE_LEVELS)

_DIRECTIONS_SEEN_BY = np.array([[0, 1, 2, 3, 4, 5], [1, 0, 5, 4, 3, 2]])
"""The order in which each colour reads a cell's neighbours."""

# A label is `_PARITIES * first cell + parity`, plus `_ENEMY` if the group is the opponent's.
_PARITIES = 4
_ENEMY_BIT = 10
_ENEMY = 1 << _ENEMY_BIT
_BATCHES = 4
"""How many vectors of fills are tried."""

# Scratch space, in words. A vector of 16-bit numbers takes a quarter as many words as it has lanes.
_WORDS_A_VECTOR = LANES // 4
_CELL_VECTOR_WORDS = _WORDS_A_VECTOR * MAX_CELLS
_PARITY_WORDS = 6 * MAX_CELLS
_COUNT_WORDS = _LOOP_KINDS * MAX_CELLS


@implements(graph.describe, TorusState)
def describe(state: TorusState, tables: BoardTables, steps: StepList, graph: Graph) -> None:
    read_contents(state, tables)
    _add_cells(state, tables, graph)
    for index in range(steps.count):
        graph.step_nodes[index] = steps.steps[index]
    graph.scale = 2.0 / state.cell_count
    worst_results = _RESULTS * state.worst[0] + state.worst[1]
    add_context(graph, _RULES + 2 * int(state.chicken) + state.color)
    add_context(graph, _WORST_RESULTS + state.color * _RESULTS**2 + worst_results)
    add_context(graph, _EMPTY_CELLS + min(state.empty_count // 2, _EMPTY_CLASSES - 1))
    _add_fills(state, tables, graph)


@inline
def _add_cells(state: TorusState, tables: BoardTables, graph: Graph) -> None:
    """Make a node of each cell. An edge within a group has a second kind for each direction."""
    for cell in range(state.cell_count):
        content = tables.contents[cell]
        is_stone = content != EMPTY
        ring = 0
        for direction in range(6):
            near = state.neighbors[cell, _DIRECTIONS_SEEN_BY[state.color, direction]]
            ring = CONTENTS * ring + tables.contents[near]
            is_within_group = is_stone & (tables.contents[near] == content)
            add_edge(graph, near, direction + 6 if is_within_group else direction)
        graph.features[cell, 0] = _CONTENT + content
        graph.features[cell, 1] = _RING + (_RINGS if is_stone else 0) + ring
        # The seams decide which upright loop counts. Under the chicken rules they play no part.
        place = _PLACE + _place_of(state, tables, cell)
        graph.features[cell, 2] = NO_FEATURE if state.chicken else place
        end_node(graph)
    graph.slots_used = 3
    if state.decisive:
        slot = add_slot(graph)
        for cell in range(state.cell_count):
            graph.features[cell, slot] = _DECISIVE_PLACE + _place_of(state, tables, cell)


@inline
def _place_of(state: TorusState, tables: BoardTables, cell: int) -> int:
    """A row in a block of places, for where a cell lies, what it holds and who is to move."""
    content_and_mover = 2 * tables.contents[cell] + state.color
    return int(content_and_mover * BANDS**2 + tables.place_classes[0, cell, 0])


@jit
def _add_fills(state: TorusState, tables: BoardTables, graph: Graph) -> None:
    """Add how often the fills have each kind of loop, and how often each cell would close one."""
    coins = scratch(_CELL_VECTOR_WORDS).view(np.int16)
    _toss_coins(tables, state.stones_key >> 1, coins)
    parities = scratch(_PARITY_WORDS)
    closing_counts = scratch(_COUNT_WORDS)
    for cell in range(state.cell_count):
        for direction in range(6):
            parities[6 * cell + direction] = _parity(state, cell, direction)
        for kind in range(_LOOP_KINDS):
            closing_counts[_LOOP_KINDS * cell + kind] = 0
    loop_counts = scratch(_LOOP_KINDS)
    loop_counts[:] = 0

    colors = scratch(_CELL_VECTOR_WORDS).view(np.int16)
    for batch in range(_BATCHES):
        for cell in range(state.cell_count):
            store(colors, cell, (load(coins, cell) << batch) & _ENEMY)
        loops = _find_loops(state, tables, parities, colors, closing_counts)
        _count_loops(loops, loop_counts)

    _add_counts(tables, graph, loop_counts, closing_counts, _HAS_LOOP, _CLOSES_LOOP)
    if state.decisive:
        has_loop = _DECISIVE_HAS_LOOP + state.color * _LOOP_KINDS * _FINE_LEVELS
        closes_loop = _DECISIVE_CLOSES_LOOP + state.color * _LOOP_KINDS * _LEVELS
        _add_counts(tables, graph, loop_counts, closing_counts, has_loop, closes_loop)


@inline
def _add_counts(
    tables: BoardTables,
    graph: Graph,
    loop_counts: Array,
    closing_counts: Array,
    has_loop: int,
    closes_loop: int,
) -> None:
    """Write the counts as features, in the rows that start at `has_loop` and `closes_loop`."""
    for kind in range(_LOOP_KINDS):
        level = _level(loop_counts[kind], _FINE_LEVELS)
        add_context(graph, has_loop + kind * _FINE_LEVELS + level)
        slot = add_slot(graph)
        for cell in range(tables.cell_count):
            level = _level(closing_counts[_LOOP_KINDS * cell + kind], _LEVELS)
            feature = closes_loop + kind * _LEVELS + level
            graph.features[cell, slot] = feature if tables.contents[cell] == EMPTY else NO_FEATURE


@jit
def _level(count: int, levels: int) -> int:
    """Levels are finer for rare events."""
    return int(math.sqrt(count / (LANES * _BATCHES)) * (levels - 1) + 0.5)


@inline
def _toss_coins(tables: BoardTables, seed: int, coins: Array) -> None:
    """Give each cell a bit for each fill, which is set if the cell is the opponent's there.

    Each batch of fills reads another bit of every lane. The two cells of a bridge always differ.
    """
    words = coins.view(np.int64)
    for word in range(_WORDS_A_VECTOR * tables.cell_count):
        words[word] = mix(seed + word)
    is_settled = scratch(MAX_CELLS)
    for cell in range(tables.cell_count):
        is_settled[cell] = tables.contents[cell] != EMPTY
        if is_settled[cell]:
            store(coins, cell, 0 if tables.contents[cell] == OWN else ~0)
    for cell in range(tables.cell_count):
        directions = int(BRIDGE_DIRECTIONS[pattern_at(tables, cell, 0)])
        while directions and not is_settled[cell]:
            other = tables.patterns[cell, 0, lowest_bit(directions)]
            if not is_settled[other]:
                is_settled[cell] = True
                is_settled[other] = True
                store(coins, other, ~load(coins, cell))
            directions &= directions - 1


@jit
def _parity(state: TorusState, cell: int, direction: int) -> int:
    """Bit 0 is set if a step makes a trip along the mover's slant, and bit 1 for the opponent's."""
    trip = state.trips[cell, direction]
    south_east = ((trip + NW_SE // 2) // NW_SE) & 1
    south_west = trip & 1
    return int((south_east << state.color) | (south_west << (1 - state.color)))


@jit
def _find_loops(
    state: TorusState, tables: BoardTables, parities: Array, colors: Array, closing_counts: Array
) -> Vector:
    """The loops that each fill has, as bits. Also count the new loops that each cell closes."""
    labels = scratch(_CELL_VECTOR_WORDS).view(np.int16)
    _label_groups(state, parities, colors, labels)
    loops = zeros(labels)
    for cell in range(state.cell_count):
        # The other three directions are looked at from the neighbours' side.
        for direction in range(3):
            near = _label_beside(state, parities, labels, cell, direction)
            loops |= _loop_between(load(labels, cell), near)
    for cell in range(state.cell_count):
        if tables.contents[cell] == EMPTY:
            closed = zeros(labels)
            # These are all the pairs of the cell's neighbours that do not touch each other.
            for first in range(4):
                one = _label_beside(state, parities, labels, cell, first)
                for second in range(first + 2, min(first + 5, 6)):
                    other = _label_beside(state, parities, labels, cell, second)
                    closed |= _loop_between(one, other)
            _count_loops(closed & ~loops, closing_counts[_LOOP_KINDS * cell :])
    return loops


@jit
def _label_groups(state: TorusState, parities: Array, colors: Array, labels: Array) -> None:
    """Pass the least label around each group, sweeping to and fro until nothing changes."""
    for cell in range(state.cell_count):
        store(labels, cell, load(colors, cell) + _PARITIES * cell)
    changes = ~zeros(labels)
    is_backwards = False
    while any_lane(changes):
        changes = zeros(labels)
        is_backwards = not is_backwards
        for index in range(state.cell_count):
            cell = state.cell_count - 1 - index if is_backwards else index
            # With the cell's colour XORed out, the other colour's labels are too large to be least.
            color = load(colors, cell)
            before = load(labels, cell) ^ color
            least = before
            for direction in range(6):
                near = load(labels, state.neighbors[cell, direction])
                least = minimum(least, near ^ color ^ parities[6 * cell + direction])
            changes |= least ^ before
            store(labels, cell, least ^ color)


@inline
def _label_beside(
    state: TorusState, parities: Array, labels: Array, cell: int, direction: int
) -> Vector:
    """A neighbour's label, with the parity that it has on arriving at this cell."""
    return load(labels, state.neighbors[cell, direction]) ^ int(parities[6 * cell + direction])


@inline
def _loop_between(first: Vector, second: Vector) -> Vector:
    """In the fills where two labels are of one group, a bit for the loop that joining them closes.

    The bit's number is the loop's parity, plus `_PARITIES` for the opponent. Parity 0 is no loop.
    """
    difference = first ^ second
    ones = (first & 0) | 1
    bit = (difference & (_PARITIES - 1)) | ((first & _ENEMY) >> (_ENEMY_BIT - 2))
    return where_less(ones << bit, difference, _PARITIES)


@inline
def _count_loops(loops: Vector, counts: Array) -> None:
    """For each kind of loop, add how many of the fills have its bit."""
    for kind in range(_LOOP_KINDS):
        whose = kind // _LOOP_PARITIES
        parity = 1 + kind % _LOOP_PARITIES
        counts[kind] += sum_lanes((loops >> (_PARITIES * whose + parity)) & 1)
