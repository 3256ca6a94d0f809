"""From a board's geometry to the tables with which its positions become graphs."""

import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from linkboard.boards.geometry import OWNED_SIDES, Geometry
from linkboard.learning.board_graph import (
    FARTHEST,
    FIRST_SIDE,
    MAX_GOALS,
    MAX_LINKS,
    OFF_BOARD,
    PATTERN_CELLS,
    PATTERNS,
    SECOND_SIDE,
    BoardTables,
)
from linkboard.native.structs import Array

_HEXAGON_RAYS = 6
_SQUARE_RAYS = 8
# The directions in which a hexagon's rays cross each of the first colour's sides.
_RAYS_ACROSS = {"top": (0, 1), "bottom": (3, 4)}

_Codes: TypeAlias = Mapping[str, int]
_Links: TypeAlias = Sequence[Sequence[int]]
"""For each cell, the codes of its neighbours."""


def fill_board_tables(tables: BoardTables, geometry: Geometry) -> None:
    """Describe a board in zeroed tables. A cell's code is its place in `geometry.places`."""
    codes = {cell: code for code, cell in enumerate(geometry.places)}
    # Features may be rough, so on a very dense board a cell does without some of its neighbours.
    most_links = MAX_LINKS // len(codes)
    links = [[codes[near] for near in geometry.neighbours(cell)][:most_links] for cell in codes]
    tables.cell_count = len(codes)
    _fill_neighbors(tables, links)
    _fill_patterns(tables, geometry, codes)
    _fill_goals(tables, geometry, codes)
    _fill_place_classes(tables, geometry, codes, links)


def _fill_neighbors(tables: BoardTables, links: _Links) -> None:
    neighbors = list(itertools.chain(*links))
    tables.neighbors[: len(neighbors)] = neighbors
    tables.first_neighbor[1 : len(links) + 1] = np.cumsum([len(near) for near in links])


def _fill_patterns(tables: BoardTables, geometry: Geometry, codes: _Codes) -> None:
    patterns = [_patterns_of(geometry, codes, cell) for cell in codes]
    count = len(patterns[0])
    has_rings = count == 1
    tables.pattern_count = count
    tables.has_rings = has_rings
    if count:
        tables.patterns[: len(codes), :count] = patterns
        tables.pattern_classes[:] = _pattern_classes(are_rings=has_rings)


def _patterns_of(geometry: Geometry, codes: _Codes, cell: str) -> list[list[int]]:
    """A hexagon's ring of neighbours, or the four lines through a square. Other cells have none."""
    rays = geometry.rays.get(cell, ())
    if len(rays) == _HEXAGON_RAYS:
        ring = [
            codes[near] if near else _beyond(geometry, cell, direction)
            for direction, near in enumerate(rays)
        ]
        return [ring]
    lines = []
    if len(rays) == _SQUARE_RAYS:
        half_turn = _SQUARE_RAYS // 2
        for direction in range(half_turn):
            behind = _half_line(geometry, codes, cell, direction)
            ahead = _half_line(geometry, codes, cell, direction + half_turn)
            lines.append([*reversed(behind), *ahead])
    return lines


def _beyond(geometry: Geometry, cell: str, direction: int) -> int:
    """What a ring has in place of a neighbour that is off the board."""
    if not geometry.owned:
        return OFF_BOARD
    for side, directions in _RAYS_ACROSS.items():
        if cell in geometry.sides[side] and direction in directions:
            return FIRST_SIDE
    return SECOND_SIDE


def _half_line(geometry: Geometry, codes: _Codes, cell: str, direction: int) -> list[int]:
    """The next three cells in a direction, nearest first."""
    length = PATTERN_CELLS // 2
    line: list[int] = []
    at = geometry.rays[cell][direction]
    while at and len(line) < length:
        line.append(codes[at])
        at = geometry.rays[at][direction]
    return line + [OFF_BOARD] * (length - len(line))


@functools.cache
def _pattern_classes(*, are_rings: bool) -> Array:
    """Each pattern's class. A pattern shares it with its reverse, and a ring with its turns too."""
    place_values = 4 ** np.arange(PATTERN_CELLS)
    digits = np.arange(PATTERNS)[:, None] // place_values % 4
    images = []
    for turn in range(PATTERN_CELLS if are_rings else 1):
        turned = np.roll(digits, turn, axis=1)
        images += [turned @ place_values, turned[:, ::-1] @ place_values]
    classes: Array = np.unique_inverse(np.min(images, axis=0)).inverse_indices
    return classes


def _goals_by_color(geometry: Geometry) -> Sequence[Sequence[str]]:
    """The names of the sides that count for each colour."""
    if geometry.owned:
        return OWNED_SIDES
    shared = list(geometry.sides)[:MAX_GOALS]
    return shared, shared


def _fill_goals(tables: BoardTables, geometry: Geometry, codes: _Codes) -> None:
    for color, goals in enumerate(_goals_by_color(geometry)):
        tables.goal_count = len(goals)
        for bit, side in enumerate(goals):
            tables.goals[color, [codes[cell] for cell in geometry.sides[side]]] |= 1 << bit
    tables.corners[[codes[cell] for cell in geometry.corners]] = 1


def _fill_place_classes(
    tables: BoardTables, geometry: Geometry, codes: _Codes, links: _Links
) -> None:
    """Give each cell two classes for each colour. Each class is a pair of small numbers.

    The first pair is the distance to the colour's nearest goal, and then to the opponent's nearest
    goal, or to the second nearest if the colours share their goals. The second pair is the number
    of neighbours, and the distance to a corner, or to the rim if the board has no corners.
    """

    def distances_to(cells: Iterable[str]) -> Array:
        return _distances(links, {codes[cell] for cell in cells})

    def pair_class(first: Array, second: Array) -> Array:
        return np.asarray((FARTHEST + 1) * first + second)

    to_side = {side: distances_to(cells) for side, cells in geometry.sides.items()}
    to_corner = distances_to(geometry.corners or geometry.rim)
    degrees = np.minimum([len(near) for near in links], FARTHEST)
    to_missing_goal = np.full(len(links), FARTHEST)
    goals = _goals_by_color(geometry)
    for color in range(2):
        to_goals = [to_side[side] for side in goals[color]]
        nearest, second = np.sort([*to_goals, to_missing_goal, to_missing_goal], axis=0)[:2]
        if geometry.owned:
            second = np.min([to_side[side] for side in goals[1 - color]], axis=0)
        tables.place_classes[color, : len(links), 0] = pair_class(nearest, second)
        tables.place_classes[color, : len(links), 1] = pair_class(degrees, to_corner)


def _distances(links: _Links, starts: set[int]) -> Array:
    """How many steps each cell is from the nearest of `starts`, up to `FARTHEST`."""
    distances = np.full(len(links), FARTHEST)
    front = starts
    for distance in range(FARTHEST):
        distances[list(front)] = distance
        front = {near for cell in front for near in links[cell] if distances[near] == FARTHEST}
    return distances
