"""Andantino's features, and its network run in the form that suits alpha-beta.

Each open cell is a node. Its features are the mover's view, and are the same however the field is
turned or mirrored. The network has no layers, so alpha-beta can have one cell's logit without the
rest, and needs no `Graph`. Training and the best-first proof search do use one, from `describe`.

A ray is the next four cells in one direction. A window is five cells in a row, which is what wins.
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
from linkboard.learning.features import FeatureLayout
from linkboard.learning.graph import MAX_NODES, Graph, end_node
from linkboard.learning.network import (
    CONTEXT_ROW,
    MAXIMUM_ROW,
    POOLED_ROWS,
    SUM_ROW,
    UNITS,
    relu,
    sum_rows,
    weigh_pooled,
)
from linkboard.learning.weights import Weights
from linkboard.native.advice import Evaluator
from linkboard.native.intrinsics import lowest_bit, popcount, scratch
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList, implements
from linkboard.native.structs import Array
from linkboard.native.vectors import Vector, load, maximum, store, sum_lanes, zeros

# What a cell holds, as the mover sees it: nothing, or one of these.
_OWN = 1
_ENEMY = 2
_CONTENTS = 3

_RAY_CELLS = 4
_RAYS = _CONTENTS**_RAY_CELLS
_ROW_STRENGTHS = 11
_RING_CLASSES = 92
"""How many different rings of six neighbours there are, up to turning and mirroring."""

# Each colour's windows are counted by their tiles, from 1 to 4, and a count is told as two digits.
_FULLEST_WINDOW = 4
_DIGIT_BASE = 32
_WINDOW_DIGITS = 2 * _FULLEST_WINDOW * 2

FEATURES = FeatureLayout()
_RAY = FEATURES.add("ray", _RAYS)  # Each of a cell's six rays.
_ROW = FEATURES.add("row", _ROW_STRENGTHS**2)  # Both colours' strength on each of its three rows.
_RING = FEATURES.add("ring", _RING_CLASSES)  # Its six neighbours.
_NEIGHBOR_RING = FEATURES.add("neighbor_ring", _CONTENTS * _RING_CLASSES)  # A neighbour's ring.
_NEIGHBOR_RAY = FEATURES.add("neighbor_ray", _RAYS)  # The ray of a neighbour that it would open.
_WINDOWS = FEATURES.add("windows", _WINDOW_DIGITS * _DIGIT_BASE)  # The position's windows.

# Where a cell keeps its features.
_RAY_SLOTS = 0
_ROW_SLOTS = _RAY_SLOTS + 6
_NEIGHBOR_SLOTS = _ROW_SLOTS + 3
_RING_SLOT = _NEIGHBOR_SLOTS + 6
_SLOTS_A_CELL = _RING_SLOT + 1

# A grid entry has six bits for its white neighbours and six for its black ones. Then comes a bit
# for a white tile on the cell itself, and a bit for a black one.
_BLACK_SHIFT = 6
_TILE_SHIFT = 2 * _BLACK_SHIFT
_RINGS = 1 << _TILE_SHIFT
_EITHER_COLOR = 1 | (1 << _BLACK_SHIFT)
_RAY_BITS = _BLACK_SHIFT + _RAY_CELLS
"""A ray is gathered in the same way: four bits for white tiles, and from bit 6 four for black."""

# An array, since a tuple is slow to index by a number that is not known until run time.
_OFFSETS = np.array(OFFSETS)
# A word of scratch space holds two numbers in single precision.
_POOLED_WORDS = POOLED_ROWS * UNITS // 2

_WEIGHT_TABLES = ("features", "summary", "bias", "policy", "value")


class Network(Evaluator):
    """The weights, and then the tables that turn the grid's bits into features."""

    features: Annotated[Array, "f4", FEATURES.row_count, UNITS]
    summary: Annotated[Array, "f4", POOLED_ROWS * UNITS, UNITS]
    bias: Annotated[Array, "f4", UNITS]
    policy: Annotated[Array, "f4", UNITS]
    value: Annotated[Array, "f4", UNITS]
    ray_class: Annotated[Array, "i1", 2, 1 << _RAY_BITS]
    row_class: Annotated[Array, "i1", _RAYS, _RAYS]
    ring_class: Annotated[Array, "i1", 2, _RINGS]


