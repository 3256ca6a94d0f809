"""Places' names and columns' letters."""

from string import ascii_lowercase
from typing import TypeAlias

Square: TypeAlias = tuple[int, int]
"""A column and a row, from the bottom left."""

DECLARING = "+declare"
COLUMNS = (*ascii_lowercase, *(f"a{letter}" for letter in ascii_lowercase))


def places_on(size: int) -> dict[str, Square]:
    """Every place where a mirador fits on an empty board, by name."""
    return {f"{COLUMNS[x]}{y + 1}": (x, y) for y in range(size - 1) for x in range(size - 1)}
