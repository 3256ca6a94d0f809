"""The picture of an Andantino position. The frame follows the field as it grows."""

import itertools
from collections.abc import Collection, Iterable, Mapping

from linkboard.boards import art
from linkboard.catalog.andantino.names import name_of, place_of
from linkboard.core.graphs import groups
from linkboard.core.hexes import DIRECTIONS, Axial, around, center, distance
from linkboard.core.scene import Label, Scene, Style, Target
from linkboard.core.view import View

_PITCH = 8
_SMALLEST_FRAME = 3.2
_OPEN = Style("cell", "line", 0.03, 0.6, dashed=True, role="open")


def longest_line(own: Collection[Axial]) -> list[Axial]:
    """The most of these places that lie side by side in a straight line."""

    def line_from(start: Axial, step: Axial) -> list[Axial]:
        ray = ((start[0] + n * step[0], start[1] + n * step[1]) for n in itertools.count())
        return list(itertools.takewhile(own.__contains__, ray))

    return max((line_from(start, step) for start in own for step in DIRECTIONS[:3]), key=len)


def _ring(own: set[Axial], tiles: Collection[Axial]) -> set[Axial]:
    """The winner's tiles that border a shut-in pocket with an enemy in it."""
    fringe = {near for place in tiles for near in around(place)} | set(tiles)
    pockets = groups(sorted(fringe - own), around)
    outermost = min(fringe)
    shut = [p for p in pockets if outermost not in p and any(place in tiles for place in p)]
    return {near for pocket in shut for place in pocket for near in around(place)} & own


def _add_win(scene: Scene, view: View) -> list[str]:
    if view.outcome is None or view.winner is None:
        return []
    own = set(map(place_of, view.cells_of(view.winner)))
    if view.outcome.reason == "line":
        line = longest_line(own)
        scene.shapes.append(art.winning_line(map(center, line)))
        return list(map(name_of, line))
    ring = _ring(own, set(map(place_of, view.stones)))
    links = ((place, near) for place in sorted(ring) for near in around(place)[:3] if near in ring)
    scene.shapes += [art.winning_line(map(center, link)) for link in links]
    return list(map(name_of, ring))


def _add_threats(scene: Scene, threats: Mapping[str, list[str]]) -> None:
    """A small tile of the colour that would win there. Where both would, one lies on the other."""
    for scale, (color, cells) in zip((0.68, 0.42), threats.items(), strict=False):
        style = Style(color, "accent", 0.06, role="threat")
        scene.explain(f"{color.title()} would win here at once", art.hexagon((0, 0), style, scale))
        scene.shapes += [art.hexagon(center(place_of(cell)), style, scale) for cell in cells]


def _add_tiles(scene: Scene, view: View, threats: Mapping[str, list[str]]) -> None:
    tiles = {cell: place_of(cell) for cell in view.stones}
    for cell, color in view.stones.items():
        style = Style(f"{color}-gloss", f"{color}-edge", 0.035, role="stone")
        scene.shapes.append(art.hexagon(center(tiles[cell]), style, 0.95))
    _add_threats(scene, threats)
    scene.spots = {cell: center(place) for cell, place in tiles.items()}
    winning = _add_win(scene, view)
    art.add_last_marks(scene, tiles, view)
    scene.glyphs += art.stone_glyphs(tiles, view, winning, _PITCH, lines=2)


def _with_neighbours(places: Iterable[Axial]) -> list[Axial]:
    return sorted({near for place in places for near in [place, *around(place)]})


def surroundings(tiles: Collection[str]) -> list[Axial]:
    """The tiles' places, and two rings of cells round them."""
    return _with_neighbours(_with_neighbours(list(map(place_of, tiles)) or [(0, 0)]))


def draw(size: int, view: View, threats: Mapping[str, list[str]]) -> Scene:
    """The tiles, and the cells open to the next one. A board's cells show faintly behind them."""
    scene = Scene()
    scene.legend += " The open cells show their names."
    open_cells = {step: place_of(step) for step in view.legal if "," in step}
    shown = [*map(place_of, view.stones), *open_cells.values()]
    nearby = _with_neighbours(shown)
    for place in (place for place in nearby if not size or distance(place) < size):
        scene.shapes.append(art.hexagon(center(place), Style("ghost", opacity=0.6), 0.94))
        scene.targets.append(Target(name_of(place), center(place)))
    for cell, place in open_cells.items():
        scene.shapes.append(art.hexagon(center(place), _OPEN, 0.92))
        scene.shapes.append(Label(center(place), cell, 0.29, Style("ink", opacity=0.8)))
        scene.glyphs.append(art.glyph_at(place, cell, "muted", _PITCH, (0, 2)))
    _add_tiles(scene, view, threats)
    if view.to_move:
        scene.preview.append(art.hexagon((0, 0), Style(view.to_move, "outline", 0.03, 0.7), 0.95))
    x, y = center(shown[0])
    least = [(x - _SMALLEST_FRAME, y - _SMALLEST_FRAME), (x + _SMALLEST_FRAME, y + _SMALLEST_FRAME)]
    scene.frame([*least, *map(center, nearby)], 0.65)
    return scene


def draw_on(places: Iterable[Axial], view: View, threats: Mapping[str, list[str]]) -> Scene:
    """The tiles on these cells. Each empty one is named, and none is marked as open."""
    scene, cells = Scene(), {name_of(place): center(place) for place in places}
    scene.shapes += [art.hexagon(at, art.CELL) for at in cells.values()]
    ink = Style("cell-ink", opacity=0.8, role="name")
    scene.shapes += [
        Label(at, cell, 0.27, ink) for cell, at in cells.items() if cell not in view.stones
    ]
    _add_tiles(scene, view, threats)
    scene.frame(cells.values(), 0.65)
    return scene
