"""The picture of a torus position: the board, and a rim of ghosts of the cells across each seam."""

import itertools
import math

from linkboard.boards import art
from linkboard.boards.hexagonal import PITCH
from linkboard.boards.torus import N_S, NE_SW, NW_SE, Copy, Torus
from linkboard.catalog.torus.loops import shortest_loop
from linkboard.catalog.torus.result import goals, result_of
from linkboard.core.hexes import center
from linkboard.core.scene import Action, Path, Scene, Style
from linkboard.core.view import View

_HALF_ARROW = ((0.25, 0.26), (0.25, 0.09), (-0.2, 0.09))
_ARROW = ((0.62, 0.0), *_HALF_ARROW, *((on, -off) for on, off in reversed(_HALF_ARROW)))
_OTHER_LOOP = Style(stroke="cold", width=0.09, dashed=True, role="other-loop")
_WINNING_LOOP = Style(stroke="win", width=0.14, role="win")


def _add_loop(scene: Scene, board: Torus, loop: list[Copy], style: Style) -> None:
    """Draw each link from both of its ends, so that one across a seam shows on both sides."""
    for (cell, trip), (near, to) in itertools.pairwise(loop):
        east, west = to[0] - trip[0], to[1] - trip[1]
        ends = {
            frozenset((board.places[cell], board.place_of(near, (east, west)))),
            frozenset((board.places[near], board.place_of(cell, (-east, -west)))),
        }
        scene.shapes += [
            Path(tuple(map(center, pair)), style) for pair in sorted(map(sorted, ends))
        ]


def _add_loops_made(scene: Scene, board: Torus, view: View) -> None:
    """A shortest loop of each kind that each colour has."""
    for color, paint in (("white", "cold"), ("black", "accent")):
        scene.explain(f"A loop of {color.title()}'s", art.dash(Style(stroke=paint, width=0.2)))
        for trip in (NW_SE, NE_SW, N_S):
            loop = shortest_loop(board, set(view.cells_of(color)), [trip])
            _add_loop(scene, board, loop, Style(stroke=paint, width=0.14, role="loop"))


def _add_result(scene: Scene, board: Torus, chicken: bool, view: View) -> list[Copy]:
    """Draw the loops that the result speaks of. Gives the one that won, if any did."""
    if view.outcome is None:
        return []
    result = result_of(board, chicken, view)
    for loop in result.other_loops:
        first_cell, _ = loop[0]
        owner = view.stones[first_cell].title()
        scene.explain(f"{owner}'s loop, which does not win", art.dash(_OTHER_LOOP))
        _add_loop(scene, board, loop, _OTHER_LOOP)
    _add_loop(scene, board, result.winning_loop, _WINNING_LOOP)
    return result.winning_loop


def _add_arrows(scene: Scene, board: Torus, chicken: bool) -> None:
    """An arrow outside each side, pointing the way that its colour's loop leaves the board."""
    middle = center((0, 0))[0] + (board.size - 1) / 2, center((0, board.size))[1] - 0.3
    for (trip, color), sign in itertools.product(goals(chicken).items(), (1, -1)):
        angle = math.radians({NW_SE: 30, NE_SW: 150, N_S: 90}[trip])
        dx, dy = sign * math.cos(angle), sign * math.sin(angle)
        out = board.size * math.sqrt(3) / 2 + 1.45
        x, y = middle[0] + out * dx, middle[1] + out * dy
        head = tuple((x + on * dx - off * dy, y + on * dy + off * dx) for on, off in _ARROW)
        scene.shapes.append(Path(head, Style(color, "outline", 0.04, role="direction"), True))


def _note(chicken: bool) -> str:
    if chicken:
        return "White needs an upright loop ↕. Black needs either slant, ⤡ or ⤢."
    return "White loops ⤡, Black ⤢. Else the most westerly ↕ that crosses no slanted seam wins."


def draw(board: Torus, chicken: bool, view: View) -> Scene:
    """A ghost can be clicked in place of its cell."""
    scene = Scene(note="" if view.outcome else _note(chicken))
    if view.phase == "contract":
        scene.prompt = "Add a white stone, or take White and let Black move."
    tiled = "tiles" in view.overlays
    if tiled:
        faint = art.hexagon((0, 0), Style("cell", opacity=0.6), 0.85)
        scene.explain("A copy of the board. Drag to see more", faint)
    else:
        board.add_rim(scene, goals(chicken))
        _add_arrows(scene, board, chicken)
        board.add_ghosts(scene, view)
    board.add_cells(scene, view)
    if "loops" in view.overlays:
        _add_loops_made(scene, board, view)
    loop = _add_result(scene, board, chicken, view)
    art.add_last_marks(scene, board.places, view)
    if tiled:
        board.repeat(scene)
    scene.frame(map(center, board.ghosts), 0.8 * board.size if tiled else 1.6 if chicken else 0.9)
    scene.glyphs += art.stone_glyphs(board.places, view, [cell for cell, _ in loop], PITCH)
    if chicken:
        scene.actions.append(Action("take", "Take White", "take" in view.legal))
    return scene
