"""The playing engine: it chooses between an exact answer, a proof, a bid and a search."""

import functools
import math
import time
from dataclasses import replace

from linkboard.catalog.ruleset import Ruleset
from linkboard.core.errors import LinkboardError
from linkboard.engine.alphabeta import AlphaBetaSearch
from linkboard.engine.bidding import bid, is_bidding
from linkboard.engine.endings import (
    best_of_equals,
    find_win,
    play_ending,
    proven_analysis,
    with_proof,
)
from linkboard.engine.findings import MAX_LINES, Analysis, Line, winner_in
from linkboard.engine.one_ply import without_blunder
from linkboard.engine.tree_search import TreeSearch
from linkboard.game.game import Game, states_of, status_of
from linkboard.learning.weights import Weights
from linkboard.search.budget import DEFAULT_MEMORY_MB, Budget, BudgetTracker
from linkboard.solver.best_first import BestFirst
from linkboard.solver.line import play_out
from linkboard.solver.prover import Prover
from linkboard.solver.result import Proof
from linkboard.solver.stored import exact_proof, is_shipped_loss, load_shipped
from linkboard.solver.table import ProofTable

_PROOF_MEMORY_SHARE = 0.25
_NODES_FOR_PLAUSIBLE_STEPS = 100
# Once a deep win is proven, the main search gets this much of the rest to find a quicker one.
_QUICKER_WIN_SHARE = 0.2
# Playing a proof out mostly reads what is stored, so even one at the deadline gets a moment for it.
_LINE_GRACE_SECONDS = 0.01
_LINE_NODES = 20_000
_LINE_SHARE_FOR_A_STEP = 0.2

_phases_compiled: set[tuple[type, str]] = set()


def _with_best(found: Analysis, step: str) -> Analysis:
    """The analysis, with this step in the place of its best one."""
    if step == found.best:
        return found
    lines = [line for line in found.lines if line.steps[0] == step]
    if found.proven:
        lines = [line for line in lines if line.proven]
    if not lines:
        lines = [Line([step], found.value, found.lines[0].share, found.proven)]
    lines += [line for line in found.lines if line.steps[0] not in (step, found.best)]
    return replace(found, best=step, lines=lines[:MAX_LINES])


