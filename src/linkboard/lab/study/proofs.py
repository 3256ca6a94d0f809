"""What a short, repeatable search can prove about a study's positions."""

from linkboard.game.game import Game, ruleset_of
from linkboard.search.budget import Budget, BudgetTracker
from linkboard.solver.prover import Prover
from linkboard.solver.stored import exact_proof, is_shipped_loss

_NODES = 300_000
_MEMORY = 64 << 20
# A game that fills its board is out of reach with more empty cells than this.
_MOST_EMPTY = 32


def proven_score(game: Game, player: int) -> float | None:
    """A player's score under perfect play, if it can be proven."""
    if exact := exact_proof(game, stored=True):
        return exact.score_of(player)
    if is_shipped_loss(game):
        return 0.0 if game.player_to_move == player else 1.0
    ruleset = ruleset_of(game)
    empty_cells = len(game.board.cells) - len(game.stones)
    if empty_cells > _MOST_EMPTY and not ruleset.traits.deepens:
        return None
    nodes = int(_NODES * ruleset.tuning.node_scale * ruleset.tuning.proof_node_factor)
    proof = Prover(ruleset, _MEMORY).prove(game, BudgetTracker(Budget(nodes=nodes)))
    return proof.score_of(player) if proof else None
