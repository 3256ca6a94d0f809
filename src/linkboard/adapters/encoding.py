"""A game as numbers: an index for each step, and planes for each position."""

import numbers

import numpy as np

from linkboard.adapters import tensors
from linkboard.catalog import fixed_spec
from linkboard.compiled.contract import StepList
from linkboard.compiled.structs import Array, uninitialized
from linkboard.core.errors import IllegalMove, quoted
from linkboard.game.game import Game, ruleset_of, states_of

HIGHEST_VALUE = 127


def _actions_by_code(codes: Array) -> Array:
    """The smallest table in which no two codes share their low bits."""
    size = 8
    while len(set(codes % size)) < len(codes):
        size *= 2
    table = np.zeros(size, np.int16)
    table[codes % size] = np.arange(len(codes))
    return table


class Encoding:
    """One spec's actions and observations. A board without bounds or left to chance is fixed."""

    def __init__(self, spec: str) -> None:
        self.start = Game(fixed_spec(spec))
        ruleset = ruleset_of(self.start)
        self.steps = (*ruleset.cell_codes(), *ruleset.words)
        self._actions = {step: action for action, step in enumerate(self.steps)}
        places = np.array(list(ruleset.plane_places.values()))
        columns, rows = (places - places.min(axis=0)).T
        planes = len(tensors.PLANES) + ruleset.own_planes
        self.shape = (planes, int(rows.max()) + 1, int(columns.max()) + 1)
        self._squares = dict(zip(ruleset.plane_places, rows * self.shape[2] + columns, strict=True))
        board = np.zeros(self.shape[1] * self.shape[2], np.int8)
        for cell, square in self._squares.items():
            board[square] = ruleset.board.numbers.get(cell, 1)
        codes = np.array([ruleset.code_of(step) for step in self.steps])
        cells = (ruleset.cell_of(step) or "" for step in self.steps)
        squares = np.array([self._squares.get(cell, tensors.NO_SQUARE) for cell in cells])
        self.tables = tensors.Tables(codes, squares, _actions_by_code(codes), board)
        self.longest_game = ruleset.step_limit or 2 * len(self._squares) + 4

    def step_of(self, action: object) -> str:
        """The step that an action stands for."""
        if isinstance(action, np.ndarray) and action.shape == ():
            action = action.item()
        if not isinstance(action, numbers.Integral) or not 0 <= int(action) < len(self.steps):
            last = len(self.steps) - 1
            raise IllegalMove(f"an action is a whole number from 0 to {last}, not {quoted(action)}")
        return self.steps[int(action)]

    def legal_actions(self, game: Game) -> list[int]:
        """In ascending order."""
        return sorted(map(self._actions.__getitem__, game.legal_moves()))

    def observe(self, game: Game, player: int) -> Array:
        """The planes that a player sees."""
        planes = np.empty((self.shape[0], len(self.tables.board)), np.int8)
        tensors.observe(states_of(game), self.tables, uninitialized(StepList), player, planes)
        return planes.reshape(self.shape)


def returns_of(game: Game) -> list[float]:
    """1 for the player who has won and −1 for the other, or else 0 for both."""
    winner = game.outcome and game.outcome.player
    return [0.0 if winner is None else 1.0 if player == winner else -1.0 for player in (0, 1)]
