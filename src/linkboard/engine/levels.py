"""The six playing levels. They are set by nodes, so they play alike on every machine."""

import math
from dataclasses import dataclass

from linkboard.core.tuning import Tuning


@dataclass(frozen=True)
class Level:
    """With the chance `slips`, it plays any of the `choices` steps that look best at a glance."""

    name: str
    nodes: int
    slips: float = 0.0
    choices: int = 1


LEVELS = {
    1: Level("Beginner", 4, 0.8, 24),
    2: Level("Casual", 30, 0.4, 12),
    3: Level("Steady", 200, 0.1, 6),
    4: Level("Club", 1_500),
    5: Level("Expert", 15_000),
    6: Level("Full strength", 200_000),
}
"""As a game that is judged by playouts has them, before its `node_scale`."""
DEFAULT_LEVEL = 3
TOP_LEVEL = max(LEVELS)
REVIEW_NODES = 10_000


def level_for(number: int, tuning: Tuning) -> Level:
    """A level as one game plays it."""
    usual = LEVELS[number]
    if number <= len(tuning.own_levels):
        return Level(usual.name, *tuning.own_levels[number - 1])
    nodes = math.ceil(usual.nodes * tuning.node_scale)
    return Level(usual.name, nodes, usual.slips, usual.choices)
