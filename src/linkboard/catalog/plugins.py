"""Running a designer's file or package, and finding the game in it. This is trusted code."""

import functools
import hashlib
import importlib.util
import inspect
import linecache
import os
import secrets
import sys
from dataclasses import dataclass, field, replace
from importlib.metadata import EntryPoint
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Self

from linkboard.compiler import source
from linkboard.compiler.loaded import LoadedDefinition
from linkboard.compiler.own_files import Helper, OwnFiles
from linkboard.core.errors import BadRules, quoted
from linkboard.rules import Rules

if TYPE_CHECKING:
    from linkboard.catalog.ruleset import Ruleset

MOST_BYTES = 1 << 20


@dataclass(frozen=True)
class GameFile:
    """A file and its `helpers`, as they were loaded. Workers get this, so no edit reaches them.

    `load` tells one loading from the next, since the data that the file reads may have changed.
    """

    path: str
    text: str
    compiled: bool
    load: str = field(default_factory=secrets.token_hex)
    helpers: tuple[Helper, ...] = ()

    @classmethod
    def read(cls, path: str | os.PathLike[str], compiled: bool) -> Self:
        """Read a file, without running it."""
        if not isinstance(path, str | os.PathLike):
            raise BadRules(f"a game is loaded from the path of its file, not from {quoted(path)}")
        if not os.path.isfile(path):  # noqa: PTH113 (a Path raises for a name that is too long)
            options = ". Options go with the name that this returns" * (".py:" in str(path))
            raise BadRules(f"there is no file {quoted(os.fspath(path))}{options}")
        file = Path(path).resolve()
        if file.stat().st_size > MOST_BYTES:
            raise BadRules(f"{file.name} is too long: a game's file has at most 1 MB")
        try:
            return cls(str(file), importlib.util.decode_source(file.read_bytes()), compiled)
        except (SyntaxError, UnicodeError):
            raise BadRules(f"{file.name} is not saved as UTF-8, which Python needs") from None

    def _execute(self) -> type[Rules]:
        mark = hashlib.sha256(repr((self.path, self.text)).encode()).hexdigest()[:16]
        name = f"linkboard_game_{mark}"
        module = sys.modules[name] = ModuleType(name)
        vars(module).update({"__file__": self.path, source.SOURCE: self.text})
        linecache.checkcache(self.path)
        with source.running({self.path: self.text}, Path(self.path).name):
            exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))
        return _game_in(module)

    def run(self) -> "Plugin":
        """Run the text as a module of its own. It may import the files beside it."""
        folder = Path(self.path).parent
        definition = LoadedDefinition(self._execute, OwnFiles(folder, helpers=self.helpers), folder)
        return Plugin(definition, replace(self, helpers=definition.helpers))


def _game_in(module: ModuleType) -> type[Rules]:
    """The last one, so that a file may build on a class above it."""
    classes = (value for value in vars(module).values() if inspect.isclass(value))
    own = [
        kind for kind in classes if issubclass(kind, Rules) and kind.__module__ == module.__name__
    ]
    if not own:
        name = Path(module.__file__ or module.__name__).name
        raise BadRules(f"{name} has no game in it. Write one as: class MyGame(rules.Rules):")
    return own[-1]


def _files_of(point: EntryPoint) -> OwnFiles:
    """The designer's files are the entry point's package, and all that was installed with it."""
    spec = importlib.util.find_spec(point.module.partition(".")[0])
    if spec is None:
        raise ModuleNotFoundError(f"No module named {point.module!r}")
    package = Path(next(iter(spec.submodule_search_locations or [spec.origin or ""]))).resolve()
    listed = (point.dist and point.dist.files) or ()
    return OwnFiles(package.parent, [package, *(package.parent / own.parts[0] for own in listed)])


def _game_of(point: EntryPoint) -> type[Rules]:
    with source.blaming({}, point.value):
        found = point.load()
    kind = _game_in(found) if isinstance(found, ModuleType) else found
    if not (inspect.isclass(kind) and issubclass(kind, Rules)):
        raise BadRules(f"{point.value} is neither a module nor a class that extends rules.Rules")
    return kind


def installed(point: EntryPoint) -> "Plugin":
    """The game of an entry point, which names a class or its module."""
    with source.blaming({}, point.value):
        files = _files_of(point)
    return Plugin(LoadedDefinition(functools.partial(_game_of, point), files, None), None)


class Plugin:
    """One version of a designer's game, as the registry lists it."""

    def __init__(self, definition: LoadedDefinition, file: GameFile | None) -> None:
        self.definition = definition
        self.source = file
        self.info = definition.info
        self.labels = definition.labels

    def is_replaced_by(self, later: "Plugin") -> bool:
        """Whether a later loading can serve every game that has begun under this one."""
        paths = {plugin.source and plugin.source.path for plugin in (self, later)}
        is_same = len(paths) == 1 and self.definition.version == later.definition.version
        return is_same and not self.definition.board_has_read

    @functools.cached_property
    def ruleset_type(self) -> "type[Ruleset]":
        """The class of its rules."""
        from linkboard.catalog.designed_ruleset import ruleset_type_for

        return ruleset_type_for(self.definition, self.source is None or self.source.compiled)

    def file(self, name: str) -> str | None:
        """It has only a rules page."""
        if name != "rules.md":
            return None
        credit = f"By {self.info.designer}.\n\n" if self.info.designer else ""
        return f"# {self.info.title}\n\n{credit}{self.definition.rules_page}\n"
