"""The learning environments. `BatchEnv` steps thousands of games in one compiled call.

PettingZoo and OpenSpiel are extras, so their adapters are imported only when they are asked for.
"""

import itertools
import threading
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from linkboard.catalog import fixed_spec
from linkboard.core.errors import BadSpec, IllegalMove, LinkboardError, quoted
from linkboard.core.extras import require
from linkboard.core.limits import whole_number
from linkboard.game import tensors
from linkboard.game.encoding import encoding_of
from linkboard.game.game import (
    Game,
    live_states_of,
    on_a_fixed_board,
    ruleset_of,
    snapshot_of,
)
from linkboard.native.rule_hooks import StepList
from linkboard.native.structs import Array, allocate, as_array, dtype_of

MAX_GAMES = 1 << 20
_MOST_BYTES = 4 << 30
# A rough allowance for a game's observations and masks.
_BYTES_PER_SQUARE = 16
_BYTES_PER_ACTION = 2


class Batch(NamedTuple):
    """Arrays with a row for each game. `observations` is what the player in `players` sees.

    Where `done` is set, a game has just ended and `rewards` has its two players' results. The other
    arrays then show the start of a new game.
    """

    observations: NDArray[np.int8]
    masks: NDArray[np.bool_]
    players: NDArray[np.int8]
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]


