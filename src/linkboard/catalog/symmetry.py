"""Testing a game's symmetries, by playing random games beside their images."""

import functools
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from linkboard.boards.geometry import Permutation
from linkboard.catalog.ruleset import Ruleset
from linkboard.native import entries
from linkboard.native.rule_hooks import MAX_STEPS, State, StepList
from linkboard.native.structs import Records, allocate, duplicate

_FEWEST_GAMES, _MOST_GAMES = 120, 800
_GAMES_A_FIRST_STEP = 4


class Asymmetry(NamedTuple):
    """`what` differs after the `steps` and after their `turned` forms under an image."""

    what: str
    image: Permutation
    steps: list[str]
    turned: list[str]


class Pair(NamedTuple):
    """A position, and the one that the same steps give when an image turns them."""

    image: Permutation
    codes: list[int]
    game: Records[State]
    turned: Records[State]
    difference: str | None
    """What the rules treat otherwise in the two, if anything."""


def _legal(states: Records[State], lists: Records[StepList]) -> list[int]:
    codes = np.empty(MAX_STEPS, np.int32)
    found: list[int] = codes[: entries.list_legal(states, lists, codes)].tolist()
    return found


def _play_beside(ruleset: Ruleset, image: Permutation, first: int, seed: int) -> Iterator[Pair]:
    """One random game and its image, until they end or differ."""
    chance, lists, codes = random.Random(seed), allocate(StepList), list[int]()
    game, turned = duplicate(ruleset.start), duplicate(ruleset.start)

    @functools.cache
    def turn(code: int) -> int:
        return (
            ruleset.notation.code_of(
                ruleset.notation.turned(image, *ruleset.notation.names_of([code]))
            )
            or 0
        )

    while True:
        legal = _legal(game, lists)
        agreement = {
            "result": game[0].result == turned[0].result,
            "mover": game[0].color == turned[0].color,
            "set of legal steps": set(map(turn, legal)) == set(_legal(turned, lists)),
        }
        difference = next((what for what, agrees in agreement.items() if not agrees), None)
        yield Pair(image, codes, game, turned, difference)
        if difference or not legal:
            return
        codes.append(chance.choice(legal) if codes else first)
        entries.try_step(game, lists, codes[-1])
        entries.try_step(turned, lists, turn(codes[-1]))


def pairs_of(ruleset: Ruleset, images: Sequence[Permutation]) -> Iterator[Pair]:
    """The positions of many random games. Each pair holds only until the next is asked for.

    The first steps take turns, since a rule about one opening would slip through a random sample.
    """
    chance = random.Random(0)
    moving = [image for image in images if any(cell != to for cell, to in image.items())]
    firsts = _legal(ruleset.start, allocate(StepList))
    chance.shuffle(moving)
    chance.shuffle(firsts)
    games = min(max(_FEWEST_GAMES, _GAMES_A_FIRST_STEP * len(firsts)), _MOST_GAMES)
    for number in range(games if moving else 0):
        lap, first = divmod(number, len(firsts))
        yield from _play_beside(ruleset, moving[(lap + first) % len(moving)], firsts[first], number)


def asymmetry_of(ruleset: Ruleset, images: Sequence[Permutation]) -> Asymmetry | None:
    """The shortest game that was found to go another way when it is turned."""
    found = []
    for pair in pairs_of(ruleset, images):
        if pair.difference:
            steps = ruleset.notation.names_of(pair.codes)
            turned = [ruleset.notation.turned(pair.image, step) for step in steps]
            found.append(Asymmetry(pair.difference, pair.image, steps, turned))
    return min(found, key=lambda one: len(one.steps), default=None)
