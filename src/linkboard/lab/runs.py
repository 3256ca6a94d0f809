"""A long run of numbered games, which a journal lets go on where it stopped."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from linkboard.compiled.chance import seed_from
from linkboard.game.game import Game
from linkboard.lab.arena import Fixture, Played, play_fixture
from linkboard.lab.journal import Journal
from linkboard.lab.workers import WorkerPool, worker_pool

MAX_GAMES = 100_000_000

Listener: TypeAlias = Callable[[int, str], None]
"""Is told how many games are done, and what they are for."""


@dataclass(frozen=True)
class RunOptions:
    """Where games are played and kept. None of it changes the games."""

    workers: int = 1
    scheduler: str | None = None
    folder: Path | None = None


class Run:
    """Games in one fixed order. Those that the journal holds are not played again."""

    def __init__(self, pool: WorkerPool, journal: Journal | None, listener: Listener) -> None:
        self._pool, self._journal, self._listener = pool, journal, listener
        self._kept = journal.read() if journal else iter(())
        self.done = 0

    def play(self, title: str, fixture: Callable[[int], Fixture], count: int) -> Iterator[Played]:
        """The next `count` games. `fixture` is given each one's number in the whole run."""
        end = self.done + count
        for played in itertools.chain(itertools.islice(self._kept, count), self._new(fixture, end)):
            self.done += 1
            self._listener(self.done, title)
            yield played

    def _new(self, fixture: Callable[[int], Fixture], end: int) -> Iterator[Played]:
        for played in self._pool.map(play_fixture, map(fixture, range(self.done, end))):
            if self._journal:
                self._journal.add(played)
            yield played

    def self_play(
        self, title: str, start: Game, player: str, count: int, seed: int
    ) -> Iterator[Played]:
        """One player against itself."""

        def fixture(number: int) -> Fixture:
            return Fixture(start, (player, player), seed_from("game", seed, number))

        return self.play(title, fixture, count)


@contextlib.contextmanager
def open_run(
    options: RunOptions, settings: Mapping[str, object], listener: Listener
) -> Iterator[Run]:
    """A run. `settings` is all that decides its games; a folder with others is refused."""
    journal = Journal(options.folder, settings) if options.folder else None
    with (
        journal or contextlib.nullcontext(),
        worker_pool(options.workers, options.scheduler) as pool,
    ):
        yield Run(pool, journal, listener)
