"""A bot for any game. Try it: linkboard match andantino examples/my_bot.py:MyBot level=2"""

import linkboard as lb


class MyBot(lb.Bot):
    """Plays the step after which random games go best."""

    def __init__(self, playouts: int = 200) -> None:
        self.playouts = playouts

    def choose(self, game: lb.Game) -> str:
        player = game.player_to_move

        def wins_after(step: str) -> int:
            game.play(step)
            # A swap changes a player's colour, so ask for it after the step.
            wins = lb.playouts(game, self.playouts)[game.player_colors[player]]
            game.undo()
            return wins

        return max(game.legal_moves(), key=wins_after)