class Engine:
    """The engine for one ruleset. It remembers earlier searches, so keep one for a whole game.

    Each search is made, and so compiled, when it is first needed, with the budget's clock stopped.
    Where a real clock runs, call `compile_engine` before it starts.

    - `weights` stand in for the shipped ones.
    - Without `perfect`, it leaves aside the answers that ship with a game, and the search for deep
      wins that follows on from them.
    - With `brief`, it may report only its best line.
    - If it `finishes_lines`, a line that is proven runs to the end of the game.
    - For `varied`, see `TreeSearch`.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        *,
        threads: int = 1,
        memory_mb: int = DEFAULT_MEMORY_MB,
        weights: Weights | None = None,
        perfect: bool = True,
        brief: bool = False,
        finishes_lines: bool = True,
        varied: bool = False,
    ) -> None:
        self._ruleset = ruleset
        self._threads = threads
        self._proof_memory = int((memory_mb << 20) * _PROOF_MEMORY_SHARE)
        self._search_memory = (memory_mb << 20) - self._proof_memory
        self._own_weights = weights
        self._weights = ruleset.evaluation.judging_weights(weights)
        self._evaluators = ruleset.evaluation.own_evaluator(self._weights)
        self._perfect = perfect
        self._brief = brief
        self._finishes_lines = finishes_lines and not brief
        self._varied = varied
        self._phases_seen: set[str] = set()
        self._has_prover = ruleset.solving.has_endings
        self._has_best_first = (
            self._has_prover and perfect and bool(ruleset.evaluation.cost_weights)
        )

    @functools.cached_property
    def _search(self) -> AlphaBetaSearch | TreeSearch:
        if self._ruleset.tuning.alpha_beta:
            return AlphaBetaSearch(
                self._ruleset, self._threads, self._search_memory, self._evaluators
            )
        return TreeSearch(
            self._ruleset,
            self._threads,
            self._search_memory,
            self._evaluators,
            self._weights,
            brief=self._brief,
            varied=self._varied,
        )

    @functools.cached_property
    def _proof_table(self) -> ProofTable:
        return ProofTable(self._proof_memory)

    @functools.cached_property
    def _prover(self) -> Prover:
        return Prover(
            self._ruleset, self._proof_table, self._own_weights, playouts_only_in_endings=True
        )

    @functools.cached_property
    def _best_first(self) -> BestFirst:
        return BestFirst(self._ruleset, self._proof_table, self._weights)

    def make_searches(self) -> None:
        """Make, and so compile, every search that this engine may need."""
        _ = self._search
        if self._has_prover:
            _ = self._prover
        if self._has_best_first:
            _ = self._best_first

    def think(self, game: Game, budget: Budget, seed: int = 0) -> Analysis:
        """Search the game's position, which must not be over."""
        tracker = BudgetTracker(budget)
        found = self._think(game, tracker, seed)
        if self._finishes_lines and any(line.proven for line in found.lines):
            deadline = max(tracker.budget.deadline, time.perf_counter() + _LINE_GRACE_SECONDS)
            for_lines = BudgetTracker(Budget(deadline, _LINE_NODES, budget.cancel))
            lines = [self.finished(game, line, for_lines) for line in found.lines]
            found = replace(found, lines=lines)
        if not found.shares:
            found = replace(found, shares={line.steps[0]: line.share for line in found.lines})
        return found

    def plausible_steps(self, game: Game, count: int, seed: int) -> list[str]:
        """The steps that a tiny search likes best, with no proof. The colours must be settled."""
        nodes = math.ceil(_NODES_FOR_PLAUSIBLE_STEPS * self._ruleset.tuning.node_scale)
        self._search.search(states_of(game), BudgetTracker(Budget(nodes=nodes)), seed)
        return self._search.ranking(count)

    def finished(
        self, game: Game, line: Line, tracker: BudgetTracker, share: float = _LINE_SHARE_FOR_A_STEP
    ) -> Line:
        """A proven line, played on for as long as a `share` of the budget proves each next step."""
        if not line.proven:
            return line

        def next_steps(later: Game) -> list[str]:
            if tracker.budget.seconds_left == 0:
                return []
            with tracker.portion(share) as part:
                found = self._think(later, part, seed=0)
            is_same_mover = later.player_to_move == game.player_to_move
            value = found.value if is_same_mover else 1 - found.value
            return found.lines[0].steps if found.proven and value == line.value else []

        return replace(line, steps=play_out(game, line.steps, next_steps))

    def _think(self, game: Game, tracker: BudgetTracker, seed: int) -> Analysis:
        if game.outcome:
            raise LinkboardError(
                f"the game is over, so there is nothing to analyse. {status_of(game)}"
            )
        # 1. Take an exact answer if the game has one.
        self._load_exact_answers(game, tracker)
        if proof := exact_proof(game, stored=self._perfect):
            return proven_analysis(game, proof, nodes=0)

        # 2. In an ending, try to prove one.
        found = None
        if self._has_prover and self._ruleset.solving.is_ending(states_of(game)[0]):
            with tracker.clock_stopped():
                prover = self._prover
            found = play_ending(prover, game, tracker, seed)

        # 3. Otherwise search, for the fairest offer if the colours may still change hands.
        if found is None:
            with tracker.clock_stopped():
                search = self._search
            if is_bidding(game):
                return bid(self._ruleset, search.search, game, tracker, seed)
            found = self._search_and_prove(game, tracker, seed)
            if found.proven and self._has_prover and not self._ruleset.traits.deepens:
                found = self._with_best_of_equals(game, found, tracker, seed)

        # 4. However small the budget, see one step ahead for each side.
        safe_step = without_blunder(self._ruleset, states_of(game), self._evaluators, found.best)
        return _with_best(found, safe_step)

    def _load_exact_answers(self, game: Game, tracker: BudgetTracker) -> None:
        """In each new phase, compile the game's own way to an answer, and read its stored ones."""
        if game.phase in self._phases_seen:
            return
        self._phases_seen.add(game.phase)
        with tracker.clock_stopped():
            if self._perfect:
                load_shipped(game)
            kind = self._ruleset.state_type, game.phase
            if kind not in _phases_compiled:
                self._ruleset.solving.exact_line(states_of(game))
                _phases_compiled.add(kind)

    def _search_and_prove(self, game: Game, tracker: BudgetTracker, seed: int) -> Analysis:
        """The main search comes last, since any win that it proves is the quicker one."""
        mover = game.player_to_move or 0
        proof = None
        if self._perfect and is_shipped_loss(game):
            proof = Proof(1 - mover, steps=[])
        elif self._has_best_first:
            with tracker.clock_stopped():
                best_first = self._best_first
            proof = find_win(best_first, game, tracker)
        is_won = proof is not None and proof.player == mover
        with tracker.portion(_QUICKER_WIN_SHARE if is_won else 1.0) as part:
            found = self._search.search(states_of(game), part, seed)
        if proof is None:
            return found
        found = replace(found, nodes=tracker.nodes)
        return found if found.proven else with_proof(found, game, proof)

    def _with_best_of_equals(
        self, game: Game, proven: Analysis, tracker: BudgetTracker, seed: int
    ) -> Analysis:
        with tracker.clock_stopped():
            prover = self._prover
        proof = Proof(winner_in(proven, game.player_to_move or 0), [proven.best])
        return _with_best(proven, best_of_equals(prover, game, proof, tracker, seed))
