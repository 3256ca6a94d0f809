"""Keeping compiled code in the data folder, when the cache is on a full or read-only disk.

Other processes hand the server its compiled code through the cache, so it must have one.
"""

import logging
import os
import shutil
from pathlib import Path

from linkboard import precompile
from linkboard.native import cache

FOLDER_NAME = "compiled"
# Compiled code must never take the last of the database's room.
_LEAST_FREE_BYTES = 128 << 20

_log = logging.getLogger("uvicorn.error")


def _copy_missing_files(source: Path, target: Path) -> None:
    """`shutil.copytree` would copy a read-only folder's permissions too."""
    target.mkdir(parents=True, exist_ok=True)
    for file in source.glob("*"):
        if not (target / file.name).exists():
            shutil.copyfile(file, target / file.name)


def move_if_unwritable(data: Path) -> bool:
    """Go on with a copy of the cache in the data folder, if need be. Returns whether it moved."""
    spare = data.resolve() / FOLDER_NAME
    build = cache.cache_folder()
    if build.parent == spare:
        return False
    why = precompile.why_cache_is_unwritable()
    if why is None:
        return False
    try:
        if shutil.disk_usage(data).free < _LEAST_FREE_BYTES:
            return False
        _copy_missing_files(build, spare / build.name)
    except OSError:
        return False
    # Every process that starts from now on inherits this.
    os.environ["LINKBOARD_CACHE"] = str(spare)
    cache.cache_folder.cache_clear()
    _log.warning("%s: %s. Compiled code is kept in %s instead.", build.parent, why, spare)
    return True
