"""A run's folder: its settings, and a line for each finished game, in order.

Lines are only ever appended, so after a crash the file is a prefix of the run, and at worst its
last line is torn.
"""

import dataclasses
import json
import re
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from filelock import FileLock, Timeout

from linkboard.core.errors import LinkboardError
from linkboard.core.files import flush_to_disk, remove_drafts, write_atomically
from linkboard.core.spec import VERSION
from linkboard.lab.arena import Played

FORMAT = 1
SETTINGS, GAMES = "settings.json", "games.jsonl"
_SYNC_SECONDS = 1.0


def _versions_in(settings: object) -> list[tuple[str, str]]:
    """The name and version of each designer's game that the settings name."""
    return re.findall(rf'"(\w+):(?:[^"]*,)?{VERSION}=(\w+)"', json.dumps(settings))


class Journal:
    """Use it in a `with` block, which keeps other runs out of the folder."""

    def __init__(self, folder: Path, settings: Mapping[str, object]) -> None:
        self.folder = folder
        self._settings = json.loads(json.dumps({"format": FORMAT, **settings}))
        self._lock = FileLock(folder / ".lock", timeout=0)
        self._synced = time.monotonic()

    def __enter__(self) -> "Journal":
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            raise LinkboardError(f"another run is using {self.folder}") from None
        try:
            self._check_settings()
            remove_drafts(self.folder)
            self._file = (self.folder / GAMES).open("a+b")
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._file.close()
        finally:
            self._lock.release()

    def _check_settings(self) -> None:
        path = self.folder / SETTINGS
        if not path.exists():
            if any(self.folder.glob("games.*")):
                raise LinkboardError(f"{self.folder} has games but no {SETTINGS}: use a new folder")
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

    def read(self) -> Iterator[Played]:
        """The games so far. Reading to the end drops a torn last line."""
        self._file.seek(0)
        whole = 0
        for number, line in enumerate(self._file, 1):
            if not line.endswith(b"\n"):
                self._file.truncate(whole)
                return
            try:
                played = Played(**json.loads(line))
            except (ValueError, TypeError):
                raise LinkboardError(
                    f"line {number} of {self.folder / GAMES} is damaged. "
                    "Delete it and the lines after it, and those games are played again"
                ) from None
            whole += len(line)
            yield played

    def add(self, played: Played) -> None:
        """Append the next game. It survives a kill at once, and a power cut after a second."""
        line = json.dumps(dataclasses.asdict(played), separators=(",", ":"))
        self._file.write(line.encode() + b"\n")
        self._file.flush()
        if time.monotonic() - self._synced > _SYNC_SECONDS:
            flush_to_disk(self._file)
            self._synced = time.monotonic()
