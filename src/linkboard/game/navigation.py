"""Going forward and back through a game's steps."""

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
    shared = 0
    for made, wanted in zip(played, steps, strict=False):
        if made != wanted:
            break
        shared += 1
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

    With a `player`, the turn is that player's last, so any reply to it is undone too.
    """
    if turn_is_open(game) and player in (None, game.player_to_move):
        game.undo()
        return
    own_turns = [number for number, mover in enumerate(movers_of(game)) if player in (None, mover)]
    if not own_turns:
        raise IllegalMove("there is no move of yours to take back")
    for turn in game.turns[own_turns[-1] :]:
        for _ in turn:
            game.undo()


def turns_in(game: Game, steps: Iterable[str]) -> list[list[str]]:
    """Steps that follow a game's position, grouped into turns. The first may finish an open one."""
    later = game.copy()
    turns: list[list[str]] = []
    last_mover = None
    for step in steps:
        if later.player_to_move != last_mover:
            turns.append([])
        last_mover = later.player_to_move
        turns[-1].append(step)
        later.play(step)
    return turns
