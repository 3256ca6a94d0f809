"""Cameron Browne's square pyramid of balls.

It is drawn in two ways: as balls seen from above, and as a flat diagram of each level. In the first
a ball has a radius of one unit, and in the second its points are one unit apart.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from linkboard.boards import art
from linkboard.boards.geometry import Geometry, Permutation, length_of
from linkboard.boards.squares import TURNS_OF_A_SQUARE
from linkboard.core.scene import XY, Box, Disc, Glyph, Label, Scene, Shape, Style, Target
from linkboard.core.view import View

# From a point to those that it rests on or supports, and to those beside it on its own level.
_DIAGONALS = ((-1, -1), (1, -1), (-1, 1), (1, 1))
_BESIDE = ((2, 0), (-2, 0), (0, 2), (0, -2))

# How much higher each level's centres are than those of the level below.
_RISE = math.sqrt(2)
_BALL_RADIUS = 0.985
# A ball's numeral is left out if a nearer ball, or an open point, is drawn this close to it.
_HIDDEN_BY_BALL = 1.1
_HIDDEN_BY_OPEN_POINT = 0.55
# The space between the levels of the flat diagram.
_LEVEL_GAP = 1.2
# How many characters wide a point is on a terminal.
_PITCH = 3


class Point(NamedTuple):
    """A level from 0, and a column and row on the grid seen from above."""

    level: int
    x: int
    y: int

    @property
    def name(self) -> str:
        """The point's name, such as `2b4`."""
        return f"{self.level + 1}{ascii_lowercase[self.x]}{self.y + 1}"

    def supports(self) -> list["Point"]:
        """The four points that this one rests on. A point of the base has none."""
        if self.level == 0:
            return []
        return [Point(self.level - 1, self.x + dx, self.y + dy) for dx, dy in _DIAGONALS]

    def cover(self) -> "Point":
        """Where a ball would hide this one."""
        return Point(self.level + 2, self.x, self.y)


class Camera(NamedTuple):
    """A view down on the pyramid, tilted towards its bottom row by an angle in radians."""

    tilt: float = 0.0

    def at(self, point: Point) -> XY:
        """Where a ball's middle is drawn."""
        x, y = self.on_base(point.x, point.y)
        return x, y - point.level * _RISE * math.sin(self.tilt)

    def nearness(self, point: Point) -> float:
        """How near a ball is to the camera. A nearer ball is drawn over a further one."""
        return point.level * _RISE * math.cos(self.tilt) - point.y * math.sin(self.tilt)

    def on_base(self, x: float, y: float) -> XY:
        """Where a place on the board is drawn.

        The board is level with the middles of the lowest balls, so that its rows line up with them.
        """
        return x, -y * math.cos(self.tilt)


def _add_balls(scene: Scene, balls: dict[Point, str], camera: Camera) -> None:
    """Draw from the furthest ball to the nearest. Equally near balls go over all their shadows."""
    for _, rank in itertools.groupby(sorted(balls, key=camera.nearness), camera.nearness):
        colors = {camera.at(point): balls[point] for point in rank}
        scene.shapes += [Disc((x + 0.1, y + 0.16), 1.2, Style(fill="shadow")) for x, y in colors]
        for at, color in colors.items():
            style = Style(art.gloss_of(color), f"{color}-edge", width=0.025, role="stone")
            scene.shapes.append(Disc(at, _BALL_RADIUS, style))


def _add_numerals(
    scene: Scene, balls: dict[Point, str], playable: list[Point], camera: Camera
) -> None:
    """Write its level on each ball whose middle is in sight."""
    for point, color in balls.items():
        at = camera.at(point)
        nearer = (other for other in balls if camera.nearness(other) > camera.nearness(point))
        if any(math.dist(at, camera.at(other)) <= _HIDDEN_BY_BALL for other in nearer):
            continue
        if any(math.dist(at, camera.at(other)) <= _HIDDEN_BY_OPEN_POINT for other in playable):
            continue
        ink = Style(fill="black" if color == "white" else "white", opacity=0.7, role="emblem")
        scene.shapes.append(Label(at, str(point.level + 1), 0.36, ink, bold=True))
        scene.spots[point.name] = at


def _open_point(point: Point, at: XY) -> list[Shape]:
    """The mark on a point where a ball may go: a ring round the number of its level."""
    ring = Disc(at, 0.34, Style(fill="open", stroke="open-ink", width=0.04, role="open"))
    return [ring, Label(at, str(point.level + 1), 0.34, Style(fill="open-ink"), bold=True)]


def _text_of(point: Point, view: View) -> str:
    """A point as a terminal shows it."""
    if point.name in view.stones:
        symbol = art.SYMBOLS[view.stones[point.name]]
    elif point.name in view.legal:
        symbol = "+"
    else:
        symbol = "."
    return f"({symbol})" if point.name in view.last else f" {symbol} "


