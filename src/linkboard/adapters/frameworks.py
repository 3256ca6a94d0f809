"""The doors to PettingZoo and OpenSpiel, which are extras."""

from typing import Any

from linkboard.core.extras import require


def pettingzoo_env(spec: str, render_mode: str | None = None) -> Any:
    """A PettingZoo AEC environment for a game. Its agents are `player_0` and `player_1`."""
    require("pettingzoo", "pettingzoo")
    from linkboard.adapters.zoo import make_env

    return make_env(spec, render_mode)


def register_openspiel() -> list[str]:
    """Register every game with OpenSpiel, and return their names, such as `linkboard_hex`."""
    require("pyspiel", "openspiel")
    from linkboard.adapters.spiel import NAMES

    return list(NAMES)
