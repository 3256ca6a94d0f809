"""The playing engine, and `analyze`."""

from dataclasses import replace

from linkboard.catalog.ruleset import Ruleset
from linkboard.compiled.advice import Evaluator
from linkboard.compiled.contract import StepList
from linkboard.compiled.structs import Records, allocate, duplicate
from linkboard.core.errors import LinkboardError
from linkboard.core.limits import duration, whole_number
from linkboard.engine.bidding import bid, is_bidding
from linkboard.engine.budget import (
    DEFAULT_MEMORY_MB,
    MAX_NODES,
    MAX_SECONDS,
    MEMORY_MB_BOUNDS,
    Budget,
    BudgetTracker,
    all_cores,
    budget_of,
)
from linkboard.engine.deep_search import DeepSearch
from linkboard.engine.endings import outlook, play_ending, proven_analysis
from linkboard.engine.findings import MAX_LINES, Analysis, Line
from linkboard.engine.prover import Prover
from linkboard.engine.solving import exact_steps
from linkboard.engine.tree_search import TreeSearch
from linkboard.game.game import Game, ruleset_of, snapshot_of, states_of, status_of
from linkboard.search.shallow import sensible_step

MAX_THREADS = 256
_PROOF_MEMORY_SHARE = 0.25


def made_sensible(game: Game, step: str, evaluator: Records[Evaluator] | None = None) -> str:
    """A win in one; or else the step, unless it loses in one and another does not."""
    ruleset = ruleset_of(game)
    saved, lists = allocate(ruleset.position_type, 2), allocate(StepList, 2)
    own = duplicate(ruleset.evaluator if evaluator is None else evaluator)
    code = sensible_step(states_of(game), own, saved, lists, ruleset.code_of(step) or 0)
    return ruleset.names_of([code])[0]


def _with_best(found: Analysis, step: str) -> Analysis:
    if step == found.best:
        return found
    lines = [line for line in found.lines if line.steps[0] == step] or [
        Line([step], found.value, 0.0, found.proven)
    ]
    lines += [line for line in found.lines if line.steps[0] not in (step, found.best)]
    return replace(found, best=step, lines=lines[:MAX_LINES])


class Engine:
    """The engine for one ruleset. It remembers earlier searches, so keep one for a whole game.

    Without `perfect` it leaves aside the answers that a game has stored. With `brief` it may
    report only its best line. An `evaluator` stands in for the shipped weights.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        threads: int = 1,
        memory_mb: int = DEFAULT_MEMORY_MB,
        perfect: bool = True,
        brief: bool = False,
        evaluator: Records[Evaluator] | None = None,
    ) -> None:
        self._ruleset, self._perfect, self._evaluator = ruleset, perfect, evaluator
        proof_memory = int((memory_mb << 20) * _PROOF_MEMORY_SHARE)
        memory = (memory_mb << 20) - proof_memory
        self._search = (
            DeepSearch(ruleset, threads, memory, evaluator)
            if ruleset.tuning.alpha_beta
            else TreeSearch(ruleset, threads, memory, brief=brief, evaluator=evaluator)
        )
        self._prover = Prover(ruleset, proof_memory, evaluator) if ruleset.has_endings else None

    def think(self, game: Game, budget: Budget, seed: int = 0) -> Analysis:
        """Search the game's position, which must not be over."""
        found = self._think(game, budget, seed)
        return replace(
            found, shares=found.shares or {line.steps[0]: line.share for line in found.lines}
        )

    def _think(self, game: Game, budget: Budget, seed: int) -> Analysis:
        if game.outcome:
            raise LinkboardError(
                f"the game is over, so there is nothing to analyse. {status_of(game)}"
            )
        states, tracker = states_of(game), BudgetTracker(budget)
        # 1. Take an exact answer if the game has one.
        if exact := exact_steps(game, stored=self._perfect):
            return proven_analysis(game, *exact, 0)
        # 2. In an ending, try to prove one.
        if self._prover and self._ruleset.is_ending(states[0]):
            found = play_ending(self._prover, game, tracker, seed)
        else:
            found = None
        # 3. Otherwise search, for the fairest offer if the colours may still change hands.
        if found is None and is_bidding(game):
            return bid(self._search.search, game, tracker, seed)
        found = found or self._search.search(states, tracker, seed)
        # 4. However small the budget, see one step ahead for each side.
        return _with_best(found, made_sensible(game, found.best, self._evaluator))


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
    if seconds is not None:
        # More would search no faster, and would starve the thread that watches the clock.
        threads = min(threads, all_cores())
    memory_mb = whole_number("memory_mb", memory_mb, *MEMORY_MB_BOUNDS)
    game = snapshot_of(game)
    compile_engine(game)
    budget = budget_of(seconds, nodes)
    engine = Engine(ruleset_of(game), threads, memory_mb)
    return engine.think(game, budget, whole_number("seed", seed))


_compiled: set[tuple[type, bool]] = set()


def compile_engine(game: Game) -> None:
    """Compile, or load from the cache, all that the engine needs, so no clock pays for it."""
    ruleset = ruleset_of(game)
    if (ruleset.state_type, ruleset.has_endings) in _compiled:
        return
    Engine(ruleset, memory_mb=MEMORY_MB_BOUNDS[0])
    start = Game(game.spec)
    legal = start.legal_moves()
    ruleset.exact_line(states_of(start))
    made_sensible(start, legal[0])
    # The last step may be a word that opens another phase, in which other code gives the answers.
    start.play(legal[-1])
    ruleset.exact_line(states_of(start))
    start.undo()
    if ruleset.tuning.plays_for_margin:
        outlook(start, 0, ruleset.evaluator)
    _compiled.add((ruleset.state_type, ruleset.has_endings))
