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
"""The distance between two rows, when neighbours are one unit apart."""


def around(place: Axial) -> list[Axial]:
    """The six places that touch this one, in the order of `DIRECTIONS`."""
    q, r = place
    return [(q + dq, r + dr) for dq, dr in DIRECTIONS]


def distance(place: Axial) -> int:
    """How many steps a place is from the origin."""
    q, r = place
    return max(abs(q), abs(r), abs(q + r))


def center(place: Axial) -> tuple[float, float]:
    """Where a cell is drawn, when neighbours are one unit apart and y grows downward."""
    q, r = place
    return q + r / 2, r * ROW_HEIGHT


def centered_rows(lengths: Sequence[int]) -> dict[str, Axial]:
    """The cells of centred rows with these lengths, from the top.

    A cell is named by its row's letter, with `a` at the bottom, and its number from the left.
    """
    places = {}
    for r, length in enumerate(lengths):
        letter = ascii_lowercase[len(lengths) - 1 - r]
        first_q = (lengths[0] - length - r) // 2
        for index in range(length):
            places[f"{letter}{index + 1}"] = (first_q + index, r)
    return places


def rows_of(places: Mapping[str, Axial]) -> list[list[str]]:
    """The names by rows, for places that are listed in reading order."""

    def row_of(name: str) -> int:
        _q, r = places[name]
        return r

    return [list(row) for _, row in itertools.groupby(places, row_of)]


def neighbours_of(places: Mapping[str, Axial]) -> dict[str, tuple[str, ...]]:
    """For each named cell, the named cells that touch it."""
    names = {place: name for name, place in places.items()}
    return {
        name: tuple(names[near] for near in around(place) if near in names)
        for name, place in places.items()
    }
