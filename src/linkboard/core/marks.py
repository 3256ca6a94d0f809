"""What a designer's `marks` can add to the picture of a position, as plain data.

A colour here is 0 or 1, as in the rules, or None for neither. `boards/marks.py` draws these.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

SHAPES = ("round", "square", "hexagon")

Point: TypeAlias = int | tuple[int, float, float]
"""A cell's centre, or a cell with how many cell widths to go right and up from its centre."""


@dataclass(frozen=True)
class Stones:
    """A stone on a cell, or on each of several. It is drawn in place of any that stands there."""

    cells: int | Iterable[int]
    color: int | None = None
    size: float = 1
    """How many cells wide each stone is."""
    shape: str = "round"


@dataclass(frozen=True)
class Line:
    """A straight line, drawn under the stones."""

    start: Point
    end: Point
    color: int | None = None
    dashed: bool = False


@dataclass(frozen=True)
class Label:
    """A few characters on a cell, or on its stone."""

    cell: int
    text: object


Mark: TypeAlias = Stones | Line | Label
