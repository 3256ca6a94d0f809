"""Compiling all of the engine before a real clock starts, as in a match."""

from typing import NamedTuple

from linkboard.book.file import advice_for
from linkboard.catalog.ruleset import Ruleset
from linkboard.engine.engine import Engine
from linkboard.engine.one_ply import by_careless_play, without_blunder
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.learning.weights import Weights
from linkboard.search.budget import MEMORY_MB_BOUNDS
from linkboard.solver.stored import load_shipped


class _Kind(NamedTuple):
    """All that decides which compiled code an engine needs."""

    state_type: type
    has_endings: bool
    has_network: bool


_compiled: set[_Kind] = set()


def _kind_of(ruleset: Ruleset, weights: Weights | None) -> _Kind:
    has_network = ruleset.evaluation.judging_weights(weights) is not None
    return _Kind(ruleset.state_type, ruleset.solving.has_endings, has_network)


def is_engine_compiled(game: Game) -> bool:
    """Whether `compile_engine` has nothing left to compile for this game."""
    return _kind_of(ruleset_of(game), None) in _compiled


def compile_engine(game: Game, weights: Weights | None = None, perfect: bool = True) -> None:
    """Compile, or load from the cache, all that the engine needs for a whole game."""
    ruleset = ruleset_of(game)
    if perfect:
        load_shipped(game)
    advice_for(game)
    kind = _kind_of(ruleset, weights)
    if kind in _compiled:
        return
    Engine(ruleset, memory_mb=MEMORY_MB_BOUNDS[0], weights=weights).make_searches()
    start = Game(game.spec)
    legal = start.legal_moves()
    # Bidding reads the key and the stones, and each has compiled code of its own.
    _ = start.key, start.stones
    evaluators = ruleset.evaluation.evaluator
    without_blunder(ruleset, states_of(start), evaluators, legal[0])
    if ruleset.solving.has_endings and not ruleset.traits.deepens:
        by_careless_play(ruleset, states_of(start), evaluators, len(legal))
    ruleset.solving.exact_line(states_of(start))
    # The last step may be a word that opens another phase, in which other code gives the answers.
    start.play(legal[-1])
    ruleset.solving.exact_line(states_of(start))
    start.undo()
    _compiled.add(kind)
