"""Andantino's features, and its network run in the form that suits alpha-beta.

Each open cell is a node, whose features are the mover's view, however the field is turned. The
network has no layers, so one cell's logit can be had without the rest, and no `Graph` is needed.
"""

import functools
from typing import Annotated

import numpy as np

from linkboard.catalog.andantino.field import (
    OCCUPIED,
    OFFSETS,
    AndantinoState,
    entry_at,
    tiles_around,
)
from linkboard.learning import graph
from linkboard.learning.graph import MAX_NODES, Graph, end_node, feature_ranges
from linkboard.learning.network import SUMMARY_ROWS, UNITS, sum_rows, weigh_summary
from linkboard.learning.weights import Weights
from linkboard.native.advice import Evaluator
from linkboard.native.intrinsics import lowest_bit, popcount, scratch
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList, implements
from linkboard.native.structs import Array
from linkboard.native.vectors import Vector, load, maximum, store, sum_lanes, zeros

FEATURES_A_CELL = 16
RAYS, STRENGTHS, RINGS, RING_CLASSES, FULLEST_WINDOW = 3**4, 11, 4096, 92, 4
# A count of windows is told as two digits.
WINDOW_BASE, WINDOW_DIGITS = 32, 4 * FULLEST_WINDOW
# Where each kind of feature starts. A neighbour is empty, the mover's or the other's.
RAY, ROW, RING, NEAR_RING, NEAR_RAY, WINDOW, FEATURES = feature_ranges(
    RAYS, STRENGTHS**2, RING_CLASSES, 3 * RING_CLASSES, RAYS, WINDOW_DIGITS * WINDOW_BASE
)
_POOLED_WORDS = SUMMARY_ROWS * UNITS // 2

# An array, since a tuple is slow to index by a number that is not known until run time.
_OFFSETS = np.array(OFFSETS)


class Network(Evaluator):
    """The weights, and then the tables that turn the grid's bits into features."""

    features: Annotated[Array, "f4", FEATURES, UNITS]
    summary: Annotated[Array, "f4", SUMMARY_ROWS * UNITS, UNITS]
    bias: Annotated[Array, "f4", UNITS]
    policy: Annotated[Array, "f4", UNITS]
    value: Annotated[Array, "f4", UNITS]
    in_threes: Annotated[Array, "i1", 2, 1024]
    row_class: Annotated[Array, "i1", RAYS, RAYS]
    ring_class: Annotated[Array, "i1", 2, RINGS]


