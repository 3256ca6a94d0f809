"""A copy of each version of a designer's game that is played, since its records will need it."""

import contextlib
from collections.abc import Mapping

from linkboard.core.files import data_folder, write_atomically

_FOLDER = "rules"


def keep(name: str, version: str, files: Mapping[str, bytes]) -> None:
    """Write the files that are not there yet. A game can be played without its copy."""
    with contextlib.suppress(OSError):
        for place, content in files.items():
            path = data_folder() / _FOLDER / f"{name}-{version}" / place
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, content)


def whereabouts(name: str, version: str) -> str:
    """A sentence to add to a refusal, if there is a copy. Guests may see it, so it has no path."""
    place = f"{_FOLDER}/{name}-{version}"
    with contextlib.suppress(OSError):
        if version.isalnum() and (data_folder() / place).is_dir():
            return f". There is a copy of it in the data folder, under {place}"
    return ""
