"""How a request waits for a compile without holding up anything else.

A request may come upon code that is not compiled at any depth: on a worker of the pool, in the
database's one write transaction, or on the event loop. Waiting there would stall other games. So
`StillCompiling` is raised, which rolls back and frees all of those. `RepeatAfterCompile` catches
it, waits on the event loop, and runs the request again from its start.
"""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass, field

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOK_UP_SECONDS = 0.1
# A page opens its socket and sends one token. Anything more ends the socket.
_MOST_SOCKET_MESSAGES = 2


@dataclass(eq=False)
class Compile:
    """One job for a compiling process: a stage of a game, or one entry point that was missed.

    `words` says what is compiled, such as `the rules`. It is `urgent` once someone has asked for
    it, and `visitors` names those whose requests are waiting now. The result of `ended` says
    whether it succeeded.
    """

    job: Callable[[], None]
    words: str
    urgent: bool = False
    began: float | None = None
    visitors: list[str] = field(default_factory=list)
    ended: Future[bool] = field(default_factory=Future)

    @property
    def seconds(self) -> float:
        """How long it has been running."""
        return 0.0 if self.began is None else time.monotonic() - self.began

    @contextlib.contextmanager
    def awaited_by(self, visitor: str) -> Iterator[None]:
        """Count a visitor as waiting, so that their page can show the progress."""
        self.visitors.append(visitor)
        try:
            yield
        finally:
            self.visitors.remove(visitor)


class StillCompiling(Exception):
    """The work cannot go on until a compile has ended."""

    def __init__(self, awaited: Compile) -> None:
        super().__init__(f"{awaited.words} must be compiled first")
        self.awaited = awaited


@dataclass
class Attempt:
    """One try at a piece of work. A request stops being repeatable once its answer has begun."""

    is_repeatable: bool = True


_attempt: ContextVar[Attempt | None] = ContextVar("attempt", default=None)


@contextlib.contextmanager
def repeatable() -> Iterator[Attempt]:
    """In this block, code that is not compiled raises `StillCompiling`, and does not wait."""
    attempt = Attempt()
    token = _attempt.set(attempt)
    try:
        yield attempt
    finally:
        _attempt.reset(token)


def wait_or_raise(awaited: Compile) -> None:
    """Give up work that will be repeated. Any other work has to wait in its own thread."""
    attempt = _attempt.get()
    if attempt is not None and attempt.is_repeatable:
        raise StillCompiling(awaited)
    awaited.ended.result()


class _Exchange:
    """One request or socket, with all that its client has sent, which each attempt hears anew."""

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._scope = scope
        self._receive = receive
        self._send = send
        self._received: list[Message] = []
        self._is_accepted = False

    async def _receive_and_keep(self) -> Message:
        message = await self._receive()
        self._received.append(message)
        return message

    async def try_with(self, app: ASGIApp) -> None:
        """Run the request from its start."""
        unread = list(self._received)

        async def receive() -> Message:
            return unread.pop(0) if unread else await self._receive_and_keep()

        async def send(message: Message) -> None:
            if message["type"] == "http.response.start":
                attempt.is_repeatable = False
            # A socket can always start again, since each of its messages is the whole page.
            if message["type"] == "websocket.accept":
                if self._is_accepted:
                    return
                self._is_accepted = True
            await self._send(message)

        with repeatable() as attempt:
            # Routing writes into the scope, so each attempt has its own.
            await app(dict(self._scope), receive, send)

    async def outlasts(self, awaited: Compile) -> bool:
        """Wait for a compile. Returns False as soon as the client has left."""
        with awaited.awaited_by(self._scope["state"]["client"].name):
            while not awaited.ended.done():
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_LOOK_UP_SECONDS):
                        message = await self._receive_and_keep()
                    if message["type"].endswith(".disconnect") or self._has_said_too_much():
                        return False
        return True

    def _has_said_too_much(self) -> bool:
        return self._scope["type"] == "websocket" and len(self._received) > _MOST_SOCKET_MESSAGES


class RepeatAfterCompile:
    """ASGI middleware. So a route runs no compiled code after a change that it cannot repeat."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange = _Exchange(scope, receive, send)
        while True:
            try:
                await exchange.try_with(self._app)
            except StillCompiling as interruption:
                awaited = interruption.awaited
            else:
                return
            if not await exchange.outlasts(awaited):
                return
