"""Flat boards of hexagons: the rhombus, the triangle, the hexagon and any other set."""

import functools
import textwrap
from collections.abc import Iterable, Mapping, Sequence

from linkboard.boards import art
from linkboard.boards.geometry import (
    COLUMNS,
    Geometry,
    Permutation,
    check_count,
    images_under,
    length_of,
)
from linkboard.core.errors import BadRules, quoted
from linkboard.core.hexes import Axial, around, center, centered_rows, rows_of
from linkboard.core.scene import XY, Disc, Label, Scene, Shape, Style, Target
from linkboard.core.view import View

PITCH, NUMBERED_PITCH = 4, 6
_WIDEST = 52
# A sprawling board's cells are small on a phone. Names of two digits are short enough to be large.
_DIGITS_SIZE = 0.48
_GAP = Style(stroke="outline", width=0.025, dashed=True, role="gap")


def _turned(turns: int, mirrored: bool, place: Axial) -> Axial:
    q, r = place[::-1] if mirrored else place
    for _ in range(turns):
        q, r = -r, q + r
    return q, r


@art.remembered
def _lettering(cell: str, place: Axial, number: int, shut: bool) -> tuple[Label, Label]:
    (x, y), ink = center(place), Style("cell-ink", opacity=0.4 if shut else 1)
    name = Style("cell-ink", opacity=0.3 if shut else 0.85, role="name")
    size = _DIGITS_SIZE if cell.isdigit() else art.NAME_SIZE
    return Label((x, y - 0.23), str(number), 0.44, ink, True), Label(
        (x, y + 0.19), cell, size, name
    )


@art.remembered
def _borders(places: tuple[Axial, ...], colors: tuple[str, str]) -> tuple[Shape, ...]:
    sides: list[tuple[tuple[XY, ...], str]] = []
    width, height = places[-1][0] + 1, places[-1][1] + 1
    for place in places:
        for direction, (q, r) in enumerate(around(place)):
            if not (0 <= q < width and 0 <= r < height):
                edge = tuple(art.corner(center(place), direction + end) for end in (0, 1))
                sides.append((edge, colors[0 <= r < height]))
    return tuple(art.borders(sides, 0.32))


class Hexagons(Geometry):
    """Any named places. With `has_margins`, the names are letters above and numbers beside."""

    def __init__(
        self,
        places: Mapping[str, Axial],
        sides: Mapping[str, Sequence[str]] | None = None,
        has_margins: bool = False,
    ) -> None:
        check_count(len(places))
        names = {place: name for name, place in places.items()}
        self.places, self.sides, self._has_margins = places, sides or {}, has_margins
        self.rays = {name: [names.get(near) for near in around(at)] for name, at in places.items()}
        self.rows = rows_of(places) if sides else ()

    def images(self) -> Iterable[Permutation]:
        moves = (functools.partial(_turned, n >> 1, bool(n & 1)) for n in range(12))
        return images_under(self.places, moves)

    def numbered_part(self) -> "Hexagons":
        """The board without its cells that are numbered 0. The others keep their names."""
        places = {cell: place for cell, place in self.places.items() if self.numbers[cell]}
        sides = {name: [at for at in side if at in places] for name, side in self.sides.items()}
        part = Hexagons(places, sides)
        part.numbers = {cell: self.numbers[cell] for cell in places}
        return part

    def add_gaps(self, scene: Scene) -> None:
        """Outline each cell that is numbered 0, and let it be clicked."""
        gaps = {cell: center(at) for cell, at in self.places.items() if not self.numbers[cell]}
        scene.shapes[:0] = [art.hexagon(at, _GAP, 0.88) for at in gaps.values()]
        scene.targets += [Target(cell, at) for cell, at in gaps.items()]
        scene.frame(map(center, self.places.values()), 0.7)

    def add_numbered_cells(self, scene: Scene, view: View, is_limited: bool) -> None:
        """Cells shaded by number. If the choice `is_limited`, those that are shut fade."""
        scene.legend += " An empty cell shows its number, in [ ] if it is open, over its name."
        for cell, place in self.places.items():
            at, number, empty = center(place), self.numbers[cell], cell not in view.stones
            shut = is_limited and empty and cell not in view.legal
            scene.shapes.append(art.hexagon(at, Style(f"tone-{number}", "line", 0.035)))
            if shut:
                scene.shapes.append(art.hexagon(at, art.SHUT))
            if is_limited and empty and not shut:
                scene.shapes.append(Disc(at, 0.46, Style("open", "open-ink", 0.045, role="open")))
            if empty:
                scene.shapes += _lettering(cell, place, number, shut)
                mark = f"[{number}]" if cell in view.legal else f" {number} "
                paint = "muted" if shut else "ink"
                scene.glyphs.append(art.glyph_at(place, mark, paint, NUMBERED_PITCH, (0, 2)))
                scene.glyphs.append(art.glyph_at(place, cell, "muted", NUMBERED_PITCH, (1, 2)))

    def _add_plain_cells(self, scene: Scene, view: View) -> None:
        shut = art.shut_cells(self.places, view)
        scene.shapes += [art.hexagon(center(place), art.CELL) for place in self.places.values()]
        scene.shapes += [art.hexagon(center(self.places[cell]), art.SHUT) for cell in shut]
        for cell, place in self.places.items():
            if cell not in view.stones and not self._has_margins:
                scene.shapes.append(art.cell_name(center(place), cell))
            if cell not in view.stones:
                text = "." if self._has_margins else cell
                scene.glyphs.append(art.glyph_at(place, text, "muted", PITCH))
        if self._has_margins:
            self._add_margins(scene)

    def _add_margins(self, scene: Scene) -> None:
        width, height = len(self.rows[0]), len(self.rows)
        for index in range(max(width, height)):
            marks = [((index, -1), COLUMNS[index])] * (index < width)
            for place, text in marks + [((-1, index), str(index + 1))] * (index < height):
                x, y = center(place)
                at = (x - 0.1, y - 0.15) if place[1] < 0 else (x - 0.1, y)
                scene.shapes.append(Label(at, text, 0.36, art.COORDINATE))
                scene.glyphs.append(art.glyph_at(place, text, "muted", PITCH))

    def draw(self, view: View, colors: tuple[str, str]) -> Scene:
        scene, places = Scene(), self.places
        if self.owned:
            scene.legend = art.legend_of_sides(colors)
            scene.shapes += _borders(tuple(places.values()), colors)
        if self.numbers:
            self.add_numbered_cells(scene, view, bool(art.shut_cells(places, view)))
        else:
            self._add_plain_cells(scene, view)
        art.add_stones(scene, places, view)
        path = self.winning_path(view, colors)
        art.add_win(scene, {cell: center(places[cell]) for cell in path or view.winning}, path)
        art.add_last_marks(scene, places, view)
        if self._has_margins:
            scene.frame([(-0.35, -0.25), *map(center, places.values())], 1.1)
        else:
            scene.frame(map(center, places.values()), 0.7)
        pitch, lines = (NUMBERED_PITCH, 2) if self.numbers else (PITCH, 1)
        scene.glyphs += art.stone_glyphs(places, view, path or view.winning, pitch, lines)
        return scene


