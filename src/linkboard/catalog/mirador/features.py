"""What a network is told about Mirador: each open place's part in both colours' shortest chains.

Every place that the mover may take is a node. The chains already say what lies far off, so the
graph has no edges. `distance.py` measures the chains, and these words describe them:

- A race is one colour's attempt on one axis. The mover's two races come first, and each colour's
  shorter race comes before its longer one.
- A chain's slack is how much longer it is than the race's shortest chain.
- A stretch is the set of places that lie equally far along the chains of some slack. Each chain
  must pass through it, so a narrow stretch is a weak point.
- A mirador closes a race at some slack if it takes away every place of a stretch.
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
from linkboard.catalog.mirador.state import (
    FAR,
    PAD,
    PLACES,
    SET_WORDS,
    WIDTH,
    MiradorState,
    line_and_bit,
)
from linkboard.learning import graph
from linkboard.learning.board_graph import SIZE_CLASSES, size_class
from linkboard.learning.features import NO_FEATURE, FeatureLayout
from linkboard.learning.graph import Graph, add_context, end_node
from linkboard.native.advice import Evaluator
from linkboard.native.intrinsics import highest_bit, lowest_bit, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList, implements
from linkboard.native.structs import Array
from linkboard.native.vectors import Vector, load, store, zeros

# How many values of each quantity are told apart.
_RACES = 4
_SLACKS = SLACK + 1
_SLACK_COUNTS = _SLACKS + 1
_LENGTHS = FAR + 1
_SHARE_CLASSES = 9
_FOUR_COUNTS = NO_FOUR + 1
_HALF_WIDTH = WIDTH // 2
_SIGHT_GAPS = 16
_ROOM_LEADS = 32

# What a place sees first in a direction.
_SEES_SIDE = 0
_SEES_OWN = 1
_SEES_ENEMY = 2
_SIGHT_KINDS = 3 * 3
"""Each of those three may be seen along none, one or both of the place's two lines."""

# How a place bears on a colour's nearest four-move connections.
_APART_FROM_FOUR = 0
_ON_LINE_OF_FOUR = 1
_LACKING_FROM_FOUR = 2
_FOUR_CLASSES = 3 * _FOUR_COUNTS

_BY_LENGTH_AND_SLACKS = _RACES * _LENGTHS * _SLACK_COUNTS
_BY_SLACK_AND_SIZE = _RACES * _SLACKS * SIZE_CLASSES

FEATURES = FeatureLayout()
# Of a place, in each race:
_ON_CHAIN = FEATURES.add("on_chain", _BY_LENGTH_AND_SLACKS)  # At how many slacks a chain has it.
_STRETCH_WIDTH = FEATURES.add("stretch_width", _BY_SLACK_AND_SIZE)  # How wide its stretch is.
_CLOSES = FEATURES.add("closes", _BY_LENGTH_AND_SLACKS)  # At how many slacks it closes the race.
_TAKES = FEATURES.add("takes", _RACES * _SHARE_CLASSES**2)  # How much of the stretches it takes.
# Of a place:
_FOUR = FEATURES.add("four", 2 * _FOUR_CLASSES)  # Its part in each colour's four-move connection.
_PLACE = FEATURES.add("place", 2 * _HALF_WIDTH**2)  # Where it lies, on each colour's better axis.
_SIGHT = FEATURES.add("sight", _SIGHT_KINDS * _SIGHT_GAPS)  # What it sees in each direction.
_CONTESTED = FEATURES.add("contested", 2)  # Whether the opponent may take it too.
# Of each race:
_NARROWEST = FEATURES.add("narrowest", _BY_SLACK_AND_SIZE)  # Its narrowest stretch at each slack.
_CLOSABLE = FEATURES.add("closable", _BY_LENGTH_AND_SLACKS)  # At how many slacks it can be closed.
_FOUR_LEFT = FEATURES.add("four_left", _RACES * _FOUR_COUNTS)  # The placements that a four lacks.
# Of the position:
_GAPS = FEATURES.add("gaps", _LENGTHS**2)  # Both colours' distances from a connection.
_MIRADORS = FEATURES.add("miradors", SIZE_CLASSES)  # How many miradors have been built.
_STEPS = FEATURES.add("steps", SIZE_CLASSES)  # How many steps are searched.
_ROOM = FEATURES.add("room", _ROOM_LEADS)  # How many more open places the mover has.
_PASSES = FEATURES.add("passes", 2)  # Whether the opponent has just passed.

