"""The owner's studies. Each is a folder that `linkboard study` works in. One runs at a time."""

import contextlib
import os
import re
import secrets
import shutil
import sys
import threading
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from linkboard.core.errors import NotLoaded
from linkboard.core.files import write_atomically
from linkboard.lab.study.design import Design
from linkboard.runs.journal import GAMES
from linkboard.server.children import Child
from linkboard.server.refusals import Conflict, NotFound, TooMany
from linkboard.server.wording import describe_subject, why_unavailable

MAX_STUDIES = 200
_ORDER = "order.json"
_LOG = "log.txt"
_REPORT = "report.html"
_SUMMARY = "summary.md"
# A study gives way to the games that people are playing.
_NICENESS = 15
_CHUNK_BYTES = 1 << 20


class Order(BaseModel):
    """The study that was asked for. `total` is the number of games that it takes."""

    format: Literal[1] = 1
    specs: list[str]
    games: int
    top_level: int
    # The pattern keeps out the path of a file, which the command would run as a player.
    player: str | None = Field(pattern=r"^\w+(=\d+)?$")
    total: int

    def arguments(self) -> list[str]:
        """The order, as the arguments of `linkboard study`."""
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


class _Run(NamedTuple):
    """A study's command, which may since have ended."""

    study_id: str
    process: Child


def _lines_in(path: Path) -> int:
    count = 0
    with contextlib.suppress(OSError), path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            count += chunk.count(b"\n")
    return count


def _why_unavailable(order: Order) -> str:
    """Why the study cannot go on, if one of its games is not loaded."""
    for spec in order.specs:
        if reason := why_unavailable(spec):
            return reason
    return ""


def _problem_in(log: Path) -> str:
    """The command's own refusal. The rest of the log, such as Python's warnings, is not shown."""
    text = log.read_text("utf-8", "replace") if log.exists() else ""
    if refusal := re.search(r"^linkboard: (?P<cause>.*)", text, re.MULTILINE):
        return refusal["cause"]
    if "Traceback" in text:
        return f"It stopped unexpectedly; its {_LOG} has the details."
    return ""


class Studies:
    """The folder of studies."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.RLock()
        self._latest: _Run | None = None

    def _running(self) -> str | None:
        """The id of the study that is running, if one is."""
        if self._latest and self._latest.process.is_running:
            return self._latest.study_id
        return None

    def _order_of(self, id: str) -> Order:
        if re.fullmatch("[0-9a-f]{32}", id):
            with contextlib.suppress(OSError, ValidationError):
                return Order.model_validate_json((self._folder / id / _ORDER).read_bytes())
        raise NotFound("there is no such study")

    def _read(self, id: str) -> Study:
        # This is asked first, so that a study that ends meanwhile is never taken for stopped.
        is_running = self._running() == id
        order = self._order_of(id)
        folder = self._folder / id
        subjects = [
            spec if why_unavailable(spec) else describe_subject(spec) for spec in order.specs
        ]
        if (folder / _REPORT).exists():
            return Study(
                id=id,
                order=order,
                subjects=subjects,
                state="done",
                played=order.total,
                problem="",
                has_summary=(folder / _SUMMARY).exists(),
            )
        problem = ""
        if not is_running:
            problem = _why_unavailable(order) or _problem_in(folder / _LOG)
        return Study(
            id=id,
            order=order,
            subjects=subjects,
            state="running" if is_running else "stopped",
            played=_lines_in(folder / GAMES),
            problem=problem,
        )

    def listed(self) -> list[Study]:
        """Every study, the newest first."""
        with self._lock:
            orders = self._folder.glob(f"*/{_ORDER}")
            studies = []
            for path in sorted(orders, key=lambda path: path.stat().st_mtime, reverse=True):
                with contextlib.suppress(NotFound):
                    studies.append(self._read(path.parent.name))
            return studies

    def result(self, id: str, name: str) -> Path:
        """One of a finished study's files."""
        if self._read(id).state != "done":
            raise NotFound("this study is not finished")
        path = self._folder / id / name
        if not path.exists():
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
            study = self._read(id)
            if study.state != "stopped":
                return study
            self._check_idle()
            if reason := _why_unavailable(study.order):
                raise NotLoaded(reason)
            self.close()
            folder = self._folder / id
            with (folder / _LOG).open("wb") as log:
                arguments = [f"--out={folder}", *study.order.arguments()]
                process = Child("linkboard", "study", *arguments, log=log)
            self._latest = _Run(id, process)
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, process.pid, _NICENESS)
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
            study = self.pause(id)
            shutil.rmtree(self._folder / study.id)

    def close(self) -> None:
        """Stop whatever is running."""
        if self._latest:
            self._latest.process.close()
