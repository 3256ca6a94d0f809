"""A whole library as files of records, each of which the analysis board opens."""

import io
import json
import re
import zipfile
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import NamedTuple

from fastapi.concurrency import run_in_threadpool

from linkboard.catalog import is_loaded
from linkboard.core.errors import LinkboardError
from linkboard.core.spec import split_spec
from linkboard.core.text import well_formed
from linkboard.records.lbr import escape, write_lbr
from linkboard.server.library import Saved
from linkboard.server.table import Table

# A file within these limits is well within what the analysis board opens at once.
_MOST_RECORDS = 1000
_MOST_BYTES = 1_500_000
_TITLE_TAG = re.compile(r'^\[Title "', re.MULTILINE)


class Written(NamedTuple):
    """One record. `waits_for` is its spec, if it cannot be opened without a designer's file."""

    content: bytes
    suffix: str = "lbr"
    waits_for: str = ""


class File(NamedTuple):
    """One file of a download."""

    name: str
    content: bytes


def _as_json(table: Table) -> Written:
    """A game whose rules are not loaded. A `.lbr` file needs them to group steps into turns."""
    summary = {
        "format": 1,
        "game": table.spec,
        "setup": table.start.setup,
        "setup_to_move": table.start.to_move,
        "steps": table.steps,
        **dict(table.recorded_ending or {}),
        "tags": table.tags,
    }
    return Written(f"{json.dumps(summary)}\n".encode(), suffix="json", waits_for=table.spec)


def _written_game(table: Table) -> Written:
    try:
        return Written(well_formed(write_lbr(table.record())).encode())
    except LinkboardError:
        return _as_json(table)


def _written_analysis(analysis: Saved) -> Written:
    text = analysis.record
    if analysis.title and not _TITLE_TAG.search(text):
        tags, _, turns = text.partition("\n\n")
        title = escape(analysis.title, '"')
        text = f'{tags}\n[Title "{title}"]\n\n{turns}'
    waits_for = "" if is_loaded(analysis.spec) else analysis.spec
    return Written(well_formed(text).encode(), waits_for=waits_for)


def write_all(items: list[Table | Saved]) -> list[Written]:
    """The record of each game and analysis."""
    return [
        _written_game(item) if isinstance(item, Table) else _written_analysis(item)
        for item in items
    ]


@dataclass
class _FileInProgress:
    """The records that have been gathered for one file."""

    first: Written
    contents: list[bytes] = field(default_factory=list)
    size: int = 0

    def takes(self, record: Written) -> bool:
        is_alike = record.suffix == self.first.suffix and record.waits_for == self.first.waits_for
        has_room = self.size + len(record.content) <= _MOST_BYTES
        return is_alike and has_room and len(self.contents) < _MOST_RECORDS

    def add(self, record: Written) -> None:
        self.contents.append(record.content)
        self.size += len(record.content) + len(b"\n")

    def finish(self, number: int) -> File:
        stem = f"library-{number}"
        if self.first.waits_for:
            game_name, _ = split_spec(self.first.waits_for)
            stem += f"-{game_name}"
        return File(f"{stem}.{self.first.suffix}", b"\n".join(self.contents))


async def files_of(records: AsyncIterator[Written]) -> AsyncIterator[File]:
    """Gather the records into as few files as will do.

    The records of a game that is not loaded get files of their own, because they would keep any
    other records in the same file from opening.
    """
    current = None
    number = 1
    async for record in records:
        if current and not current.takes(record):
            yield current.finish(number)
            current = None
            number += 1
        if current is None:
            current = _FileInProgress(record)
        current.add(record)
    if current:
        yield current.finish(number)


class _ArchiveBuffer(io.RawIOBase):
    """A stream that cannot seek, so that `zipfile` writes each byte just once."""

    def __init__(self) -> None:
        self._unsent = bytearray()

    def write(self, data: object) -> int:
        assert isinstance(data, bytes)
        self._unsent += data
        return len(data)

    def take(self) -> bytes:
        unsent = bytes(self._unsent)
        self._unsent.clear()
        return unsent


async def _chained(first: list[File], rest: AsyncIterator[File]) -> AsyncIterator[File]:
    # Each file is let go of once it has been sent.
    while first:
        yield first.pop(0)
    async for file in rest:
        yield file


async def zipped(first: list[File], rest: AsyncIterator[File]) -> AsyncIterator[bytes]:
    """An archive of the files, sent as it is made, since a library can be larger than memory."""
    buffer = _ArchiveBuffer()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        async for file in _chained(first, rest):
            await run_in_threadpool(archive.writestr, file.name, file.content)
            yield buffer.take()
    yield buffer.take()
