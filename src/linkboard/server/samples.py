"""The picture on a game's card."""

import functools

from linkboard import catalog
from linkboard.engine.players import random_choice
from linkboard.game.game import Game

_SHARE_PLAYED = 0.4


@functools.lru_cache(maxsize=64)
def _in_progress(spec: str) -> str:
    game = Game(spec)
    for _ in range(round(_SHARE_PLAYED * len(game.board.cells))):
        game.play(random_choice(game, 0))
        if game.outcome:
            game.undo()
            break
    return game._repr_svg_()


def random_sample(name: str) -> str:
    """For a game that comes with no picture: part of a random game, the same one every time."""
    return _in_progress(catalog.ruleset_for(name).spec)
