"""Adds a designer's marks, and the arrow of a move, to the picture that a board has drawn.

A terminal cannot draw most marks, so they are listed in the picture's legend.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeGuard

from linkboard.boards import art
from linkboard.boards.geometry import Geometry
from linkboard.core import marks
from linkboard.core.errors import quoted
from linkboard.core.marks import SHAPES, Line, Mark, Point, Stones
from linkboard.core.scene import XY, Box, Disc, Label, Path, Scene, Shape, Style
from linkboard.core.text import visible
from linkboard.core.view import View

_LONGEST_LABEL = 3
_LARGEST_STONE = 5
_FURTHEST_OFFSET = 60
_NEARLY = 0.999
_LINE_WIDTH = 0.15
_DASHED_WIDTH = 0.07
_SEAM = 0.08
"""A square or a hexagon is this much narrower than its cells, so that neighbours stay apart."""
_ARROW = Style(stroke="accent", width=0.11, opacity=0.85, role="arrow")
_ARROW_HEAD = 0.3
_NEUTRAL_SYMBOL = "#"


def checked(mark: object, cell_count: int) -> Mark:
    """The mark as it will be drawn. One that cannot be drawn fails an assertion, as rules do."""

    def check_cell(cell: object) -> None:
        is_cell = isinstance(cell, int) and 0 <= cell < cell_count
        assert is_cell, f"a mark is on {quoted(cell)}, which is not a cell"

    def check_point(point: Point) -> None:
        cell, *offsets = point if isinstance(point, tuple) else (point, 0, 0)
        check_cell(cell)
        is_near = len(offsets) == 2 and all(abs(by) <= _FURTHEST_OFFSET for by in offsets)
        assert is_near, f"a line ends at a cell, or at (cell, right, up) within {_FURTHEST_OFFSET}"

    assert isinstance(mark, Mark), "marks yields rules.Stones, rules.Line and rules.Label"
    if isinstance(mark, marks.Label):
        check_cell(mark.cell)
        text = visible(str(mark.text))
        assert len(text) <= _LONGEST_LABEL, f"a label has at most {_LONGEST_LABEL} characters"
        return replace(mark, text=text)
    assert mark.color in (0, 1, None), f"a mark's colour is 0, 1 or None, not {quoted(mark.color)}"
    if isinstance(mark, Line):
        check_point(mark.start)
        check_point(mark.end)
        return mark
    assert mark.shape in SHAPES, f"a shape is one of {', '.join(SHAPES)}, not {quoted(mark.shape)}"
    assert 0 < mark.size <= _LARGEST_STONE, f"a stone's size is above 0, and up to {_LARGEST_STONE}"
    cells = list(mark.cells) if isinstance(mark.cells, Iterable) else [mark.cells]
    for cell in cells:
        check_cell(cell)
    return replace(mark, cells=tuple(sorted(cells)))


def _centers_in(scene: Scene) -> dict[str, XY]:
    """Where each cell in sight lies. If it is drawn twice, its own place comes last."""
    return {target.step: target.center for target in scene.targets} | scene.spots


def _insert_under(scene: Scene, roles: Sequence[str], shapes: list[Shape]) -> None:
    """Add shapes just under the first one that has any of these roles, or else on top."""
    above = (index for index, shape in enumerate(scene.shapes) if shape.style.role in roles)
    index = next(above, len(scene.shapes))
    scene.shapes[index:index] = shapes


def _is_stone(shape: Shape) -> TypeGuard[Disc]:
    return isinstance(shape, Disc) and shape.style.role == "stone"


def _piece(at: XY, color: str | None, width: float, shape: str) -> list[Shape]:
    """One stone. A neutral one has a ring and a blue one a diamond, since shades can look alike."""
    style = art.stone_style(color or "neutral")
    body: Shape = Disc(at, art.STONE_RADIUS * width, style)
    if shape != "round":
        style = replace(style, fill=color or "neutral")
    side = width - _SEAM
    if shape == "square":
        body = Box(at, (side, side), style, rounding=0.1)
    elif shape == "hexagon":
        body = art.hexagon(at, style, scale=side)
    emblem = Style(stroke="white", width=0.06 * width)
    radius = 0.22 * width
    if color == "blue":
        x, y = at
        corners = ((x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius))
        return [body, Path(corners, emblem, closed=True)]
    return [body] if color else [body, Disc(at, radius, emblem)]


class _Marker:
    """Adds the marks of one position to its scene."""

    def __init__(self, scene: Scene, view: View, geometry: Geometry, colors: Sequence[str]) -> None:
        self._scene = scene
        self._view = view
        self._geometry = geometry
        self._names = list(geometry.places)
        self._colors = dict(enumerate(colors))
        self._centers = _centers_in(scene)
        self._stones = {shape.center for shape in scene.shapes if _is_stone(shape)}
        self._outlines: list[Shape] = []
        self._lines: list[Shape] = []
        self._pieces: dict[XY, list[Shape]] = {}
        self._labels: list[Shape] = []
        self._listed: defaultdict[str, list[str]] = defaultdict(list)

    def _color_of(self, mark: Stones | Line) -> str | None:
        return None if mark.color is None else self._colors[mark.color]

    def _write(self, cell: str, text: str) -> bool:
        """Put text on a cell in the terminal's picture, and say whether this board can."""
        glyph = self._geometry.glyph_on(cell, text)
        if glyph:
            self._scene.glyphs.append(glyph)
        return glyph is not None

    def add_stones(self, mark: Stones) -> None:
        assert isinstance(mark.cells, tuple)
        scene = self._scene
        color = self._color_of(mark)
        cells = [self._names[cell] for cell in mark.cells]
        for cell in cells:
            if at := self._centers.get(cell):
                self._pieces[at] = _piece(at, color, mark.size * scene.cell_width, mark.shape)
        # An area shows its colour with no stone.
        drawn = {
            cell for cell in self._view.cells_of(color) if scene.spots.get(cell) in self._stones
        }
        if color and drawn <= set(cells) <= set(self._view.cells_of(color)):
            # This is simply how the colour's stones look.
            if scene.preview and color == self._view.to_move:
                body, *_ = _piece((0, 0), color, mark.size * scene.cell_width, mark.shape)
                scene.preview = [art.faded(body, art.PREVIEW_OPACITY)]
            return
        kind = f"{color.title()}'s" if color else "Neutral"
        if mark.size != 1:
            kind += " large" if mark.size > 1 else " small"
        if mark.shape != "round":
            kind += f" {mark.shape}"
        kind += " stones"
        if not color and cells:
            if all(symbol.meaning != kind for symbol in scene.key):
                scene.explain(kind, *_piece((0, 0), None, min(mark.size, 1), mark.shape))
            written = [self._write(cell, _NEUTRAL_SYMBOL) for cell in cells]
            if all(written):
                kind += f", shown as {_NEUTRAL_SYMBOL}"
        self._listed[kind] += cells

    def _end_of_line(self, point: Point) -> tuple[str, XY | None]:
        """The cell nearest to one end of a line, and where that end is if it is in sight."""
        number, right, up = point if isinstance(point, tuple) else (point, 0, 0)
        cell = self._names[number]
        if cell not in self._centers:
            return cell, None
        x, y = self._centers[cell]
        width = self._scene.cell_width
        if right or up:
            # A point that is half way between two cells takes the name of the nearer to its own.
            nearly = (x + _NEARLY * right * width, y - _NEARLY * up * width)
            cell = min(self._centers, key=lambda other: math.dist(self._centers[other], nearly))
        return cell, (x + right * width, y - up * width)

    def add_line(self, mark: Line) -> None:
        color = self._color_of(mark)
        start_name, start = self._end_of_line(mark.start)
        end_name, end = self._end_of_line(mark.end)
        kind = "dashed lines" if mark.dashed else "lines"
        whose = f"{color.title()}'s" if color else "Neutral"
        self._listed[f"{whose} {kind}"].append(f"{start_name}-{end_name}")
        if start is None or end is None:
            return
        width = (_DASHED_WIDTH if mark.dashed else _LINE_WIDTH) * self._scene.cell_width
        style = Style(stroke=color or "muted", width=width, dashed=mark.dashed, role="line")
        self._lines.append(Path((start, end), style))
        if color == "white":
            # White alone would not show on a pale board, or on paper.
            outline = Style(stroke="white-edge", width=width + 0.06)
            self._outlines.append(Path((start, end), outline))

    def add_label(self, mark: marks.Label) -> None:
        cell = self._names[mark.cell]
        text = str(mark.text)
        color = self._view.stones.get(cell)
        if color or not self._write(cell, text):
            self._listed["Labels"].append(f"{cell}={text}")
        if printed := self._printed_number(cell):
            self._labels.append(replace(printed, text=text))
        elif at := self._centers.get(cell):
            ink = Style(fill="ink" if color in (None, "white") else "white", role="label")
            size = (0.5 if len(text) < _LONGEST_LABEL else 0.36) * self._scene.cell_width
            self._labels.append(Label(at, text, size, ink, bold=True))

    def _printed_number(self, cell: str) -> Label | None:
        """The number on an empty cell. A label takes its place, and leaves the name beside it."""
        number = self._geometry.numbers.get(cell)
        if number is None or cell not in self._centers:
            return None
        for shape in self._scene.shapes:
            if not isinstance(shape, Label) or shape.text != str(number):
                continue
            if math.dist(shape.center, self._centers[cell]) < art.STONE_RADIUS:
                return shape
        return None

    def _is_covered(self, shape: Shape, labelled: set[XY]) -> bool:
        """Whether a mark takes the place of a shape: a stone, or the text in a cell."""
        if _is_stone(shape):
            return shape.center in self._pieces
        is_text = isinstance(shape, Label) or shape.style.role == "last"
        return is_text and not isinstance(shape, Path) and shape.center in labelled

    def finish(self) -> None:
        scene = self._scene
        labelled = {label.center for label in self._labels if isinstance(label, Label)}
        scene.shapes = [shape for shape in scene.shapes if not self._is_covered(shape, labelled)]
        pieces = [shape for piece in self._pieces.values() for shape in piece]
        _insert_under(scene, ("stone", "win", "last"), self._outlines + self._lines)
        _insert_under(scene, ("win", "last"), pieces)
        scene.shapes += self._labels
        for kind, items in self._listed.items():
            if items:
                scene.legend += f"\n{kind}: {' '.join(dict.fromkeys(items))}"


