"""The bot's folder: a note for each game that is running, and a record of each that is over."""

import contextlib
import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

import linkboard as lb
from linkboard.abstract_play.games import report_of
from linkboard.abstract_play.site import Address, SiteGame

log = logging.getLogger(__name__)


class Decision(BaseModel):
    """The move that the bot has chosen, and the moves that it answers."""

    format: Literal[1] = 1
    after: list[str]
    move: str


@contextlib.contextmanager
def _if_the_disk_allows(address: Address) -> Iterator[None]:
    """A note is needed only after a crash, so a full disk must not cost a turn."""
    try:
        yield
    except OSError as error:
        log.warning("%s: could not write its note: %s", address, error.strerror)


class Folder:
    """A game's note is empty until the bot first moves, and then holds its latest `Decision`."""

    def __init__(self, path: Path) -> None:
        self._records = path
        self._notes = path / "running"
        self._notes.mkdir(parents=True, exist_ok=True)

    def _note(self, address: Address) -> Path:
        return self._notes / f"{address}.json"

    def running_games(self) -> list[Address]:
        """The games that have notes."""
        parts = (note.stem.partition(".") for note in self._notes.glob("[a-z]*.*.json"))
        return [Address(name, game_id) for name, _dot, game_id in parts]

    def remember(self, address: Address) -> None:
        """Make sure that a game has a note. Any thread may call this."""
        with _if_the_disk_allows(address):
            self._note(address).touch()

    def forget(self, address: Address) -> None:
        """Remove a game's note."""
        self._note(address).unlink(missing_ok=True)

    def write_decision(self, address: Address, decision: Decision) -> None:
        """Call this before sending the move. A note that a crash cuts short then loses nothing."""
        with _if_the_disk_allows(address):
            self._note(address).write_text(decision.model_dump_json(), "utf-8")

    def decision(self, address: Address) -> Decision | None:
        """The decision in a game's note, if it has a whole one."""
        with contextlib.suppress(OSError, ValidationError):
            return Decision.model_validate_json(self._note(address).read_bytes())
        return None

    def keep_record(self, address: Address, game: SiteGame) -> Path:
        """Write a finished game as `.lbr`. One that our rules refuse stays in the site's form."""
        report = self._records / f"{address}.json"
        report.write_text(json.dumps(report_of(game)), "utf-8")
        try:
            record = lb.read_record(report)
        except lb.BadRecord as refusal:
            log.warning("%s: %r", address, str(refusal))
            return report
        path = report.with_suffix(".lbr")
        lb.write_record(record, path)
        report.unlink()
        return path
