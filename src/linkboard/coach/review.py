"""Going over a game: how it stood after each turn, and the few mistakes that decided it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from linkboard.core.limits import Naming, whole_number
from linkboard.engine.bidding import is_bidding
from linkboard.engine.compiling import compile_engine
from linkboard.engine.engine import Engine
from linkboard.engine.findings import Analysis
from linkboard.game.game import Game, movers_of, ruleset_of, turn_is_open
from linkboard.game.navigation import rewound
from linkboard.search.budget import MAX_NODES, Budget, BudgetTracker
from linkboard.solver.prover import Prover

_MOST_MISTAKES, _SUSPECTS, _ALTERNATIVES = 4, 6, 3
_SMALLEST_SWING, _SMALLEST_LOSS = 0.08, 0.12
_HARDER = 6
"""How many times the nodes go to a position at which the score turns."""
_WIDE_CHOICE, _SOLVER_SHARE = 128, 0.3
_MEMORY_MB, _SOLVER_MEMORY = 80, 16 << 20


@dataclass(frozen=True)
class Standing:
    """Player 0's expected score after some number of turns."""

    turns: int
    value: float
    proven: bool


@dataclass(frozen=True)
class Mistake:
    """Turn number `turn`, from 1, and the mover's score after it and after a better one."""

    turn: int
    player: int
    played: list[str]
    better: list[str]
    value: float
    better_value: float
    proven: bool


class _Score(NamedTuple):
    """One player's expected score."""

    value: float
    proven: bool

    def seen_by(self, player: int | None) -> "_Score":
        """Turn player 0's score into another's, or back."""
        return _Score(1.0 - self.value if player else self.value, self.proven)

    @property
    def is_loss(self) -> bool:
        return self.proven and self.value == 0


def _score_of(winner: int | None) -> _Score:
    return _Score(0.5 if winner is None else 1.0 - winner, True)


def _at_least(own: _Score, reached: _Score) -> _Score:
    """A mover's score, given one that it can reach. It never gains by its own turn."""
    if reached.proven and reached.value == 1:
        return reached
    return own if own.proven or own.value >= reached.value else _Score(reached.value, False)


def decisive_turn(mistakes: list[Mistake]) -> int | None:
    """The turn that gave away the most."""
    worst = max(
        mistakes, key=lambda slip: (slip.better_value - slip.value, slip.turn), default=None
    )
    return worst.turn if worst else None


