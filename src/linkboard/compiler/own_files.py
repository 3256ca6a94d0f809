"""Finds out what a designer's game is made of: the modules it imports, and the data it reads.

A file is the designer's own unless it belongs to Python, to Linkboard or to an installed library.
An import hook sees the modules, which are called helpers here, and an audit hook sees the data.
"""

import contextlib
import functools
import importlib.util
import os
import sys
import sysconfig
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, NamespaceLoader, SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

from linkboard.compiler import source

_LINKBOARD = Path(__file__).resolve().parent.parent
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()


class Helper(NamedTuple):
    """A module of the designer's own, as it was when the game first imported it."""

    name: str
    path: str
    text: str


@dataclass
class FilesUsed:
    """The helpers that one run of a designer's code imported, and the data that it read."""

    helpers: dict[str, Helper] = field(default_factory=dict)
    data: dict[Path, bytes] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        """Whether the run used no file at all."""
        return not (self.helpers or self.data)

    def joined_with(self, later: "FilesUsed") -> "FilesUsed":
        """All the files of this run and of a later one."""
        return FilesUsed(self.helpers | later.helpers, self.data | later.data)


class _Watch(threading.local):
    """While a thread runs a designer's code: that game's folders, and where to note its files."""

    homes: frozenset[Path] = frozenset()
    used: FilesUsed | None = None


_watch = _Watch()
# Watching changes `sys.modules` and `sys.path`, so only one thread may do it at a time.
_lock = threading.RLock()


@functools.cache
def _holds_libraries(folder: Path) -> bool:
    if folder in (_LINKBOARD, _STANDARD_LIBRARY):
        return True
    return folder.name in ("site-packages", "dist-packages") or any(folder.glob("*.dist-info"))


@functools.lru_cache(maxsize=1 << 14)
def _is_own(file: str, homes: frozenset[Path]) -> bool:
    """Whether a file is the designer's.

    The nearest folder that is known decides, so a virtual environment may lie inside a home.
    """
    path = Path(file).resolve()
    for place in (path, *path.parents):
        if place in homes:
            return True
        if _holds_libraries(place):
            return False
    return True


# Data.


def _is_opened_for_designer(frame: FrameType | None) -> bool:
    """Whether the calls that led to this frame come from the designer's code.

    A library may open a file for the designer, as `numpy.load` does. But a file does not count if
    Linkboard opens it, or a library that is still being imported.
    """
    while frame is not None:
        if source.SOURCE in frame.f_globals:
            return True
        package, _, _ = str(frame.f_globals.get("__name__")).partition(".")
        is_library = not _is_own(frame.f_code.co_filename, _watch.homes)
        is_being_imported = frame.f_code.co_name == "<module>"
        if package == "linkboard" or (is_library and is_being_imported):
            return False
        frame = frame.f_back
    return False


def _note_opening(event: str, arguments: tuple[Any, ...]) -> None:
    """The audit hook, which Python tells of every file that is opened, by whichever library."""
    if event not in ("open", "sqlite3.connect") or _watch.used is None:
        return
    if event == "open":
        _file, _mode, flags = arguments
        if flags & (os.O_WRONLY | os.O_TRUNC):
            return
    file = arguments[0]
    is_descriptor = isinstance(file, int)
    if is_descriptor or not _is_opened_for_designer(sys._getframe(1)):
        return
    path = Path(os.fsdecode(file)).resolve()
    if path.parent.name == "__pycache__":
        path = Path(importlib.util.source_from_cache(str(path)))
    if path.is_file() and _is_own(str(path), _watch.homes):
        _watch.used.data[path] = path.read_bytes()


@functools.cache
def _add_audit_hook_once() -> None:
    """Python has no way to remove an audit hook, so this one stays, idle between watches."""
    sys.addaudithook(_note_opening)


# Helpers.


class _TextLoader(SourceFileLoader):
    """Runs a helper from its text. Cached bytecode would miss an edit made within the second."""

    def __init__(self, helper: Helper) -> None:
        super().__init__(helper.name, helper.path)
        self._helper = helper

    def get_code(self, fullname: str) -> CodeType:
        return compile(self._helper.text, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)[source.SOURCE] = self._helper.text
        assert _watch.used is not None
        _watch.used.helpers[self.name] = self._helper
        super().exec_module(module)


