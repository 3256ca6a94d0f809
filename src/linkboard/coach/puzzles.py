"""Judging play in a won position: whether a step keeps the win, and how best to resist."""

import math
import threading
from dataclasses import dataclass, field, replace
from typing import Literal

from linkboard.engine.endings import by_careless_play, most_stubborn
from linkboard.engine.engine import Engine
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.game.navigation import game_after
from linkboard.native import advice
from linkboard.native.jit import entry
from linkboard.native.rule_hooks import DRAWN, ONGOING, State
from linkboard.native.structs import Records
from linkboard.search.budget import Budget, BudgetTracker, budget_of
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.line import exact_steps, solution_of, solve_within
from linkboard.solver.prover import Proof, Prover
from linkboard.solver.result import Solution
from linkboard.solver.table import FORCED, NOTHING, STOPPED

# Nodes bound each proof, so a busy server gives the same verdicts as an idle one. They are scaled
# by the game's tuning, and take a few seconds. The clock only ends a search that is starved.
PROVING_NODES = 400_000
PROVING_SECONDS = 30.0
_REPLYING_SECONDS = 1.5
_ENGINE_MEMORY_MB = 64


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
            prover,
            game,
            Proof(winner, first, depth),
            by_careless_play(game, prover.evaluator),
            tracker,
        )
    # A step that holds out for two steps less than the win needs is the longest defence.
    return prover.ask(game, winner, max(depth - 2, 1), tracker).step or fallback


@dataclass(frozen=True)
class Judgement:
    """What a step did to the win, and the steps that follow: the defence, or the refutation.

    Only `lost` and `drawn` call a step wrong, and both are proven. After `stopped` the solver finds
    no quick win, and can neither prove a slower one nor rule it out. `undecided` says nothing.
    """

    verdict: Literal["right", "solved", "lost", "drawn", "stopped", "undecided"]
    follows: list[str] = field(default_factory=list)


class PuzzleJudge:
    """Judges the position of a player who had a win. A quick win takes `deepest` steps at most."""

    def __init__(self, prover: Prover, player: int, deepest: int, cancel: threading.Event) -> None:
        self._prover = prover
        self._player = player
        self._deepest = deepest
        self._cancel = cancel

    def _budget(self, seconds: float, nodes: float | None = None) -> Budget:
        limit = None if nodes is None else math.ceil(nodes)
        return replace(budget_of(seconds, limit), cancel=self._cancel)

    def _proving(self, game: Game) -> BudgetTracker:
        tuning = ruleset_of(game).tuning
        nodes = PROVING_NODES * tuning.node_scale * tuning.proof_node_factor
        return BudgetTracker(self._budget(PROVING_SECONDS, nodes))

    def judge(self, game: Game, reveal: bool) -> Judgement:
        """With `reveal`, the player's own next step is the first that follows."""
        game = game.copy()
        reveal = reveal and game.player_to_move == self._player
        # 1. Look for a quick win, which also gives the shortest way to it.
        tracker = self._proving(game)
        depth = depth_of_win(self._prover, game, self._player, tracker, self._deepest)
        if depth is not None:
            return self._after_quick_win(game, depth, reveal)
        has_no_quick_win = not tracker.is_spent
        # 2. Ask who wins, however long it takes them.
        solution = self._solve(game)
        if solution.player == self._player:
            return self._after_slow_win(game, solution.line, reveal)
        if solution.proven:
            verdict: Literal["lost", "drawn"] = "drawn" if solution.player is None else "lost"
            return Judgement(verdict, self._until_settled(game, solution.line))
        # 3. Nobody's win is proven, so the most that can be shown is what stops the quick one.
        if has_no_quick_win and game.player_to_move != self._player:
            return Judgement("stopped", solution.line)
        return Judgement("undecided")

    def _solve(self, game: Game) -> Solution:
        """Who wins. If that is unknown, the line has just the step that looks best, if any.

        In a game that does not fill its board, a win may end a long run of threats. The engine
        follows such a run far deeper than a search of every step can.
        """
        ruleset = ruleset_of(game)
        if game.outcome or not ruleset.traits.deepens:
            return solve_within(self._prover, game, self._proving(game).budget)
        budget = self._budget(PROVING_SECONDS, PROVING_NODES * ruleset.tuning.node_scale)
        found = Engine(ruleset, memory_mb=_ENGINE_MEMORY_MB).think(game, budget)
        if not found.proven:
            return Solution("unknown", None, None, None, [found.best], found.nodes)
        mover = game.player_to_move or 0
        winner = {1.0: mover, 0.0: 1 - mover}.get(found.value)
        return solution_of(game, winner, found.lines[0].steps, found.nodes)

    def _after_quick_win(self, game: Game, depth: int, reveal: bool) -> Judgement:
        if not reveal:
            return self._defend(game, depth, [])
        step = winning_step(self._prover, game, depth, self._proving(game))
        if step is None:
            return Judgement("undecided")
        return self._defend(game, depth - ruleset_of(game).traits.deepens, [step])

    def _after_slow_win(self, game: Game, line: list[str], reveal: bool) -> Judgement:
        """The defence is the one in the proof's own line."""
        shown = line[:1] if reveal else []
        if game_after(game, shown).player_to_move == 1 - self._player:
            shown = line[: len(shown) + 1]
        return self._defend(game, self._deepest, shown)

    def _defend(self, game: Game, depth: int, shown: list[str]) -> Judgement:
        """Play the steps that are `shown`, and then the rest of the other player's turn."""
        player = self._player
        after = game_after(game, shown)
        while after.player_to_move == 1 - player and not is_settled(after, player):
            tracker = BudgetTracker(self._budget(_REPLYING_SECONDS))
            after.play(resistance(self._prover, after, depth, tracker))
        follows = after.steps[len(game.steps) :]
        return Judgement("solved" if is_settled(after, player) else "right", follows)

    def _until_settled(self, game: Game, line: list[str]) -> list[str]:
        """A game that fills its board goes on long after there is anything to see."""
        if ruleset_of(game).traits.deepens:
            return line
        for count, step in enumerate(line, 1):
            game.play(step)
            if is_settled(game, 1 - self._player):
                return line[:count]
        return line
