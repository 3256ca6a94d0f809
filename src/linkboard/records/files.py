"""Reading and writing record files. A file's format is told by its content."""

import codecs
import contextlib
import functools
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal, TypeAlias

from linkboard.catalog import ruleset_for
from linkboard.core.errors import BadRecord, LinkboardError, quoted
from linkboard.core.files import write_atomically
from linkboard.core.text import well_formed
from linkboard.game.game import Game, start_of
from linkboard.records import diagrams, json_records, lbr, links, sgf, typed
from linkboard.records.record import Pending, Record, is_annotated, record_of
from linkboard.records.request import Request

Format: TypeAlias = Literal["json", "lbr", "sgf", "link", "diagram", "list"]

_MAX_FILE_MB = 32
MAX_FILE_BYTES = _MAX_FILE_MB * 2**20
_LAST_ENCODING = "latin-1"
"""Any bytes are valid Latin-1, so `UnicodeDammit` stops there and does not go on to guess."""
_DELIMITER_LINE = re.compile(r'\A"?sep=."?$', re.IGNORECASE | re.MULTILINE)
"""A first line such as `sep=;` tells Excel the delimiter, and is no part of the game."""

_READERS: dict[Format, Callable[[str, Request], Iterator[Pending]]] = {
    "json": json_records.read,
    "lbr": lbr.read,
    "sgf": sgf.read,
    "link": links.read,
    "diagram": diagrams.read,
    "list": typed.read,
}


def decode(content: bytes) -> str:
    """A file's text, in any encoding that editors save.

    That is UTF-8, UTF-16 with a byte-order mark, and either Windows-1252 or what an SGF file names.
    """
    from bs4 import UnicodeDammit

    if content in (b"", codecs.BOM_UTF8):
        return ""
    other = sgf.charset_in(content) or "windows-1252"
    # ISO 2022 is written in ASCII's bytes, so it would always pass for UTF-8.
    encodings = [other, "utf-8"] if other.startswith("iso2022") else ["utf-8", other]
    found = UnicodeDammit(content, user_encodings=[*encodings, _LAST_ENCODING])
    text = found.unicode_markup or ""
    is_unmarked_utf16 = "\0" in text[:2]
    if found.original_encoding == _LAST_ENCODING or is_unmarked_utf16:
        raise BadRecord(f"it is not text in UTF-8 or {other}, nor UTF-16 with a byte-order mark")
    return text


def _unfenced(text: str) -> str:
    """Drop the Markdown fence around text that was copied from a forum, but keep every line."""
    opening = re.match(r"\s*(?P<fence>```\w*)[ ]*\n", text)
    if opening and text.rstrip().endswith("\n```"):
        return text.replace(opening["fence"], "", 1).rstrip().removesuffix("```")
    return text


def _tidied(text: str) -> str:
    """The text with plain line breaks, and without what editors and spreadsheets put around it."""
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # A byte-order mark may come first, and DOS's end-of-file mark or padding may come last.
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    return _DELIMITER_LINE.sub("", _unfenced(text))


def _first_place(start: re.Pattern[str], text: str) -> int | None:
    """Where a format's start first shows, unless that is in a comment, which may quote anything."""
    found = start.search(text)
    if found is None:
        return None
    place = found.start()
    is_in_comment = text.rfind("{", 0, place) > text.rfind("}", 0, place)
    return None if is_in_comment else place


def format_of(text: str) -> Format:
    """Which kind of record a text is. Whatever fits no other format is read as a typed list."""
    if json_records.looks_like(text):
        return "json"
    lbr_at = _first_place(lbr.START, text)
    sgf_at = _first_place(sgf.START, text)
    if lbr_at is not None and (sgf_at is None or lbr_at < sgf_at):
        return "lbr"
    if sgf_at is not None:
        return "sgf"
    if links.looks_like(text):
        return "link"
    if diagrams.looks_like(text):
        return "diagram"
    return "list"


def _played_out(game: Pending, prefix: str) -> Record:
    """The game's record. Any refusal becomes a `BadRecord` whose message starts with `prefix`."""
    try:
        record = game()
    except BadRecord as refusal:
        refusal.args = (f"{prefix}{refusal}",)
        raise
    except LinkboardError as refusal:
        raise BadRecord(f"{prefix}{refusal}") from None
    # This lets go of the compiled state, which is too large to keep for each of many records.
    record.start = start_of(record.start)
    return record


def games_in(text: str, request: Request) -> Iterator[Pending]:
    """Every game in a text. Call each at most once.

    If there are several games, a refusal says which of them it is about.
    """
    if request.spec is not None:
        ruleset_for(request.spec)  # A bad spec is the caller's fault, and not the file's.
    text = _tidied(text)
    games = _READERS[format_of(text)](text, request)
    first_two = list(itertools.islice(games, 2))
    for number, game in enumerate(itertools.chain(first_two, games), 1):
        prefix = f"game {number}: " if len(first_two) > 1 else ""
        yield functools.partial(_played_out, game, prefix)


def records_of(
    games: Iterable[Pending], on_error: Callable[[BadRecord], object] | None = None
) -> list[Record]:
    """Each game's record. With `on_error`, a bad game's refusal goes there and is not raised."""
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
            raise BadRecord(f"a record file is at most {_MAX_FILE_MB} MB")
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
    """The argument itself if it is a record, or a new record if it is a game."""
    if isinstance(record_or_game, Game):
        return record_of(record_or_game)
    if not isinstance(record_or_game, Record):
        raise BadRecord(f"expected a Game or a Record to write, not {quoted(record_or_game)}")
    if record_or_game.start.steps:
        # Files hold the tree's turns alone, so these steps would be lost.
        raise BadRecord(
            "a Record's start must have no steps. To write a played game, give the Game"
        )
    return record_or_game


def write_record(
    record_or_game: Record | Game | Iterable[Record | Game], path: str | os.PathLike[str]
) -> None:
    """Save a record, a game as it stands, or a list of them. The write is atomic.

    The suffixes `.sgf` and `.json` choose those formats. Anything else is `.lbr` text.
    """
    given: object = record_or_game
    if isinstance(given, Iterable) and not isinstance(given, str):
        records = [as_record(each) for each in given]
    else:
        records = [as_record(given)]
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
    """Whether the file that a record was read from would lose nothing if we wrote over it.

    The record must have no notes, and the file must be `.lbr` text or just what we would write.
    """
    if is_annotated(record) or not os.access(path, os.W_OK) or not path.is_file():
        return False
    try:
        rewritten = content_for([record], path).decode()
    except BadRecord:
        return False
    with text_of(path) as text:
        both_lbr = all(lbr.START.match(each.lstrip()) for each in (text, rewritten))
        return both_lbr or text == rewritten
