"""From a board's geometry to the tables with which its positions become graphs."""

import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from linkboard.boards.geometry import OWNED_SIDES, Geometry
from linkboard.learning.board_graph import (
    FARTHEST,
    MAX_GOALS,
    MAX_LINKS,
    PATTERN_CELLS,
    PATTERNS,
    BoardTables,
)
from linkboard.native.grid import FIRST_SIDE, OFF_BOARD
from linkboard.native.structs import Array

_RING, _LINES = 6, 8
"""How many rays a cell has on a board of hexagons, and on one of squares."""


@functools.cache
def _pattern_classes(are_rings: bool) -> Array:
    """Each pattern's class, up to reversal, and for a ring up to turning too."""
    digits = np.arange(PATTERNS)[:, None] >> 2 * np.arange(PATTERN_CELLS) & 3
    turns = range(PATTERN_CELLS if are_rings else 1)
    images = [np.roll(digits, turn, axis=1)[:, ::way] for turn in turns for way in (1, -1)]
    least = np.min([image @ 4 ** np.arange(PATTERN_CELLS) for image in images], axis=0)
    classes: Array = np.unique(least, return_inverse=True)[1]
    return classes


def _distances(links: Sequence[Sequence[int]], starts: Iterable[int]) -> Array:
    distances, front = np.full(len(links), FARTHEST), set(starts)
    for distance in range(FARTHEST):
        distances[list(front)] = distance
        front = {near for cell in front for near in links[cell] if distances[near] == FARTHEST}
    return distances


def _beyond(geometry: Geometry, cell: str, direction: int) -> int:
    """What a ring has in place of a neighbour that is off the board."""
    if not geometry.owned:
        return OFF_BOARD
    # The two rays to the north and the two to the south cross the first colour's sides.
    ends = {"top": (0, 1), "bottom": (3, 4)}
    crosses = any(cell in geometry.sides[side] and direction in ends[side] for side in ends)
    return FIRST_SIDE + (not crosses)


def _patterns(geometry: Geometry, codes: Mapping[str, int], cell: str) -> list[list[int]]:
    """A hexagon's ring of neighbours, or the four lines through a square."""
    rays = geometry.rays.get(cell, ())
    if len(rays) == _RING:
        return [[codes[at] if at else _beyond(geometry, cell, way) for way, at in enumerate(rays)]]

    def ray(way: int) -> list[int]:
        at: str | None = cell
        found = []
        for _ in range(PATTERN_CELLS // 2):
            at = at and geometry.rays[at][way]
            found.append(codes[at] if at else OFF_BOARD)
        return found

    return [ray(way)[::-1] + ray(way + _LINES // 2) for way in range(4 * (len(rays) == _LINES))]


def _fill_goals(tables: BoardTables, geometry: Geometry, links: Sequence[Sequence[int]]) -> None:
    codes, count = {cell: code for code, cell in enumerate(geometry.places)}, len(links)
    sides = {name: [codes[cell] for cell in side] for name, side in geometry.sides.items()}
    goals = OWNED_SIDES if geometry.owned else [list(sides)[:MAX_GOALS]] * 2
    tables.goal_count = len(goals[0])
    for color, names in enumerate(goals):
        for bit, name in enumerate(names):
            tables.goals[color, sides[name]] |= 1 << bit
    corners = [codes[cell] for cell in geometry.corners]
    tables.corners[corners] = 1
    rim = _distances(links, (codes[cell] for cell in geometry.rim))
    degrees = np.minimum(list(map(len, links)), FARTHEST)
    far = {name: _distances(links, side) for name, side in sides.items()}
    for color, names in enumerate(goals):
        own = np.sort([far[name] for name in names] + [np.full(count, FARTHEST)] * 2, axis=0)
        others = np.min([far[name] for name in goals[1 - color]] or [rim], axis=0)
        second = others if geometry.owned else own[1]
        tables.place_classes[color, :count, 0] = (FARTHEST + 1) * own[0] + second
        tables.place_classes[color, :count, 1] = (FARTHEST + 1) * degrees + (
            _distances(links, corners) if corners else rim
        )


def fill_board_tables(tables: BoardTables, geometry: Geometry) -> None:
    """Describe a board whose cells' codes are their places in its list."""
    codes = {cell: code for code, cell in enumerate(geometry.places)}
    # Features may be rough, so on a very dense board a cell does without some of its neighbours.
    most = MAX_LINKS // len(codes)
    links = [[codes[near] for near in geometry.neighbours(cell)][:most] for cell in codes]
    tables.cell_count = len(codes)
    tables.first_neighbor[1 : len(codes) + 1] = np.cumsum(list(map(len, links)))
    tables.neighbors[: sum(map(len, links))] = list(itertools.chain(*links))
    patterns = [_patterns(geometry, codes, cell) for cell in codes]
    tables.pattern_count = count = len(patterns[0])
    tables.has_rings = count == 1
    if count:
        tables.patterns[: len(codes), :count] = patterns
        tables.pattern_classes[:] = _pattern_classes(count == 1)
    _fill_goals(tables, geometry, links)
