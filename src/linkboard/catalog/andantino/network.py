"""The small network that judges a position and orders its steps: its shape, loading and running.

Each open cell adds up one row of `first` for each of its features, which are the mover's view,
however the field is turned. From those units come the cell's logit and, summed over the cells,
the position's score. `tools/fit_andantino.py` makes `weights.json`.
"""

import functools
import itertools
import json
from pathlib import Path
from typing import Annotated

import numpy as np

from linkboard.catalog.andantino.field import (
    OCCUPIED,
    OFFSETS,
    AndantinoState,
    entry_at,
    tiles_around,
)
from linkboard.compiled.advice import Evaluator
from linkboard.compiled.intrinsics import lowest_bit, popcount, scratch
from linkboard.compiled.jit import inline, jit
from linkboard.compiled.shapes import RINGS, ring_classes
from linkboard.compiled.structs import Array

UNITS, SECOND_UNITS, FEATURES_A_CELL = 32, 32, 16
RAYS, STRENGTHS, RING_CLASSES, FULLEST_WINDOW = 3**4, 11, 92, 4
# Where each kind of feature starts. A neighbour is empty, the mover's or the other's.
RAY, ROW, RING, NEAR_RING, NEAR_RAY, FEATURES = itertools.accumulate(
    (0, RAYS, STRENGTHS**2, RING_CLASSES, 3 * RING_CLASSES, RAYS)
)

# An array, since a tuple is slow to index by a number that is not known until run time.
_OFFSETS = np.array(OFFSETS)
_ZERO = np.float32(0)

WEIGHTS_PATH = Path(__file__).with_name("weights.json")


class Network(Evaluator):
    """The fitted weights, and then the tables that turn the grid's bits into features."""

    first: Annotated[Array, "f4", FEATURES, UNITS]
    policy: Annotated[Array, "f4", UNITS]
    windows: Annotated[Array, "f4", 2 * FULLEST_WINDOW, UNITS]
    second: Annotated[Array, "f4", UNITS, SECOND_UNITS]
    bias: Annotated[Array, "f4", SECOND_UNITS]
    score: Annotated[Array, "f4", SECOND_UNITS]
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
    rings = np.arange(RINGS)
    possible = np.unique(ring_classes()[rings & rings >> 6 == 0])
    views = [rings, (rings | rings << 12) >> 6 & (RINGS - 1)]
    return np.searchsorted(possible, ring_classes()[views])


def _in_threes() -> Array:
    """From four bits for white tiles, and four more from bit 6 for black, to each colour's ray."""
    bits = np.arange(1024)[:, None] >> np.arange(4)
    white, black = bits & 1, bits >> 6 & 1 & ~bits
    rays: Array = np.array([white + 2 * black, black + 2 * white]) @ 3 ** np.arange(4)
    return rays


@functools.cache
def _tables() -> dict[str, Array]:
    fitted = {
        name: np.array(table) for name, table in json.loads(WEIGHTS_PATH.read_bytes()).items()
    }
    made = {"in_threes": _in_threes(), "row_class": _row_classes(), "ring_class": _ring_classes()}
    return fitted | made


def load_weights(network: Network) -> None:
    """Fill the network's tables."""
    for name, table in _tables().items():
        getattr(network, name)[:] = table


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
def describe(state: AndantinoState, network: Network, cell: int, features: Array) -> None:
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
def _add_cell(state: AndantinoState, network: Network, cell: int, units: Array) -> None:
    """Add a cell's units to a running sum."""
    features, first = scratch(FEATURES_A_CELL), network.first
    describe(state, network, cell, features)
    for unit in range(UNITS):
        total = _ZERO
        for index in range(FEATURES_A_CELL):
            total += first[features[index], unit]
        units[unit] += max(total, _ZERO)


@inline
def _dot(units: Array, weights: Array) -> float:
    total = _ZERO
    for unit in range(len(weights)):
        total += max(units[unit], _ZERO) * weights[unit]
    return float(total)


@jit
def logit_of(state: AndantinoState, network: Network, cell: int) -> float:
    """The logarithm of how likely an open cell is to be the best step, plus a constant."""
    units = scratch(UNITS).view(np.float32)
    units[:UNITS] = _ZERO
    _add_cell(state, network, cell, units)
    return _dot(units, network.policy)


@jit
def lead_of(state: AndantinoState, network: Network) -> float:
    """The mover's log-odds of winning."""
    units, second = scratch(UNITS).view(np.float32), scratch(SECOND_UNITS).view(np.float32)
    units[:UNITS] = _ZERO
    for slot in range(state.open_count):
        _add_cell(state, network, state.open_cells[slot], units)
    for kind in range(2 * FULLEST_WINDOW):
        side, tiles = divmod(kind, FULLEST_WINDOW)
        count = np.float32(state.windows[state.color ^ side, tiles + 1])
        for unit in range(UNITS):
            units[unit] += count * network.windows[kind, unit]
    for other in range(SECOND_UNITS):
        total = network.bias[other]
        for unit in range(UNITS):
            total += units[unit] * network.second[unit, other]
        second[other] = total
    return _dot(second, network.score)
