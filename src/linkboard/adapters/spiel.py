"""The games as OpenSpiel's Python games. Importing this registers them.

Pickles of these games name this module, so it cannot be renamed.
"""

import functools
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import pyspiel

from linkboard import catalog
from linkboard.core.spec import GameInfo
from linkboard.game.encoding import encoding_of
from linkboard.game.game import Game, returns_of, ruleset_of

_PLAYER_PLANE = "player_plane"
# OpenSpiel makes a new state for every copy of one.
_start_of = functools.lru_cache(maxsize=64)(Game)


def _defaults(info: GameInfo) -> dict[str, int | str]:
    """OpenSpiel's parameters all have defaults, so −1 and "none" stand for one that is not set."""
    return {o.name: int(o.default or -1) if o.bounds else o.default or "none" for o in info.options}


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
        return self.game.action_mask().nonzero()[0].tolist()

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
        sides = (
            " ".join([own, *(at for at, color in stones if color == own)])
            for own in self.game.colors
        )
        return f"{'; '.join(sides)}; {self.game.key:016x}"


class _Observer:
    """With perfect recall it has only text: the steps so far."""

    def __init__(self, spec: str, recall: bool, player_plane: bool) -> None:
        self._recall, self._player_plane = recall, player_plane
        shape = encoding_of(catalog.ruleset_for(spec)).shape(player_plane)
        self.tensor = None if recall else np.zeros(np.prod(shape), np.float32)
        self.dict = {} if self.tensor is None else {"observation": self.tensor.reshape(shape)}

    def set_from(self, state: SpielState, player: int) -> None:
        for planes in self.dict.values():
            planes[:] = state.game.observation(player, player_plane=self._player_plane)

    def string_from(self, state: SpielState, player: int) -> str:
        return " ".join(state.game.steps) if self._recall else str(state)


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """A game's options are its parameters, and so is `player_plane`.

    That is on by default, since OpenSpiel's algorithms learn player 0's value from the tensor.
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
        """Found from the parameters, since a pickle keeps nothing else."""
        return self._spec_for(self.get_parameters())

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def make_py_observer(self, kind: Any = None, parameters: object = None) -> _Observer:
        recall = bool(getattr(kind, "perfect_recall", False))
        return _Observer(self.spec, recall, bool(self.get_parameters().get(_PLAYER_PLANE, True)))


@functools.cache
def _register(info: GameInfo) -> str:
    # A pickle finds a class by its name in its module.
    name = info.name if info.name in catalog.NAMES else f"Designed_{info.name}"
    made = globals()[name] = type(name, (SpielGame,), {"info": info, "__module__": __name__})
    pyspiel.register_game(_game_type(info), made)
    return f"linkboard_{info.name}"


def register_all() -> list[str]:
    """Register any game that has been loaded since, and name them all."""
    return list(map(_register, catalog.games()))


register_all()
