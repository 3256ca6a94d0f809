"""A long run of numbered games, which a journal lets go on where it stopped."""

import contextlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

from linkboard.game.game import Game
from linkboard.lab.arena import Fixture, Played, play_fixture
from linkboard.native.chance import seed_from
from linkboard.runs.journal import GAMES, Journal
from linkboard.runs.options import RunOptions
from linkboard.runs.workers import WorkerPool, worker_pool

MAX_GAMES = 100_000_000

Listener: TypeAlias = Callable[[int, str], None]
"""Is told how many games are done, and what they are for."""


class Engines:
    """Which engines and weights have played a run's games."""

    def __init__(self) -> None:
        self.games: Counter[str] = Counter()
        self._players: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, played: Played) -> None:
        """Count one game."""
        self.games.update(set(played.engine_names) - {""})
        for player, engine in zip(played.players, played.engine_names, strict=True):
            self._players[player].add(engine)

    def warning(self, expected: int = 1) -> str:
        """A sentence for the report, if the engine changed on the way.

        A player is `expected` to have one engine for each different game that the run is about.
        """
        versions = {engine.partition(",")[0] for engine in self.games}
        if len(versions) < 2 and all(len(own) <= expected for own in self._players.values()):
            return ""
        counts = (f"{engine} played {count:,}" for engine, count in self.games.items())
        return (
            "More than one engine played these games, and the figures mix them: "
            f"{'; '.join(counts)}. For one engine's figures, run it again in a new folder."
        )


class Run:
    """Games in one fixed order. Those that the journal holds are not played again."""

    def __init__(
        self, pool: WorkerPool, journal: Journal[Played] | None, listener: Listener
    ) -> None:
        self._pool, self._journal, self._listener = pool, journal, listener
        self._kept: Iterator[Played] = journal.read() if journal else iter(())
        self.done, self.engines = 0, Engines()

    def next_kept(self) -> Played | None:
        """The next game, if the journal holds it."""
        ahead = list(itertools.islice(self._kept, 1))
        self._kept = itertools.chain(ahead, self._kept)
        return ahead[0] if ahead else None

    def play(self, title: str, fixture: Callable[[int], Fixture], count: int) -> Iterator[Played]:
        """The next `count` games. `fixture` is given each one's number in the whole run."""
        end = self.done + count
        for played in itertools.chain(self._recalled(fixture, count), self._new(fixture, end)):
            self.done += 1
            self.engines.add(played)
            self._listener(self.done, title)
            yield played

    def _recalled(self, fixture: Callable[[int], Fixture], count: int) -> Iterator[Played]:
        """A game is counted for its place in the journal, so it must be the one planned there."""
        for played in itertools.islice(self._kept, count):
            planned = fixture(self.done)
            opening = planned.start.steps
            if tuple(played.players) != planned.players or played.steps[: len(opening)] != opening:
                assert self._journal
                raise self._journal.damage("is not the game that this run plays there")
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
    journal = Journal(options.folder, settings, Played, GAMES) if options.folder else None
    with (
        journal or contextlib.nullcontext(),
        worker_pool(options.workers, options.scheduler) as pool,
    ):
        if journal:
            journal.update_settings()
        yield Run(pool, journal, listener)
