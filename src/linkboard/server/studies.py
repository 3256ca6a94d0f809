"""The owner's studies. Each is a folder, and `linkboard study` at work in it, one at a time."""

import contextlib
import os
import re
import secrets
import shutil
import sys
import threading
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from linkboard.core.errors import NotLoaded
from linkboard.core.files import write_atomically
from linkboard.lab.study.design import Design
from linkboard.runs.journal import GAMES
from linkboard.server.children import Child
from linkboard.server.refusals import Conflict, NotFound, TooMany
from linkboard.server.wording import describe_subject, why_unavailable

MAX_STUDIES = 200
_ORDER, _LOG, _REPORT, _SUMMARY = "order.json", "log.txt", "report.html", "summary.md"


class Order(BaseModel):
    """What was asked for. `total` is the games that it takes."""

    format: Literal[1] = 1
    specs: list[str]
    games: int
    top_level: int
    # On the command line a player could also be a file to run.
    player: str | None = Field(pattern=r"^\w+(=\d+)?$")
    total: int

    def arguments(self) -> list[str]:
        """The same, as a command line."""
        player = ["--player", self.player] if self.player else []
        return [*self.specs, f"--games={self.games}", f"--top-level={self.top_level}", *player]


class Study(BaseModel):
    """A study as its page lists it. `problem` is why it stopped, if it said."""

    id: str
    order: Order
    subjects: list[str]
    state: Literal["running", "stopped", "done"]
    played: int
    problem: str
    has_summary: bool = False
    """Whether it has the files for a forum, which the first release did not make."""


def _lines_in(path: Path) -> int:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return sum(chunk.count(b"\n") for chunk in iter(lambda: file.read(1 << 20), b""))
    return 0


def _unavailable(order: Order) -> str:
    return next(filter(None, map(why_unavailable, order.specs)), "")


def _problem_in(log: str) -> str:
    """The command's own refusal. The rest of its log, such as Python's warnings, is no player's."""
    if refusal := re.search(r"^linkboard: (.*)", log, re.MULTILINE):
        return refusal[1]
    return f"It stopped unexpectedly; its {_LOG} has the details." if "Traceback" in log else ""


class Studies:
    """The folder of studies."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.RLock()
        self._latest: tuple[str, Child] | None = None

    def _running(self) -> str | None:
        return self._latest[0] if self._latest and self._latest[1].is_running else None

    def _read(self, id: str) -> Study:
        folder, is_running = self._folder / id, self._running() == id
        try:
            if not re.fullmatch("[0-9a-f]{32}", id):
                raise FileNotFoundError(id)
            order = Order.model_validate_json((folder / _ORDER).read_bytes())
        except (OSError, ValidationError):
            raise NotFound("there is no such study") from None
        subjects = [s if why_unavailable(s) else describe_subject(s) for s in order.specs]
        facts: dict[str, Any] = {"id": id, "order": order, "subjects": subjects}
        if (folder / _REPORT).exists():
            facts["has_summary"] = (folder / _SUMMARY).exists()
            return Study(**facts, state="done", played=order.total, problem="")
        log = (folder / _LOG).read_text("utf-8", "replace") if (folder / _LOG).exists() else ""
        return Study(
            **facts,
            state="running" if is_running else "stopped",
            played=_lines_in(folder / GAMES),
            problem="" if is_running else _unavailable(order) or _problem_in(log),
        )

    def listed(self) -> list[Study]:
        """Newest first."""
        with self._lock:
            studies = []
            for path in sorted(self._folder.glob(f"*/{_ORDER}"), key=lambda p: -p.stat().st_mtime):
                with contextlib.suppress(NotFound):
                    studies.append(self._read(path.parent.name))
            return studies

    def result(self, id: str, name: str) -> Path:
        """One of a finished study's files."""
        if self._read(id).state != "done":
            raise NotFound("this study is not finished")
        if not (path := self._folder / id / name).exists():
            raise NotFound(f"this study has no {name}")
        return path

    def add(self, design: Design) -> Study:
        """Start a new study."""
        order = Order(
            specs=[start.spec for start in design.starts],
            games=design.games,
            top_level=design.top_level,
            player=design.player,
            total=design.total(),
        )
        with self._lock:
            self._check_idle()
            if len(self.listed()) >= MAX_STUDIES:
                raise TooMany(f"the lab keeps {MAX_STUDIES} studies; delete one first")
            folder = self._folder / secrets.token_hex(16)
            folder.mkdir(parents=True)
            write_atomically(folder / _ORDER, order.model_dump_json().encode())
            return self.resume(folder.name)

    def _check_idle(self) -> None:
        if self._running():
            raise Conflict("another study is running; wait for it, or pause it")

    def resume(self, id: str) -> Study:
        """Set a stopped study going, below the priority of play."""
        with self._lock:
            study, folder = self._read(id), self._folder / id
            if study.state != "stopped":
                return study
            self._check_idle()
            if reason := _unavailable(study.order):
                raise NotLoaded(reason)
            self.close()
            with (folder / _LOG).open("wb") as log:
                arguments = f"--out={folder}", *study.order.arguments()
                process = Child("linkboard", "study", *arguments, log=log)
            self._latest = id, process
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, process.pid, 15)
            return self._read(id)

    def pause(self, id: str) -> Study:
        """Stop a study. Its games are on the disk already."""
        with self._lock:
            if self._running() == id:
                self.close()
                (self._folder / id / _LOG).write_bytes(b"")
            return self._read(id)

    def remove(self, id: str) -> None:
        """Delete a study and its games."""
        with self._lock:
            shutil.rmtree(self._folder / self.pause(id).id)

    def close(self) -> None:
        """Stop whatever is running."""
        if self._latest:
            self._latest[1].close()
