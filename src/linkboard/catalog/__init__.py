"""The registry, which finds a game from its spec: a shipped one, or a plug-in."""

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

from linkboard.catalog import earlier_rules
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


class Listing(Protocol):
    """One game on offer. Only `ruleset_type` loads compiled code."""

    @property
    def info(self) -> GameInfo:
        """Its name and its options."""

    @property
    def labels(self) -> dict[str, str]:
        """What menus call each option, under `name=value` each of its choices.

        The option that is `featured` is shown without being asked for.
        """

    @property
    def ruleset_type(self) -> "type[Ruleset]":
        """The class of its rules."""

    def file(self, name: str) -> str | None:
        """The text of one of its files, if it has that one."""


class _Shipped:
    def __init__(self, name: str) -> None:
        self._folder = importlib.import_module(f"{__name__}.{name}")
        self.info: GameInfo = self._folder.INFO
        self.labels: dict[str, str] = getattr(self._folder, "LABELS", {})
        self.sgf_number: str | None = getattr(self._folder, "SGF_NUMBER", None)

    @functools.cached_property
    def ruleset_type(self) -> "type[Ruleset]":
        found: type[Ruleset] = importlib.import_module(f"{self._folder.__name__}.ruleset").RULESET
        # Importing a module implements its hooks. They lie beside the record, even a borrowed one.
        home = importlib.import_module(found.state_type.__module__.rpartition(".")[0])
        for module in pkgutil.iter_modules(home.__path__, f"{home.__name__}."):
            importlib.import_module(module.name)
        return found

    def file(self, name: str) -> str | None:
        path = importlib.resources.files(self._folder) / name
        return path.read_text(encoding="utf-8") if path.is_file() else None


_shipped = functools.cache(_Shipped)
_lock = threading.RLock()
_loaded: "list[Plugin]" = []
"""The latest is last. A game goes on under the version that it began in."""


def _check_name(plugin: "Plugin") -> "Plugin":
    if (name := plugin.info.name) in NAMES:
        raise BadRules(f'{name} is a game already. Rename the class, or write name = "my_{name}"')
    return plugin


def load_game(path: str | os.PathLike[str], *, compiled: bool = True) -> str:
    """Run a designer's file, offer its game, and return its name. Load only files that you trust.

    Unless it is `compiled`, the rules run as plain Python, so that `print` and a debugger work.
    """
    from linkboard.catalog.plugins import GameFile

    with _lock:
        plugin = _check_name(GameFile.read(path, compiled).run())
        _loaded[:] = [*(other for other in _loaded if not other.is_replaced_by(plugin)), plugin]
    return plugin.info.name


def loaded_files() -> "list[GameFile]":
    """What another process must load, to have the games that this one has."""
    with _lock:
        return [plugin.source for plugin in _loaded if plugin.source]


def ensure_loaded(file: "GameFile") -> None:
    """Load one of another process's `loaded_files`, without running it a second time."""
    with _lock:
        if file.load not in (known.load for known in loaded_files()):
            _loaded.append(file.run())


@functools.cache
def _installed() -> "dict[str, Plugin]":
    """One package that is broken must not take every other game with it."""
    found = {}
    for point in importlib.metadata.entry_points(group=ENTRY_POINTS):
        from linkboard.catalog.plugins import installed

        try:
            plugin = _check_name(installed(point))
            found[plugin.info.name] = plugin
        except LinkboardError as error:
            warnings.warn(
                f"the installed game {point.name} cannot be loaded: {error}", stacklevel=1
            )
    return found


def _plugins() -> "list[Plugin]":
    with _lock:
        return [*_installed().values(), *_loaded]


def names() -> list[str]:
    """The games on offer."""
    return [*NAMES, *dict.fromkeys(plugin.info.name for plugin in _plugins())]


def names_a_game(subject: str) -> bool:
    """Whether an argument starts with the name of a game on offer."""
    name, _, rest = subject.partition(":")
    is_a_drive = rest.startswith(("\\", "/"))
    return name.strip().lower() in names() and not is_a_drive


def names_a_file(subject: str) -> bool:
    """Whether an argument means a record. A game's name always means the game."""
    if names_a_game(subject) or (":" in subject and "=" in subject):
        return False
    return any(mark in subject for mark in "./\\") or Path(subject[:200]).is_file()


def _version_with(plugin: "Plugin", options: str) -> str:
    """Another version of the game may have other options, or fail with these."""
    with contextlib.suppress(LinkboardError):
        return plugin.definition.version_with(read_options(plugin.info, options))
    return plugin.definition.version


def _plugin(name: str, version: str | None = None, options: str = "") -> "Plugin":
    versions = [plugin for plugin in _plugins() if plugin.info.name == name]
    if not versions and version:
        raise NotLoaded(
            f"{quoted(name)} is a designer's game that is not loaded: load its file first, "
            "with --plugin or load_game"
        )
    if not versions and name.endswith(".py"):
        raise NotLoaded(
            f"a spec never runs a file such as {quoted(name)}: use the name from load_game"
        )
    if not versions:
        raise NotLoaded(unknown("a game", name, names()))
    for plugin in reversed(versions):
        if version is None or version == _version_with(plugin, options):
            return plugin
    for plugin in reversed(versions):
        if version in plugin.definition.former_versions:
            return plugin
    raise NotLoaded(
        f"the rules of {name} have changed: this is for {VERSION} {quoted(version)}, and "
        f"{_version_with(versions[-1], options)} is loaded. Load the earlier file too, or leave "
        f"out the {VERSION}{earlier_rules.whereabouts(name, version or '')}"
    )


def _listing(name: str) -> Listing:
    return _shipped(name) if name in NAMES else _plugin(name)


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
    """What menus call each option, and under `name=value` each of its choices."""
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


def read_spec(spec: str) -> tuple[Listing, dict[str, str]]:
    """The game that a spec names, and the options that it sets."""
    name, text = split_spec(spec)
    if name in NAMES:
        listing: Listing = _shipped(name)
    else:
        text, version = split_version(text)
        listing = _plugin(name, version, text)
    return listing, read_options(listing.info, text)


def file_name_of(spec: str) -> str | None:
    """What the designer's file behind a spec is called, if there is one."""
    source: GameFile | None = getattr(read_spec(spec)[0], "source", None)
    return Path(source.path).name if source else None


def is_loaded(spec: str) -> bool:
    """Whether the game of a stored spec is on offer, in that version."""
    try:
        read_spec(spec)
    except NotLoaded:
        return False
    return True


def current_spec(spec: str) -> str:
    """A stored spec with today's version of its rules, where an earlier release had another."""
    listing, options = read_spec(spec)
    return listing.ruleset_type.spec_with(options).rstrip(":")


def fixed_spec(spec: str) -> str:
    """The spec, with whatever it needs to mean one board of fixed size every time."""
    listing, options = read_spec(spec)
    kind = listing.ruleset_type
    return kind.spec_with(kind.fix_board(options)).rstrip(":")


def ruleset_for(spec: str) -> "Ruleset":
    """The rules that a spec names. Games with the same complete spec share them."""
    listing, options = read_spec(spec)
    kind = listing.ruleset_type
    return _build(kind, write_spec(listing.info, kind.complete(options)))


@functools.lru_cache(maxsize=64)
def _build(kind: "type[Ruleset]", complete_spec: str) -> "Ruleset":
    return kind(read_options(kind.info, split_spec(complete_spec)[1]))
