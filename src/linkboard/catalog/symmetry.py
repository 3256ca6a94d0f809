"""Testing a game's symmetries, by playing random games beside their images."""

import itertools
import random
from collections.abc import Iterator, Sequence

import numpy as np

from linkboard.boards.geometry import Permutation
from linkboard.catalog.ruleset import Ruleset
from linkboard.compiled import calls
from linkboard.compiled.contract import MAX_STEPS, State, StepList
from linkboard.compiled.structs import Records, allocate, duplicate

GAMES = 120


def _legal(ruleset: Ruleset, states: Records[State], lists: Records[StepList]) -> list[str]:
    codes = np.empty(MAX_STEPS, np.int32)
    return ruleset.names_of(codes[: calls.list_legal(states, lists, codes)].tolist())


def _turned(ruleset: Ruleset, image: Permutation, step: str) -> str:
    cell = ruleset.cell_of(step)
    return step.replace(cell, image[cell]) if cell else step


def _until_they_differ(ruleset: Ruleset, image: Permutation, seed: int) -> Iterator[str | None]:
    """The steps of a random game, and then None if its image has gone another way."""
    chance, lists = random.Random(seed), allocate(StepList)
    game, turned = duplicate(ruleset.start), duplicate(ruleset.start)
    while True:
        legal = _legal(ruleset, game, lists)
        alike = {_turned(ruleset, image, s) for s in legal} == set(_legal(ruleset, turned, lists))
        if not alike or (game[0].result, game[0].color) != (turned[0].result, turned[0].color):
            yield None
            return
        if not legal:
            return
        yield (step := chance.choice(legal))
        for states, played in ((game, step), (turned, _turned(ruleset, image, step))):
            calls.try_step(states, lists, ruleset.code_of(played) or 0)


def breach_of(
    ruleset: Ruleset, images: Sequence[Permutation], games: int = GAMES
) -> tuple[list[str], list[str]] | None:
    """Steps, and their image, after which the legal steps, the mover or the result differ."""
    moving = [image for image in images if any(cell != to for cell, to in image.items())]
    chosen = random.Random(0).sample(moving, len(moving))
    for seed, image in zip(range(games), itertools.cycle(chosen)):
        steps = list(_until_they_differ(ruleset, image, seed))
        if None in steps:
            played = list(filter(None, steps))
            return played, [_turned(ruleset, image, step) for step in played]
    return None
