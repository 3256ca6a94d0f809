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
    on_a_fixed_board,
    position_bytes_of,
    ruleset_of,
    snapshot_of,
)
from linkboard.native.rule_hooks import StepList
from linkboard.native.structs import Array, allocate, as_array, dtype_of

MAX_GAMES = 1 << 20
_MOST_BYTES = 4 << 30


class Batch(NamedTuple):
    """A row for each game. `players` is who is to move, and `observations` is what they see.

    Where `done` is set, `rewards` has the two players' results, and the rest shows a new game.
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
        self._encoding = encoding = encoding_of(ruleset)
        self.spec, self.steps = ruleset.spec, encoding.steps
        self.count = count = whole_number("count", count, 1, MAX_GAMES)
        self._shape, self._position = encoding.shape(player_plane), dtype_of(ruleset.position_type)
        each = self._position.itemsize + 16 * len(encoding.tables.board)
        if count * each > _MOST_BYTES:
            raise LinkboardError(f"at most {_MOST_BYTES // each:,} of these games fit in 4 GB")
        self._states, self._lists = ruleset.empty_board(), allocate(StepList)
        empty = bytearray(as_array(self._states).tobytes()[: self._position.itemsize])
        self._empties: Any = np.frombuffer(empty, self._position)
        self._starts = self._stored([start])
        self._games = tensors.Games(
            allocate(ruleset.position_type, count), self._starts.stones.repeat(count, axis=0)
        )
        # Compiled code lets go of the GIL, and two threads in it would corrupt the games.
        self._lock = threading.Lock()
        self.reset()

    def _stored(self, games: list[Game]) -> tensors.Games:
        ruleset, actions = self._encoding.ruleset, self._encoding.actions
        positions: Any = np.frombuffer(
            bytearray().join(map(position_bytes_of, games)), self._position
        )
        room = 0 if ruleset.position_is_whole else len(ruleset.board.cells) + 1
        stones = np.full((len(games), room), tensors.NO_STONE, np.int16)
        for row, game in zip(stones, games if room else (), strict=False):
            held = [2 * actions[at] + game.colors.index(own) for at, own in game.stones.items()]
            row[: len(held)] = held
        return tensors.Games(positions, stones)

    def _advance(self, actions: Array) -> Batch:
        count, encoding = self.count, self._encoding
        planes = np.empty((count, self._shape[0], len(encoding.tables.board)), np.int8)
        masks, done = np.zeros((count, len(self.steps)), bool), np.zeros(count, bool)
        rest = np.empty(count, np.int8), np.zeros((count, 2), np.float32), done
        results = tensors.Results(planes, masks, *rest)
        work = self._states, self._empties, self._lists, encoding.tables, self._starts, self._games
        # Should a designer's rules fail half way, only `reset` makes any action legal again.
        self._masks = masks[:, :0]
        tensors.step_all(*work, actions, encoding.planes, results)
        # Compiled rules trust their steps, so actions are checked against a copy that callers lack.
        self._masks = masks
        return Batch(planes.reshape(count, *self._shape), masks.copy(), *rest)

    def _start_from(self, games: tensors.Games) -> Batch:
        """One game fills every slot."""
        with self._lock:
            # As blocks of bytes, since NumPy would copy records field by field.
            block = np.dtype((np.void, self._position.itemsize))
            as_array(self._games.positions).view(block)[:] = as_array(games.positions).view(block)
            self._games.stones[:] = games.stones
            return self._advance(np.zeros(0, np.int64))

    def reset(self) -> Batch:
        """Start every game again."""
        return self._start_from(self._starts)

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
        return self._start_from(self._stored([self._checked(*each) for each in enumerate(given)]))

    def step(self, actions: ArrayLike) -> Batch:
        """Play one action in each game. An illegal one raises, and changes nothing."""
        try:
            chosen = np.asarray(actions)
        except ValueError:
            chosen = np.zeros(0)
        if chosen.shape != (self.count,) or chosen.dtype.kind not in "iu":
            raise IllegalMove(f"step takes {self.count:,} whole numbers, one for each game")
        inside = chosen.astype(np.int64).clip(0, len(self.steps) - 1)
        with self._lock:
            if not self._masks.size:
                raise LinkboardError("the last step failed half way, so call reset first")
            legal = (inside == chosen) & self._masks[np.arange(self.count), inside]
            if not legal.all():
                number = int(legal.argmin())
                step = self._encoding.step_of(int(chosen[number]))
                raise IllegalMove(f"action {chosen[number]}, {step}, is not legal in game {number}")
            return self._advance(inside)


def pettingzoo_env(spec: str, render_mode: str | None = None, *, player_plane: bool = False) -> Any:
    """A PettingZoo AEC environment for a game. Its agents are `player_0` and `player_1`.

    With `player_plane`, an observation has a last plane that holds its observer's number.
    """
    require("pettingzoo", "pettingzoo")
    from linkboard.adapters.pettingzoo import make_env

    return make_env(spec, render_mode, player_plane)


def register_openspiel() -> list[str]:
    """Register every game with OpenSpiel, and return their names, such as `linkboard_hex`."""
    require("pyspiel", "openspiel")
    from linkboard.adapters.spiel import register_all

    return register_all()
