"""What a network is told about Mirador: each open place's part in both colours' shortest chains.

There are four races, one for each side and axis, and each side's shorter one comes first. Every
place that the mover may take is a node. The chains already say what lies far off, so there are no
edges.
"""

import numpy as np

from linkboard.catalog.mirador.distance import (
    SLACK,
    costs_of,
    measure_chains,
    open_places,
    stretch,
)
from linkboard.catalog.mirador.fours import NO_FOUR
from linkboard.catalog.mirador.planes import (
    PLANE_WORDS,
    add_at,
    add_clashing,
    clear_plane,
    count_of,
)
from linkboard.catalog.mirador.state import FAR, PAD, PLACES, SET_WORDS, WIDTH, MiradorState
from linkboard.learning import graph
from linkboard.learning.board_graph import size_class
from linkboard.learning.graph import Graph, add_context, end_node, feature_ranges
from linkboard.native.advice import Evaluator
from linkboard.native.intrinsics import highest_bit, lowest_bit, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList, implements
from linkboard.native.structs import Array
from linkboard.native.vectors import Vector, load, store, zeros

_RACES, _SLACKS, _LENGTHS, _SIZES = 4, SLACK + 1, FAR + 1, 16
_WHOLE, _SHARES = 1 << 12, 8
_HALF, _SIGHTS = WIDTH // 2, 16
_FOURS = NO_FOUR + 1
(
    _ON_CHAIN, _WIDTH, _CLOSES, _TAKES, _FOUR, _ALONG, _SEES, _RESERVE,
    _NARROWEST, _CLOSABLE, _FOUR_LEFT, _RACE, _COUNT, _STEPS, _ROOM, _PASSES, FEATURES,
) = feature_ranges(
    _RACES * _LENGTHS * (_SLACKS + 1), _RACES * _SLACKS * _SIZES, _RACES * _LENGTHS * (_SLACKS + 1),
    _RACES * (_SHARES + 1) ** 2, 2 * _FOURS * 3, 2 * _HALF**2, 3 * 3 * _SIGHTS, 2,
    _RACES * _SLACKS * _SIZES, _RACES * _LENGTHS * (_SLACKS + 1),
    _RACES * _FOURS, _LENGTHS**2, _SIZES, _SIZES, 2 * _SIZES, 2,
)  # fmt: skip
_RACE_SLOTS, _OTHER_SLOTS = 4, 9
_SLOTS = _RACES * _RACE_SLOTS + _OTHER_SLOTS


@inline
def _add_closers(places: Vector, closers: Array) -> None:
    """Add to a set of rows the places where one mirador would take away all of these."""
    rows, columns, first, last = scratch(SET_WORDS).view(np.int32), 0, WIDTH, 0
    store(rows, 0, places)
    for row in range(WIDTH):
        columns |= rows[row]
        first, last = min(first, row if rows[row] else WIDTH), row if rows[row] else last
    left, right = max(0, highest_bit(columns) - PAD), min(lowest_bit(columns) + PAD, WIDTH - 2)
    for row in range(max(0, last - PAD), min(first + PAD + 1, WIDTH) if left <= right else 0):
        closers[row] |= (2 << right) - (1 << left)


