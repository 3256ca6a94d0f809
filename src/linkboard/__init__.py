"""Linkboard: rules, engines and a playing app for rare connection games.

The names in `__all__` are the whole public interface; every submodule is private. They load on
first use, so that importing the package does not start Numba.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from linkboard.adapters.batch import Batch as Batch
    from linkboard.adapters.batch import BatchEnv as BatchEnv
    from linkboard.adapters.frameworks import pettingzoo_env as pettingzoo_env
    from linkboard.adapters.frameworks import register_openspiel as register_openspiel
    from linkboard.catalog import games as games
    from linkboard.catalog.mirador.public import survey as survey
    from linkboard.catalog.mirador.survey import Link as Link
    from linkboard.catalog.mirador.survey import Survey as Survey
    from linkboard.core.errors import BadRecord as BadRecord
    from linkboard.core.errors import BadSpec as BadSpec
    from linkboard.core.errors import IllegalMove as IllegalMove
    from linkboard.core.errors import LinkboardError as LinkboardError
    from linkboard.core.spec import GameInfo as GameInfo
    from linkboard.core.spec import Option as Option
    from linkboard.core.view import Board as Board
    from linkboard.core.view import Outcome as Outcome
    from linkboard.engine.analysis import analyze as analyze
    from linkboard.engine.findings import Analysis as Analysis
    from linkboard.engine.findings import Line as Line
    from linkboard.engine.findings import Solution as Solution
    from linkboard.engine.players import Bot as Bot
    from linkboard.engine.solving import solve as solve
    from linkboard.game.game import Game as Game
    from linkboard.game.playouts import playouts as playouts
    from linkboard.records.files import read_record as read_record
    from linkboard.records.files import read_records as read_records
    from linkboard.records.files import write_record as write_record
    from linkboard.records.pictures import write_picture as write_picture
    from linkboard.records.record import Record as Record
    from linkboard.records.record import Turn as Turn

_HOMES = {
    "adapters.batch": ("Batch", "BatchEnv"),
    "adapters.frameworks": ("pettingzoo_env", "register_openspiel"),
    "catalog": ("games",),
    "core.errors": ("BadRecord", "BadSpec", "IllegalMove", "LinkboardError"),
    "core.spec": ("GameInfo", "Option"),
    "core.view": ("Board", "Outcome"),
    "engine.analysis": ("analyze",),
    "engine.findings": ("Analysis", "Line", "Solution"),
    "engine.players": ("Bot",),
    "engine.solving": ("solve",),
    "game.game": ("Game",),
    "game.playouts": ("playouts",),
    "catalog.mirador.public": ("survey",),
    "catalog.mirador.survey": ("Link", "Survey"),
    "records.files": ("read_record", "read_records", "write_record"),
    "records.pictures": ("write_picture",),
    "records.record": ("Record", "Turn"),
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'linkboard' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
