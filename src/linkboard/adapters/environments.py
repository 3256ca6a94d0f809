"""The learning environments. `BatchEnv` steps thousands of games in one compiled call.

PettingZoo and OpenSpiel are extras, so their adapters are imported only when they are asked for.
"""

import threading
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from linkboard.adapters import tensors
from linkboard.adapters.encoding import Encoding
from linkboard.compiled.contract import StepList
from linkboard.compiled.structs import Array, allocate, as_array, dtype_of
from linkboard.core.errors import IllegalMove, LinkboardError
from linkboard.core.extras import require
from linkboard.core.limits import whole_number
from linkboard.game.game import ruleset_of, states_of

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

    `steps` names each action, and `spec` is the complete spec. No chance is involved.
    """

    def __init__(self, spec: str, count: int) -> None:
        self._encoding = encoding = Encoding(spec)
        ruleset, squares = ruleset_of(encoding.start), len(encoding.tables.board)
        self.spec, self.steps = ruleset.spec, encoding.steps
        self.count = count = whole_number("count", count, 1, MAX_GAMES)
        each = dtype_of(ruleset.position_type).itemsize + 16 * squares
        if count * each > _MOST_BYTES:
            raise LinkboardError(f"at most {_MOST_BYTES // each:,} of these games fit in 4 GB")
        self._states, self._lists = states_of(encoding.start), allocate(StepList)
        start = bytearray(as_array(ruleset.start).tobytes())
        self._starts: Any = np.frombuffer(start, dtype_of(ruleset.position_type), 1)
        self._games = tensors.Games(
            allocate(ruleset.position_type, count),
            np.zeros((count, 0 if ruleset.position_is_whole else encoding.longest_game), np.int16),
            np.zeros(count, np.int64),
        )
        # Compiled code lets go of the GIL, and two threads in it would corrupt the games.
        self._lock = threading.Lock()
        self.reset()

    def _advance(self, actions: Array) -> Batch:
        count, encoding = self.count, self._encoding
        planes = np.empty((count, encoding.shape[0], len(encoding.tables.board)), np.int8)
        masks, done = np.zeros((count, len(self.steps)), bool), np.zeros(count, bool)
        rest = np.empty(count, np.int8), np.zeros((count, 2), np.float32), done
        results = tensors.Results(planes, masks, *rest)
        work = self._states, self._starts, self._lists, encoding.tables, self._games
        # Should a designer's rules fail half way, only `reset` makes any action legal again.
        self._masks = masks[:, :0]
        tensors.step_all(*work, actions, results)
        # Compiled rules trust their steps, so actions are checked against a copy that callers lack.
        self._masks = masks
        return Batch(planes.reshape(count, *encoding.shape), masks.copy(), *rest)

    def reset(self) -> Batch:
        """Start every game again."""
        with self._lock:
            return self._advance(np.zeros(0, np.int64))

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


def pettingzoo_env(spec: str, render_mode: str | None = None) -> Any:
    """A PettingZoo AEC environment for a game. Its agents are `player_0` and `player_1`."""
    require("pettingzoo", "pettingzoo")
    from linkboard.adapters.pettingzoo import make_env

    return make_env(spec, render_mode)


def register_openspiel() -> list[str]:
    """Register every game with OpenSpiel, and return their names, such as `linkboard_hex`."""
    require("pyspiel", "openspiel")
    from linkboard.adapters.spiel import register_all

    return register_all()
