"""Proofs in play: finding one, and then winning by more or losing the hardest way."""

from dataclasses import replace

import numpy as np

from linkboard.engine.findings import MAX_LINES, Analysis, Line
from linkboard.engine.one_ply import weigh_by_careless_play
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.game.navigation import game_after
from linkboard.native.advice import Evaluator
from linkboard.native.chance import seed_from
from linkboard.native.rule_hooks import StepList
from linkboard.native.structs import Records, allocate, duplicate
from linkboard.search.budget import BudgetTracker
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.proof_search import BestFirst
from linkboard.solver.prover import Proof, Prover
from linkboard.solver.table import FORCED

_PLAYOUTS_A_STEP, _PLAYOUTS_IN_ALL = 96, 4000
# The best-first search's part of the budget, and what its nodes cost beside the engine's.
_WIN_SHARE, _GLANCE_SHARE, _WIN_NODE_FACTOR, _WIN_NODES_A_SECOND = 0.5, 0.02, 0.16, 300_000
_WIN_REACH = 4


def by_careless_play(game: Game, evaluator: Records[Evaluator], seed: int = 0) -> list[str]:
    """The steps worth playing, first those that do best in play that is not perfect.

    Perfect play cannot tell one win from another. This prefers the safest and widest, and of
    losing steps the one that makes the most trouble.
    """
    ruleset, states, lists = ruleset_of(game), states_of(game), allocate(StepList, 2)
    states[0].seed = seed_from("outlook", seed)
    playouts = min(_PLAYOUTS_A_STEP, _PLAYOUTS_IN_ALL // len(game.legal_moves()))
    weigh_by_careless_play(
        states, duplicate(evaluator), allocate(ruleset.position_type), lists, playouts
    )
    out = lists[0]
    order = np.argsort(-out.weights[: out.count], kind="stable")
    return ruleset.notation.names_of(out.steps[order].tolist())


def _widest_win(
    prover: Prover, game: Game, proof: Proof, steps: list[str], tracker: BudgetTracker
) -> str:
    """The first of the steps that is shown, in time, to keep the win."""
    for step in steps[: steps.index(proof.best)] if proof.best in steps else steps:
        # A step that throws the win away may take long to refute, so each gets only a part.
        with tracker.portion(0.3) as part:
            reply = prover.ask(game_after(game, [step]), proof.player or 0, proof.depth, part)
        if reply.answer == FORCED:
            return step
    return proof.best


def most_stubborn(
    prover: Prover, game: Game, proof: Proof, steps: list[str], tracker: BudgetTracker
) -> str:
    """Of the steps weighed in time, the first that leaves the fewest ways to stay winning."""
    best, fewest = steps[0], 1 << 30
    for step in steps:
        after = game_after(game, [step])
        if after.player_to_move != proof.player:
            continue
        wins = prover.winning_steps(after, proof.depth, tracker, fewest)
        if wins is None:
            break
        if len(wins) < fewest:
            best, fewest = step, len(wins)
        if fewest == 1:
            break
    return best


def proven_analysis(game: Game, player: int | None, steps: list[str], nodes: int) -> Analysis:
    """The analysis of a position that `player` wins, or that is drawn."""
    value = 0.5 if player is None else float(player == game.player_to_move)
    return Analysis(steps[0], value, True, [Line(steps, value, 1.0, True)], nodes)


def _best_of_equals(
    prover: Prover, game: Game, proof: Proof, tracker: BudgetTracker, seed: int
) -> str:
    """The seed varies the playouts, so that a winning line cannot be learnt by heart."""
    ruleset = ruleset_of(game)
    # A proof that deepens has already found the quickest win, or the longest defence.
    if proof.player is None or ruleset.traits.deepens:
        return proof.best
    steps = by_careless_play(game, prover.evaluator, seed)
    with tracker.portion(1.0, ruleset.tuning.proof_node_factor) as part:
        if proof.player == game.player_to_move:
            return _widest_win(prover, game, proof, steps, part)
        if ruleset.tuning.plays_for_margin or not ruleset.solving.is_ending(states_of(game)[0]):
            return steps[0]
        return most_stubborn(prover, game, proof, steps, part)


def step_in_decided(
    prover: Prover, game: Game, found: Analysis, tracker: BudgetTracker, seed: int
) -> str:
    """The step to play where the search has proven the result."""
    mover = game.player_to_move or 0
    winner = {1.0: mover, 0.0: 1 - mover}.get(found.value)
    return _best_of_equals(prover, game, Proof(winner, found.best, MAX_PLY), tracker, seed)


def play_ending(prover: Prover, game: Game, tracker: BudgetTracker, seed: int) -> Analysis | None:
    """Prove the position with part of the budget, and use the rest to choose among equals."""
    tuning = ruleset_of(game).tuning
    with tracker.portion(tuning.ending_share, tuning.proof_node_factor) as part:
        proof = prover.prove(game, part, tuning.ending_depth)
    if proof is None:
        return None
    best = _best_of_equals(prover, game, proof, tracker, seed)
    return proven_analysis(game, proof.player, [best], tracker.nodes)


def find_win(search: BestFirst, game: Game, tracker: BudgetTracker) -> Proof | None:
    """Look for the win of whichever player's looks nearer, if it looks near enough."""
    costs, mover = dict[int, float](), game.player_to_move or 0

    def attempt(attacker: int, share: float) -> Proof | None:
        with part.portion(share) as own:
            answer, step = search.ask(game, attacker, MAX_PLY, own)
        costs[attacker] = float(search.root.cost)
        return Proof(attacker, step, MAX_PLY) if answer == FORCED and step else None

    with tracker.portion(_WIN_SHARE, _WIN_NODE_FACTOR) as part:
        if proof := attempt(mover, _GLANCE_SHARE) or attempt(1 - mover, _GLANCE_SHARE):
            return proof
        nearer = min(costs, key=costs.__getitem__)
        nodes = min(part.budget.nodes, part.budget.seconds_left * _WIN_NODES_A_SECOND)
        return attempt(nearer, 1.0) if costs[nearer] < _WIN_REACH * nodes else None


def with_proof(found: Analysis, game: Game, proof: Proof) -> Analysis:
    """An analysis with a win that its own search did not reach. A loser keeps its steps, since they
    make the most trouble, but not the play that it expected after them."""
    if proof.player != game.player_to_move:
        lines = [Line(line.steps[:1], 0.0, line.share, True) for line in found.lines]
        return replace(found, value=0.0, proven=True, lines=lines)
    others = [line for line in found.lines if line.steps[0] != proof.best]
    won = Line([proof.best], 1.0, found.shares.get(proof.best, 0.0), True)
    return replace(found, best=proof.best, value=1.0, proven=True, lines=[won, *others][:MAX_LINES])
