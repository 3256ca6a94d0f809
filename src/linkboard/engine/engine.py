"""The playing engine."""

import math
import time
from dataclasses import replace

from linkboard.catalog.ruleset import Ruleset
from linkboard.core.errors import LinkboardError
from linkboard.engine.bidding import bid, is_bidding
from linkboard.engine.deep_search import DeepSearch
from linkboard.engine.endings import (
    find_win,
    play_ending,
    proven_analysis,
    step_in_decided,
    with_proof,
)
from linkboard.engine.findings import MAX_LINES, Analysis, Line
from linkboard.engine.one_ply import sensible_step
from linkboard.engine.tree_search import TreeSearch
from linkboard.game.game import Game, ruleset_of, states_of, status_of
from linkboard.learning.weights import Weights
from linkboard.native.advice import Evaluator
from linkboard.native.rule_hooks import StepList
from linkboard.native.structs import Records, allocate, duplicate
from linkboard.search.budget import (
    DEFAULT_MEMORY_MB,
    Budget,
    BudgetTracker,
)
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.line import exact_steps
from linkboard.solver.proof_search import BestFirst, ProofTable
from linkboard.solver.prover import Proof, Prover
from linkboard.solver.stored import is_shipped_loss

_PROOF_MEMORY_SHARE = 0.25
_GLANCE_NODES, _QUICKER_WIN_SHARE = 100, 0.2
# Playing a proof out mostly reads what is stored, so even one at the deadline gets a moment for it.
_FINISHING_SECONDS, _FINISHING_NODES, _FINISHING_SHARE = 0.01, 20_000, 0.2


def made_sensible(
    game: Game, step: str, evaluator: Records[Evaluator] | None = None, defends: bool = True
) -> str:
    """A win in one; or else the step, unless the mover `defends` and only others stop a loss."""
    ruleset = ruleset_of(game)
    saved, lists = allocate(ruleset.position_type, 2), allocate(StepList, 2)
    own = duplicate(ruleset.evaluation.evaluator if evaluator is None else evaluator)
    code = sensible_step(
        states_of(game), own, saved, lists, ruleset.notation.code_of(step) or 0, defends
    )
    return ruleset.notation.names_of([code])[0]


def _with_best(found: Analysis, step: str) -> Analysis:
    if step == found.best:
        return found
    own = (line for line in found.lines if line.steps[0] == step and line.proven >= found.proven)
    lines = [*own] or [Line([step], found.value, found.lines[0].share, found.proven)]
    lines += [line for line in found.lines if line.steps[0] not in (step, found.best)]
    return replace(found, best=step, lines=lines[:MAX_LINES])


