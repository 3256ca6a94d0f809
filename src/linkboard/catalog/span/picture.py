"""The picture of a Span position, from above. Shadows and a numeral give each ball's level."""

import itertools
import math
from string import ascii_lowercase
from typing import NamedTuple

from linkboard.catalog import art
from linkboard.catalog.span.geometry import Point, Pyramid
from linkboard.core.graphs import shortest_path
from linkboard.core.scene import XY, Box, Disc, Glyph, Label, Path, Scene, Shape, Style, Target
from linkboard.core.view import View

_COLORS = ("white", "black")
_RISE = math.sqrt(2)
_ABOVE, _TILT = 0.0, math.radians(38)


class _Camera(NamedTuple):
    """Looks down on the pyramid, tilted towards its bottom row by an angle in radians."""

    tilt: float

    def at(self, point: Point) -> XY:
        x, y = self.on_base(point.x, point.y)
        return x, y - point.level * _RISE * math.sin(self.tilt)

    def nearness(self, point: Point) -> float:
        return point.level * _RISE * math.cos(self.tilt) - point.y * math.sin(self.tilt)

    def on_base(self, x: float, y: float) -> XY:
        """The board is level with the middles of the lowest balls, so that its rows line up."""
        return x, -y * math.cos(self.tilt)


def safe_path(pyramid: Pyramid, view: View, color: int) -> list[Point]:
    """A colour's path over balls that can never be hidden."""
    own = [point for point in pyramid.visible if view.stones.get(point.name) == _COLORS[color]]
    starts = [point for point in pyramid.side(color, False) if point in own]
    goals = pyramid.side(color, True)
    return shortest_path(starts, goals, lambda at: (p for p in pyramid.touching(at) if p in own))


def _add_base(scene: Scene, pyramid: Pyramid, camera: _Camera) -> None:
    last, on_base = pyramid.width - 1, camera.on_base
    size = last + 3.2, (last + 3.2) * math.cos(camera.tilt)
    scene.shapes.append(Box(on_base(last / 2, last / 2), size, art.CELL, 0.45))
    sides: list[tuple[tuple[XY, ...], str]] = []
    for edge in (-1.32, last + 1.32):
        sides.append(((on_base(-0.8, edge), on_base(last + 0.8, edge)), "white"))
        sides.append(((on_base(edge, -0.8), on_base(edge, last + 0.8)), "black"))
    scene.shapes += art.borders(sides, 0.2)
    for index in range(pyramid.width):
        x, y = on_base(index, -1.6)
        scene.shapes.append(Label((x, y + 0.32), ascii_lowercase[index], 0.32, art.COORDINATE))
        scene.shapes.append(Label(on_base(-1.92, index), str(index + 1), 0.32, art.COORDINATE))
    base = [point for point in pyramid.points.values() if point.level == 0]
    scene.shapes += [Disc(camera.at(point), 0.55, Style("hollow", "line", 0.03)) for point in base]
    scene.frame([(-0.25, 0.35), (last, -last)], 1.95)


def _add_balls(scene: Scene, balls: dict[Point, str], camera: _Camera) -> None:
    """From the furthest to the nearest, each rank over its own shadows."""
    for _, rank in itertools.groupby(sorted(balls, key=camera.nearness), camera.nearness):
        places = {camera.at(point): balls[point] for point in rank}
        scene.shapes += [Disc((x + 0.1, y + 0.16), 1.2, Style("shadow")) for x, y in places]
        for at, color in places.items():
            style = Style(f"{color}-gloss", f"{color}-edge", 0.025, role="stone")
            scene.shapes.append(Disc(at, 0.985, style))


