"""Taking back a player's own play."""

from linkboard.core.errors import IllegalMove
from linkboard.game.game import Game, movers_of, turn_is_open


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


def rewound(game: Game, steps: int = 0) -> Game:
    """A copy of the game as it was after some number of steps."""
    earlier = game.copy()
    for _ in game.steps[steps:]:
        earlier.undo()
    return earlier