# A node has slots for each race, and after them these slots for its surroundings.
_SLOTS_A_RACE = 4
_SIGHT_SLOTS = _RACES * _SLOTS_A_RACE
_PLACE_SLOTS = _SIGHT_SLOTS + 4
_FOUR_SLOTS = _PLACE_SLOTS + 2
_CONTESTED_SLOT = _FOUR_SLOTS + 2

# A plane has a number for every place. A race is surveyed into these four.
_CHAIN_PLANE = 0
"""`SIZE_CLASSES` for each slack at which a chain has the place, plus its first stretch's class."""
_CLOSES_PLANE = 1
"""At how many slacks a mirador on the place closes the race."""
_TAKES_PLANES = 2
"""How much of the stretches a mirador there takes away: one plane for slack 0, and one for 2."""
_PLANES = 4
_ALL_PLANE_WORDS = _PLANES * PLANE_WORDS

_WHOLE_STRETCH = 1 << 12
"""What all the places of one stretch add up to, in the planes of shares."""
_LINE_MASK = (1 << WIDTH) - 1
_SUM_SCALE = 1.0 / 256


@implements(graph.describe, MiradorState)
def describe(state: MiradorState, evaluator: Evaluator, steps: StepList, graph: Graph) -> None:
    measure_chains(state)
    places = scratch(PLACES)
    node_at = scratch(PLACES)
    for row in range(WIDTH):
        columns = int(state.open[state.color, 0, PAD + row])
        while columns:
            place = WIDTH * row + lowest_bit(columns)
            places[graph.node_count] = place
            node_at[place] = graph.node_count
            end_node(graph)
            columns &= columns - 1
    for index in range(steps.count):
        graph.step_nodes[index] = node_at[steps.steps[index]]
    graph.slots_used = _CONTESTED_SLOT + 1
    graph.scale = _SUM_SCALE
    for race in range(_RACES):
        _add_race(state, race, places, graph)
    _add_surroundings(state, places, graph)
    _add_overview(state, steps, graph)


