"""What every kind of board supplies: its cells, their neighbours, its symmetries and a picture."""

import copy
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from string import ascii_lowercase
from types import MappingProxyType
from typing import Self, TypeAlias

from linkboard.boards import art
from linkboard.core.errors import BadRules, quoted
from linkboard.core.graphs import shortest_path
from linkboard.core.scene import XY, Glyph, Scene
from linkboard.core.view import Board, View

MAX_CELLS = 26 * 26
FIRST_MOVE = MAX_CELLS
"""A move between two cells has the code `FIRST_MOVE + start * cell_count + end`."""
COLUMNS = (*ascii_lowercase, *(f"{a}{b}" for a in ascii_lowercase for b in ascii_lowercase))
"""The letters of the columns: `a` to `z`, and then `aa`, `ab` and so on."""
OWNED_SIDES = (("top", "bottom"), ("left", "right"))
"""The two sides that each colour must join, on a board whose sides are owned."""

Place: TypeAlias = tuple[int, int]
Permutation: TypeAlias = Mapping[str, str]
"""Where a turn or a reflection of the board takes each cell. It is also called an *image*."""


class Cell(int):
    """A cell's number, which prints as the cell's name wherever the rules run as plain Python."""

    name: str

    def __new__(cls, code: int, name: str) -> Self:
        cell = super().__new__(cls, code)
        cell.name = name
        return cell

    def __repr__(self) -> str:
        return self.name

    def __bool__(self) -> bool:
        # `if cell:` is a mistake that would otherwise show only on one cell of the board.
        assert int(self) != 0, f"{self.name} is cell 0, which is false. Write: is not None"
        return True


class Geometry(ABC):
    """A board. A subclass sets `places`, and whichever of the other tables apply to it."""

    places: Mapping[str, Place]
    """Each cell's column and row in an observation, in the order of the cells' codes."""
    rays: Mapping[str, Sequence[str | None]] = MappingProxyType({})
    """The next cell in each direction, clockwise, so that opposite ones are half a turn apart."""
    sides: Mapping[str, Sequence[str]] = MappingProxyType({})
    """The cells on each named side."""
    owned = False
    """Whether each colour has its pair of the `OWNED_SIDES`."""
    numbers: Mapping[str, int] = MappingProxyType({})
    """The number that is printed on each cell, if the board has any."""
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
        return [near for near in self.rays[cell] if near is not None]

    @abstractmethod
    def images(self) -> Iterable[Permutation]:
        """Each way to turn or mirror the bare board onto itself, with the identity."""

    @abstractmethod
    def draw(self, view: View, colors: tuple[str, str]) -> Scene:
        """The picture of a position."""

    def draw_levels(self, view: View, colors: tuple[str, str]) -> Scene | None:
        """If stones are stacked, a picture with each level by itself."""
        return None

    def glyph_on(self, cell: str, text: str) -> Glyph | None:
        """Up to three characters that cover a cell in the terminal's picture, if it has room."""
        return None

    def new_scene(self, colors: tuple[str, str]) -> Scene:
        """An empty picture, whose legend says which letter is which colour."""
        if self.owned:
            return Scene(legend=art.legend_of_sides(colors))
        first, second = (f"{art.SYMBOLS[color]} is {color.title()}" for color in sorted(colors))
        return Scene(legend=f"{first} and {second}.")

    def add_latest(
        self, scene: Scene, view: View, colors: tuple[str, str], center: Callable[[str], XY]
    ) -> None:
        """Mark any win and the latest turn's stones, and preview the mover's next."""
        path = self.winning_path(view, colors)
        art.add_win(scene, {cell: center(cell) for cell in path or view.winning}, path)
        scene.shapes += [art.last_mark(center(cell)) for cell in view.last]
        if view.to_move:
            scene.preview.append(art.stone((0, 0), view.to_move, art.PREVIEW_OPACITY))

    @functools.cached_property
    def cells(self) -> Mapping[str, Cell]:
        """Each name's cell, as a designer's rules know it."""
        return {name: Cell(code, name) for code, name in enumerate(self.places)}

    @property
    def board(self) -> Board:
        """The board as plain data."""
        touching = {cell: tuple(self.neighbours(cell)) for cell in self.places}
        return Board(tuple(self.places), touching, self.numbers, self.places)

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

    def _owned_sides(self, color: int) -> set[frozenset[str]]:
        """The cells of each side that a colour owns."""
        if not self.owned:
            return set()
        return {frozenset(self.sides[side]) for side in OWNED_SIDES[color]}

    def _keeps_numbers(self, image: Permutation) -> bool:
        return all(self.numbers[image[cell]] == number for cell, number in self.numbers.items())

    def _images_onto(self, color: int) -> Iterable[Permutation]:
        """The images that keep the numbers, and put the first colour's sides on this colour's."""
        for image in self.images():
            moved = {frozenset(image[cell] for cell in side) for side in self._owned_sides(0)}
            if moved == self._owned_sides(color) and self._keeps_numbers(image):
                yield image

    @functools.cached_property
    def symmetries(self) -> list[Permutation]:
        """The images that keep each cell's number and each colour's sides."""
        return list(self._images_onto(0))

    @property
    def mirror(self) -> Permutation:
        """The image that exchanges the colours' sides and keeps the first cell, or an empty one."""
        if self.owned:
            first = next(iter(self.places))
            for image in self._images_onto(1):
                if image[first] == first:
                    return image
        return {}

    def path_between_sides(self, cells: Sequence[str], color: int) -> list[str]:
        """A shortest path over these cells between a colour's own sides, or an empty list."""
        if not self.owned:
            return []
        near_side, far_side = (self.sides[side] for side in OWNED_SIDES[color])
        own = set(cells)

        def own_neighbours(cell: str) -> list[str]:
            return [near for near in self.neighbours(cell) if near in own]

        starts = [cell for cell in cells if cell in near_side]
        return shortest_path(starts, far_side, own_neighbours)

    def winning_path(self, view: View, colors: tuple[str, str]) -> list[str]:
        """The path through the cells that decided the game, if they join their owner's sides."""
        # The order of play keeps the path from depending on how the rules listed the cells.
        cells = [cell for cell in view.stones if cell in view.winning]
        if not cells:
            return []
        owner = view.stones[cells[0]]
        return self.path_between_sides(cells, colors.index(owner))

    def numbered(self, digits: str) -> Self:
        """This board with a number from 1 to 9 on each cell, in reading order.

        Spaces, new lines and `/` may part the rows.
        """
        written = "".join(digits.replace("/", " ").split())
        for digit in written:
            if digit not in "123456789":
                raise BadRules(f"a cell's number is a digit from 1 to 9, not {quoted(digit)}")
        if len(written) != len(self.places):
            raise BadRules(f"the board has {len(self.places)} cells, and {len(written)} numbers")
        in_order = [cell for row in self.rows for cell in row] if self.rows else list(self.places)
        numbered = copy.copy(self)
        # The copy must not keep the cached symmetries, which the numbers may break.
        vars(numbered).pop("symmetries", None)
        numbered.numbers = dict(zip(in_order, map(int, written), strict=True))
        return numbered


