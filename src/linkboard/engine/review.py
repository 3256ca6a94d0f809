"""Going over a game: how it stood after each turn, and the few mistakes that decided it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from linkboard.engine.analysis import Engine
from linkboard.engine.budget import Budget
from linkboard.engine.findings import Analysis
from linkboard.game.game import Game, rewound, ruleset_of, turn_is_open

_MOST_MISTAKES, _SUSPECTS = 4, 8
_SMALLEST_LOSS = 0.12
_MEMORY_MB = 96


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


def _for(player: int | None, value: float) -> float:
    """Turn player 0's score into another's, or back."""
    return 1.0 - value if player else value


class Review:
    """One game's review. It searches by nodes, so it comes out the same every time."""

    def __init__(self, game: Game, budget: Budget) -> None:
        ruleset = ruleset_of(game)
        self._budget = replace(budget, nodes=math.ceil(budget.nodes * ruleset.tuning.node_scale))
        self._engine = Engine(ruleset, memory_mb=_MEMORY_MB)
        self._game, self._turns = game, game.turns[: -1 if turn_is_open(game) else None]
        self._first_choices: dict[int, str] = {}

    def _think(self, game: Game) -> Analysis:
        return self._engine.think(game, self._budget)

    def _after(self, turns: int) -> Game:
        return rewound(self._game, sum(map(len, self._turns[:turns])))

    def _standing(self, game: Game, turns: int) -> Standing:
        if game.outcome:
            winner = game.outcome.player
            return Standing(turns, 0.5 if winner is None else _for(winner, 1.0), True)
        found = self._think(game)
        self._first_choices.setdefault(turns, found.best)
        return Standing(turns, _for(game.player_to_move, found.value), found.proven)

    def _check(self, before: Standing, after: Standing) -> Mistake | None:
        """Play the engine's own turn instead, and judge what it leads to by the same search."""
        game, played = self._after(before.turns), self._turns[before.turns]
        player, start = game.player_to_move or 0, len(game.steps)
        game.play(self._first_choices[before.turns])
        while game.player_to_move == player:
            game.play(self._think(game).best)
        if sorted(game.steps[start:]) == sorted(played):
            return None
        better = (
            replace(before, turns=after.turns)
            if before.proven
            else self._standing(game, after.turns)
        )
        values = _for(player, after.value), _for(player, better.value)
        if values[1] - values[0] < _SMALLEST_LOSS:
            return None
        return Mistake(
            after.turns, player, played, game.steps[start:], *values, better.proven and after.proven
        )

    def findings(self) -> Iterator[Standing | Mistake]:
        """Every standing, from the last back so that proofs carry, and then the mistakes."""
        standings: list[Standing] = []
        losses: dict[int, float] = {}
        for turns in range(len(self._turns), -1, -1):
            game = self._after(turns)
            standing = self._standing(game, turns)
            if (
                standings
                and standings[0].proven
                and _for(game.player_to_move, standings[0].value) == 1
            ):
                standing = replace(standings[0], turns=turns)
                self._first_choices[turns] = self._turns[turns][0]
            if standings:
                losses[turns] = _for(game.player_to_move, standing.value) - _for(
                    game.player_to_move, standings[0].value
                )
            standings.insert(0, standing)
            yield standing
        suspects = sorted(losses, key=lambda turns: -losses[turns])[:_SUSPECTS]
        checked = (
            self._check(*standings[at : at + 2]) for at in suspects if losses[at] >= _SMALLEST_LOSS
        )
        worst = sorted(filter(None, checked), key=lambda slip: slip.value - slip.better_value)
        yield from sorted(worst[:_MOST_MISTAKES], key=lambda slip: slip.turn)
