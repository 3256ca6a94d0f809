"""`analyze`: the engine's opinion of one position."""

import os

from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.files import typed_path
from linkboard.core.limits import duration, whole_number
from linkboard.engine.book_play import book_analysis
from linkboard.engine.engine import Engine
from linkboard.engine.findings import Analysis
from linkboard.game.game import Game, ruleset_of, snapshot_of
from linkboard.learning.weights import read_weights
from linkboard.search.budget import (
    DEFAULT_MEMORY_MB,
    MAX_NODES,
    MAX_SECONDS,
    MAX_THREADS,
    MEMORY_MB_BOUNDS,
    all_cores,
    budget_of,
)

_DEFAULT_SECONDS = 1.0


def analyze(
    game: Game,
    seconds: float | None = None,
    threads: int = 1,
    seed: int = 0,
    *,
    nodes: int | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    weights: str | os.PathLike[str] | None = None,
    book: bool | str | os.PathLike[str] = True,
) -> Analysis:
    """Search for the best step, leaving the game as it was.

    The search stops after `seconds` or `nodes`, whichever comes first, or after one second if
    neither is given. With `nodes` alone, on one thread, the answer is the same every time.
    `weights` is a folder from `linkboard train`, to search with in place of the shipped ones.

    A position in the shipped opening book is answered from it, unless `book` is False or there
    are `weights`. `book` may also be a folder from `linkboard book`.
    """
    if seconds is None and nodes is None:
        seconds = _DEFAULT_SECONDS
    if seconds is not None:
        seconds = duration("seconds", seconds, MAX_SECONDS)
    if nodes is not None:
        nodes = whole_number("nodes", nodes, 1, MAX_NODES)
    threads = whole_number("threads", threads, 1, MAX_THREADS)
    if seconds is not None:
        # More would search no faster, and would starve the thread that watches the clock.
        threads = min(threads, all_cores())
    memory_mb = whole_number("memory_mb", memory_mb, *MEMORY_MB_BOUNDS)
    seed = whole_number("seed", seed)
    game = snapshot_of(game)
    if not isinstance(weights, str | os.PathLike | None):
        raise LinkboardError(f"weights is the path of a folder, not {quoted(weights)}")
    own_weights = None if weights is None else read_weights(typed_path(weights))
    if not isinstance(book, bool | str | os.PathLike):
        raise LinkboardError(f"book is True, False or the path of a folder, not {quoted(book)}")
    choice = book and not own_weights if isinstance(book, bool) else typed_path(book)
    if found := book_analysis(game, choice):
        return found
    budget = budget_of(seconds, nodes)
    engine = Engine(ruleset_of(game), threads=threads, memory_mb=memory_mb, weights=own_weights)
    return engine.think(game, budget, seed)