def _row_classes() -> Array:
    """A row's strength for each side: its fullest open window, and whether it has two such."""
    cells = (np.arange(RAYS**2)[:, None] // 3 ** np.arange(8) % 3)[:, [7, 6, 5, 4, 0, 1, 2, 3]]
    fours = np.lib.stride_tricks.sliding_window_view(cells, 4, axis=1)
    windows = np.array(
        [np.where((fours == 3 - side).any(2), -1, (fours == side).sum(2)) for side in (1, 2)]
    )
    fullest = windows.max(axis=2)
    twice = (windows == fullest[..., None]).sum(axis=2) > 1
    own, enemy = np.where(fullest < 0, 0, 1 + 2 * fullest + twice)
    classes: Array = (STRENGTHS * own + enemy).reshape(RAYS, RAYS)
    return classes


def _ring_classes() -> Array:
    """Each ring's class as each colour sees it. No neighbour here is of both colours."""
    rings = least = np.arange(RINGS)
    for start in range(6):
        for sense in (1, -1):
            image = sum((rings >> d & 65) << (start + sense * d) % 6 for d in range(6))
            least = np.minimum(least, image)
    possible = np.unique(least[rings & rings >> 6 == 0])
    return np.searchsorted(possible, least[[rings, (rings | rings << 12) >> 6 & (RINGS - 1)]])


def _in_threes() -> Array:
    """From four bits for white tiles, and four more from bit 6 for black, to each colour's ray."""
    bits = np.arange(1024)[:, None] >> np.arange(4)
    white, black = bits & 1, bits >> 6 & 1 & ~bits
    rays: Array = np.array([white + 2 * black, black + 2 * white]) @ 3 ** np.arange(4)
    return rays


@functools.cache
def _tables() -> dict[str, Array]:
    return {"in_threes": _in_threes(), "row_class": _row_classes(), "ring_class": _ring_classes()}


def fill_network(network: Network, weights: Weights | None) -> None:
    """Fill the tables, and the weights if there are any."""
    for name, table in _tables().items():
        getattr(network, name)[:] = table
    if weights:
        for name in ("features", "summary", "bias", "policy", "value"):
            getattr(network, name)[:] = weights.tables[name].squeeze()


@inline
def _ray(state: AndantinoState, network: Network, cell: int, direction: int) -> int:
    """The next four cells in a direction, in base 3, with 1 for the mover's tile."""
    near, third = entry_at(state, cell), entry_at(state, cell + 3 * _OFFSETS[direction])
    back = direction + 3 - 6 * (direction > 2)
    own = third >> 12 & 1 | third >> 7 & 64
    bits = near >> direction & 65 | (third >> back & 65) << 1 | own << 2
    return int(network.in_threes[state.color, bits | (third >> direction & 65) << 3])


@inline
def _neighbor_feature(state: AndantinoState, network: Network, near: int) -> int:
    """How a neighbour is surrounded; or, if a tile here would open it, the row that it extends."""
    entry = entry_at(state, near)
    tiles = tiles_around(entry)
    if entry & OCCUPIED == 0 and popcount(tiles) == 1:
        return NEAR_RAY + _ray(state, network, near, lowest_bit(tiles))
    owner = (entry >> 12 + state.color & 1) + 2 * (entry >> 13 - state.color & 1)
    ring = network.ring_class[state.color, entry & (RINGS - 1)]
    return int(NEAR_RING + owner * RING_CLASSES + ring)


@inline
def describe_cell(state: AndantinoState, network: Network, cell: int, features: Array) -> None:
    """Write an open cell's features."""
    for axis in range(3):
        ahead, behind = _ray(state, network, cell, axis), _ray(state, network, cell, axis + 3)
        features[axis], features[3 + axis] = RAY + ahead, RAY + behind
        features[6 + axis] = ROW + network.row_class[ahead, behind]
    for direction in range(6):
        features[9 + direction] = _neighbor_feature(state, network, cell + OFFSETS[direction])
    ring = entry_at(state, cell) & (RINGS - 1)
    features[15] = RING + network.ring_class[state.color, ring]


@inline
def _describe_windows(state: AndantinoState, features: Array) -> None:
    for kind in range(2 * FULLEST_WINDOW):
        side, tiles = divmod(kind, FULLEST_WINDOW)
        count = min(state.windows[state.color ^ side, tiles + 1], WINDOW_BASE**2 - 1)
        features[2 * kind] = WINDOW + 2 * kind * WINDOW_BASE + count % WINDOW_BASE
        features[2 * kind + 1] = WINDOW + (2 * kind + 1) * WINDOW_BASE + count // WINDOW_BASE


@implements(graph.describe, AndantinoState)
def describe(state: AndantinoState, network: Network, steps: StepList, graph: Graph) -> None:
    """Where there is a choice, the steps are all the open cells."""
    for index in range(steps.count):
        graph.step_nodes[index] = min(index, MAX_NODES - 1)
        if index < MAX_NODES:
            describe_cell(state, network, steps.steps[index], graph.features[index])
            end_node(graph)
    _describe_windows(state, graph.context)
    graph.context_count, graph.slots_used, graph.scale = WINDOW_DIGITS, FEATURES_A_CELL, 1.0


@inline
def _units_of(state: AndantinoState, network: Network, cell: int) -> Vector:
    features = scratch(FEATURES_A_CELL)
    describe_cell(state, network, cell, features)
    return maximum(sum_rows(network.features, features, FEATURES_A_CELL), 0)


@jit
def logit_of(state: AndantinoState, network: Network, cell: int) -> float:
    """The logarithm of how likely an open cell is to be the best step, plus a constant."""
    return float(sum_lanes(_units_of(state, network, cell) * load(network.policy, 0)))


@jit
def lead_of(state: AndantinoState, network: Network) -> float:
    """The mover's log-odds of winning."""
    pooled, windows = scratch(_POOLED_WORDS).view(np.float32), scratch(WINDOW_DIGITS)
    total = most = zeros(pooled)
    for slot in range(state.open_count):
        units = _units_of(state, network, state.open_cells[slot])
        total, most = total + units, maximum(most, units)
    _describe_windows(state, windows)
    store(pooled, 0, total)
    store(pooled, 1, most)
    store(pooled, 2, sum_rows(network.features, windows, WINDOW_DIGITS))
    hidden = maximum(weigh_summary(pooled, network.summary, load(network.bias, 0)), 0)
    return float(sum_lanes(hidden * load(network.value, 0)))
