"""Finding out what a designer's game is made of: the modules it imports, and the data it reads.

A file is the designer's own unless it belongs to Python, to Linkboard or to an installed library.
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
_PYTHON = Path(sysconfig.get_path("stdlib")).resolve()

# Imports change `sys`, so only one designer's code may be watched at a time.
_lock = threading.RLock()
_watch = threading.local()


class Helper(NamedTuple):
    """A module of the designer's own, as it was when the game first imported it."""

    name: str
    path: str
    text: str


@dataclass
class Reading:
    """What one run of a designer's code has imported, by name, and read, by path."""

    helpers: dict[str, Helper] = field(default_factory=dict)
    data: dict[Path, bytes] = field(default_factory=dict)


@functools.cache
def _holds_libraries(folder: Path) -> bool:
    is_known = folder in (_LINKBOARD, _PYTHON) or folder.name in ("site-packages", "dist-packages")
    return is_known or any(folder.glob("*.dist-info"))


@functools.lru_cache(maxsize=1 << 14)
def _is_own(file: str, homes: frozenset[Path]) -> bool:
    """The nearest folder decides, so a virtual environment may lie inside the designer's."""
    path = Path(file).resolve()
    for place in (path, *path.parents):
        if place in homes:
            return True
        if _holds_libraries(place):
            return False
    return True


def _is_asked_for(frame: FrameType | None) -> bool:
    """Whether a designer's code opens a file, and not Linkboard or a library as it starts up."""
    while frame and source.SOURCE not in frame.f_globals:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        is_library = not _is_own(frame.f_code.co_filename, _watch.homes)
        if package == "linkboard" or (is_library and frame.f_code.co_name == "<module>"):
            return False
        frame = frame.f_back
    return frame is not None


def _note_opening(event: str, arguments: tuple[Any, ...]) -> None:
    """Python tells this hook of every file that is opened, by whichever library."""
    if event not in ("open", "sqlite3.connect") or getattr(_watch, "reading", None) is None:
        return
    is_written = event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC)
    if is_written or isinstance(arguments[0], int) or not _is_asked_for(sys._getframe(1)):
        return
    path = Path(os.fsdecode(arguments[0])).resolve()
    if path.parent.name == "__pycache__":
        path = Path(importlib.util.source_from_cache(str(path)))
    if path.is_file() and _is_own(str(path), _watch.homes):
        _watch.reading.data[path] = path.read_bytes()


@functools.cache
def _start_listening() -> None:
    sys.addaudithook(_note_opening)


class _TextLoader(SourceFileLoader):
    """Runs a helper from its text. Cached bytecode would miss an edit made within the second."""

    def __init__(self, helper: Helper) -> None:
        super().__init__(helper.name, helper.path)
        self._helper = helper

    def get_code(self, fullname: str) -> CodeType:
        return compile(self._helper.text, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)[source.SOURCE] = self._helper.text
        _watch.reading.helpers[self.name] = self._helper
        super().exec_module(module)


class OwnFiles:
    """Runs one game's code, with its helpers imported afresh, and notes every file that it uses.

    Imports look in `root` first. All that lies in the `homes` is the designer's, even among
    libraries. A helper keeps the text that it first had, or that is given in `helpers`.
    """

    def __init__(
        self, root: Path, homes: Iterable[Path] = (), helpers: Iterable[Helper] = ()
    ) -> None:
        self.root = root
        self._homes = frozenset(homes) or frozenset([root])
        self._search_path = [str(root)]
        self._helpers = {helper.name: helper for helper in helpers}

    def _usual_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        others = (finder for finder in sys.meta_path if not isinstance(finder, OwnFiles))
        return next(filter(None, (finder.find_spec(name, path, None) for finder in others)), None)

    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """As one of `sys.meta_path`, this takes over the designer's own modules."""
        if getattr(_watch, "reading", None) is None:
            return None
        if name not in self._helpers:
            spec = self._usual_spec(name, path)
            if spec is None and any(known.startswith(f"{name}.") for known in self._helpers):
                # A worker may lack the folder that holds the helpers which it was sent.
                return ModuleSpec(name, None, is_package=True)
            file = Path(spec.origin or "") if spec else Path()
            if not (file.suffix == ".py" and file.is_file() and _is_own(str(file), self._homes)):
                return spec
            text = importlib.util.decode_source(file.read_bytes())
            self._helpers[name] = Helper(name, str(file), text)
        helper = self._helpers[name]
        return importlib.util.spec_from_file_location(name, helper.path, loader=_TextLoader(helper))

    def _is_helper(self, name: str, module: object) -> bool:
        spec = vars(module).get("__spec__") if type(module) is ModuleType else None
        if spec is None or name in ("__main__", "__mp_main__"):
            return False
        if isinstance(spec.loader, NamespaceLoader):
            # A folder with no `__init__.py` holds on to its modules, so it must go with them.
            return all(_is_own(folder, self._homes) for folder in spec.submodule_search_locations)
        return str(spec.origin).endswith(".py") and _is_own(spec.origin, self._homes)

    def _take_out_helpers(self) -> dict[str, ModuleType]:
        modules = sys.modules.copy()
        names = [name for name in modules if self._is_helper(name, modules[name])]
        return {name: sys.modules.pop(name) for name in names}

    @contextlib.contextmanager
    def _importing(self) -> Iterator[None]:
        """What the program has imported already is hidden meanwhile, so it makes no difference."""
        hidden = self._take_out_helpers()
        usual_path = sys.path.copy()
        usual_writing = sys.dont_write_bytecode
        sys.path[:0] = self._search_path
        sys.meta_path.insert(0, self)
        sys.dont_write_bytecode = True
        importlib.invalidate_caches()
        try:
            yield
        finally:
            self._take_out_helpers()
            sys.modules.update(hidden)
            sys.dont_write_bytecode = usual_writing
            sys.meta_path.remove(self)
            # A folder that this game adds would lend its helpers to the next game that is loaded.
            added = [folder for folder in sys.path if folder not in usual_path]
            own = [folder for folder in added if _is_own(str(folder), self._homes)]
            self._search_path = list(dict.fromkeys([*own, *self._search_path]))
            sys.path[:] = usual_path + [folder for folder in added if folder not in own]

    @contextlib.contextmanager
    def reading(self) -> Iterator[Reading]:
        """Run the designer's code in this block."""
        with _lock, self._importing():
            _start_listening()
            outer = vars(_watch).copy()
            _watch.homes = self._homes
            _watch.reading = Reading()
            try:
                yield _watch.reading
            finally:
                vars(_watch).clear()
                vars(_watch).update(outer)