@jit
def _add_race(state: MiradorState, race: int, places: Array, graph: Graph) -> None:
    """Add one race's features, to the context and to each node. `places` has each node's place."""
    color = state.color ^ (race // 2)
    shorter_axis = 1 if state.gaps[color, 1] < state.gaps[color, 0] else 0
    axis = shorter_axis ^ (race % 2)
    planes = scratch(_ALL_PLANE_WORDS).view(np.int32).reshape(_PLANES, PLACES)
    for plane in range(_PLANES):
        clear_plane(planes[plane])
    _survey_race(state, color, axis, race, planes, graph)

    by_length = (race * _LENGTHS + state.lengths[color, axis]) * _SLACK_COUNTS
    # A place on a chain has one slack or more, so the widths need no rows for none.
    first_width = _STRETCH_WIDTH + (race * _SLACKS - 1) * SIZE_CLASSES
    for node in range(graph.node_count):
        place = places[node]
        chain = planes[_CHAIN_PLANE, place]
        tight_share = _share_class(planes[_TAKES_PLANES, place])
        slack_share = _share_class(planes[_TAKES_PLANES + 1, place])
        features = graph.features[node, _SLOTS_A_RACE * race :]
        features[0] = _ON_CHAIN + by_length + chain // SIZE_CLASSES
        features[1] = first_width + chain if chain else NO_FEATURE
        features[2] = _CLOSES + by_length + planes[_CLOSES_PLANE, place]
        features[3] = _TAKES + (race * _SHARE_CLASSES + tight_share) * _SHARE_CLASSES + slack_share


@jit
def _share_class(share: int) -> int:
    """0 for nothing, then sevenths of a stretch, rounded up, and last for more than a whole one."""
    sevenths = (share * (_SHARE_CLASSES - 2) + _WHOLE_STRETCH - 1) // _WHOLE_STRETCH
    return min(sevenths, _SHARE_CLASSES - 1)


@jit
def _survey_race(
    state: MiradorState, color: int, axis: int, race: int, planes: Array, graph: Graph
) -> None:
    """Fill one race's cleared planes, and add its features to the context."""
    closers = scratch(SET_WORDS).view(np.int32)
    shares = scratch(PLANE_WORDS).view(np.int32)
    on_chains = zeros(planes)
    closable_slacks = 0
    for slack in range(_SLACKS):
        on_tighter_chains = on_chains
        has_shares = slack % 2 == 0
        narrowest = PLACES
        store(closers, 0, 0)
        clear_plane(shares)
        for cost in costs_of(state, color, axis, slack):
            places = stretch(state, color, axis, cost, slack)
            width = count_of(places)
            if width:
                narrowest = min(narrowest, width)
                on_chains |= places
                chain = (_SLACKS - slack) * SIZE_CLASSES + size_class(width)
                add_at(planes[_CHAIN_PLANE], places & ~on_tighter_chains, chain)
                _add_closers(_with_next_stretch(state, color, axis, cost, slack, places), closers)
                if has_shares:
                    add_at(shares, places, _WHOLE_STRETCH // width + 1)
        if has_shares:
            add_clashing(planes[_TAKES_PLANES + slack // 2], shares)
        add_at(planes[_CLOSES_PLANE], load(closers, 0), 1)
        if count_of(load(closers, 0) & open_places(state, 1 - color)):
            closable_slacks += 1
        by_slack = (race * _SLACKS + slack) * SIZE_CLASSES
        add_context(graph, _NARROWEST + by_slack + size_class(narrowest))
    by_length = (race * _LENGTHS + state.lengths[color, axis]) * _SLACK_COUNTS
    add_context(graph, _CLOSABLE + by_length + closable_slacks)
    add_context(graph, _FOUR_LEFT + race * _FOUR_COUNTS + state.fours[color, axis])


@inline
def _with_next_stretch(
    state: MiradorState, color: int, axis: int, cost: int, slack: int, places: Vector
) -> Vector:
    """A chain's cost rises by 2 or 3 at a placement, so it takes two stretches to bar every one."""
    if cost + 1 in costs_of(state, color, axis, slack):
        return places | stretch(state, color, axis, cost + 1, slack)
    return places


@inline
def _add_closers(places: Vector, closers: Array) -> None:
    """Add to the set `closers` each place where one mirador would take away all of `places`."""
    rows = scratch(SET_WORDS).view(np.int32)
    store(rows, 0, places)
    columns = 0
    first_row = WIDTH
    last_row = 0
    # These are selections and not an `if`, so that the loop can be vectorised.
    for row in range(WIDTH):
        columns |= rows[row]
        first_row = min(first_row, row if rows[row] else WIDTH)
        last_row = row if rows[row] else last_row
    # A mirador takes away the places up to `PAD` squares from it, so it must be near every one.
    left = max(0, highest_bit(columns) - PAD)
    right = min(lowest_bit(columns) + PAD, WIDTH - 2)
    if left <= right:
        from_left_to_right = (2 << right) - (1 << left)
        for row in range(max(0, last_row - PAD), min(first_row + PAD + 1, WIDTH)):
            closers[row] |= from_left_to_right


@jit
def _add_surroundings(state: MiradorState, places: Array, graph: Graph) -> None:
    """Add each node's features that belong to no race."""
    last_line = state.board_size - 2
    mover = widened(state.color)
    for node in range(graph.node_count):
        row, column = line_and_bit(0, places[node])
        features = graph.features[node]
        for way in range(2):
            features[_SIGHT_SLOTS + way] = _sight(state, 0, row, column, way)
            features[_SIGHT_SLOTS + 2 + way] = _sight(state, 1, column, row, way)
        # The board's four quarters are alike, so a place is told by how far it is from the sides.
        x = min(column, last_line - column)
        y = min(row, last_line - row)
        for whose in range(2):
            color = mover ^ whose
            gaps = state.gaps[color]
            is_upright = gaps[1] < gaps[0] or (gaps[1] == gaps[0] and y < x)
            spot = y * _HALF_WIDTH + x if is_upright else x * _HALF_WIDTH + y
            four = _four_class(state, color, row, column)
            features[_PLACE_SLOTS + whose] = _PLACE + whose * _HALF_WIDTH**2 + spot
            features[_FOUR_SLOTS + whose] = _FOUR + whose * _FOUR_CLASSES + four
        open_to_opponent = state.open[1 - mover, 0, PAD + row]
        features[_CONTESTED_SLOT] = _CONTESTED + ((open_to_opponent >> column) & 1)


@inline
def _sight(state: MiradorState, axis: int, line: int, along: int, way: int) -> int:
    """The feature for what a place sees first, how far off, and along how many of its two lines.

    It looks towards the line's lower bits if `way` is 0, and towards its higher bits if it is 1.
    """
    own = state.filled[state.color, axis]
    enemy = state.filled[1 - state.color, axis]
    first_line = own[line] | enemy[line]
    second_line = own[line + 1] | enemy[line + 1]
    if way:
        obstacles = ((first_line | second_line) & _LINE_MASK) | (1 << state.board_size)
        gap = lowest_bit(obstacles >> (along + 2))
        at = along + 2 + gap
    else:
        at = highest_bit((first_line | second_line) & ((1 << along) - 1))
        gap = along - 1 - at
    if at < 0 or at == state.board_size:
        seen = _SEES_SIDE
        lines = 0
    else:
        is_own = ((own[line] | own[line + 1]) >> at) & 1
        seen = _SEES_OWN if is_own else _SEES_ENEMY
        lines = ((first_line >> at) & 1) + ((second_line >> at) & 1)
    return int(_SIGHT + (3 * seen + lines) * _SIGHT_GAPS + min(gap, _SIGHT_GAPS - 1))


@inline
def _four_class(state: MiradorState, color: int, row: int, column: int) -> int:
    """How many placements a colour's nearest four-move connections lack, and this place's part."""
    fewest = min(state.fours[color, 0], state.fours[color, 1])
    part = _APART_FROM_FOUR
    for axis in range(2):
        if state.fours[color, axis] == fewest:
            line, along = (column, row) if axis else (row, column)
            lacking = state.four_places[color, axis]
            if (lacking[line] >> along) & 1:
                part = _LACKING_FROM_FOUR
            elif lacking[max(line - 1, 0)] | lacking[line] | lacking[line + 1]:
                part = max(part, _ON_LINE_OF_FOUR)
    return int(3 * fewest + part)


@jit
def _add_overview(state: MiradorState, steps: StepList, graph: Graph) -> None:
    """Add the features of the position that belong to no race."""
    mover = state.color
    opponent = 1 - mover
    own_gap = min(state.gaps[mover, 0], state.gaps[mover, 1])
    enemy_gap = min(state.gaps[opponent, 0], state.gaps[opponent, 1])
    room_lead = count_of(open_places(state, mover)) - count_of(open_places(state, opponent))
    add_context(graph, _GAPS + own_gap * _LENGTHS + enemy_gap)
    add_context(graph, _MIRADORS + size_class(state.counts[0] + state.counts[1]))
    add_context(graph, _STEPS + size_class(steps.count))
    add_context(graph, _ROOM + min(max(room_lead + _ROOM_LEADS // 2, 0), _ROOM_LEADS - 1))
    add_context(graph, _PASSES + state.passes)
