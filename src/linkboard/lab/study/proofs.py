"""What a short, repeatable search can prove about a study's positions."""

from linkboard.game.game import Game, ruleset_of
from linkboard.search.budget import Budget, BudgetTracker
from linkboard.solver.line import exact_steps
from linkboard.solver.prover import Prover
from linkboard.solver.stored import is_shipped_loss

_NODES, _MEMORY = 300_000, 64 << 20
# A game that fills its board is out of reach with more empty cells than this.
_MOST_EMPTY = 32


def proven_score(game: Game, player: int) -> float | None:
    """A player's score under perfect play, if it can be proven."""
    if exact := exact_steps(game, stored=True):
        return float(exact[0] == player)
    if is_shipped_loss(game):
        return float(game.player_to_move != player)
    ruleset = ruleset_of(game)
    if not ruleset.traits.deepens and len(game.board.cells) - len(game.stones) > _MOST_EMPTY:
        return None
    nodes = int(_NODES * ruleset.tuning.node_scale * ruleset.tuning.proof_node_factor)
    proof = Prover(ruleset, _MEMORY).prove(game, BudgetTracker(Budget(nodes=nodes)))
    if proof is None:
        return None
    return 0.5 if proof.player is None else float(proof.player == player)
