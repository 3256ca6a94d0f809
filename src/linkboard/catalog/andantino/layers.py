"""The shape of the small network that judges a position and orders its steps.

Each open cell adds up one row of `first` for each of its features. From those units come the
cell's appeal and, summed over the cells, the position's score.
"""

import itertools
from typing import Annotated

from linkboard.compiled.shapes import RINGS
from linkboard.compiled.structs import Array

UNITS, SECOND_UNITS, FEATURES_A_CELL = 32, 32, 16
RAYS, STRENGTHS, RING_CLASSES, FULLEST_WINDOW = 3**4, 11, 92, 4
# Where each kind of feature starts. A neighbour is empty, the mover's or the other's.
RAY, ROW, RING, NEAR_RING, NEAR_RAY, FEATURES = itertools.accumulate(
    (0, RAYS, STRENGTHS**2, RING_CLASSES, 3 * RING_CLASSES, RAYS)
)


class Network:
    """The fitted weights, and then the tables that turn the grid's bits into features."""

    first: Annotated[Array, "f4", FEATURES, UNITS]
    appeal: Annotated[Array, "f4", UNITS]
    windows: Annotated[Array, "f4", 2 * FULLEST_WINDOW, UNITS]
    second: Annotated[Array, "f4", UNITS, SECOND_UNITS]
    bias: Annotated[Array, "f4", SECOND_UNITS]
    score: Annotated[Array, "f4", SECOND_UNITS]
    in_threes: Annotated[Array, "i1", 2, 1024]
    row_class: Annotated[Array, "i1", RAYS, RAYS]
    ring_class: Annotated[Array, "i1", 2, RINGS]
