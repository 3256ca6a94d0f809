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

# Well within what the analysis board opens at once.
_MOST_RECORDS, _MOST_BYTES = 1000, 1_500_000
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
    """Only the rules can group steps into turns, and our JSON has no need of turns."""
    summary = {
        "format": 1,
        "game": table.spec,
        "setup": table.start.setup,
        "setup_to_move": table.start.to_move,
        "steps": table.steps,
        **(dict(table.ending) if table.ending else {}),
        "tags": table.tags,
    }
    return Written(f"{json.dumps(summary)}\n".encode(), "json", table.spec)


def _written(item: Table | Saved) -> Written:
    if isinstance(item, Table):
        try:
            return Written(well_formed(write_lbr(item.record())).encode())
        except LinkboardError:
            return _as_json(item)
    text = item.record
    if item.title and not _TITLE_TAG.search(text):
        tags, _, turns = text.partition("\n\n")
        title = escape(item.title, '"')
        text = f'{tags}\n[Title "{title}"]\n\n{turns}'
    return Written(well_formed(text).encode(), waits_for="" if is_loaded(item.spec) else item.spec)


def write_all(items: list[Table | Saved]) -> list[Written]:
    """The record of each game and analysis."""
    return list(map(_written, items))


@dataclass
class _Pile:
    """Records that go in one file."""

    first: Written
    contents: list[bytes] = field(default_factory=list)
    size: int = 0

    def takes(self, record: Written) -> bool:
        is_alike = (record.suffix, record.waits_for) == (self.first.suffix, self.first.waits_for)
        has_room = self.size + len(record.content) <= _MOST_BYTES
        return is_alike and has_room and len(self.contents) < _MOST_RECORDS

    def add(self, record: Written) -> None:
        self.contents.append(record.content)
        self.size += len(record.content) + 1

    def file(self, number: int) -> File:
        game = f"-{split_spec(self.first.waits_for)[0]}" if self.first.waits_for else ""
        return File(f"library-{number}{game}.{self.first.suffix}", b"\n".join(self.contents))


async def files_of(records: AsyncIterator[Written]) -> AsyncIterator[File]:
    """As few files as will do. A game that is not loaded would keep a shared one from opening."""
    pile, number = None, 1
    async for record in records:
        if pile and not pile.takes(record):
            yield pile.file(number)
            pile, number = None, number + 1
        pile = pile or _Pile(record)
        pile.add(record)
    if pile:
        yield pile.file(number)


class _Outlet(io.RawIOBase):
    """A stream that cannot seek, so that `zipfile` writes each byte just once."""

    def __init__(self) -> None:
        self._unsent = bytearray()

    def write(self, data: object) -> int:
        assert isinstance(data, bytes)
        self._unsent += data
        return len(data)

    def take(self) -> bytes:
        unsent, self._unsent = self._unsent, bytearray()
        return bytes(unsent)


async def zipped(first: list[File], rest: AsyncIterator[File]) -> AsyncIterator[bytes]:
    """An archive, sent as it is made, since a library can be larger than memory."""
    outlet = _Outlet()
    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED) as archive:
        while file := (first.pop(0) if first else await anext(rest, None)):
            await run_in_threadpool(archive.writestr, file.name, file.content)
            yield outlet.take()
    yield outlet.take()
