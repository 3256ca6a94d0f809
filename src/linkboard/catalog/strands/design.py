"""A layout's symmetry, and small changes that keep it."""

import random
from collections.abc import Iterator, Mapping

from linkboard.core.hexes import Axial

_TRIES = 1000


def _images(q: int, r: int) -> Iterator[Axial]:
    """A place under the six turns and six reflections of a hexagon."""
    for _ in range(6):
        q, r = -r, q + r
        yield from ((q, r), (r, q))


def orbits(places: Mapping[str, Axial], numbers: Mapping[str, int]) -> dict[str, frozenset[str]]:
    """For each cell, those to which the symmetries of the numbered board carry it."""
    mid_q, mid_r = list(places.values())[len(places) // 2]
    names = {(q - mid_q, r - mid_r): name for name, (q, r) in places.items()}
    images = {name: [names[image] for image in _images(*at)] for at, name in names.items()}
    kept = [
        n for n in range(12) if all(numbers[to[n]] == numbers[cell] for cell, to in images.items())
    ]
    return {cell: frozenset(to[n] for n in kept) for cell, to in images.items()}


def changed(
    numbers: Mapping[str, int], alike: Mapping[str, frozenset[str]], seed: int
) -> dict[str, int]:
    """The numbers with one to three orbits renumbered, or all the cells that have one number.

    As many different numbers remain, since dropping those that nobody picks mends nothing.
    """
    chance, cells = random.Random(seed), list(numbers)
    for _ in range(_TRIES):
        new = dict(numbers)
        for cell in chance.sample(cells, chance.randint(1, 3)):
            same = [other for other in cells if new[other] == new[cell]]
            number = new[cell] + chance.choice((-2, -1, -1, 1, 1, 2))
            new |= dict.fromkeys(same if chance.random() < 0.2 else alike[cell], number)
        kinds = set(new.values())
        keeps_its_two = 2 in kinds or 2 not in numbers.values()
        is_as_varied = len(kinds) >= len(set(numbers.values()))
        if new != numbers and kinds <= set(range(1, 10)) and keeps_its_two and is_as_varied:
            return new
    return dict(numbers)
