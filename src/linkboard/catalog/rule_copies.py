"""The data folder keeps a copy of each version of a designer's game that is played.

A record names the version of its rules, and opens only while that version is loaded. So a designer
who has edited their file needs the earlier text to open their earlier games.
"""

import contextlib
from collections.abc import Mapping

from linkboard.core.files import data_folder, write_atomically


def _folder_of(name: str, version: str) -> str:
    """Where the copy of one version lies, relative to the data folder."""
    return f"rules/{name}-{version}"


def keep_copy(name: str, version: str, files: Mapping[str, bytes]) -> None:
    """Write the files that are not there yet. If that fails, the game is played without a copy."""
    with contextlib.suppress(OSError):
        for relative_path, content in files.items():
            path = data_folder() / _folder_of(name, version) / relative_path
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, content)


def mention_of_copy(name: str, version: str) -> str:
    """A sentence to add to a refusal if there is a copy of this version, and otherwise nothing.

    A server's guests may see the sentence, so it does not give the data folder's path.
    """
    folder = _folder_of(name, version)
    with contextlib.suppress(OSError):
        copies = (data_folder() / folder).glob("*.py") if version.isalnum() else ()
        if paths := sorted(f"{folder}/{path.name}" for path in copies):
            return f". The data folder has a copy: {' with '.join(paths)}"
    return ""
