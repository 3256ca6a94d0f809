"""Pieces of picture that several boards and games share."""

import functools
import math
from collections.abc import Collection, Iterable, Mapping

from linkboard.core.hexes import Axial, center
from linkboard.core.scene import XY, Disc, Glyph, Label, Path, Scene, Shape, Style, Target
from linkboard.core.view import Board, View

CELL = Style("cell", "line", 0.035)
SHUT = Style("paper", opacity=0.5)
COORDINATE = Style("muted")
SYMBOLS = {"black": "X", "white": "O"}
# As large as three characters can be in a cell. On a phone that is about nine pixels.
NAME_SIZE = 0.34

_CORNER = 1 / math.sqrt(3)

# Most of a board is the same from one position to the next, and a server draws every position.
remembered = functools.lru_cache(maxsize=1 << 13)


def corner(at: XY, number: int, scale: float = 1.0) -> XY:
    """A hexagon's corner. The side that faces direction d runs from corner d to corner d + 1."""
    angle = math.radians(210 + 60 * number)
    return at[0] + scale * _CORNER * math.cos(angle), at[1] + scale * _CORNER * math.sin(angle)


def between(one: XY, other: XY, share: float) -> XY:
    """The point that share of the way from one to the other."""
    return one[0] + share * (other[0] - one[0]), one[1] + share * (other[1] - one[1])


def touching_pairs(board: Board, cells: Collection[str]) -> list[tuple[str, str]]:
    """Each two of these cells that touch, once."""
    return [
        (at, near) for at in cells for near in board.neighbours[at] if at < near and near in cells
    ]


@remembered
def hexagon(at: XY, style: Style, scale: float = 1.0) -> Path:
    """A cell that stands on its point."""
    return Path(tuple(corner(at, number, scale) for number in range(6)), style, closed=True)


@remembered
def stone(at: XY, color: str, opacity: float = 1.0) -> Disc:
    """A round stone that fits a cell."""
    return Disc(at, 0.41, Style(f"{color}-gloss", f"{color}-edge", 0.03, opacity, role="stone"))


def last_mark(at: XY, radius: float = 0.13) -> Disc:
    """The dot on a stone of the latest turn."""
    return Disc(at, radius, Style("accent", "white", radius / 4, role="last"))


def winning_line(points: Iterable[XY], width: float = 0.14) -> Path:
    """The stroke through a winning path or ring."""
    return Path(tuple(points), Style(stroke="win", width=width, role="win"))


def dash(style: Style) -> Path:
    """A short line, as a sample in a picture's key."""
    return Path(((-0.45, 0), (0.45, 0)), style)


def borders(sides: Iterable[tuple[tuple[XY, ...], str]], width: float) -> list[Shape]:
    """Thick strokes in the players' colours, outlined so that they show on any page."""
    listed = list(sides)
    outlines = [Path(points, Style(stroke="outline", width=width * 1.3)) for points, _ in listed]
    return [
        *outlines,
        *(Path(points, Style(stroke=color, width=width)) for points, color in listed),
    ]


@remembered
def cell_name(at: XY, name: str) -> Label:
    """A cell's name, quietly, inside it."""
    return Label(at, name, NAME_SIZE, Style("cell-ink", opacity=0.8))


def add_stones(scene: Scene, places: Mapping[str, Axial], view: View) -> None:
    """Draw the stones, make every cell a target, and preview the mover's stone."""
    scene.shapes += [stone(center(places[cell]), color) for cell, color in view.stones.items()]
    scene.spots = {cell: center(places[cell]) for cell in view.stones}
    scene.targets += [Target(cell, center(place)) for cell, place in places.items()]
    if view.to_move:
        scene.preview.append(stone((0, 0), view.to_move, 0.6))


def shut_cells(cells: Iterable[str], view: View) -> list[str]:
    """The empty cells that the mover may not take."""
    known = {*view.stones, *view.legal}
    return [cell for cell in cells if cell not in known] if view.to_move else []


def legend_of_sides(colors: tuple[str, str]) -> str:
    """For a terminal, which cannot paint a board's sides."""
    first, second = (f"{SYMBOLS[color]} is {color.title()}" for color in colors)
    return f"{first}, joining top and bottom. {second}, joining left and right."


def add_win(scene: Scene, centers: Mapping[str, XY], path: Collection[str] = ()) -> None:
    """A line along the winning path, or if there is none a ring on each winning cell."""
    if path:
        scene.shapes.append(winning_line(map(centers.__getitem__, path)))
    else:
        ring = Style(stroke="win", width=0.1, role="win")
        scene.shapes += [Disc(at, 0.41, ring) for at in centers.values()]


def add_last_marks(scene: Scene, places: Mapping[str, Axial], view: View) -> None:
    """Mark the latest turn's stones."""
    scene.shapes += [last_mark(center(places[cell])) for cell in view.last]


@remembered
def glyph_at(
    place: Axial,
    text: str,
    paint: str,
    pitch: int,
    line: tuple[int, int] = (0, 1),
    marked: bool = False,
) -> Glyph:
    """Text centred on a cell `pitch` characters wide. `line` is which of how many lines a row."""
    column = pitch * place[0] + pitch // 2 * place[1] - len(text) // 2
    return Glyph(place[1] * line[1] + line[0], column, text, paint, marked)


def stone_glyphs(
    places: Mapping[str, Axial], view: View, winning: Collection[str], pitch: int, lines: int = 1
) -> list[Glyph]:
    """The stones as letters, with the latest turn's in brackets."""
    glyphs = []
    for cell, color in view.stones.items():
        text = f"({SYMBOLS[color]})" if cell in view.last else SYMBOLS[color]
        glyphs.append(glyph_at(places[cell], text, color, pitch, (0, lines), cell in winning))
    return glyphs
