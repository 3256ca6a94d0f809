"""The picture of a torus position: the board, and a rim of ghosts of the cells across each seam."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from linkboard.boards import art
from linkboard.boards.hexagonal import PITCH
from linkboard.boards.torus import E_W, N_S, NE_SW, NW_SE, Copy, Torus, Trip
from linkboard.catalog.picture import Picture, Sample
from linkboard.catalog.torus.loops import shortest_loop
from linkboard.catalog.torus.result import Result, owners_of_directions, result_of
from linkboard.core.hexes import center
from linkboard.core.scene import Action, Path, Scene, Style
from linkboard.core.view import View

_ARROW = (
    (0.62, 0.0),
    (0.25, 0.26),
    (0.25, 0.09),
    (-0.2, 0.09),
    (-0.2, -0.09),
    (0.25, -0.09),
    (0.25, -0.26),
)
"""An arrow's outline from its tip. Each point is how far along the arrow, and how far aside."""
_DEGREES = {NW_SE: 30, NE_SW: 150, N_S: 90}
"""The angle at which a loop in each direction leaves the board, clockwise from the east."""
_OTHER_LOOP = Style(stroke="cold", width=0.09, dashed=True, role="other-loop")
_WINNING_LOOP = Style(stroke="win", width=0.14, role="win")


class TorusPicture(Picture):
    """A ghost can be clicked in place of its cell. The tiled view has whole copies instead."""

    overlays: ClassVar = {"loops": "Loops already made", "tiles": "Tiled view"}
    sample = Sample("torus", "e4 d5 f3 c4 g2 e5 d4 f5 c5 b3 h1 g5 b5 a2")

    def __init__(self, board: Torus, rules: str) -> None:
        self._board = board
        self._rules = rules
        self._chicken = rules == "chicken"

    def draw(self, view: View) -> Scene:
        board = self._board
        is_tiled = "tiles" in view.overlays
        scene = Scene()
        if view.outcome is None:
            scene.note = self._reminder()
        if view.phase == "contract":
            scene.prompt = "Add a white stone, or take White and let Black move."
        if self._chicken:
            scene.actions.append(Action("take", "Take White", offered="take" in view.legal))

        if is_tiled:
            faint = art.hexagon((0, 0), Style("cell", opacity=0.6), scale=0.85)
            scene.explain("A copy of the board. Drag to see more", faint)
        else:
            owners = self._owners_of_seams()
            board.add_rim(scene, owners)
            _add_arrows(scene, board, owners)
            board.add_ghosts(scene, view)
        board.add_cells(scene, view)
        if "loops" in view.overlays:
            _add_loops_made(scene, board, view)
        winning_cells = []
        if view.outcome:
            result = result_of(board, view, self._rules)
            _add_result(scene, board, view, result)
            winning_cells = [cell for cell, _ in result.winning_loop]
        art.add_last_marks(scene, board.places, view)
        if is_tiled:
            board.repeat(scene)

        scene.frame(map(center, board.ghosts), self._margin(is_tiled=is_tiled))
        scene.glyphs += art.stone_glyphs(board.places, view, winning_cells, PITCH)
        return scene

    def draw_still(self, view: View) -> Scene:
        """The note only reminds the players of their goals, so a still picture has none."""
        return replace(super().draw_still(view), note="")

    def _owners_of_seams(self) -> Mapping[Trip, str]:
        """Whose colour and arrows each pair of sides has."""
        if self._rules == "decisive":
            return {NW_SE: "white", N_S: "white", NE_SW: "black"}
        return owners_of_directions(self._rules)

    def _reminder(self) -> str:
        if self._rules == "decisive":
            return "White needs ⤡, or a ↕ that crosses no slanted seam. Otherwise Black wins."
        if self._chicken:
            return "White needs an upright loop ↕. Black needs either slant, ⤡ or ⤢."
        return "White loops ⤡, Black ⤢. Else the most westerly ↕ that crosses no slanted seam wins."

    def _margin(self, *, is_tiled: bool) -> float:
        if is_tiled:
            return 0.8 * self._board.size
        # Arrows above and below the board need more room.
        return 1.6 if N_S in self._owners_of_seams() else 0.9


def _add_loop(scene: Scene, board: Torus, loop: list[Copy], style: Style) -> None:
    """Draw each link from both of its ends, so that one across a seam shows on both sides."""
    for (cell, (east, west)), (near, (near_east, near_west)) in itertools.pairwise(loop):
        forward = (near_east - east, near_west - west)
        backward = (east - near_east, west - near_west)
        from_cell = sorted((board.places[cell], board.place_of(near, forward)))
        from_near = sorted((board.places[near], board.place_of(cell, backward)))
        # The two segments are the same unless the link crosses a seam.
        for segment in sorted({tuple(from_cell), tuple(from_near)}):
            scene.shapes.append(Path(tuple(map(center, segment)), style))


def _add_loops_made(scene: Scene, board: Torus, view: View) -> None:
    """Draw a shortest loop in each direction in which each colour has one."""
    for color, paint in (("white", "cold"), ("black", "accent")):
        scene.explain(f"A loop of {color.title()}'s", art.dash(Style(stroke=paint, width=0.2)))
        for trip in (NW_SE, NE_SW, N_S, E_W):
            loop = shortest_loop(board, set(view.cells_of(color)), [trip])
            _add_loop(scene, board, loop, Style(stroke=paint, width=0.14, role="loop"))


def _add_result(scene: Scene, board: Torus, view: View, result: Result) -> None:
    """Draw the loops that the result speaks of."""
    for loop in result.other_loops:
        first_cell, _ = loop[0]
        owner = view.stones[first_cell].title()
        scene.explain(f"{owner}'s loop, which does not win", art.dash(_OTHER_LOOP))
        _add_loop(scene, board, loop, _OTHER_LOOP)
    _add_loop(scene, board, result.winning_loop, _WINNING_LOOP)


def _add_arrows(scene: Scene, board: Torus, owners: Mapping[Trip, str]) -> None:
    """Draw an arrow outside each side, pointing the way that its colour's loop leaves the board."""
    middle_x = (board.size - 1) / 2
    _, widest_row_y = center((0, board.size))
    middle_y = widest_row_y - 0.3
    radius = board.size * math.sqrt(3) / 2 + 1.45
    for trip, color in owners.items():
        angle = math.radians(_DEGREES[trip])
        style = Style(color, stroke="outline", width=0.04, role="direction")
        for sign in (1, -1):
            dx, dy = sign * math.cos(angle), sign * math.sin(angle)
            x, y = middle_x + radius * dx, middle_y + radius * dy
            outline = tuple(
                (x + along * dx - aside * dy, y + along * dy + aside * dx)
                for along, aside in _ARROW
            )
            scene.shapes.append(Path(outline, style, closed=True))
