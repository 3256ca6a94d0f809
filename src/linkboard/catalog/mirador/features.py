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
    COLUMN_NUMBERS,
    PLANE_WORDS,
    add_at,
    add_clashing,
    clear_plane,
    count_of,
    members,
)
from linkboard.catalog.mirador.state import (
    COLUMNS,
    FAR,
    PAD,
    PLACES,
    ROWS,
    SET_WORDS,
    WIDTH,
    MiradorState,
    line_and_bit,
)
from linkboard.catalog.mirador.threats import clashing_with_all
from linkboard.catalog.mirador.views import VIEW_CLASSES, find_views
from linkboard.learning import graph
from linkboard.learning.board_graph import SIZE_CLASSES, size_class
from linkboard.learning.features import NO_FEATURE, FeatureLayout
from linkboard.learning.graph import Graph, add_context, end_node
from linkboard.native.advice import Evaluator
from linkboard.native.intrinsics import lowest_bit, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList, implements
from linkboard.native.structs import Array
from linkboard.native.vectors import Vector, load, minimum, shift_lanes, store, where_less, zeros

# How many values of each quantity are told apart.
_RACES = 4
_SLACKS = SLACK + 1
_SLACK_COUNTS = _SLACKS + 1
_LENGTHS = FAR + 1
_SHARE_CLASSES = 9
_FOUR_COUNTS = NO_FOUR + 1
HALF_WIDTH = WIDTH // 2
_ROOM_LEADS = 32
_SIZE_BITS = SIZE_CLASSES.bit_length() - 1

# A place is apart from a colour's nearest four-move connections, on their lines, or lacking.
_FOUR_PARTS = 3
_FOUR_CLASSES = _FOUR_PARTS * _FOUR_COUNTS
_FOUR_SET_WORDS = 4 * SET_WORDS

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
_PLACE = FEATURES.add("place", 2 * HALF_WIDTH**2)  # Where it lies, on each colour's better axis.
_SIGHT = FEATURES.add("sight", VIEW_CLASSES)  # What it sees in each direction.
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
SIGHT_SLOTS = _RACES * _SLOTS_A_RACE
_PLACE_SLOTS = SIGHT_SLOTS + 4
_FOUR_SLOTS = _PLACE_SLOTS + 2
_CONTESTED_SLOT = _FOUR_SLOTS + 2
NODE_SLOTS_USED = _CONTESTED_SLOT + 1
# Features are worked out a row of places at a time, in planes. Two slots make one plane's number.
_SLOT_BITS = 16
_PAIRS = (NODE_SLOTS_USED + 1) // 2
_ALL_PAIR_WORDS = _PAIRS * PLANE_WORDS

# A plane has a number for every place. A race is surveyed into these four.
_CHAIN_PLANE = 0
"""`SIZE_CLASSES` for each slack at which a chain has the place, plus its first stretch's class."""
_CLOSES_PLANE = 1
"""At how many slacks a mirador on the place closes the race."""
_TAKES_PLANES = 2
"""How much of the stretches a mirador there takes away: one plane for slack 0, and one for 2."""
_PLANES = 4
_ALL_PLANE_WORDS = _PLANES * PLANE_WORDS

_SHARE_BITS = 12
_WHOLE_STRETCH = 1 << _SHARE_BITS
"""What all the places of one stretch add up to, in the planes of shares."""
_SUM_SCALE = 1.0 / 256


@implements(graph.describe, MiradorState)
def describe(state: MiradorState, evaluator: Evaluator, steps: StepList, graph: Graph) -> None:
    measure_chains(state)
    places = state.node_places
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
    graph.slots_used = NODE_SLOTS_USED
    graph.scale = _SUM_SCALE
    pairs = scratch(_ALL_PAIR_WORDS).view(np.int32).reshape(_PAIRS, PLACES)
    for race in range(_RACES):
        _add_race(state, race, pairs, graph)
    _add_surroundings(state, pairs)
    _copy_to_nodes(state, pairs, graph)
    _add_overview(state, steps, graph)


