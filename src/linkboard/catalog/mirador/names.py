"""The places for a mirador, and their names."""

from collections.abc import Iterable
from typing import TypeAlias

from linkboard.boards.squares import Squares

Square: TypeAlias = tuple[int, int]
"""A column and a row, from the bottom left."""

DECLARING = "+declare"
_NEARBY = [(x, y) for y in range(-2, 3) for x in range(-2, 3) if x or y]


class Places(Squares):
    """Every place where a mirador fits on an empty board `size` squares wide."""

    def __init__(self, size: int) -> None:
        super().__init__(size - 1, size - 1)
        # A mirador covers four squares, so a diagram with a mark for each cell cannot show it.
        self.rows = ()

    def neighbours(self, cell: str) -> Iterable[str]:
        """The places that a mirador here closes to the other colour."""
        x, y = self.places[cell]
        return filter(None, (self.names.get((x + dx, y + dy)) for dx, dy in _NEARBY))
