"""What routes are given: the server's parts, and who is asking."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Header, Request
from fastapi.requests import HTTPConnection
from pydantic import BaseModel

from linkboard.server.database import Database
from linkboard.server.fair_queue import Client
from linkboard.server.guard import Sharing
from linkboard.server.hub import Hub
from linkboard.server.library import Library, visitor_for
from linkboard.server.pool import Jobs, Pool
from linkboard.server.store import Store
from linkboard.server.studies import Studies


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
        429: "A limit on what is stored, or on waiting jobs, has been reached",
        503: "The server is busy, or the database cannot be used",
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
    pool: Pool
    studies: Studies


async def _parts(connection: HTTPConnection) -> Parts:
    parts: Parts = connection.app.state.parts
    return parts


async def _secret(x_visitor: Annotated[str, Header(min_length=16, max_length=200)]) -> str:
    return x_visitor


Server = Annotated[Parts, Depends(_parts)]
Secret = Annotated[str, Depends(_secret)]


async def _visitor(secret: Secret) -> str:
    return visitor_for(secret)


def _claimed_visitor(request: Request) -> str:
    """For routes that need no library, and so serve a request that names none."""
    return visitor_for(request.headers.get("x-visitor", ""))


async def _is_owner(server: Server, request: Request) -> bool:
    """A server that is shared with nobody has only its owner for a visitor."""
    is_proxied = {"forwarded", "x-forwarded-for", "via"} & set(request.headers)
    is_shared = server.sharing.address or is_proxied
    return not is_shared or _claimed_visitor(request) == visitor_for(server.database.owner_key)


async def _jobs(server: Server, request: Request) -> Jobs:
    client = Client(request.client.host if request.client else "", _claimed_visitor(request))
    return Jobs(server.pool, client, request.is_disconnected)


Visitor = Annotated[str, Depends(_visitor)]
IsOwner = Annotated[bool, Depends(_is_owner)]
Work = Annotated[Jobs, Depends(_jobs)]
