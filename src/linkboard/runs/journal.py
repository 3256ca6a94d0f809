"""A run's folder: its settings, and a line for each piece of work as it is finished.

Lines are only ever appended, so after a crash the file is a prefix of the run, and at worst its
last line is torn.
"""

import contextlib
import dataclasses
import json
import re
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from filelock import FileLock, Timeout

from linkboard import catalog
from linkboard.core.errors import LinkboardError
from linkboard.core.files import flush_to_disk, remove_drafts, write_atomically
from linkboard.core.spec import VERSION

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Line = TypeVar("Line", bound="DataclassInstance")

FORMAT = 1
SETTINGS, GAMES = "settings.json", "games.jsonl"
_SYNC_SECONDS = 1.0
PLAYERS_FILES = "players_files"
"""Among the settings, a fingerprint of each player's weights or file. Earlier releases had none."""
_VERSIONED_SPEC = re.compile(rf'"((\w+):(?:[^"]*,)?{VERSION}=(\w+))"')


def _as_written_today(found: re.Match[str]) -> str:
    with contextlib.suppress(LinkboardError):
        return json.dumps(catalog.current_spec(json.loads(found[0])))
    return found[0]


def _versions_in(settings: object) -> list[tuple[str, str]]:
    """The name and version of each designer's game that the settings name."""
    return [(name, version) for _, name, version in _VERSIONED_SPEC.findall(json.dumps(settings))]


class RunFolder:
    """Use it in a `with` block, which keeps other runs out. `results` matches what a run writes."""

    def __init__(self, folder: Path, settings: Mapping[str, object], results: str) -> None:
        self.folder, self._results = folder, results
        self._settings = json.loads(json.dumps({"format": FORMAT, **settings}))
        self._open = contextlib.ExitStack()
        self.is_outdated = False
        """Whether an earlier release wrote the settings, and said less in them than we do."""

    def __enter__(self) -> Self:
        self.folder.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as opened:
            try:
                opened.enter_context(FileLock(self.folder / ".lock", timeout=0))
            except Timeout:
                raise LinkboardError(f"another run is using {self.folder}") from None
            self._check_settings()
            remove_drafts(self.folder)
            self._open_files(opened)
            self._open = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def _open_files(self, opened: contextlib.ExitStack) -> None:
        """Open whatever stays open for the whole run."""

    def _write_settings(self) -> None:
        write_atomically(self.folder / SETTINGS, json.dumps(self._settings, indent=2).encode())

    def update_settings(self) -> None:
        """Write outdated settings anew, so that any later change to the rules is noticed."""
        if self.is_outdated:
            self._write_settings()

    def _check_settings(self) -> None:
        path = self.folder / SETTINGS
        if not path.exists():
            if any(self.folder.glob(self._results)):
                raise LinkboardError(
                    f"{self.folder} has results but no {SETTINGS}: use a new folder"
                )
            self._write_settings()
            return
        try:
            written = dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError):
            raise LinkboardError(f"{path} is damaged: mend it, or use a new folder") from None
        stored = json.loads(_VERSIONED_SPEC.sub(_as_written_today, json.dumps(written)))
        self.is_outdated = written != self._settings
        self._check_rules(stored)
        self._check_players(stored.pop(PLAYERS_FILES, None))
        for name in {**self._settings, **stored}:
            if name != PLAYERS_FILES and stored.get(name) != self._settings.get(name):
                raise LinkboardError(
                    f"{self.folder} holds a run with other settings: its {name} is "
                    f"{json.dumps(stored.get(name))[:200]}. Use a new folder"
                )

    def _check_players(self, stored: object) -> None:
        for player, now in self._settings.get(PLAYERS_FILES, {}).items():
            if isinstance(stored, dict) and stored.get(player, now) != now:
                raise LinkboardError(
                    f"the weights or the file of {player} have changed since the run in "
                    f"{self.folder} began. Use a new folder"
                )

    def _check_rules(self, stored: Mapping[str, object]) -> None:
        pairs = zip(_versions_in(stored), _versions_in(self._settings), strict=False)
        for (name, before), (wanted, now) in pairs:
            if name == wanted and before != now:
                raise LinkboardError(
                    f"the rules of {name} have changed since the run in {self.folder} began, from "
                    f"{VERSION} {before} to {now}. Use a new folder, or the earlier file"
                )


class Journal(RunFolder, Generic[Line]):
    """The folder of a run that adds lines of one `kind` to the file of this `name`."""

    def __init__(
        self, folder: Path, settings: Mapping[str, object], kind: type[Line], name: str
    ) -> None:
        super().__init__(folder, settings, f"{Path(name).stem}.*")
        self._kind, self.path, self._synced = kind, folder / name, time.monotonic()
        self._lines_read = 0

    def _open_files(self, opened: contextlib.ExitStack) -> None:
        self._file = opened.enter_context(self.path.open("a+b"))

    def damage(self, fault: str = "is damaged") -> LinkboardError:
        """The refusal for the line that was read last."""
        return LinkboardError(
            f"line {self._lines_read} of {self.path} {fault}. "
            "Delete it and the lines after it, and that work is done again"
        )

    def read(self) -> Iterator[Line]:
        """The lines so far. Reading to the end drops a torn last one."""
        self._file.seek(0)
        whole = self._lines_read = 0
        for line in self._file:
            if not line.endswith(b"\n"):
                self._file.truncate(whole)
                return
            whole, self._lines_read = whole + len(line), self._lines_read + 1
            if line.isspace():
                continue
            try:
                found = self._kind(**json.loads(line))
            except (ValueError, TypeError):
                raise self.damage() from None
            yield found

    def add(self, found: Line) -> None:
        """Append the next line. It survives a kill at once, and a power cut after a second."""
        line = json.dumps(dataclasses.asdict(found), separators=(",", ":"))
        self._file.write(line.encode() + b"\n")
        self._file.flush()
        if time.monotonic() - self._synced > _SYNC_SECONDS:
            flush_to_disk(self._file)
            self._synced = time.monotonic()
