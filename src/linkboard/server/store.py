"""Games on disk, in SQLite. A change is durable before its method returns."""

import dataclasses
import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from linkboard.core.errors import LinkboardError

FILE_NAME = "linkboard.sqlite3"


@dataclass(frozen=True)
class StoredGame:
    """One row. `revision` counts every change, takebacks included."""

    spec: str
    engine_player: int | None = None
    engine_level: int | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    tokens: list[str] = field(default_factory=lambda: [secrets.token_urlsafe(18) for _ in range(2)])
    steps: list[str] = field(default_factory=list)
    revision: int = 0
    created: float = field(default_factory=time.time)
    updated: float = field(default_factory=time.time)


def _configure(connection: Any, _record: object) -> None:
    # The driver would commit before each schema change; `_begin` makes migrations atomic.
    connection.isolation_level = None
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")


def _begin(connection: sa.Connection) -> None:
    connection.exec_driver_sql("BEGIN")


class Store:
    """The database in a data folder, made or migrated when it is opened."""

    def __init__(self, folder: Path) -> None:
        path = folder / FILE_NAME
        self._engine = sa.create_engine(sa.URL.create("sqlite", database=str(path)))
        sa.event.listen(self._engine, "connect", _configure)
        sa.event.listen(self._engine, "begin", _begin)
        config = Config()
        config.set_main_option("script_location", f"{__package__}:migrations")
        try:
            with self._engine.begin() as connection:
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
                self._games = sa.Table("games", sa.MetaData(), autoload_with=connection)
        except sa.exc.DBAPIError as error:
            raise LinkboardError(f"cannot open {path}: {error.orig}. Try another --data") from None
        except CommandError:
            raise LinkboardError(f"{path} was written by a later release of Linkboard") from None

    def close(self) -> None:
        """Release the file."""
        self._engine.dispose()

    def add(self, game: StoredGame) -> None:
        """Store a new game."""
        with self._engine.begin() as connection:
            connection.execute(self._games.insert().values(dataclasses.asdict(game)))

    def find(self, game_id: str) -> StoredGame | None:
        """The game with this id."""
        with self._engine.connect() as connection:
            row = connection.execute(
                self._games.select().where(self._games.c.id == game_id)
            ).first()
        return StoredGame(**row._asdict()) if row else None

    def replace_steps(self, game: StoredGame, steps: list[str]) -> StoredGame | None:
        """Change a game's steps, unless someone else has since `game` was read."""
        changes: dict[str, Any] = {
            "steps": steps,
            "revision": game.revision + 1,
            "updated": time.time(),
        }
        unchanged = (self._games.c.id == game.id) & (self._games.c.revision == game.revision)
        with self._engine.begin() as connection:
            count = connection.execute(
                self._games.update().where(unchanged).values(changes)
            ).rowcount
        return dataclasses.replace(game, **changes) if count else None
