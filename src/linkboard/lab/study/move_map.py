"""The first moves' scores, drawn on the game's own board."""

import itertools
import math
from collections.abc import Sequence

from linkboard.core.scene import XY, Disc, Label, Scene, Shape, Style
from linkboard.game.game import Game, scene_of
from linkboard.lab.statistics import Estimate
from linkboard.lab.study.charts import is_telling
from linkboard.lab.study.evidence import FirstMove

_BANDS = (0.2, 0.35, 0.45, 0.551, 0.651, 0.801)
_PROVEN = {0.0: "loss", 0.5: "draw", 1.0: "win"}
_FEWEST_GAMES, _LARGEST_RADIUS = 10, 0.75
_PIXELS_A_RADIUS = 17
"""Enough for a move's lettering to be read."""


def _least_lean(score: Estimate) -> float:
    """The end of the interval that is nearer to even, so that luck colours few cells."""
    return min(max(0.5, score.low), score.high)


def _marks(move: FirstMove, cell: str, at: XY, radius: float) -> list[Shape]:
    """Fresh games replace the map's own, since a move was picked for how those fell."""
    score, (x, y) = move.again or move.score, at
    lean, text = _least_lean(score), f"{100 * score.low:.0f}–{100 * score.high:.0f}"
    if move.proven is not None:
        lean, text = move.proven, _PROVEN[move.proven]
    paint = f"lean-{sum(lean >= band for band in _BANDS)}"
    rim = ("ink", radius / 9) if move.again else ("line", radius / 30)
    name_size, size = (radius * min(0.56, 2.7 / len(own)) for own in (cell, text))
    return [
        Disc(at, radius * 0.98, Style(paint, *rim, role="offer" if move.again else "move")),
        Label((x, y - 0.36 * radius), cell, name_size, Style("ink", role="name"), True),
        Label((x, y + 0.22 * radius), text, size, Style("ink", role="score")),
    ]


def is_worth_drawing(move: FirstMove) -> bool:
    """Whether enough is known of a move for the map to say anything of it."""
    score = move.again or move.score
    return move.proven is not None or (score.sample >= _FEWEST_GAMES and is_telling(score))


def draw_map(start: Game, moves: Sequence[FirstMove]) -> tuple[Scene, int]:
    """Each move with its name and its score's interval; and the pixels that it needs across."""
    scene = scene_of(start)
    by_cell = {cell: move for move in filter(is_worth_drawing, moves) for cell in move.cells}
    # A board's own rings round its open cells would be taken for the offers' rings.
    scene.shapes = [s for s in scene.shapes if not (isinstance(s, Disc) and s.style.role == "open")]
    # Where a cell is drawn twice, as across a seam, its own place comes last.
    centers = {target.step: target.center for target in scene.targets}
    pairs = itertools.combinations(centers.values(), 2)
    radius = min([_LARGEST_RADIUS, *(0.49 * math.dist(a, b) for a, b in pairs if a != b)])
    for cell in filter(by_cell.__contains__, centers):
        scene.shapes += _marks(by_cell[cell], cell, centers[cell], radius)
    return scene, round(_PIXELS_A_RADIUS * scene.bounds[2] / radius)
