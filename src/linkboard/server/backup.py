"""One whole copy of the database, made while a server may be writing to it."""

import contextlib
import sqlite3
from pathlib import Path

from linkboard.core.errors import LinkboardError
from linkboard.core.files import replacing
from linkboard.server.database import FILE_NAME, LOCK_NAME

_HEADER_BYTES = 100
# This byte of SQLite's header tells a fresh copy from a file that a server has used, since the
# server gives it a write-ahead log.
_JOURNAL_KIND = slice(18, 19)
_ROLLBACK_JOURNAL = b"\x01"


def _opened(path: Path, uri_query: str) -> contextlib.closing[sqlite3.Connection]:
    uri = f"{path.resolve().as_uri()}?{uri_query}"
    return contextlib.closing(sqlite3.connect(uri, uri=True))


def _owner_key_in(database: sqlite3.Connection) -> object:
    return database.execute("SELECT value FROM settings WHERE name = 'owner'").fetchone()


def _is_earlier_backup(path: Path, owner_key: object) -> bool:
    with path.open("rb") as file:
        if file.read(_HEADER_BYTES)[_JOURNAL_KIND] != _ROLLBACK_JOURNAL:
            return False
    with contextlib.suppress(sqlite3.Error), _opened(path, "immutable=1") as earlier:
        return _owner_key_in(earlier) == owner_key
    return False


def _check_target(target: Path, folder: Path, owner_key: object) -> None:
    """Refuse to write over anything but an empty file, or an earlier backup of this database."""
    path = target.resolve()
    own_files = {LOCK_NAME, *(FILE_NAME + end for end in ("", "-wal", "-shm", "-journal"))}
    if not path.parent.is_dir():
        raise LinkboardError(f"cannot write {target}: there is no folder {path.parent}")
    if path.name.lower() in own_files and path.parent.samefile(folder):
        raise LinkboardError(f"{target} is one of the server's own files. Name another")
    if path.is_dir():
        raise LinkboardError(f"{target} is a folder. Name a file, such as {target / FILE_NAME}")
    if not path.exists():
        return
    if path.is_file() and (path.stat().st_size == 0 or _is_earlier_backup(path, owner_key)):
        return
    raise LinkboardError(
        f"{target} exists, and is not an earlier backup of this database. Name another file"
    )


def back_up(folder: Path, target: Path) -> None:
    """Copy a data folder's database as it stands, in whichever revision it is."""
    source = folder / FILE_NAME
    if not source.is_file():
        raise LinkboardError(f"there is no {source} to back up. Give the server's --data")
    try:
        with _opened(source, "mode=rw") as database:
            _check_target(target, folder, _owner_key_in(database))
            with replacing(target) as draft:
                # The copy holds the owner's key and every seat's token.
                Path(draft.name).chmod(0o600)
                database.execute("VACUUM INTO ?", [draft.name])
    except sqlite3.Error as error:
        raise LinkboardError(f"cannot back up {source} to {target}: {error}") from None
    except OSError as error:
        raise LinkboardError(f"cannot write {target}: {error.strerror}") from None
