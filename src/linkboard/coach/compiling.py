"""Compiling what reviews, lessons and puzzles need, ahead of their first use."""

from linkboard.coach.puzzles import is_settled
from linkboard.engine.compiling import compile_engine
from linkboard.game.game import Game, ruleset_of
from linkboard.solver.prover import Prover


def compile_coach(game: Game) -> None:
    """Compile, or load from the cache, all that the coach calls for this game."""
    compile_engine(game)
    Prover(ruleset_of(game), memory=0)
    is_settled(game, player=0)
