"""Going forward and back through a game's steps."""

import itertools
import operator
from collections.abc import Iterable, Sequence

from linkboard.core.errors import IllegalMove
from linkboard.game.game import Game, movers_of, turn_is_open


def game_after(start: Game, steps: Iterable[str]) -> Game:
    """A copy of the game, with these steps played on."""
    game = start.copy()
    for step in steps:
        game.play(step)
    return game


def go_to(game: Game, steps: Sequence[str]) -> None:
    """Take back and play as few steps as make these the game's steps."""
    played = game.steps
    shared = sum(itertools.takewhile(bool, map(operator.eq, played, steps)))
    for _ in played[shared:]:
        game.undo()
    for step in steps[shared:]:
        game.play(step)


def rewound(game: Game, steps: int = 0) -> Game:
    """A copy of the game as it was after some number of steps."""
    earlier = game.copy()
    for _ in game.steps[steps:]:
        earlier.undo()
    return earlier


def take_back(game: Game, player: int | None) -> None:
    """Undo the last step of an open turn, or else all the way to the start of the last turn.

    With a `player`, that means their own turn, so any reply to it goes too.
    """
    turns = game.turns
    if turn_is_open(game) and player in (None, game.player_to_move):
        game.undo()
        return
    own = [number for number, mover in enumerate(movers_of(game)) if player in (None, mover)]
    if not own:
        raise IllegalMove("there is no move of yours to take back")
    for _ in range(sum(map(len, turns[own[-1] :]))):
        game.undo()
