"""Pieces of picture that several boards and games share.

Lengths are in cells: the centres of two neighbours are one unit apart. A *glyph* is a piece of the
picture for a terminal, and a *pitch* is how many characters wide a cell is there.
"""

import functools
import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from linkboard.core.hexes import Axial, center
from linkboard.core.scene import XY, Disc, Glyph, Label, Path, Scene, Shape, Style, Target
from linkboard.core.view import Board, View

CELL = Style(fill="cell", stroke="line", width=0.035)
SHUT = Style(fill="paper", opacity=0.5)
"""A veil over an empty cell that the mover may not take."""
COORDINATE = Style(fill="muted", role="coordinate")
SYMBOLS = {"black": "X", "white": "O", "green": "G", "blue": "B"}
NAME_SIZE = 0.34
"""As large as three characters can be in a cell. On a phone that is about nine pixels."""
PREVIEW_OPACITY = 0.6
STONE_RADIUS = 0.41

# A row of cells takes one or two lines of a terminal. Each of these is which line, and of how many.
ONLY_LINE = (0, 1)
UPPER_LINE = (0, 2)
LOWER_LINE = (1, 2)

_CENTRE_TO_CORNER = 1 / math.sqrt(3)

# Most of a board is the same from one position to the next, and a server draws every position.
remembered = functools.lru_cache(maxsize=1 << 13)


class Border(NamedTuple):
    """A stretch of a board's edge, and the colour that owns it."""

    points: tuple[XY, ...]
    color: str


class Frame(NamedTuple):
    """A rectangle around a board."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def center(self) -> XY:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def size(self) -> XY:
        return self.right - self.left, self.bottom - self.top

    @property
    def corners(self) -> tuple[XY, XY]:
        """The top left, and the bottom right."""
        return (self.left, self.top), (self.right, self.bottom)

    def grown_by(self, margin: float) -> "Frame":
        """The same rectangle, with each side moved outwards."""
        left, top, right, bottom = self
        return Frame(left - margin, top - margin, right + margin, bottom + margin)


def lettering_for(frame: Frame) -> float:
    """The size of coordinates, which grows with the board so that they can be read on a phone."""
    return min(max(0.36, max(frame.size) / 32), 0.62)


def row_numbers_x(frame: Frame) -> float:
    """Where the rows' numbers are centred, so that two digits keep clear of a border."""
    return frame.left - 0.3 - 0.7 * lettering_for(frame)


def cell_style(number: int | None) -> Style:
    """A plain cell, or one shaded by its number."""
    return Style(fill=f"tone-{number}", stroke="line", width=0.035) if number else CELL


def corner(at: XY, number: int, scale: float = 1.0) -> XY:
    """One of a hexagon's corners, which are numbered clockwise from the upper left."""
    x, y = at
    angle = math.radians(210 + 60 * number)
    radius = scale * _CENTRE_TO_CORNER
    return x + radius * math.cos(angle), y + radius * math.sin(angle)


def edge_facing(at: XY, direction: int) -> tuple[XY, XY]:
    """The two ends of the side of a hexagon that faces one of the `DIRECTIONS`."""
    return corner(at, direction), corner(at, direction + 1)


def between(one: XY, other: XY, share: float) -> XY:
    """The point that lies a `share` of the way from one point to another."""
    (x, y), (to_x, to_y) = one, other
    return x + share * (to_x - x), y + share * (to_y - y)


def touching_pairs(board: Board, cells: Collection[str]) -> list[tuple[str, str]]:
    """Every pair of these cells that touch, each pair once."""
    return [
        (cell, near)
        for cell in cells
        for near in board.neighbours[cell]
        if cell < near and near in cells
    ]


@remembered
def hexagon(at: XY, style: Style, scale: float = 1.0) -> Path:
    """A cell that stands on its point."""
    return Path(tuple(corner(at, number, scale) for number in range(6)), style, closed=True)


def gloss_of(color: str) -> str:
    """The paint of a round stone. Only black and white ones shine."""
    return f"{color}-gloss" if color in ("black", "white") else color


def stone_style(color: str, opacity: float = 1.0) -> Style:
    """How a round stone is painted."""
    return Style(gloss_of(color), f"{color}-edge", width=0.03, opacity=opacity, role="stone")


def faded(shape: Shape, opacity: float) -> Shape:
    """The same shape, with what is under it showing through."""
    return replace(shape, style=replace(shape.style, opacity=opacity))


@remembered
def stone(at: XY, color: str, opacity: float = 1.0) -> Disc:
    """A round stone that fits a cell."""
    return Disc(at, STONE_RADIUS, stone_style(color, opacity))


def last_mark(at: XY, radius: float = 0.13) -> Disc:
    """The dot on a stone of the latest turn."""
    return Disc(at, radius, Style(fill="accent", stroke="white", width=radius / 4, role="last"))


