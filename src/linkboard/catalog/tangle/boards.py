"""China Labyrinth shapes: their patterns, their holes and their text."""

import itertools
import math
from collections.abc import Collection, Iterable

from linkboard.core.errors import BadSpec, quoted
from linkboard.core.graphs import groups
from linkboard.core.hexes import Axial, around, center, distance

BOARD_CELLS = 63
PATTERNS = range(64)
FIELD_RADIUS = 30
"""How far from the origin a tile of the puzzle may lie."""


def pattern_of(place: Axial, cells: Collection[Axial]) -> int:
    """A cell's neighbours as a number: 32 for the north-west, clockwise to 1 for the west."""
    return sum(32 >> direction for direction, near in enumerate(around(place)) if near in cells)


def count_holes(cells: Collection[Axial]) -> int:
    """How many pockets of empty places the cells cut off from the outside."""
    qs, rs = zip(*cells, strict=True)
    box = ((q, r) for q in range(min(qs) - 1, max(qs) + 2) for r in range(min(rs) - 1, max(rs) + 2))
    return len(groups((place for place in box if place not in cells), around)) - 1


def write_rows(cells: Collection[Axial]) -> str:
    """The text of a shape, with no margins."""
    left, top = min(q for q, _ in cells), min(r for _, r in cells)
    rows: list[list[str]] = [[] for _ in range(max(r for _, r in cells) - top + 1)]
    for q, r in sorted(cells):
        row = rows[r - top]
        row += "." * (q - left - len(row)) + "o"
    return "/".join(map("".join, rows))


def read_board(text: str) -> dict[str, Axial]:
    """A Tangle board's cells, named by pattern and in that order. Refuses any other shape."""
    stray = next((character for character in text if character not in "o./"), None)
    if stray is not None:
        raise BadSpec(f"a board is written with o, . and /, not {quoted(stray)}")
    rows = enumerate(text.split("/"))
    cells = {(q, r) for r, row in rows for q, mark in enumerate(row) if mark == "o"}
    if len(cells) != BOARD_CELLS:
        raise BadSpec(f"a Tangle board has {BOARD_CELLS} cells, not {len(cells)}")
    if len(groups(cells, around)) != 1:
        raise BadSpec("a Tangle board is one connected group, and this one is in pieces")
    places = {pattern_of(place, cells): place for place in cells}
    for pattern in range(1, BOARD_CELLS + 1):
        if pattern not in places:
            raise BadSpec(f"a Tangle board has each pattern once, and this one has no {pattern}")
    return {str(pattern): places[pattern] for pattern in sorted(places)}


def side_by_side(shapes: Iterable[Collection[Axial]]) -> set[Axial]:
    """The shapes in one row, with a gap so that none touches another."""
    cells: set[Axial] = set()
    for shape in shapes:
        right = max((q for q, _ in cells), default=0) + 2
        left, top = min(q for q, _ in shape), min(r for _, r in shape)
        cells |= {(q - left + right, r - top) for q, r in shape}
    return cells


def _centred(shape: Collection[Axial]) -> list[Axial]:
    mid_q, mid_r = (round(sum(axis) / len(shape)) for axis in zip(*shape, strict=True))
    return [(q - mid_q, r - mid_r) for q, r in shape]


def _place_beside(cells: set[Axial], shape: Collection[Axial]) -> list[Axial]:
    """The shape where it adds least to the picture's size, with clear space all round it."""
    near = {at for place in cells for ring in around(place) for at in around(ring)}
    xs, ys = zip(*map(center, cells), strict=True)
    corners = [(min(xs), min(ys)), (max(xs), max(ys))]

    def cost(moved: list[Axial]) -> tuple[float, float]:
        across, down = zip(*corners, *map(center, moved), strict=True)
        size = max(across) - min(across) + max(down) - min(down)
        return round(size, 6), math.hypot(*center(moved[0]))

    reach = range(-FIELD_RADIUS, FIELD_RADIUS + 1)
    every = ([(q + dq, r + dr) for q, r in shape] for dq, dr in itertools.product(reach, reach))
    clear = (moved for moved in every if near.isdisjoint(moved))
    return min(clear, key=lambda moved: (max(map(distance, moved)) > FIELD_RADIUS, cost(moved)))


def laid_beside(cells: Collection[Axial], shapes: Iterable[Collection[Axial]]) -> set[Axial]:
    """The cells, with each shape added near them but apart. With none, one goes in the middle."""
    whole = set(cells)
    for shape in map(_centred, shapes):
        whole.update(_place_beside(whole, shape) if whole else shape)
    return whole
