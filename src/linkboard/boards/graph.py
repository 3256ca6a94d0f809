"""A board of any points and edges.

A cell is a point, or an *area*: a polygon that takes the colour of the stone that is put on it.
"""

import cmath
import functools
import itertools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from linkboard.boards import art
from linkboard.boards.geometry import OWNED_SIDES, Geometry, Permutation, Place, check_count
from linkboard.core.errors import BadRules, quoted
from linkboard.core.scene import XY, Box, Disc, Glyph, Label, Path, Scene, Style, Target
from linkboard.core.view import View

_NAME = re.compile(r"[a-z][a-z0-9]{0,7}")
_COLUMN_AND_ROW = re.compile(r"([a-z]+)([0-9]+)")
# These lengths are in units of the distance between the two nearest points.
_WIDEST = 60
_SAME_PLACE = 0.02
_MARGIN = 0.62
_ASIDE = 0.4
"""How far the centre of an area moves, each way, to keep clear of a point."""

_EDGE = Style(stroke="line", width=0.05)
_AREA = Style(fill="cell", stroke="outline", width=0.04)
_HOLE = Style(fill="hollow", stroke="outline", width=0.04)
_SHUT_HOLE = Style(fill="cell", stroke="line", width=0.03)


def _centroid(points: Sequence[XY]) -> XY:
    xs, ys = zip(*points, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def _is_whole(points: Iterable[XY]) -> bool:
    return all(math.isclose(v, round(v), abs_tol=1e-6) for point in points for v in point)


class Graph(Geometry):
    """Named points and areas, where y grows downward and the nearest points are one unit apart."""

    def __init__(
        self,
        outlines: Mapping[str, Sequence[XY]],
        edges: Iterable[tuple[str, str]],
        *,
        draws_edges: bool,
    ) -> None:
        """A point's outline is the point itself."""
        self._outlines = outlines
        self._areas = {cell: corners for cell, corners in outlines.items() if len(corners) > 1}
        self._points = {cell: at[0] for cell, at in outlines.items() if cell not in self._areas}
        self._centers = {cell: self._center_of(cell) for cell in outlines}
        self._touching: dict[str, dict[str, None]] = {cell: {} for cell in outlines}
        for one, other in edges:
            self._touching[one][other] = None
            self._touching[other][one] = None
        self._draws_edges = draws_edges
        self._is_on_grid = _is_whole(self._centers.values())
        self.places = self._places()

    def _center_of(self, cell: str) -> XY:
        x, y = _centroid(self._outlines[cell])
        distances = (math.dist((x, y), at) for at in self._points.values())
        if cell in self._areas and min(distances, default=math.inf) < _ASIDE:
            return x + _ASIDE, y + _ASIDE
        return x, y

    def _places(self) -> dict[str, Place]:
        """The cells' own coordinates if they are whole numbers, or else the rows of a square."""
        places = {cell: (round(x), round(-y)) for cell, (x, y) in self._centers.items()}
        if self._is_on_grid and len(set(places.values())) == len(places):
            return places
        width = math.ceil(math.sqrt(len(places)))
        return {cell: (index % width, index // width) for index, cell in enumerate(places)}

    def neighbours(self, cell: str) -> Iterable[str]:
        return list(self._touching[cell])

    def images(self) -> Iterable[Permutation]:
        """Each turn or reflection about the middle must take the furthest cell to one as far."""
        centroids = {cell: complex(*_centroid(corners)) for cell, corners in self._outlines.items()}
        middle = sum(centroids.values()) / len(centroids)
        places = {cell: at - middle for cell, at in centroids.items()}
        furthest = max(places.values(), key=abs)
        mirrored = {cell: at.conjugate() for cell, at in places.items()}
        images = [{cell: cell for cell in places}]
        for goal in places.values():
            if abs(furthest) - abs(goal) > _SAME_PLACE:
                continue
            for before, start in ((places, furthest), (mirrored, furthest.conjugate())):
                turn = cmath.rect(1, cmath.phase(goal) - cmath.phase(start))
                image = self._image_with({cell: at * turn for cell, at in before.items()}, places)
                if image and image not in images:
                    images.append(image)
        return images

    def _image_with(
        self, moved: Mapping[str, complex], places: Mapping[str, complex]
    ) -> dict[str, str] | None:
        """The cell that each moved cell lands on, if all land on their like with the same edges."""
        image = {}
        for cell, at in moved.items():
            alike = self._areas if cell in self._areas else self._points
            landed = (other for other in alike if abs(places[other] - at) < _SAME_PLACE)
            image[cell] = next(landed, "")
            if not image[cell]:
                return None
        for cell, touching in self._touching.items():
            if {image[near] for near in touching} != self._touching[image[cell]].keys():
                return None
        return image

    def winning_path(self, view: View, colors: tuple[str, str]) -> list[str]:
        """An edge that is not drawn may be one that the rules have not let a player use."""
        return super().winning_path(view, colors) if self._draws_edges else []

    # The picture.

    @functools.cached_property
    def _coordinates(self) -> tuple[dict[str, float], dict[str, float]] | None:
        """Each letter's x and each number's y, if the points are named by column and row."""
        columns: dict[str, float] = {}
        rows: dict[str, float] = {}
        for cell, (x, y) in self._points.items():
            parts = _COLUMN_AND_ROW.fullmatch(cell)
            if (
                not parts
                or columns.setdefault(parts[1], x) != x
                or rows.setdefault(parts[2], y) != y
            ):
                return None
        is_clear = len(set(columns.values())) == len(columns) and len(set(rows.values())) == len(
            rows
        )
        return (columns, rows) if columns and is_clear else None

    @functools.cached_property
    def _frame(self) -> art.Frame:
        """The rectangle that holds every cell, with a margin."""
        corners = [at for outline in self._outlines.values() for at in outline]
        xs, ys = zip(*corners, strict=True)
        return art.Frame(min(xs), min(ys), max(xs), max(ys)).grown_by(_MARGIN)

    def _glyph_at(self, at: XY, text: str, paint: str, *, marked: bool = False) -> Glyph:
        """Cells that are off the grid need more room, or two might fall on one character."""
        x, y = at
        has_room = self._is_on_grid and self._coordinates
        columns, lines = (3, 1) if has_room else (6, 2)
        return Glyph(round(lines * y), round(columns * x) - len(text) // 2, text, paint, marked)

    def glyph_on(self, cell: str, text: str) -> Glyph:
        width = 3 if self._coordinates else max(3, len(cell))
        return self._glyph_at(self._centers[cell], text.center(width), "ink")

    def _add_coordinates(self, scene: Scene) -> None:
        assert self._coordinates
        columns, rows = self._coordinates
        frame = self._frame
        size = art.lettering_for(frame)
        for letter, x in columns.items():
            scene.shapes.append(Label((x, frame.bottom + 0.5), letter, size, art.COORDINATE))
            scene.glyphs.append(self._glyph_at((x, frame.bottom + 0.3), letter, "muted"))
        for number, y in rows.items():
            scene.shapes.append(Label((art.row_numbers_x(frame), y), number, size, art.COORDINATE))
            scene.glyphs.append(self._glyph_at((frame.left - 0.5, y), f"{number:>2}", "muted"))

    def _add_area(self, scene: Scene, cell: str, view: View, *, is_named: bool) -> None:
        corners = tuple(self._areas[cell])
        at = self._centers[cell]
        scene.shapes.append(Path(corners, _AREA, closed=True))
        if color := view.stones.get(cell):
            # The band of bare board around it tells a white area from an empty one, even on paper.
            inner = tuple(art.between(_centroid(corners), corner, 0.86) for corner in corners)
            style = Style(color, f"{color}-edge", width=0.03, opacity=0.7, role="area")
            scene.shapes.append(Path(inner, style, closed=True))
            symbol = art.SYMBOLS[color].lower()
            scene.glyphs.append(self._glyph_at(at, symbol, color, marked=cell in view.winning))
        elif is_named:
            scene.shapes.append(art.cell_name(at, cell))
            scene.glyphs.append(self._glyph_at(at, cell, "muted"))

    def _add_empty_point(self, scene: Scene, cell: str, *, is_shut: bool) -> None:
        at = self._points[cell]
        style = _SHUT_HOLE if is_shut else _HOLE
        number = self.numbers.get(cell)
        if self._coordinates and not number:
            scene.shapes.append(Disc(at, 0.09 if is_shut else 0.15, style))
            scene.glyphs.append(self._glyph_at(at, ".", "muted"))
            return
        text = str(number or cell)
        size = art.NAME_SIZE * min(1, 3 / len(text))
        scene.shapes += [Disc(at, 0.36, style), Label(at, text, size, Style(fill="cell-ink"))]
        scene.glyphs.append(self._glyph_at(at, text, "muted"))

    def _add_board(self, scene: Scene, view: View, colors: tuple[str, str]) -> None:
        frame = self._frame
        scene.shapes.append(Box(frame.center, frame.size, art.CELL))
        if self.owned:
            scene.shapes += art.borders_around(frame, colors)
        for cell in self._areas:
            self._add_area(scene, cell, view, is_named=not self._points or cell in view.legal)
        if self._areas:
            scene.legend += " An area that is held has a letter in lower case."
        if self._draws_edges:
            pairs = art.touching_pairs(self.board, self._points)
            scene.shapes += [Path((self._points[a], self._points[b]), _EDGE) for a, b in pairs]
        if self._coordinates:
            self._add_coordinates(scene)
        scene.frame(frame.grown_by(1.15 if self._coordinates else 0.2).corners, margin=0)

    def draw(self, view: View, colors: tuple[str, str]) -> Scene:
        scene = self.new_scene(colors)
        scene.reach = 0.71
        self._add_board(scene, view, colors)
        shut = set(art.shut_cells(self._points, view))
        for cell, at in self._centers.items():
            # An area that cannot be played must not take the clicks that just miss a point.
            if cell in self._points or cell in view.legal or not self._points:
                scene.targets.append(Target(cell, at))
            if cell in self._points and cell not in view.stones:
                self._add_empty_point(scene, cell, is_shut=cell in shut)
        for cell, color in view.stones.items():
            at = self._centers[cell]
            scene.spots[cell] = at
            if cell in self._points:
                scene.shapes.append(art.stone(at, color))
                text = art.symbol_on(cell, view)
                scene.glyphs.append(self._glyph_at(at, text, color, marked=cell in view.winning))
        self.add_latest(scene, view, colors, self._centers.__getitem__)
        return scene


def _outline_of(name: object, given: Any) -> list[XY]:
    """A point, or an area's corners, with y turned to grow downward."""
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise BadRules(
            f"a cell's name is a small letter, and up to 7 more or digits, not {quoted(name)}"
        )
    try:
        is_point = isinstance(given[0], int | float)
        outline = [(float(x), -float(y)) for x, y in ([given] if is_point else given)]
    except (TypeError, ValueError, LookupError):
        outline = []
    if len(outline) in (0, 2) or not all(math.isfinite(x + y) for x, y in outline):
        raise BadRules(f"{name} lies at (x, y), or is a list of three or more such corners")
    return outline


def _to_scale(outlines: Mapping[str, Sequence[XY]]) -> dict[str, list[XY]]:
    """The outlines, with the two nearest points one unit apart. Areas count if there are no two."""
    centers = {cell: outline[0] for cell, outline in outlines.items() if len(outline) == 1}
    if len(centers) < 2:
        centers = {cell: _centroid(outline) for cell, outline in outlines.items()}
    pairs = itertools.combinations(centers, 2)
    distances = ((math.dist(centers[one], centers[other]), one, other) for one, other in pairs)
    unit, one, other = min(distances, default=(1.0, "", ""))
    xs, ys = zip(*itertools.chain(*outlines.values()), strict=True)
    if max(max(xs) - min(xs), max(ys) - min(ys)) >= _WIDEST * unit:
        raise BadRules(
            f"{one} and {other} are too close to draw: a board is under {_WIDEST} times as wide "
            "as its two nearest cells are apart"
        )
    return {
        cell: [((x - min(xs)) / unit, (y - max(ys)) / unit) for x, y in outline]
        for cell, outline in outlines.items()
    }


def graph(
    cells: Mapping[str, XY | Sequence[XY]],
    edges: Iterable[tuple[str, str]],
    sides: Mapping[str, Iterable[str]] | None = None,
    *,
    owned: bool = False,
    draw_edges: bool = True,
) -> Graph:
    """Any board. `cells` gives each name its (x, y), with y growing upward, or an area's corners.

    `edges` are the pairs of names that touch, and `sides` has the names along each side. If the
    sides are `owned`, the first colour has `top` and `bottom`, and the other `left` and `right`.
    """
    if not isinstance(cells, Mapping):
        raise BadRules('a graph\'s cells are a dictionary, such as {"a1": (0, 0), "b1": (1, 0)}')
    check_count(len(cells))
    outlines = {name: _outline_of(name, given) for name, given in cells.items()}
    pairs = [tuple(edge) for edge in edges]
    along = {side: list(names) for side, names in (sides or {}).items()}
    for pair in pairs:
        if len(set(pair)) != 2 or len(pair) != 2:
            raise BadRules(f"an edge is the names of two different cells, not {quoted(pair)}")
    for name in itertools.chain(*pairs, *along.values()):
        if name not in outlines:
            raise BadRules(f"an edge or a side has {quoted(name)}, which is not one of the cells")
    if owned and not all(along.get(side) for pair in OWNED_SIDES for side in pair):
        raise BadRules("a graph that is owned needs the sides top, bottom, left and right")
    board = Graph(
        _to_scale(outlines), ((one, other) for one, other in pairs), draws_edges=draw_edges
    )
    board.sides = along
    board.owned = owned
    return board
