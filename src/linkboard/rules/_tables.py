"""A board in the form that the helpers read: sets of cells, and tuples that a cell indexes.

Compiled rules take these as constants, so everything here is of a kind that compiles.
"""

import functools
from collections.abc import Iterable
from typing import TypeAlias

from linkboard.boards.geometry import OWNED_SIDES, Geometry
from linkboard.boards.hexagonal import Hexagons

HIGHEST_NUMBER = 9
"""The highest number that can be printed on a cell."""

# A winding says how often a path goes round a torus, in each of two directions. Both counts are
# packed into one number, so that the windings of a path's steps can simply be added.
_ONCE_SOUTH_EAST = 1 << 16
_ONCE_SOUTH_WEST = 1
LOOP_WINDINGS = {
    "nw-se": _ONCE_SOUTH_EAST,
    "ne-sw": _ONCE_SOUTH_WEST,
    "n-s": _ONCE_SOUTH_EAST + _ONCE_SOUTH_WEST,
    "e-w": _ONCE_SOUTH_EAST - _ONCE_SOUTH_WEST,
}

Cells: TypeAlias = frozenset[int]


class Tables:
    """One board's tables. Those that a kind of board has no use for are empty."""

    def __init__(self, geometry: Geometry) -> None:
        self.named = geometry.cells
        self.in_order = tuple(self.named.values())
        names = list(self.named)
        self.cells = self._cells_named(names)
        self.rim = self._cells_named(geometry.rim)
        self.corners = self._cells_named(geometry.corners)
        self.touching = tuple(self._cells_named(geometry.neighbours(name)) for name in names)
        self.are_hexagons = isinstance(geometry, Hexagons)

        self.side_named = {side: self._cells_named(along) for side, along in geometry.sides.items()}
        self.sides = tuple(self.side_named.values())
        pairs = OWNED_SIDES if geometry.owned else ()
        self.owned_sides = tuple(self.side_named[side] for pair in pairs for side in pair)
        """The two sides of colour 0, and then the two of colour 1."""

        self.numbers = tuple(geometry.numbers.get(name, 0) for name in names)
        self.numbered = tuple(
            self._cells_named(name for name in names if geometry.numbers.get(name, 0) == number)
            for number in range(HIGHEST_NUMBER + 1)
        )

        self.next_cells = tuple(
            self.named[name] if name else None for ray in geometry.rays.values() for name in ray
        )
        """The next cell in a direction, or None, at the index `cell * directions + direction`."""
        self.directions = len(self.next_cells) // len(names)
        self.windings = tuple(
            south_east * _ONCE_SOUTH_EAST + south_west * _ONCE_SOUTH_WEST
            for trips in geometry.trips.values()
            for south_east, south_west in trips
        )
        """On a torus, the winding of the step to each of the `next_cells`."""

        self.supports = tuple(self._cells_named(under) for under in geometry.supports.values())
        """On a pyramid, the points on which a ball at each point rests."""
        self.coverable = self._cells_named(geometry.covers)
        self.covers = tuple(self.named[geometry.covers.get(name, name)] for name in names)
        """On a pyramid, the point two levels straight above each point that is `coverable`."""

    @functools.cached_property
    def center(self) -> Cells:
        """The cells whose distances to all the others have the least sum."""
        totals = {cell: self._total_distance_from(cell) for cell in self.cells}
        least = min(totals.values())
        return frozenset(cell for cell, total in totals.items() if total == least)

    def _total_distance_from(self, start: int) -> int:
        """Search outwards. A cell at distance n is still unreached in n rounds, so counts n."""
        total = 0
        frontier = frozenset({start})
        unreached = self.cells - frontier
        for rounds_left in range(len(self.cells), 0, -1):
            if not frontier:
                # No path leads to the rest, so they would count in every round that is left.
                return total + rounds_left * len(unreached)
            total += len(unreached)
            frontier = unreached & {near for cell in frontier for near in self.touching[cell]}
            unreached -= frontier
        return total

    def _cells_named(self, names: Iterable[str]) -> Cells:
        return frozenset(self.named[name] for name in names)
