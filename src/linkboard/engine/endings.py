"""Playing a position whose result is proven: winning by more, and losing the hardest way."""

import random

from linkboard.compiled.advice import Evaluator
from linkboard.compiled.chance import seed_from
from linkboard.compiled.contract import StepList
from linkboard.compiled.structs import Records, allocate, duplicate
from linkboard.engine.budget import BudgetTracker
from linkboard.engine.findings import Analysis, Line
from linkboard.engine.prover import Proof, Prover
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.search.shallow import mean_evaluation

_MARGIN_PLAYOUTS = 64


def outlook(game: Game, player: int, evaluator: Records[Evaluator]) -> float:
    """A player's score by the game's own evaluation, which may reward a margin."""
    states, saved = states_of(game), allocate(ruleset_of(game).position_type)
    states[0].seed = seed_from("outlook")
    score = mean_evaluation(
        states, duplicate(evaluator), saved, allocate(StepList), _MARGIN_PLAYOUTS
    )
    return 1.0 - score if player else score


def _after(game: Game, step: str) -> Game:
    after = game.copy()
    after.play(step)
    return after


def _widest_win(prover: Prover, game: Game, proof: Proof, tracker: BudgetTracker) -> str:
    mover = game.player_to_move or 0
    wins = prover.winning_steps(game, proof.depth, tracker, len(game.legal_moves()))
    return max(
        wins or [proof.best], key=lambda step: outlook(_after(game, step), mover, prover.evaluator)
    )


def most_stubborn(
    prover: Prover, game: Game, proof: Proof, tracker: BudgetTracker, seed: int = 0
) -> str:
    """Of the steps weighed in time, the one that leaves the fewest ways to stay winning.

    The seed chooses among equals, so that a winning line cannot be learnt by heart.
    """
    best, fewest, steps = proof.best, 1 << 30, game.legal_moves()
    for step in random.Random(seed).sample(steps, len(steps)):
        after = _after(game, step)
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


def play_ending(prover: Prover, game: Game, tracker: BudgetTracker, seed: int) -> Analysis | None:
    """Prove the position with part of the budget, and use the rest to choose among equals."""
    tuning, traits = ruleset_of(game).tuning, ruleset_of(game).traits
    with tracker.portion(tuning.ending_share, tuning.proof_node_factor) as part:
        proof = prover.prove(game, part, tuning.ending_depth)
    if proof is None:
        return None
    best = proof.best
    with tracker.portion(1.0, tuning.proof_node_factor) as part:
        if proof.player == game.player_to_move and tuning.plays_for_margin:
            best = _widest_win(prover, game, proof, part)
        elif proof.player not in (None, game.player_to_move) and not traits.deepens:
            best = most_stubborn(prover, game, proof, part, seed)
    return proven_analysis(game, proof.player, [best], tracker.nodes)