class BatchEnv:
    """`count` games of one spec. A game that ends starts again at once.

    `steps` names each action, and `spec` is the complete spec. No chance is involved. With
    `player_plane`, an observation has a last plane that holds its observer's number.
    """

    def __init__(self, spec: str, count: int, *, player_plane: bool = False) -> None:
        start = Game(fixed_spec(spec))
        ruleset = ruleset_of(start)
        self._encoding = encoding_of(ruleset)
        self.spec = ruleset.spec
        self.steps = self._encoding.steps
        self.count = whole_number("count", count, 1, MAX_GAMES)
        self._shape = self._encoding.shape(player_plane=player_plane)
        self._square_count = len(self._encoding.tables.board)
        stored_type = ruleset.state_type if ruleset.has_history else ruleset.position_type
        self._position_dtype = dtype_of(stored_type)
        bytes_per_game = self._position_dtype.itemsize + _BYTES_PER_SQUARE * self._square_count
        bytes_per_game += _BYTES_PER_ACTION * len(self.steps)
        most_games = _MOST_BYTES // bytes_per_game
        if self.count > most_games:
            raise LinkboardError(f"at most {most_games:,} of these games fit in 4 GB")

        # Each game is stored as a bare position, and is copied into this one state for its step.
        self._states = ruleset.empty_board()
        self._step_lists = allocate(StepList)
        # A state begins with its position.
        empty_bytes = as_array(self._states).tobytes()[: self._position_dtype.itemsize]
        self._empty_position: Any = np.frombuffer(bytearray(empty_bytes), self._position_dtype)
        self._start = self._stored([start])
        self._games = tensors.Games(
            positions=allocate(stored_type, self.count),
            stones=self._start.stones.repeat(self.count, axis=0),
        )
        self._masks: NDArray[np.bool_] | None = None
        """The legal actions, or None after a step in which a designer's rules failed half way."""
        # Compiled code lets go of the GIL, and two threads in it would corrupt the games.
        self._lock = threading.Lock()
        self.reset()

    def _stored(self, games: list[Game]) -> tensors.Games:
        """Games in the form that the compiled code takes, which `tensors.Games` describes."""
        ruleset = self._encoding.ruleset
        size = self._position_dtype.itemsize
        states = (as_array(live_states_of(game)).view(np.uint8) for game in games)
        position_bytes = bytearray().join(state[:size].data for state in states)
        positions: Any = np.frombuffer(position_bytes, self._position_dtype)
        if ruleset.position_is_whole:
            return tensors.Games(positions, stones=np.empty((len(games), 0), np.int16))
        stones = np.full((len(games), len(ruleset.board.cells) + 1), tensors.NO_STONE, np.int16)
        for row, game in zip(stones, games, strict=True):
            codes = [
                2 * self._encoding.actions[cell] + game.colors.index(color)
                for cell, color in game.stones.items()
            ]
            row[: len(codes)] = codes
        return tensors.Games(positions, stones)

    def _advance(self, actions: Array) -> Batch:
        """Play an action that is known to be legal in each game. With no actions, only observe."""
        count = self.count
        plane_count, _rows, _columns = self._shape
        results = tensors.Results(
            observations=np.empty((count, plane_count, self._square_count), np.int8),
            masks=np.zeros((count, len(self.steps)), bool),
            players=np.empty(count, np.int8),
            rewards=np.zeros((count, 2), np.float32),
            done=np.zeros(count, bool),
        )
        self._masks = None
        tensors.step_all(
            self._states,
            self._empty_position,
            self._step_lists,
            self._encoding.tables,
            self._start,
            self._games,
            actions,
            self._encoding.planes,
            results,
        )
        self._masks = results.masks
        return Batch(
            observations=results.observations.reshape(count, *self._shape),
            # Compiled rules trust their steps, so the caller must not be able to change our masks.
            masks=results.masks.copy(),
            players=results.players,
            rewards=results.rewards,
            done=results.done,
        )

    def _start_from(self, games: tensors.Games) -> Batch:
        """Put a game in each slot. A single game is repeated in all of them."""
        with self._lock:
            # Positions are copied as blocks of bytes, since NumPy copies records field by field.
            block = np.dtype((np.void, self._position_dtype.itemsize))
            as_array(self._games.positions).view(block)[:] = as_array(games.positions).view(block)
            self._games.stones[:] = games.stones
            return self._advance(actions=np.zeros(0, np.int64))

    def reset(self) -> Batch:
        """Start every game again."""
        return self._start_from(self._start)

    def _checked(self, number: int, given: Game) -> Game:
        game = on_a_fixed_board(snapshot_of(given))
        if game.spec != self.spec:
            raise BadSpec(f"game {number} is {given.spec}, and this environment plays {self.spec}")
        if game.outcome:
            raise LinkboardError(f"game {number} is over, so no action could be played in it")
        return game

    def load(self, games: Game | Iterable[Game]) -> Batch:
        """Go on from these positions: one for each slot, or a single `Game` for all.

        The games themselves are left as they are. A slot whose game ends starts from the beginning.
        """
        if isinstance(games, Game):
            return self._start_from(self._stored([self._checked(0, games)]))
        if isinstance(games, str) or not isinstance(games, Iterable):
            raise BadSpec(f"load takes a list of games, not {quoted(games)}")
        given = list(itertools.islice(games, self.count + 1))
        if len(given) != self.count:
            found = "more" if len(given) > self.count else f"{len(given):,}"
            raise LinkboardError(f"load takes {self.count:,} games, one for each slot, not {found}")
        checked = [self._checked(number, game) for number, game in enumerate(given)]
        return self._start_from(self._stored(checked))

    def step(self, actions: ArrayLike) -> Batch:
        """Play one action in each game. An illegal one raises, and changes nothing."""
        try:
            chosen = np.asarray(actions)
        except ValueError:
            chosen = None
        if chosen is None or chosen.shape != (self.count,) or chosen.dtype.kind not in "iu":
            raise IllegalMove(f"step takes {self.count:,} whole numbers, one for each game")
        clipped = chosen.astype(np.int64).clip(0, len(self.steps) - 1)
        with self._lock:
            if self._masks is None:
                raise LinkboardError("the last step failed half way, so call reset first")
            legal = (clipped == chosen) & self._masks[np.arange(self.count), clipped]
            if not legal.all():
                number = int(legal.argmin())
                step = self._encoding.step_of(int(chosen[number]))
                raise IllegalMove(f"action {chosen[number]}, {step}, is not legal in game {number}")
            return self._advance(clipped)


def pettingzoo_env(spec: str, render_mode: str | None = None, *, player_plane: bool = False) -> Any:
    """A PettingZoo AEC environment for a game. Its agents are `player_0` and `player_1`.

    With `player_plane`, an observation has a last plane that holds its observer's number.
    """
    require("pettingzoo", "pettingzoo")
    from linkboard.adapters.pettingzoo import make_env

    return make_env(spec, render_mode, player_plane=player_plane)


def register_openspiel() -> list[str]:
    """Register every game with OpenSpiel, and return their names, such as `linkboard_hex`."""
    require("pyspiel", "openspiel")
    from linkboard.adapters.spiel import register_all

    return register_all()
