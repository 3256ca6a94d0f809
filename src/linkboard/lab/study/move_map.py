"""The first moves' scores, drawn on the game's own board."""

import bisect
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from linkboard.core.scene import XY, Disc, Label, Scene, Shape, Style
from linkboard.game.game import Game, scene_of
from linkboard.lab.statistics import Estimate
from linkboard.lab.study.charts import is_telling
from linkboard.lab.study.evidence import FirstMove

_BANDS = (0.2, 0.35, 0.45, 0.551, 0.651, 0.801)
"""The scores at which a move's paint changes, from `lean-0` up to `lean-6`."""
_PROVEN = {0.0: "loss", 0.5: "draw", 1.0: "win"}
_FEWEST_GAMES = 10
_LARGEST_RADIUS = 0.75
_PIXELS_A_RADIUS = 17
"""A move's disc needs a radius of this many pixels for its lettering to be read."""


class MoveMap(NamedTuple):
    """The picture, and how many pixels wide it must be shown."""

    scene: Scene
    least_width: int


def _nearest_to_even(score: Estimate) -> float:
    """The point of the interval that is nearest to 50%. Luck alone seldom moves it far."""
    return min(max(0.5, score.low), score.high)


def _lettering_size(text: str, radius: float) -> float:
    """The usual size for a disc's text, or less if the text would be too long for the disc."""
    return radius * min(0.56, 2.7 / len(text))


def _marks(move: FirstMove, cell: str, center: XY, radius: float) -> list[Shape]:
    """A painted disc, with the cell's name above the move's score. An offer has a thick rim."""
    if move.proven is None:
        score = move.reported_score
        lean = _nearest_to_even(score)
        text = f"{100 * score.low:.0f}–{100 * score.high:.0f}"
    else:
        lean = move.proven
        text = _PROVEN[move.proven]
    paint = f"lean-{bisect.bisect_right(_BANDS, lean)}"
    if move.again:
        disc = Style(fill=paint, stroke="ink", width=radius / 9, role="offer")
    else:
        disc = Style(fill=paint, stroke="line", width=radius / 30, role="move")
    x, y = center
    above = (x, y - 0.36 * radius)
    below = (x, y + 0.22 * radius)
    return [
        Disc(center, radius * 0.98, disc),
        Label(above, cell, _lettering_size(cell, radius), Style("ink", role="name"), bold=True),
        Label(below, text, _lettering_size(text, radius), Style("ink", role="score")),
    ]


def is_worth_drawing(move: FirstMove) -> bool:
    """Whether enough is known of a move for the map to say anything of it."""
    if move.proven is not None:
        return True
    score = move.reported_score
    return score.sample >= _FEWEST_GAMES and is_telling(score)


def _is_open_ring(shape: Shape) -> bool:
    return isinstance(shape, Disc) and shape.style.role == "open"


def draw_map(start: Game, moves: Sequence[FirstMove]) -> MoveMap:
    """The board, with each move's name and the interval of its score on its cells."""
    scene = scene_of(start)
    by_cell = {cell: move for move in moves if is_worth_drawing(move) for cell in move.cells}
    # A board's own rings round its open cells would be taken for the offers' rims.
    scene.shapes = [shape for shape in scene.shapes if not _is_open_ring(shape)]
    # Where a cell is drawn twice, as across a seam, its own place comes last.
    centers = {target.step: target.center for target in scene.targets}
    distances = (math.dist(a, b) for a, b in itertools.combinations(centers.values(), 2) if a != b)
    # Neighbouring discs must not quite touch.
    radius = min(_LARGEST_RADIUS, 0.49 * min(distances, default=math.inf))
    for cell, center in centers.items():
        if cell in by_cell:
            scene.shapes += _marks(by_cell[cell], cell, center, radius)
    _, _, width, _ = scene.bounds
    return MoveMap(scene, least_width=round(_PIXELS_A_RADIUS * width / radius))
