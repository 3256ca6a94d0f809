"""Judging play in a won position: whether a step keeps the win, and how best to resist."""

import threading
from dataclasses import dataclass, field, replace
from typing import Literal

from linkboard.compiled import advice
from linkboard.compiled.contract import DRAWN, ONGOING, State
from linkboard.compiled.jit import entry
from linkboard.compiled.structs import Records
from linkboard.engine.budget import BudgetTracker, budget_of
from linkboard.engine.endings import by_outlook, most_stubborn
from linkboard.engine.prover import Proof, Prover
from linkboard.engine.solving import exact_steps, solve_within
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.search.ordering import MAX_PLY
from linkboard.search.proof_table import FORCED, NOTHING, STOPPED

PROVING_SECONDS, _REPLYING_SECONDS = 6.0, 1.5


@entry
def _known_result(states: Records[State]) -> int:
    return advice.known_result(states[0])


def is_settled(game: Game, player: int) -> bool:
    """Whether a player has won, or has handed over a position that is plainly lost."""
    result = _known_result(states_of(game))
    if result == ONGOING or result >= DRAWN or game.player_to_move == player:
        return False
    return game.colors[result] == game.player_colors[player]


def depth_of_win(
    prover: Prover, game: Game, player: int, tracker: BudgetTracker, deepest: int
) -> int | None:
    """Within how many steps a player forces a win, or None if it is not proven.

    In a game that fills its board, any win has the depth `MAX_PLY`.
    """
    if exact := exact_steps(game) if game.outcome is None else None:
        return 0 if exact[0] == player else None
    first = 1 + (game.player_to_move == player)
    for depth in range(first, deepest + 1, 2) if ruleset_of(game).traits.deepens else [MAX_PLY]:
        answer = prover.ask(game, player, depth, tracker).answer
        if answer in (FORCED, STOPPED, NOTHING):
            return depth if answer == FORCED else None
    return None


def winning_step(prover: Prover, game: Game, depth: int, tracker: BudgetTracker) -> str | None:
    """A step that keeps the mover's proven win, unless the budget runs out."""
    if exact := exact_steps(game):
        return exact[1][0]
    reply = prover.ask(game, game.player_to_move or 0, depth, tracker)
    return reply.step if reply.answer == FORCED else None


def resistance(prover: Prover, game: Game, depth: int, tracker: BudgetTracker) -> str:
    """The loser's best step: the one that lasts longest, or else leaves fewest ways to win."""
    winner, fallback = int(game.player_to_move == 0), game.legal_moves()[0]
    if not ruleset_of(game).traits.deepens:
        first = prover.ask(game, winner, depth, tracker).step or fallback
        return most_stubborn(
            prover, game, Proof(winner, first, depth), by_outlook(game, prover.evaluator), tracker
        )
    # A step that holds out for two steps less than the win needs is the longest defence.
    return prover.ask(game, winner, max(depth - 2, 1), tracker).step or fallback


@dataclass(frozen=True)
class Judgement:
    """What a step did to the win, and the steps that follow: the defence, or the refutation.

    `stopped` is a win that is gone for as far as the solver looks. `undecided` is no verdict at
    all: the solver ran out of time.
    """

    verdict: Literal["right", "solved", "lost", "drawn", "stopped", "undecided"]
    follows: list[str] = field(default_factory=list)


class PuzzleJudge:
    """Judges the position of a player who had a win. `deepest` is how many steps it looks."""

    def __init__(self, prover: Prover, player: int, deepest: int, cancel: threading.Event) -> None:
        self._prover, self._player, self._deepest, self._cancel = prover, player, deepest, cancel

    def _tracker(self, seconds: float) -> BudgetTracker:
        return BudgetTracker(replace(budget_of(seconds), cancel=self._cancel))

    def judge(self, game: Game, reveal: bool) -> Judgement:
        """With `reveal`, the player's own next step is the first that follows."""
        game, tracker = game.copy(), self._tracker(PROVING_SECONDS)
        depth = depth_of_win(self._prover, game, self._player, tracker, self._deepest)
        if depth is None:
            return Judgement("undecided") if tracker.is_spent else self._look_further(game, reveal)
        if not reveal or game.player_to_move != self._player:
            return self._defend(game, depth, [])
        step = winning_step(self._prover, game, depth, self._tracker(PROVING_SECONDS))
        if step is None:
            return Judgement("undecided")
        return self._defend(game, depth - ruleset_of(game).traits.deepens, [step])

    def _defend(self, game: Game, depth: int, shown: list[str]) -> Judgement:
        length, player = len(game.steps), self._player
        for step in shown:
            game.play(step)
        while game.player_to_move == 1 - player and not is_settled(game, player):
            game.play(resistance(self._prover, game, depth, self._tracker(_REPLYING_SECONDS)))
        return Judgement("solved" if is_settled(game, player) else "right", game.steps[length:])

    def _look_further(self, game: Game, reveal: bool) -> Judgement:
        """There is no quick win. A slow one still counts; otherwise show what went wrong."""
        solution = solve_within(self._prover, game, self._tracker(_REPLYING_SECONDS).budget)
        if solution.player == self._player:
            is_shown = reveal and game.player_to_move == self._player
            return self._defend(game, self._deepest, solution.line[: int(is_shown)])
        if solution.proven:
            verdict: Literal["lost", "drawn"] = "drawn" if solution.player is None else "lost"
            return Judgement(verdict, self._until_settled(game, solution.line))
        # An odd depth asks about the player who is not to move.
        tracker = self._tracker(PROVING_SECONDS)
        defence = self._prover.ask(game, self._player, self._deepest - 1 | 1, tracker).step
        return Judgement("stopped", [defence] if defence else [])

    def _until_settled(self, game: Game, line: list[str]) -> list[str]:
        """A game that fills its board goes on long after there is anything to see."""
        if ruleset_of(game).traits.deepens:
            return line
        for count, step in enumerate(line, 1):
            game.play(step)
            if is_settled(game, 1 - self._player):
                return line[:count]
        return line