def _by_column_and_row(places: Iterable[Axial]) -> dict[str, Axial]:
    return {f"{COLUMNS[q]}{r + 1}": (q, r) for q, r in sorted(places, key=lambda at: at[::-1])}


def rhombus(size: int, height: int | None = None, *, owned: bool = False) -> Hexagons:
    """The board of Hex, `size` cells wide. `a1` is at the top left, and letters are columns.

    Its sides are top, right, bottom and left. If they are `owned`, the first colour has the top
    and the bottom, and the picture shows it.
    """
    width = length_of("a rhombus's size", size, 2, 26)
    height = length_of("a rhombus's height", width if height is None else height, 2, 26)
    places = _by_column_and_row((q, r) for q in range(width) for r in range(height))
    rows = rows_of(places)
    left, right = ([row[end] for row in rows] for end in (0, -1))
    sides = {"top": rows[0], "right": right, "bottom": rows[-1], "left": left}
    board = Hexagons(places, sides, has_margins=True)
    board.owned = owned
    return board


def triangle(size: int) -> Hexagons:
    """The board of Y, point down, named as a rhombus is. Its sides are top, right and left."""
    size = length_of("a triangle's size", size, 2, 26)
    places = _by_column_and_row((q, r) for q in range(size) for r in range(size - q))
    rows = rows_of(places)
    left, right = ([row[end] for row in rows] for end in (0, -1))
    return Hexagons(places, {"top": rows[0], "right": right, "left": left}, has_margins=True)


def hexagon(size: int) -> Hexagons:
    """A hexagon with `size` cells a side. A cell is its row's letter, from below, and its place.

    Its sides are top, upper-right, lower-right, bottom, lower-left and upper-left.
    """
    size = length_of("a hexagon's size", size, 2, 11)
    places = centered_rows([2 * size - 1 - abs(row) for row in range(1 - size, size)])
    rows = rows_of(places)
    left, right = ([row[end] for row in rows] for end in (0, -1))
    sides = {"top": rows[0], "upper-right": right[:size], "lower-right": right[size - 1 :]}
    sides |= {"bottom": rows[-1], "lower-left": left[size - 1 :], "upper-left": left[:size]}
    return Hexagons(places, sides)


def _places_in(drawing: str) -> list[Axial]:
    if stray := next((mark for mark in drawing if mark not in "o." and not mark.isspace()), None):
        raise BadRules(f"a board is drawn with o for a cell and . for none, not {quoted(stray)}")
    lines = enumerate(textwrap.dedent(drawing).splitlines())
    marks = [(x, r) for r, line in lines for x, mark in enumerate(line) if mark == "o"]
    if len({(x - r) % 2 for x, r in marks}) > 1:
        raise BadRules(
            "in a drawing, cells are two characters apart, and each row is offset by one"
        )
    return [((x - r) // 2, r) for x, r in marks]


def hexagons(cells: str | Iterable[Axial]) -> Hexagons:
    """Any set of hexagons, named as a rhombus is. It has a rim, but no sides.

    Draw it, with `o` for a cell and each row offset by one character. Or list each cell's
    `(q, r)`, where q grows to the east and r to the south-east.
    """
    places = set(_places_in(cells) if isinstance(cells, str) else cells)
    check_count(len(places))
    left, top = (min(axis) for axis in zip(*places, strict=True))
    shifted = [(q - left, r - top) for q, r in places]
    length_of("a board's breadth", 1 + max(map(max, shifted)), 1, _WIDEST)
    return Hexagons(_by_column_and_row(shifted))
