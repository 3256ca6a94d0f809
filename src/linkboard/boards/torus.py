"""Bill Taylor's torus: a board of hexagons whose copies tile the plane."""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeAlias

from linkboard.boards import art
from linkboard.boards.geometry import Geometry, Permutation, length_of
from linkboard.boards.hexagonal import PITCH
from linkboard.core.hexes import Axial, around, center, centered_rows, rows_of
from linkboard.core.scene import XY, Label, Scene, Style, Target, moved
from linkboard.core.view import View

Trip: TypeAlias = tuple[int, int]
"""Which copy of the board: how many trips to the south-east, and how many to the south-west."""
Copy: TypeAlias = tuple[str, Trip]

NW_SE: Trip = (1, 0)
NE_SW: Trip = (0, 1)
N_S: Trip = (1, 1)

_GHOST = Style("ghost", "line", 0.02)


class Torus(Geometry):
    """`links` has each cell's six neighbours, each with its copy. `ghosts` ring the board."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.places = centered_rows([*range(size, 2 * size), *range(2 * size, size, -1)])
        self.rows = rows_of(self.places)
        self._copies = {
            self.place_of(cell, (east, west)): (cell, (east, west))
            for cell in self.places
            for east, west in itertools.product(range(-2, 3), repeat=2)
        }
        self.links = {
            cell: [self._copies[near] for near in around(at)] for cell, at in self.places.items()
        }
        self.rays = {cell: [near for near, _ in six] for cell, six in self.links.items()}
        self.trips = {cell: [trip for _, trip in six] for cell, six in self.links.items()}
        across = (copy for six in self.links.values() for copy in six if copy[1] != (0, 0))
        self.ghosts = {self.place_of(*copy): copy for copy in across}

    def place_of(self, cell: str, trip: Trip) -> Axial:
        """Where a cell lies in one copy of the board."""
        (q, r), (east, west) = self.places[cell], trip
        return q + self.size * (east - 2 * west), r + self.size * (east + west)

    def images(self) -> Iterable[Permutation]:
        """Shifts and half turns, which keep the direction of every loop."""
        mid_q, mid_r = self.places[self.rows[self.size][self.size]]
        for (to_q, to_r), sign in itertools.product(self.places.values(), (1, -1)):
            yield {
                cell: self._copies[to_q + sign * (q - mid_q), to_r + sign * (r - mid_r)][0]
                for cell, (q, r) in self.places.items()
            }

    def add_rim(self, scene: Scene, goals: Mapping[Trip, str]) -> None:
        """The ghosts' cells, bordered in the colour whose goal is a loop across that seam."""
        drawn = {*self.ghosts, *self.places.values()}
        sides: list[tuple[tuple[XY, ...], str]] = []
        for place, (_, (east, west)) in self.ghosts.items():
            color = goals.get((abs(east), abs(west)))
            for direction, near in enumerate(around(place)):
                if color and near not in drawn:
                    edge = tuple(art.corner(center(place), direction + end) for end in (0, 1))
                    sides.append((edge, color))
        scene.shapes += art.borders(sides, 0.26)
        scene.shapes += [art.hexagon(center(place), _GHOST) for place in self.ghosts]

    def add_ghosts(self, scene: Scene, view: View) -> None:
        """A ghost shows its cell's stone or name, and can be clicked in its place."""
        scene.explain("The cell across the seam", art.hexagon((0, 0), _GHOST, 0.85))
        for place, (cell, _) in self.ghosts.items():
            color = view.stones.get(cell)
            scene.targets.append(Target(cell, center(place)))
            if color:
                scene.shapes.append(art.stone(center(place), color, 0.45))
                scene.glyphs.append(art.glyph_at(place, art.SYMBOLS[color].lower(), "muted", PITCH))
            else:
                name = Label(center(place), cell, art.NAME_SIZE, Style("muted", opacity=0.7))
                scene.shapes.append(name)

    def add_cells(self, scene: Scene, view: View) -> None:
        """The board itself, with its stones."""
        scene.legend += " The rim repeats, in lower case, the stones across each seam."
        shut = art.shut_cells(self.places, view)
        for cell, place in self.places.items():
            number = self.numbers.get(cell)
            style = Style(f"tone-{number}", "line", 0.035) if number else art.CELL
            scene.shapes.append(art.hexagon(center(place), style))
            scene.shapes += [art.hexagon(center(place), art.SHUT)] * (cell in shut)
            if cell not in view.stones:
                scene.shapes.append(art.cell_name(center(place), str(number or cell)))
                scene.glyphs.append(art.glyph_at(place, cell, "muted", PITCH))
        art.add_stones(scene, self.places, view)

    def repeat(self, scene: Scene) -> None:
        """Repeat the shapes and the targets, faintly, in the copies around the board."""
        board, targets, home = list(scene.shapes), list(scene.targets), next(iter(self.places))
        origin = center(self.places[home])
        for trip in itertools.product(range(-2, 3), repeat=2):
            x, y = center(self.place_of(home, (trip[0], trip[1])))
            dx, dy = x - origin[0], y - origin[1]
            if trip in (NW_SE, NE_SW):
                scene.periods.append((dx, dy))
            if 0 < math.hypot(dx, dy) < 3.6 * self.size:
                copies = (moved(shape, dx, dy) for shape in board if not isinstance(shape, Label))
                scene.shapes[:0] = [replace(s, style=replace(s.style, opacity=0.6)) for s in copies]
                scene.targets += [
                    Target(at.step, (at.center[0] + dx, at.center[1] + dy)) for at in targets
                ]

    def draw(self, view: View, colors: tuple[str, str]) -> Scene:
        scene = Scene()
        self.add_rim(scene, {})
        self.add_ghosts(scene, view)
        self.add_cells(scene, view)
        art.add_win(scene, {cell: center(self.places[cell]) for cell in view.winning})
        art.add_last_marks(scene, self.places, view)
        scene.frame(map(center, self.ghosts), 0.9)
        scene.glyphs += art.stone_glyphs(self.places, view, view.winning, PITCH)
        return scene


def torus(size: int) -> Torus:
    """The board of the torus game, with `size` cells in its top row. It has no sides."""
    return Torus(length_of("a torus's size", size, 2, 10))
