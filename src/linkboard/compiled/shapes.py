"""Fitted weights for the six neighbours of a cell, as priors and as a playout policy.

A ring has six bits for one colour's neighbours and then six for the other's. A neighbour that is
off the board sets both.
"""

import functools
from typing import Annotated

import numpy as np

from linkboard.compiled.advice import Evaluator
from linkboard.compiled.chance import random_fraction
from linkboard.compiled.grid import MAX_CELLS, GridState
from linkboard.compiled.jit import inline, jit
from linkboard.compiled.structs import Array

RINGS, PLAIN_CELL = 4096, 16
_HEAVIEST = 30_000
# By a neighbour's content: either colour, empty, or off the board.
_RING_BITS = 1 | 64 << 8 | 65 << 24


class ShapeWeights(Evaluator):
    """A weight for each ring, as the mover sees it, and one for each cell that multiplies it."""

    shape_weights: Annotated[Array, "i2", RINGS]
    cell_weights: Annotated[Array, "i2", MAX_CELLS]


@functools.cache
def ring_classes() -> Array:
    """For each ring, its class up to turning and mirroring."""
    rings = np.arange(RINGS)
    least = rings.copy()
    for start in range(6):
        for sense in (1, -1):
            moved = (rings >> d & 65 for d in range(6))
            image = sum(bits << (start + sense * d) % 6 for d, bits in enumerate(moved))
            least = np.minimum(least, image)
    classes: Array = np.unique(least, return_inverse=True)[1]
    return classes


def load_shapes(shapes: ShapeWeights, logarithms: list[float]) -> None:
    """Fill the table from each class's logarithm. All cells start alike."""
    shapes.cell_weights[:] = PLAIN_CELL
    weights = np.exp(np.array(logarithms) - max(logarithms))[ring_classes()]
    shapes.shape_weights[:] = np.ceil(_HEAVIEST * weights)


@jit
def ring_at(state: GridState, cell: int) -> int:
    """A cell's ring, with the first colour's bits first."""
    ring = 0
    for direction in range(6):
        content = state.cells[state.neighbors[cell, direction]]
        ring |= (_RING_BITS >> 8 * content & 255) << direction
    return ring


@jit
def as_seen_by(color: int, ring: int) -> int:
    """The same ring with this colour's bits first."""
    return (ring | ring << 12) >> 6 * color & (RINGS - 1)


@jit
def weight_of(shapes: ShapeWeights, cell: int, ring: int, color: int) -> int:
    """How much a colour wants a cell with this ring."""
    return int((shapes.shape_weights[as_seen_by(color, ring)] + 0) * shapes.cell_weights[cell])


@inline
def add_up(
    shapes: ShapeWeights, rings: Array, cells: Array, count: int, color: int, sums: Array
) -> int:
    """Fill `sums` with the running total of some cells' weights, and return it."""
    total = 0
    for index in range(count):
        total += weight_of(shapes, cells[index], rings[cells[index]], color)
        sums[index] = total
    return total


@inline
def fill_one(
    state: GridState, rings: Array, cells: Array, count: int, color: int, sums: Array
) -> None:
    """Draw one of the cells by the `sums`, fill it, and put the last cell in its place."""
    ticket, index = int(random_fraction(state) * sums[count - 1]), 0
    for other in range(count):
        index += sums[other] <= ticket
    cell, cells[index] = cells[index], cells[count - 1]
    state.cells[cell] = color
    for direction in range(6):
        rings[state.neighbors[cell, direction]] |= 1 << 6 * color + (direction + 3) % 6
