"""The engine's searches for the app. It declines any position that two friends are playing."""

import threading
from collections.abc import Callable

from linkboard.engine.analysis import Engine
from linkboard.engine.budget import Budget, budget_of
from linkboard.engine.findings import Analysis
from linkboard.game.game import Game, ruleset_of
from linkboard.server.pool import ANALYSES, BRIEF, MEMORY_MB, Jobs
from linkboard.server.refusals import Forbidden
from linkboard.server.store import Store
from linkboard.server.table import position_key


def unless_in_play(store: Store, game: Game) -> Game:
    """The game, if the engine may look at its position."""
    if store.in_play(ruleset_of(game).info.name, [position_key(game)]):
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
            keys.setdefault(position_key(earlier), []).append(turns)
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
