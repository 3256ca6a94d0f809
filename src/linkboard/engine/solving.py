"""`solve`: a position's result under perfect play, with a line that shows it."""

from linkboard.core.limits import duration, whole_number
from linkboard.engine.budget import (
    DEFAULT_MEMORY_MB,
    MAX_SECONDS,
    MEMORY_MB_BOUNDS,
    Budget,
    BudgetTracker,
    budget_of,
)
from linkboard.engine.findings import Solution
from linkboard.engine.prover import Proof, Prover
from linkboard.game.game import Game, ruleset_of, snapshot_of, states_of

# Playing a proof out mostly reads the table, so even a proof at the deadline gets a moment for it.
_LINE_SECONDS = 0.02


def exact_steps(game: Game, stored: bool = False) -> tuple[int, list[str]] | None:
    """The winning player and the best steps, where the game has its own way to know.

    Only play uses `stored` answers. The solver always works its own out.
    """
    ruleset, states = ruleset_of(game), states_of(game)
    exact = ruleset.exact_line(states) or (ruleset.stored_line(states) if stored else None)
    if exact is None:
        return None
    return game.player_colors.index(game.colors[exact.winner]), ruleset.names_of(exact.codes)


def _play_out(prover: Prover, game: Game, proof: Proof, tracker: BudgetTracker) -> None:
    """Play on with steps that keep the result, as far as the budget allows."""
    game.play(proof.best)
    depth = proof.depth
    while game.outcome is None:
        depth -= ruleset_of(game).traits.deepens
        if exact := exact_steps(game):
            steps = exact[1]
        else:
            attacker = int(game.player_to_move == 0) if proof.player is None else proof.player
            steps = list(filter(None, [prover.ask(game, attacker, max(depth, 1), tracker).step]))
        if not steps:
            return
        for step in steps:
            game.play(step)


def _solution(game: Game, end: Game, player: int | None, nodes: int) -> Solution:
    line = end.steps[len(game.steps) :]
    # In a game that is over, the status is that of the player who did not move last.
    mover = game.player_colors.index(game.colors[states_of(game)[0].color])
    status = "draw" if player is None else "win" if player == mover else "loss"
    winner = None if player is None else end.player_colors[player]
    return Solution(status, winner, player, line[0] if line else None, line, nodes)


def solve_within(prover: Prover, game: Game, budget: Budget) -> Solution:
    """Solve with a prover that may already know something."""
    if game.outcome:
        return _solution(game, game, game.outcome.player, 0)
    tracker, end, exact = BudgetTracker(budget), game.copy(), exact_steps(game)
    if exact:
        for step in exact[1]:
            end.play(step)
        return _solution(game, end, exact[0], 0)
    proof = prover.prove(game, tracker)
    if proof is None:
        return Solution("unknown", None, None, None, [], tracker.nodes, prover.horizon)
    _play_out(prover, end, proof, BudgetTracker(budget_of(budget.seconds_left + _LINE_SECONDS)))
    return _solution(game, end, proof.player, tracker.nodes)


def solve(game: Game, seconds: float = 60, *, memory_mb: int = DEFAULT_MEMORY_MB) -> Solution:
    """Prove who wins with perfect play, leaving the game as it was.

    If `seconds` is not enough, the status is "unknown". Nothing is ever estimated.
    """
    seconds = duration("seconds", seconds, MAX_SECONDS)
    game = snapshot_of(game)
    prover = Prover(ruleset_of(game), whole_number("memory_mb", memory_mb, *MEMORY_MB_BOUNDS) << 20)
    return solve_within(prover, game, budget_of(seconds))
