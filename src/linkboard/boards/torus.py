"""Bill Taylor's torus: a board of hexagons whose copies tile the plane.

A *seam* is where the board meets a copy of itself. The picture has a ring of *ghosts* round the
board, which repeat the cells across each seam.
"""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from linkboard.boards import art
from linkboard.boards.geometry import Geometry, Permutation, length_of
from linkboard.boards.hexagonal import PITCH
from linkboard.core.hexes import Axial, around, center, centered_rows, rows_of
from linkboard.core.scene import Glyph, Label, Scene, Style, Target, moved
from linkboard.core.view import View

Trip: TypeAlias = tuple[int, int]
"""Which copy of the board: how many copies to the south-east, and how many to the south-west."""
Copy: TypeAlias = tuple[str, Trip]
"""A cell, and the copy of the board that it lies in."""

HOME: Trip = (0, 0)
NW_SE: Trip = (1, 0)
NE_SW: Trip = (0, 1)
N_S: Trip = (1, 1)
E_W: Trip = (1, -1)

_NEARBY_TRIPS = [(east, west) for east in range(-2, 3) for west in range(-2, 3)]
# The six copies that touch the board have their centres within this many times its size.
_TOUCHING_DISTANCE = 3.6
_GHOST = Style(fill="ghost", stroke="line", width=0.02)


class Torus(Geometry):
    """The board, whose rows grow from `size` cells to twice that, and shrink again."""

    links: dict[str, list[Copy]]
    """Each cell's six neighbours, each in the copy where it touches that cell."""
    ghosts: dict[Axial, Copy]
    """The places just outside the board, and what lies there."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.places = centered_rows([*range(size, 2 * size), *range(2 * size, size, -1)])
        self.rows = rows_of(self.places)
        self._copy_at = {
            self.place_of(cell, trip): (cell, trip)
            for cell in self.places
            for trip in _NEARBY_TRIPS
        }
        self.links = {
            cell: [self._copy_at[near] for near in around(place)]
            for cell, place in self.places.items()
        }
        self.rays = {cell: [near for near, _ in links] for cell, links in self.links.items()}
        self.trips = {cell: [trip for _, trip in links] for cell, links in self.links.items()}
        self.ghosts = {
            self.place_of(near, trip): (near, trip)
            for links in self.links.values()
            for near, trip in links
            if trip != HOME
        }

    def place_of(self, cell: str, trip: Trip) -> Axial:
        """Where a cell lies in one copy of the board."""
        q, r = self.places[cell]
        east, west = trip
        return q + self.size * (east - 2 * west), r + self.size * (east + west)

    def images(self) -> Iterable[Permutation]:
        """The shifts and the half turns, which are those that keep the direction of every loop."""
        middle_q, middle_r = self.places[self.rows[self.size][self.size]]
        for (to_q, to_r), sign in itertools.product(self.places.values(), (1, -1)):
            image = {}
            for cell, (q, r) in self.places.items():
                place = to_q + sign * (q - middle_q), to_r + sign * (r - middle_r)
                image[cell], _trip = self._copy_at[place]
            yield image

    def add_rim(self, scene: Scene, goals: Mapping[Trip, str]) -> None:
        """Draw the ghosts' cells. A seam is bordered in the colour whose goal is to cross it."""
        drawn = {*self.ghosts, *self.places.values()}
        borders = []
        for place, (_, (east, west)) in self.ghosts.items():
            color = goals.get((abs(east), abs(west)))
            for direction, near in enumerate(around(place)):
                if color and near not in drawn:
                    borders.append(art.Border(art.edge_facing(center(place), direction), color))
        scene.shapes += art.borders(borders, width=0.26)
        scene.shapes += [art.hexagon(center(place), _GHOST) for place in self.ghosts]

    def add_ghosts(self, scene: Scene, view: View) -> None:
        """Give each ghost its cell's stone or name, and let it be clicked in that cell's stead."""
        scene.explain("The cell across the seam", art.hexagon((0, 0), _GHOST, scale=0.85))
        for place, (cell, _) in self.ghosts.items():
            at = center(place)
            scene.targets.append(Target(cell, at))
            if color := view.stones.get(cell):
                scene.shapes.append(art.stone(at, color, opacity=0.45))
                scene.glyphs.append(art.glyph_at(place, art.SYMBOLS[color].lower(), "muted", PITCH))
            else:
                faint_ink = Style(fill="muted", opacity=0.7)
                scene.shapes.append(Label(at, cell, art.NAME_SIZE, faint_ink))

    def add_cells(self, scene: Scene, view: View) -> None:
        """Draw the board itself, with its stones."""
        scene.legend += " The rim repeats, in lower case, the stones across each seam."
        shut = art.shut_cells(self.places, view)
        for cell, place in self.places.items():
            at = center(place)
            number = self.numbers.get(cell)
            scene.shapes.append(art.hexagon(at, art.cell_style(number)))
            if cell in shut:
                scene.shapes.append(art.hexagon(at, art.SHUT))
            if cell not in view.stones:
                scene.shapes.append(art.cell_name(at, str(number or cell)))
                scene.glyphs.append(art.glyph_at(place, cell, "muted", PITCH))
        art.add_stones(scene, self.places, view)

    def repeat(self, scene: Scene) -> None:
        """Repeat the targets, and faintly all shapes but text, in the copies around the board."""
        shapes = [shape for shape in scene.shapes if not isinstance(shape, Label)]
        targets = list(scene.targets)
        any_cell = next(iter(self.places))
        home_x, home_y = center(self.places[any_cell])
        for trip in _NEARBY_TRIPS:
            copy_x, copy_y = center(self.place_of(any_cell, trip))
            dx, dy = copy_x - home_x, copy_y - home_y
            if trip in (NW_SE, NE_SW):
                scene.periods.append((dx, dy))
            if 0 < math.hypot(dx, dy) < _TOUCHING_DISTANCE * self.size:
                scene.shapes[:0] = [art.faded(moved(shape, dx, dy), 0.6) for shape in shapes]
                for target in targets:
                    x, y = target.center
                    scene.targets.append(Target(target.step, (x + dx, y + dy)))

    def glyph_on(self, cell: str, text: str) -> Glyph:
        return art.glyph_at(self.places[cell], text.center(3), "ink", PITCH)

    def draw(self, view: View, colors: tuple[str, str]) -> Scene:
        scene = self.new_scene(colors)
        self.add_rim(scene, goals={})
        self.add_ghosts(scene, view)
        self.add_cells(scene, view)
        art.add_win(scene, {cell: center(self.places[cell]) for cell in view.winning})
        art.add_last_marks(scene, self.places, view)
        scene.frame(map(center, self.ghosts), margin=0.9)
        scene.glyphs += art.stone_glyphs(self.places, view, view.winning, PITCH)
        return scene


def torus(size: int) -> Torus:
    """The board of the torus game, with `size` cells in its top row. It has no sides."""
    return Torus(length_of("a torus's size", size, least=2, most=10))
