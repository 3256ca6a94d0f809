"""The SQLite file: opening it, migrating it, and transactions that are durable when they end."""

import contextlib
import json
import secrets
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from linkboard.core.errors import LinkboardError

FILE_NAME = "linkboard.sqlite3"
LOCK_NAME = ".lock"
DISK_FAULTS = (sa.exc.DBAPIError, sqlite3.Error, OSError)
_NO_LIMIT = -1


def rows_of(texts: Iterable[str]) -> sa.Select[Any]:
    """Texts for `in_`. They go as one list, since SQLite limits the number of parameters."""
    return sa.select(sa.func.json_each(json.dumps(list(texts))).table_valued("value"))


def _configure(connection: Any, _record: object) -> None:
    # The driver would commit before each schema change; `_begin` makes migrations atomic.
    connection.isolation_level = None
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")
    # On macOS an ordinary sync stops at the drive's cache. Elsewhere this does nothing.
    connection.execute("PRAGMA fullfsync=ON")


def _begin(connection: sa.Connection) -> None:
    # A writer takes the lock at once, so that what it reads cannot change before it writes.
    is_writing = connection.info.pop("writing", False)
    connection.exec_driver_sql("BEGIN IMMEDIATE" if is_writing else "BEGIN")


class Database:
    """The database in a data folder. `owner_key` is the secret of whoever runs the server."""

    def __init__(self, folder: Path) -> None:
        path = folder / FILE_NAME
        url = sa.URL.create("sqlite", database=str(path))
        self._engine = sa.create_engine(url, max_overflow=_NO_LIMIT)
        sa.event.listen(self._engine, "connect", _configure)
        sa.event.listen(self._engine, "begin", _begin)
        # SQLite's own waiting for a lock sleeps in steps, so our writers queue here.
        self._writer = threading.Lock()
        try:
            with self.writing() as connection:
                self.tables = self._migrate(connection)
                self.owner_key = self._owner_key(connection)
        except sa.exc.DBAPIError as error:
            raise LinkboardError(f"cannot open {path}: {error.orig}. Try another --data") from None
        except CommandError:
            raise LinkboardError(f"{path} was written by a later release of Linkboard") from None

    def _migrate(self, connection: sa.Connection) -> dict[str, sa.Table]:
        """Bring the schema up to date, and return its tables by name."""
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", f"{__package__}:migrations")
        command.upgrade(config, "head")
        schema = sa.MetaData()
        schema.reflect(connection)
        return dict(schema.tables)

    def _owner_key(self, connection: sa.Connection) -> str:
        """The stored key. A new database gets a new one."""
        settings = self.tables["settings"]
        insert_if_absent = settings.insert().prefix_with("OR IGNORE")
        connection.execute(insert_if_absent.values(name="owner", value=secrets.token_urlsafe(18)))
        return str(connection.scalar(sa.select(settings.c.value).where(settings.c.name == "owner")))

    def setting(self, name: str) -> str | None:
        """One of the server's own settings."""
        settings = self.tables["settings"].c
        with self.reading() as connection:
            value = connection.scalar(sa.select(settings.value).where(settings.name == name))
        return None if value is None else str(value)

    def set_setting(self, name: str, value: str) -> None:
        """Store one of the server's own settings."""
        replace = self.tables["settings"].insert().prefix_with("OR REPLACE")
        with self.writing() as connection:
            connection.execute(replace.values(name=name, value=value))

    def heir_of(self, connection: sa.Connection, visitor: str) -> str:
        """The library that a visitor's has moved into, or else their own."""
        heirs = self.tables["heirs"].c
        return connection.scalar(sa.select(heirs.heir).where(heirs.visitor == visitor)) or visitor

    def reading(self) -> sa.Connection:
        """A connection, for a `with` block."""
        return self._engine.connect()

    @contextlib.contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """A transaction. It is on disk when the block ends."""
        with self._writer, self._engine.connect() as connection:
            connection.info["writing"] = True
            with connection.begin():
                yield connection

    def checkpoint(self) -> None:
        """Bring the main file up to date from its log, so that a plain copy of it lacks little."""
        with contextlib.closing(self._engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA wal_checkpoint(PASSIVE)")

    def close(self) -> None:
        """Release the file."""
        self._engine.dispose()
