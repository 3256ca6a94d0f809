"""A run's games as records and as a table, written as they pass."""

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

_COLUMNS = "number game part player1 player2 winner player reason turns steps"


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


class Exports:
    """Where a run's games are written out. One with no folder has nowhere."""

    def passing(self, part: str, start: Game, games: Iterable[Played]) -> Iterator[Played]:
        """The games of one part of the run, each written as it goes by."""
        return iter(games)


class _Files(Exports):
    def __init__(self, records: BinaryIO, table: BinaryIO) -> None:
        self._records, self._table, self._count = records, table, 0
        self._add_row(*_COLUMNS.split())

    def _add_row(self, *cells: object) -> None:
        line = io.StringIO()
        csv.writer(line).writerow(map(_as_text, cells))
        self._table.write(line.getvalue().encode(errors="replace"))

    def passing(self, part: str, start: Game, games: Iterable[Played]) -> Iterator[Played]:
        for played in games:
            record = played.record(start, self._count)
            record.tags["Event"] = part
            self._count += 1
            self._records.write(f"{write_lbr(record)}\n".encode(errors="replace"))
            result = played.winner, played.player, played.reason
            moves = sum(1 for _ in record.main_line()), " ".join(played.steps)
            self._add_row(self._count, start.spec, part, *played.players, *result, *moves)
            yield played


@contextlib.contextmanager
def exports_in(folder: Path | None) -> Iterator[Exports]:
    """`games.lbr` and `games.csv`. They appear only if the block ends well."""
    if folder is None:
        yield Exports()
        return
    with replacing(folder / "games.lbr") as records, replacing(folder / "games.csv") as table:
        yield _Files(records, table)


def _plain(estimate: Estimate) -> dict[str, float]:
    return {name: round(value, 4) for name, value in vars(estimate).items()}


def summary_text(summary: Mapping[str, object], indent: int | None = None) -> str:
    """JSON, in which an estimate is its value, low, high and sample."""
    return json.dumps(summary, indent=indent, default=_plain)


def write_summary(folder: Path, summary: Mapping[str, object]) -> None:
    """`summary.json`."""
    write_atomically(folder / "summary.json", f"{summary_text(summary, 2)}\n".encode())
