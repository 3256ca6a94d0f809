"""Where the user's files go, and how they are written."""

import atexit
import contextlib
import errno
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

import platformdirs

# A draft's name has this many random bytes, in hexadecimal.
_DRAFT_BYTES = 6


def _in_home(find: Callable[[str], str]) -> Path | None:
    """A folder that platformdirs names, unless the user has no home, as in many containers."""
    with contextlib.suppress(RuntimeError):
        folder = Path(find("linkboard"))
        if folder.is_absolute():
            return folder
    return None


def data_folder(chosen: Path | None = None) -> Path:
    """The folder for saved games, which is made if need be.

    It is the `chosen` one, or else `LINKBOARD_DATA`, or else the user's data folder.
    """
    place = chosen or os.environ.get("LINKBOARD_DATA") or _in_home(platformdirs.user_data_dir)
    if place is None:
        raise OSError(errno.ENOENT, "there is no home folder: set LINKBOARD_DATA to a folder")
    Path(place).mkdir(parents=True, exist_ok=True)
    return Path(place)


def cache_root() -> Path:
    """The folder for compiled code: `LINKBOARD_CACHE`, or the user's cache.

    With neither, it is a temporary one, which this process shares with those that it starts.
    """
    place = os.environ.get("LINKBOARD_CACHE") or _in_home(platformdirs.user_cache_dir)
    if place is None:
        place = tempfile.mkdtemp(prefix="linkboard-")
        os.environ["LINKBOARD_CACHE"] = place
        atexit.register(shutil.rmtree, place, ignore_errors=True)
    return Path(place)


def typed_path(text: str | os.PathLike[str]) -> Path:
    """A path with any `~` expanded. `Path.expanduser` would raise if there is no such home."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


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
    """Write a draft beside a file and rename it, so that a crash leaves the old or the new."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(_DRAFT_BYTES)}.tmp")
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
    """Remove the drafts that `replacing` left when killed. Nobody else may be writing there."""
    digits = "[0-9a-f]" * (2 * _DRAFT_BYTES)
    for draft in folder.glob(f".{digits}.tmp"):
        draft.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file's content in one step."""
    with replacing(path) as file:
        file.write(content)
