"""A long run of numbered games, which can resume where it stopped.

A run plays its games in one fixed order, and its journal holds them in that order. To resume, the
same code runs again from the beginning, and is given the journal's games until they run out.
"""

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
"""A function that is told after each game how many are done, and what the game was for."""


class Engines:
    """Which versions of our engine, with which weights, have played a run's games."""

    def __init__(self) -> None:
        self.games: Counter[str] = Counter()
        """How many games each engine took part in."""
        self._engines_of_player: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, played: Played) -> None:
        """Count one game."""
        self.games.update(set(played.engine_names) - {""})
        for player, engine in zip(played.players, played.engine_names, strict=True):
            self._engines_of_player[player].add(engine)

    def warning(self, expected: int = 1) -> str:
        """Sentences for the report if the engine changed during the run, or else nothing.

        `expected` is how many sets of weights one player may have. It is more than 1 in a run
        about several games, since each game has weights of its own.
        """
        # An engine's name is its version, and then a comma and its weights.
        versions = {engine.partition(",")[0] for engine in self.games}
        weights_changed = any(len(own) > expected for own in self._engines_of_player.values())
        if len(versions) <= 1 and not weights_changed:
            return ""
        counts = (f"{engine} played {count:,}" for engine, count in self.games.items())
        return (
            "More than one engine played these games, and the figures mix them: "
            f"{'; '.join(counts)}. For one engine's figures, run it again in a new folder."
        )


class Run:
    """Plays games in one fixed order. Those that the journal holds are not played again."""

    def __init__(
        self, pool: WorkerPool, journal: Journal[Played] | None, listener: Listener
    ) -> None:
        self._pool = pool
        self._journal = journal
        self._listener = listener
        self._stored: Iterator[Played] = journal.read() if journal else iter(())
        self.done = 0
        """How many games have been given out. It is also the number of the next game."""
        self.engines = Engines()

    def peek_stored(self) -> Played | None:
        """The next game, if the journal holds it. This does not use the game up."""
        played = next(self._stored, None)
        if played is not None:
            self._stored = itertools.chain([played], self._stored)
        return played

    def play(self, title: str, fixture: Callable[[int], Fixture], count: int) -> Iterator[Played]:
        """The next `count` games. `fixture` is given each one's number in the whole run."""
        end = self.done + count
        # Both are generators, so the new games start at whatever `done` has reached by then.
        games = itertools.chain(self._stored_games(fixture, count), self._new_games(fixture, end))
        for played in games:
            self.done += 1
            self.engines.add(played)
            self._listener(self.done, title)
            yield played

    def _stored_games(self, fixture: Callable[[int], Fixture], count: int) -> Iterator[Played]:
        """Games from the journal. Only its place says what a game is for, so each is checked."""
        if self._journal is None:
            return
        for played in itertools.islice(self._stored, count):
            planned = fixture(self.done)
            opening = planned.start.steps
            if tuple(played.players) != planned.players or played.steps[: len(opening)] != opening:
                raise self._journal.damage("is not the game that this run plays there")
            yield played

    def _new_games(self, fixture: Callable[[int], Fixture], end: int) -> Iterator[Played]:
        fixtures = (fixture(number) for number in range(self.done, end))
        for played in self._pool.map(play_fixture, fixtures):
            if self._journal:
                self._journal.add(played)
            yield played

    def self_play(
        self, title: str, start: Game, player: str, count: int, seed: int
    ) -> Iterator[Played]:
        """The next `count` games, with one player in both seats."""

        def fixture(number: int) -> Fixture:
            return Fixture(start, (player, player), seed_from("game", seed, number))

        return self.play(title, fixture, count)


@contextlib.contextmanager
def open_run(
    options: RunOptions, settings: Mapping[str, object], listener: Listener
) -> Iterator[Run]:
    """Start or resume a run. `settings` must hold all that decides its games.

    A folder that holds a run with other settings is refused.
    """
    with contextlib.ExitStack() as opened:
        journal = None
        if options.folder:
            journal = opened.enter_context(Journal(options.folder, settings, Played, GAMES))
        pool = opened.enter_context(worker_pool(options.workers, options.scheduler))
        if journal:
            journal.update_settings()
        yield Run(pool, journal, listener)
