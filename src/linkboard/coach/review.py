"""Going over a game: how it stood after each turn, and the few mistakes that decided it.

Positions are numbered by the turns that lead to them, so turn `n + 1` is played from position `n`.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from linkboard.core.limits import Naming, whole_number
from linkboard.engine.bidding import is_bidding
from linkboard.engine.book_play import book_analysis
from linkboard.engine.engine import Engine
from linkboard.engine.findings import Analysis
from linkboard.game.game import Game, movers_of, ruleset_of, turn_is_open
from linkboard.game.navigation import game_after, rewound
from linkboard.search.budget import MAX_NODES, Budget, BudgetTracker
from linkboard.solver.prover import Prover

_MOST_MISTAKES = 4
# A suspect is a turn over which the score swings. It gets a harder look.
_MOST_SUSPECTS = 6
_SMALLEST_SWING = 0.08
_HARD_NODES_FACTOR = 6
_MOST_ALTERNATIVES = 3
# A turn is a mistake only if it gives away this much of the score.
_SMALLEST_LOSS = 0.12
_STEPS_TRIED_FOR_A_WIN = 128
_PROVER_SHARE = 0.3
_ENGINE_MEMORY_MB = 80
_PROVER_MEMORY = 16 << 20


@dataclass(frozen=True)
class Standing:
    """Player 0's expected score after some number of turns. For `unsettled`, see `Analysis`."""

    turns: int
    value: float
    proven: bool
    unsettled: bool = False


@dataclass(frozen=True)
class Mistake:
    """Turn number `turn`, from 1, and the mover's score after it and after a better one.

    It is `unsettled` if either score is.
    """

    turn: int
    player: int
    played: list[str]
    better: list[str]
    value: float
    better_value: float
    proven: bool
    unsettled: bool = False

    @property
    def loss(self) -> float:
        """How much of the score it gave away."""
        return self.better_value - self.value


class _Score(NamedTuple):
    """One player's expected score."""

    value: float
    proven: bool
    unsettled: bool = False

    def seen_by(self, player: int | None) -> "_Score":
        """Turn player 0's score into this player's, or this player's into player 0's."""
        return self._replace(value=1.0 - self.value) if player else self

    @property
    def is_win(self) -> bool:
        return self.proven and self.value == 1

    @property
    def is_loss(self) -> bool:
        return self.proven and self.value == 0


class _Searched(NamedTuple):
    """Player 0's score, and the analysis behind it unless the game is over."""

    score: _Score
    analysis: Analysis | None


class _Alternative(NamedTuple):
    """A turn that was not played, and its mover's score after it."""

    steps: list[str]
    score: _Score


def _score_if_won_by(winner: int | None) -> _Score:
    return _Score(0.5 if winner is None else 1.0 - winner, proven=True)


def _at_least(before: _Score, after: _Score) -> _Score:
    """A mover's score before its turn. It cannot be less than what the turn led to."""
    if after.is_win:
        return after
    if before.proven or before.value >= after.value:
        return before
    return after._replace(proven=False)


def decisive_turn(mistakes: list[Mistake]) -> int | None:
    """The turn that gave away the most."""
    if not mistakes:
        return None
    return max(mistakes, key=lambda mistake: (mistake.loss, mistake.turn)).turn


