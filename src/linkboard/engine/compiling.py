"""Compiling the engine before a clock starts."""

from linkboard.catalog.ruleset import Ruleset
from linkboard.engine.endings import (
    by_careless_play,
)
from linkboard.engine.engine import Engine, made_sensible
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.learning.weights import Weights
from linkboard.search.budget import (
    MEMORY_MB_BOUNDS,
)
from linkboard.solver.stored import load_shipped

_compiled: set[tuple[type, bool, bool]] = set()


def _kind_of(ruleset: Ruleset, weights: Weights | None) -> tuple[type, bool, bool]:
    return (
        ruleset.state_type,
        ruleset.solving.has_endings,
        bool(ruleset.evaluation.judging_weights(weights)),
    )


def is_engine_compiled(game: Game) -> bool:
    """Whether this process can start the game's engine at once."""
    return _kind_of(ruleset_of(game), None) in _compiled


def compile_engine(game: Game, weights: Weights | None = None, perfect: bool = True) -> None:
    """Compile, or load from the cache, all that the engine needs, so no clock pays for it."""
    ruleset = ruleset_of(game)
    if perfect:
        load_shipped(game)
    if (kind := _kind_of(ruleset, weights)) in _compiled:
        return
    Engine(ruleset, memory_mb=MEMORY_MB_BOUNDS[0], weights=weights)
    start = Game(game.spec)
    # Bidding reads the key and the stones, and each has compiled code of its own.
    legal, *_ = start.legal_moves(), start.key, start.stones
    ruleset.solving.exact_line(states_of(start))
    made_sensible(start, legal[0])
    # The last step may be a word that opens another phase, in which other code gives the answers.
    start.play(legal[-1])
    ruleset.solving.exact_line(states_of(start))
    start.undo()
    if ruleset.solving.has_endings and not ruleset.traits.deepens:
        by_careless_play(start, ruleset.evaluation.evaluator)
    _compiled.add(kind)
