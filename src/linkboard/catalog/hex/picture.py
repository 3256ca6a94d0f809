"""The picture of a Hex position."""

from collections.abc import Mapping
from string import ascii_lowercase

from linkboard.boards import art
from linkboard.core.graphs import shortest_path
from linkboard.core.hexes import Axial, around, center
from linkboard.core.scene import XY, Label, Scene, Shape
from linkboard.core.view import Board, View

_PITCH = 4


def _winning_path(places: Mapping[str, Axial], board: Board, view: View, size: int) -> list[str]:
    own = view.cells_of(view.winner)
    axis = int(view.winner == "black")
    starts, goals = ([cell for cell in own if places[cell][axis] == at] for at in (0, size - 1))
    return shortest_path(starts, goals, lambda at: (c for c in board.neighbours[at] if c in own))


@art.remembered
def _borders(places: tuple[Axial, ...], size: int) -> tuple[Shape, ...]:
    sides: list[tuple[tuple[XY, ...], str]] = []
    for place in places:
        for direction, (q, r) in enumerate(around(place)):
            if not (0 <= q < size and 0 <= r < size):
                edge = tuple(art.corner(center(place), direction + end) for end in (0, 1))
                sides.append((edge, "white" if 0 <= r < size else "black"))
    return tuple(art.borders(sides, 0.32))


def draw(places: Mapping[str, Axial], board: Board, view: View, size: int) -> Scene:
    """A rhombus with each colour's sides in that colour."""
    scene = Scene(legend="X is Black, joining top and bottom. O is White, joining left and right.")
    scene.shapes += _borders(tuple(places.values()), size)
    scene.shapes += [art.hexagon(center(place), art.CELL) for place in places.values()]
    for index in range(size):
        for place, text in (((index, -1), ascii_lowercase[index]), ((-1, index), str(index + 1))):
            x, y = center(place)
            at = (x - 0.1, y - 0.15) if place[1] < 0 else (x - 0.1, y)
            scene.shapes.append(Label(at, text, 0.36, art.COORDINATE))
            scene.glyphs.append(art.glyph_at(place, text, "muted", _PITCH))
    art.add_stones(scene, places, view)
    path = _winning_path(places, board, view, size)
    if path:
        scene.shapes.append(art.winning_line(center(places[cell]) for cell in path))
    art.add_last_marks(scene, places, view)
    scene.frame([(-0.35, -0.25), center((size - 1, size - 1))], 1.1)
    scene.glyphs += [art.glyph_at(place, ".", "muted", _PITCH) for place in places.values()]
    scene.glyphs += art.stone_glyphs(places, view, path, _PITCH)
    return scene
