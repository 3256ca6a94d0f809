"""The games, one folder each, and the registry that finds them from a spec."""

import functools
import importlib
import importlib.resources
import pkgutil
from typing import TYPE_CHECKING

from linkboard.core.errors import BadSpec
from linkboard.core.spec import (
    COMMON_LABELS,
    GameInfo,
    read_options,
    split_spec,
    unknown,
    write_spec,
)

if TYPE_CHECKING:
    from linkboard.catalog.ruleset import Ruleset

NAMES = (
    "mirador",
    "torus",
    "span",
    "andantino",
    "strands",
    "tangle",
    "hex",
)


def info_of(name: str) -> GameInfo:
    """One game's description. This loads no compiled code."""
    if name not in NAMES:
        raise BadSpec(unknown("a game", name, NAMES))
    info: GameInfo = importlib.import_module(f"{__name__}.{name}").INFO
    return info


def games() -> list[GameInfo]:
    """The games on offer, with their options."""
    return [info_of(name) for name in NAMES]


def sgf_number(name: str) -> str | None:
    """The game's `GM` property, if SGF has one for it."""
    return getattr(importlib.import_module(f"{__name__}.{info_of(name).name}"), "SGF_NUMBER", None)


def labels_of(name: str) -> dict[str, str]:
    """What menus call each option, and under `name=value` each of its choices."""
    own = getattr(importlib.import_module(f"{__name__}.{info_of(name).name}"), "LABELS", {})
    return COMMON_LABELS | own


def file_of(name: str, file_name: str) -> str | None:
    """The text of a file in a game's folder, if it is there."""
    path = importlib.resources.files(f"{__name__}.{info_of(name).name}") / file_name
    return path.read_text(encoding="utf-8") if path.is_file() else None


def rules_page(name: str) -> str:
    """A game's rules, as Markdown."""
    return file_of(name, "rules.md") or info_of(name).summary


@functools.cache
def ruleset_type(name: str) -> "type[Ruleset]":
    """The class that a game's folder provides."""
    folder = f"{__name__}.{info_of(name).name}"
    found: type[Ruleset] = importlib.import_module(f"{folder}.ruleset").RULESET
    # Importing a module implements its hooks. They lie beside the record, which may be borrowed.
    home = importlib.import_module(found.state_type.__module__.rpartition(".")[0])
    for module in pkgutil.iter_modules(home.__path__, f"{home.__name__}."):
        importlib.import_module(module.name)
    return found


def fixed_spec(spec: str) -> str:
    """The spec, with whatever it needs to mean one board of fixed size every time."""
    name, text = split_spec(spec)
    info = info_of(name)
    return write_spec(info, ruleset_type(name).fix_board(read_options(info, text))).rstrip(":")


def ruleset_for(spec: str) -> "Ruleset":
    """The rules that a spec names. Games with the same complete spec share them."""
    name, text = split_spec(spec)
    info = info_of(name)
    options = ruleset_type(name).complete(read_options(info, text))
    return _build(write_spec(info, options))


@functools.lru_cache(maxsize=64)
def _build(complete_spec: str) -> "Ruleset":
    name, text = split_spec(complete_spec)
    return ruleset_type(name)(read_options(info_of(name), text))
