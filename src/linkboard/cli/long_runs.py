"""What `match`, `study` and the other long runs share: their options, their bar, and Ctrl-C."""

import contextlib
import hashlib
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.progress import progress_bar
from linkboard.core.errors import LinkboardError
from linkboard.core.limits import whole_number

if TYPE_CHECKING:
    from linkboard.lab.game_runs import Listener
    from linkboard.runs.options import RunOptions

MOST_MINUTES = 365 * 24 * 60

Workers = Annotated[int | None, typer.Option(help="Processes.  [default: all cores]")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster instead.")
]
Folder = Annotated[
    Path | None, typer.Option(help="A folder for the results. The same command resumes there.")
]


def run_options(
    workers: int | None, scheduler: str | None, out: Path | None, games: int
) -> "RunOptions":
    """Where to play, with no more workers than games."""
    from linkboard.runs.options import RunOptions
    from linkboard.runs.workers import MAX_WORKERS
    from linkboard.search.budget import all_cores

    if workers is None:
        workers = all_cores()
    workers = whole_number("--workers", workers, 1, MAX_WORKERS)
    return RunOptions(max(1, min(workers, games)), scheduler, out)


def check_pairs(games: int, most: int) -> None:
    """Refuse a `--games` that is out of bounds, or is no whole number of pairs."""
    if whole_number("--games", games, 2, most) % 2 != 0:
        raise LinkboardError(f"games are played in pairs, so --games is even, not {games}")


def default_folder(spec: str, settings: Mapping[str, object]) -> Path:
    """A name that the same settings always give, and other settings do not."""
    mark = hashlib.sha256(repr(settings).encode()).hexdigest()[:6]
    name, _, _options = spec.partition(":")
    return Path(f"{settings['kind']}-{name}-{mark}")


@contextlib.contextmanager
def watching(total: int, options: "RunOptions") -> Iterator["Listener"]:
    """A bar with the time left. On Ctrl-C, say how to go on."""
    try:
        with progress_bar("Playing", total) as show:
            yield lambda done, title: show(done, f"{done:,} of {total:,}. {title}")
    except KeyboardInterrupt:
        way_on = "The same command goes on." if options.folder else "With --out, a run can go on."
        print(f"Stopped early. {way_on}", file=sys.stderr)
        raise
