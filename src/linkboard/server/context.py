"""What routes are given: the server's parts, and who is asking."""

import hashlib
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Header
from fastapi.requests import HTTPConnection
from pydantic import BaseModel

from linkboard.server.database import Database
from linkboard.server.guard import Sharing
from linkboard.server.hub import Hub
from linkboard.server.library import Library
from linkboard.server.store import Store
from linkboard.server.studies import Studies
from linkboard.server.workshop import Workshop


class Refusal(BaseModel):
    """Why a request was refused."""

    detail: str


REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        403: "The token or the visitor has no right to this",
        404: "No such thing",
        409: "The index or the revision is stale",
        422: "An illegal step, a bad spec or a malformed body",
        429: "A limit on what is stored has been reached",
        503: "The engine is busy, or the database cannot be used",
    }.items()
}


@dataclass(frozen=True)
class Parts:
    """One server's long-lived objects."""

    sharing: Sharing
    database: Database
    store: Store
    library: Library
    hub: Hub
    workshop: Workshop
    studies: Studies


async def _parts(connection: HTTPConnection) -> Parts:
    parts: Parts = connection.app.state.parts
    return parts


def visitor_for(secret: str) -> str:
    """The name under which a browser's library is kept. Its secret is never stored."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


async def _visitor(x_visitor: Annotated[str, Header(min_length=16, max_length=200)]) -> str:
    return visitor_for(x_visitor)


Server = Annotated[Parts, Depends(_parts)]
Visitor = Annotated[str, Depends(_visitor)]
