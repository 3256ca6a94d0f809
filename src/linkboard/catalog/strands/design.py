"""Small changes to a layout that keep its symmetry."""

import random
from collections.abc import Callable, Mapping

_TRIES = 1000


def changed(
    numbers: Mapping[str, int], alike: Callable[[str], set[str]], seed: int
) -> dict[str, int]:
    """The numbers with one to three orbits renumbered, or all the cells that have one number.

    As many different numbers remain, since dropping those that nobody picks mends nothing.
    """
    chance, cells = random.Random(seed), list(numbers)
    for _ in range(_TRIES):
        new = dict(numbers)
        for cell in chance.sample(cells, min(chance.randint(1, 3), len(cells))):
            same = [other for other in cells if new[other] == new[cell]]
            number = new[cell] + chance.choice((-2, -1, -1, 1, 1, 2))
            new |= dict.fromkeys(same if chance.random() < 0.2 else alike(cell), number)
        kinds = set(new.values())
        keeps_its_two = 2 in kinds or 2 not in numbers.values()
        is_as_varied = len(kinds) >= len(set(numbers.values()))
        if new != numbers and kinds <= set(range(1, 10)) and keeps_its_two and is_as_varied:
            return new
    return dict(numbers)
