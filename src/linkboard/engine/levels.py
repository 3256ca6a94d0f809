"""The six playing levels. They are set by nodes, so they play alike on every machine."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Level:
    """`nodes` is scaled by each game's tuning."""

    name: str
    nodes: int


LEVELS = {
    1: Level("Beginner", 2),
    2: Level("Casual", 20),
    3: Level("Steady", 200),
    4: Level("Club", 2_000),
    5: Level("Expert", 20_000),
    6: Level("Full strength", 200_000),
}
DEFAULT_LEVEL = 3
