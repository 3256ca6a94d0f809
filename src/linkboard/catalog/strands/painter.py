"""Other layouts for Strands: painted by hand, or changed at random in ways that keep a symmetry."""

import random
from collections.abc import Iterable, Mapping

from linkboard.boards.hexagonal import Hexagons
from linkboard.catalog.painter import Painter
from linkboard.catalog.strands import INFO, layouts
from linkboard.catalog.strands.rules import OPENING_NUMBER
from linkboard.catalog.symmetry import Symmetries
from linkboard.core.hexes import distance
from linkboard.core.spec import write_spec

_TRIES = 1000
_MOST_CHANGES = 3
_SHIFTS = (-2, -1, -1, 1, 1, 2)
"""What a change may add to a number. The small shifts are listed twice, to be twice as likely."""
_CHANCE_OF_WHOLE_NUMBER = 0.2
"""How often a change renumbers all the cells that have one number, and not just one orbit."""
_MOST_BITES = 4
_BITE_RADII = (0, 0, 1, 1, 2)
_CHANCE_OF_SYMMETRIC_BITES = 0.6
_LEAST_SHARE_LEFT = 0.4


class StrandsPainter(Painter):
    """Gives the specs of one game of Strands on other layouts."""

    canvas: Hexagons

    def __init__(self, options: Mapping[str, str], canvas: Hexagons, symmetry: Symmetries) -> None:
        self.canvas = canvas
        self._options = options
        self._symmetry = symmetry
        self._numbers = {cell: number for cell, number in canvas.numbers.items() if number}

    def _spec_with(self, numbers: Mapping[str, int]) -> str:
        layout = layouts.written(self.canvas, numbers)
        return write_spec(INFO, {**self._options, "layout": layout})

    def painted(self, cells: Iterable[str], number: int) -> str:
        return self._spec_with(self._numbers | dict.fromkeys(cells, number))

    def redesigned(self, seed: int) -> str:
        return self._spec_with(self._changed(self._numbers, seed))

    def varied_layout(self, seeds: Iterable[int]) -> str:
        """The layout after one random change for each seed."""
        numbers = self._numbers
        for seed in seeds:
            numbers = self._changed(numbers, seed)
        return layouts.written(self.canvas, numbers)

    def outlined_layout(self, seed: int) -> str:
        """The layout with a few round bites taken out, as a designer might paint an outline."""
        chance = random.Random(seed)
        is_symmetric = chance.random() < _CHANCE_OF_SYMMETRIC_BITES
        numbers = self._numbers
        for _ in range(chance.randint(1, _MOST_BITES)):
            bite = self._disc(chance.choice(list(numbers)), chance.choice(_BITE_RADII))
            if is_symmetric:
                bite = {image for cell in bite for image in self._symmetry.alike(cell)}
            left = {cell: number for cell, number in numbers.items() if cell not in bite}
            is_large_enough = len(left) >= _LEAST_SHARE_LEFT * len(self._numbers)
            if is_large_enough and OPENING_NUMBER in left.values():
                numbers = left
        return layouts.written(self.canvas, numbers)

    def _disc(self, middle: str, radius: int) -> set[str]:
        middle_q, middle_r = self.canvas.places[middle]
        return {
            cell
            for cell, (q, r) in self.canvas.places.items()
            if cell in self._numbers and distance((q - middle_q, r - middle_r)) <= radius
        }

    def _changed(self, numbers: dict[str, int], seed: int) -> dict[str, int]:
        """The numbers with a few orbits renumbered, or as they are if no try is worth playing.

        An orbit is a cell together with its images under the layout's symmetries.
        """
        chance = random.Random(seed)
        cells = list(numbers)
        for _ in range(_TRIES):
            new = dict(numbers)
            change_count = min(chance.randint(1, _MOST_CHANGES), len(cells))
            for cell in chance.sample(cells, change_count):
                number = new[cell] + chance.choice(_SHIFTS)
                if chance.random() < _CHANCE_OF_WHOLE_NUMBER:
                    renumbered = {other for other in cells if new[other] == new[cell]}
                else:
                    renumbered = self._symmetry.alike(cell)
                new |= dict.fromkeys(renumbered, number)
            if _is_worth_playing(new, numbers):
                return new
        return numbers


def _is_worth_playing(new: Mapping[str, int], old: Mapping[str, int]) -> bool:
    new_numbers = set(new.values())
    old_numbers = set(old.values())
    if new == old or not new_numbers <= set(range(1, 10)):
        return False
    if OPENING_NUMBER in old_numbers and OPENING_NUMBER not in new_numbers:
        return False
    # Dropping a number that nobody picks would look like an improvement, but mends nothing.
    return len(new_numbers) >= len(old_numbers)
