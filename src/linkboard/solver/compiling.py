"""Compiling the solver before a clock starts."""

from linkboard.checker.left_out import LeftOutPart
from linkboard.checker.proof_file import Strategy
from linkboard.game.canonical import CanonicalForms
from linkboard.game.game import Game, ruleset_of
from linkboard.solver.adviser import SearchingAdviser
from linkboard.solver.best_first import BestFirst
from linkboard.solver.prover import Prover, search_for
from linkboard.solver.table import ProofTable

_SMALL_MEMORY = 1 << 16


def compile_jobs(game: Game) -> None:
    """Compile what a long proof of this position needs."""
    ruleset = ruleset_of(game)
    search_for(ruleset, game, ProofTable(0))
    CanonicalForms(ruleset).of(game)


def compile_solver(game: Game) -> None:
    """Compile all that it takes to prove any position of this game, and to check the proof."""
    ruleset = ruleset_of(game)
    table = ProofTable(0)
    Prover(ruleset, table)
    BestFirst(ruleset, table, ruleset.evaluation.judging_weights(None))
    compile_jobs(game)
    claim = Strategy(0, must_win=True, steps={})
    SearchingAdviser(game, claim, _SMALL_MEMORY, most_nodes=1)
    LeftOutPart(game, claim, _SMALL_MEMORY)
