"""The part of a ruleset that says how its board can be turned, and a test of what it says.

Each way to turn or mirror the board is an image: a mapping from each cell to the cell that it goes
to. The test plays random games beside their images, and looks for a difference.
"""

import functools
import itertools
import random
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from linkboard.boards.geometry import Geometry, Permutation, turned_step
from linkboard.native import entries
from linkboard.native.rule_hooks import MAX_STEPS, State, StepList
from linkboard.native.structs import Records, allocate, duplicate

if TYPE_CHECKING:
    from linkboard.catalog.ruleset import Ruleset

_FEWEST_GAMES = 120
_MOST_GAMES = 800
_GAMES_FOR_EACH_FIRST_STEP = 4
_MOST_POSITIONS = 30_000
_OPENING_POSITIONS = 10
"""Once the games have had the most positions between them, each further game has only this many."""


class Symmetries:
    """The images under which one game plays alike. By default there are none."""

    @property
    def symmetries(self) -> Sequence[Permutation]:
        """The images that the game claims. Proofs rely on them only if `Traits.symmetric` is on."""
        return ()

    @property
    def trusted_symmetries(self) -> Sequence[Permutation]:
        """The `symmetries`, unless they are a designer's claim that random games have refuted."""
        return self.symmetries

    def alike(self, step: str) -> set[str]:
        """A cell or a move, and those that the board's symmetries make just as good a first one."""
        return {step, *(turned_step(image, step) for image in self.trusted_symmetries)}


class BoardSymmetries(Symmetries):
    """For a game that has all the symmetries of its board."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry

    @property
    def symmetries(self) -> Sequence[Permutation]:
        return self.geometry.symmetries


class Pair(NamedTuple):
    """The position after some steps, and the position after the same steps turned by an image."""

    image: Permutation
    codes: list[int]
    states: Records[State]
    turned_states: Records[State]
    difference: str | None
    """What the rules treat differently in the two positions, if anything."""


class Asymmetry(NamedTuple):
    """A refutation: `what` differs after the `steps` and after the same steps `turned`."""

    what: str
    image: Permutation
    steps: list[str]
    turned: list[str]


def _legal_codes(states: Records[State], lists: Records[StepList]) -> list[int]:
    codes = np.empty(MAX_STEPS, np.int32)
    count = entries.list_legal(states, lists, codes)
    legal: list[int] = codes[:count].tolist()
    return legal


def _play_beside(
    ruleset: "Ruleset", image: Permutation, first_code: int, seed: int
) -> Iterator[Pair]:
    """The positions of one random game and of its image, until they end or differ."""
    notation = ruleset.notation
    chance = random.Random(seed)
    lists = allocate(StepList)
    states = duplicate(ruleset.start)
    turned_states = duplicate(ruleset.start)
    codes: list[int] = []

    @functools.cache
    def turned_code(code: int) -> int:
        turned = notation.code_of(notation.turned(image, notation.name_of(code)))
        assert turned is not None, "an image takes each cell to a cell"
        return turned

    while True:
        legal = _legal_codes(states, lists)
        difference = None
        if states[0].result != turned_states[0].result:
            difference = "result"
        elif states[0].color != turned_states[0].color:
            difference = "mover"
        elif set(map(turned_code, legal)) != set(_legal_codes(turned_states, lists)):
            difference = "set of legal steps"
        yield Pair(image, codes, states, turned_states, difference)
        if difference or not legal:
            return
        code = chance.choice(legal) if codes else first_code
        codes.append(code)
        entries.try_step(states, lists, code)
        entries.try_step(turned_states, lists, turned_code(code))


def _moves_a_cell(image: Permutation) -> bool:
    return any(cell != target for cell, target in image.items())


def pairs_of(ruleset: "Ruleset", images: Sequence[Permutation]) -> Iterator[Pair]:
    """The positions of many random games. Each pair is valid only until the next is asked for.

    The games go through the first steps in turn, since a rule about one opening would slip through
    a random sample. On each lap, a first step is paired with another image.
    """
    moving = [image for image in images if _moves_a_cell(image)]
    if not moving:
        return
    first_codes = _legal_codes(ruleset.start, allocate(StepList))
    chance = random.Random(0)
    chance.shuffle(moving)
    chance.shuffle(first_codes)
    wanted = _GAMES_FOR_EACH_FIRST_STEP * len(first_codes)
    positions = 0
    for number in range(min(max(_FEWEST_GAMES, wanted), _MOST_GAMES)):
        lap, index = divmod(number, len(first_codes))
        image = moving[(lap + index) % len(moving)]
        pairs = _play_beside(ruleset, image, first_codes[index], seed=number)
        length = None if positions < _MOST_POSITIONS else _OPENING_POSITIONS
        for pair in itertools.islice(pairs, length):
            positions += 1
            yield pair


def asymmetry_of(ruleset: "Ruleset", images: Sequence[Permutation]) -> Asymmetry | None:
    """The shortest game that was found to go another way when it is turned, if any was."""
    found = []
    for pair in pairs_of(ruleset, images):
        if pair.difference:
            steps = ruleset.notation.names_of(pair.codes)
            turned = [ruleset.notation.turned(pair.image, step) for step in steps]
            found.append(Asymmetry(pair.difference, pair.image, steps, turned))
    return min(found, key=lambda asymmetry: len(asymmetry.steps), default=None)
