"""The searches behind the coach. They go by nodes, so they come out the same every time."""

import math
from dataclasses import replace
from typing import NamedTuple

from linkboard.catalog.ruleset import Ruleset
from linkboard.engine.book_play import book_analysis
from linkboard.engine.engine import Engine
from linkboard.engine.findings import Analysis
from linkboard.game.game import Game, turn_is_open
from linkboard.game.navigation import game_after, turns_in
from linkboard.search.budget import Budget, BudgetTracker
from linkboard.solver.prover import Prover

_HARD_NODES_FACTOR = 6
_STEPS_TRIED_FOR_A_WIN = 128
_PROVER_SHARE = 0.3
_ENGINE_MEMORY_MB = 80
_PROVER_MEMORY = 16 << 20
# The far end of a line that is only the engine's opinion is mostly noise.
_TURNS_OF_AN_OPINION = 5
_TURNS_OF_A_PROOF = 7
_TURNS_OF_A_RUN = 25
"""In a game that can end at any time, a proven line goes on to the end, up to this length."""


class Score(NamedTuple):
    """One player's expected score."""

    value: float
    proven: bool
    unsettled: bool = False

    def seen_by(self, player: int | None) -> "Score":
        """Turn player 0's score into this player's, or this player's into player 0's."""
        return self._replace(value=1.0 - self.value) if player else self

    @property
    def is_win(self) -> bool:
        """Whether the player is proven to win."""
        return self.proven and self.value == 1

    @property
    def is_loss(self) -> bool:
        """Whether the player is proven to lose."""
        return self.proven and self.value == 0


class Searched(NamedTuple):
    """Player 0's score, and the analysis behind it unless the game is over."""

    score: Score
    analysis: Analysis | None


class Continuation(NamedTuple):
    """Whole turns of good play, and player 0's score. If that is proven, each turn keeps to it."""

    steps: list[str]
    score: Score


def _score_if_won_by(winner: int | None) -> Score:
    return Score(0.5 if winner is None else 1.0 - winner, proven=True)


class Examiner:
    """Searches positions of one ruleset. The budget is that of a usual search, before scaling."""

    def __init__(self, ruleset: Ruleset, budget: Budget) -> None:
        nodes = math.ceil(budget.nodes * ruleset.tuning.node_scale)
        self._ruleset = ruleset
        self._usual_budget = replace(budget, nodes=nodes)
        self._hard_budget = replace(budget, nodes=_HARD_NODES_FACTOR * nodes)
        self._engine = Engine(ruleset, memory_mb=_ENGINE_MEMORY_MB, finishes_lines=False)
        self._prover = Prover(ruleset, _PROVER_MEMORY, playouts_only_in_endings=True)

    def _search(self, game: Game, budget: Budget) -> Searched:
        if game.outcome:
            return Searched(_score_if_won_by(game.outcome.player), analysis=None)
        found = book_analysis(game) or self._engine.think(game, budget)
        score = Score(found.value, found.proven, found.unsettled)
        return Searched(score.seen_by(game.player_to_move), found)

    def search(self, game: Game) -> Searched:
        """The usual search. The book answers for the positions that it has."""
        return self._search(game, self._usual_budget)

    def search_hard(self, game: Game) -> Searched:
        """A longer search. What the engine leaves open goes to the prover too."""
        searched = self._search(game, self._hard_budget)
        if searched.analysis is None or searched.analysis.from_book or searched.score.proven:
            return searched
        node_factor = self._ruleset.tuning.proof_node_factor
        with BudgetTracker(self._hard_budget).portion(_PROVER_SHARE, node_factor) as part:
            proof = self._prover.prove(game, part)
        if proof is None:
            return searched
        analysis = replace(searched.analysis, best=proof.best)
        return Searched(_score_if_won_by(proof.player), analysis)

    def with_hidden_win(self, game: Game, searched: Searched) -> Searched:
        """The search with a proven win, if sequential halving of a wide choice of steps finds one.

        One search would spend nearly all on the first step that looks good, proof or no proof.
        """
        assert searched.analysis
        steps = self._engine.plausible_steps(game, _STEPS_TRIED_FOR_A_WIN, seed=0)
        values = {}
        while steps:
            budget = replace(self._hard_budget, nodes=max(1, self._hard_budget.nodes // len(steps)))
            for step in steps:
                after = self._search(game_after(game, [step]), budget)
                score = after.score.seen_by(game.player_to_move)
                if score.is_win:
                    return Searched(after.score, replace(searched.analysis, best=step))
                values[step] = score.value
            steps = sorted(steps, key=lambda step: -values[step])[: len(steps) // 2]
        return searched

    def turn_from(self, game: Game, first_steps: list[str]) -> list[str]:
        """These steps, and any more that the engine would take to finish their turn."""
        later = game_after(game, first_steps)
        while later.player_to_move == game.player_to_move:
            later.play(self._engine.think(later, self._usual_budget).best)
        return later.steps[len(game.steps) :]

    def _expected_line(self, game: Game, analysis: Analysis) -> list[str]:
        """The search's own line, in whole turns."""
        lines = (line.steps for line in analysis.lines if line.steps[0] == analysis.best)
        steps = next(lines, [analysis.best])
        turns = turns_in(game, steps)
        if turn_is_open(game_after(game, steps)):
            turns = turns[:-1] or [self.turn_from(game, steps)]
        return [step for turn in turns[:_TURNS_OF_AN_OPINION] for step in turn]

    def _proven_turn(self, game: Game, searched: Searched, proven: Score) -> list[str] | None:
        """A turn that keeps to a proven score, or None if a search fails to prove it again."""
        mover = game.player_to_move
        later = game.copy()
        while True:
            # Whatever the loser plays keeps to the score.
            if searched.score != proven and not proven.seen_by(mover).is_loss:
                searched = self.search_hard(later)
                if searched.score != proven:
                    return None
            assert searched.analysis
            later.play(searched.analysis.best)
            if later.player_to_move != mover:
                return later.steps[len(game.steps) :]
            searched = self.search(later)

    def _proven_line(self, game: Game, first: Searched) -> list[str]:
        later = game.copy()
        searched = first
        for _ in range(_TURNS_OF_A_RUN if self._ruleset.traits.deepens else _TURNS_OF_A_PROOF):
            turn = None if later.outcome else self._proven_turn(later, searched, first.score)
            if turn is None:
                break
            later = game_after(later, turn)
            searched = self.search(later)
        return later.steps[len(game.steps) :]

    def line_from(self, game: Game, searched: Searched) -> Continuation:
        """How play should go on from a position that has been searched."""
        if searched.analysis is None:
            return Continuation([], searched.score)
        if searched.score.proven and (steps := self._proven_line(game, searched)):
            return Continuation(steps, searched.score)
        opinion = searched.score._replace(proven=False)
        return Continuation(self._expected_line(game, searched.analysis), opinion)
