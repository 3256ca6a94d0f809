"""Planes: a whole number for every place on the board, kept as one vector for each row.

The priors and the network's features use them to add up what the shortest chains say of each place.
"""

import numpy as np

from linkboard.catalog.mirador.state import CLASH_RADIUS, SET_WORDS, WIDTH
from linkboard.native.intrinsics import lowest_bit, scratch
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array
from linkboard.native.vectors import (
    Vector,
    bit_counts,
    load,
    shift_lanes,
    store,
    sum_lanes,
    used_lanes,
    where_less,
    zeros,
)

PLANE_WORDS = WIDTH * WIDTH // 2
"""The words of scratch space for one plane of 32-bit numbers."""
COLUMN_NUMBERS = np.arange(WIDTH, dtype=np.int32)


@inline
def count_of(places: Vector) -> int:
    """How many places a set has."""
    return int(sum_lanes(bit_counts(places)))


@inline
def members(line: int) -> Vector:
    """The bits of one line of a set, as a 0 or a 1 in each lane."""
    copies = zeros(COLUMN_NUMBERS) + line
    return (copies >> load(COLUMN_NUMBERS, 0)) & 1


@jit
def clear_plane(plane: Array) -> None:
    """Give every place the number 0."""
    for row in range(WIDTH):
        store(plane, row, 0)


@jit
def add_at(plane: Array, places: Vector, amount: int) -> None:
    """Add `amount` to the number of each place in a set."""
    rows = scratch(SET_WORDS).view(np.int32)
    store(rows, 0, places)
    rows_left = used_lanes(places)
    while rows_left:
        row = lowest_bit(rows_left)
        rows_left &= rows_left - 1
        amounts = where_less(zeros(plane) + amount, 0, members(rows[row]))
        store(plane, row, load(plane, row) + amounts)


@jit
def add_clashing(plane: Array, needs: Array) -> None:
    """Add to each place the `needs` of all the places that a mirador there would clash with."""
    for row in range(WIDTH):
        line = load(needs, row)
        line += (
            shift_lanes(line, 1)
            + shift_lanes(line, -1)
            + shift_lanes(line, 2)
            + shift_lanes(line, -2)
        )
        for near in range(max(0, row - CLASH_RADIUS), min(WIDTH, row + CLASH_RADIUS + 1)):
            store(plane, near, load(plane, near) + line)
