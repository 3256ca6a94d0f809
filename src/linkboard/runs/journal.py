"""A run's folder, which holds its settings and its journal.

The settings are all that decides the run's results. A run resumes only in a folder whose settings
are its own. The journal holds one line for each finished piece of work, and a run resumes by
reading it. Lines are only ever appended, so a crash can at worst leave the last line unfinished.
"""

import contextlib
import dataclasses
import json
import re
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, Self, TypeVar

from filelock import FileLock, Timeout

from linkboard import catalog
from linkboard.core.errors import LinkboardError
from linkboard.core.files import flush_to_disk, remove_drafts, write_atomically
from linkboard.core.spec import VERSION

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Line = TypeVar("Line", bound="DataclassInstance")

FORMAT = 1
SETTINGS = "settings.json"
GAMES = "games.jsonl"
PLAYERS_FILES = "players_files"
"""The setting that holds a fingerprint of each player's weights or file."""

_SYNC_SECONDS = 1.0
_LONGEST_VALUE_SHOWN = 200
_VERSIONED_SPEC = re.compile(rf'"(?P<name>\w+):(?:[^"]*,)?{VERSION}=(?P<version>\w+)"')
"""The spec of a designer's game, as a string in JSON text."""


class _Rules(NamedTuple):
    """One version of a designer's game."""

    name: str
    version: str


def _rules_in(settings: object) -> list[_Rules]:
    """Each designer's game that the settings name, at any depth."""
    specs = _VERSIONED_SPEC.finditer(json.dumps(settings))
    return [_Rules(spec["name"], spec["version"]) for spec in specs]


def _with_current_specs(settings: dict[str, object]) -> dict[str, object]:
    """The settings with each designer's spec as this release would write it.

    An earlier release may have given the same rules another version, and its folders must resume.
    """

    def current(spec: re.Match[str]) -> str:
        try:
            return json.dumps(catalog.current_spec(json.loads(spec[0])))
        except LinkboardError:
            return spec[0]

    return dict(json.loads(_VERSIONED_SPEC.sub(current, json.dumps(settings))))


class RunFolder:
    """A folder that belongs to one run. Use it in a `with` block, which keeps other runs out.

    `results` is a glob that matches the files which the run writes.
    """

    def __init__(self, folder: Path, settings: Mapping[str, object], results: str) -> None:
        self.folder = folder
        self._results = results
        # Passing through JSON turns tuples into lists, so that these compare with stored settings.
        self._settings = json.loads(json.dumps({"format": FORMAT, **settings}))
        self._open = contextlib.ExitStack()
        self.is_outdated = False
        """Whether the stored settings fit this run, but are in an earlier release's form."""

    def __enter__(self) -> Self:
        self.folder.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as opened:
            try:
                opened.enter_context(FileLock(self.folder / ".lock", timeout=0))
            except Timeout:
                raise LinkboardError(f"another run is using {self.folder}") from None
            if (self.folder / SETTINGS).exists():
                self._check_settings()
            else:
                self._begin()
            remove_drafts(self.folder)
            self._open_files(opened)
            self._open = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def _open_files(self, opened: contextlib.ExitStack) -> None:
        """A subclass opens here the files that stay open for the whole run."""

    def _write_settings(self) -> None:
        write_atomically(self.folder / SETTINGS, json.dumps(self._settings, indent=2).encode())

    def update_settings(self) -> None:
        """Write outdated settings anew, so that any later change to the rules is noticed."""
        if self.is_outdated:
            self._write_settings()

    def _begin(self) -> None:
        if any(self.folder.glob(self._results)):
            raise LinkboardError(f"{self.folder} has results but no {SETTINGS}: use a new folder")
        self._write_settings()

    def _check_settings(self) -> None:
        path = self.folder / SETTINGS
        try:
            written = dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError):
            raise LinkboardError(f"{path} is damaged: mend it, or use a new folder") from None
        self.is_outdated = written != self._settings
        stored = _with_current_specs(written)
        # The rules and the players' files come first, since their refusals say more.
        self._check_rules(stored)
        self._check_players(stored.get(PLAYERS_FILES))
        for name in {**self._settings, **stored}:
            if name != PLAYERS_FILES and stored.get(name) != self._settings.get(name):
                value = json.dumps(stored.get(name))[:_LONGEST_VALUE_SHOWN]
                raise LinkboardError(
                    f"{self.folder} holds a run with other settings: "
                    f"it began with {name}={value}. Use a new folder"
                )

    def _check_players(self, stored_fingerprints: object) -> None:
        if not isinstance(stored_fingerprints, dict):
            # Folders from earlier releases have no fingerprints, and must still resume.
            return
        for player, fingerprint in self._settings.get(PLAYERS_FILES, {}).items():
            if stored_fingerprints.get(player, fingerprint) != fingerprint:
                raise LinkboardError(
                    f"the weights or the file of {player} have changed since the run in "
                    f"{self.folder} began. Use a new folder"
                )

    def _check_rules(self, stored: Mapping[str, object]) -> None:
        for before, now in zip(_rules_in(stored), _rules_in(self._settings), strict=False):
            if before.name == now.name and before.version != now.version:
                raise LinkboardError(
                    f"the rules of {now.name} have changed since the run in {self.folder} began, "
                    f"from {VERSION} {before.version} to {now.version}. "
                    "Use a new folder, or the earlier file"
                )


class Journal(RunFolder, Generic[Line]):
    """A run's folder with a journal, which is the file called `name`.

    Each line is an instance of the dataclass `kind`, as JSON. So the names of that class's fields
    are a stored format.
    """

    def __init__(
        self, folder: Path, settings: Mapping[str, object], kind: type[Line], name: str
    ) -> None:
        super().__init__(folder, settings, results=f"{Path(name).stem}.*")
        self.path = folder / name
        self._kind = kind
        self._synced_at = time.monotonic()
        self._lines_read = 0

    def _open_files(self, opened: contextlib.ExitStack) -> None:
        self._file = opened.enter_context(self.path.open("a+b"))

    def damage(self, fault: str = "is damaged") -> LinkboardError:
        """The refusal to raise if something is wrong with the line that was read last."""
        return LinkboardError(
            f"line {self._lines_read} of {self.path} {fault}. "
            "Delete it and the lines after it, and that work is done again"
        )

    def read(self) -> Iterator[Line]:
        """The lines so far. If the last is unfinished, reading that far cuts it from the file."""
        self._file.seek(0)
        self._lines_read = 0
        bytes_read = 0
        for text in self._file:
            if not text.endswith(b"\n"):
                self._file.truncate(bytes_read)
                return
            bytes_read += len(text)
            self._lines_read += 1
            if text.isspace():
                continue
            try:
                line = self._kind(**json.loads(text))
            except (ValueError, TypeError):
                raise self.damage() from None
            yield line

    def add(self, line: Line) -> None:
        """Append a line. It survives a kill at once, and a power cut after about a second."""
        text = json.dumps(dataclasses.asdict(line), separators=(",", ":"))
        self._file.write(text.encode() + b"\n")
        self._file.flush()
        if time.monotonic() - self._synced_at > _SYNC_SECONDS:
            flush_to_disk(self._file)
            self._synced_at = time.monotonic()
