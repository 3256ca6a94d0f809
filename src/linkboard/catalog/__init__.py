"""The registry, which finds a game from its spec: a shipped game, or a designer's plug-in.

A shipped game is a folder here. Its `__init__.py` has `INFO`, which is enough to list the game.
Its `ruleset.py` has `RULESET`, which needs compiled code and so is imported only on first use.
"""

import contextlib
import functools
import importlib
import importlib.metadata
import importlib.resources
import os
import pkgutil
import threading
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from linkboard.catalog.rule_copies import mention_of_copy
from linkboard.core.errors import BadRules, LinkboardError, NotLoaded, quoted
from linkboard.core.spec import (
    COMMON_LABELS,
    VERSION,
    GameInfo,
    read_options,
    split_spec,
    split_version,
    unknown,
    write_spec,
)

if TYPE_CHECKING:
    from linkboard.catalog.plugins import GameFile, Plugin
    from linkboard.catalog.ruleset import Ruleset

NAMES = ("mirador", "torus", "span", "andantino", "strands", "tangle", "hex")
"""The shipped games, each of which has a folder here."""
ENTRY_POINTS = "linkboard.games"
"""The group of entry points through which an installed package offers a game."""

_LONGEST_FILE_NAME = 200
"""Asking the system about a name much longer than this raises an error."""


class Listing(Protocol):
    """One game on offer. Only `ruleset_type` loads compiled code."""

    @property
    def info(self) -> GameInfo:
        """The game's name and its options."""

    @property
    def labels(self) -> dict[str, str]:
        """The words for the game's options in menus and descriptions. Every key is optional.

        name        what a menu calls the option, in place of its `help`
        name=value  what one value is called
        name=       what it is called to leave the option out
        name=*      what any other value is called
        featured    the name of an option that the app shows without being asked
        """

    @property
    def ruleset_type(self) -> "type[Ruleset]":
        """The class of the game's rules."""

    def file(self, name: str) -> str | None:
        """The text of one of the game's files, or None if it has no such file."""


# Shipped games.


class _ShippedGame:
    def __init__(self, name: str) -> None:
        self._package = importlib.import_module(f"{__name__}.{name}")
        self.info: GameInfo = self._package.INFO
        self.labels: dict[str, str] = getattr(self._package, "LABELS", {})
        self.sgf_number: str | None = getattr(self._package, "SGF_NUMBER", None)

    @functools.cached_property
    def ruleset_type(self) -> "type[Ruleset]":
        found: type[Ruleset] = importlib.import_module(f"{self._package.__name__}.ruleset").RULESET
        # A hook is registered when its module is imported, so import every module beside the state
        # type. That may be another game's folder: Tangle has the state type of Strands.
        package_name, _, _ = found.state_type.__module__.rpartition(".")
        package = importlib.import_module(package_name)
        for module in pkgutil.iter_modules(package.__path__, f"{package_name}."):
            importlib.import_module(module.name)
        return found

    def file(self, name: str) -> str | None:
        path = importlib.resources.files(self._package) / name
        return path.read_text(encoding="utf-8") if path.is_file() else None


_shipped = functools.cache(_ShippedGame)


# Designers' games.

_lock = threading.RLock()
_loaded: "list[Plugin]" = []
"""The designers' files that have been loaded, with the latest last.

Earlier versions of a file stay here, so that a game goes on under the version that it began in.
"""


def _check_name(plugin: "Plugin") -> None:
    name = plugin.info.name
    if name in NAMES:
        raise BadRules(f'{name} is a game already. Rename the class, or write name = "my_{name}"')


def load_game(path: str | os.PathLike[str], *, compiled: bool = True) -> str:
    """Run a designer's file, offer its game, and return its name. Load only files that you trust.

    Unless it is `compiled`, the rules run as plain Python, so that `print` and a debugger work.
    """
    from linkboard.catalog.plugins import GameFile

    with _lock:
        plugin = GameFile.read(path, compiled=compiled).run()
        _check_name(plugin)
        still_needed = [other for other in _loaded if not other.is_replaced_by(plugin)]
        _loaded[:] = [*still_needed, plugin]
    return plugin.info.name


def loaded_files() -> "list[GameFile]":
    """What another process must load, to have the games that this one has."""
    with _lock:
        return [plugin.source for plugin in _loaded if plugin.source]


def ensure_loaded(file: "GameFile") -> None:
    """Load one of another process's `loaded_files`, unless that has been done already."""
    with _lock:
        if all(known.load_id != file.load_id for known in loaded_files()):
            _loaded.append(file.run())


@functools.cache
def _installed() -> "dict[str, Plugin]":
    """The games of installed packages. A broken one is only warned of, so that the rest work."""
    found = {}
    for point in importlib.metadata.entry_points(group=ENTRY_POINTS):
        # This imports the compiler, which is slow, so it waits until there is a game to load.
        from linkboard.catalog.plugins import installed_plugin

        try:
            plugin = installed_plugin(point)
            _check_name(plugin)
            found[plugin.info.name] = plugin
        except LinkboardError as error:
            warnings.warn(
                f"the installed game {point.name} cannot be loaded: {error}", stacklevel=1
            )
    return found


def _plugins() -> "list[Plugin]":
    with _lock:
        return [*_installed().values(), *_loaded]


