"""The six playing levels. They are set by nodes, so they play alike on every machine."""

import math
from dataclasses import dataclass, replace

from linkboard.core.tuning import Tuning


@dataclass(frozen=True)
class Level:
    """With its `slip_chance`, a level plays any of the `choices` that a tiny search likes best."""

    name: str
    nodes: int
    slip_chance: float = 0.0
    choices: int = 1


LEVELS = {
    1: Level("Beginner", nodes=4, slip_chance=0.8, choices=24),
    2: Level("Casual", nodes=30, slip_chance=0.4, choices=12),
    3: Level("Steady", nodes=200, slip_chance=0.1, choices=6),
    4: Level("Club", nodes=1_500),
    5: Level("Expert", nodes=15_000),
    6: Level("Full strength", nodes=200_000),
}
"""These suit a game that is judged by playouts. A game's `Tuning` scales or replaces them."""
DEFAULT_LEVEL = 3
TOP_LEVEL = max(LEVELS)
FIRST_BOOK_LEVEL = 5
"""Lower levels use an opening book only to make an offer or to answer one."""
REVIEW_NODES = 10_000


def level_for(number: int, tuning: Tuning) -> Level:
    """A level as one game plays it."""
    usual = LEVELS[number]
    if number <= len(tuning.own_levels):
        return Level(usual.name, *tuning.own_levels[number - 1])
    return replace(usual, nodes=math.ceil(usual.nodes * tuning.node_scale))
