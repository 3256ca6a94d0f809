"""The picture of a torus position: the board, and a rim of ghosts of the cells across each seam."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from linkboard.catalog import art
from linkboard.catalog.torus.geometry import N_S, NE_SW, NW_SE, Tiling, Trip
from linkboard.core.graphs import shortest_path
from linkboard.core.hexes import Axial, around, center
from linkboard.core.scene import XY, Action, Label, Path, Scene, Style, Target, moved
from linkboard.core.view import View

Copy: TypeAlias = tuple[str, Trip]

_PITCH = 4
_HALF_ARROW = ((0.25, 0.26), (0.25, 0.09), (-0.2, 0.09))
_ARROW = ((0.62, 0.0), *_HALF_ARROW, *((on, -off) for on, off in reversed(_HALF_ARROW)))
_GHOST = Style("ghost", "line", 0.02)
# A loop that must wind further than this to close is too long to be worth drawing.
_FURTHEST_COPY = 3


def _goals(chicken: bool) -> dict[Trip, str]:
    """Whose loop runs in each direction."""
    if chicken:
        return {N_S: "white", NW_SE: "black", NE_SW: "black"}
    return {NW_SE: "white", NE_SW: "black"}


def _loop(tiling: Tiling, own: list[str], start: str, trip: Trip, upright: bool) -> list[Copy]:
    def steps(copy: Copy) -> Iterator[Copy]:
        cell, (east, west) = copy
        for near, (more_east, more_west) in tiling.links[cell]:
            to = (east + more_east, west + more_west)
            if near in own and max(map(abs, to)) <= _FURTHEST_COPY:
                yield from [] if upright and to[0] != to[1] else [(near, to)]

    return shortest_path([(start, (0, 0))], [(start, trip)], steps)


def _winning_loop(tiling: Tiling, chicken: bool, view: View) -> list[Copy]:
    own = [cell for cell in tiling.places if view.winner and view.stones.get(cell) == view.winner]
    if view.outcome and view.outcome.reason == "west":
        return next(filter(None, (_loop(tiling, own, cell, N_S, True) for cell in own)), [])
    trips = [trip for trip, color in _goals(chicken).items() if color == view.winner]
    loops = (_loop(tiling, own, cell, trip, False) for trip in trips for cell in own)
    return min(filter(None, loops), key=len, default=[])


def _loops_made(tiling: Tiling, view: View, color: str) -> Iterator[list[Copy]]:
    """A shortest loop of each kind that a colour has."""
    own = view.cells_of(color)
    on_rim = [cell for cell in own if any(trip != (0, 0) for _, trip in tiling.links[cell])]
    for trip in (NW_SE, NE_SW, N_S):
        yield min(
            filter(None, (_loop(tiling, own, at, trip, False) for at in on_rim)),
            key=len,
            default=[],
        )


def _repeat(scene: Scene, tiling: Tiling) -> None:
    """Repeat the shapes and the targets, faintly, in the copies around the board."""
    board, targets, home = list(scene.shapes), list(scene.targets), next(iter(tiling.places))
    origin = center(tiling.places[home])
    for trip in itertools.product(range(-2, 3), repeat=2):
        x, y = center(tiling.place_of(home, (trip[0], trip[1])))
        dx, dy = x - origin[0], y - origin[1]
        if trip in (NW_SE, NE_SW):
            scene.periods.append((dx, dy))
        if 0 < math.hypot(dx, dy) < 3.6 * tiling.size:
            copies = (moved(shape, dx, dy) for shape in board if not isinstance(shape, Label))
            scene.shapes[:0] = [replace(s, style=replace(s.style, opacity=0.6)) for s in copies]
            scene.targets += [
                Target(at.step, (at.center[0] + dx, at.center[1] + dy)) for at in targets
            ]


def _add_loop(scene: Scene, tiling: Tiling, loop: list[Copy], paint: str = "win") -> None:
    """Draw each link from both of its ends, so that one across a seam shows on both sides."""
    for (cell, trip), (near, to) in itertools.pairwise(loop):
        east, west = to[0] - trip[0], to[1] - trip[1]
        ends = {
            frozenset((tiling.places[cell], tiling.place_of(near, (east, west)))),
            frozenset((tiling.places[near], tiling.place_of(cell, (-east, -west)))),
        }
        style = Style(stroke=paint, width=0.14, role="win" if paint == "win" else "loop")
        scene.shapes += [
            Path(tuple(map(center, pair)), style) for pair in sorted(map(sorted, ends))
        ]


def _add_rim(scene: Scene, tiling: Tiling, ghosts: dict[Axial, Copy], chicken: bool) -> None:
    drawn = {*ghosts, *tiling.places.values()}
    sides: list[tuple[tuple[XY, ...], str]] = []
    for place, (_, (east, west)) in ghosts.items():
        color = _goals(chicken).get((abs(east), abs(west)))
        for direction, near in enumerate(around(place)):
            if color and near not in drawn:
                edge = tuple(art.corner(center(place), direction + end) for end in (0, 1))
                sides.append((edge, color))
    scene.shapes += art.borders(sides, 0.26)
    scene.shapes += [art.hexagon(center(place), _GHOST) for place in ghosts]


def _add_arrows(scene: Scene, tiling: Tiling, chicken: bool) -> None:
    """An arrow outside each side, pointing the way that its colour's loop leaves the board."""
    middle = center((0, 0))[0] + (tiling.size - 1) / 2, center((0, tiling.size))[1] - 0.3
    for (trip, color), sign in itertools.product(_goals(chicken).items(), (1, -1)):
        angle = math.radians({NW_SE: 30, NE_SW: 150, N_S: 90}[trip])
        dx, dy = sign * math.cos(angle), sign * math.sin(angle)
        out = tiling.size * math.sqrt(3) / 2 + 1.45
        x, y = middle[0] + out * dx, middle[1] + out * dy
        head = tuple((x + on * dx - off * dy, y + on * dy + off * dx) for on, off in _ARROW)
        scene.shapes.append(Path(head, Style(color, "outline", 0.04, role="direction"), True))


