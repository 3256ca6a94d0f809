"""A designer's game as it was loaded: its class, the files behind it, and their version."""

import functools
import importlib.util
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from linkboard.boards.geometry import Geometry
from linkboard.compiler import source
from linkboard.compiler.definition import Definition
from linkboard.compiler.own_files import FilesUsed, OwnFiles
from linkboard.compiler.version import former_versions, version_of
from linkboard.rules import Rules

_INSTANCES_KEPT = 64


class _Instance(NamedTuple):
    """The rules with one set of options, and the files that went into them."""

    rules: Rules
    geometry: Geometry
    version: str
    used: FilesUsed


def _helpers_in(folder: Path | None, used: FilesUsed) -> dict[str, str]:
    """The text of each helper that was imported straight from a folder, by path."""
    if folder is None:
        return {}
    return {
        helper.path: helper.text
        for helper in sorted(used.helpers.values())
        if Path(helper.path) == folder / f"{helper.name}.py"
    }


class LoadedDefinition(Definition):
    """The definition of a game that is not shipped, and so needs a version.

    `run` runs the designer's code and returns the game's class. `beside` is the folder of the
    game's file, or None for a game in an installed package.

    `version` covers the files that this run has used. The game's `board` method may read more, and
    may read other files for other options. So the version in a spec comes from `version_with`,
    although in most games that is the same for all options.
    """

    def __init__(
        self, run: Callable[[], type[Rules]], files: OwnFiles, beside: Path | None
    ) -> None:
        with files.watching() as used:
            kind = run()
            super().__init__(kind, _helpers_in(beside, used))
        self._run = run
        self._files = files
        self._used_by_loading = used
        self._cached_instance = functools.lru_cache(_INSTANCES_KEPT)(self._make_instance)
        self.helpers = tuple(used.helpers.values())
        self.version = self._version_of(used)
        self.board_has_read = False
        """Whether `board` has imported or read any file, for any options so far."""

    def _relative_name(self, path: Path) -> str | None:
        """A file's path within the game's folder, which stays the same when that folder moves."""
        root = self._files.root
        return path.relative_to(root).as_posix() if path.is_relative_to(root) else None

    def _version_of(self, used: FilesUsed) -> str:
        main_modules = [source.parse(text) for text in self.texts.values()]
        other_modules = {
            helper.name: source.parse(helper.text)
            for helper in used.helpers.values()
            if helper.path not in self.texts
        }
        data = {}
        outside_count = 0
        for path, content in used.data.items():
            name = self._relative_name(path)
            if name is None:
                # A path outside the folder differs among computers, so such files are numbered.
                outside_count += 1
                name = f"/{outside_count}"
            if path.suffix == ".py":
                other_modules[name] = source.parse(importlib.util.decode_source(content))
            else:
                data[name] = content
        return version_of(main_modules, other_modules, data)

    @functools.cached_property
    def former_versions(self) -> set[str]:
        """The versions that earlier releases gave these rules, which stored files may have."""
        classes = [source.parse(text) for text in self._class_texts.values()]
        helpers = [
            source.parse(text) for path, text in self.texts.items() if path not in self._class_texts
        ]
        return former_versions(classes, helpers)

    def _make_instance(self, options: tuple[tuple[str, str], ...]) -> _Instance:
        with self._files.watching() as used_by_board:
            # The designer's code may have cached a file that it read for other options, and then
            # would not be seen to open it. Running the whole of it again clears any such cache.
            kind = self._run() if self.board_has_read else self.kind
            try:
                rules, geometry = self._instantiate(kind, dict(options))
            finally:
                if not used_by_board.is_empty:
                    self.board_has_read = True
        if used_by_board.is_empty:
            return _Instance(rules, geometry, self.version, self._used_by_loading)
        used = self._used_by_loading.joined_with(used_by_board)
        return _Instance(rules, geometry, self._version_of(used), used)

    def _instance_with(self, options: Mapping[str, str]) -> _Instance:
        """The instance is made only once, so its rules and its version come from the same files."""
        complete = tuple(
            (option.name, options.get(option.name, option.default)) for option in self.own_options
        )
        return self._cached_instance(complete)

    def instantiate(self, options: Mapping[str, str]) -> tuple[Rules, Geometry]:
        instance = self._instance_with(options)
        return instance.rules, instance.geometry

    def version_with(self, options: Mapping[str, str]) -> str:
        """The version of the rules with these options, and the defaults of the rest."""
        return self._instance_with(options).version

    def files_with(self, options: Mapping[str, str]) -> dict[str, bytes]:
        """The content of each file that this version covers and that lies in the game's folder."""
        used = self._instance_with(options).used
        texts = self.texts | {helper.path: helper.text for helper in used.helpers.values()}
        contents = {Path(path): text.encode() for path, text in texts.items()} | used.data
        files = {}
        for path, content in contents.items():
            if name := self._relative_name(path):
                files[name] = content
        return files