def winning_line(points: Iterable[XY], width: float = 0.14) -> Path:
    """The stroke through a winning path or ring."""
    return Path(tuple(points), Style(stroke="win", width=width, role="win"))


def dash(style: Style) -> Path:
    """A short line, as a sample in a picture's key."""
    return Path(((-0.45, 0), (0.45, 0)), style)


def borders(sides: Iterable[tuple[tuple[XY, ...], str]], width: float) -> list[Shape]:
    """A thick stroke for each `Border`, outlined so that it shows on any page."""
    outline = Style(stroke="outline", width=width * 1.3)
    outlines: list[Shape] = []
    strokes: list[Shape] = []
    for points, color in sides:
        outlines.append(Path(points, outline))
        strokes.append(Path(points, Style(stroke=color, width=width)))
    return outlines + strokes


def borders_around(frame: Frame, colors: tuple[str, str]) -> list[Shape]:
    """The first colour's borders above and below a rectangle, and the other's beside it."""
    left, top, right, bottom = frame.grown_by(0.05)
    # A corner belongs to both colours, so each border stops short of it.
    ends = frame.grown_by(-0.2)
    first_color, second_color = colors
    sides = [
        Border(((ends.left, top), (ends.right, top)), first_color),
        Border(((ends.left, bottom), (ends.right, bottom)), first_color),
        Border(((left, ends.top), (left, ends.bottom)), second_color),
        Border(((right, ends.top), (right, ends.bottom)), second_color),
    ]
    return borders(sides, width=0.24)


@remembered
def cell_name(at: XY, name: str) -> Label:
    """A cell's name, written faintly inside it."""
    return Label(at, name, NAME_SIZE, Style(fill="cell-ink", opacity=0.8))


def add_stones(scene: Scene, places: Mapping[str, Axial], view: View) -> None:
    """Draw the stones, make every cell a target, and preview the mover's stone."""
    scene.shapes += [stone(center(places[cell]), color) for cell, color in view.stones.items()]
    scene.spots = {cell: center(places[cell]) for cell in view.stones}
    scene.targets += [Target(cell, center(place)) for cell, place in places.items()]
    if view.to_move:
        scene.preview.append(stone((0, 0), view.to_move, PREVIEW_OPACITY))


def shut_cells(cells: Iterable[str], view: View) -> list[str]:
    """The empty cells that the mover may not take. A finished game has none."""
    if not view.to_move:
        return []
    taken_or_legal = {*view.stones, *view.legal}
    return [cell for cell in cells if cell not in taken_or_legal]


def legend_of_sides(colors: tuple[str, str]) -> str:
    """Who owns which sides, in words, since a terminal cannot paint them."""
    first, second = (f"{SYMBOLS[color]} is {color.title()}" for color in colors)
    return f"{first}, joining top and bottom. {second}, joining left and right."


def add_win(scene: Scene, centers: Mapping[str, XY], path: Collection[str] = ()) -> None:
    """Draw a line along the winning path, or if there is none a ring on each of the `centers`."""
    if path:
        scene.shapes.append(winning_line(centers[cell] for cell in path))
    else:
        ring = Style(stroke="win", width=0.1, role="win")
        scene.shapes += [Disc(at, STONE_RADIUS, ring) for at in centers.values()]


def add_last_marks(scene: Scene, places: Mapping[str, Axial], view: View) -> None:
    """Mark the latest turn's stones."""
    scene.shapes += [last_mark(center(places[cell])) for cell in view.last]


@remembered
def glyph_at(
    place: Axial,
    text: str,
    paint: str,
    pitch: int,
    line: tuple[int, int] = ONLY_LINE,
    marked: bool = False,
) -> Glyph:
    """Text that is centred on a hexagonal cell."""
    q, r = place
    line_in_row, lines_a_row = line
    middle = pitch * q + (pitch // 2) * r
    return Glyph(r * lines_a_row + line_in_row, middle - len(text) // 2, text, paint, marked)


def symbol_on(cell: str, view: View) -> str:
    """A stone as a letter, in brackets if it is of the latest turn."""
    symbol = SYMBOLS[view.stones[cell]]
    return f"({symbol})" if cell in view.last else symbol


def stone_glyphs(
    places: Mapping[str, Axial], view: View, winning: Collection[str], pitch: int, lines: int = 1
) -> list[Glyph]:
    """The stones as letters. A row takes so many `lines`."""
    top_line = (0, lines)
    glyphs = []
    for cell, color in view.stones.items():
        text = symbol_on(cell, view)
        glyphs.append(glyph_at(places[cell], text, color, pitch, top_line, marked=cell in winning))
    return glyphs
