"""Finds two positions of a designer's game that look the same and play differently.

That happens when the rules remember something that neither `marks` nor `note` shows. Random games
hardly ever meet twice, so such pairs are made on purpose, in two ways.
"""

import itertools
import random
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from linkboard.game.game import Game, position_record_of, ruleset_of, turn_is_open, view_of
from linkboard.game.navigation import rewound

_POSITIONS = 40
_BRANCHING_POSITIONS = 6
_BRANCHES = 30
_BRANCH_STEPS = 4
_FAVOURED_STEPS = 4
_MOST_PAIRS = 30
_GAMES_A_PAIR = 3
_TURNS_OF_THE_PIE = 2
_ENDINGS_BY_HISTORY = ("limit", "length", "repetition")


class Lookalikes(NamedTuple):
    """Two positions that look the same, and the steps after which they are seen to differ."""

    one: Game
    other: Game
    then: list[str]


def _memory_of(game: Game) -> int:
    return int(position_record_of(game).memory_key)


def _look_of(game: Game) -> Hashable:
    """What a player sees. Of the past, that is only an unfinished turn, and a word just said."""
    ruleset = ruleset_of(game)
    view = view_of(game)
    words = tuple(step for step in view.last_turn if step in ruleset.notation.words)
    view = replace(view, last=view.last if view.open_turn else (), last_turn=view.open_turn)
    scene = ruleset.picture.draw(view)
    return frozenset(scene.shapes), tuple(scene.actions), scene.note, tuple(view.open_turn), words


def _as_setup(game: Game) -> Game:
    view = view_of(game)
    setup = {color: view.cells_of(color) for color in game.colors}
    return Game(game.spec, setup=setup, to_move=game.to_move)


def _beside_setups(positions: Sequence[Game]) -> Iterator[tuple[Game, Game]]:
    """Each position, and a setup of its stones, which has forgotten everything.

    Rules that only count the turns never forget in play, and a player needs no help to see that
    the game has begun. So they are let off.
    """
    pairs = [(game, _as_setup(game)) for game in positions if not turn_is_open(game)]
    if any(_memory_of(game) == _memory_of(setup) for game, setup in pairs):
        yield from (pair for pair in pairs if pair[1].outcome is None)


def _transpositions(start: Game, chance: random.Random) -> Iterator[tuple[Game, Game]]:
    """Pairs that reach the same stones from one position, by sharing a few steps in any order."""
    legal = start.legal_moves()
    favoured = set(chance.sample(legal, min(_FAVOURED_STEPS, len(legal))))
    reached: dict[Hashable, Game] = {}
    for _ in range(_BRANCHES):
        game = start.copy()
        for _ in range(_BRANCH_STEPS):
            legal = game.legal_moves()
            game = game.copy()
            game.play(chance.choice([step for step in legal if step in favoured] or legal))
            if game.outcome:
                break
            yield reached.setdefault((frozenset(game.stones.items()), game.to_move), game), game


def _steps_that_part(one: Game, other: Game, chance: random.Random) -> list[str] | None:
    """Play one random game from both positions, and return its steps if they come to differ."""
    games = one.copy(), other.copy()
    steps: list[str] = []
    while not any(game.outcome and game.outcome.reason in _ENDINGS_BY_HISTORY for game in games):
        first, second = (
            (game.legal_moves(), game.to_move, game.outcome and game.outcome.winner)
            for game in games
        )
        if first != second or games[0].stones != games[1].stones:
            return steps
        if games[0].outcome:
            break
        steps.append(chance.choice(games[0].legal_moves()))
        for game in games:
            game.play(steps[-1])
    return None


def _positions_in(games: Sequence[Game]) -> list[Game]:
    """Unfinished positions from all through the games, once the pie rule's moment has passed."""
    places = []
    for game in games:
        first = sum(len(turn) for turn in game.turns[:_TURNS_OF_THE_PIE])
        places += [(game, length) for length in range(first, len(game.steps))]
    stride = max(1, len(places) // _POSITIONS)
    return [rewound(game, length) for game, length in places[::stride]]


def lookalikes_in(games: Sequence[Game]) -> Lookalikes | None:
    """Search near the positions of some finished games."""
    if not ruleset_of(games[0]).own_planes:
        # The rules remember nothing.
        return None
    chance = random.Random(0)
    positions = _positions_in(games)
    starts = positions[:: max(1, len(positions) // _BRANCHING_POSITIONS)]
    # Positions that were both played make the clearer example, so they come first.
    for pairs in (*(_transpositions(start, chance) for start in starts), _beside_setups(positions)):
        unlike = (pair for pair in pairs if _memory_of(pair[0]) != _memory_of(pair[1]))
        for one, other in itertools.islice(unlike, _MOST_PAIRS):
            if _look_of(one) != _look_of(other):
                continue
            for _ in range(_GAMES_A_PAIR):
                then = _steps_that_part(one, other, chance)
                if then is not None:
                    return Lookalikes(one, other, then)
    return None