class Engine:
    """The engine for one ruleset. It remembers earlier searches, so keep one for a whole game.

    Without `perfect` it leaves aside the answers that a game has stored, and the search for
    deep wins that follows on from them. With `brief` it may report only its best line. `weights`
    stand in for the shipped ones. If it `finishes_lines`, those that are proven run to the end of
    the game. For `varied`, see `TreeSearch`.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        threads: int = 1,
        memory_mb: int = DEFAULT_MEMORY_MB,
        perfect: bool = True,
        brief: bool = False,
        weights: Weights | None = None,
        finishes_lines: bool = True,
        varied: bool = False,
    ) -> None:
        own, weights = weights, ruleset.evaluation.judging_weights(weights)
        evaluator = ruleset.evaluation.own_evaluator(weights)
        self._ruleset, self._perfect, self._evaluator = ruleset, perfect, evaluator
        self._finishes_lines = finishes_lines and not brief
        proof_memory = int((memory_mb << 20) * _PROOF_MEMORY_SHARE)
        memory = (memory_mb << 20) - proof_memory
        self._search = (
            DeepSearch(ruleset, threads, memory, evaluator)
            if ruleset.tuning.alpha_beta
            else TreeSearch(ruleset, threads, memory, evaluator, weights, False, brief, varied)
        )
        self._prover: Prover | None = None
        self._best_first: BestFirst | None = None
        if ruleset.solving.has_endings:
            table = ProofTable(proof_memory)
            self._prover = Prover(ruleset, table, own, even_nodes=True)
            if perfect and ruleset.evaluation.cost_weights:
                self._best_first = BestFirst(ruleset, table, weights)

    def think(self, game: Game, budget: Budget, seed: int = 0) -> Analysis:
        """Search the game's position, which must not be over."""
        found = self._think(game, BudgetTracker(budget), seed)
        if self._finishes_lines and any(line.proven for line in found.lines):
            deadline = max(budget.deadline, time.perf_counter() + _FINISHING_SECONDS)
            rest = replace(budget, deadline=deadline, nodes=_FINISHING_NODES, on_progress=None)
            tracker = BudgetTracker(rest)
            found = replace(
                found, lines=[self.finished(game, line, tracker) for line in found.lines]
            )
        return replace(
            found, shares=found.shares or {line.steps[0]: line.share for line in found.lines}
        )

    def plausible_steps(self, game: Game, count: int, seed: int) -> list[str]:
        """The steps that look best at a glance, before any proof. The colours must be settled."""
        tracker = BudgetTracker(
            Budget(nodes=math.ceil(_GLANCE_NODES * self._ruleset.tuning.node_scale))
        )
        self._search.search(states_of(game), tracker, seed)
        return self._search.ranking(count)

    def finished(
        self, game: Game, line: Line, tracker: BudgetTracker, share: float = _FINISHING_SHARE
    ) -> Line:
        """A proven line, played on while a `share` of the budget proves each step to keep it."""
        if not line.proven:
            return line
        end, mover = game.copy(), game.player_to_move
        for step in line.steps:
            end.play(step)
        while end.outcome is None and tracker.budget.seconds_left:
            with tracker.portion(share) as part:
                found = self._think(end, part, 0)
            if not found.proven or abs((end.player_to_move != mover) - found.value) != line.value:
                break
            for step in found.lines[0].steps:
                end.play(step)
        return replace(line, steps=end.steps[len(game.steps) :])

    def _search_and_prove(self, game: Game, tracker: BudgetTracker, seed: int) -> Analysis:
        """The engine's own search comes last, since any win that it proves is the quicker one."""
        proof = None
        if self._perfect and is_shipped_loss(game):
            proof = Proof(1 - (game.player_to_move or 0), "", MAX_PLY)
        elif self._best_first:
            proof = find_win(self._best_first, game, tracker)
        is_won = proof and proof.player == game.player_to_move
        with tracker.portion(_QUICKER_WIN_SHARE if is_won else 1.0) as part:
            found = self._search.search(states_of(game), part, seed)
        found = replace(found, nodes=tracker.nodes) if proof else found
        return with_proof(found, game, proof) if proof and not found.proven else found

    def _think(self, game: Game, tracker: BudgetTracker, seed: int) -> Analysis:
        if game.outcome:
            raise LinkboardError(
                f"the game is over, so there is nothing to analyse. {status_of(game)}"
            )
        states = states_of(game)
        # 1. Take an exact answer if the game has one.
        if exact := exact_steps(game, stored=self._perfect):
            return proven_analysis(game, *exact, 0)
        # 2. In an ending, try to prove one.
        if self._prover and self._ruleset.solving.is_ending(states[0]):
            found = play_ending(self._prover, game, tracker, seed)
        else:
            found = None
        # 3. Otherwise search, for the fairest offer if the colours may still change hands.
        if found is None and is_bidding(game):
            return bid(self._search.search, game, tracker, seed)
        if found is None:
            found = self._search_and_prove(game, tracker, seed)
            if found.proven and self._prover:
                found = _with_best(found, step_in_decided(self._prover, game, found, tracker, seed))
        # 4. However small the budget, see one step ahead for each side.
        return _with_best(found, made_sensible(game, found.best, self._evaluator))
