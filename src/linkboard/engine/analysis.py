"""The playing engine, and `analyze`."""

from linkboard.catalog.ruleset import Ruleset
from linkboard.core.errors import LinkboardError
from linkboard.core.limits import duration, whole_number
from linkboard.engine.budget import MAX_NODES, Budget, budget_of
from linkboard.engine.findings import Analysis
from linkboard.engine.tree_search import TreeSearch
from linkboard.game.game import Game, ruleset_of, states_of, status_of

MAX_SECONDS = 30 * 24 * 3600
MAX_THREADS = 256
DEFAULT_MEMORY_MB = 256
MEMORY_MB_BOUNDS = (4, 65536)


class Engine:
    """The engine for one ruleset. It remembers earlier searches, so keep one for a whole game."""

    def __init__(
        self, ruleset: Ruleset, threads: int = 1, memory_mb: int = DEFAULT_MEMORY_MB
    ) -> None:
        self._search = TreeSearch(ruleset, threads, memory_mb << 20)

    def think(self, game: Game, budget: Budget, seed: int = 0) -> Analysis:
        """Search the game's position, which must not be over."""
        if game.outcome:
            raise LinkboardError(
                f"the game is over, so there is nothing to analyse. {status_of(game)}"
            )
        return self._search.search(states_of(game), budget, seed)


def analyze(
    game: Game,
    seconds: float | None = None,
    threads: int = 1,
    seed: int = 0,
    *,
    nodes: int | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
) -> Analysis:
    """Search for the best step, leaving the game as it was.

    The search stops after `seconds` or `nodes`, whichever comes first, or after one second if
    neither is given. With `nodes` alone, on one thread, the answer is the same every time.
    """
    if seconds is not None or nodes is None:
        seconds = duration("seconds", 1.0 if seconds is None else seconds, MAX_SECONDS)
    if nodes is not None:
        nodes = whole_number("nodes", nodes, 1, MAX_NODES)
    threads = whole_number("threads", threads, 1, MAX_THREADS)
    memory_mb = whole_number("memory_mb", memory_mb, *MEMORY_MB_BOUNDS)
    engine = Engine(ruleset_of(game), threads, memory_mb)
    return engine.think(game, budget_of(seconds, nodes), whole_number("seed", seed))


def compile_engine(game: Game) -> None:
    """Compile, or load from the cache, everything that the engine needs for this game."""
    Engine(ruleset_of(game), memory_mb=MEMORY_MB_BOUNDS[0])
