"""Where the user's files go, and how they are written."""

import contextlib
import os
import secrets
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import platformdirs


def data_folder(chosen: Path | None = None) -> Path:
    """The folder for saved games, made if need be: `LINKBOARD_DATA`, or the user's data folder."""
    folder = Path(
        chosen or os.environ.get("LINKBOARD_DATA") or platformdirs.user_data_dir("linkboard")
    )
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def flush_to_disk(file: BinaryIO) -> None:
    """Make what was written survive a power cut. On macOS `fsync` stops at the drive's cache."""
    file.flush()
    if sys.platform == "darwin":
        import fcntl

        # Some network drives have no full flush.
        with contextlib.suppress(OSError):
            fcntl.fcntl(file.fileno(), fcntl.F_FULLFSYNC)
            return
    os.fsync(file.fileno())


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside the target and rename, so that a crash leaves the old file or the new one."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            yield file
            flush_to_disk(file)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Clear away what `replacing` leaves when it is killed. Nobody else may be writing there."""
    for draft in folder.glob(f".{'[0-9a-f]' * 12}.tmp"):
        draft.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file's content in one step."""
    with replacing(path) as file:
        file.write(content)
