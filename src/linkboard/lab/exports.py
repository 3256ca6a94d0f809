"""The files that a run writes for people: its games as records and as a table, and a summary."""

import contextlib
import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

from linkboard.core.files import replacing, write_atomically
from linkboard.game.game import Game
from linkboard.lab.arena import Played
from linkboard.lab.statistics import Estimate
from linkboard.records.lbr import write_lbr

_COLUMNS = (
    "number",
    "game",
    "part",
    "player1",
    "player2",
    "winner",
    "player",
    "reason",
    "turns",
    "steps",
    "random_turns",
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _never_a_formula(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula. An apostrophe keeps it as text."""
    if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell


class Exports:
    """Where a run's games are written. This base class, for a run with no folder, writes none."""

    def passing(self, part: str, start: Game, games: Iterable[Played]) -> Iterator[Played]:
        """Yield the games again, and write each as it passes. `part` says what they are for."""
        return iter(games)


class _FileExports(Exports):
    def __init__(self, records: BinaryIO, table: BinaryIO) -> None:
        self._records = records
        self._table = table
        self._count = 0
        self._add_row(_COLUMNS)

    def _add_row(self, cells: Iterable[object]) -> None:
        line = io.StringIO()
        csv.writer(line).writerow(map(_never_a_formula, cells))
        self._table.write(line.getvalue().encode(errors="replace"))

    def passing(self, part: str, start: Game, games: Iterable[Played]) -> Iterator[Played]:
        for played in games:
            record = played.record(start, self._count)
            record.tags["Event"] = part
            self._count += 1
            self._records.write(f"{write_lbr(record)}\n".encode(errors="replace"))
            row = {
                "number": self._count,
                "game": start.spec,
                "part": part,
                "player1": played.players[0],
                "player2": played.players[1],
                "winner": played.winner,
                "player": played.player,
                "reason": played.reason,
                "turns": sum(1 for _ in record.main_line()),
                "steps": " ".join(played.steps),
                # A spreadsheet would take 3-4 for a date, so each turn is listed.
                "random_turns": " ".join(map(str, played.random_turns)),
            }
            self._add_row(row[column] for column in _COLUMNS)
            yield played


@contextlib.contextmanager
def exports_in(folder: Path | None) -> Iterator[Exports]:
    """Exports to `games.lbr` and `games.csv`. The files appear only if the block raises nothing."""
    if folder is None:
        yield Exports()
        return
    with replacing(folder / "games.lbr") as records, replacing(folder / "games.csv") as table:
        yield _FileExports(records, table)


def summary_text(summary: Mapping[str, object], indent: int | None = None) -> str:
    """The summary as JSON. It may hold plain data and `Estimate`s."""
    return json.dumps(summary, indent=indent, default=Estimate.rounded)


def write_summary(folder: Path, summary: Mapping[str, object]) -> None:
    """Write `summary.json`."""
    write_atomically(folder / "summary.json", f"{summary_text(summary, indent=2)}\n".encode())
