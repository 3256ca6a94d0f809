"""The pages' scripts and style sheets, and the address under which a browser may keep them."""

import hashlib
import mimetypes
from pathlib import Path

from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

# The Windows registry can map .js to plain text, which browsers refuse to run as a module.
mimetypes.add_type("text/javascript", ".js")

# The page of strategy uses the script and the styles of a published record.
_FOLDERS: list[str | tuple[str, str]] = [
    ("linkboard.server", "static"),
    ("linkboard.records.web", "static"),
]
_KEPT_FOR_A_YEAR = "max-age=31536000, immutable"


class WholeFiles(StaticFiles):
    """Each file is read at once, so that a connection never holds a second open file."""

    def __init__(self) -> None:
        super().__init__(packages=_FOLDERS)

    async def get_response(self, path: str, scope: Scope) -> Response:
        found = await super().get_response(path, scope)
        if not isinstance(found, FileResponse):
            return found
        content = Path(found.path).read_bytes()
        return Response(content, headers={**found.headers, "content-length": str(len(content))})


class LastingFiles(WholeFiles):
    """The same files, for `LASTING_FOLDER`.

    A page has some forty. A browser that asked after each would take seconds on a phone's network.
    """

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = _KEPT_FOR_A_YEAR
        return response


def _digest_of_files() -> str:
    digest = hashlib.sha256()
    for folder in WholeFiles().all_directories:
        for file in sorted(Path(folder).glob("*.*")):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


LASTING_FOLDER = f"static-{_digest_of_files()}"
"""Its name changes with any file, so a page never runs with a script of another version."""
