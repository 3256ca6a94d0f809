"""The picture of a Span position: the pyramid, and what its overlays say about hidden balls."""

import itertools
import math

from linkboard.boards import art
from linkboard.boards.pyramid import Camera, Point, Pyramid
from linkboard.core.graphs import shortest_path
from linkboard.core.scene import Box, Disc, Path, Scene, Style
from linkboard.core.view import View

_COLORS = ("white", "black")
_TILT = math.radians(38)


def safe_path(pyramid: Pyramid, view: View, color: int) -> list[Point]:
    """A colour's path over balls that can never be hidden."""
    own = [point for point in pyramid.visible if view.stones.get(point.name) == _COLORS[color]]
    starts = [point for point in pyramid.side(color, False) if point in own]
    goals = pyramid.side(color, True)
    return shortest_path(starts, goals, lambda at: (p for p in pyramid.touching(at) if p in own))


def _add_cold_points(scene: Scene, pyramid: Pyramid, view: View, camera: Camera) -> None:
    """Ring each point that can be seen or played now, but will be hidden."""
    style = Style(stroke="cold", width=0.1, dashed=True, role="cold")
    scene.explain("A cold point: it will be buried, and join nothing", Disc((0, 0), 0.4, style))
    for name, point in pyramid.points.items():
        if (name in view.legal or name in scene.spots) and point not in pyramid.visible:
            scene.shapes.append(Disc(camera.at(point), 0.6, style))


def _add_graph(scene: Scene, pyramid: Pyramid, view: View, camera: Camera) -> None:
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


def draw(pyramid: Pyramid, view: View) -> Scene:
    """A path that settles the game early is shown, though play goes on to the last ball."""
    is_tilted = "tilt" in view.overlays and "graph" not in view.overlays
    camera = Camera(_TILT) if is_tilted else Camera()
    path = [point.name for point in safe_path(pyramid, view, 0) or safe_path(pyramid, view, 1)]
    scene = pyramid.draw_balls(view, _COLORS, camera, path)
    scene.legend = (
        "O is White, joining bottom and top. X is Black, joining left and right. + is open."
    )
    if path and view.to_move:
        owner = view.stones[path[0]].title()
        scene.note = f"{owner}'s path can never be hidden: the game is settled."
    if "graph" in view.overlays:
        _add_graph(scene, pyramid, view, camera)
    pyramid.add_choices(scene, view, camera)
    if "cold" in view.overlays:
        _add_cold_points(scene, pyramid, view, camera)
    return scene
