"""Keeping a terminal game on disk after every step, so that closing the window loses nothing."""

import contextlib
import secrets
import time
from pathlib import Path

from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.files import data_folder, write_atomically
from linkboard.game.game import ruleset_of
from linkboard.records.files import content_for
from linkboard.records.record import Record


class Saver:
    """Keeps the file at `path` up to date. With none, it makes a stand-in in the data folder."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._content = path.read_bytes() if path else b""
        self._is_stand_in = False

    def _is_unchanged(self, path: Path) -> bool:
        """Someone may have added notes to the file, or played on in another window."""
        return not path.exists() or path.read_bytes() == self._content

    def _write(self, record: Record, path: Path) -> None:
        is_ours = self.path is not None and path.resolve() == self.path.resolve()
        if is_ours and not self._is_unchanged(path):
            raise LinkboardError(f"{path} has been changed by something else")
        if not is_ours and path.exists():
            raise LinkboardError(f"{path} exists; choose another name")
        content = content_for([record], path)
        write_atomically(path, content)
        if not is_ours:
            self._remove_stand_in()
        self.path = path
        self._content = content

    def _remove_stand_in(self) -> None:
        """A file that we made up is not needed once the game is kept in another."""
        with contextlib.suppress(OSError):
            if self._is_stand_in and self.path and self._is_unchanged(self.path):
                self.path.unlink()
        self._is_stand_in = False

    def save_as(self, record: Record, name: str) -> None:
        """Move to a file of the player's choice. If that fails, the last one stays in use."""
        try:
            self._write(record, Path(name).expanduser())
        except LinkboardError:
            raise
        except (OSError, RuntimeError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise LinkboardError(f"cannot write {quoted(name)}: {cause}") from None

    def save(self, record: Record) -> str:
        """Bring the file up to date, or else start another. Returns any news for the player."""
        news = ""
        if self.path:
            try:
                self._write(record, self.path)
            except (LinkboardError, OSError) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                news = f"Not saved to {self.path}: {cause}. "
            else:
                return ""
        name = f"{ruleset_of(record.start).info.name}-{time.strftime('%Y%m%d')}"
        try:
            self._write(record, data_folder() / f"{name}-{secrets.token_hex(3)}.lbr")
        except OSError as error:
            raise LinkboardError(
                f"{news}The data folder cannot take the game: {error.strerror}. Type save FILE"
            ) from None
        self._is_stand_in = True
        return f"{news}The game is kept in {self.path}."
