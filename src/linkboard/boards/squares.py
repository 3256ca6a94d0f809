"""The square grid."""

import functools
from collections.abc import Iterable

from linkboard.boards import art
from linkboard.boards.geometry import (
    COLUMNS,
    Geometry,
    Permutation,
    Place,
    check_count,
    four_sides,
    images_under,
    length_of,
)
from linkboard.core.scene import XY, Box, Glyph, Label, Scene, Style, Target
from linkboard.core.view import View

# The eight directions, clockwise from the north. Every second one is a diagonal.
_DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
# How many characters wide a cell is on a terminal.
_PITCH = 3
_CELL_SIZE = (1, 1)
# A click anywhere in a cell is within this distance of its centre.
_HALF_DIAGONAL = 0.71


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

    def _add_borders(self, scene: Scene, colors: tuple[str, str]) -> None:
        left, right = -0.55, self._width - 0.45
        bottom, top = 0.55, 0.45 - self._height
        first_color, second_color = colors
        borders = [
            art.Border(((left, top), (right, top)), first_color),
            art.Border(((left, bottom), (right, bottom)), first_color),
            art.Border(((left, top), (left, bottom)), second_color),
            art.Border(((right, top), (right, bottom)), second_color),
        ]
        scene.shapes += art.borders(borders, width=0.24)
        scene.legend = art.legend_of_sides(colors)

    def _add_margins(self, scene: Scene) -> None:
        # The lettering grows with the board, so that it can be read on a phone.
        size = min(max(0.36, max(self._width, self._height) / 32), 0.52)
        for x in range(self._width):
            scene.shapes.append(Label((x, 1.0), COLUMNS[x], size, art.COORDINATE))
            scene.glyphs.append(Glyph(row=1, column=_PITCH * x, text=COLUMNS[x], paint="muted"))
        for y in range(self._height):
            scene.shapes.append(Label((-1.02, -y), str(y + 1), size, art.COORDINATE))
            scene.glyphs.append(Glyph(row=-y, column=-4, text=f"{y + 1:>2}", paint="muted"))
        scene.frame([(-0.55, 0.55), (self._width - 1, 1 - self._height)], margin=0.8)

    def _add_cell(self, scene: Scene, cell: str, view: View, *, is_shut: bool) -> None:
        at = self._center(cell)
        number = self.numbers.get(cell)
        scene.shapes.append(Box(at, _CELL_SIZE, art.cell_style(number)))
        if is_shut:
            scene.shapes.append(Box(at, _CELL_SIZE, art.SHUT))
        if number and cell not in view.stones:
            scene.shapes.append(Label(at, str(number), 0.44, Style(fill="cell-ink"), bold=True))
        scene.targets.append(Target(cell, at))

    def _glyph(self, cell: str, view: View) -> Glyph:
        x, y = self.places[cell]
        color = view.stones.get(cell)
        symbol = art.SYMBOLS[color] if color else str(self.numbers.get(cell) or ".")
        text = f"({symbol})" if cell in view.last else f" {symbol} "
        return Glyph(-y, _PITCH * x - 1, text, color or "muted", marked=cell in view.winning)

    def draw(self, view: View, colors: tuple[str, str]) -> Scene:
        scene = Scene(reach=_HALF_DIAGONAL)
        if self.owned:
            self._add_borders(scene, colors)
        self._add_margins(scene)
        shut = set(art.shut_cells(self.places, view))
        for cell in self.places:
            self._add_cell(scene, cell, view, is_shut=cell in shut)
            scene.glyphs.append(self._glyph(cell, view))
        for cell, color in view.stones.items():
            scene.spots[cell] = self._center(cell)
            scene.shapes.append(art.stone(self._center(cell), color))

        path = self.winning_path(view, colors)
        marked = path or view.winning
        art.add_win(scene, {cell: self._center(cell) for cell in marked}, path)
        scene.shapes += [art.last_mark(self._center(cell)) for cell in view.last]
        if view.to_move:
            scene.preview.append(art.stone((0, 0), view.to_move, art.PREVIEW_OPACITY))
        return scene


def square(
    size: int, height: int | None = None, *, diagonals: bool = False, owned: bool = False
) -> Squares:
    """A grid `size` cells wide. `a1` is at the bottom left, and letters are columns.

    Cells touch along their edges, and with `diagonals` at their corners too. The sides are top,
    right, bottom and left. If they are `owned`, the first colour has the top and the bottom.
    """
    width = length_of("a square's size", size, least=2, most=26)
    height = length_of("a square's height", width if height is None else height, least=2, most=26)
    check_count(width * height)
    board = Squares(width, height, diagonals)
    board.owned = owned
    return board
