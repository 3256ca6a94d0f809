"""An alpha-beta bot for Andantino, with or without a board. Try it:

linkboard match andantino examples/andantino_bot.py:AlphaBeta level=1 --games 20
"""

import math

import linkboard as lb

# The three ways that a straight line can run, as steps between the places of hexagons.
DIRECTIONS = ((1, 0), (0, 1), (1, -1))
WIN = 1_000_000


def lines_worth(tiles: set[tuple[int, int]]) -> int:
    """What one colour's straight lines are worth. A long line is worth more than its pieces."""
    worth = 0
    for x, y in tiles:
        for dx, dy in DIRECTIONS:
            length = 1
            while (x + length * dx, y + length * dy) in tiles:
                length += 1
            worth += length * length
    return worth


def evaluate(game: lb.Game) -> int:
    """A guess at how far ahead the player to move is."""
    places = game.board.places
    stones = game.stones
    own = {places[cell] for cell in stones if stones[cell] == game.to_move}
    theirs = {places[cell] for cell in stones} - own
    return lines_worth(own) - lines_worth(theirs)


def value_of(game: lb.Game, step: str, depth: int, alpha: float, beta: float) -> float:
    """What a step is worth to whoever plays it, looking `depth` steps ahead with this one.

    The mover is already sure of `alpha`, and the opponent can hold the mover to `beta`. So only a
    value between those two needs to be exact.
    """
    mover = game.player_to_move
    game.play(step)
    if game.outcome is None:
        # In Andantino the players take one step each, so the next position is the opponent's.
        value = -search(game, depth - 1, -beta, -alpha)
    elif game.outcome.player is None:
        value = 0
    else:
        # A win that comes sooner has more depth left, and is better. A step may also lose at once.
        value = WIN + depth if game.outcome.player == mover else -WIN - depth
    game.undo()
    return value


def search(game: lb.Game, depth: int, alpha: float, beta: float) -> float:
    """What the position is worth to the player to move."""
    if depth <= 0:
        return evaluate(game)
    for step in game.legal_moves():
        alpha = max(alpha, value_of(game, step, depth, alpha, beta))
        if alpha >= beta:
            # The opponent has a better choice earlier on, and will never allow this position.
            break
    return alpha


class AlphaBeta(lb.Bot):
    """Looks `depth` steps ahead."""

    def __init__(self, depth: int = 3) -> None:
        self.depth = depth

    def choose(self, game: lb.Game) -> str:
        steps = game.legal_moves()
        best_step = steps[0]
        best_value = -math.inf
        for step in steps:
            value = value_of(game, step, self.depth, alpha=best_value, beta=math.inf)
            if value > best_value:
                best_step = step
                best_value = value
        return best_step
