"""Our games as OpenSpiel's Python games. Importing this module registers them.

Pickles of these games name this module, so it cannot be renamed.
"""

import functools
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import pyspiel
from numpy.typing import NDArray

from linkboard import catalog
from linkboard.core.spec import GameInfo
from linkboard.game.encoding import encoding_of
from linkboard.game.game import Game, returns_of, ruleset_of

_PLAYER_PLANE = "player_plane"
# OpenSpiel makes a new first state for every copy of a state, so making one must be quick.
_start_of = functools.lru_cache(maxsize=64)(Game)


def _defaults(info: GameInfo) -> dict[str, int | str]:
    """OpenSpiel's parameters all have defaults, so −1 and "none" stand for one that is not set."""
    defaults: dict[str, int | str] = {}
    for option in info.options:
        if option.bounds:
            defaults[option.name] = int(option.default) if option.default else -1
        else:
            defaults[option.name] = option.default or "none"
    return defaults


def _game_type(info: GameInfo) -> Any:
    kind = pyspiel.GameType
    return kind(
        short_name=f"linkboard_{info.name}",
        long_name=info.title,
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=kind.ChanceMode.DETERMINISTIC,
        information=kind.Information.PERFECT_INFORMATION,
        utility=kind.Utility.ZERO_SUM,
        reward_model=kind.RewardModel.TERMINAL,
        max_num_players=2,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={_PLAYER_PLANE: True, **_defaults(info)},
    )


class SpielState(pyspiel.State):  # type: ignore[misc]
    """OpenSpiel copies and pickles a state's attributes, so `game` is the only one."""

    def __init__(self, rules: "SpielGame") -> None:
        super().__init__(rules)
        self.game = _start_of(rules.spec).copy()

    def current_player(self) -> int:
        player = self.game.player_to_move
        return int(pyspiel.PlayerId.TERMINAL) if player is None else player

    def _legal_actions(self, _player: int) -> list[int]:
        return np.flatnonzero(self.game.action_mask()).tolist()

    def _apply_action(self, action: int) -> None:
        self.game.play(encoding_of(ruleset_of(self.game)).step_of(action))

    def _action_to_string(self, _player: int, action: int) -> str:
        return encoding_of(ruleset_of(self.game)).step_of(action)

    def is_terminal(self) -> bool:
        return self.game.outcome is not None

    def returns(self) -> list[float]:
        return returns_of(self.game)

    def __str__(self) -> str:
        stones = sorted(self.game.stones.items())
        parts = []
        for color in self.game.colors:
            cells = [cell for cell, owner in stones if owner == color]
            parts.append(" ".join([color, *cells]))
        # The key tells apart the positions that have the same stones.
        parts.append(f"{self.game.key:016x}")
        return "; ".join(parts)


class _Observer:
    """What a player sees. OpenSpiel reads `tensor`, and `dict`, which has views into it.

    An observer with perfect recall has no tensor, and its text is the steps so far.
    """

    def __init__(self, spec: str, *, perfect_recall: bool, player_plane: bool) -> None:
        self._perfect_recall = perfect_recall
        self._player_plane = player_plane
        self.tensor: NDArray[np.float32] | None = None
        self.dict = {}
        if not perfect_recall:
            shape = encoding_of(catalog.ruleset_for(spec)).shape(player_plane=player_plane)
            self.tensor = np.zeros(np.prod(shape), np.float32)
            self.dict["observation"] = self.tensor.reshape(shape)

    def set_from(self, state: SpielState, player: int) -> None:
        for planes in self.dict.values():
            planes[:] = state.game.observation(player, player_plane=self._player_plane)

    def string_from(self, state: SpielState, player: int) -> str:
        return " ".join(state.game.steps) if self._perfect_recall else str(state)


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """The base of one class for each game. Its parameters are the options and `player_plane`.

    `player_plane` is on by default, since OpenSpiel's algorithms learn player 0's value from the
    tensor.
    """

    info: ClassVar[GameInfo]

    def __init__(self, parameters: Mapping[str, object] | None = None) -> None:
        given = dict(parameters or {})
        encoding = encoding_of(catalog.ruleset_for(self._spec_for(given)))
        sizes = pyspiel.GameInfo(
            num_distinct_actions=len(encoding.steps),
            max_chance_outcomes=0,
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=encoding.longest_game,
        )
        super().__init__(_game_type(self.info), sizes, given)

    def _spec_for(self, parameters: Mapping[str, object]) -> str:
        defaults = _defaults(self.info)
        options = (
            f"{name}={value}"
            for name, value in sorted(parameters.items())
            if value != defaults.get(name) and name != _PLAYER_PLANE
        )
        return catalog.fixed_spec(f"{self.info.name}:{','.join(options)}")

    @property
    def spec(self) -> str:
        """The game's spec. It is found from the parameters, since a pickle keeps nothing else."""
        return self._spec_for(self.get_parameters())

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def make_py_observer(self, kind: Any = None, parameters: object = None) -> _Observer:
        return _Observer(
            self.spec,
            perfect_recall=bool(getattr(kind, "perfect_recall", False)),
            player_plane=bool(self.get_parameters().get(_PLAYER_PLANE, True)),
        )


@functools.cache
def _register(info: GameInfo) -> str:
    # A pickle finds a class by its name in its module. The prefix keeps the name of a designer's
    # game from replacing any other name here.
    name = info.name if info.name in catalog.NAMES else f"Designed_{info.name}"
    game_class = type(name, (SpielGame,), {"info": info, "__module__": __name__})
    globals()[name] = game_class
    pyspiel.register_game(_game_type(info), game_class)
    return f"linkboard_{info.name}"


def register_all() -> list[str]:
    """Register each game that is not registered yet, and return OpenSpiel's names for all."""
    return [_register(info) for info in catalog.games()]


register_all()
