"""Choosing a proof search, and finding a position's result from its yes-or-no answers."""

from collections.abc import Sequence

from linkboard.catalog.ruleset import Ruleset
from linkboard.game.game import Game
from linkboard.learning.weights import Weights
from linkboard.native.facts import ZONE_CELLS
from linkboard.search.budget import BudgetTracker
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.best_first import BestFirst
from linkboard.solver.depth_first import DepthFirst
from linkboard.solver.proof_search import ProofSearch
from linkboard.solver.result import DISPROVEN, NO_ANSWER, PROVEN, UNDECIDED, Proof
from linkboard.solver.table import ProofTable
from linkboard.solver.zones import ByZones


def is_wide_open(ruleset: Ruleset, game: Game) -> bool:
    """Whether a position is too far from its end for any but a best-first search."""
    if ruleset.traits.deepens:
        return True
    empty_cells = len(ruleset.board.cells) - len(game.stones)
    return empty_cells > ZONE_CELLS


def search_for(ruleset: Ruleset, game: Game, table: ProofTable) -> ProofSearch:
    """The search for a long proof of this position."""
    weights = ruleset.evaluation.judging_weights(None)
    if is_wide_open(ruleset, game):
        return BestFirst(ruleset, table, weights)
    if ruleset.traits.monotone:
        return ByZones(ruleset, table, weights)
    return DepthFirst(ruleset, table, weights)


class Prover:
    """The depth-first search that suits a ruleset. Its table serves every position that it gets.

    `memory` is a size in bytes, or a table to share. A user's `weights` stand in for the shipped
    ones. For `playouts_only_in_endings`, see `DepthFirst`.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        memory: int | ProofTable,
        weights: Weights | None = None,
        *,
        playouts_only_in_endings: bool = False,
    ) -> None:
        table = memory if isinstance(memory, ProofTable) else ProofTable(memory)
        weights = ruleset.evaluation.judging_weights(weights)
        self.ruleset = ruleset
        self.evaluator = ruleset.evaluation.own_evaluator(weights)
        self.search: ProofSearch
        if ruleset.traits.monotone:
            self.search = ByZones(ruleset, table, weights)
        else:
            self.search = DepthFirst(
                ruleset, table, weights, playouts_only_in_endings=playouts_only_in_endings
            )
        self.ask = self.search.ask
        self.horizon = 0
        """How many steps the latest `prove` showed that neither player can win within."""

    def _tried_every_step(self) -> bool:
        return isinstance(self.search, DepthFirst) and not self.search.query.skipped_steps

    def _depths(self, deepest: int) -> Sequence[int]:
        """An even depth is asked about the player to move, and an odd one about the other.

        That is the depth at which each would win, given that a verdict sees a win in one.
        """
        if self.ruleset.traits.deepens:
            return range(1, deepest + 1)
        return MAX_PLY, MAX_PLY - 1

    def prove(self, game: Game, tracker: BudgetTracker, deepest: int = MAX_PLY) -> Proof | None:
        """The result of an unfinished game, if the budget is enough to find it."""
        traits = self.ruleset.traits
        mover = game.player_to_move or 0
        self.horizon = 0
        has_tried_every_step = True
        # For each player who is shown to have no win, the mover's best step in that search.
        cannot_win: dict[int, str | None] = {}
        for depth in self._depths(deepest):
            attacker = mover if depth % 2 == 0 else 1 - mover
            if attacker in cannot_win:
                continue
            reply = self.ask(game, attacker, depth, tracker)
            step = reply.step or game.legal_moves()[0]
            if reply.answer == NO_ANSWER:
                return None
            if reply.answer == PROVEN:
                return Proof(attacker, [step], depth)
            if reply.answer == DISPROVEN:
                if not traits.can_draw:
                    return Proof(1 - attacker, [step])
                cannot_win[attacker] = reply.step
            if len(cannot_win) == 2:
                # The step that stops the other player's win is the one that keeps the draw.
                return Proof(None, [cannot_win[1 - mover] or step])
            has_tried_every_step &= self._tried_every_step()
            if reply.answer == UNDECIDED and depth > 1 and has_tried_every_step:
                self.horizon = depth + 1 if traits.foresees_wins else depth - 1
        return None

    def winning_steps(
        self, game: Game, depth: int, tracker: BudgetTracker, most: float
    ) -> list[str] | None:
        """Up to `most` of the mover's steps that force a win, or None if the budget runs out."""
        game = game.copy()
        mover = game.player_to_move or 0
        winning = []
        for step in game.legal_moves():
            game.play(step)
            answer = self.ask(game, mover, depth, tracker).answer
            game.undo()
            if answer == NO_ANSWER:
                return None
            if answer == PROVEN:
                winning.append(step)
            if len(winning) >= most:
                break
        return winning
