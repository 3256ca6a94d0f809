"""Reading and writing record files. A file's format is told by its content."""

import codecs
import contextlib
import functools
import itertools
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal

from linkboard.catalog import ruleset_for
from linkboard.core.errors import BadRecord, LinkboardError, quoted
from linkboard.core.files import write_atomically
from linkboard.core.text import well_formed
from linkboard.game.game import Game, start_of
from linkboard.records import (
    diagrams,
    game_lists,
    json_records,
    lbr,
    links,
    sgf,
    sgf_syntax,
)
from linkboard.records.record import Pending, Record, is_annotated, record_of
from linkboard.records.request import Request

MAX_FILE_BYTES = 32 << 20
_ANY_BYTES = "latin-1"
"""It fits any file, so the library stops there and does not go on to guess."""
_DELIMITER_LINE = re.compile(r'\A"?sep=."?$', re.IGNORECASE | re.MULTILINE)
"""A first line such as `sep=;` is for Excel alone."""


def decode(content: bytes) -> str:
    """Text as editors save it: UTF-8, UTF-16 with its mark, or Windows-1252 or what SGF names."""
    from bs4 import UnicodeDammit

    if content in (b"", codecs.BOM_UTF8):
        return ""
    named = sgf_syntax.charset_in(content)
    other = named or "windows-1252"
    # ISO 2022 is written in ASCII's bytes, so it would always pass for UTF-8.
    encodings = [other, "utf-8"] if other.startswith("iso2022") else ["utf-8", other]
    found = UnicodeDammit(content, user_encodings=[*encodings, _ANY_BYTES])
    text = found.unicode_markup or ""
    if found.original_encoding == _ANY_BYTES or "\0" in text[:2]:
        raise BadRecord(f"it is not text in UTF-8 or {other}, nor UTF-16 with a byte-order mark")
    return text


def _unfenced(text: str) -> str:
    """Without the Markdown fence that comes along from a forum. Lines keep their numbers."""
    opening = re.match(r"\s*(```\w*)[ ]*\n", text)
    if opening and text.rstrip().endswith("\n```"):
        return text.replace(opening[1], "", 1).rstrip().removesuffix("```")
    return text


def _tidied(text: str) -> str:
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = _unfenced(text.lstrip("\ufeff").rstrip("\x1a\0"))
    return _DELIMITER_LINE.sub("", text)


def _first_place(start: re.Pattern[str], text: str) -> float:
    """Where a format first shows, unless that is in a comment, which may quote anything."""
    found = start.search(text)
    if not found:
        return math.inf
    at = found.start()
    return math.inf if text.rfind("{", 0, at) > text.rfind("}", 0, at) else at


def format_of(text: str) -> Literal["json", "lbr", "sgf", "link", "diagram", "list"]:
    """Which kind of record a text is."""
    if json_records.looks_like(text):
        return "json"
    lbr_at, sgf_at = _first_place(lbr.START, text), _first_place(sgf_syntax.START, text)
    if lbr_at != sgf_at:
        return "lbr" if lbr_at < sgf_at else "sgf"
    return "link" if links.looks_like(text) else "diagram" if diagrams.looks_like(text) else "list"


_READERS: dict[str, Callable[[str, Request], Iterator[Pending]]] = {
    "json": json_records.read,
    "lbr": lbr.read_lbr,
    "sgf": sgf.read,
    "link": links.read,
    "diagram": diagrams.read,
    "list": game_lists.read,
}


def _played_out(game: Pending, place: str) -> Record:
    try:
        record = game()
    except BadRecord as refusal:
        refusal.args = (f"{place}{refusal}",)
        raise
    except LinkboardError as refusal:
        raise BadRecord(f"{place}{refusal}") from None
    record.start = start_of(record.start)
    return record


def games_in(text: str, request: Request) -> Iterator[Pending]:
    """Every game in a text, each to be called for once. Among several, a refusal says which."""
    if request.spec is not None:
        ruleset_for(request.spec)  # A bad spec is the caller's fault, and not the file's.
    text = _tidied(text)
    games = _READERS[format_of(text)](text, request)
    first_two = list(itertools.islice(games, 2))
    for number, game in enumerate(itertools.chain(first_two, games), 1):
        yield functools.partial(_played_out, game, f"game {number}: " if first_two[1:] else "")


