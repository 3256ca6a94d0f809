"""Running the network. Its features are the mover's view, however the field is turned."""

import numpy as np

from linkboard.catalog.andantino.field import (
    OCCUPIED,
    OFFSETS,
    AndantinoState,
    entry_at,
    tiles_around,
)
from linkboard.catalog.andantino.layers import (
    FEATURES_A_CELL,
    FULLEST_WINDOW,
    NEAR_RAY,
    NEAR_RING,
    RAY,
    RING,
    RING_CLASSES,
    ROW,
    SECOND_UNITS,
    UNITS,
)
from linkboard.compiled.intrinsics import lowest_bit, popcount, scratch
from linkboard.compiled.jit import inline, jit
from linkboard.compiled.shapes import RINGS
from linkboard.compiled.structs import Array

# An array, since a tuple is slow to index by a number that is not known until run time.
_OFFSETS = np.array(OFFSETS)
_ZERO = np.float32(0)


@inline
def _ray(state: AndantinoState, cell: int, direction: int) -> int:
    """The next four cells in a direction, in base 3, with 1 for the mover's tile."""
    near, third = entry_at(state, cell), entry_at(state, cell + 3 * _OFFSETS[direction])
    back = direction + 3 - 6 * (direction > 2)
    own = third >> 12 & 1 | third >> 7 & 64
    bits = near >> direction & 65 | (third >> back & 65) << 1 | own << 2
    return int(state.network.in_threes[state.color, bits | (third >> direction & 65) << 3])


@inline
def _neighbor_feature(state: AndantinoState, near: int) -> int:
    """How a neighbour is surrounded; or, if a tile here would open it, the row that it extends."""
    entry = entry_at(state, near)
    tiles = tiles_around(entry)
    if entry & OCCUPIED == 0 and popcount(tiles) == 1:
        return NEAR_RAY + _ray(state, near, lowest_bit(tiles))
    owner = (entry >> 12 + state.color & 1) + 2 * (entry >> 13 - state.color & 1)
    ring = state.network.ring_class[state.color, entry & (RINGS - 1)]
    return int(NEAR_RING + owner * RING_CLASSES + ring)


@inline
def describe(state: AndantinoState, cell: int, features: Array) -> None:
    """Write an open cell's features."""
    for axis in range(3):
        ahead, behind = _ray(state, cell, axis), _ray(state, cell, axis + 3)
        features[axis], features[3 + axis] = RAY + ahead, RAY + behind
        features[6 + axis] = ROW + state.network.row_class[ahead, behind]
    for direction in range(6):
        features[9 + direction] = _neighbor_feature(state, cell + OFFSETS[direction])
    ring = entry_at(state, cell) & (RINGS - 1)
    features[15] = RING + state.network.ring_class[state.color, ring]


@inline
def _add_cell(state: AndantinoState, cell: int, units: Array) -> None:
    """Add a cell's units to a running sum."""
    features, first = scratch(FEATURES_A_CELL), state.network.first
    describe(state, cell, features)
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
def appeal_of(state: AndantinoState, cell: int) -> float:
    """The logarithm of how likely an open cell is to be the best step, plus a constant."""
    units = scratch(UNITS).view(np.float32)
    units[:UNITS] = _ZERO
    _add_cell(state, cell, units)
    return _dot(units, state.network.appeal)


@jit
def lead_of(state: AndantinoState) -> float:
    """The mover's log-odds of winning."""
    network = state.network
    units, second = scratch(UNITS).view(np.float32), scratch(SECOND_UNITS).view(np.float32)
    units[:UNITS] = _ZERO
    for slot in range(state.open_count):
        _add_cell(state, state.open_cells[slot], units)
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
