"""What every kind of board supplies."""

import copy
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from string import ascii_lowercase
from types import MappingProxyType
from typing import Self, TypeAlias

from linkboard.core.errors import BadRules, quoted
from linkboard.core.graphs import shortest_path
from linkboard.core.scene import Scene
from linkboard.core.view import Board, View

MAX_CELLS = 361
COLUMNS = (*ascii_lowercase, *(f"{a}{b}" for a in ascii_lowercase for b in ascii_lowercase))
OWNED_SIDES = (("top", "bottom"), ("left", "right"))

Place: TypeAlias = tuple[int, int]
Permutation: TypeAlias = Mapping[str, str]


class Geometry(ABC):
    """A board. `places` has each cell's column and row in an observation, in order of code.

    `rays` has the next cell in each direction, clockwise, so that opposite ones are half a turn
    apart. On an `owned` board, each colour has its pair of `OWNED_SIDES`.
    """

    places: Mapping[str, Place]
    rays: Mapping[str, Sequence[str | None]] = MappingProxyType({})
    sides: Mapping[str, Sequence[str]] = MappingProxyType({})
    owned = False
    numbers: Mapping[str, int] = MappingProxyType({})
    rows: Sequence[Sequence[str]] = ()
    """The cells by rows from the top, if a text diagram can show the board."""
    supports: Mapping[str, Sequence[str]] = MappingProxyType({})
    """The cells that must be filled before each one can be."""
    covers: Mapping[str, str] = MappingProxyType({})
    """For each cell that can be hidden, the one that hides it."""
    trips: Mapping[str, Sequence[Place]] = MappingProxyType({})
    """On a board that wraps, which copy of it each of the `rays` leads to."""

    def neighbours(self, cell: str) -> Iterable[str]:
        """The cells that touch this one."""
        return filter(None, self.rays[cell])

    @abstractmethod
    def images(self) -> Iterable[Permutation]:
        """Each way to turn or mirror the bare board onto itself, leaving it alone included."""

    @abstractmethod
    def draw(self, view: View, colors: tuple[str, str]) -> Scene:
        """The picture of a position."""

    def draw_levels(self, view: View, colors: tuple[str, str]) -> Scene | None:
        """If stones are stacked, a picture with each level by itself."""
        return None

    @property
    def board(self) -> Board:
        """The board as plain data."""
        touching = {cell: tuple(self.neighbours(cell)) for cell in self.places}
        return Board(tuple(self.places), touching, self.numbers)

    @property
    def rim(self) -> list[str]:
        """The cells on a side, or beside a hole."""
        on_sides = {cell for side in self.sides.values() for cell in side}
        return [cell for cell in self.places if cell in on_sides or None in self.rays.get(cell, ())]

    @property
    def corners(self) -> list[str]:
        """The cells on two sides."""
        sides = self.sides.values()
        return [cell for cell in self.places if sum(cell in side for side in sides) > 1]

    def _owned_cells(self, color: int) -> set[frozenset[str]]:
        return {frozenset(self.sides[side]) for side in OWNED_SIDES[color] if self.owned}

    def _gives(self, image: Permutation, color: int) -> bool:
        """Whether the image keeps the numbers, and gives this colour the first colour's sides."""
        moved = {frozenset(map(image.__getitem__, side)) for side in self._owned_cells(0)}
        keeps_numbers = all(self.numbers[image[at]] == n for at, n in self.numbers.items())
        return keeps_numbers and moved == self._owned_cells(color)

    @functools.cached_property
    def symmetries(self) -> list[Permutation]:
        """The images that keep each cell's number and each colour's sides."""
        return [image for image in self.images() if self._gives(image, 0)]

    @property
    def mirror(self) -> Permutation:
        """For each cell, the one that serves the other colour alike; none if no image does so."""
        first = next(iter(self.places))
        images = (image for image in self.images() if self.owned and self._gives(image, 1))
        return next((image for image in images if image[first] == first), {})

    def path_between_sides(self, cells: Sequence[str], color: int) -> list[str]:
        """A shortest path over these cells between a colour's own sides, if there is one."""
        if not self.owned:
            return []
        near, far = (self.sides[side] for side in OWNED_SIDES[color])
        own = set(cells)
        starts = [cell for cell in cells if cell in near]
        return shortest_path(starts, far, lambda at: (c for c in self.neighbours(at) if c in own))

    def winning_path(self, view: View, colors: tuple[str, str]) -> list[str]:
        """The path through the cells that decided the game, if they join their owner's sides."""
        # In order of play, so that the path does not depend on how the rules listed the cells.
        cells = [cell for cell in view.stones if cell in view.winning]
        return self.path_between_sides(cells, colors.index(view.stones[cells[0]])) if cells else []

    def numbered(self, digits: str) -> Self:
        """This board with a number from 1 to 9 on each cell, in reading order.

        Spaces, new lines and `/` may part the rows.
        """
        written = "".join(digits.replace("/", " ").split())
        if stray := next((digit for digit in written if digit not in "123456789"), None):
            raise BadRules(f"a cell's number is a digit from 1 to 9, not {quoted(stray)}")
        if len(written) != len(self.places):
            raise BadRules(f"the board has {len(self.places)} cells, and {len(written)} numbers")
        in_order = [cell for row in self.rows for cell in row] or self.places
        other = copy.copy(self)
        vars(other).pop("symmetries", None)
        other.numbers = dict(zip(in_order, map(int, written), strict=True))
        return other


def images_under(
    places: Mapping[str, Place], moves: Iterable[Callable[[Place], Place]]
) -> Iterable[Permutation]:
    """Those turns and reflections of a lattice that, with a shift, put the cells on themselves."""
    names, (left, top) = {at: name for name, at in places.items()}, min(places.values())
    for move in moves:
        moved = {name: move(at) for name, at in places.items()}
        x, y = min(moved.values())
        shifted = {name: (at[0] - x + left, at[1] - y + top) for name, at in moved.items()}
        if all(at in names for at in shifted.values()):
            yield {name: names[at] for name, at in shifted.items()}


def length_of(name: str, value: object, least: int, most: int) -> int:
    """A board's measure, checked."""
    if isinstance(value, int) and least <= value <= most:
        return value
    raise BadRules(f"{name} is a whole number from {least} to {most}, not {quoted(value)}")


def check_count(count: int) -> None:
    """Refuse a board with no cells or with too many."""
    if not 1 <= count <= MAX_CELLS:
        raise BadRules(f"a board has 1 to {MAX_CELLS} cells, not {count:,}")
