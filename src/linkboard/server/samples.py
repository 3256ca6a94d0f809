"""The picture on the card of a game that comes with none, such as a designer's."""

import functools

from linkboard import catalog
from linkboard.draw import svg
from linkboard.engine.players import random_choice
from linkboard.game.game import Game, ruleset_of, still_scene_of

_SHARE_OF_CELLS_PLAYED = 0.4
_SEED = 0


@functools.lru_cache(maxsize=64)
def _in_progress(spec: str) -> str:
    game = Game(spec)
    for _ in range(round(_SHARE_OF_CELLS_PLAYED * len(game.board.cells))):
        game.play(random_choice(game, _SEED))
        if game.outcome:
            game.undo()
            break
    return svg.render(still_scene_of(game), ruleset_of(game).info.title)


def random_sample(name: str) -> str:
    """The SVG of a random game in progress, the same one every time."""
    return _in_progress(catalog.ruleset_for(name).spec)