def images_under(
    places: Mapping[str, Place], turns: Iterable[Callable[[Place], Place]]
) -> Iterable[Permutation]:
    """Those turns and reflections of a lattice that, with a shift, put the cells on themselves."""
    names = {place: name for name, place in places.items()}
    least_x, least_y = min(places.values())
    for turn in turns:
        turned = {name: turn(place) for name, place in places.items()}
        # The only shift that can work is the one that brings the least place back to the least.
        turned_x, turned_y = min(turned.values())
        dx, dy = least_x - turned_x, least_y - turned_y
        shifted = {name: (x + dx, y + dy) for name, (x, y) in turned.items()}
        if all(place in names for place in shifted.values()):
            yield {name: names[place] for name, place in shifted.items()}


def turned_step(image: Permutation, step: str) -> str:
    """Where an image takes a cell, or a move such as `b1-b3`. A word stays as it is."""
    return image.get(step) or "-".join(image.get(part, part) for part in step.split("-"))


def four_sides(rows: Sequence[Sequence[str]]) -> dict[str, Sequence[str]]:
    """The first and last of a board's rows, and the cells at the rows' two ends."""
    return {
        "top": rows[0],
        "right": [row[-1] for row in rows],
        "bottom": rows[-1],
        "left": [row[0] for row in rows],
    }


def length_of(name: str, value: object, least: int, most: int) -> int:
    """A measure of a board, which is refused unless it is a whole number within bounds."""
    if isinstance(value, int) and least <= value <= most:
        return value
    raise BadRules(f"{name} is a whole number from {least} to {most}, not {quoted(value)}")


def check_count(count: int) -> None:
    """Refuse a board with no cells or with too many."""
    if not 1 <= count <= MAX_CELLS:
        raise BadRules(f"a board has 1 to {MAX_CELLS} cells, not {count:,}")