@inline
def _put(pairs: Array, slot: int, row: int, feature: Vector, next_feature: Vector) -> None:
    """Give a row of places their features in an even slot and the next."""
    store(pairs[slot // 2], row, feature | (next_feature << _SLOT_BITS))


@jit
def _copy_to_nodes(state: MiradorState, pairs: Array, graph: Graph) -> None:
    find_views(state)
    for node in range(graph.node_count):
        place = state.node_places[node]
        features = graph.features[node]
        for pair in range(_PAIRS):
            features.view(np.int32)[pair] = pairs[pair, place]
        for axis in range(2):
            line, along = line_and_bit(axis, place)
            for end in range(2):
                view = state.views[axis, end, along, line]
                features[SIGHT_SLOTS + 2 * axis + end] = _SIGHT + view


@jit
def shorter_axis(state: MiradorState, color: int) -> int:
    """The axis of a colour's shorter race."""
    return 1 if state.gaps[color, 1] < state.gaps[color, 0] else 0


@jit
def _add_race(state: MiradorState, race: int, pairs: Array, graph: Graph) -> None:
    """Add one race's features, to the context and to each place."""
    color = state.color ^ (race // 2)
    axis = shorter_axis(state, color) ^ (race % 2)
    planes = scratch(_ALL_PLANE_WORDS).view(np.int32).reshape(_PLANES, PLACES)
    for plane in range(_PLANES):
        clear_plane(planes[plane])
    _survey_race(state, color, axis, race, planes, graph)

    by_length = (race * _LENGTHS + state.lengths[color, axis]) * _SLACK_COUNTS
    # A place on a chain has one slack or more, so the widths need no rows for none.
    first_width = _STRETCH_WIDTH + (race * _SLACKS - 1) * SIZE_CLASSES
    first_takes = _TAKES + race * _SHARE_CLASSES**2
    slot = _SLOTS_A_RACE * race
    for row in range(state.board_size):
        chain = load(planes[_CHAIN_PLANE], row)
        on_chain = (chain >> _SIZE_BITS) + (_ON_CHAIN + by_length)
        width = where_less(chain + first_width, NO_FEATURE, chain)
        closes = load(planes[_CLOSES_PLANE], row) + (_CLOSES + by_length)
        tight_share = _share_class(load(planes[_TAKES_PLANES], row))
        slack_share = _share_class(load(planes[_TAKES_PLANES + 1], row))
        takes = tight_share * _SHARE_CLASSES + slack_share + first_takes
        _put(pairs, slot, row, on_chain, width)
        _put(pairs, slot + 2, row, closes, takes)


@inline
def _share_class(share: Vector) -> Vector:
    """0 for nothing, then sevenths of a stretch, rounded up, and last for more than a whole one."""
    sevenths = (share * (_SHARE_CLASSES - 2) + (_WHOLE_STRETCH - 1)) >> _SHARE_BITS
    return minimum(sevenths, _SHARE_CLASSES - 1)


@jit
def _survey_race(
    state: MiradorState, color: int, axis: int, race: int, planes: Array, graph: Graph
) -> None:
    """Fill one race's cleared planes, and add its features to the context."""
    shares = scratch(PLANE_WORDS).view(np.int32)
    on_chains = zeros(planes)
    closable_slacks = 0
    for slack in range(_SLACKS):
        on_tighter_chains = on_chains
        has_shares = slack % 2 == 0
        narrowest = PLACES
        closers = zeros(planes)
        clear_plane(shares)
        for cost in costs_of(state, color, axis, slack):
            places = stretch(state, color, axis, cost, slack)
            width = count_of(places)
            if width:
                narrowest = min(narrowest, width)
                on_chains |= places
                chain = (_SLACKS - slack) * SIZE_CLASSES + size_class(width)
                add_at(planes[_CHAIN_PLANE], places & ~on_tighter_chains, chain)
                closers |= clashing_with_all(
                    _with_next_stretch(state, color, axis, cost, slack, places)
                )
                if has_shares:
                    add_at(shares, places, _WHOLE_STRETCH // width + 1)
        if has_shares:
            add_clashing(planes[_TAKES_PLANES + slack // 2], shares)
        add_at(planes[_CLOSES_PLANE], closers, 1)
        if count_of(closers & open_places(state, 1 - color)):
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


@jit
def _add_surroundings(state: MiradorState, pairs: Array) -> None:
    """Add each place's features that belong to no race, but for what it sees."""
    mover = widened(state.color)
    fours = scratch(_FOUR_SET_WORDS).view(np.int32).reshape(2, 2, WIDTH)
    own_fours = _FOUR + _FOUR_PARTS * _nearest_fours(state, mover, fours[0])
    enemy_fours = _FOUR + _FOUR_CLASSES + _FOUR_PARTS * _nearest_fours(state, 1 - mover, fours[1])
    for row in range(state.board_size):
        own_spot = _spots(state, mover, row) + _PLACE
        enemy_spot = _spots(state, 1 - mover, row) + (_PLACE + HALF_WIDTH**2)
        own_four = members(fours[0, 0, row]) + members(fours[0, 1, row]) + own_fours
        enemy_four = members(fours[1, 0, row]) + members(fours[1, 1, row]) + enemy_fours
        contested = members(state.open[1 - mover, ROWS, PAD + row]) + _CONTESTED
        _put(pairs, _PLACE_SLOTS, row, own_spot, enemy_spot)
        _put(pairs, _FOUR_SLOTS, row, own_four, enemy_four)
        _put(pairs, _CONTESTED_SLOT, row, contested, zeros(pairs))


@inline
def _spots(state: MiradorState, color: int, row: int) -> Vector:
    """Where a row's places lie, with the board turned so that a colour's shorter race is across.

    The board's four quarters are alike, so a place is told by how far it is from the sides.
    """
    last_line = zeros(COLUMN_NUMBERS) + (state.board_size - 2)
    x = minimum(last_line - load(COLUMN_NUMBERS, 0), load(COLUMN_NUMBERS, 0))
    y = minimum(last_line - row, row)
    across = x * HALF_WIDTH + y
    upright = y * HALF_WIDTH + x
    if state.gaps[color, ROWS] == state.gaps[color, COLUMNS]:
        return minimum(across, upright)
    return upright if shorter_axis(state, color) == COLUMNS else across


@jit
def _nearest_fours(state: MiradorState, color: int, sets: Array) -> int:
    """How many placements a colour's nearest four-move connections lack.

    The two `sets` get, in rows, the places on or beside their lines, and the places that they lack.
    """
    fewest = min(state.fours[color, ROWS], state.fours[color, COLUMNS])
    on_lines = sets[0]
    lacking = sets[1]
    store(on_lines, 0, 0)
    store(lacking, 0, 0)
    if state.fours[color, ROWS] == fewest:
        by_rows = load(state.four_places[color, ROWS], 0)
        beside = by_rows | shift_lanes(by_rows, 1) | shift_lanes(by_rows, -1)
        store(lacking, 0, by_rows)
        store(on_lines, 0, where_less(~zeros(lacking), 0, beside))
    if state.fours[color, COLUMNS] == fewest:
        columns = 0
        for column in range(WIDTH):
            rows = int(state.four_places[color, COLUMNS, column])
            columns |= int(rows != 0) << column
            while rows:
                lacking[lowest_bit(rows)] |= 1 << column
                rows &= rows - 1
        store(on_lines, 0, load(on_lines, 0) | (columns | (columns << 1) | (columns >> 1)))
    return int(fewest)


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
