"""Compiling what reviews, lessons and puzzles need, ahead of their first use."""

from linkboard.coach.puzzles import is_settled
from linkboard.engine.compiling import compile_engine
from linkboard.engine.one_ply import safe_steps, win_in_one
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.solver.prover import Prover


def compile_coach(game: Game) -> None:
    """Compile, or load from the cache, all that the coach calls for this game."""
    compile_engine(game)
    ruleset = ruleset_of(game)
    Prover(ruleset, memory=0)
    ruleset.commentary.compile()
    win_in_one(ruleset, states_of(game))
    safe_steps(ruleset, states_of(game))
    is_settled(game, player=0)