def records_of(
    games: Iterable[Pending], on_error: Callable[[BadRecord], object] | None = None
) -> list[Record]:
    """The games played out. With `on_error`, a bad one is reported to that, and passed over."""
    records = []
    for game in games:
        try:
            records.append(game())
        except BadRecord as refusal:
            if on_error is None:
                raise
            on_error(refusal)
    return records


def parse_records(text: str, game: str | None = None) -> Iterator[Record]:
    """Every game in a text, as far as the first bad one. `game` is as for `read_records`."""
    return (pending() for pending in games_in(text, Request(game)))


@contextlib.contextmanager
def text_of(path: str | os.PathLike[str]) -> Iterator[str]:
    """A record file's text. A refusal within the block names the file."""
    try:
        with _path(path).open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise BadRecord(f"a record file is at most {MAX_FILE_BYTES >> 20} MB")
        yield _tidied(decode(content))
    except OSError as error:
        raise BadRecord(f"cannot read {path}: {error.strerror}") from None
    except BadRecord as refusal:
        raise BadRecord(f"{path}: {refusal}") from None


def read_records(
    path: str | os.PathLike[str],
    game: str | None = None,
    *,
    on_error: Callable[[BadRecord], object] | None = None,
) -> list[Record]:
    """Every game in a file: `.lbr`, SGF, Abstract Play's JSON, links, a list of moves or a diagram.

    `game` is a spec that adds what the file does not say, and must agree with what it does. A bad
    game is refused; or if there is an `on_error`, that is given the refusal, and the rest are read.
    """
    with text_of(path) as text:
        return records_of(games_in(text, Request(game)), on_error)


def read_record(path: str | os.PathLike[str], game: str | None = None) -> Record:
    """The one game in a file, as `read_records` reads it."""
    return the_only(read_records(path, game), path)


def the_only(records: list[Record], path: str | os.PathLike[str]) -> Record:
    """A file's game, if it has just one."""
    if len(records) != 1:
        raise BadRecord(f"{path} holds {len(records)} games, and one was expected")
    return records[0]


def _path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise BadRecord(f"{quoted(path)} is not a file's path")
    return Path(path)


def save(path: str | os.PathLike[str], content: bytes) -> None:
    """Write a file atomically, or refuse with the reason."""
    try:
        write_atomically(_path(path), content)
    except OSError as error:
        raise BadRecord(f"cannot write {path}: {error.strerror}") from None


def as_record(record_or_game: object) -> Record:
    """A record as it is, or a game's."""
    if isinstance(record_or_game, Game):
        return record_of(record_or_game)
    if not isinstance(record_or_game, Record):
        raise BadRecord(f"expected a Game or a Record to write, not {quoted(record_or_game)}")
    return record_or_game


def write_record(
    record_or_game: Record | Game | Iterable[Record | Game], path: str | os.PathLike[str]
) -> None:
    """Save a record, a game as it stands, or a list of them. The write is atomic.

    The suffixes `.sgf` and `.json` choose those formats. Anything else is `.lbr` text.
    """
    several = isinstance(record_or_game, Iterable) and not isinstance(record_or_game, str)
    records = list(map(as_record, record_or_game if several else [record_or_game]))  # type: ignore[arg-type]
    if not records:
        raise BadRecord("there is no game to write")
    save(path, content_for(records, _path(path)))


def content_for(records: list[Record], path: Path) -> bytes:
    """The records in the format that a file's name chooses."""
    suffix = path.suffix.lower()
    if suffix == ".json":
        return json_records.write(records).encode()
    write = sgf.write_sgf if suffix in (".sgf", ".hsgf") else lbr.write_lbr
    return well_formed("\n".join(map(write, records))).encode()


def can_be_rewritten(path: Path, record: Record) -> bool:
    """Whether the record's file is a plain one of ours, which loses nothing if it is rewritten."""
    if is_annotated(record) or not os.access(path, os.W_OK) or not path.is_file():
        return False
    try:
        rewritten = content_for([record], path)
    except BadRecord:
        return False
    with text_of(path) as text:
        both_lbr = all(lbr.START.match(each.lstrip()) for each in (text, rewritten.decode()))
        return both_lbr or text == rewritten.decode()