class Review:
    """One game's review. It searches by nodes, so it comes out the same every time."""

    def __init__(self, game: Game, budget: Budget) -> None:
        self._ruleset = ruleset = ruleset_of(game)
        nodes = math.ceil(budget.nodes * ruleset.tuning.node_scale)
        self._usual, self._hard = (replace(budget, nodes=n) for n in (nodes, _HARDER * nodes))
        self._engine = Engine(ruleset, memory_mb=_MEMORY_MB, finishes_lines=False)
        self._prover = Prover(ruleset, _SOLVER_MEMORY, even_nodes=True)
        self._game, self._turns = game, game.turns[: -1 if turn_is_open(game) else None]
        self._movers = [*movers_of(game)[: len(self._turns)], game.player_to_move or 0]
        # By the number of turns: player 0's score as searched, as shown, and the hard searches.
        self._searched: dict[int, _Score] = {}
        self._shown: dict[int, _Score] = {}
        self._hard_searches: dict[int, Analysis | None] = {}

    def _after(self, turns: int) -> Game:
        return rewound(self._game, sum(map(len, self._turns[:turns])))

    def _judge(self, game: Game, budget: Budget) -> tuple[_Score, Analysis | None]:
        """Player 0's score. What a hard search leaves open goes to the solver too."""
        if game.outcome:
            return _score_of(game.outcome.player), None
        found = self._engine.think(game, budget)
        if budget is self._hard and not found.proven:
            share = _SOLVER_SHARE, self._ruleset.tuning.proof_node_factor
            with BudgetTracker(budget).portion(*share) as part:
                if proof := self._prover.prove(game, part):
                    return _score_of(proof.player), replace(found, best=proof.best)
        return _Score(found.value, found.proven).seen_by(game.player_to_move), found

    def _forced_win(self, game: Game) -> str | None:
        """A step that is proven to win, by halving a wide choice of them again and again.

        One search would spend nearly all on the first step that looks good, proof or no proof.
        """
        mover, values = game.player_to_move, {}
        steps = self._engine.plausible_steps(game, _WIDE_CHOICE, 0)
        while steps:
            budget = replace(self._hard, nodes=max(1, self._hard.nodes // len(steps)))
            for step in steps:
                after = game.copy()
                after.play(step)
                values[step], proven = self._judge(after, budget)[0].seen_by(mover)
                if proven and values[step] == 1:
                    return step
            steps = sorted(steps, key=lambda step: -values[step])[: len(steps) // 2]
        return None

    def _think_harder(self, turns: int) -> None:
        if turns in self._hard_searches:
            return
        game, later = self._after(turns), self._shown.get(turns + 1)
        score, found = self._judge(game, self._hard)
        # In a game that can end at any time, one proof is often just before another.
        is_near = later and later.proven and self._ruleset.traits.deepens and not is_bidding(game)
        if found and is_near and not score.proven and (win := self._forced_win(game)):
            score, found = _score_of(game.player_to_move), replace(found, best=win)
        self._hard_searches[turns] = found
        if not self._searched[turns].proven:
            self._searched[turns] = score

    def _carry_back(self, turns: int) -> Iterator[Standing]:
        """Each standing from this one back that what follows it has changed."""
        while turns in self._searched:
            score, mover = self._searched[turns], self._movers[turns]
            if later := self._shown.get(turns + 1):
                score = _at_least(score.seen_by(mover), later.seen_by(mover)).seen_by(mover)
            if self._shown.get(turns) != score:
                self._shown[turns] = score
                yield Standing(turns, *score)
            turns -= 1

    def _carry_forward(self) -> Iterator[Standing]:
        """Whatever is played from a proven loss loses too, and from a proven draw wins nothing."""
        for turns in range(len(self._turns)):
            mover = self._movers[turns]
            before, after = (self._shown[at].seen_by(mover) for at in (turns, turns + 1))
            if (
                before.proven
                and not after.proven
                and (before.is_loss or after.value > before.value)
            ):
                score = _Score(before.value, before.is_loss).seen_by(mover)
                self._searched[turns + 1] = self._shown[turns + 1] = score
                yield Standing(turns + 1, *score)

    def _first_look(self) -> Iterator[Standing]:
        """From the last turn back, so that each search finds the later ones in its tree."""
        for turns in range(len(self._turns), -1, -1):
            self._searched[turns] = self._judge(self._after(turns), self._usual)[0]
            mover, later = self._movers[turns], self._shown.get(turns + 1)
            # If the turn that was played is proven to lose, so may all the others be.
            if later and later.seen_by(mover).is_loss and not self._searched[turns].proven:
                self._think_harder(turns)
            yield from self._carry_back(turns)

    def _swing(self, turns: int) -> float:
        """How far apart the searches before and after a turn are, either way."""
        before, after = self._searched[turns], self._shown[turns + 1]
        return (
            0.0 if self._shown[turns] == after and after.proven else abs(before.value - after.value)
        )

    def _alternatives(self, turns: int) -> Iterator[tuple[list[str], _Score]]:
        """The engine's best other turns, each with its mover's score once it has been tested."""
        found, mover = self._hard_searches[turns], self._movers[turns]
        assert found
        open_lines = (line for line in found.lines if line.value > 0 or not line.proven)
        firsts = dict.fromkeys([found.best, *(line.steps[0] for line in open_lines)])
        for first in list(firsts)[:_ALTERNATIVES]:
            game = self._after(turns)
            start = len(game.steps)
            game.play(first)
            while game.player_to_move == mover:
                game.play(self._engine.think(game, self._usual).best)
            if sorted(game.steps[start:]) != sorted(self._turns[turns]):
                yield game.steps[start:], self._judge(game, self._hard)[0].seen_by(mover)

    def _find_better(self, turns: int) -> tuple[list[str], _Score] | None:
        """The best other turn. The position is then worth what that or the played one reaches."""
        mover, best = self._movers[turns], None
        hoped = self._searched[turns].seen_by(mover)
        for steps, score in self._alternatives(turns):
            if not score.is_loss and (best is None or score.value > best[1].value):
                best = steps, score
            if best and best[1].value > hoped.value - _SMALLEST_SWING:
                break
        reached = best[1] if best else _Score(0.0, False)
        if not hoped.proven:
            is_won = reached.proven and reached.value == 1
            self._searched[turns] = _Score(reached.value, is_won).seen_by(mover)
        return best

    def _mistake(self, turns: int, steps: list[str], better: _Score) -> Mistake | None:
        mover = self._movers[turns]
        after = self._shown[turns + 1].seen_by(mover)
        if better.value - after.value < _SMALLEST_LOSS:
            return None
        proven = better.proven and after.proven
        return Mistake(
            turns + 1, mover, self._turns[turns], steps, after.value, better.value, proven
        )

    def _loss(self, turns: int) -> float:
        before, after = (self._shown[at].seen_by(self._movers[turns]) for at in (turns, turns + 1))
        return before.value - after.value

    def findings(self) -> Iterator[Standing | Mistake]:
        """Each standing, from the last back; any that a harder look changes; then the mistakes."""
        yield from self._first_look()
        yield from self._carry_forward()
        unexamined, betters = set(range(len(self._turns))), {}
        for _ in range(min(_SUSPECTS, len(unexamined))):
            turns = max(unexamined, key=lambda at: (self._swing(at), at))
            if self._swing(turns) < _SMALLEST_SWING:
                break
            unexamined.remove(turns)
            self._think_harder(turns + 1)
            self._think_harder(turns)
            yield from self._carry_back(turns + 1)
            if self._loss(turns) >= _SMALLEST_LOSS and (better := self._find_better(turns)):
                betters[turns] = better
            yield from self._carry_back(turns)
            yield from self._carry_forward()
        found = filter(None, (self._mistake(turns, *better) for turns, better in betters.items()))
        worst = sorted(found, key=lambda slip: slip.value - slip.better_value)
        yield from sorted(worst[:_MOST_MISTAKES], key=lambda slip: slip.turn)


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
            "standings": list(map(asdict, self.standings)),
            "mistakes": list(map(asdict, self.mistakes)),
            "decisive_turn": decisive_turn(self.mistakes),
        }


def review_game(game: Game, nodes: int, named: Naming, listener: Callable[[int], None]) -> Reviewed:
    """Review a game to the end. The listener is told how many positions have a standing."""
    budget = Budget(nodes=whole_number(named("nodes"), nodes, 1, MAX_NODES // 1000))
    compile_engine(game)
    standings, mistakes = {}, []
    for found in Review(game, budget).findings():
        if isinstance(found, Mistake):
            mistakes.append(found)
        else:
            standings[found.turns] = found
        listener(len(standings))
    return Reviewed(game, [standings[turns] for turns in sorted(standings)], mistakes)
