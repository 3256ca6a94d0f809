"""Reading and writing record files. A file's format is told by its content."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from linkboard.core.errors import BadRecord, quoted
from linkboard.core.files import write_atomically
from linkboard.game.game import Game, ruleset_of
from linkboard.records import diagrams, json_records, lbr_reader, move_lists, sgf_reader
from linkboard.records.lbr_writer import write_lbr
from linkboard.records.record import Record, record_of
from linkboard.records.sgf_writer import write_sgf

MAX_FILE_BYTES = 32 << 20


def decode(content: bytes) -> str:
    """Text as editors save it: UTF-8, UTF-16 or Windows-1252."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in content[:2]:
        encodings = ["utf-16-be" if content[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            return content.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise BadRecord("it is not text in UTF-8, UTF-16 or Windows-1252")


def _unfenced(text: str) -> str:
    """Without the Markdown fence that comes along from a forum. Lines keep their numbers."""
    opening = re.match(r"\s*(```\w*)[ ]*\n", text)
    if opening and text.rstrip().endswith("\n```"):
        return text.replace(opening[1], "", 1).rstrip().removesuffix("```")
    return text


def _read_any(text: str, given: Game | None) -> Iterator[Record]:
    if json_records.looks_like(text):
        return json_records.read(text)
    # Either kind may quote the other in a comment, so the one that starts first decides.
    lbr, sgf = lbr_reader.START.search(text), sgf_reader.START.search(text)
    if sgf and not (lbr and lbr.start() < sgf.start()):
        return sgf_reader.read(text, sgf.start(), given)
    if lbr:
        return lbr_reader.read_lbr(text, given)
    return diagrams.read(text, given) if diagrams.looks_like(text) else move_lists.read(text, given)


def parse_records(text: str, game: str | None = None) -> Iterator[Record]:
    """Every game in a text. `game` is the spec for a text that does not give one."""
    given = None if game is None else Game(game)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for record in _read_any(_unfenced(text.lstrip("\ufeff").rstrip("\x1a\0")), given):
        info = ruleset_of(record.start).info
        if given and info != ruleset_of(given).info:
            raise BadRecord(f"it is a game of {info.title}, not of {ruleset_of(given).info.title}")
        yield record


def read_records(path: str | os.PathLike[str], game: str | None = None) -> list[Record]:
    """Every game in a file: `.lbr`, SGF, Abstract Play's JSON, a list of moves or a diagram.

    `game` is the spec for a file that does not give one.
    """
    try:
        with _path(path).open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise BadRecord(f"a record file is at most {MAX_FILE_BYTES >> 20} MB")
        return list(parse_records(decode(content), game))
    except OSError as error:
        raise BadRecord(f"cannot read {path}: {error.strerror}") from None
    except BadRecord as refusal:
        raise BadRecord(f"{path}: {refusal}") from None


def read_record(path: str | os.PathLike[str], game: str | None = None) -> Record:
    """The one game in a file, as `read_records` reads it."""
    records = read_records(path, game)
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
    suffix = _path(path).suffix.lower()
    if suffix == ".json":
        text = json_records.write(records)
    else:
        text = "\n".join(map(write_sgf if suffix in (".sgf", ".hsgf") else write_lbr, records))
    save(path, text.encode(errors="replace"))
