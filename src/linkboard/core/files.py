"""Where the user's files go, and how they are written."""

import os
import secrets
from pathlib import Path

import platformdirs


def data_folder(chosen: Path | None = None) -> Path:
    """The folder for saved games, made if need be: `LINKBOARD_DATA`, or the user's data folder."""
    folder = Path(
        chosen or os.environ.get("LINKBOARD_DATA") or platformdirs.user_data_dir("linkboard")
    )
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside the target and rename, so that a crash leaves the old file or the new one."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
