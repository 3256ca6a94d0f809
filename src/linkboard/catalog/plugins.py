"""Running a designer's file or package, and finding the game in it. This is trusted code."""

import contextlib
import functools
import hashlib
import importlib.util
import inspect
import linecache
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import EntryPoint
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Self

from linkboard.compiler import source
from linkboard.compiler.definition import Definition
from linkboard.core.errors import BadRules, quoted
from linkboard.rules import Rules

if TYPE_CHECKING:
    from linkboard.catalog.ruleset import Ruleset

MOST_BYTES = 1 << 20


@dataclass(frozen=True)
class GameFile:
    """A file as it was when it was loaded. Workers get this, so an edit cannot split a run."""

    path: str
    text: str
    compiled: bool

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

    def run(self) -> "Plugin":
        """Run the text as a module of its own. It may import the files beside it."""
        name = f"linkboard_game_{hashlib.sha256(repr(self).encode()).hexdigest()[:16]}"
        module = sys.modules[name] = ModuleType(name)
        vars(module).update({"__file__": self.path, source.SOURCE: self.text})
        linecache.checkcache(self.path)
        with _importing_beside(Path(self.path)) as imported:
            with source.running({self.path: self.text}, Path(self.path).name):
                exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))
            return Plugin(Definition(_game_in(module), imported()), self)


@contextlib.contextmanager
def _importing_beside(file: Path) -> Iterator["functools.partial[list[ModuleType]]"]:
    """Gives the way to list what was imported. That is forgotten, so the next load sees edits."""
    imported = functools.partial(_modules_in, file, set(sys.modules))
    sys.path.insert(0, str(file.parent))
    importlib.invalidate_caches()
    # Cached bytecode would miss an edit that is made within the second.
    writes, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield imported
    finally:
        sys.path.remove(str(file.parent))
        sys.dont_write_bytecode = writes
        for module in imported():
            del sys.modules[module.__name__]


def _modules_in(file: Path, known: set[str]) -> list[ModuleType]:
    fresh = (module for name, module in sorted(sys.modules.items()) if name not in known)
    return [
        module
        for module in fresh
        if getattr(module, "__file__", None) == str(file.with_name(f"{module.__name__}.py"))
    ]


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


def installed(point: EntryPoint) -> "Plugin":
    """The game of an entry point, which names a class or its module."""
    try:
        found = point.load()
    except (Exception, SystemExit) as error:
        raise source.mistake_behind(error, {}, point.value) from error
    kind = _game_in(found) if isinstance(found, ModuleType) else found
    if not (inspect.isclass(kind) and issubclass(kind, Rules)):
        raise BadRules(f"{point.value} is neither a module nor a class that extends rules.Rules")
    return Plugin(Definition(kind), None)


class Plugin:
    """One version of a designer's game, as the registry lists it."""

    def __init__(self, definition: Definition, file: GameFile | None) -> None:
        self.definition, self.source = definition, file
        self.info, self.version = definition.info, definition.version
        self.labels = definition.labels

    @functools.cached_property
    def ruleset_type(self) -> "type[Ruleset]":
        """The class of its rules."""
        from linkboard.catalog.designed import ruleset_type_for

        return ruleset_type_for(self.definition, self.source is None or self.source.compiled)

    def file(self, name: str) -> str | None:
        """It has only a rules page."""
        if name != "rules.md":
            return None
        credit = f"By {self.info.designer}.\n\n" if self.info.designer else ""
        return f"# {self.info.title}\n\n{credit}{self.definition.rules_page}\n"
