"""China Labyrinth shapes: their patterns, their holes, their text, and laying them out together.

A *shape* is a set of hexagonal cells. A cell's *pattern* says which of its six neighbours are cells
too. A solution of the puzzle is a shape with each of the 64 patterns once.
"""

import itertools
import math
from collections.abc import Collection, Iterable

from linkboard.core.errors import BadSpec, quoted
from linkboard.core.graphs import groups
from linkboard.core.hexes import Axial, around, center, distance

PATTERNS = range(64)
BLANK = 0
"""The pattern of a cell with no neighbours."""
BEAMS = (32, 16, 8, 4, 2, 1)
"""A pattern's bit for each direction, clockwise from the north-west. A tile shows it as a beam."""
BOARD_CELLS = 63
"""A Tangle board has every pattern but the blank."""
FIELD_RADIUS = 30
"""How far from the origin a tile of the puzzle may lie."""
SAMPLE_BOARD = (
    ".....o/....oo/...oo.o..oo/...oo.o.o/oo..ooooooo/.ooo.o...o..o/...oo.oooooo"
    "/..oooooo.o/.o.ooo...o/o.ooo..oo/o...oo.o/o...oo/....oo/...o"
)


def pattern_of(place: Axial, cells: Collection[Axial]) -> int:
    """The sum of the `BEAMS` towards a cell's neighbours."""
    return sum(beam for beam, near in zip(BEAMS, around(place), strict=True) if near in cells)


def count_holes(cells: Collection[Axial]) -> int:
    """How many pockets of empty places the cells cut off from the outside."""
    qs, rs = zip(*cells, strict=True)
    # With a margin round the shape, the outside is exactly one group of empty places.
    box = itertools.product(range(min(qs) - 1, max(qs) + 2), range(min(rs) - 1, max(rs) + 2))
    empty = [place for place in box if place not in cells]
    return len(groups(empty, around)) - 1


def write_rows(cells: Collection[Axial]) -> str:
    """A shape as text with no margins: rows joined by `/`, with `o` for a cell and `.` for none."""
    qs, rs = zip(*cells, strict=True)
    left, top = min(qs), min(rs)
    rows = [""] * (max(rs) - top + 1)
    for q, r in sorted(cells):
        rows[r - top] = rows[r - top].ljust(q - left, ".") + "o"
    return "/".join(rows)


def read_board(text: str) -> dict[str, Axial]:
    """A Tangle board's cells, named by pattern and in that order. Refuses any other shape."""
    for character in text:
        if character not in "o./":
            raise BadSpec(f"a board is written with o, . and /, not {quoted(character)}")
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
        new_left = max((q for q, _ in cells), default=0) + 2
        qs, rs = zip(*shape, strict=True)
        left, top = min(qs), min(rs)
        cells |= {(q - left + new_left, r - top) for q, r in shape}
    return cells


def _centred(shape: Collection[Axial]) -> list[Axial]:
    mid_q, mid_r = (round(sum(axis) / len(shape)) for axis in zip(*shape, strict=True))
    return [(q - mid_q, r - mid_r) for q, r in shape]


def _place_beside(cells: set[Axial], shape: Collection[Axial]) -> list[Axial]:
    """The shape, moved to where it adds least to the picture's size with clear space round it."""
    too_near = {place for cell in cells for near in around(cell) for place in around(near)}
    xs, ys = zip(*map(center, cells), strict=True)
    corners = [(min(xs), min(ys)), (max(xs), max(ys))]

    def cost(moved: list[Axial]) -> tuple[bool, float, float]:
        leaves_field = max(map(distance, moved)) > FIELD_RADIUS
        across, down = zip(*corners, *map(center, moved), strict=True)
        width_and_height = max(across) - min(across) + max(down) - min(down)
        from_middle = math.hypot(*center(moved[0]))
        # Rounding lets the distance from the middle decide between sizes that are really equal.
        return leaves_field, round(width_and_height, 6), from_middle

    shifts = itertools.product(range(-FIELD_RADIUS, FIELD_RADIUS + 1), repeat=2)
    placings = ([(q + dq, r + dr) for q, r in shape] for dq, dr in shifts)
    return min((moved for moved in placings if too_near.isdisjoint(moved)), key=cost)


def laid_beside(cells: Collection[Axial], shapes: Iterable[Collection[Axial]]) -> set[Axial]:
    """The cells, with each shape added near them but apart.

    If there are no cells, the first shape goes in the middle.
    """
    whole = set(cells)
    for shape in map(_centred, shapes):
        whole.update(_place_beside(whole, shape) if whole else shape)
    return whole
