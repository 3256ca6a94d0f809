"""The first moves' scores, drawn on the game's own board."""

import itertools
import math
from collections.abc import Sequence

from linkboard.core.scene import Disc, Label, Style
from linkboard.draw import svg
from linkboard.game.game import Game, scene_of
from linkboard.lab.study.evidence import FirstMove

_BANDS = (0.2, 0.35, 0.45, 0.551, 0.651, 0.801)
_PROVEN = {0.0: "L", 0.5: "D", 1.0: "W"}
_LARGEST_RADIUS = 0.6


def draw_map(start: Game, moves: Sequence[FirstMove]) -> str:
    """Each move has its score in per cent, or a letter if it is proven, and a ring if an offer."""
    scene, by_cell = scene_of(start), {cell: move for move in moves for cell in move.cells}
    # A board's own rings round its open cells would be taken for the offers' rings.
    scene.shapes = [s for s in scene.shapes if not (isinstance(s, Disc) and s.style.role == "open")]
    places = itertools.combinations([target.center for target in scene.targets], 2)
    radius = min([_LARGEST_RADIUS, *(0.47 * math.dist(a, b) for a, b in places if a != b)])
    for target in scene.targets:
        if move := by_cell.get(target.step):
            score = move.score.value if move.proven is None else move.proven
            paint = f"lean-{sum(score >= band for band in _BANDS)}"
            ring = "ink" if move.again else None
            text = f"{100 * score:.0f}" if move.proven is None else _PROVEN[move.proven]
            scene.shapes += [
                Disc(target.center, radius * 0.94, Style(paint, ring, radius / 6)),
                Label(target.center, text, radius * 0.9, Style("ink"), move.proven is not None),
            ]
    return svg.render(scene, "The score of each first move", 760)
