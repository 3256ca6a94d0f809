"""Judging play in a won position: whether a step keeps the win, and how best to resist."""

import math
import threading
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from linkboard.engine.endings import most_stubborn, steps_by_careless_play
from linkboard.engine.engine import Engine
from linkboard.engine.findings import winner_in
from linkboard.game.game import Game, states_of
from linkboard.game.navigation import game_after
from linkboard.native import advice
from linkboard.native.jit import entry
from linkboard.native.rule_hooks import DRAWN, ONGOING, State
from linkboard.native.structs import Records
from linkboard.search.budget import Budget, BudgetTracker, budget_of
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.line import solve_with
from linkboard.solver.prover import Prover
from linkboard.solver.result import PROVEN, UNDECIDED, Proof
from linkboard.solver.stored import exact_proof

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
    if game.outcome is None and (exact := exact_proof(game)):
        return 0 if exact.player == player else None
    depths = [MAX_PLY]
    if prover.ruleset.traits.deepens:
        # An even depth suits the player to move, and an odd one the other.
        first = 2 if game.player_to_move == player else 1
        depths = list(range(first, deepest + 1, 2))
    for depth in depths:
        answer = prover.ask(game, player, depth, tracker).answer
        if answer != UNDECIDED:
            return depth if answer == PROVEN else None
    return None


def winning_step(prover: Prover, game: Game, depth: int, tracker: BudgetTracker) -> str | None:
    """A step that keeps the mover's proven win, unless the budget runs out."""
    if exact := exact_proof(game):
        return exact.best
    reply = prover.ask(game, game.player_to_move or 0, depth, tracker)
    return reply.step if reply.answer == PROVEN else None


def resistance(prover: Prover, game: Game, depth: int, tracker: BudgetTracker) -> str:
    """The loser's best step: the one that lasts longest, or else leaves fewest ways to win."""
    winner = 1 - (game.player_to_move or 0)
    any_step = game.legal_moves()[0]
    if prover.ruleset.traits.deepens:
        # A step that holds out for two steps less than the win needs is the longest defence.
        return prover.ask(game, winner, max(depth - 2, 1), tracker).step or any_step
    step = prover.ask(game, winner, depth, tracker).step or any_step
    proof = Proof(winner, [step], depth)
    return most_stubborn(prover, game, proof, steps_by_careless_play(prover, game), tracker)


class _Assessment(NamedTuple):
    """Who wins a position, if that `is_proven`. If not, the line has at most a likely step."""

    is_proven: bool
    winner: int | None
    line: list[str]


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
        self._ruleset = prover.ruleset
        self._player = player
        self._deepest = deepest
        self._cancel = cancel

    def _budget(self, seconds: float, nodes: float | None = None) -> Budget:
        limit = None if nodes is None else math.ceil(nodes)
        return replace(budget_of(seconds, limit), cancel=self._cancel)

    def _tracker_for_a_proof(self) -> BudgetTracker:
        tuning = self._ruleset.tuning
        nodes = PROVING_NODES * tuning.node_scale * tuning.proof_node_factor
        return BudgetTracker(self._budget(PROVING_SECONDS, nodes))

    def judge(self, game: Game, reveal: bool) -> Judgement:
        """With `reveal`, the player's own next step is the first that follows."""
        game = game.copy()
        reveal = reveal and game.player_to_move == self._player
        # 1. Look for a quick win, which also gives the shortest way to it.
        tracker = self._tracker_for_a_proof()
        depth = depth_of_win(self._prover, game, self._player, tracker, self._deepest)
        if depth is not None:
            return self._after_quick_win(game, depth, reveal)
        has_no_quick_win = not tracker.is_spent
        # 2. Ask who wins, however long it takes them.
        found = self._assess(game)
        if found.winner == self._player:
            return self._after_slow_win(game, found.line, reveal)
        if found.is_proven:
            verdict: Literal["lost", "drawn"] = "drawn" if found.winner is None else "lost"
            return Judgement(verdict, self._until_settled(game, found.line))
        # 3. Nobody's win is proven, so the most that can be shown is what stops the quick one.
        if has_no_quick_win and game.player_to_move != self._player:
            return Judgement("stopped", found.line)
        return Judgement("undecided")

    def _assess(self, game: Game) -> _Assessment:
        """In a game that does not fill its board, a win may end a long run of threats.

        The engine follows such a run far deeper than a search of every step can, so it is used.
        """
        ruleset = self._ruleset
        if game.outcome or not ruleset.traits.deepens:
            solution = solve_with(self._prover, game, self._tracker_for_a_proof().budget)
            return _Assessment(solution.proven, solution.player, solution.line)
        budget = self._budget(PROVING_SECONDS, PROVING_NODES * ruleset.tuning.node_scale)
        found = Engine(ruleset, memory_mb=_ENGINE_MEMORY_MB).think(game, budget)
        if not found.proven:
            return _Assessment(is_proven=False, winner=None, line=[found.best])
        winner = winner_in(found, game.player_to_move or 0)
        return _Assessment(is_proven=True, winner=winner, line=found.lines[0].steps)

    def _after_quick_win(self, game: Game, depth: int, reveal: bool) -> Judgement:
        if not reveal:
            return self._defend(game, depth, [])
        step = winning_step(self._prover, game, depth, self._tracker_for_a_proof())
        if step is None:
            return Judgement("undecided")
        depth_left = depth - 1 if self._ruleset.traits.deepens else depth
        return self._defend(game, depth_left, [step])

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
        if self._ruleset.traits.deepens:
            return line
        for count, step in enumerate(line, 1):
            game.play(step)
            if is_settled(game, 1 - self._player):
                return line[:count]
        return line
