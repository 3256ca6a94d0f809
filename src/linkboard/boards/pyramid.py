"""Cameron Browne's square pyramid of balls, drawn from above."""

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

CORNERS = ((-1, -1), (1, -1), (-1, 1), (1, 1))
_RISE = math.sqrt(2)
_LEVEL_GAP = 1.2


class Point(NamedTuple):
    """A level from 0, and a column and row on the grid seen from above."""

    level: int
    x: int
    y: int

    @property
    def name(self) -> str:
        """Such as `2b4`."""
        return f"{self.level + 1}{ascii_lowercase[self.x]}{self.y + 1}"

    def supports(self) -> list["Point"]:
        """The four points that this one rests on; none on the base."""
        return [Point(self.level - 1, self.x + x, self.y + y) for x, y in CORNERS if self.level]

    def cover(self) -> "Point":
        """Where a ball would hide this one."""
        return Point(self.level + 2, self.x, self.y)


class Camera(NamedTuple):
    """Looks down on the pyramid, tilted towards its bottom row by an angle in radians."""

    tilt: float = 0.0

    def at(self, point: Point) -> XY:
        """Where a ball's middle is drawn."""
        x, y = self.on_base(point.x, point.y)
        return x, y - point.level * _RISE * math.sin(self.tilt)

    def nearness(self, point: Point) -> float:
        """A ball with more of it is drawn over one with less."""
        return point.level * _RISE * math.cos(self.tilt) - point.y * math.sin(self.tilt)

    def on_base(self, x: float, y: float) -> XY:
        """The board is level with the middles of the lowest balls, so that its rows line up."""
        return x, -y * math.cos(self.tilt)


def _add_balls(scene: Scene, balls: dict[Point, str], camera: Camera) -> None:
    """From the furthest to the nearest, each rank over its own shadows."""
    for _, rank in itertools.groupby(sorted(balls, key=camera.nearness), camera.nearness):
        places = {camera.at(point): balls[point] for point in rank}
        scene.shapes += [Disc((x + 0.1, y + 0.16), 1.2, Style("shadow")) for x, y in places]
        for at, color in places.items():
            style = Style(f"{color}-gloss", f"{color}-edge", 0.025, role="stone")
            scene.shapes.append(Disc(at, 0.985, style))


def _add_numerals(
    scene: Scene, balls: dict[Point, str], playable: list[Point], camera: Camera
) -> None:
    """Write its level on each ball whose middle is in sight."""
    for point, color in balls.items():
        at = camera.at(point)
        nearer = (other for other in balls if camera.nearness(other) > camera.nearness(point))
        if all(math.dist(at, camera.at(other)) > 1.1 for other in nearer) and all(
            math.dist(at, camera.at(other)) > 0.55 for other in playable
        ):
            ink = Style("black" if color == "white" else "white", opacity=0.7, role="emblem")
            scene.shapes.append(Label(at, str(point.level + 1), 0.36, ink, bold=True))
            scene.spots[point.name] = at


def _open_point(point: Point, at: XY) -> list[Shape]:
    ring = Disc(at, 0.34, Style("open", "open-ink", 0.04, role="open"))
    return [ring, Label(at, str(point.level + 1), 0.34, Style("open-ink"), bold=True)]


