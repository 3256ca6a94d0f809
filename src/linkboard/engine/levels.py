"""The six playing levels. They are set by nodes, so they play alike on every machine."""

import math
from dataclasses import dataclass

from linkboard.core.tuning import Tuning


@dataclass(frozen=True)
class Level:
    """`nodes` is scaled by each game's tuning. `slips` is the chance of a step made at random."""

    name: str
    nodes: int
    slips: float = 0.0


LEVELS = {
    1: Level("Beginner", 4, 0.5),
    2: Level("Casual", 30, 0.2),
    3: Level("Steady", 200, 0.05),
    4: Level("Club", 1_500),
    5: Level("Expert", 15_000),
    6: Level("Full strength", 200_000),
}
DEFAULT_LEVEL = 3
TOP_LEVEL = max(LEVELS)
REVIEW_NODES = 10_000


def level_for(number: int, tuning: Tuning) -> Level:
    """A level as one game plays it."""
    usual = LEVELS[number]
    if number <= len(tuning.own_levels):
        return Level(usual.name, *tuning.own_levels[number - 1])
    return Level(usual.name, math.ceil(usual.nodes * tuning.node_scale), usual.slips)
