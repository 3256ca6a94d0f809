"""Reading a NumPy archive that may be damaged, or may unpack to far more than its size."""

import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linkboard.core.errors import LinkboardError

# NumPy compresses only in these ways, and zipfile would unpack any other without a limit.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_MOST_ARRAYS = 100
_MEGABYTE = 1 << 20


def _require_within(most_bytes: int, size: int, path: Path) -> None:
    if size > most_bytes:
        raise LinkboardError(f"{path} holds more than the limit of {most_bytes // _MEGABYTE:,} MB")


def read_arrays(path: Path, most_bytes: int) -> dict[str, NDArray[Any]]:
    """Each array by its name. Damage of any kind is a `ValueError`."""
    _require_within(most_bytes, path.stat().st_size, path)
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            _require_within(most_bytes, sum(member.file_size for member in members), path)
            methods_are_known = all(member.compress_type in _METHODS for member in members)
            if len(members) > _MOST_ARRAYS or not methods_are_known:
                raise ValueError("NumPy did not write this")
            return {
                Path(member.filename).stem: np.lib.format.read_array(archive.open(member))
                for member in members
            }
    # An array's own header may claim any shape, and NumPy then asks for that much memory.
    except (EOFError, MemoryError, OverflowError, RuntimeError, zipfile.BadZipFile, zlib.error):
        raise ValueError("the archive is damaged") from None
