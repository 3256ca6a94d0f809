"""A game as numbers: an index for each step, and planes for each position."""

import functools
import numbers
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkboard.boards.geometry import Permutation
from linkboard.catalog import fixed_spec, ruleset_for
from linkboard.catalog.ruleset import Ruleset
from linkboard.catalog.symmetry import pairs_of
from linkboard.core.errors import IllegalMove, quoted
from linkboard.game import tensors
from linkboard.native.rule_hooks import State, StepList
from linkboard.native.structs import Array, Records, allocate

LOWEST_VALUE, HIGHEST_VALUE = -128, 127


class Symmetry(NamedTuple):
    """A way to turn or mirror the board under which the game plays alike, as two permutations.

    Index a mask or a policy by `actions`, and a flattened plane by `squares`, to turn them alike.
    """

    actions: NDArray[np.intp]
    squares: NDArray[np.intp]

    def apply(self, observations: NDArray[np.int8]) -> NDArray[np.int8]:
        """An observation, or a batch of them, as it is after the turn."""
        flat = observations.reshape(*observations.shape[:-2], len(self.squares))
        return flat[..., self.squares].reshape(observations.shape)


def _actions_by_code(codes: Array) -> Array:
    """The smallest table in which no two codes share their low bits."""
    size = 8
    while len(set(codes % size)) < len(codes):
        size *= 2
    table = np.zeros(size, np.int16)
    table[codes % size] = np.arange(len(codes))
    return table


class Encoding:
    """The actions and observations of rules whose board is fixed."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset, self.steps = (
            ruleset,
            (*ruleset.notation.cell_codes(), *ruleset.notation.words),
        )
        self.actions = {step: action for action, step in enumerate(self.steps)}
        places = np.array(list(ruleset.plane_places.values()))
        columns, rows = (places - places.min(axis=0)).T.tolist()
        self.coordinates: Mapping[str, tuple[int, int]] = MappingProxyType(
            dict(zip(ruleset.plane_places, zip(rows, columns, strict=True), strict=True))
        )
        self.planes = len(tensors.PLANES) + ruleset.own_planes
        self._height, self._width = max(rows) + 1, max(columns) + 1
        self._squares = {cell: y * self._width + x for cell, (y, x) in self.coordinates.items()}
        board = np.zeros(self._height * self._width, np.int8)
        for cell, square in self._squares.items():
            board[square] = ruleset.board.numbers.get(cell, 1)
        codes = np.array([ruleset.notation.code_of(step) for step in self.steps])
        cells = (ruleset.notation.cell_of(step) or "" for step in self.steps)
        squares = np.array([self._squares.get(cell, tensors.NO_SQUARE) for cell in cells])
        self.tables = tensors.Tables(codes, squares, _actions_by_code(codes), board)
        self.longest_game = ruleset.step_limit or 2 * len(self._squares) + 4

    def shape(self, player_plane: bool) -> tuple[int, int, int]:
        """An observation's planes, rows and columns."""
        return self.planes + bool(player_plane), self._height, self._width

    def step_of(self, action: object) -> str:
        """The step that an action stands for."""
        if isinstance(action, np.ndarray) and action.shape == ():
            action = action.item()
        if not isinstance(action, numbers.Integral) or not 0 <= int(action) < len(self.steps):
            last = len(self.steps) - 1
            raise IllegalMove(f"an action is a whole number from 0 to {last}, not {quoted(action)}")
        return self.steps[int(action)]

    def mask_of(self, codes: Array) -> NDArray[np.bool_]:
        """True for the steps with these codes."""
        mask, by_code = np.zeros(len(self.steps), bool), self.tables.actions
        mask[by_code[codes & (len(by_code) - 1)]] = True
        return mask

    def observe(
        self, states: Records[State], lists: Records[StepList], player: int, player_plane: bool
    ) -> NDArray[np.int8]:
        """The planes that a player sees."""
        shape = self.shape(player_plane)
        planes = np.empty((shape[0], len(self.tables.board)), np.int8)
        tensors.observe(states, self.tables, lists, player, self.planes, planes)
        return planes.reshape(shape)

    def _symmetry(self, image: Permutation) -> Symmetry:
        actions = np.array(
            [self.actions[self.ruleset.notation.turned(image, step)] for step in self.steps]
        )
        squares = np.arange(len(self.tables.board))
        squares[list(self._squares.values())] = [self._squares[image[at]] for at in self._squares]
        # Every game with this spec shares them.
        actions.flags.writeable = squares.flags.writeable = False
        return Symmetry(actions, squares)

    def _turns_every_plane(self, images: Sequence[Permutation]) -> bool:
        """If the rules remember a cell as a number, no turn of the planes gives the turned game."""
        lists = allocate(StepList)
        symmetries = {id(image): self._symmetry(image) for image in images}
        for pair in pairs_of(self.ruleset, images):
            planes = self.observe(pair.game, lists, 0, player_plane=False)
            turned = self.observe(pair.turned, lists, 0, player_plane=False)
            if not np.array_equal(planes, symmetries[id(pair.image)].apply(turned)):
                return False
        return True

    @functools.cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """The first leaves the board as it is."""
        identity = {cell: cell for cell in self._squares}
        others = [image for image in self.ruleset.symmetry.trusted_symmetries if image != identity]
        if self.ruleset.own_planes and not self._turns_every_plane(others):
            others = []
        # On a very small board, two turns can move the cells alike.
        distinct = {tuple(image[cell] for cell in identity): image for image in others}
        return tuple(map(self._symmetry, [identity, *distinct.values()]))


@functools.lru_cache(maxsize=64)
def encoding_of(ruleset: Ruleset) -> Encoding:
    """That of these rules. If they have no bounds, it is that of the environments' board."""
    fixed = fixed_spec(ruleset.spec)
    return Encoding(ruleset) if fixed == ruleset.spec else encoding_of(ruleset_for(fixed))
