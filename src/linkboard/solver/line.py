"""Playing a proven result out, so that a line shows it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from linkboard.game.game import Game, states_of
from linkboard.game.navigation import game_after
from linkboard.search.budget import Budget, BudgetTracker, budget_of
from linkboard.solver.proof_search import ProofSearch
from linkboard.solver.prover import Prover
from linkboard.solver.result import Proof, Solution, unsolved
from linkboard.solver.schedule import LINE_GRACE_SECONDS
from linkboard.solver.stored import exact_proof

NextSteps: TypeAlias = Callable[[Game], Sequence[str]]
"""Gives one or more steps that keep an unfinished game's result, or none if it knows of none."""


def play_out(start: Game, first_steps: Sequence[str], next_steps: NextSteps) -> list[str]:
    """The first steps, and then more of them until the game ends or `next_steps` gives none."""
    game = game_after(start, first_steps)
    while game.outcome is None:
        steps = next_steps(game)
        if not steps:
            break
        for step in steps:
            game.play(step)
    return game.steps[len(start.steps) :]


def with_line(proof: Proof, start: Game, search: ProofSearch, budget: Budget) -> Proof:
    """A proof, with its steps played out by the search that made it."""
    tracker = BudgetTracker(budget_of(budget.seconds_left + LINE_GRACE_SECONDS))
    depth = proof.depth

    def next_steps(game: Game) -> Sequence[str]:
        nonlocal depth
        if search.ruleset.traits.deepens:
            depth = max(depth - 1, 1)
        if exact := exact_proof(game):
            return exact.steps
        attacker = proof.player
        if attacker is None:
            # The mover keeps a draw by stopping the other player's win.
            attacker = 1 - (game.player_to_move or 0)
        step = search.ask(game, attacker, depth, tracker).step
        return [step] if step else []

    return replace(proof, steps=play_out(start, proof.steps, next_steps))


def solution_of(game: Game, proof: Proof, nodes: int) -> Solution:
    """A proof as callers see it."""
    # A game that is over has nobody to move. Its status is that of the player who would be next.
    color_to_move = game.colors[states_of(game)[0].color]
    mover = game.player_colors.index(color_to_move)
    if proof.player is None:
        status = "draw"
        winner = None
    else:
        status = "win" if proof.player == mover else "loss"
        # The colours may change hands on the way.
        winner = game_after(game, proof.steps).player_colors[proof.player]
    best = proof.best if proof.steps else None
    return Solution(status, winner, proof.player, best, proof.steps, nodes)


def solution_without_search(game: Game) -> Solution | None:
    """The solution of a game that is over, or that has its own way to work out the rest."""
    proof = Proof(game.outcome.player, steps=[]) if game.outcome else exact_proof(game)
    return solution_of(game, proof, nodes=0) if proof else None


def solve_with(prover: Prover, game: Game, budget: Budget) -> Solution:
    """Solve with just one prover, whose table may already know something."""
    if solution := solution_without_search(game):
        return solution
    tracker = BudgetTracker(budget)
    proof = prover.prove(game, tracker)
    if proof is None:
        return unsolved(tracker.nodes, prover.horizon)
    return solution_of(game, with_line(proof, game, prover.search, budget), tracker.nodes)
