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

from linkboard.core.errors import LinkboardError
from linkboard.core.files import flush_to_disk, remove_drafts, write_atomically
from linkboard.core.spec import VERSION

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Line = TypeVar("Line", bound="DataclassInstance")

FORMAT = 1
SETTINGS, GAMES = "settings.json", "games.jsonl"
_SYNC_SECONDS = 1.0


def _versions_in(settings: object) -> list[tuple[str, str]]:
    """The name and version of each designer's game that the settings name."""
    return re.findall(rf'"(\w+):(?:[^"]*,)?{VERSION}=(\w+)"', json.dumps(settings))


class RunFolder:
    """Use it in a `with` block, which keeps other runs out. `results` matches what a run writes."""

    def __init__(self, folder: Path, settings: Mapping[str, object], results: str) -> None:
        self.folder, self._results = folder, results
        self._settings = json.loads(json.dumps({"format": FORMAT, **settings}))
        self._open = contextlib.ExitStack()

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

    def _check_settings(self) -> None:
        path = self.folder / SETTINGS
        if not path.exists():
            if any(self.folder.glob(self._results)):
                raise LinkboardError(
                    f"{self.folder} has results but no {SETTINGS}: use a new folder"
                )
            write_atomically(path, json.dumps(self._settings, indent=2).encode())
            return
        try:
            stored = dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError):
            raise LinkboardError(f"{path} is damaged: mend it, or use a new folder") from None
        self._check_rules(stored)
        for name in {**self._settings, **stored}:
            if stored.get(name) != self._settings.get(name):
                raise LinkboardError(
                    f"{self.folder} holds a run with other settings: its {name} is "
                    f"{json.dumps(stored.get(name))[:200]}. Use a new folder"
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

    def damage(self) -> LinkboardError:
        """The refusal for the line that was read last."""
        return LinkboardError(
            f"line {self._lines_read} of {self.path} is damaged. "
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
