"""Where a request learns whose it is, and waits for its turn."""

import asyncio
import contextlib
import time
from typing import Any

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from linkboard.server.addresses import UNNAMED, Client, address_of
from linkboard.server.compile_waits import RepeatAfterCompile
from linkboard.server.crowds import Connection, Connections, Turns
from linkboard.server.guard import MAX_BODY_BYTES, Sharing
from linkboard.server.keys import COOKIE_SEPARATOR, cookie_name, visitor_for

_LARGE_ANSWER_BYTES = 256 << 10
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "via")


def counted_in(connections: Connections) -> type[asyncio.Protocol]:
    """Uvicorn's protocol, changed to count each connection and put it in its requests' state."""

    class Counted(H11Protocol):
        def connection_made(self, transport: Any) -> None:
            super().connection_made(transport)
            host, _port = self.client or ("", 0)
            connection = Connection(transport, Client(address_of(host), name=""))
            self.app_state = self.app_state | {"connection": connection}
            connections.add(connection)

    return Counted


class Reception:
    """ASGI middleware. It puts the request's `client` in its state."""

    def __init__(
        self, app: ASGIApp, sharing: Sharing, owner_key: str, connections: Connections
    ) -> None:
        self._app = RepeatAfterCompile(app)
        self._sharing = sharing
        self._owner = visitor_for(owner_key)
        self._cookie = cookie_name(owner_key)
        self._connections = connections
        self._turns = Turns()

    def _client_of(self, request: HTTPConnection) -> Client:
        address = address_of(request.client.host if request.client else "")
        in_cookie, _, _former = request.cookies.get(self._cookie, "").partition(COOKIE_SEPARATOR)
        secret = request.headers.get("x-visitor")
        if request.scope["type"] == "websocket" and not secret:
            # A page's socket cannot send headers of its own. It only watches, so this is safe.
            secret = in_cookie
        visitor = visitor_for(secret) if secret else UNNAMED + address
        is_proxied = any(header in request.headers for header in _PROXY_HEADERS)
        is_shared = bool(self._sharing.address) or is_proxied
        is_owner = not is_shared or visitor == self._owner
        return Client(address, visitor, is_owner, has_cookie=secret == in_cookie)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        state = scope.setdefault("state", {})
        client = self._client_of(HTTPConnection(scope))
        state["client"] = client
        # An app that is called directly has no connections to count.
        connection = state.get("connection") or Connection(asyncio.Transport(), client)
        connection.client = client
        try:
            await self._serve(connection, scope, receive, send)
        finally:
            connection.waiting_since = time.monotonic()
            connection.is_page = False
            connection.received = 0

    async def _whole_request(self, connection: Connection, receive: Receive) -> list[Message]:
        """A request is read before its turn, so that a slow sender keeps nobody waiting."""
        messages: list[Message] = []
        while not messages or messages[-1].get("more_body"):
            messages.append(await receive())
            connection.received += len(messages[-1].get("body", b""))
            if connection.received > MAX_BODY_BYTES:
                self._connections.limit_memory()
        return messages

    async def _serve(
        self, connection: Connection, scope: Scope, receive: Receive, send: Send
    ) -> None:
        unread = await self._whole_request(connection, receive)
        if unread[-1]["type"] == "http.disconnect":
            return
        connection.waiting_since = None

        async def receive_again() -> Message:
            return unread.pop(0) if unread else await receive()

        async def send_after_turn(message: Message) -> None:
            turn.close()
            if message["type"] == "websocket.accept":
                connection.is_page = True
            await send(message)
            if len(message.get("body", b"")) > _LARGE_ANSWER_BYTES:
                self._connections.limit_memory()

        with contextlib.closing(await self._turns.take(connection.client)) as turn:
            await self._app(scope, receive_again, send_after_turn)
