"""The PettingZoo environment."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from linkboard.catalog import fixed_spec
from linkboard.core.errors import LinkboardError
from linkboard.core.spec import unknown
from linkboard.game.encoding import HIGHEST_VALUE, LOWEST_VALUE, encoding_of
from linkboard.game.game import Game, returns_of, ruleset_of
from linkboard.native.structs import Array

_AGENTS = ("player_0", "player_1")
_RENDER_MODES = ("ansi", "human")


class Env(AECEnv):  # type: ignore[misc]
    """One game at a time. `game` is the `Game` in play, and `steps` names each action."""

    metadata: ClassVar = {
        "name": "linkboard_v0",
        "render_modes": list(_RENDER_MODES),
        "is_parallelizable": False,
    }

    def __init__(self, spec: str, render_mode: str | None, *, player_plane: bool) -> None:
        super().__init__()
        if render_mode is not None and render_mode not in _RENDER_MODES:
            raise LinkboardError(unknown("a render mode", str(render_mode), _RENDER_MODES))
        self.render_mode = render_mode
        self._player_plane = player_plane
        self._start = Game(fixed_spec(spec))
        self.game = self._start.copy()
        encoding = encoding_of(ruleset_of(self._start))
        self.steps = encoding.steps
        self.possible_agents = list(_AGENTS)
        self.action_spaces = {agent: spaces.Discrete(len(self.steps)) for agent in _AGENTS}
        shape = encoding.shape(player_plane=player_plane)
        # Only the planes of what a designer's rules remember can hold a negative number.
        lowest = LOWEST_VALUE if encoding.ruleset.own_planes else 0
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(lowest, HIGHEST_VALUE, shape, np.int8),
                action_mask=spaces.Box(0, 1, (len(self.steps),), np.int8),
            )
            for agent in _AGENTS
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """The games have no chance in them, so a seed goes to the action spaces' `sample`."""
        self.game = self._start.copy()
        self.agents = list(_AGENTS)
        self.agent_selection = _AGENTS[0]
        self.rewards = dict.fromkeys(_AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0.0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in _AGENTS}
        if seed is not None:
            for player, agent in enumerate(_AGENTS):
                self.action_spaces[agent].seed(2 * seed + player)

    def observe(self, agent: str) -> dict[str, Array]:
        player = _AGENTS.index(agent)
        mask = self.game.action_mask().astype(np.int8)
        if player != self.game.player_to_move:
            mask[:] = 0
        return {
            "observation": self.game.observation(player, player_plane=self._player_plane),
            "action_mask": mask,
        }

    def step(self, action: object) -> None:
        """An illegal action raises `IllegalMove`, and changes nothing."""
        if self.game.outcome:
            # After the end, PettingZoo has each agent step once more, to leave the game.
            self._was_dead_step(action)
            return
        self.game.play(encoding_of(ruleset_of(self.game)).step_of(action))
        self.rewards = dict(zip(_AGENTS, returns_of(self.game), strict=True))
        self.terminations = dict.fromkeys(_AGENTS, self.game.outcome is not None)
        player = self.game.player_to_move
        self.agent_selection = _AGENTS[0 if player is None else player]
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game)
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to free."""


def make_env(spec: str, render_mode: str | None, *, player_plane: bool) -> Any:
    """An environment that refuses to be used before `reset`."""
    return OrderEnforcingWrapper(Env(spec, render_mode, player_plane=player_plane))
