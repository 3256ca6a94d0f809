"""The graph of Mirador's shortlist: the likeliest places, and the miradors that stand.

Every node has an edge from every other, whose kind says where that one lies. So the network can
learn what blocks what, and which runs of threats come to something.

The board's eight symmetries must look alike. So the board is turned until the mover's shorter race
runs across it, and each node counts its directions *outward*, to the nearer side, or *inward*.
"""

import numpy as np

from linkboard.catalog.mirador.features import (
    FEATURES,
    HALF_WIDTH,
    NODE_SLOTS_USED,
    SIGHT_SLOTS,
    shorter_axis,
)
from linkboard.catalog.mirador.state import ROWS, MiradorState, line_and_bit
from linkboard.catalog.mirador.views import VIEW_CLASSES
from linkboard.learning import shortlist
from linkboard.learning.features import NO_FEATURE
from linkboard.learning.graph import Graph, add_context, end_node
from linkboard.learning.shortlist import LENGTH, Shortlist
from linkboard.native.advice import Evaluator
from linkboard.native.intrinsics import scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import implements
from linkboard.native.structs import Array
from linkboard.native.vectors import load, store

_MOST_MIRADORS = 14
"""Each colour's latest miradors are nodes, up to this many."""
_MOST_NODES = LENGTH + 2 * _MOST_MIRADORS

# What a node stands for. A mirador is `_OWN_MIRADOR + whose`.
_OPEN_PLACE = 0
_OWN_MIRADOR = 1
_NODE_KINDS = 3
_COSTS = 12

_KIND = FEATURES.add("shortlist_kind", _NODE_KINDS)  # What a node stands for.
_SPOT = FEATURES.add("shortlist_spot", 2 * HALF_WIDTH**2)  # Where a place or a mirador lies.
_VIEW = FEATURES.add("shortlist_view", _NODE_KINDS * 4 * VIEW_CLASSES)  # What it sees each way.
_PROGRESS = FEATURES.add("shortlist_progress", 2 * 4 * _COSTS**2)  # Its costs from a race's ends.
_CROSSING = FEATURES.add("shortlist_crossing", 2)  # Whether the two shorter races cross.

_KIND_SLOT = NODE_SLOTS_USED
_SPOT_SLOT = _KIND_SLOT + 1
_PROGRESS_SLOTS = _SPOT_SLOT + 1

# An edge's kind has the class of its offset on each axis. Near offsets have a class each.
_CLASS_STARTS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 13, 18)
_OFFSET_CLASSES = 2 * len(_CLASS_STARTS) + 1
_FARTHEST = 2 * HALF_WIDTH
_OFFSETS = np.arange(-_FARTHEST, _FARTHEST + 1)
_CLASS_OF_OFFSET = len(_CLASS_STARTS) + np.sign(_OFFSETS) * np.digitize(
    abs(_OFFSETS), _CLASS_STARTS
)
EDGE_KINDS = _NODE_KINDS * _OFFSET_CLASSES**2

_SUM_SCALE = 1.0 / 16


@implements(shortlist.describe_shortlist, MiradorState)
def describe_shortlist(
    state: MiradorState, evaluator: Evaluator, whole: Graph, listed: Shortlist, graph: Graph
) -> None:
    places = scratch(_MOST_NODES)
    kinds = scratch(_MOST_NODES)
    count = widened(listed.count)
    for node in range(count):
        places[node] = state.node_places[listed.nodes[node]]
        kinds[node] = _OPEN_PLACE
        store(graph.features, node, load(whole.features, listed.nodes[node]))
        graph.features[node, _KIND_SLOT] = _KIND
    for whose in range(2):
        color = state.color ^ whose
        for age in range(min(state.counts[color], _MOST_MIRADORS)):
            places[count] = state.places[color, state.counts[color] - 1 - age]
            kinds[count] = _OWN_MIRADOR + whose
            store(graph.features, count, NO_FEATURE)
            graph.features[count, _KIND_SLOT] = _KIND + kinds[count]
            count += 1

    across = shorter_axis(state, state.color)
    for node in range(count):
        _add_bearings(state, across, places[node], kinds[node], graph.features[node])
    _link_nodes(state, across, places[:count], kinds, graph)
    graph.slots_used = _PROGRESS_SLOTS + 4
    graph.scale = _SUM_SCALE
    for slot in range(whole.context_count):
        add_context(graph, whole.context[slot])
    add_context(graph, _CROSSING + (across ^ shorter_axis(state, 1 - state.color)))


@inline
def _outward(state: MiradorState, along: int) -> int:
    """The end of a line that is nearer to a place in it: 0 for the low end, or 1."""
    return int(2 * along > state.board_size - 2)


@inline
def _cost_from(state: MiradorState, color: int, axis: int, end: int, place: int) -> int:
    """What it costs a colour to join a place to one end of an axis."""
    row, column = line_and_bit(ROWS, place)
    layers = state.layers[color, axis, end]
    cost = _COSTS - 1
    for layer in range(_COSTS - 1):
        cost -= (layers[layer, row] >> column) & 1
    return cost


@jit
def _add_bearings(state: MiradorState, across: int, place: int, kind: int, features: Array) -> None:
    """Add a node's features that tell the directions apart. They replace its plain sights."""
    is_mirador = int(kind != _OPEN_PLACE)
    spot = 0
    for turned in range(2):
        axis = across ^ turned
        line, along = line_and_bit(axis, place)
        outward = _outward(state, along)
        spot = spot * HALF_WIDTH + min(along, state.board_size - 2 - along)
        for inward in range(2):
            way = 2 * turned + inward
            sight = state.views[axis, outward ^ inward, along, line]
            features[SIGHT_SLOTS + way] = _VIEW + (4 * kind + way) * VIEW_CLASSES + sight
        for whose in range(2):
            race = 2 * turned + whose
            from_outer = _cost_from(state, state.color ^ whose, axis, outward, place)
            from_inner = _cost_from(state, state.color ^ whose, axis, 1 - outward, place)
            progress = ((4 * is_mirador + race) * _COSTS + from_outer) * _COSTS + from_inner
            features[_PROGRESS_SLOTS + race] = _PROGRESS + progress
    features[_SPOT_SLOT] = _SPOT + is_mirador * HALF_WIDTH**2 + spot


@jit
def _link_nodes(
    state: MiradorState, across: int, places: Array, kinds: Array, graph: Graph
) -> None:
    """Make the nodes, each with an edge from every node."""
    xs = scratch(_MOST_NODES)
    ys = scratch(_MOST_NODES)
    count = len(places)
    for node in range(count):
        ys[node], xs[node] = line_and_bit(across, places[node])
    for node in range(count):
        x_inward = 1 - 2 * _outward(state, xs[node])
        y_inward = 1 - 2 * _outward(state, ys[node])
        first = widened(graph.edge_count)
        for source in range(count):
            x_class = _CLASS_OF_OFFSET[_FARTHEST + x_inward * (xs[source] - xs[node])]
            y_class = _CLASS_OF_OFFSET[_FARTHEST + y_inward * (ys[source] - ys[node])]
            graph.sources[first + source] = source
            graph.kinds[first + source] = (
                kinds[source] * _OFFSET_CLASSES + y_class
            ) * _OFFSET_CLASSES + x_class
        graph.edge_count += count
        end_node(graph)