class Pyramid(Geometry):
    """`points` runs from the base up. `visible` is those that no ball can ever hide."""

    def __init__(self, size: int, owned: bool = True) -> None:
        self.size, self.width, self.owned = size, 2 * size - 1, owned
        spans = [range(level, self.width - level, 2) for level in range(size)]
        every = [Point(level, x, y) for level, span in enumerate(spans) for y in span for x in span]
        self.points = {point.name: point for point in every}
        self._all = set(every)
        self.visible = [point for point in every if point.cover() not in self._all]
        # In an observation the levels stand side by side, from the base up.
        lefts = [sum(range(size, size - level, -1)) for level in range(size)]
        self.places = {
            at.name: (lefts[at.level] + (at.x - at.level) // 2, (at.y - at.level) // 2)
            for at in every
        }
        self.supports = {at.name: [under.name for under in at.supports()] for at in every}
        self.covers = {at.name: at.cover().name for at in every if at.cover() in self._all}
        ends = {"top": (0, True), "right": (1, True), "bottom": (0, False), "left": (1, False)}
        self.sides = {name: [at.name for at in self.side(*end)] for name, end in ends.items()}

    def touching(self, point: Point) -> list[Point]:
        """The points beside, under and on top of this one."""
        level, x, y = point
        beside = [Point(level, x + dx, y + dy) for dx, dy in ((2, 0), (-2, 0), (0, 2), (0, -2))]
        above = [Point(level + 1, x + dx, y + dy) for dx, dy in CORNERS]
        return [near for near in (*point.supports(), *beside, *above) if near in self._all]

    def neighbours(self, cell: str) -> Iterable[str]:
        return (point.name for point in self.touching(self.points[cell]))

    def side(self, color: int, far: bool) -> list[Point]:
        """The base points on one of a colour's sides: rows for the first, columns for the other."""
        edge = self.width - 1 if far else 0
        return [point for point in self.visible if (point.x if color else point.y) == edge]

    def reflections(self, point: Point) -> list[Point]:
        """A point and its three mirror images, which leave each colour its own sides."""
        level, x, y = point
        far = self.width - 1
        return [
            Point(level, *at) for at in ((x, y), (far - x, y), (x, far - y), (far - x, far - y))
        ]

    def images(self) -> Iterable[Permutation]:
        middle = self.size - 1
        for turn in TURNS_OF_A_SQUARE:
            turned = {at: turn((at.x - middle, at.y - middle)) for at in self._all}
            yield {
                at.name: Point(at.level, x + middle, y + middle).name
                for at, (x, y) in turned.items()
            }

    def stack_of(self, point: Point) -> int:
        """The number of the upright line through a point. Diagonal lines differ by n or n − 1."""
        return (point.y * self.width + point.x) // 2

    def _add_base(self, scene: Scene, camera: Camera, colors: tuple[str, str]) -> None:
        last, on_base = self.width - 1, camera.on_base
        size = last + 3.2, (last + 3.2) * math.cos(camera.tilt)
        scene.shapes.append(Box(on_base(last / 2, last / 2), size, art.CELL, 0.45))
        sides: list[tuple[tuple[XY, ...], str]] = []
        for edge in (-1.32, last + 1.32) if self.owned else ():
            sides.append(((on_base(-0.8, edge), on_base(last + 0.8, edge)), colors[0]))
            sides.append(((on_base(edge, -0.8), on_base(edge, last + 0.8)), colors[1]))
        scene.shapes += art.borders(sides, 0.2)
        for index in range(self.width):
            x, y = on_base(index, -1.6)
            scene.shapes.append(Label((x, y + 0.32), ascii_lowercase[index], 0.32, art.COORDINATE))
            scene.shapes.append(Label(on_base(-1.92, index), str(index + 1), 0.32, art.COORDINATE))
        hollow = Style("hollow", "line", 0.03)
        base = [point for point in self.points.values() if point.level == 0]
        scene.shapes += [Disc(camera.at(point), 0.55, hollow) for point in base]
        scene.frame([(-0.25, 0.35), (last, -last)], 1.95)

    def _add_glyphs(self, scene: Scene, view: View, marked: Sequence[str]) -> None:
        """The levels side by side, each with its own coordinates."""
        left = 0
        for level in range(self.size):
            lines = range(level, self.width - level, 2)
            scene.glyphs.append(Glyph(-self.size, left, f"level {level + 1}", "muted"))
            for index, line in enumerate(lines):
                scene.glyphs.append(Glyph(-index, left, f"{line + 1:>2}", "muted"))
                scene.glyphs.append(Glyph(1, left + 4 + 3 * index, ascii_lowercase[line], "muted"))
            for point in (point for point in self.points.values() if point.level == level):
                color = view.stones.get(point.name)
                text = art.SYMBOLS[color] if color else "+" if point.name in view.legal else "."
                text = f"({text})" if point.name in view.last else f" {text} "
                row, column = -lines.index(point.y), left + 3 + 3 * lines.index(point.x)
                scene.glyphs.append(
                    Glyph(row, column, text, color or "muted", point.name in marked)
                )
            left += 3 * len(lines) + 6

    def _playable(self, view: View) -> list[Point]:
        return [self.points[step] for step in view.legal if step in self.points]

    def draw_balls(
        self, view: View, colors: tuple[str, str], camera: Camera, path: Sequence[str]
    ) -> Scene:
        """The base and the balls. Shadows and a numeral give each ball's level."""
        scene, marked = Scene(reach=0.9, numeral_size=0.46), path or view.winning
        scene.legend = f"{art.legend_of_sides(colors) if self.owned else scene.legend} + is open."
        scene.explain("An open point, and its level", *_open_point(Point(1, 0, 0), (0, 0)))
        self._add_base(scene, camera, colors)
        balls = {self.points[cell]: color for cell, color in view.stones.items()}
        _add_balls(scene, balls, camera)
        if path:
            scene.shapes.append(art.winning_line((camera.at(self.points[c]) for c in path), 0.12))
        for cell in marked:
            style = Style(view.stones.get(cell), "win", 0.08, role=None if path else "win")
            scene.shapes.append(Disc(camera.at(self.points[cell]), 0.26, style))
        _add_numerals(scene, balls, self._playable(view), camera)
        self._add_glyphs(scene, view, marked)
        return scene

    def add_choices(self, scene: Scene, view: View, camera: Camera) -> None:
        """What lies over everything else: the latest ball's mark, and the open points."""
        ring = Style(stroke="accent", width=0.09, role="last")
        scene.shapes += [Disc(camera.at(self.points[cell]), 0.38, ring) for cell in view.last]
        for point in self._playable(view):
            scene.shapes += _open_point(point, camera.at(point))
            scene.targets.append(Target(point.name, camera.at(point)))
        if view.to_move:
            style = Style(f"{view.to_move}-gloss", "accent", 0.05, 0.7)
            scene.preview.append(Disc((0, 0), 0.985, style))

    def draw(self, view: View, colors: tuple[str, str]) -> Scene:
        scene = self.draw_balls(view, colors, Camera(), self.winning_path(view, colors))
        self.add_choices(scene, view, Camera())
        return scene

    def _level_corners(self) -> list[XY]:
        """Where each level's top-left point goes: in rows, about as wide as the two lowest."""
        corners, x, y, height = [], 0.0, 0.0, self.size
        for side in range(self.size, 0, -1):
            if x + side > 2 * self.size + _LEVEL_GAP:
                x, y, height = 0.0, y + height + _LEVEL_GAP, side
            corners.append((x, y))
            x += side + _LEVEL_GAP
        return corners

    def _add_level_sides(self, scene: Scene, colors: tuple[str, str]) -> None:
        low, high = -0.2, self.size - 0.8
        sides: list[tuple[tuple[XY, ...], str]] = []
        for edge in (low - 0.47, high + 0.47):
            sides += [
                (((low, edge), (high, edge)), colors[0]),
                (((edge, low), (edge, high)), colors[1]),
            ]
        scene.shapes += art.borders(sides, 0.14)

    def draw_levels(self, view: View, colors: tuple[str, str]) -> Scene:
        scene, corners, centers = Scene(), self._level_corners(), dict[str, XY]()
        if self.owned:
            self._add_level_sides(scene, colors)
        for level, (left, top) in enumerate(corners):
            middle = left + (self.size - level - 1) / 2, top - 1.05
            scene.shapes.append(Label(middle, f"Level {level + 1}", 0.27, art.COORDINATE, True))
        for name, (level, x, y) in self.points.items():
            left, top = corners[level]
            at = centers[name] = left + (x - level) / 2, top + (self.width - 1 - level - y) / 2
            scene.shapes.append(
                Disc(at, 0.5, Style("cell", "line", 0.02, dashed=name in self.covers))
            )
            if color := view.stones.get(name):
                scene.shapes.append(art.stone(at, color))
                scene.spots[name] = at
            else:
                scene.shapes.append(Label(at, name, 0.24, Style("cell-ink", role="name")))
        if self.covers:
            scene.note = "A dashed point will be hidden."
        scene.frame(centers.values(), 1.3)
        return scene


def pyramid(size: int, *, owned: bool = False) -> Pyramid:
    """The board of Span, with `size` balls along its base.

    The base's sides are top, right, bottom and left. If they are `owned`, the first colour has
    the top and the bottom.
    """
    return Pyramid(length_of("a pyramid's size", size, 2, 9), owned)
