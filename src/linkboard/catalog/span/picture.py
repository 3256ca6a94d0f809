"""The picture of a Span position: the pyramid, and what its overlays say about hidden balls."""

import itertools
import math
from typing import ClassVar

from linkboard.boards import art
from linkboard.boards.pyramid import Camera, Point, Pyramid
from linkboard.catalog.picture import BoardPicture, Sample
from linkboard.catalog.span import INFO
from linkboard.core.graphs import shortest_path
from linkboard.core.scene import Box, Disc, Path, Scene, Style
from linkboard.core.view import View

_TILT = math.radians(38)
_COLD = Style(stroke="cold", width=0.1, dashed=True, role="cold")


class SpanPicture(BoardPicture):
    """A path that settles the game early is shown, although play goes on to the last ball."""

    geometry: Pyramid
    overlays: ClassVar = {
        "tilt": "Tilt",
        "cold": "Cold points",
        "graph": "Flat graph",
    }
    sample = Sample(
        "span",
        "1c3 1e3 1c5 1e5 1a3 1c1 1a1 1e1 2b2 1g3 1a5 2d2 2b4 1g5 2d4 1c7 3c3 2f4 1e7",
    )

    def draw(self, view: View) -> Scene:
        pyramid = self.geometry
        is_tilted = "tilt" in view.overlays and "graph" not in view.overlays
        camera = Camera(_TILT) if is_tilted else Camera()
        points = safe_path(pyramid, view, color=0) or safe_path(pyramid, view, color=1)
        path = [point.name for point in points]
        scene = pyramid.draw_balls(view, self.colors, camera, path)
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


def safe_path(pyramid: Pyramid, view: View, color: int) -> list[Point]:
    """A colour's path between its sides over balls that can never be hidden, if it has one."""
    own = [point for point in pyramid.visible if view.stones.get(point.name) == INFO.colors[color]]

    def own_neighbours(point: Point) -> list[Point]:
        return [near for near in pyramid.touching(point) if near in own]

    starts = [point for point in pyramid.side(color, far=False) if point in own]
    return shortest_path(starts, pyramid.side(color, far=True), own_neighbours)


def _add_cold_points(scene: Scene, pyramid: Pyramid, view: View, camera: Camera) -> None:
    """Ring each point that can be seen or played now, but will be hidden."""
    scene.explain("A cold point: it will be buried, and join nothing", Disc((0, 0), 0.4, _COLD))
    for name, point in pyramid.points.items():
        can_be_played = all(under in view.stones for under in pyramid.supports[name])
        is_in_sight_now = name in scene.spots if name in view.stones else can_be_played
        if is_in_sight_now and point not in pyramid.visible:
            scene.shapes.append(Disc(camera.at(point), 0.6, _COLD))


def _edge_style(view: View, one: Point, other: Point) -> Style:
    """An edge of the graph is thick, and in their colour, between two balls of one colour."""
    color = view.stones.get(one.name)
    if color is not None and color == view.stones.get(other.name):
        return Style(stroke=color, width=0.2, role="graph")
    return Style(stroke="line", width=0.05, role="graph")


def _add_graph(scene: Scene, pyramid: Pyramid, view: View, camera: Camera) -> None:
    """Cover the pyramid with the points that stay visible, and a line wherever two will touch."""
    scene.explain("A point that will stay in sight", Disc((0, 0), 0.2, art.CELL))
    scene.explain("Two such points will touch", art.dash(Style(stroke="line", width=0.1)))
    extent = pyramid.width - 1
    cover = Box(
        center=(extent / 2, -extent / 2),
        size=(extent + 2.3, extent + 2.3),
        style=Style("cell", opacity=0.9),
        rounding=0.3,
    )
    scene.shapes.append(cover)
    for one, other in itertools.combinations(pyramid.visible, 2):
        if other in pyramid.touching(one):
            ends = (camera.at(one), camera.at(other))
            scene.shapes.append(Path(ends, _edge_style(view, one, other)))
    scene.spots = {}
    for point in pyramid.visible:
        at = camera.at(point)
        if point.name in view.stones:
            scene.shapes.append(art.stone(at, view.stones[point.name]))
            scene.spots[point.name] = at
        else:
            scene.shapes.append(Disc(at, 0.2, art.CELL))