def fill_network(network: Network, weights: Weights | None) -> None:
    """Fill the tables, and the weights if there are any."""
    network.ray_class[:] = _ray_classes()
    network.row_class[:] = _row_classes()
    network.ring_class[:] = _ring_classes()
    if weights:
        for name in _WEIGHT_TABLES:
            getattr(network, name)[:] = weights.tables[name].squeeze()


@functools.cache
def _ray_classes() -> Array:
    """By the mover's colour and a ray's bits, its cells as a number in base 3, nearest lowest."""
    cells = np.arange(_RAY_CELLS)
    bits = np.arange(1 << _RAY_BITS)[:, None] >> cells
    white = bits & 1
    black = (bits >> _BLACK_SHIFT) & 1 & ~white
    contents = np.array([_OWN * white + _ENEMY * black, _OWN * black + _ENEMY * white])
    classes: Array = contents @ _CONTENTS**cells
    return classes


@functools.cache
def _row_classes() -> Array:
    """By a cell's two opposite rays, the mover's and the opponent's strength along that row."""
    rays = np.arange(_RAYS)[:, None] // _CONTENTS ** np.arange(_RAY_CELLS) % _CONTENTS
    ahead, behind = np.broadcast_arrays(rays[:, None, ::-1], rays[None, :, :])
    # The cell itself is left out of its row, so each window through it is four cells here.
    rows = np.concatenate([ahead, behind], axis=-1)
    windows = np.lib.stride_tricks.sliding_window_view(rows, _RAY_CELLS, axis=-1)
    own = _strengths(windows, friend=_OWN, foe=_ENEMY)
    enemy = _strengths(windows, friend=_ENEMY, foe=_OWN)
    return np.asarray(_ROW_STRENGTHS * own + enemy)


def _strengths(windows: Array, friend: int, foe: int) -> Array:
    """A row's strength for one colour, which is 0 if the foe blocks all of its windows.

    Each tile in the fullest open window adds 2, and a second window that is as full adds 1.
    """
    is_blocked = (windows == foe).any(axis=-1)
    tiles = np.where(is_blocked, -1, (windows == friend).sum(axis=-1))
    fullest = tiles.max(axis=-1)
    has_second = (tiles == fullest[..., None]).sum(axis=-1) > 1
    return np.where(fullest < 0, 0, 2 * fullest + np.where(has_second, 2, 1))


@functools.cache
def _ring_classes() -> Array:
    """By the mover's colour and an entry's twelve bits for neighbours, the class of that ring."""
    rings = np.arange(_RINGS)
    least_image = rings
    for turn in range(6):
        for sense in (1, -1):
            image = np.zeros_like(rings)
            for direction in range(6):
                neighbor = (rings >> direction) & _EITHER_COLOR
                image |= neighbor << ((turn + sense * direction) % 6)
            least_image = np.minimum(least_image, image)
    white = rings % (1 << _BLACK_SHIFT)
    black = rings >> _BLACK_SHIFT
    is_possible = (white & black) == 0
    colors_exchanged = black | (white << _BLACK_SHIFT)
    classes = np.unique(least_image[is_possible])
    return np.searchsorted(classes, [least_image, least_image[colors_exchanged]])


@inline
def _neighbor_bits(entry: int, direction: int) -> int:
    """Bit 0 is set if an entry has a white neighbour in this direction, and bit 6 for black."""
    return (entry >> direction) & _EITHER_COLOR


@inline
def _tile_bit(entry: int, color: int) -> int:
    """1 if an entry's own cell has a tile of this colour, or else 0."""
    return (entry >> (_TILE_SHIFT + color)) & 1


@inline
def _ray(state: AndantinoState, network: Network, cell: int, direction: int) -> int:
    """The class of a ray. An entry knows its neighbours, so two entries give all four cells."""
    here = entry_at(state, cell)
    third = entry_at(state, cell + 3 * _OFFSETS[direction])
    back = direction - 3 if direction >= 3 else direction + 3
    third_bits = _tile_bit(third, 0) | (_tile_bit(third, 1) << _BLACK_SHIFT)
    bits = (
        _neighbor_bits(here, direction)
        | (_neighbor_bits(third, back) << 1)
        | (third_bits << 2)
        | (_neighbor_bits(third, direction) << 3)
    )
    return int(network.ray_class[state.color, bits])


