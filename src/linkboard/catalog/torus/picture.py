"""The picture of a torus position: the board, and a rim of ghosts of the cells across each seam."""

import itertools
import math
from collections.abc import Iterator

from linkboard.boards import art
from linkboard.boards.hexagonal import PITCH
from linkboard.boards.torus import N_S, NE_SW, NW_SE, Copy, Torus, Trip
from linkboard.core.graphs import shortest_path
from linkboard.core.hexes import center
from linkboard.core.scene import Action, Path, Scene, Style
from linkboard.core.view import View

_HALF_ARROW = ((0.25, 0.26), (0.25, 0.09), (-0.2, 0.09))
_ARROW = ((0.62, 0.0), *_HALF_ARROW, *((on, -off) for on, off in reversed(_HALF_ARROW)))
# A loop that must wind further than this to close is too long to be worth drawing.
_FURTHEST_COPY = 3


def _goals(chicken: bool) -> dict[Trip, str]:
    """Whose loop runs in each direction."""
    if chicken:
        return {N_S: "white", NW_SE: "black", NE_SW: "black"}
    return {NW_SE: "white", NE_SW: "black"}


def _loop(board: Torus, own: list[str], start: str, trip: Trip, upright: bool) -> list[Copy]:
    def steps(copy: Copy) -> Iterator[Copy]:
        cell, (east, west) = copy
        for near, (more_east, more_west) in board.links[cell]:
            to = (east + more_east, west + more_west)
            if near in own and max(map(abs, to)) <= _FURTHEST_COPY:
                yield from [] if upright and to[0] != to[1] else [(near, to)]

    return shortest_path([(start, (0, 0))], [(start, trip)], steps)


def _winning_loop(board: Torus, chicken: bool, view: View) -> list[Copy]:
    own = [cell for cell in board.places if view.winner and view.stones.get(cell) == view.winner]
    if view.outcome and view.outcome.reason == "west":
        return next(filter(None, (_loop(board, own, cell, N_S, True) for cell in own)), [])
    trips = [trip for trip, color in _goals(chicken).items() if color == view.winner]
    loops = (_loop(board, own, cell, trip, False) for trip in trips for cell in own)
    return min(filter(None, loops), key=len, default=[])


def _loops_made(board: Torus, view: View, color: str) -> Iterator[list[Copy]]:
    """A shortest loop of each kind that a colour has."""
    own = view.cells_of(color)
    on_rim = [cell for cell in own if any(trip != (0, 0) for _, trip in board.links[cell])]
    for trip in (NW_SE, NE_SW, N_S):
        yield min(
            filter(None, (_loop(board, own, at, trip, False) for at in on_rim)),
            key=len,
            default=[],
        )


def _add_loop(scene: Scene, board: Torus, loop: list[Copy], paint: str = "win") -> None:
    """Draw each link from both of its ends, so that one across a seam shows on both sides."""
    for (cell, trip), (near, to) in itertools.pairwise(loop):
        east, west = to[0] - trip[0], to[1] - trip[1]
        ends = {
            frozenset((board.places[cell], board.place_of(near, (east, west)))),
            frozenset((board.places[near], board.place_of(cell, (-east, -west)))),
        }
        style = Style(stroke=paint, width=0.14, role="win" if paint == "win" else "loop")
        scene.shapes += [
            Path(tuple(map(center, pair)), style) for pair in sorted(map(sorted, ends))
        ]


def _add_arrows(scene: Scene, board: Torus, chicken: bool) -> None:
    """An arrow outside each side, pointing the way that its colour's loop leaves the board."""
    middle = center((0, 0))[0] + (board.size - 1) / 2, center((0, board.size))[1] - 0.3
    for (trip, color), sign in itertools.product(_goals(chicken).items(), (1, -1)):
        angle = math.radians({NW_SE: 30, NE_SW: 150, N_S: 90}[trip])
        dx, dy = sign * math.cos(angle), sign * math.sin(angle)
        out = board.size * math.sqrt(3) / 2 + 1.45
        x, y = middle[0] + out * dx, middle[1] + out * dy
        head = tuple((x + on * dx - off * dy, y + on * dy + off * dx) for on, off in _ARROW)
        scene.shapes.append(Path(head, Style(color, "outline", 0.04, role="direction"), True))


def _note(chicken: bool) -> str:
    if chicken:
        return "White needs an upright loop ↕. Black needs either slant, ⤡ or ⤢."
    return "White loops ⤡ and Black loops ⤢. If both loop ↕, the more westerly wins."


def draw(board: Torus, chicken: bool, view: View) -> Scene:
    """A ghost can be clicked in place of its cell."""
    scene = Scene(note=_note(chicken))
    if view.phase == "contract":
        scene.prompt = "Add a white stone, or take White and let Black move."
    tiled = "tiles" in view.overlays
    if tiled:
        faint = art.hexagon((0, 0), Style("cell", opacity=0.6), 0.85)
        scene.explain("A copy of the board. Drag to see more", faint)
    else:
        board.add_rim(scene, _goals(chicken))
        _add_arrows(scene, board, chicken)
        board.add_ghosts(scene, view)
    board.add_cells(scene, view)
    for color in ("white", "black") if "loops" in view.overlays else ():
        paint = "cold" if color == "white" else "accent"
        scene.explain(f"A loop of {color.title()}'s", art.dash(Style(stroke=paint, width=0.2)))
        for made in _loops_made(board, view, color):
            _add_loop(scene, board, made, paint)
    loop = _winning_loop(board, chicken, view)
    _add_loop(scene, board, loop)
    art.add_last_marks(scene, board.places, view)
    if tiled:
        board.repeat(scene)
    scene.frame(map(center, board.ghosts), 0.8 * board.size if tiled else 1.6 if chicken else 0.9)
    scene.glyphs += art.stone_glyphs(board.places, view, [cell for cell, _ in loop], PITCH)
    if chicken:
        scene.actions.append(Action("take", "Take White", "take" in view.legal))
    return scene
