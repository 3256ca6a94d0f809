"""A designer's game as it was loaded: its class, the files behind it, and their version."""

import functools
import importlib.util
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from linkboard.boards.geometry import Geometry
from linkboard.compiler import source
from linkboard.compiler.definition import Definition
from linkboard.compiler.own_files import OwnFiles, Reading
from linkboard.compiler.version import former_versions, version_of
from linkboard.rules import Rules

_BOARDS_KEPT = 64


class _Board(NamedTuple):
    rules: Rules
    geometry: Geometry
    version: str
    reading: Reading


class LoadedDefinition(Definition):
    """`run` runs the designer's code, and gives the game's class. `beside` is its file's folder.

    `version` covers what that run has used. `board` may read more, and other files for other
    options. So a spec's version depends on its options, although in most games it is one for all.
    """

    def __init__(
        self, run: Callable[[], type[Rules]], files: OwnFiles, beside: Path | None
    ) -> None:
        with files.reading() as reading:
            kind = run()
            near = {
                helper.path: helper.text
                for helper in sorted(reading.helpers.values())
                if beside and Path(helper.path) == beside / f"{helper.name}.py"
            }
            super().__init__(kind, near)
        self._run = run
        self._files = files
        self._reading = reading
        self.helpers = tuple(reading.helpers.values())
        self._made_boards = functools.lru_cache(_BOARDS_KEPT)(self._make_board)
        self.version = self._version_of(reading)
        self.board_has_read = False

    def _name_of(self, path: Path) -> str | None:
        """A file's place in the game's folder, which stays the same when that folder moves."""
        root = self._files.root
        return path.relative_to(root).as_posix() if path.is_relative_to(root) else None

    def _version_of(self, reading: Reading) -> str:
        helpers = (helper for helper in reading.helpers.values() if helper.path not in self.texts)
        far = {helper.name: source.parse(helper.text) for helper in helpers}
        data = {}
        elsewhere = 0
        for path, content in reading.data.items():
            name = self._name_of(path)
            if name is None:
                # A path outside the folder differs among computers, so its turn stands for it.
                elsewhere += 1
                name = f"/{elsewhere}"
            if path.suffix == ".py":
                far[name] = source.parse(importlib.util.decode_source(content))
            else:
                data[name] = content
        return version_of(list(map(source.parse, self.texts.values())), far, data)

    @functools.cached_property
    def former_versions(self) -> set[str]:
        """What earlier releases called these rules. They did not look at every file."""
        beside = (text for path, text in self.texts.items() if path not in self._class_texts)
        classes = list(map(source.parse, self._class_texts.values()))
        return former_versions(classes, list(map(source.parse, beside)))

    def _make_board(self, options: tuple[tuple[str, str], ...]) -> _Board:
        with self._files.reading() as own:
            # Code that has read a file for one board may have cached it, which would hide it here.
            kind = self._run() if self.board_has_read else self.kind
            try:
                rules, geometry = self._instantiate(kind, dict(options))
            finally:
                self.board_has_read |= own != Reading()
        if own == Reading():
            return _Board(rules, geometry, self.version, self._reading)
        whole = Reading(self._reading.helpers | own.helpers, self._reading.data | own.data)
        return _Board(rules, geometry, self._version_of(whole), whole)

    def _board_with(self, options: Mapping[str, str]) -> _Board:
        """It is made once, so that its version and its rules come from the same files."""
        own = self.info.options[:-1]
        return self._made_boards(tuple((o.name, options.get(o.name, o.default)) for o in own))

    def instantiate(self, options: Mapping[str, str]) -> tuple[Rules, Geometry]:
        board = self._board_with(options)
        return board.rules, board.geometry

    def version_with(self, options: Mapping[str, str]) -> str:
        """The version of the rules with these options, and the defaults of the rest."""
        return self._board_with(options).version

    def files_with(self, options: Mapping[str, str]) -> dict[str, bytes]:
        """The content of each file behind that version that lies in the game's folder."""
        reading = self._board_with(options).reading
        texts = self.texts | {helper.path: helper.text for helper in reading.helpers.values()}
        files = {Path(path): text.encode() for path, text in texts.items()} | reading.data
        return {name: files[path] for path in files if (name := self._name_of(path))}
