"""A stored proof as a `Solution`, with a line that shows it."""

from linkboard.checker.proof_file import StoredProof
from linkboard.game.game import Game
from linkboard.game.navigation import game_after
from linkboard.solver.line import solution_of
from linkboard.solver.result import Solution
from linkboard.solver.solve import solve
from linkboard.solver.stored import StoredStrategy

_SEARCH_SECONDS = 5


def _resistance(game: Game, strategy: StoredStrategy, length: int) -> str | None:
    """A reply after which the strategy is still stored, since those last longest."""
    legal = game.legal_moves()
    lasting = (step for step in legal if strategy.step_in(game_after(game, [step]), length + 1))
    return next(lasting, None if length else legal[0])


def solution_in(proof: StoredProof) -> Solution:
    """The line follows the proof as far as that is stored, and then a short search."""
    game, line = proof.start.copy(), list[str]()
    strategies = {each.player: StoredStrategy(proof.start, each) for each in proof.strategies}
    while (mover := game.player_to_move) is not None:
        if mover in strategies:
            step = strategies[mover].step_in(game, len(line))
        else:
            step = _resistance(game, strategies[1 - mover], len(line))
        if step is None:
            break
        game.play(step)
        line.append(step)
    line += solve(game, _SEARCH_SECONDS).line
    return solution_of(proof.start, proof.winner, line, proof.nodes)
