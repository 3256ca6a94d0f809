"""Reading and writing record files. A file's format is told by its content."""

import contextlib
import math
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from charset_normalizer import CharsetMatch, from_bytes

from linkboard.catalog import info_of, ruleset_for
from linkboard.core.errors import BadRecord, quoted
from linkboard.core.files import write_atomically
from linkboard.core.spec import split_spec
from linkboard.core.text import well_formed
from linkboard.game.game import Game, start_of
from linkboard.records import (
    diagrams,
    json_records,
    lbr,
    links,
    move_lists,
    sgf,
    sgf_syntax,
)
from linkboard.records.record import Record, is_annotated, record_of

MAX_FILE_BYTES = 32 << 20


def _likeness_to_a_record(match: CharsetMatch) -> tuple[object, ...]:
    """Moves are ASCII. The library's own ranking is for prose, and garbles short records."""
    text = str(match)
    is_whole = "\0" not in text[:2] and "\x1b$" not in text
    return match.bom, is_whole, len(text.encode("ascii", "ignore")), match.encoding == "utf_8"


def decode(content: bytes) -> str:
    """Text as editors save it: UTF-8, UTF-16, or else Windows-1252 or what an SGF file names."""
    named = sgf_syntax.charset_in(content)
    encodings = (
        ["utf_8", named] if named else ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
    )
    found = from_bytes(
        content, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False
    )
    if not found:
        raise BadRecord(
            f"it is not text in UTF-8{f' or {named}' if named else ', UTF-16 or Windows-1252'}"
        )
    return str(
        max(
            (each for match in found for each in (match, *match.submatch)),
            key=_likeness_to_a_record,
        )
    )


def _unfenced(text: str) -> str:
    """Without the Markdown fence that comes along from a forum. Lines keep their numbers."""
    opening = re.match(r"\s*(```\w*)[ ]*\n", text)
    if opening and text.rstrip().endswith("\n```"):
        return text.replace(opening[1], "", 1).rstrip().removesuffix("```")
    return text


def _tidied(text: str) -> str:
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return _unfenced(text.lstrip("\ufeff").rstrip("\x1a\0"))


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


def _read_any(text: str, spec: str | None) -> Iterator[Record]:
    match format_of(text):
        case "json":
            return json_records.read(text)
        case "lbr":
            return lbr.read_lbr(text, spec)
        case "sgf":
            return (reading.record for reading in sgf.readings(text, spec))
        case "link":
            return links.read(text)
        case "diagram":
            return diagrams.read(text, spec)
    return move_lists.read(text, spec)


def parse_records(text: str, game: str | None = None) -> Iterator[Record]:
    """Every game in a text. `game` is the spec for a text that does not give one."""
    wanted = None if game is None else ruleset_for(game).info
    for record in _read_any(_tidied(text), game):
        info = info_of(split_spec(record.start.spec)[0])
        if wanted and info.name != wanted.name:
            raise BadRecord(f"it is a game of {info.title}, not of {wanted.title}")
        record.start = start_of(record.start)
        yield record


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


def read_records(path: str | os.PathLike[str], game: str | None = None) -> list[Record]:
    """Every game in a file: `.lbr`, SGF, Abstract Play's JSON, links, a list of moves or a diagram.

    `game` is the spec for a file that does not give one.
    """
    with text_of(path) as text:
        return list(parse_records(text, game))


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
