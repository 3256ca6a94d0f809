"""The square grid."""

import functools
from collections.abc import Iterable

from linkboard.boards import art
from linkboard.boards.geometry import (
    COLUMNS,
    OWNED_SIDES,
    Geometry,
    Permutation,
    Place,
    check_count,
    images_under,
    length_of,
)
from linkboard.core.scene import XY, Box, Glyph, Label, Scene, Style, Target
from linkboard.core.view import View

_AROUND = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
_PITCH = 3


def _turned(turns: int, mirrored: bool, place: Place) -> Place:
    x, y = place[::-1] if mirrored else place
    for _ in range(turns):
        x, y = -y, x
    return x, y


TURNS_OF_A_SQUARE = [functools.partial(_turned, n >> 1, bool(n & 1)) for n in range(8)]


class Squares(Geometry):
    """`a1` is at the bottom left. Lines run in eight directions, whichever of them touch."""

    def __init__(self, width: int, height: int, diagonals: bool = False) -> None:
        self._width, self._height, self._stride = width, height, 1 if diagonals else 2
        self.places = {f"{COLUMNS[x]}{y + 1}": (x, y) for y in range(height) for x in range(width)}
        self.names = names = {place: name for name, place in self.places.items()}
        self.rays = {
            name: [names.get((x + dx, y + dy)) for dx, dy in _AROUND]
            for name, (x, y) in self.places.items()
        }
        rows = [[names[x, y] for x in range(width)] for y in reversed(range(height))]
        left, right = ([row[end] for row in rows] for end in (0, -1))
        self.rows = rows
        self.sides = {"top": rows[0], "right": right, "bottom": rows[-1], "left": left}

    def neighbours(self, cell: str) -> Iterable[str]:
        return filter(None, self.rays[cell][:: self._stride])

    def images(self) -> Iterable[Permutation]:
        return images_under(self.places, TURNS_OF_A_SQUARE)

    def _center(self, cell: str) -> XY:
        x, y = self.places[cell]
        return x, -y

    def _add_borders(self, scene: Scene, colors: tuple[str, str]) -> None:
        left, right, bottom, top = -0.55, self._width - 0.45, 0.55, 0.45 - self._height
        ends = {"top": ((left, top), (right, top)), "bottom": ((left, bottom), (right, bottom))}
        ends |= {"left": ((left, top), (left, bottom)), "right": ((right, top), (right, bottom))}
        owners = zip(OWNED_SIDES, colors, strict=True)
        scene.shapes += art.borders(((ends[at], own) for two, own in owners for at in two), 0.24)
        scene.legend = art.legend_of_sides(colors)

    def _add_margins(self, scene: Scene) -> None:
        for x in range(self._width):
            scene.shapes.append(Label((x, 0.98), COLUMNS[x], 0.36, art.COORDINATE))
            scene.glyphs.append(Glyph(1, _PITCH * x, COLUMNS[x], "muted"))
        for y in range(self._height):
            scene.shapes.append(Label((-0.98, -y), str(y + 1), 0.36, art.COORDINATE))
            scene.glyphs.append(Glyph(-y, -4, f"{y + 1:>2}", "muted"))
        scene.frame([(-0.55, 0.55), (self._width - 1, 1 - self._height)], 0.8)

    def _add_cell(self, scene: Scene, cell: str, view: View, is_shut: bool) -> None:
        at, number, color = self._center(cell), self.numbers.get(cell), view.stones.get(cell)
        style = Style(f"tone-{number}", "line", 0.035) if number else art.CELL
        scene.shapes += [Box(at, (1, 1), style), *[Box(at, (1, 1), art.SHUT)] * is_shut]
        scene.targets.append(Target(cell, at))
        if number and not color:
            scene.shapes.append(Label(at, str(number), 0.44, Style("cell-ink"), True))
        text = art.SYMBOLS[color] if color else str(number or ".")
        text = f"({text})" if cell in view.last else f" {text} "
        row, column = int(at[1]), _PITCH * int(at[0]) - 1
        scene.glyphs.append(Glyph(row, column, text, color or "muted", cell in view.winning))

    def draw(self, view: View, colors: tuple[str, str]) -> Scene:
        scene, shut = Scene(reach=0.71), set(art.shut_cells(self.places, view))
        if self.owned:
            self._add_borders(scene, colors)
        self._add_margins(scene)
        for cell in self.places:
            self._add_cell(scene, cell, view, cell in shut)
        scene.spots = {cell: self._center(cell) for cell in view.stones}
        scene.shapes += [art.stone(scene.spots[at], color) for at, color in view.stones.items()]
        path = self.winning_path(view, colors)
        art.add_win(scene, {cell: self._center(cell) for cell in path or view.winning}, path)
        scene.shapes += [art.last_mark(self._center(cell)) for cell in view.last]
        if view.to_move:
            scene.preview.append(art.stone((0, 0), view.to_move, 0.6))
        return scene


def square(
    size: int, height: int | None = None, *, diagonals: bool = False, owned: bool = False
) -> Squares:
    """A grid `size` cells wide. `a1` is at the bottom left, and letters are columns.

    Cells touch along their edges, and with `diagonals` at their corners too. The sides are top,
    right, bottom and left. If they are `owned`, the first colour has the top and the bottom.
    """
    width = length_of("a square's size", size, 2, 26)
    height = length_of("a square's height", width if height is None else height, 2, 26)
    check_count(width * height)
    board = Squares(width, height, diagonals)
    board.owned = owned
    return board
