"""The places for a mirador, and the notation of steps. A place is its bottom-left square."""

from collections.abc import Iterable
from typing import TypeAlias

from linkboard.boards.squares import Squares
from linkboard.catalog.mirador.state import WIDTH, WITH_DECLARE
from linkboard.catalog.notation import Notation

Square: TypeAlias = tuple[int, int]
"""A column and a row, from the bottom left."""

DECLARING = "+declare"
"""Added to a place's name for the step that places a mirador there and then declares."""

_NEARBY = [(dx, dy) for dy in range(-2, 3) for dx in range(-2, 3) if (dx, dy) != (0, 0)]
"""The offsets of the places at which another mirador would overlap or touch this one."""


class Places(Squares):
    """Every place where a mirador fits on an empty board `size` squares wide."""

    def __init__(self, size: int) -> None:
        super().__init__(size - 1, size - 1)

    def neighbours(self, cell: str) -> Iterable[str]:
        """The places that a mirador here closes to the other colour."""
        x, y = self.places[cell]
        nearby = [(x + dx, y + dy) for dx, dy in _NEARBY]
        return [self.names[square] for square in nearby if square in self.names]


class MiradorNotation(Notation):
    """Each place has two steps: one only places a mirador, and the other also declares.

    A mirador covers four squares, so there are no `diagram_rows` with one mark for each place.
    """

    def __init__(self, geometry: Places) -> None:
        placing = {name: WIDTH * y + x for name, (x, y) in geometry.places.items()}
        declaring = {name + DECLARING: code + WITH_DECLARE for name, code in placing.items()}
        super().__init__(placing | declaring)

    def cell_of(self, step: str) -> str | None:
        return super().cell_of(step.removesuffix(DECLARING))

    def split_turn(self, turn: str) -> list[str]:
        """Abstract Play joins a challenge's placements with hyphens."""
        return super().split_turn(turn.replace("-", ","))
