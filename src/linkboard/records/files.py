"""Reading and writing record files."""

import codecs
import os
from pathlib import Path

from linkboard.core.errors import BadRecord, quoted
from linkboard.core.files import write_atomically
from linkboard.game.game import Game
from linkboard.records.lbr_reader import read_lbr
from linkboard.records.lbr_writer import write_lbr
from linkboard.records.record import Record, record_of

MAX_FILE_BYTES = 32 << 20


def decode(content: bytes) -> str:
    """Text as editors save it: UTF-8, UTF-16 or Windows-1252, with any line ending."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in content[:2]:
        encodings = ["utf-16-be" if content[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            return content.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError:
            continue
    raise BadRecord("it is not text in UTF-8, UTF-16 or Windows-1252")


def read_records(path: str | os.PathLike[str]) -> list[Record]:
    """Every game in a file."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise BadRecord(f"a record file is at most {MAX_FILE_BYTES >> 20} MB")
        return list(read_lbr(decode(content)))
    except OSError as error:
        raise BadRecord(f"cannot read {path}: {error.strerror}") from None
    except BadRecord as refusal:
        raise BadRecord(f"{path}: {refusal}") from None


def read_record(path: str | os.PathLike[str]) -> Record:
    """The one game in a file."""
    first, *others = read_records(path)
    if others:
        raise BadRecord(f"{path} holds {len(others) + 1} games, and one was expected")
    return first


def write_record(record_or_game: Record | Game, path: str | os.PathLike[str]) -> None:
    """Save a record, or a game as it stands, as `.lbr` text. The write is atomic."""
    record = record_of(record_or_game) if isinstance(record_or_game, Game) else record_or_game
    if not isinstance(record, Record):
        raise BadRecord(f"expected a Game or a Record to write, not {quoted(record)}")
    try:
        write_atomically(Path(path), write_lbr(record).encode())
    except OSError as error:
        raise BadRecord(f"cannot write {path}: {error.strerror}") from None