@inline
def _neighbor_feature(state: AndantinoState, network: Network, near: int) -> int:
    """What a neighbour holds and how it is surrounded.

    A neighbour that is empty and touches just one tile would be opened by a tile here. For that
    neighbour the feature is instead its ray through the one tile, whose row it would extend.
    """
    entry = entry_at(state, near)
    tiles = tiles_around(entry)
    if (entry & OCCUPIED) == 0 and popcount(tiles) == 1:
        return _NEIGHBOR_RAY + _ray(state, network, near, lowest_bit(tiles))
    content = _OWN * _tile_bit(entry, state.color) + _ENEMY * _tile_bit(entry, 1 - state.color)
    ring = network.ring_class[state.color, entry & (_RINGS - 1)]
    return int(_NEIGHBOR_RING + content * _RING_CLASSES + ring)


@inline
def _describe_cell(state: AndantinoState, network: Network, cell: int, features: Array) -> None:
    """Write an open cell's `_SLOTS_A_CELL` features."""
    for axis in range(3):
        ahead = _ray(state, network, cell, axis)
        behind = _ray(state, network, cell, axis + 3)
        features[_RAY_SLOTS + axis] = _RAY + ahead
        features[_RAY_SLOTS + axis + 3] = _RAY + behind
        features[_ROW_SLOTS + axis] = _ROW + network.row_class[ahead, behind]
    for direction in range(6):
        near = cell + OFFSETS[direction]
        features[_NEIGHBOR_SLOTS + direction] = _neighbor_feature(state, network, near)
    ring = entry_at(state, cell) & (_RINGS - 1)
    features[_RING_SLOT] = _RING + network.ring_class[state.color, ring]


@inline
def _describe_windows(state: AndantinoState, features: Array) -> None:
    """Write the position's `_WINDOW_DIGITS` features."""
    for kind in range(2 * _FULLEST_WINDOW):
        whose = kind // _FULLEST_WINDOW
        tiles = 1 + kind % _FULLEST_WINDOW
        count = min(state.windows[state.color ^ whose, tiles], _DIGIT_BASE**2 - 1)
        digit = 2 * kind
        features[digit] = _WINDOWS + digit * _DIGIT_BASE + count % _DIGIT_BASE
        features[digit + 1] = _WINDOWS + (digit + 1) * _DIGIT_BASE + count // _DIGIT_BASE


@implements(graph.describe, AndantinoState)
def describe(state: AndantinoState, network: Network, steps: StepList, graph: Graph) -> None:
    """The graph that `lead_of` judges. Where there is a choice, the steps are all the open cells.

    Steps beyond the most nodes that a graph can hold share its last node.
    """
    for index in range(steps.count):
        graph.step_nodes[index] = min(index, MAX_NODES - 1)
        if index < MAX_NODES:
            _describe_cell(state, network, steps.steps[index], graph.features[index])
            end_node(graph)
    _describe_windows(state, graph.context)
    graph.context_count = _WINDOW_DIGITS
    graph.slots_used = _SLOTS_A_CELL
    graph.scale = 1.0


@inline
def _units_of(state: AndantinoState, network: Network, cell: int) -> Vector:
    features = scratch(_SLOTS_A_CELL)
    _describe_cell(state, network, cell, features)
    return relu(sum_rows(network.features, features, _SLOTS_A_CELL))


@jit
def logit_of(state: AndantinoState, network: Network, cell: int) -> float:
    """The logarithm of how likely an open cell is to be the best step, plus a constant."""
    return float(sum_lanes(_units_of(state, network, cell) * load(network.policy, 0)))


@jit
def lead_of(state: AndantinoState, network: Network) -> float:
    """The mover's log-odds of winning."""
    pooled = scratch(_POOLED_WORDS).view(np.float32)
    total = zeros(pooled)
    most = zeros(pooled)
    for slot in range(state.open_count):
        units = _units_of(state, network, state.open_cells[slot])
        total += units
        most = maximum(most, units)
    windows = scratch(_WINDOW_DIGITS)
    _describe_windows(state, windows)
    store(pooled, SUM_ROW, total)
    store(pooled, MAXIMUM_ROW, most)
    store(pooled, CONTEXT_ROW, sum_rows(network.features, windows, _WINDOW_DIGITS))
    hidden = relu(weigh_pooled(pooled, network.summary, load(network.bias, 0)))
    return float(sum_lanes(hidden * load(network.value, 0)))
