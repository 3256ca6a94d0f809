"""Hexagonal geometry in axial coordinates: q grows to the east and r to the south-east."""

import itertools
import math
from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import TypeAlias

Axial: TypeAlias = tuple[int, int]

DIRECTIONS: tuple[Axial, ...] = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
"""Clockwise from the north-west."""

ROW_HEIGHT = math.sqrt(3) / 2


def around(place: Axial) -> list[Axial]:
    """The six places that touch this one, in the order of `DIRECTIONS`."""
    return [(place[0] + q, place[1] + r) for q, r in DIRECTIONS]


def distance(place: Axial) -> int:
    """How many steps a place is from the origin."""
    q, r = place
    return max(abs(q), abs(r), abs(q + r))


def center(place: Axial) -> tuple[float, float]:
    """Where a cell is drawn, when neighbours are one unit apart and y grows downward."""
    return place[0] + place[1] / 2, place[1] * ROW_HEIGHT


def centered_rows(lengths: Sequence[int]) -> dict[str, Axial]:
    """Cells in centred rows from the top, named by row letter from the bottom and then place."""
    places = {}
    for r, length in enumerate(lengths):
        first = (lengths[0] - length - r) // 2
        for index in range(length):
            places[f"{ascii_lowercase[len(lengths) - 1 - r]}{index + 1}"] = (first + index, r)
    return places


def rows_of(places: Mapping[str, Axial]) -> list[list[str]]:
    """The names by rows, for places that are listed in reading order."""
    return [list(row) for _, row in itertools.groupby(places, lambda name: places[name][1])]


def neighbours_of(places: Mapping[str, Axial]) -> dict[str, tuple[str, ...]]:
    """For each named cell, the named cells that touch it."""
    names = {place: name for name, place in places.items()}
    return {
        name: tuple(names[near] for near in around(place) if near in names)
        for name, place in places.items()
    }