@jit
def _survey_race(
    state: MiradorState, color: int, axis: int, race: int, planes: Array, graph: Graph
) -> None:
    """Fill one race's planes, and add its context.

    They are the least slack of a chain through each place and the width of its stretch; the most
    slack that a mirador there closes off; and its share of the stretches at slack 0 and at 2.
    """
    closers, needs = scratch(SET_WORDS).view(np.int32), scratch(PLANE_WORDS).view(np.int32)
    length, seen, closable = state.lengths[color, axis], zeros(planes), 0
    for slack in range(_SLACKS):
        narrowest, is_shared, before = PLACES, slack % 2 == 0, seen
        store(closers, 0, 0)
        clear_plane(needs)
        for cost in costs_of(state, color, axis, slack):
            places = stretch(state, color, axis, cost, slack)
            count = count_of(places)
            if count:
                narrowest, seen = min(narrowest, count), seen | places
                add_at(planes[0], places & ~before, (_SLACKS - slack) * _SIZES + size_class(count))
                _add_closers(_whole_stretch(state, color, axis, cost, slack, places), closers)
                if is_shared:
                    add_at(needs, places, _WHOLE // count + 1)
        if is_shared:
            add_clashing(planes[2 + slack // 2], needs)
        add_at(planes[1], load(closers, 0), 1)
        closable += int(count_of(load(closers, 0) & open_places(state, 1 - color)) > 0)
        add_context(graph, _NARROWEST + (race * _SLACKS + slack) * _SIZES + size_class(narrowest))
    add_context(graph, _CLOSABLE + (race * _LENGTHS + length) * (_SLACKS + 1) + closable)
    add_context(graph, _FOUR_LEFT + race * _FOURS + state.fours[color, axis])


@inline
def _whole_stretch(
    state: MiradorState, color: int, axis: int, cost: int, slack: int, places: Vector
) -> Vector:
    """A chain's cost rises by 2 or 3 at a placement, so it takes two stretches to bar every one."""
    if cost + 1 in costs_of(state, color, axis, slack):
        return places | stretch(state, color, axis, cost + 1, slack)
    return places


@jit
def _share_class(share: int) -> int:
    return min(_SHARES, (share * (_SHARES - 1) + _WHOLE - 1) // _WHOLE)


_PLANES_SPACE = 4 * PLANE_WORDS


@jit
def _add_race(state: MiradorState, race: int, places: Array, count: int, graph: Graph) -> None:
    color = state.color ^ race >> 1
    axis = int(state.gaps[color, 1] < state.gaps[color, 0]) ^ race & 1
    planes = scratch(_PLANES_SPACE).view(np.int32).reshape(4, PLACES)
    for plane in range(4):
        clear_plane(planes[plane])
    _survey_race(state, color, axis, race, planes, graph)
    by_length = (race * _LENGTHS + state.lengths[color, axis]) * (_SLACKS + 1)
    for node in range(count):
        place, features = places[node], graph.features[node, _RACE_SLOTS * race :]
        chain = planes[0, place]
        shares = _share_class(planes[2, place]) * (_SHARES + 1) + _share_class(planes[3, place])
        features[0] = _ON_CHAIN + by_length + chain // _SIZES
        features[1] = _WIDTH + (race * _SLACKS - 1) * _SIZES + chain if chain else 0
        features[2] = _CLOSES + by_length + planes[1, place]
        features[3] = _TAKES + race * (_SHARES + 1) ** 2 + shares


@inline
def _sight(state: MiradorState, axis: int, line: int, along: int, way: int) -> int:
    """What a place sees first in one direction, how far off, and with which of its two lines."""
    own, others = state.filled[state.color, axis], state.filled[1 - state.color, axis]
    first, second = own[line] | others[line], own[line + 1] | others[line + 1]
    if way:
        ahead = ((first | second) & 0xFFFFFFFF | 1 << state.board_size) >> along + 2
        gap = lowest_bit(ahead)
        at = along + 2 + gap
    else:
        at = highest_bit((first | second) & (1 << along) - 1)
        gap = along - 1 - at
    is_side = at < 0 or at == state.board_size
    whose = 0 if is_side else 2 - ((own[line] | own[line + 1]) >> at & 1)
    lines = 0 if is_side else (first >> at & 1) + (second >> at & 1)
    return int(_SEES + (3 * whose + lines) * _SIGHTS + min(gap, _SIGHTS - 1))


@inline
def _four_class(state: MiradorState, color: int, row: int, column: int) -> int:
    """Whether a colour's nearest four-move connections lack a place, or run through its lines."""
    axis = int(state.fours[color, 1] < state.fours[color, 0])
    need, kind = state.fours[color, axis], 0
    for each in range(axis, 2 if state.fours[color, 1] == need else axis + 1):
        lacking, line, along = (
            state.four_places[color, each],
            column if each else row,
            row if each else column,
        )
        crosses = lacking[max(line - 1, 0)] | lacking[line] | lacking[line + 1]
        kind = max(kind, 2 if lacking[line] >> along & 1 else int(crosses != 0))
    return int(3 * need + kind)


@jit
def _add_surroundings(state: MiradorState, places: Array, count: int, graph: Graph) -> None:
    last, color = state.board_size - 2, widened(state.color)
    for node in range(count):
        row, column = places[node] >> 5, places[node] & 31
        features = graph.features[node, _RACES * _RACE_SLOTS :]
        for way in range(2):
            features[way] = _sight(state, 0, row, column, way)
            features[2 + way] = _sight(state, 1, column, row, way)
        x, y = min(column, last - column), min(row, last - row)
        for side in range(2):
            gaps = state.gaps[color ^ side]
            is_upright = gaps[1] < gaps[0] or (gaps[1] == gaps[0] and y < x)
            spot = y * _HALF + x if is_upright else x * _HALF + y
            features[4 + side] = _ALONG + side * _HALF**2 + spot
            features[6 + side] = (
                _FOUR + side * 3 * _FOURS + _four_class(state, color ^ side, row, column)
            )
        features[8] = _RESERVE + (state.open[1 - color, 0, PAD + row] >> column & 1)


@jit
def _add_overview(state: MiradorState, steps: StepList, graph: Graph) -> None:
    own, others = state.gaps[state.color], state.gaps[1 - state.color]
    add_context(graph, _RACE + min(own[0], own[1]) * _LENGTHS + min(others[0], others[1]))
    add_context(graph, _COUNT + size_class(state.counts[0] + state.counts[1]))
    add_context(graph, _STEPS + size_class(steps.count))
    room = count_of(open_places(state, state.color)), count_of(open_places(state, 1 - state.color))
    add_context(graph, _ROOM + min(max(room[0] - room[1] + _SIZES, 0), 2 * _SIZES - 1))
    add_context(graph, _PASSES + state.passes)


@implements(graph.describe, MiradorState)
def describe(state: MiradorState, evaluator: Evaluator, steps: StepList, graph: Graph) -> None:
    measure_chains(state)
    places, node_at = scratch(PLACES), scratch(PLACES)
    count = count_of(open_places(state, state.color))
    for row in range(WIDTH):
        columns = int(state.open[state.color, 0, PAD + row])
        while columns:
            column, node = lowest_bit(columns), graph.node_count
            places[node], node_at[WIDTH * row + column] = WIDTH * row + column, node
            end_node(graph)
            columns &= columns - 1
    for race in range(_RACES):
        _add_race(state, race, places, count, graph)
    _add_surroundings(state, places, count, graph)
    _add_overview(state, steps, graph)
    for index in range(steps.count):
        graph.step_nodes[index] = node_at[steps.steps[index]]
    graph.slots_used, graph.scale = _SLOTS, 1.0 / 256