class Pyramid(Geometry):
    """A pyramid with `size` balls along its base, on a grid that is `width` columns wide."""

    points: dict[str, Point]
    """Every point by its name, from the base up."""
    visible: list[Point]
    """The points that no ball can ever hide."""

    def __init__(self, size: int, owned: bool = True) -> None:
        self.size = size
        self.width = 2 * size - 1
        self.owned = owned
        points = [
            Point(level, x, y)
            for level in range(size)
            for y in self._lines(level)
            for x in self._lines(level)
        ]
        self.points = {point.name: point for point in points}
        self._all = set(points)
        self.visible = [point for point in points if point.cover() not in self._all]
        self.places = {point.name: self._place_in_observation(point) for point in points}
        self.supports = {point.name: [under.name for under in point.supports()] for point in points}
        self.covers = {
            point.name: point.cover().name for point in points if point.cover() in self._all
        }
        sides = {
            "top": self.side(color=0, far=True),
            "right": self.side(color=1, far=True),
            "bottom": self.side(color=0, far=False),
            "left": self.side(color=1, far=False),
        }
        self.sides = {name: [point.name for point in side] for name, side in sides.items()}

    def _lines(self, level: int) -> range:
        """The columns of the grid that have points on one level. The rows are the same."""
        return range(level, self.width - level, 2)

    def _place_in_observation(self, point: Point) -> tuple[int, int]:
        """In an observation the levels stand side by side, from the base up."""
        level, x, y = point
        left = sum(self.size - lower for lower in range(level))
        return left + (x - level) // 2, (y - level) // 2

    def touching(self, point: Point) -> list[Point]:
        """The points under, beside and on top of this one."""
        level, x, y = point
        beside = [Point(level, x + dx, y + dy) for dx, dy in _BESIDE]
        above = [Point(level + 1, x + dx, y + dy) for dx, dy in _DIAGONALS]
        return [near for near in (*point.supports(), *beside, *above) if near in self._all]

    def neighbours(self, cell: str) -> Iterable[str]:
        return (point.name for point in self.touching(self.points[cell]))

    def side(self, color: int, far: bool) -> list[Point]:
        """The points on one of a colour's sides: a row for the first, a column for the other."""
        edge = self.width - 1 if far else 0
        if color == 0:
            return [point for point in self.visible if point.y == edge]
        return [point for point in self.visible if point.x == edge]

    def reflections(self, point: Point) -> list[Point]:
        """A point and its three mirror images, which leave each colour its own sides."""
        level, x, y = point
        last = self.width - 1
        return [
            Point(level, x, y),
            Point(level, last - x, y),
            Point(level, x, last - y),
            Point(level, last - x, last - y),
        ]

    def images(self) -> Iterable[Permutation]:
        middle = self.size - 1
        for turn in TURNS_OF_A_SQUARE:
            image = {}
            for point in self._all:
                x, y = turn((point.x - middle, point.y - middle))
                image[point.name] = Point(point.level, x + middle, y + middle).name
            yield image

    def stack_of(self, point: Point) -> int:
        """The number of the upright line through a point.

        The numbers of diagonal neighbours differ by `size` or by `size - 1`.
        """
        return (point.y * self.width + point.x) // 2

    # The picture of the balls.

    def _add_base(self, scene: Scene, camera: Camera, colors: tuple[str, str]) -> None:
        """Draw the board that the balls lie on, with its borders, coordinates and hollows."""
        last = self.width - 1
        on_base = camera.on_base
        breadth = last + 3.2
        size = breadth, breadth * math.cos(camera.tilt)
        scene.shapes.append(Box(on_base(last / 2, last / 2), size, art.CELL, rounding=0.45))
        if self.owned:
            first_color, second_color = colors
            start, end = -0.8, last + 0.8
            borders = []
            for edge in (-1.32, last + 1.32):
                borders.append(art.Border((on_base(start, edge), on_base(end, edge)), first_color))
                borders.append(art.Border((on_base(edge, start), on_base(edge, end)), second_color))
            scene.shapes += art.borders(borders, width=0.2)
        for index in range(self.width):
            x, y = on_base(index, -1.6)
            scene.shapes.append(Label((x, y + 0.32), ascii_lowercase[index], 0.32, art.COORDINATE))
            scene.shapes.append(Label(on_base(-1.92, index), str(index + 1), 0.32, art.COORDINATE))
        hollow = Style(fill="hollow", stroke="line", width=0.03)
        scene.shapes += [Disc(camera.at(point), 0.55, hollow) for point in self._points_on(0)]
        scene.frame([(-0.25, 0.35), (last, -last)], margin=1.95)

    def _points_on(self, level: int) -> list[Point]:
        return [point for point in self.points.values() if point.level == level]

    def _add_glyphs(self, scene: Scene, view: View, marked: Sequence[str]) -> None:
        """For a terminal, the levels stand side by side, each with its own coordinates."""
        left = 0
        for level in range(self.size):
            lines = self._lines(level)
            first_column = left + _PITCH
            scene.glyphs.append(Glyph(-self.size, left, f"level {level + 1}", "muted"))
            for index, line in enumerate(lines):
                middle = first_column + _PITCH * index + 1
                scene.glyphs.append(Glyph(-index, left, f"{line + 1:>2}", "muted"))
                scene.glyphs.append(Glyph(1, middle, ascii_lowercase[line], "muted"))
            for point in self._points_on(level):
                glyph = Glyph(
                    row=-lines.index(point.y),
                    column=first_column + _PITCH * lines.index(point.x),
                    text=_text_of(point, view),
                    paint=view.stones.get(point.name, "muted"),
                    marked=point.name in marked,
                )
                scene.glyphs.append(glyph)
            left = first_column + _PITCH * (len(lines) + 1)

    def _playable(self, view: View) -> list[Point]:
        return [self.points[step] for step in view.legal if step in self.points]

    def draw_balls(
        self, view: View, colors: tuple[str, str], camera: Camera, path: Sequence[str]
    ) -> Scene:
        """The base, the balls and any winning path. Shadows and numerals show the balls' levels."""
        scene = self.new_scene(colors)
        scene.reach = 0.9
        scene.numeral_size = 0.46
        scene.cell_width = _BALL_RADIUS / art.STONE_RADIUS
        scene.legend += " + is open."
        scene.explain("An open point, and its level", *_open_point(Point(1, 0, 0), (0, 0)))
        self._add_base(scene, camera, colors)
        balls = {self.points[cell]: color for cell, color in view.stones.items()}
        _add_balls(scene, balls, camera)

        marked = path or view.winning
        centers = [camera.at(self.points[cell]) for cell in marked]
        if path:
            scene.shapes.append(art.winning_line(centers, width=0.12))
        # The line has the role of the win, if there is a line.
        role = None if path else "win"
        for cell, at in zip(marked, centers, strict=True):
            style = Style(fill=view.stones.get(cell), stroke="win", width=0.08, role=role)
            scene.shapes.append(Disc(at, 0.26, style))
        _add_numerals(scene, balls, self._playable(view), camera)
        self._add_glyphs(scene, view, marked)
        return scene

    def add_choices(self, scene: Scene, view: View, camera: Camera) -> None:
        """Draw what lies over everything else: the latest ball's mark, and the open points."""
        ring = Style(stroke="accent", width=0.09, role="last")
        scene.shapes += [Disc(camera.at(self.points[cell]), 0.38, ring) for cell in view.last]
        for point in self._playable(view):
            scene.shapes += _open_point(point, camera.at(point))
            scene.targets.append(Target(point.name, camera.at(point)))
        if view.to_move:
            style = Style(art.gloss_of(view.to_move), stroke="accent", width=0.05, opacity=0.7)
            scene.preview.append(Disc((0, 0), _BALL_RADIUS, style))

    def draw(self, view: View, colors: tuple[str, str]) -> Scene:
        camera = Camera()
        scene = self.draw_balls(view, colors, camera, self.winning_path(view, colors))
        self.add_choices(scene, view, camera)
        return scene

    # The flat diagram of the levels.

    def _level_corners(self) -> list[XY]:
        """Where each level's top-left point goes. They fill rows as wide as the two lowest."""
        corners = []
        x, y = 0.0, 0.0
        row_height = self.size
        for side in range(self.size, 0, -1):
            if x + side > 2 * self.size + _LEVEL_GAP:
                x, y = 0.0, y + row_height + _LEVEL_GAP
                row_height = side
            corners.append((x, y))
            x += side + _LEVEL_GAP
        return corners

    def _add_level_borders(self, scene: Scene, colors: tuple[str, str]) -> None:
        first_color, second_color = colors
        start, end = -0.2, self.size - 0.8
        borders = []
        for edge in (start - 0.47, end + 0.47):
            borders.append(art.Border(((start, edge), (end, edge)), first_color))
            borders.append(art.Border(((edge, start), (edge, end)), second_color))
        scene.shapes += art.borders(borders, width=0.14)

    def draw_levels(self, view: View, colors: tuple[str, str]) -> Scene:
        scene = Scene()
        if self.owned:
            self._add_level_borders(scene, colors)
        corners = self._level_corners()
        for level, (left, top) in enumerate(corners):
            above = left + (self.size - level - 1) / 2, top - 1.05
            scene.shapes.append(Label(above, f"Level {level + 1}", 0.27, art.COORDINATE, bold=True))
        for name, (level, x, y) in self.points.items():
            left, top = corners[level]
            at = left + (x - level) / 2, top + (self.width - 1 - level - y) / 2
            scene.targets.append(Target(name, at))
            style = Style(fill="cell", stroke="line", width=0.02, dashed=name in self.covers)
            scene.shapes.append(Disc(at, 0.5, style))
            if color := view.stones.get(name):
                scene.shapes.append(art.stone(at, color))
                scene.spots[name] = at
            else:
                scene.shapes.append(Label(at, name, 0.24, Style(fill="cell-ink", role="name")))
        if self.covers:
            scene.note = "A dashed point will be hidden."
        scene.frame((target.center for target in scene.targets), margin=1.3)
        return scene


def pyramid(size: int, *, owned: bool = False) -> Pyramid:
    """The board of Span, with `size` balls along its base.

    The base's sides are top, right, bottom and left. If they are `owned`, the first colour has
    the top and the bottom.
    """
    return Pyramid(length_of("a pyramid's size", size, least=2, most=9), owned)
