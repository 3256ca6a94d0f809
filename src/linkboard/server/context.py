"""What routes are given: the server's parts, and who is asking."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Header, Request
from fastapi.requests import HTTPConnection
from pydantic import BaseModel

from linkboard.server.addresses import Client
from linkboard.server.crowds import Connections
from linkboard.server.database import Database
from linkboard.server.guard import Sharing
from linkboard.server.housekeeping import Housekeeping
from linkboard.server.hub import Hub
from linkboard.server.keys import visitor_for
from linkboard.server.library import Library
from linkboard.server.lobby import Lobby
from linkboard.server.notifier import Notifier
from linkboard.server.pool import Jobs, Pool
from linkboard.server.push import Push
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
    lobby: Lobby
    push: Push
    notifier: Notifier
    hub: Hub
    pool: Pool
    studies: Studies
    housekeeping: Housekeeping
    connections: Connections


async def _parts(connection: HTTPConnection) -> Parts:
    parts: Parts = connection.app.state.parts
    return parts


async def _secret(x_visitor: Annotated[str, Header(min_length=16, max_length=200)]) -> str:
    return x_visitor


Server = Annotated[Parts, Depends(_parts)]
Secret = Annotated[str, Depends(_secret)]


def _asker(server: Server, request: Request) -> Client:
    """Who asks. If their library has moved into another, they get that library's name."""
    client: Client = request.state.client
    visitor = server.library.heir_of(client.name)
    is_owner = client.is_owner or visitor == visitor_for(server.database.owner_key)
    return client._replace(name=visitor, is_owner=is_owner)


Asker = Annotated[Client, Depends(_asker)]


async def _visitor(_secret: Secret, asker: Asker) -> Client:
    """Who asks, for a route that works on a library, and so needs the library's secret."""
    return asker


async def _is_owner(asker: Asker) -> bool:
    """On a server that is not shared, everyone is the owner."""
    return asker.is_owner


async def _jobs(server: Server, request: Request) -> Jobs:
    return Jobs(server.pool, request.state.client, request.is_disconnected)


Visitor = Annotated[Client, Depends(_visitor)]
IsOwner = Annotated[bool, Depends(_is_owner)]
Work = Annotated[Jobs, Depends(_jobs)]