class Review:
    """One game's review. It searches by nodes, so it comes out the same every time."""

    def __init__(self, game: Game, budget: Budget) -> None:
        ruleset = ruleset_of(game)
        nodes = math.ceil(budget.nodes * ruleset.tuning.node_scale)
        self._ruleset = ruleset
        self._usual_budget = replace(budget, nodes=nodes)
        self._hard_budget = replace(budget, nodes=_HARD_NODES_FACTOR * nodes)
        self._engine = Engine(ruleset, memory_mb=_ENGINE_MEMORY_MB, finishes_lines=False)
        self._prover = Prover(ruleset, _PROVER_MEMORY, playouts_only_in_endings=True)
        self._game = game
        self._turns = game.turns[:-1] if turn_is_open(game) else game.turns
        self._movers = [*movers_of(game)[: len(self._turns)], game.player_to_move or 0]
        self._searched: dict[int, _Score] = {}
        """Player 0's score in each position, by that position's own search."""
        self._shown: dict[int, _Score] = {}
        """The same, corrected by what is known of the positions that follow."""
        self._hard_analyses: dict[int, Analysis | None] = {}

    def _game_at(self, position: int) -> Game:
        steps = sum(len(turn) for turn in self._turns[:position])
        return rewound(self._game, steps)

    # Searching.

    def _search(self, game: Game, budget: Budget) -> _Searched:
        if game.outcome:
            return _Searched(_score_if_won_by(game.outcome.player), analysis=None)
        found = book_analysis(game) or self._engine.think(game, budget)
        score = _Score(found.value, found.proven, found.unsettled)
        return _Searched(score.seen_by(game.player_to_move), found)

    def _search_hard(self, game: Game) -> _Searched:
        """What the engine leaves open goes to the prover too."""
        searched = self._search(game, self._hard_budget)
        if searched.analysis is None or searched.analysis.from_book or searched.score.proven:
            return searched
        node_factor = self._ruleset.tuning.proof_node_factor
        with BudgetTracker(self._hard_budget).portion(_PROVER_SHARE, node_factor) as part:
            proof = self._prover.prove(game, part)
        if proof is None:
            return searched
        analysis = replace(searched.analysis, best=proof.best)
        return _Searched(_score_if_won_by(proof.player), analysis)

    def _winning_step(self, game: Game) -> str | None:
        """A step that is proven to win, found by sequential halving of a wide choice.

        One search would spend nearly all on the first step that looks good, proof or no proof.
        """
        steps = self._engine.plausible_steps(game, _STEPS_TRIED_FOR_A_WIN, seed=0)
        values = {}
        while steps:
            nodes = max(1, self._hard_budget.nodes // len(steps))
            for step in steps:
                searched = self._search(
                    game_after(game, [step]), replace(self._hard_budget, nodes=nodes)
                )
                score = searched.score.seen_by(game.player_to_move)
                if score.is_win:
                    return step
                values[step] = score.value
            steps = sorted(steps, key=lambda step: -values[step])[: len(steps) // 2]
        return None

    def _look_harder_at(self, position: int) -> None:
        if position in self._hard_analyses:
            return
        game = self._game_at(position)
        score, analysis = self._search_hard(game)
        # In a game that can end at any time, one proof is often just before another.
        later = self._shown.get(position + 1)
        is_before_a_proof = later is not None and later.proven and self._ruleset.traits.deepens
        may_hide_a_win = is_before_a_proof and not score.proven and not is_bidding(game)
        if analysis and may_hide_a_win and (win := self._winning_step(game)):
            score = _score_if_won_by(game.player_to_move)
            analysis = replace(analysis, best=win)
        self._hard_analyses[position] = analysis
        if not self._searched[position].proven:
            self._searched[position] = score

    # Making the standings agree with each other. Each of these gives those that it changes.

    def _carry_back(self, position: int) -> Iterator[Standing]:
        """Correct each position, from this one back, by the one that follows it."""
        while position in self._searched:
            score = self._searched[position]
            if later := self._shown.get(position + 1):
                mover = self._movers[position]
                score = _at_least(score.seen_by(mover), later.seen_by(mover)).seen_by(mover)
            if self._shown.get(position) != score:
                self._shown[position] = score
                yield Standing(position, *score)
            position -= 1

    def _carry_forward(self) -> Iterator[Standing]:
        """Whatever is played from a proven loss loses too, and from a proven draw wins nothing."""
        for position in range(len(self._turns)):
            mover = self._movers[position]
            before = self._shown[position].seen_by(mover)
            after = self._shown[position + 1].seen_by(mover)
            if not before.proven or after.proven:
                continue
            if before.is_loss or after.value > before.value:
                score = _Score(before.value, proven=before.is_loss).seen_by(mover)
                self._searched[position + 1] = self._shown[position + 1] = score
                yield Standing(position + 1, *score)

    def _first_pass(self) -> Iterator[Standing]:
        """It goes from the last position back, so that each search finds the later ones' trees."""
        for position in range(len(self._turns), -1, -1):
            score = self._search(self._game_at(position), self._usual_budget).score
            self._searched[position] = score
            # If the turn that was played is proven to lose, all the others may be too.
            later = self._shown.get(position + 1)
            if later and later.seen_by(self._movers[position]).is_loss and not score.proven:
                self._look_harder_at(position)
            yield from self._carry_back(position)

    # Finding mistakes.

    def _swing(self, position: int) -> float:
        """How far apart the searches before and after a turn are, either way."""
        after = self._shown[position + 1]
        if after.proven and self._shown[position] == after:
            return 0.0
        return abs(self._searched[position].value - after.value)

    def _loss(self, position: int) -> float:
        """How much of the mover's score the turn from this position gave away."""
        mover = self._movers[position]
        before = self._shown[position].seen_by(mover)
        after = self._shown[position + 1].seen_by(mover)
        return before.value - after.value

    def _alternatives(self, position: int) -> Iterator[_Alternative]:
        """The engine's best other turns, each scored by a hard search after it."""
        analysis = self._hard_analyses[position]
        assert analysis
        mover = self._movers[position]
        not_lost = [line.steps[0] for line in analysis.lines if line.value > 0 or not line.proven]
        first_steps = list(dict.fromkeys([analysis.best, *not_lost]))
        for first_step in first_steps[:_MOST_ALTERNATIVES]:
            game = self._game_at(position)
            steps_before = len(game.steps)
            game.play(first_step)
            while game.player_to_move == mover:
                game.play(self._engine.think(game, self._usual_budget).best)
            turn = game.steps[steps_before:]
            if sorted(turn) != sorted(self._turns[position]):
                yield _Alternative(turn, self._search_hard(game).score.seen_by(mover))

    def _best_alternative(self, position: int) -> _Alternative | None:
        """The best other turn that does not lose. The position's score is then corrected by it."""
        mover = self._movers[position]
        hoped = self._searched[position].seen_by(mover)
        best = None
        for alternative in self._alternatives(position):
            is_better = best is None or alternative.score.value > best.score.value
            if is_better and not alternative.score.is_loss:
                best = alternative
            if best and best.score.value > hoped.value - _SMALLEST_SWING:
                break
        analysis = self._hard_analyses[position]
        if not (hoped.proven or (analysis and analysis.from_book)):
            # `_carry_back` raises this again if the turn that was played reaches more.
            reached = best.score if best else _Score(0.0, proven=False)
            self._searched[position] = reached._replace(proven=reached.is_win).seen_by(mover)
        return best

    def _mistake(self, position: int, better: _Alternative) -> Mistake:
        mover = self._movers[position]
        after = self._shown[position + 1].seen_by(mover)
        return Mistake(
            turn=position + 1,
            player=mover,
            played=self._turns[position],
            better=better.steps,
            value=after.value,
            better_value=better.score.value,
            proven=better.score.proven and after.proven,
            unsettled=better.score.unsettled or after.unsettled,
        )

    def findings(self) -> Iterator[Standing | Mistake]:
        """Each standing, from the last back; any that a harder look changes; then the mistakes."""
        # 1. Search every position.
        yield from self._first_pass()
        yield from self._carry_forward()

        # 2. Look harder at the turns over which the score swings most.
        unexamined = set(range(len(self._turns)))
        alternatives: dict[int, _Alternative] = {}
        for _ in range(min(_MOST_SUSPECTS, len(unexamined))):
            suspect = max(unexamined, key=lambda position: (self._swing(position), position))
            if self._swing(suspect) < _SMALLEST_SWING:
                break
            unexamined.remove(suspect)
            self._look_harder_at(suspect + 1)
            self._look_harder_at(suspect)
            yield from self._carry_back(suspect + 1)
            if self._loss(suspect) >= _SMALLEST_LOSS and (best := self._best_alternative(suspect)):
                alternatives[suspect] = best
            yield from self._carry_back(suspect)
            yield from self._carry_forward()

        # 3. Report the worst of the turns that had a clearly better alternative.
        mistakes = [self._mistake(position, better) for position, better in alternatives.items()]
        mistakes = [mistake for mistake in mistakes if mistake.loss >= _SMALLEST_LOSS]
        worst = sorted(mistakes, key=lambda mistake: -mistake.loss)[:_MOST_MISTAKES]
        yield from sorted(worst, key=lambda mistake: mistake.turn)


class Reviewed(NamedTuple):
    """A whole review: a standing for the start and for each turn, and the mistakes in order."""

    game: Game
    standings: list[Standing]
    mistakes: list[Mistake]

    def summary(self) -> dict[str, object]:
        """As plain data."""
        return {
            "game": self.game.spec,
            "steps": self.game.steps,
            "standings": [asdict(standing) for standing in self.standings],
            "mistakes": [asdict(mistake) for mistake in self.mistakes],
            "decisive_turn": decisive_turn(self.mistakes),
        }


def review_game(game: Game, nodes: int, named: Naming, listener: Callable[[int], None]) -> Reviewed:
    """Review a game to the end. The listener is told how many positions have a standing."""
    budget = Budget(nodes=whole_number(named("nodes"), nodes, 1, MAX_NODES // 1000))
    standings: dict[int, Standing] = {}
    mistakes = []
    for found in Review(game, budget).findings():
        if isinstance(found, Mistake):
            mistakes.append(found)
        else:
            standings[found.turns] = found
        listener(len(standings))
    return Reviewed(game, [standings[turns] for turns in sorted(standings)], mistakes)
