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

# The range of an entry in an observation, which is one signed byte.
LOWEST_VALUE = -128
HIGHEST_VALUE = 127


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


def _actions_by_low_bits(codes: Array) -> Array:
    """A table that gives each step's action from the low bits of its code.

    Codes can be negative or huge, so they cannot index a table whole. Its size is the least power
    of two at which no two codes collide.
    """
    size = 8
    while len(set(codes % size)) < len(codes):
        size *= 2
    table = np.zeros(size, np.int32)
    table[codes % size] = np.arange(len(codes))
    return table


def _coordinates_of(places: Mapping[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
    """Each cell's row and column, counted from 0. The `places` have the column first."""
    left = min(column for column, _ in places.values())
    top = min(row for _, row in places.values())
    return {cell: (row - top, column - left) for cell, (column, row) in places.items()}


class Encoding:
    """The actions and observations of a ruleset whose board is fixed.

    An action is the index of a step in `steps`. A square is a cell's index in a flattened plane.
    """

    def __init__(self, ruleset: Ruleset) -> None:
        notation = ruleset.notation
        self.ruleset = ruleset
        self.steps = (*notation.cell_codes(), *notation.words)
        self.actions = {step: action for action, step in enumerate(self.steps)}
        self.planes = len(tensors.PLANES) + ruleset.own_planes
        self.coordinates = MappingProxyType(_coordinates_of(ruleset.board.places))
        self._height = 1 + max(row for row, _ in self.coordinates.values())
        self._width = 1 + max(column for _, column in self.coordinates.values())
        self._squares = {
            cell: row * self._width + column for cell, (row, column) in self.coordinates.items()
        }
        self.tables = self._tables()
        # A game with no limit has at most a stone and an `end` for each cell, and a few more words.
        self.longest_game = ruleset.step_limit or 2 * len(self._squares) + 4

    def _tables(self) -> tensors.Tables:
        notation = self.ruleset.notation
        codes = np.array([notation.code_of(step) for step in self.steps])
        cells = map(notation.cell_of, self.steps)
        squares = [self._squares[cell] if cell else tensors.NO_SQUARE for cell in cells]
        board = np.zeros(self._height * self._width, np.int8)
        for cell, square in self._squares.items():
            board[square] = self.ruleset.observed_value(cell)
        return tensors.Tables(codes, np.array(squares), _actions_by_low_bits(codes), board)

    def shape(self, player_plane: bool) -> tuple[int, int, int]:
        """An observation's planes, rows and columns."""
        planes = self.planes + 1 if player_plane else self.planes
        return planes, self._height, self._width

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
        actions = self.tables.actions
        low_bits = codes & (len(actions) - 1)
        mask = np.zeros(len(self.steps), bool)
        mask[actions[low_bits]] = True
        return mask

    def observe(
        self, states: Records[State], lists: Records[StepList], player: int, *, player_plane: bool
    ) -> NDArray[np.int8]:
        """The planes that a player sees."""
        count, height, width = self.shape(player_plane)
        planes = np.empty((count, height * width), np.int8)
        tensors.observe(states, self.tables, lists, player, self.planes, planes)
        return planes.reshape(count, height, width)

    def _symmetry(self, image: Permutation) -> Symmetry:
        turned = (self.ruleset.notation.turned(image, step) for step in self.steps)
        actions = np.array([self.actions[step] for step in turned])
        squares = np.arange(len(self.tables.board))
        for cell, square in self._squares.items():
            squares[square] = self._squares[image[cell]]
        # Every game with this spec shares the two arrays.
        actions.flags.writeable = False
        squares.flags.writeable = False
        return Symmetry(actions, squares)

    def _turns_every_plane(self, images: Sequence[Permutation]) -> bool:
        """Whether turning an observation gives the observation of the turned game.

        It does not if a designer's rules remember a cell, since a plane holds that as a number.
        """
        lists = allocate(StepList)
        symmetries = {id(image): self._symmetry(image) for image in images}
        for pair in pairs_of(self.ruleset, images):
            planes = self.observe(pair.states, lists, player=0, player_plane=False)
            turned = self.observe(pair.turned_states, lists, player=0, player_plane=False)
            if not np.array_equal(planes, symmetries[id(pair.image)].apply(turned)):
                return False
        return True

    @functools.cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """The game's distinct symmetries, of which the first leaves the board as it is."""
        identity = {cell: cell for cell in self._squares}
        others = [image for image in self.ruleset.symmetry.trusted_symmetries if image != identity]
        if self.ruleset.own_planes and not self._turns_every_plane(others):
            others = []
        # On a very small board, two turns can move the cells alike.
        distinct = {tuple(image[cell] for cell in identity): image for image in others}
        return tuple(map(self._symmetry, [identity, *distinct.values()]))


@functools.lru_cache(maxsize=64)
def encoding_of(ruleset: Ruleset) -> Encoding:
    """A ruleset's encoding. A game with no bounds gets that of the same game on a fixed board."""
    fixed = fixed_spec(ruleset.spec)
    return Encoding(ruleset) if fixed == ruleset.spec else encoding_of(ruleset_for(fixed))
