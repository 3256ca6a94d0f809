"""Testing a game's symmetries, by playing random games beside their images."""

import itertools
import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkboard.boards.geometry import Permutation
from linkboard.catalog.ruleset import Ruleset
from linkboard.compiled import calls
from linkboard.compiled.contract import MAX_STEPS, State, StepList
from linkboard.compiled.structs import Records, allocate, duplicate

GAMES = 120


class Asymmetry(NamedTuple):
    """`what` differs after the `steps` and after their `turned` forms under an image."""

    what: str
    image: Permutation
    steps: list[str]
    turned: list[str]


def _legal(ruleset: Ruleset, states: Records[State], lists: Records[StepList]) -> list[str]:
    codes = np.empty(MAX_STEPS, np.int32)
    return ruleset.names_of(codes[: calls.list_legal(states, lists, codes)].tolist())


def _difference(ruleset: Ruleset, image: Permutation, seed: int) -> Asymmetry | None:
    """Play one random game beside its image."""
    chance, lists, steps = random.Random(seed), allocate(StepList), list[str]()
    game, turned = duplicate(ruleset.start), duplicate(ruleset.start)
    while True:
        legal = _legal(ruleset, game, lists)
        expected = {ruleset.turned(image, step) for step in legal}
        for what, agrees in (
            ("result", game[0].result == turned[0].result),
            ("mover", game[0].color == turned[0].color),
            ("set of legal steps", expected == set(_legal(ruleset, turned, lists))),
        ):
            if not agrees:
                return Asymmetry(what, image, steps, [ruleset.turned(image, s) for s in steps])
        if not legal:
            return None
        steps.append(step := chance.choice(legal))
        for states, played in ((game, step), (turned, ruleset.turned(image, step))):
            calls.try_step(states, lists, ruleset.code_of(played) or 0)


def asymmetry_of(ruleset: Ruleset, images: Sequence[Permutation]) -> Asymmetry | None:
    """The shortest game that was found to go another way when it is turned."""
    moving = [image for image in images if any(cell != to for cell, to in image.items())]
    chosen = itertools.cycle(random.Random(0).sample(moving, len(moving)))
    found = (
        _difference(ruleset, image, seed) for seed, image in zip(range(GAMES), chosen, strict=False)
    )
    return min(filter(None, found), key=lambda one: len(one.steps), default=None)
