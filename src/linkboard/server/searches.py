"""The engine's searches for the app. It declines any position that two friends are playing."""

import functools
import threading
from collections.abc import Callable
from typing import NamedTuple

from linkboard import catalog
from linkboard.boards.geometry import Permutation
from linkboard.catalog.ruleset import RulesetOnBoard
from linkboard.engine.book_play import book_analysis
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
    """The ways to disguise a position, such that the engine's answer would still help a cheat."""
    ruleset = catalog.ruleset_for(spec)
    if not isinstance(ruleset, RulesetOnBoard):
        bounded = catalog.ruleset_for(catalog.fixed_spec(ruleset.info.name))
        return [
            _Image(turn, exchanges_colors)
            for turn in [None, *bounded.symmetry.symmetries]
            for exchanges_colors in (False, True)
        ]
    board = ruleset.geometry
    images = [_Image(turn, exchanges_colors=False) for turn in board.symmetries]
    if not board.owned:
        images += [_Image(turn, exchanges_colors=True) for turn in board.symmetries]
    elif board.mirror:
        # Each colour has its own sides, so an exchange of colours goes with a mirror.
        for turn in board.symmetries:
            mirrored = {cell: board.mirror[turned] for cell, turned in turn.items()}
            images.append(_Image(mirrored, exchanges_colors=True))
    return images


def _keys_of(game: Game) -> set[str]:
    """The key of the position, and of each of its images."""
    name = ruleset_of(game).info.name
    stones = game.stones
    first, second = game.colors
    other_color = {first: second, second: first}
    keys = set()
    for cells, exchanges_colors in _images_of(game.spec):
        image = stones
        if cells:
            image = {cells.get(cell, cell): color for cell, color in image.items()}
        if exchanges_colors:
            image = {cell: other_color[color] for cell, color in image.items()}
        keys.add(position_key(name, image))
    return keys


def unless_in_play(store: Store, game: Game) -> Game:
    """The game, if the engine may look at its position."""
    if store.in_play(ruleset_of(game).info.name, _keys_of(game)):
        raise Forbidden(
            "two people are playing this very position, so the engine is silent until they move on"
        )
    return game


def turns_in_play(store: Store, game: Game) -> set[int]:
    """After how many turns the game passes through a position that friends are playing."""
    earlier = game.copy()
    turns_by_key: dict[str, list[int]] = {}
    for turns, steps in reversed(list(enumerate(game.turns))):
        for _ in steps:
            earlier.undo()
            for key in _keys_of(earlier):
                turns_by_key.setdefault(key, []).append(turns)
    found = store.in_play(ruleset_of(game).info.name, turns_by_key)
    return {turns for key in found for turns in turns_by_key[key]}


async def analysis_of(
    store: Store, work: Jobs, replay: Callable[[], Game], seconds: float, *, book: bool = True
) -> Analysis:
    """The engine's opinion of a position. The time counts from when the search has its turn."""
    game = await work.run(BRIEF, lambda: unless_in_play(store, replay()))
    cancel = threading.Event()
    ruleset = ruleset_of(game)

    def think() -> Analysis:
        if found := book_analysis(game, book):
            return found
        engine = Engine(ruleset, memory_mb=MEMORY_MB)
        return engine.think(game, Budget(budget_of(seconds).deadline, cancel=cancel))

    return await work.search(ANALYSES, ruleset.info.name, think, cancel)
