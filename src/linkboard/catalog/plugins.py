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

_MOST_BYTES = 1 << 20


@dataclass(frozen=True)
class GameFile:
    """A designer's file, and the `helpers` that it imports, as they were when it was loaded.

    Workers are sent this and not the path, so that an edit in the middle of a run does not reach
    them. `load_id` tells one loading from the next, since the file's data may have changed between.
    """

    path: str
    text: str
    compiled: bool
    load_id: str = field(default_factory=secrets.token_hex)
    helpers: tuple[Helper, ...] = ()

    @classmethod
    def read(cls, path: str | os.PathLike[str], *, compiled: bool) -> Self:
        """Read a file, without running it."""
        if not isinstance(path, str | os.PathLike):
            raise BadRules(f"a game is loaded from the path of its file, not from {quoted(path)}")
        if not os.path.isfile(path):  # noqa: PTH113 (a Path raises for a name that is too long)
            message = f"there is no file {quoted(os.fspath(path))}"
            if ".py:" in str(path):
                message += ". Options go with the name that this returns"
            raise BadRules(message)
        file = Path(path).resolve()
        if file.stat().st_size > _MOST_BYTES:
            raise BadRules(f"{file.name} is too long: a game's file has at most 1 MB")
        try:
            text = importlib.util.decode_source(file.read_bytes())
        except (SyntaxError, UnicodeError):
            raise BadRules(f"{file.name} is not saved as UTF-8, which Python needs") from None
        return cls(str(file), text, compiled)

    def _execute(self) -> type[Rules]:
        # Each version of the file is a module of its own, so that several can be loaded at once.
        digest = hashlib.sha256(repr((self.path, self.text)).encode()).hexdigest()[:16]
        module = ModuleType(f"linkboard_game_{digest}")
        sys.modules[module.__name__] = module
        vars(module).update({"__file__": self.path, source.SOURCE: self.text})
        # Otherwise a traceback could quote the lines of an earlier version.
        linecache.checkcache(self.path)
        with source.running({self.path: self.text}, Path(self.path).name):
            exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))
        return _game_in(module)

    def run(self) -> "Plugin":
        """Run the text as a module of its own. It may import the files beside it."""
        folder = Path(self.path).parent
        files = OwnFiles(folder, helpers=self.helpers)
        definition = LoadedDefinition(self._execute, files, folder)
        return Plugin(definition, replace(self, helpers=definition.helpers))


def _game_in(module: ModuleType) -> type[Rules]:
    """The module's game. If it has several, the last counts, since it may build on the others."""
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
    if spec.submodule_search_locations:
        package = Path(next(iter(spec.submodule_search_locations))).resolve()
    else:
        package = Path(spec.origin or "").resolve()
    top_level = [package]
    if point.dist is not None:
        top_level += [package.parent / file.parts[0] for file in point.dist.files or ()]
    return OwnFiles(package.parent, top_level)


def _game_of(point: EntryPoint) -> type[Rules]:
    with source.blaming({}, point.value):
        found = point.load()
    kind = _game_in(found) if isinstance(found, ModuleType) else found
    if not (inspect.isclass(kind) and issubclass(kind, Rules)):
        raise BadRules(f"{point.value} is neither a module nor a class that extends rules.Rules")
    return kind


def installed_plugin(point: EntryPoint) -> "Plugin":
    """The game of an entry point, which names a class or its module."""
    with source.blaming({}, point.value):
        files = _files_of(point)
    definition = LoadedDefinition(functools.partial(_game_of, point), files, beside=None)
    return Plugin(definition, source=None)


class Plugin:
    """One version of a designer's game, as the registry lists it.

    Its `source` is the file that it was loaded from, or None if it is an installed package's.
    """

    def __init__(self, definition: LoadedDefinition, source: GameFile | None) -> None:
        self.definition = definition
        self.source = source
        self.info = definition.info
        self.labels = definition.labels

    def is_replaced_by(self, later: "Plugin") -> bool:
        """Whether a later loading can serve every game that has begun under this one."""
        if self.source is None or later.source is None:
            return False
        # What `board` reads from files is not in the plain version, and may have changed since.
        if self.definition.board_has_read:
            return False
        is_same_file = self.source.path == later.source.path
        return is_same_file and self.definition.version == later.definition.version

    @functools.cached_property
    def ruleset_type(self) -> "type[Ruleset]":
        """The class of the game's rules."""
        from linkboard.catalog.designed_ruleset import ruleset_type_for

        is_compiled = self.source is None or self.source.compiled
        return ruleset_type_for(self.definition, is_compiled=is_compiled)

    def file(self, name: str) -> str | None:
        """A designer's game has only a rules page, which is made from its class's docstring."""
        if name != "rules.md":
            return None
        credit = f"By {self.info.designer}.\n\n" if self.info.designer else ""
        return f"# {self.info.title}\n\n{credit}{self.definition.rules_page}\n"