def add_marks(scene: Scene, view: View, geometry: Geometry, colors: Sequence[str]) -> None:
    """Draw the view's marks, each of which has been `checked`."""
    marker = _Marker(scene, view, geometry, colors)
    for mark in view.marks:
        match mark:
            case Stones():
                marker.add_stones(mark)
            case Line():
                marker.add_line(mark)
            case marks.Label():
                marker.add_label(mark)
    marker.finish()


def add_arrow(scene: Scene, geometry: Geometry, start: str, end: str) -> None:
    """Point from the cell that a stone has left to the rim of that stone."""
    glyph = geometry.glyph_on(start, "( )")
    # The same turn may have put another stone there.
    if glyph and start not in scene.spots:
        scene.glyphs.append(glyph)
    centers = _centers_in(scene)
    if start not in centers or end not in centers:
        return
    tail = centers[start]
    length = math.dist(tail, centers[end])
    tip = art.between(tail, centers[end], 1 - art.STONE_RADIUS * scene.cell_width / length)
    tip_x, tip_y = tip
    backwards = math.atan2(tail[1] - tip_y, tail[0] - tip_x)
    left, right = (
        (tip_x + _ARROW_HEAD * math.cos(angle), tip_y + _ARROW_HEAD * math.sin(angle))
        for angle in (backwards - math.pi / 6, backwards + math.pi / 6)
    )
    scene.shapes.append(Path((tail, tip, left, tip, right), _ARROW))
