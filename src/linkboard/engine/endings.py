"""Proofs in play: finding one, and then winning by more or losing the hardest way."""

import math
from dataclasses import replace

from linkboard.engine.findings import MAX_LINES, Analysis, Line
from linkboard.engine.one_ply import by_careless_play
from linkboard.game.game import Game, states_of
from linkboard.game.navigation import game_after
from linkboard.search.budget import BudgetTracker
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.best_first import BestFirst
from linkboard.solver.prover import Prover
from linkboard.solver.result import PROVEN, Proof

# A step that throws a win away may take long to refute, so each gets only this share of the rest.
_SHARE_FOR_A_WIDER_WIN = 0.3

# The best-first search for a deep win has this share of the engine's budget.
_DEEP_WIN_SHARE = 0.5
_FIRST_LOOK_SHARE = 0.02
# So many of its nodes take as long as one of the main search's.
_DEEP_WIN_NODE_FACTOR = 0.16
_DEEP_WIN_NODES_A_SECOND = 300_000
# Costs are rough, so it goes for a win that seems to need up to this many times its nodes.
_DEEP_WIN_REACH = 4


def proven_analysis(game: Game, proof: Proof, nodes: int) -> Analysis:
    """A proof as an analysis."""
    value = proof.score_of(game.player_to_move)
    line = Line(proof.steps, value, share=1.0, proven=True)
    return Analysis(proof.best, value, proven=True, lines=[line], nodes=nodes)


def steps_by_careless_play(prover: Prover, game: Game, seed: int = 0) -> list[str]:
    """The order in which to consider steps that all have one proven result."""
    legal_steps = len(game.legal_moves())
    return by_careless_play(prover.ruleset, states_of(game), prover.evaluator, legal_steps, seed)


def _widest_win(
    prover: Prover, game: Game, proof: Proof, steps: list[str], tracker: BudgetTracker
) -> str:
    """The first of the steps that is shown, in time, to keep the win."""
    for step in steps:
        if step == proof.best:
            break
        with tracker.portion(_SHARE_FOR_A_WIDER_WIN) as part:
            reply = prover.ask(game_after(game, [step]), proof.player or 0, proof.depth, part)
        if reply.answer == PROVEN:
            return step
    return proof.best


def most_stubborn(
    prover: Prover, game: Game, proof: Proof, steps: list[str], tracker: BudgetTracker
) -> str:
    """Of the steps that there is time to weigh, the first that leaves fewest winning replies."""
    best = steps[0]
    fewest = math.inf
    for step in steps:
        after = game_after(game, [step])
        if after.player_to_move != proof.player:
            continue
        wins = prover.winning_steps(after, proof.depth, tracker, most=fewest)
        if wins is None:
            break
        if len(wins) < fewest:
            best = step
            fewest = len(wins)
        if fewest == 1:
            break
    return best


def best_of_equals(
    prover: Prover, game: Game, proof: Proof, tracker: BudgetTracker, seed: int
) -> str:
    """The step to play once the result is proven.

    The seed varies the playouts, so that a winning line cannot be learnt by heart.
    """
    ruleset = prover.ruleset
    # A proof that deepens has already found the quickest win, or the longest defence.
    if proof.player is None or ruleset.traits.deepens:
        return proof.best
    steps = steps_by_careless_play(prover, game, seed)
    with tracker.portion(1.0, ruleset.tuning.proof_node_factor) as part:
        if proof.player == game.player_to_move:
            return _widest_win(prover, game, proof, steps, part)
        if ruleset.tuning.plays_for_margin or not ruleset.solving.is_ending(states_of(game)[0]):
            return steps[0]
        return most_stubborn(prover, game, proof, steps, part)


def play_ending(prover: Prover, game: Game, tracker: BudgetTracker, seed: int) -> Analysis | None:
    """Prove the position with part of the budget, and use the rest to choose among equals."""
    tuning = prover.ruleset.tuning
    with tracker.portion(tuning.ending_share, tuning.proof_node_factor) as part:
        proof = prover.prove(game, part, tuning.ending_depth)
    if proof is None:
        return None
    best = best_of_equals(prover, game, proof, tracker, seed)
    return proven_analysis(game, replace(proof, steps=[best]), tracker.nodes)


def find_win(search: BestFirst, game: Game, tracker: BudgetTracker) -> Proof | None:
    """Take a first look for each player's win. Then go for the nearer, if it seems within reach."""
    mover = game.player_to_move or 0
    costs: dict[int, float] = {}

    def attempt(attacker: int, whole: BudgetTracker, share: float) -> Proof | None:
        with whole.portion(share) as part:
            reply = search.ask(game, attacker, MAX_PLY, part)
        costs[attacker] = float(search.root.cost)
        return Proof(attacker, [reply.step]) if reply.answer == PROVEN and reply.step else None

    with tracker.portion(_DEEP_WIN_SHARE, _DEEP_WIN_NODE_FACTOR) as whole:
        for attacker in (mover, 1 - mover):
            if proof := attempt(attacker, whole, _FIRST_LOOK_SHARE):
                return proof
        nearer = min(costs, key=lambda attacker: costs[attacker])
        nodes = min(whole.budget.nodes, whole.budget.seconds_left * _DEEP_WIN_NODES_A_SECOND)
        if costs[nearer] >= _DEEP_WIN_REACH * nodes:
            return None
        return attempt(nearer, whole, share=1.0)


def with_proof(found: Analysis, game: Game, proof: Proof) -> Analysis:
    """An analysis, with a win that its own search did not reach."""
    if proof.player != game.player_to_move:
        # The loser keeps its steps, which make the most trouble, but not the play after them.
        lines = [Line(line.steps[:1], 0.0, line.share, proven=True) for line in found.lines]
        return replace(found, value=0.0, proven=True, lines=lines)
    won = Line([proof.best], 1.0, found.shares.get(proof.best, 0.0), proven=True)
    others = [line for line in found.lines if line.steps[0] != proof.best]
    lines = [won, *others][:MAX_LINES]
    return replace(found, best=proof.best, value=1.0, proven=True, lines=lines)
