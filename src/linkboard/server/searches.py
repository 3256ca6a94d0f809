"""The engine's searches for the app. It declines any position that two friends are playing."""

import functools
import threading
from collections.abc import Callable
from typing import NamedTuple

from linkboard import catalog
from linkboard.boards.geometry import Permutation
from linkboard.catalog.ruleset import RulesetOnBoard
from linkboard.engine.engine import Engine
from linkboard.engine.findings import Analysis
from linkboard.game.game import Game, ruleset_of
from linkboard.search.budget import Budget, budget_of
from linkboard.server.pool import ANALYSES, BRIEF, MEMORY_MB, Jobs
from linkboard.server.refusals import Forbidden
from linkboard.server.store import Store
from linkboard.server.table import position_key


class _Image(NamedTuple):
    """A way to turn or mirror a position. With no `cells`, the stones stay where they are."""

    cells: Permutation | None
    exchanges_colors: bool


@functools.lru_cache(maxsize=64)
def _images_of(spec: str) -> list[_Image]:
    """The ways of showing the engine a position so that its answer still helps."""
    ruleset = catalog.ruleset_for(spec)
    if not isinstance(ruleset, RulesetOnBoard):
        bounded = catalog.ruleset_for(catalog.fixed_spec(ruleset.info.name))
        turns = [None, *bounded.symmetries]
        return [_Image(turn, exchanges) for turn in turns for exchanges in (False, True)]
    board = ruleset.geometry
    images = [_Image(turn, False) for turn in board.symmetries]
    if not board.owned:
        images += [_Image(turn, True) for turn in board.symmetries]
    elif mirror := board.mirror:
        # Each colour has its own sides, so an exchange of colours goes with a mirror.
        images += [_Image({at: mirror[turn[at]] for at in turn}, True) for turn in board.symmetries]
    return images


def _keys_of(game: Game) -> set[str]:
    """The key of the position, and of each of its images."""
    name, stones = ruleset_of(game).info.name, game.stones
    other = dict(zip(game.colors, reversed(game.colors), strict=True))
    return {
        position_key(
            name,
            {
                (cells.get(at, at) if cells else at): other[color] if exchanges else color
                for at, color in stones.items()
            },
        )
        for cells, exchanges in _images_of(game.spec)
    }


def unless_in_play(store: Store, game: Game) -> Game:
    """The game, if the engine may look at its position."""
    if store.in_play(ruleset_of(game).info.name, _keys_of(game)):
        raise Forbidden(
            "two people are playing this very position, so the engine is silent until they move on"
        )
    return game


def turns_in_play(store: Store, game: Game) -> set[int]:
    """After how many turns the game passes through a position that friends are playing."""
    earlier, keys = game.copy(), dict[str, list[int]]()
    for turns, steps in reversed(list(enumerate(game.turns))):
        for _ in steps:
            earlier.undo()
            for key in _keys_of(earlier):
                keys.setdefault(key, []).append(turns)
    found = store.in_play(ruleset_of(game).info.name, keys)
    return {turns for key in found for turns in keys[key]}


async def analysis_of(
    store: Store, work: Jobs, replay: Callable[[], Game], seconds: float
) -> Analysis:
    """The engine's opinion of a position. The time counts from when the search has its turn."""
    game, cancel = await work.run(BRIEF, lambda: unless_in_play(store, replay())), threading.Event()
    ruleset = ruleset_of(game)

    def think() -> Analysis:
        engine = Engine(ruleset, memory_mb=MEMORY_MB)
        return engine.think(game, Budget(budget_of(seconds).deadline, cancel=cancel))

    return await work.search(ANALYSES, ruleset.info.name, think, cancel)
