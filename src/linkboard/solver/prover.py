"""From the yes-or-no answers of a depth-first proof search to a position's result."""

from dataclasses import dataclass

from linkboard.catalog.ruleset import Ruleset
from linkboard.game.game import Game
from linkboard.learning.weights import Weights
from linkboard.search.budget import BudgetTracker
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.proof_search import DepthFirst, ProofTable, exhaustive_search
from linkboard.solver.table import FORCED, NOTHING, STOPPED, UNDECIDED


@dataclass(frozen=True)
class Proof:
    """A result: the winning player, or None for a draw. `depth` is enough to prove it again."""

    player: int | None
    best: str
    depth: int


class Prover:
    """Proof search for one ruleset. Its table serves every position that it is asked about.

    A user's `weights` stand in for the shipped ones. For `even_nodes`, see `DepthFirst`.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        memory: int | ProofTable,
        weights: Weights | None = None,
        even_nodes: bool = False,
    ) -> None:
        table = memory if isinstance(memory, ProofTable) else ProofTable(memory)
        judging = ruleset.evaluation.judging_weights(weights)
        self._ruleset, self.evaluator = ruleset, ruleset.evaluation.own_evaluator(judging)
        self.search = exhaustive_search(ruleset, table, judging, even_nodes)
        self.ask = self.search.ask
        self.horizon = 0
        """How many steps the latest `prove` showed that neither player can win within."""

    def _tried_every_step(self) -> bool:
        return isinstance(self.search, DepthFirst) and not self.search.question.skipped_steps

    def prove(self, game: Game, tracker: BudgetTracker, deepest: int = MAX_PLY) -> Proof | None:
        """The result of an unfinished game, if the budget is enough to find it."""
        traits, mover = self._ruleset.traits, game.player_to_move or 0
        self.horizon, is_exact = 0, True
        cannot_win: dict[int, str | None] = {}
        # Where a verdict sees the mover's win in one, an even depth suits the player to move, and
        # an odd one the other.
        for depth in range(1, deepest + 1) if traits.deepens else (MAX_PLY, MAX_PLY - 1):
            attacker = mover ^ depth % 2
            if attacker in cannot_win:
                continue
            answer, best = self.ask(game, attacker, depth, tracker)
            step = best or game.legal_moves()[0]
            if answer == NOTHING:
                return None
            if answer == FORCED:
                return Proof(attacker, step, depth)
            if answer == STOPPED:
                if not traits.can_draw:
                    return Proof(1 - attacker, step, MAX_PLY)
                cannot_win[attacker] = best
            if len(cannot_win) == 2:
                return Proof(None, cannot_win[1 - mover] or step, MAX_PLY)
            is_exact &= self._tried_every_step()
            if answer == UNDECIDED and depth > 1 and is_exact:
                self.horizon = depth + 1 if traits.foresees_wins else depth - 1
        return None

    def winning_steps(
        self, game: Game, depth: int, tracker: BudgetTracker, most: int
    ) -> list[str] | None:
        """Up to `most` of the mover's steps that force a win, or None if the budget runs out."""
        game, mover, found = game.copy(), game.player_to_move or 0, []
        for step in game.legal_moves():
            game.play(step)
            answer = self.ask(game, mover, depth, tracker).answer
            game.undo()
            if answer == NOTHING:
                return None
            found += [step] * (answer == FORCED)
            if len(found) >= most:
                break
        return found
