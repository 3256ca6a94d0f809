"""Who is watching which table, and waking them when it changes."""

import asyncio
import contextlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from linkboard.server.table import Table


@dataclass(eq=False)
class Watcher:
    """A slow watcher misses nothing that matters: it only ever needs the latest table."""

    latest: Table | None = None
    players: Collection[int] = ()
    is_deleted: bool = False
    news: asyncio.Event = field(default_factory=asyncio.Event)

    def tell(self, table: Table) -> None:
        """Note a table, unless a later one is known."""
        if self.latest is None or table.revision > self.latest.revision:
            self.latest = table
            self.news.set()


class Hub:
    """Watchers live on the event loop. `publish` may be called from any thread."""

    def __init__(self) -> None:
        self.count = 0
        self._watchers: dict[str, set[Watcher]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None

    @contextlib.contextmanager
    def watching(self, game_id: str) -> Iterator[Watcher]:
        """A watcher of one table."""
        self._loop, watcher = asyncio.get_running_loop(), Watcher()
        self._watchers.setdefault(game_id, set()).add(watcher)
        self.count += 1
        try:
            yield watcher
        finally:
            self.count -= 1
            self._watchers[game_id].remove(watcher)
            if watcher.players:
                self._wake(game_id)
            if not self._watchers[game_id]:
                del self._watchers[game_id]

    def identify(self, game_id: str, watcher: Watcher, players: Collection[int]) -> None:
        """Note which players a watcher is, and let the others know."""
        watcher.players = players
        self._wake(game_id)

    def present(self, game_id: str) -> list[bool]:
        """Whether each player has the table's page open."""
        watchers = self._watchers.get(game_id, ())
        return [any(player in watcher.players for watcher in watchers) for player in (0, 1)]

    def note_deleted(self, game_id: str) -> None:
        """Tell a table's watchers that it is gone."""
        for watcher in self._watchers.get(game_id, ()):
            watcher.is_deleted = True
        self._wake(game_id)

    def _wake(self, game_id: str) -> None:
        for watcher in self._watchers.get(game_id, ()):
            watcher.news.set()

    def publish(self, table: Table) -> None:
        """Tell the table's watchers."""
        if self._loop and table.id in self._watchers:
            self._loop.call_soon_threadsafe(self._tell, table)

    def _tell(self, table: Table) -> None:
        for watcher in self._watchers.get(table.id, ()):
            watcher.tell(table)
