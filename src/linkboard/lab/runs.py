"""A long run of numbered games, which a journal lets go on where it stopped."""

import contextlib
import itertools
from collections.abc import Callable, Generator

from linkboard.core.files import replacing
from linkboard.game.game import Game
from linkboard.lab.arena import Fixture, Played, play_fixture
from linkboard.lab.journal import Journal
from linkboard.lab.workers import in_order
from linkboard.records.lbr_writer import write_lbr

MAX_GAMES = 100_000_000


def run_games(
    fixture: Callable[[int], Fixture], count: int, workers: int, journal: Journal | None
) -> Generator[Played, None, None]:
    """Games 0 to `count` − 1 in order: first those in the journal, and then new ones."""
    done = 0
    for played in itertools.islice(journal.read(), count) if journal else ():
        done += 1
        yield played
    jobs = map(fixture, range(done, count))
    with contextlib.closing(
        in_order(play_fixture, jobs, max(1, min(workers, count - done)))
    ) as new:
        for played in new:
            if journal:
                journal.add(played)
            yield played


def write_games(journal: Journal, start: Game) -> None:
    """Write the journal's games beside it, as records."""
    with replacing(journal.folder / "games.lbr") as file:
        for number, played in enumerate(journal.read()):
            file.write(f"{write_lbr(played.record(start, number))}\n".encode())
