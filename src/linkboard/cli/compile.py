"""`linkboard compile`."""

import contextlib
import functools
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Annotated

import typer

from linkboard import catalog
from linkboard.cli.plugins import spec_from
from linkboard.cli.progress import progress_bar
from linkboard.core.errors import LinkboardError


def _check_cache() -> None:
    from linkboard.core.files import cache_root
    from linkboard.precompile import why_cache_is_unwritable

    if why := why_cache_is_unwritable():
        raise LinkboardError(
            f"cannot write compiled code to {cache_root()}: {why}. "
            "Set LINKBOARD_CACHE to a folder that can be written"
        )


def _name_of(spec: str) -> str:
    listing, _options = catalog.read_spec(spec)
    return listing.info.name


def _families(specs: list[str]) -> list[list[str]]:
    """Games that share their code go to one process, so that it is compiled once."""
    from linkboard.precompile import family_of

    families: dict[str, list[str]] = {}
    for spec in specs:
        families.setdefault(family_of(_name_of(spec)), []).append(spec)
    return list(families.values())


class _Tally:
    """Counts the finished stages of every process, and shows which games are in hand."""

    def __init__(self, show: Callable[[float, str], None]) -> None:
        self._show = show
        self._lock = threading.Lock()
        self._finished = 0
        self._in_hand: dict[str, str] = {}

    def begin(self, name: str, stage: str) -> None:
        with self._lock:
            self._in_hand[name] = f"{name} ({stage})"
            self._show(self._finished, ", ".join(self._in_hand.values()))

    def finish(self, name: str) -> None:
        with self._lock:
            self._finished += 1
            del self._in_hand[name]


def _compile_family(specs: list[str], tally: _Tally, stop: threading.Event) -> None:
    from linkboard.precompile import Stage, compile_stage
    from linkboard.server.refusals import Unavailable
    from linkboard.server.worker_process import WorkerProcess

    with contextlib.closing(WorkerProcess()) as process:
        for spec in specs:
            name = _name_of(spec)
            began = time.monotonic()
            for stage in Stage:
                tally.begin(name, stage.name.lower())
                try:
                    process.run(functools.partial(compile_stage, spec, stage), stop)
                except Unavailable as death:
                    raise LinkboardError(f"cannot compile {name}: {death}") from None
                tally.finish(name)
            # Compiled code that does not fit on the disk is dropped in silence.
            _check_cache()
            print(f"{name} is ready, after {time.monotonic() - began:.0f} s.", flush=True)


def compile_games(
    games: Annotated[
        list[str] | None,
        typer.Argument(metavar="[GAME]...", help="Games or designers' files. All, if none."),
    ] = None,
) -> None:
    """Compile games ahead of their first use, for a server or an image."""
    from linkboard.core.files import cache_root
    from linkboard.precompile import Stage
    from linkboard.search.budget import all_cores

    specs = list(dict.fromkeys(spec_from(game) for game in games or catalog.names()))
    families = _families(specs)
    _check_cache()
    stop = threading.Event()
    with (
        progress_bar("Compiling", len(specs) * len(Stage)) as show,
        ThreadPoolExecutor(all_cores()) as threads,
    ):
        tally = _Tally(show)
        jobs = [threads.submit(_compile_family, family, tally, stop) for family in families]
        try:
            for job in as_completed(jobs):
                job.result()
        finally:
            stop.set()
            threads.shutdown(cancel_futures=True)
    print(f"The compiled code is in {cache_root()}.")
