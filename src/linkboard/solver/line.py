"""A position's result under perfect play, with a line that shows it, from one proof search."""

from collections.abc import Callable
from typing import TypeAlias

from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.game.navigation import game_after
from linkboard.search.budget import Budget, BudgetTracker, budget_of
from linkboard.solver.proof_search import Reply
from linkboard.solver.prover import Proof, Prover
from linkboard.solver.result import Solution
from linkboard.solver.stored import shipped_step

Ask: TypeAlias = Callable[[Game, int, int, BudgetTracker], Reply]

# Playing a proof out mostly reads the table, so even a proof at the deadline gets a moment for it.
_LINE_SECONDS = 0.02


def exact_steps(game: Game, stored: bool = False) -> tuple[int, list[str]] | None:
    """The winning player and the best steps, where the game has its own way to know.

    `stored` answers are those of its shipped tables and proofs.
    """
    if stored and (step := shipped_step(game)):
        return game.player_to_move or 0, [step]
    ruleset, states = ruleset_of(game), states_of(game)
    exact = ruleset.solving.exact_line(states) or (
        ruleset.solving.stored_line(states) if stored else None
    )
    if exact is None:
        return None
    return game.player_colors.index(game.colors[exact.winner]), ruleset.notation.names_of(
        exact.codes
    )


def line_of(ask: Ask, start: Game, proof: Proof, budget: Budget) -> list[str]:
    """The best step, and then steps that keep the result, as far as the budget allows."""
    tracker = BudgetTracker(budget_of(budget.seconds_left + _LINE_SECONDS))
    game, depth = game_after(start, [proof.best]), proof.depth
    while game.outcome is None:
        depth -= ruleset_of(game).traits.deepens
        if exact := exact_steps(game):
            steps = exact[1]
        else:
            attacker = int(game.player_to_move == 0) if proof.player is None else proof.player
            steps = list(filter(None, [ask(game, attacker, max(depth, 1), tracker).step]))
        if not steps:
            break
        for step in steps:
            game.play(step)
    return game.steps[len(start.steps) :]


def solution_of(game: Game, player: int | None, line: list[str], nodes: int) -> Solution:
    """That of a position which `player` wins, or which is drawn."""
    # In a game that is over, the status is that of the player who did not move last.
    mover = game.player_colors.index(game.colors[states_of(game)[0].color])
    status = "draw" if player is None else "win" if player == mover else "loss"
    winner = None if player is None else game_after(game, line).player_colors[player]
    return Solution(status, winner, player, line[0] if line else None, line, nodes)


def known_solution(game: Game) -> Solution | None:
    """The solution, if it takes no search."""
    if game.outcome:
        return solution_of(game, game.outcome.player, [], 0)
    exact = exact_steps(game)
    return solution_of(game, *exact, 0) if exact else None


def solve_within(prover: Prover, game: Game, budget: Budget) -> Solution:
    """Solve with a prover that may already know something."""
    if known := known_solution(game):
        return known
    tracker = BudgetTracker(budget)
    proof = prover.prove(game, tracker)
    if proof is None:
        return Solution("unknown", None, None, None, [], tracker.nodes, prover.horizon)
    return solution_of(game, proof.player, line_of(prover.ask, game, proof, budget), tracker.nodes)