def _note(chicken: bool) -> str:
    if chicken:
        return "White needs an upright loop ↕. Black needs either slant, ⤡ or ⤢."
    return "White loops ⤡ and Black loops ⤢. If both loop ↕, the more westerly wins."


def _add_ghosts(scene: Scene, ghosts: dict[Axial, Copy], view: View) -> None:
    for place, (cell, _) in ghosts.items():
        color = view.stones.get(cell)
        scene.targets.append(Target(cell, center(place)))
        if color:
            scene.shapes.append(art.stone(center(place), color, 0.45))
            scene.glyphs.append(art.glyph_at(place, art.SYMBOLS[color].lower(), "muted", _PITCH))
        else:
            name = Label(center(place), cell, art.NAME_SIZE, Style("muted", opacity=0.7))
            scene.shapes.append(name)


def draw(tiling: Tiling, chicken: bool, view: View) -> Scene:
    """A ghost can be clicked in place of its cell."""
    scene = Scene(note=_note(chicken))
    if view.phase == "contract":
        scene.prompt = "Add a white stone, or take White and let Black move."
    scene.legend += " The rim repeats, in lower case, the stones across each seam."
    copies = (copy for six in tiling.links.values() for copy in six if copy[1] != (0, 0))
    ghosts = {tiling.place_of(*copy): copy for copy in copies}
    tiled = "tiles" in view.overlays
    faint = "A copy of the board. Drag to see more" if tiled else "The cell across the seam"
    scene.explain(faint, art.hexagon((0, 0), Style("cell", opacity=0.6) if tiled else _GHOST, 0.85))
    if not tiled:
        _add_rim(scene, tiling, ghosts, chicken)
        _add_arrows(scene, tiling, chicken)
        _add_ghosts(scene, ghosts, view)
    for cell, place in tiling.places.items():
        scene.shapes.append(art.hexagon(center(place), art.CELL))
        if cell not in view.stones:
            scene.shapes.append(art.cell_name(center(place), cell))
            scene.glyphs.append(art.glyph_at(place, cell, "muted", _PITCH))
    art.add_stones(scene, tiling.places, view)
    for color in ("white", "black") if "loops" in view.overlays else ():
        paint = "cold" if color == "white" else "accent"
        scene.explain(f"A loop of {color.title()}'s", art.dash(Style(stroke=paint, width=0.2)))
        for made in _loops_made(tiling, view, color):
            _add_loop(scene, tiling, made, paint)
    loop = _winning_loop(tiling, chicken, view)
    _add_loop(scene, tiling, loop)
    art.add_last_marks(scene, tiling.places, view)
    if tiled:
        _repeat(scene, tiling)
    scene.frame(map(center, ghosts), 0.8 * tiling.size if tiled else 1.6 if chicken else 0.9)
    scene.glyphs += art.stone_glyphs(tiling.places, view, [cell for cell, _ in loop], _PITCH)
    if chicken:
        scene.actions.append(Action("take", "Take White", "take" in view.legal))
    return scene
