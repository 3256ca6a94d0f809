"""The picture of an Andantino position. The frame follows the field as it grows."""

import functools
import math
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import ClassVar

from linkboard.boards import art
from linkboard.catalog.andantino import INFO, TOURNAMENT_SIZE
from linkboard.catalog.andantino.notation import hexagon_places, name_at, place_of
from linkboard.catalog.andantino.result import AXES, enclosing_ring, longest_line
from linkboard.catalog.picture import Picture, Sample
from linkboard.core.hexes import Axial, around, center, distance
from linkboard.core.scene import Label, Scene, Shape, Style, Target
from linkboard.core.view import View

_PITCH = 8
"""How many characters wide a cell is on the terminal."""
_LEAST_SIDE = 5.7
"""The frame is at least this many cells across, so that the first few tiles are not huge."""
_MARGIN = 0.65
_WIDEST_FRAME = 1.6
"""A page may show the picture in a frame up to this many times as wide as it is high."""
_TILE_SCALE = 0.95
_THREAT_SCALES = (0.68, 0.42)
"""The size of each colour's mark. They differ so that both show where both colours would win."""

_FAINT_CELL = Style("ghost", role="field")
_OPEN_CELL = Style("cell", stroke="line", width=0.03, opacity=0.6, dashed=True, role="open")
_OPEN_NAME = Style("ink", opacity=0.8)
_STILL_NAME = Style("cell-ink", opacity=0.8, role="name")


class AndantinoPicture(Picture):
    """`size` is the side of the board, or 0. `threats_of` gives a colour's wins in one step."""

    overlays: ClassVar = {"threats": "Threats"}
    sample = Sample(
        "andantino", "0,0 1,0 0,1 1,-1 -1,1 1,1 2,-1 0,-1 2,0 -1,0 0,2 -1,2 -2,1 1,-2 2,1"
    )

    def __init__(self, size: int, threats_of: Callable[[View, str], list[str]]) -> None:
        self._size = size
        self._threats_of = threats_of

    def draw(self, view: View) -> Scene:
        """The tiles and the cells open to the next one. The other cells show faintly."""
        scene = Scene()
        scene.legend += " The open cells show their names."
        open_cells = {step: place_of(step) for step in view.legal if "," in step}
        shown = [*map(place_of, view.stones), *open_cells.values()]
        scene.frame(map(center, shown), _MARGIN)
        scene.widen_to(_LEAST_SIDE, _LEAST_SIDE)
        scene.shapes += map(_faint_cell, filter(self._is_on_board, _places_across(scene)))
        nearby = filter(self._is_on_board, _with_neighbours(shown))
        scene.targets += [Target(name_at(place), center(place)) for place in nearby]
        for cell, place in open_cells.items():
            scene.shapes.append(art.hexagon(center(place), _OPEN_CELL, scale=0.92))
            scene.shapes.append(Label(center(place), cell, size=0.29, style=_OPEN_NAME))
            scene.glyphs.append(art.glyph_at(place, cell, "muted", _PITCH, line=art.UPPER_LINE))
        self._add_tiles(scene, view)
        if view.to_move:
            preview = Style(view.to_move, stroke="outline", width=0.03, opacity=0.7)
            scene.preview.append(art.hexagon((0, 0), preview, _TILE_SCALE))
        return scene

    def _is_on_board(self, place: Axial) -> bool:
        return not self._size or distance(place) < self._size

    def draw_still(self, view: View) -> Scene:
        if self._size:
            return self._draw_on(hexagon_places(self._size), view)
        return self._draw_on(_surroundings(view.stones), view)

    def draw_flat(self, view: View) -> Scene:
        """A game with no bounds that has yet to be played gets a page of cells to grow in."""
        if self._size or view.last:
            return self.draw_still(view)
        page = {*hexagon_places(TOURNAMENT_SIZE), *_surroundings(view.stones)}
        return self._draw_on(sorted(page), view)

    def _draw_on(self, places: Iterable[Axial], view: View) -> Scene:
        """The tiles on these cells. Each empty cell is named, and none is marked as open."""
        scene = Scene()
        centers = {name_at(place): center(place) for place in places}
        scene.shapes += [art.hexagon(at, art.CELL) for at in centers.values()]
        for cell, at in centers.items():
            if cell not in view.stones:
                scene.shapes.append(Label(at, cell, size=0.27, style=_STILL_NAME))
        self._add_tiles(scene, view)
        scene.frame(centers.values(), _MARGIN)
        return scene

    def _add_tiles(self, scene: Scene, view: View) -> None:
        places = {cell: place_of(cell) for cell in view.stones}
        scene.spots = {cell: center(place) for cell, place in places.items()}
        for cell, color in view.stones.items():
            style = Style(f"{color}-gloss", stroke=f"{color}-edge", width=0.035, role="stone")
            scene.shapes.append(art.hexagon(scene.spots[cell], style, _TILE_SCALE))
        if "threats" in view.overlays:
            self._add_threats(scene, view)
        winning = _add_win(scene, view)
        art.add_last_marks(scene, places, view)
        scene.glyphs += art.stone_glyphs(places, view, winning, _PITCH, lines=2)

    def _add_threats(self, scene: Scene, view: View) -> None:
        """Put a small tile of a colour wherever that colour would win at once."""
        for color, scale in zip(INFO.colors, _THREAT_SCALES, strict=True):
            style = Style(color, stroke="accent", width=0.06, role="threat")
            sample = art.hexagon((0, 0), style, scale)
            scene.explain(f"{color.title()} would win here at once", sample)
            for cell in self._threats_of(view, color):
                scene.shapes.append(art.hexagon(center(place_of(cell)), style, scale))


def _add_win(scene: Scene, view: View) -> list[str]:
    """Draw the winning line or ring, if there is one, and return its tiles."""
    if view.outcome is None or view.winner is None:
        return []
    own = set(map(place_of, view.cells_of(view.winner)))
    if view.outcome.reason == "line":
        line = longest_line(own)
        scene.shapes.append(art.winning_line(map(center, line)))
        return list(map(name_at, line))
    ring = enclosing_ring(own, set(map(place_of, view.stones)))
    for q, r in sorted(ring):
        # Looking only one way along each axis draws each link once.
        for dq, dr in AXES:
            near = (q + dq, r + dr)
            if near in ring:
                scene.shapes.append(art.winning_line([center((q, r)), center(near)]))
    return list(map(name_at, ring))


@functools.lru_cache(maxsize=4096)
def _faint_cell(place: Axial) -> Shape:
    return art.hexagon(center(place), _FAINT_CELL, scale=0.94)


def _places_across(scene: Scene) -> Iterator[Axial]:
    """Every place that can show in the scene's frame, or in a wider or a square one round it."""
    _, _, width, height = scene.bounds
    widest = Scene(bounds=scene.bounds)
    widest.widen_to(height * _WIDEST_FRAME, width)
    left, top, width, height = widest.bounds
    _, row_height = center((0, 1))
    for r in range(math.floor(top / row_height), math.ceil((top + height) / row_height) + 1):
        leftmost_q = left - r / 2
        for q in range(math.floor(leftmost_q), math.ceil(leftmost_q + width) + 1):
            yield q, r


def _with_neighbours(places: Iterable[Axial]) -> list[Axial]:
    return sorted({near for place in places for near in [place, *around(place)]})


def _surroundings(tiles: Collection[str]) -> list[Axial]:
    """The tiles' places, or else the first tile's, and two rings of cells round them."""
    places = [place_of(tile) for tile in tiles] or [(0, 0)]
    return _with_neighbours(_with_neighbours(places))