def _add_numerals(
    scene: Scene, balls: dict[Point, str], playable: list[Point], camera: _Camera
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


def _add_cold_points(scene: Scene, pyramid: Pyramid, view: View, camera: _Camera) -> None:
    """Ring each point that can be seen or played now, but will be hidden."""
    style = Style(stroke="cold", width=0.1, dashed=True, role="cold")
    scene.explain("A cold point: it will be buried, and join nothing", Disc((0, 0), 0.4, style))
    for name, point in pyramid.points.items():
        if (name in view.legal or name in scene.spots) and point not in pyramid.visible:
            scene.shapes.append(Disc(camera.at(point), 0.6, style))


def _add_graph(scene: Scene, pyramid: Pyramid, view: View, camera: _Camera) -> None:
    """The points that stay visible, flat, with a line wherever two will touch."""
    last = pyramid.width - 1
    scene.explain("A point that will stay in sight", Disc((0, 0), 0.2, art.CELL))
    scene.explain("Two such points will touch", art.dash(Style(stroke="line", width=0.1)))
    scene.shapes.append(
        Box((last / 2, -last / 2), (last + 2.3, last + 2.3), Style("cell", opacity=0.9), 0.3)
    )
    for one, other in itertools.combinations(pyramid.visible, 2):
        if other in pyramid.touching(one):
            color = view.stones.get(one.name)
            joined = color is not None and color == view.stones.get(other.name)
            style = Style(
                stroke=color if joined else "line", width=0.2 if joined else 0.05, role="graph"
            )
            scene.shapes.append(Path((camera.at(one), camera.at(other)), style))
    for point in pyramid.visible:
        color, at = view.stones.get(point.name), camera.at(point)
        scene.shapes.append(art.stone(at, color) if color else Disc(at, 0.2, art.CELL))
    scene.spots = {
        point.name: camera.at(point) for point in pyramid.visible if point.name in view.stones
    }


def _add_glyphs(scene: Scene, pyramid: Pyramid, view: View, path: list[Point]) -> None:
    """The levels side by side, each with its own coordinates."""
    left = 0
    for level in range(pyramid.size):
        lines = range(level, pyramid.width - level, 2)
        scene.glyphs.append(Glyph(-pyramid.size, left, f"level {level + 1}", "muted"))
        for index, line in enumerate(lines):
            scene.glyphs.append(Glyph(-index, left, f"{line + 1:>2}", "muted"))
            scene.glyphs.append(Glyph(1, left + 4 + 3 * index, ascii_lowercase[line], "muted"))
        for point in (point for point in pyramid.points.values() if point.level == level):
            color = view.stones.get(point.name)
            text = art.SYMBOLS[color] if color else "+" if point.name in view.legal else "."
            text = f"({text})" if point.name in view.last else f" {text} "
            row, column = -lines.index(point.y), left + 3 + 3 * lines.index(point.x)
            scene.glyphs.append(Glyph(row, column, text, color or "muted", point in path))
        left += 3 * len(lines) + 6


def draw(pyramid: Pyramid, view: View) -> Scene:
    """A path that settles the game early is shown, though play goes on to the last ball."""
    scene = Scene(reach=0.9, numeral_size=0.46)
    scene.legend = (
        "O is White, joining bottom and top. X is Black, joining left and right. + is open."
    )
    is_tilted = "tilt" in view.overlays and "graph" not in view.overlays
    camera = _Camera(_TILT if is_tilted else _ABOVE)
    scene.explain("An open point, and its level", *_open_point(Point(1, 0, 0), (0, 0)))
    _add_base(scene, pyramid, camera)
    balls = {pyramid.points[cell]: color for cell, color in view.stones.items()}
    _add_balls(scene, balls, camera)
    path = safe_path(pyramid, view, 0) or safe_path(pyramid, view, 1)
    if path:
        scene.shapes.append(art.winning_line(map(camera.at, path), 0.12))
        scene.shapes += [Disc(camera.at(p), 0.26, Style(balls[p], "win", 0.08)) for p in path]
    if path and view.to_move:
        scene.note = f"{balls[path[0]].title()}'s path can never be hidden: the game is settled."
    playable = [pyramid.points[step] for step in view.legal if step in pyramid.points]
    _add_numerals(scene, balls, playable, camera)
    if "graph" in view.overlays:
        _add_graph(scene, pyramid, view, camera)
    ring = Style(stroke="accent", width=0.09, role="last")
    scene.shapes += [Disc(camera.at(pyramid.points[cell]), 0.38, ring) for cell in view.last]
    for point in playable:
        scene.shapes += _open_point(point, camera.at(point))
        scene.targets.append(Target(point.name, camera.at(point)))
    if "cold" in view.overlays:
        _add_cold_points(scene, pyramid, view, camera)
    if view.to_move:
        scene.preview.append(
            Disc((0, 0), 0.985, Style(f"{view.to_move}-gloss", "accent", 0.05, 0.7))
        )
    _add_glyphs(scene, pyramid, view, path)
    return scene
