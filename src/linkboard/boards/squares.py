"""The square grid, with stones in its squares or on its intersections."""

import functools
from collections.abc import Collection, Iterable
from dataclasses import replace

from linkboard.boards import art
from linkboard.boards.geometry import (
    COLUMNS,
    Geometry,
    Permutation,
    Place,
    four_sides,
    images_under,
    length_of,
)
from linkboard.core.scene import XY, Box, Glyph, Label, Path, Scene, Style, Target
from linkboard.core.view import View

# The eight directions, clockwise from the north. Every second one is a diagonal.
_DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
# How many characters wide a cell is on a terminal.
_PITCH = 3
_CELL_SIZE = (1, 1)
# A click anywhere in a cell is within this distance of its centre.
_HALF_DIAGONAL = 0.71
_LINE = Style(stroke="line", width=0.045)
# A point that the mover may not take has a small cross, which reaches this far each way.
_CROSS = 0.13
_SHUT = Style(stroke="outline", width=0.04, opacity=0.7)
_NUMBER = Style(fill="cell-ink")


def _turned(place: Place, *, turns: int, mirrored: bool) -> Place:
    x, y = place
    if mirrored:
        x, y = y, x
    for _ in range(turns):
        x, y = -y, x
    return x, y


TURNS_OF_A_SQUARE = [
    functools.partial(_turned, turns=turns, mirrored=mirrored)
    for turns in range(4)
    for mirrored in (False, True)
]
"""The eight turns and reflections about the origin."""


class Squares(Geometry):
    """A grid with `a1` at the bottom left.

    Its `rays` always run in eight directions. Diagonal neighbours touch only with `diagonals`.
    """

    def __init__(self, width: int, height: int, diagonals: bool = False) -> None:
        self._width, self._height = width, height
        self._has_diagonals = diagonals
        self.places = {f"{COLUMNS[x]}{y + 1}": (x, y) for y in range(height) for x in range(width)}
        self.names = {place: name for name, place in self.places.items()}
        self.rays = {
            name: [self.names.get((x + dx, y + dy)) for dx, dy in _DIRECTIONS]
            for name, (x, y) in self.places.items()
        }
        self.rows = [[self.names[x, y] for x in range(width)] for y in reversed(range(height))]
        self.sides = four_sides(self.rows)

    def neighbours(self, cell: str) -> Iterable[str]:
        rays = self.rays[cell] if self._has_diagonals else self.rays[cell][::2]
        return [near for near in rays if near is not None]

    def images(self) -> Iterable[Permutation]:
        return images_under(self.places, TURNS_OF_A_SQUARE)

    def _center(self, cell: str) -> XY:
        x, y = self.places[cell]
        return x, -y

    @property
    def _frame(self) -> art.Frame:
        """The board's edge."""
        return art.Frame(0, 1 - self._height, self._width - 1, 0).grown_by(0.5)

    def _add_margins(self, scene: Scene) -> None:
        frame = self._frame
        size = art.lettering_for(frame)
        numbers_x = art.row_numbers_x(frame)
        for x in range(self._width):
            scene.shapes.append(Label((x, frame.bottom + 0.5), COLUMNS[x], size, art.COORDINATE))
            scene.glyphs.append(Glyph(row=1, column=_PITCH * x, text=COLUMNS[x], paint="muted"))
        for y in range(self._height):
            scene.shapes.append(Label((numbers_x, -y), str(y + 1), size, art.COORDINATE))
            scene.glyphs.append(Glyph(row=-y, column=-4, text=f"{y + 1:>2}", paint="muted"))
        lettered = (numbers_x - 0.45 * size, frame.bottom + 0.55)
        scene.frame([lettered, *frame.corners], margin=0.3)

    def _add_cells(self, scene: Scene, shut: Collection[str]) -> None:
        for cell in self.places:
            at = self._center(cell)
            scene.shapes.append(Box(at, _CELL_SIZE, art.cell_style(self.numbers.get(cell))))
            if cell in shut:
                scene.shapes.append(Box(at, _CELL_SIZE, art.SHUT))

    def glyph_on(self, cell: str, text: str) -> Glyph:
        x, y = self.places[cell]
        return Glyph(-y, _PITCH * x - 1, text.center(_PITCH), "ink")

    def _glyph(self, cell: str, view: View) -> Glyph:
        color = view.stones.get(cell)
        text = art.symbol_on(cell, view) if color else str(self.numbers.get(cell) or ".")
        return replace(
            self.glyph_on(cell, text), paint=color or "muted", marked=cell in view.winning
        )

    def draw(self, view: View, colors: tuple[str, str]) -> Scene:
        scene = self.new_scene(colors)
        scene.reach = _HALF_DIAGONAL
        if self.owned:
            scene.shapes += art.borders_around(self._frame, colors)
        self._add_margins(scene)
        self._add_cells(scene, set(art.shut_cells(self.places, view)))
        for cell in self.places:
            at = self._center(cell)
            scene.targets.append(Target(cell, at))
            scene.glyphs.append(self._glyph(cell, view))
            if self.numbers and cell not in view.stones:
                scene.shapes.append(Label(at, str(self.numbers[cell]), 0.44, _NUMBER, bold=True))
        for cell, color in view.stones.items():
            scene.spots[cell] = self._center(cell)
            scene.shapes.append(art.stone(self._center(cell), color))
        self.add_latest(scene, view, colors, self._center)
        return scene


def _cross(at: XY) -> list[Path]:
    x, y = at
    rises = (_CROSS, -_CROSS)
    return [Path(((x - _CROSS, y + rise), (x + _CROSS, y - rise)), _SHUT) for rise in rises]


class Intersections(Squares):
    """The same cells, drawn as the crossings of lines."""

    margin = 0
    """How many squares the lines run on for, beyond the outermost cells."""

    @property
    def _frame(self) -> art.Frame:
        return super()._frame.grown_by(self.margin - 0.5 if self.margin else 0.1)

    def _add_cells(self, scene: Scene, shut: Collection[str]) -> None:
        scene.shapes.append(Box(self._frame.center, self._frame.size, art.CELL))
        lines = art.Frame(0, 1 - self._height, self._width - 1, 0).grown_by(self.margin)
        for x in range(-self.margin, self._width + self.margin):
            scene.shapes.append(Path(((x, lines.top), (x, lines.bottom)), _LINE))
        for y in range(-self.margin, self._height + self.margin):
            scene.shapes.append(Path(((lines.left, -y), (lines.right, -y)), _LINE))
        for cell in sorted(shut):
            scene.shapes += _cross(self._center(cell))


def _measures(size: int, height: int | None) -> tuple[int, int]:
    width = length_of("a square's size", size, least=2, most=26)
    height = length_of("a square's height", width if height is None else height, least=2, most=26)
    return width, height


def square(
    size: int, height: int | None = None, *, diagonals: bool = False, owned: bool = False
) -> Squares:
    """A grid `size` cells wide. `a1` is at the bottom left, and letters are columns.

    Cells touch along their edges, and with `diagonals` at their corners too. The sides are top,
    right, bottom and left. If they are `owned`, the first colour has the top and the bottom.
    """
    board = Squares(*_measures(size, height), diagonals)
    board.owned = owned
    return board


def grid(
    size: int,
    height: int | None = None,
    *,
    diagonals: bool = False,
    owned: bool = False,
    margin: int = 0,
) -> Intersections:
    """The cells of `square`, drawn as in Go. The lines go on for `margin` squares beyond them."""
    board = Intersections(*_measures(size, height), diagonals)
    board.owned = owned
    board.margin = length_of("a grid's margin", margin, least=0, most=2)
    return board