def _usual_spec(name: str, path: Sequence[str] | None) -> ModuleSpec | None:
    """What Python would import without our hook."""
    for finder in sys.meta_path:
        if not isinstance(finder, OwnFiles) and (spec := finder.find_spec(name, path, None)):
            return spec
    return None


class OwnFiles:
    """Runs one game's code, with its helpers imported afresh, and notes every file that it uses.

    Imports look in `root` first. Everything in the `homes` is the designer's, even if it lies among
    libraries; by default the only home is the root. A helper is read once and keeps that text.
    `helpers` gives the texts that another process has read already.
    """

    def __init__(
        self, root: Path, homes: Iterable[Path] = (), helpers: Iterable[Helper] = ()
    ) -> None:
        self.root = root
        self._homes = frozenset(homes) or frozenset([root])
        self._search_path = [str(root)]
        self._helpers = {helper.name: helper for helper in helpers}

    @contextlib.contextmanager
    def watching(self) -> Iterator[FilesUsed]:
        """Run the designer's code in this block. What it gives fills up as that code runs."""
        with _lock, self._importing_afresh():
            _add_audit_hook_once()
            # One game's code may load another game.
            outer_homes = _watch.homes
            outer_used = _watch.used
            _watch.homes = self._homes
            _watch.used = FilesUsed()
            try:
                yield _watch.used
            finally:
                _watch.homes = outer_homes
                _watch.used = outer_used

    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """The import hook, which Python calls while this object is in `sys.meta_path`."""
        if _watch.used is None:
            # The import is another thread's.
            return None
        if name not in self._helpers:
            spec = _usual_spec(name, path)
            if spec is None:
                return self._missing_package(name)
            file = Path(spec.origin or "")
            if not (file.suffix == ".py" and file.is_file() and _is_own(str(file), self._homes)):
                return spec
            text = importlib.util.decode_source(file.read_bytes())
            self._helpers[name] = Helper(name, str(file), text)
        helper = self._helpers[name]
        return importlib.util.spec_from_file_location(name, helper.path, loader=_TextLoader(helper))

    def _missing_package(self, name: str) -> ModuleSpec | None:
        """A worker may have been sent helpers whose folder it lacks. This stands in for one."""
        if any(helper.startswith(f"{name}.") for helper in self._helpers):
            return ModuleSpec(name, None, is_package=True)
        return None

    def _is_helper(self, name: str, module: object) -> bool:
        spec = vars(module).get("__spec__") if type(module) is ModuleType else None
        if spec is None or name in ("__main__", "__mp_main__"):
            return False
        if isinstance(spec.loader, NamespaceLoader):
            # A folder with no `__init__.py` holds on to its modules, so it must go with them.
            return all(_is_own(folder, self._homes) for folder in spec.submodule_search_locations)
        return str(spec.origin).endswith(".py") and _is_own(spec.origin, self._homes)

    def _take_out_helpers(self) -> dict[str, ModuleType]:
        """Remove the designer's own modules from `sys.modules`, and return them."""
        modules = sys.modules.copy()
        names = [name for name, module in modules.items() if self._is_helper(name, module)]
        return {name: sys.modules.pop(name) for name in names}

    @contextlib.contextmanager
    def _importing_afresh(self) -> Iterator[None]:
        """Hide the helpers that the program has imported already, so that our hook sees all."""
        hidden = self._take_out_helpers()
        usual_path = sys.path.copy()
        usual_bytecode_setting = sys.dont_write_bytecode
        sys.path[:0] = self._search_path
        sys.meta_path.insert(0, self)
        sys.dont_write_bytecode = True
        importlib.invalidate_caches()
        try:
            yield
        finally:
            self._take_out_helpers()
            sys.modules.update(hidden)
            sys.dont_write_bytecode = usual_bytecode_setting
            sys.meta_path.remove(self)
            self._restore_path(usual_path)

    def _restore_path(self, usual_path: list[str]) -> None:
        """Take the designer's folders out of `sys.path`, and keep them for this game's next run.

        Left there, they would lend this game's helpers to the next game that is loaded. A folder
        that a library has added stays.
        """
        added = [folder for folder in sys.path if folder not in usual_path]
        own = [folder for folder in added if _is_own(str(folder), self._homes)]
        self._search_path = list(dict.fromkeys([*own, *self._search_path]))
        sys.path[:] = usual_path + [folder for folder in added if folder not in own]
