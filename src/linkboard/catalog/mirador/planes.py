"""Numbers for every place at once, from the shortest chains: a vector for each row of the board."""

import numpy as np

from linkboard.catalog.mirador.state import PAD, SET_WORDS, WIDTH
from linkboard.native.intrinsics import scratch
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array
from linkboard.native.vectors import (
    Vector,
    bit_counts,
    load,
    shift_lanes,
    store,
    sum_lanes,
    where_less,
    zeros,
)

PLANE_WORDS = WIDTH * WIDTH // 2
"""The scratch space of one plane of 32-bit numbers."""
_COLUMNS = np.arange(WIDTH, dtype=np.int32)


@inline
def count_of(places: Vector) -> int:
    """How many places a set has."""
    return int(sum_lanes(bit_counts(places)))


@jit
def clear_plane(plane: Array) -> None:
    """Give every place 0."""
    for row in range(WIDTH):
        store(plane, row, 0)


@jit
def add_at(plane: Array, places: Vector, amount: int) -> None:
    """Add to the number of each place in a set."""
    rows = scratch(SET_WORDS).view(np.int32)
    store(rows, 0, places)
    for row in range(WIDTH):
        if rows[row]:
            members = (zeros(plane) + rows[row]) >> load(_COLUMNS, 0) & 1
            store(plane, row, load(plane, row) + where_less(zeros(plane) + amount, 0, members))


@jit
def add_clashing(plane: Array, needs: Array) -> None:
    """Add to each place the numbers of all the places that a mirador there would take away."""
    for row in range(WIDTH):
        line = load(needs, row)
        line += (
            shift_lanes(line, 1)
            + shift_lanes(line, -1)
            + shift_lanes(line, 2)
            + shift_lanes(line, -2)
        )
        for near in range(max(0, row - PAD), min(WIDTH, row + PAD + 1)):
            store(plane, near, load(plane, near) + line)
