"""Sharing out connections, the memory for transfers, and the server's attention.

When one of them runs out, whoever holds the most gives some up. So no guest can shut out the rest.
"""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from linkboard.server.addresses import Client

MAX_CONNECTIONS = 4_000
MAX_BYTES_ON_THEIR_WAY = 512 << 20
# A connection that has sent no whole request for this long counts as stalled.
_STALLED_SECONDS = 1.0
# Ranking every connection takes milliseconds, so one ranking makes room for several.
_DROPPED_AT_ONCE = 16
# One browser may well have this many connections, so that is no sign of a flood.
_USUAL_CONNECTIONS = 16
_TURNS_A_VISITOR = 4
_TURNS_AN_ADDRESS = 16
# A request that takes longer is waiting in a queue, and no longer keeps the server busy.
_LONGEST_TURN_SECONDS = 0.25


@dataclass(eq=False)
class Connection:
    """One client's connection. It `is_page` while it is the WebSocket of a game's page.

    `waiting_since` is when the server began to wait for the client, if it is waiting. `received`
    is the size of the body that is being read or worked on.
    """

    transport: asyncio.Transport
    client: Client
    waiting_since: float | None = field(default_factory=time.monotonic)
    is_page: bool = False
    received: int = 0

    @property
    def is_open(self) -> bool:
        """Whether it still holds a file descriptor, as it does until its last answer is read."""
        return not self.transport.is_closing() or self.transport.get_write_buffer_size() > 0

    @property
    def bytes_held(self) -> int:
        """The memory that its request and its unread answers take."""
        return self.received + self.transport.get_write_buffer_size()


class Connections:
    """Every open connection, of which there may be `most`. It lives on the event loop."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._all: list[Connection] = []

    def add(self, connection: Connection) -> None:
        """Take in a new connection. Nothing is known of it yet, so it is never the one to go."""
        if len(self._all) >= self._most:
            self._all = [other for other in self._all if other.is_open]
        if len(self._all) >= self._most:
            for other in self._least_needed()[:_DROPPED_AT_ONCE]:
                self._drop(other)
        self._all.append(connection)

    def _least_needed(self) -> list[Connection]:
        addresses = Counter(connection.client.address for connection in self._all)
        clients = Counter(connection.client for connection in self._all)
        long_ago = time.monotonic() - _STALLED_SECONDS

        def rank(connection: Connection) -> tuple[int, ...]:
            """The highest is dropped first. Each item only breaks the ties of those before it."""
            since = connection.waiting_since
            is_idle = since is not None
            is_stalled = since is not None and since < long_ago
            return (
                addresses[connection.client.address],
                is_stalled,
                not connection.is_page,
                max(_USUAL_CONNECTIONS, clients[connection.client]),
                is_idle,
            )

        # The sort is stable, so among equals the oldest comes first.
        return sorted(self._all, key=rank, reverse=True)

    def limit_memory(self) -> None:
        """Drop large transfers, those of the heaviest address first, until the rest fit."""
        held = {each: each.bytes_held for each in self._all if each.is_open}
        while sum(held.values()) > MAX_BYTES_ON_THEIR_WAY:
            addresses = Counter[str]()
            for connection, size in held.items():
                addresses[connection.client.address] += size
            largest = max(held, key=lambda each: (addresses[each.client.address], held[each]))
            del held[largest]
            self._drop(largest)

    def _drop(self, connection: Connection) -> None:
        self._all.remove(connection)
        connection.transport.abort()


class Turns:
    """A few requests of each visitor and address are at work at once, and the rest wait.

    So however many one guest sends, another's step has few ahead of it, and none is refused.
    """

    def __init__(self) -> None:
        self._semaphores: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    async def take(self, client: Client) -> contextlib.ExitStack:
        """Wait for a turn. It ends when the stack is closed, or soon by itself."""
        with contextlib.ExitStack() as taken:
            for semaphore in self._semaphores_of(client):
                await semaphore.acquire()
                taken.callback(semaphore.release)
            turn = taken.pop_all()
        timeout = asyncio.get_running_loop().call_later(_LONGEST_TURN_SECONDS, turn.close)
        turn.callback(timeout.cancel)
        return turn

    def _semaphores_of(self, client: Client) -> Iterator[asyncio.Semaphore]:
        yield self._semaphores.setdefault(client, asyncio.Semaphore(_TURNS_A_VISITOR))
        yield self._semaphores.setdefault(client.address, asyncio.Semaphore(_TURNS_AN_ADDRESS))