def _version_with(plugin: "Plugin", options: str) -> str:
    """The plug-in's version with these options, or its plain version if it refuses them.

    The options may have been written for another version of the game, which had different ones.
    """
    with contextlib.suppress(LinkboardError):
        return plugin.definition.version_with(read_options(plugin.info, options))
    return plugin.definition.version


def _why_not_loaded(name: str, version: str | None) -> str:
    if version:
        return (
            f"{quoted(name)} is a designer's game that is not loaded: load its file first, "
            "with --plugin or load_game"
        )
    if name.endswith(".py"):
        return f"a spec never runs a file such as {quoted(name)}: use the name from load_game"
    return unknown("a game", name, names())


def _find_plugin(name: str, version: str | None = None, options: str = "") -> "Plugin":
    """The designer's game of this name: the latest that has this version, or else the latest."""
    latest_first = [plugin for plugin in reversed(_plugins()) if plugin.info.name == name]
    if not latest_first:
        raise NotLoaded(_why_not_loaded(name, version))
    latest = latest_first[0]
    if version is None:
        return latest
    for plugin in latest_first:
        if version == _version_with(plugin, options):
            return plugin
    for plugin in latest_first:
        if version in plugin.definition.former_versions:
            return plugin
    raise NotLoaded(
        f"the rules of {name} have changed: this is for {VERSION} {quoted(version)}, and "
        f"{_version_with(latest, options)} is loaded. Load the earlier file too, or leave "
        f"out the {VERSION}{mention_of_copy(name, version)}"
    )


# Any game, by its name.


def names() -> list[str]:
    """The names of the games on offer."""
    return [*NAMES, *dict.fromkeys(plugin.info.name for plugin in _plugins())]


def names_a_game(subject: str) -> bool:
    """Whether a command's argument starts with the name of a game on offer."""
    name, _, rest = subject.partition(":")
    is_a_drive = rest.startswith(("\\", "/"))
    return name.strip().lower() in names() and not is_a_drive


def names_a_file(subject: str) -> bool:
    """Whether a command's argument means a record. A game's name always means the game."""
    looks_like_a_spec = ":" in subject and "=" in subject
    if names_a_game(subject) or looks_like_a_spec:
        return False
    looks_like_a_path = any(mark in subject for mark in "./\\")
    return looks_like_a_path or Path(subject[:_LONGEST_FILE_NAME]).is_file()


def _listing(name: str) -> Listing:
    return _shipped(name) if name in NAMES else _find_plugin(name)


def info_of(name: str) -> GameInfo:
    """One game's description."""
    return _listing(name).info


def games() -> list[GameInfo]:
    """The games on offer, with their options."""
    return [info_of(name) for name in names()]


def sgf_number(name: str) -> str | None:
    """The game's `GM` property, if SGF has one for it."""
    return _shipped(name).sgf_number if name in NAMES else None


def labels_of(name: str) -> dict[str, str]:
    """The words for a game's options, with the keys that `Listing.labels` describes."""
    return COMMON_LABELS | _listing(name).labels


def file_of(name: str, file_name: str) -> str | None:
    """The text of a file in a game's folder, if it is there."""
    return _listing(name).file(file_name)


def rules_page(name: str) -> str:
    """A game's rules, as Markdown."""
    return file_of(name, "rules.md") or info_of(name).summary


def ruleset_type(name: str) -> "type[Ruleset]":
    """The class of a game's rules."""
    return _listing(name).ruleset_type


# Any game, by a spec.


def read_spec(spec: str) -> tuple[Listing, dict[str, str]]:
    """The game that a spec names, and the options that it sets."""
    name, options = split_spec(spec)
    listing: Listing
    if name in NAMES:
        listing = _shipped(name)
    else:
        options, version = split_version(options)
        listing = _find_plugin(name, version, options)
    return listing, read_options(listing.info, options)


def file_name_of(spec: str) -> str | None:
    """What the designer's file behind a spec is called, if there is one."""
    listing, _ = read_spec(spec)
    source: GameFile | None = getattr(listing, "source", None)
    return Path(source.path).name if source else None


def is_loaded(spec: str) -> bool:
    """Whether the game of a stored spec is on offer, in that version."""
    try:
        read_spec(spec)
    except NotLoaded:
        return False
    return True


def current_spec(spec: str) -> str:
    """A stored spec as it is written today. Earlier releases gave the same rules other versions."""
    listing, options = read_spec(spec)
    return listing.ruleset_type.spec_with(options).rstrip(":")


def fixed_spec(spec: str) -> str:
    """The spec, with whatever it needs to mean one board of fixed size every time."""
    listing, options = read_spec(spec)
    kind = listing.ruleset_type
    return kind.spec_with(kind.fix_board(options)).rstrip(":")


def ruleset_for(spec: str) -> "Ruleset":
    """The rules that a spec names. Games with the same complete options share them."""
    listing, options = read_spec(spec)
    kind = listing.ruleset_type
    return _build(kind, write_spec(listing.info, kind.complete(options)))


@functools.lru_cache(maxsize=64)
def _build(kind: "type[Ruleset]", complete_spec: str) -> "Ruleset":
    """The options pass through text, which can key the cache and has them in the game's order."""
    _, options = split_spec(complete_spec)
    return kind(read_options(kind.info, options))
