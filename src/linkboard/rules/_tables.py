"""A board as the helpers read it: tuples by cell, and sets of cells."""

import functools
from collections.abc import Iterable
from typing import Self, TypeAlias

from linkboard.boards.geometry import OWNED_SIDES, Geometry
from linkboard.boards.hexagonal import Hexagons

# A trip round a torus is one number, so that trips add up.
_SOUTH_EAST = 1 << 16
LOOPS = {"nw-se": _SOUTH_EAST, "ne-sw": 1, "n-s": _SOUTH_EAST + 1}


class Cell(int):
    """A cell's number, which prints as its name."""

    name: str

    def __new__(cls, code: int, name: str) -> Self:
        cell = super().__new__(cls, code)
        cell.name = name
        return cell

    def __repr__(self) -> str:
        return self.name

    def __bool__(self) -> bool:
        assert int(self), f"{self.name} is cell 0, which is false. Write: is not None"
        return True


Cells: TypeAlias = frozenset[int]


class Tables:
    """`rays` and `trips` are by `cell * directions + direction`."""

    def __init__(self, geometry: Geometry) -> None:
        self.named = {name: Cell(code, name) for code, name in enumerate(geometry.places)}
        names = list(self.named)
        self.cells, self.rim = self._set(names), self._set(geometry.rim)
        self.corners = self._set(geometry.corners)
        self.touching = tuple(self._set(geometry.neighbours(name)) for name in names)
        self.side_named = {name: self._set(cells) for name, cells in geometry.sides.items()}
        self.sides = tuple(self.side_named.values())
        owned = OWNED_SIDES if geometry.owned else ()
        self.owned = tuple(self.side_named[side] for pair in owned for side in pair)
        self.numbers = tuple(geometry.numbers.get(name, 0) for name in names)
        self.numbered = tuple(
            self._set(name for name in names if geometry.numbers.get(name, 0) == number)
            for number in range(10)
        )
        self.rays = tuple(
            self.named[near] if near else None for rays in geometry.rays.values() for near in rays
        )
        self.directions = len(self.rays) // len(names)
        self.trips = tuple(a * _SOUTH_EAST + b for six in geometry.trips.values() for a, b in six)
        self.supports = tuple(self._set(under) for under in geometry.supports.values())
        self.coverable = self._set(geometry.covers)
        self.covers = tuple(self.named[geometry.covers.get(name, name)] for name in names)
        self.are_hexagons = isinstance(geometry, Hexagons)

    @functools.cached_property
    def center(self) -> Cells:
        """The cells that are the fewest steps from all the others together."""
        totals = {cell: self._steps_to_all(cell) for cell in self.cells}
        least = min(totals.values())
        return frozenset(cell for cell in totals if totals[cell] == least)

    def _steps_to_all(self, start: int) -> int:
        total, fresh, left = 0, frozenset({start}), self.cells - {start}
        for _ in self.cells:
            total += len(left)
            fresh = left & frozenset().union(*(self.touching[cell] for cell in fresh))
            left -= fresh
        return total

    def _set(self, names: Iterable[str]) -> Cells:
        return frozenset(map(self.named.__getitem__, names))
