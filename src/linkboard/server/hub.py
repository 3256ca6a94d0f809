"""Who is watching which table, and waking them when it changes."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from linkboard.server.addresses import Client
from linkboard.server.refusals import TooMany
from linkboard.server.table import Table

MAX_PAGES = 2_000
MAX_PAGES_AN_ADDRESS = 1_000
MAX_PAGES_A_VISITOR = 100
CROWDED = "too many are watching"
# Up to this many pages, of one visitor or on one table, are no sign of a flood.
_USUAL_PAGES = 8


@dataclass(eq=False)
class Watcher:
    """One open page. It needs only the `latest` table, so a slow one misses nothing that matters.

    It `is_displaced` when it must make room for another. `news` is set after any change.
    """

    game_id: str
    client: Client
    latest: Table | None = None
    player: int | None = None
    is_deleted: bool = False
    is_displaced: bool = False
    news: asyncio.Event = field(default_factory=asyncio.Event)

    def tell(self, table: Table) -> None:
        """Note a table, unless a later one is known."""
        if self.latest is None or table.revision > self.latest.revision:
            self.latest = table
            self.news.set()


def _one_too_many(watchers: list[Watcher]) -> Watcher:
    """Which page must go: one of whoever has the most. The last watcher is the newcomer."""
    addresses = Counter(watcher.client.address for watcher in watchers)
    clients = Counter(watcher.client for watcher in watchers)
    tables = Counter(watcher.game_id for watcher in watchers)
    newcomer = watchers[-1]

    def rank(watcher: Watcher) -> tuple[int, ...]:
        """The highest must go. Each item only breaks the ties of those before it."""
        pages_on_its_table = max(_USUAL_PAGES, tables[watcher.game_id])
        is_a_spectator = watcher.player is None
        # A newcomer to a quiet table may be about to play there.
        may_be_a_player = watcher is newcomer and pages_on_its_table <= _USUAL_PAGES
        return (
            not watcher.client.is_owner,
            addresses[watcher.client.address],
            max(_USUAL_PAGES, clients[watcher.client]),
            pages_on_its_table,
            is_a_spectator,
            not may_be_a_player,
        )

    return max(reversed(watchers), key=rank)


class Hub:
    """Watchers live on the event loop. Any thread may publish, or ask what is watched."""

    def __init__(self, most_pages: int) -> None:
        self._most_pages = most_pages
        self._in_order: list[Watcher] = []
        self._watchers: dict[str, set[Watcher]] = {}
        # How many pages each player has open, by the table's id and the player.
        self._present = Counter[tuple[str, int | None]]()
        self._loop: asyncio.AbstractEventLoop | None = None

    @property
    def count(self) -> int:
        """How many pages are open."""
        return len(self._in_order)

    def is_watched(self, game_id: str) -> bool:
        """Whether anyone has the table's page open."""
        return game_id in self._watchers

    @contextlib.contextmanager
    def watching(self, game_id: str, client: Client) -> Iterator[Watcher]:
        """A watcher of one table. If there is no room, it is refused or another is displaced."""
        self._loop = asyncio.get_running_loop()
        watcher = Watcher(game_id, client)
        self._make_room_for(watcher)
        self._in_order.append(watcher)
        self._watchers.setdefault(game_id, set()).add(watcher)
        try:
            yield watcher
        finally:
            if not watcher.is_displaced:
                self._in_order.remove(watcher)
            self._watchers[game_id].remove(watcher)
            if watcher.player is not None:
                self._present -= Counter([(game_id, watcher.player)])
                self._wake(game_id)
            if not self._watchers[game_id]:
                del self._watchers[game_id]

    def _make_room_for(self, newcomer: Watcher) -> None:
        client = newcomer.client
        neighbours = [each for each in self._in_order if each.client.address == client.address]
        own = [each for each in neighbours if each.client == client]
        is_limited = client.is_named and not client.is_owner
        if is_limited and len(own) >= MAX_PAGES_A_VISITOR:
            raise TooMany(CROWDED)
        if len(neighbours) >= MAX_PAGES_AN_ADDRESS and not client.is_owner:
            rivals = neighbours
        elif self.count >= self._most_pages:
            rivals = self._in_order
        else:
            return
        displaced = _one_too_many([*rivals, newcomer])
        if displaced is newcomer:
            raise TooMany(CROWDED)
        self._in_order.remove(displaced)
        displaced.is_displaced = True
        displaced.news.set()

    def identify(self, watcher: Watcher, player: int) -> None:
        """Note which player a watcher is, and let the others know."""
        watcher.player = player
        self._present[watcher.game_id, player] += 1
        self._wake(watcher.game_id)

    def present(self, game_id: str) -> list[bool]:
        """Whether each player has the table's page open."""
        return [self._present[game_id, player] > 0 for player in (0, 1)]

    def _wake(self, game_id: str) -> None:
        for watcher in self._watchers.get(game_id, ()):
            watcher.news.set()

    def publish(self, table: Table) -> None:
        """Tell the table's watchers."""
        if self._loop and self.is_watched(table.id):
            self._loop.call_soon_threadsafe(self._tell, table)

    def _tell(self, table: Table) -> None:
        for watcher in self._watchers.get(table.id, ()):
            watcher.tell(table)

    def publish_deleted(self, game_ids: Iterable[str]) -> None:
        """Tell these tables' watchers that they are gone."""
        for game_id in filter(self.is_watched, game_ids):
            assert self._loop
            self._loop.call_soon_threadsafe(self._tell_deleted, game_id)

    def _tell_deleted(self, game_id: str) -> None:
        for watcher in self._watchers.get(game_id, ()):
            watcher.is_deleted = True
        self._wake(game_id)
