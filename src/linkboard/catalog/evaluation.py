"""The part of a ruleset that gives the engine and training the means to judge a position.

An evaluator is the compiled record that a game's `describe` and other hooks of advice read beside
the state. It holds their tables and their work space, so each search needs its own.
"""

import functools
from pathlib import Path
from typing import Any, ClassVar

from linkboard.boards.geometry import Geometry
from linkboard.core.errors import LinkboardError, quoted
from linkboard.learning import side_fills
from linkboard.learning.board_graph import BoardTables
from linkboard.learning.board_tables import fill_board_tables
from linkboard.learning.features import FeatureLayout
from linkboard.learning.weights import (
    COST_FILES,
    FILE_NAME,
    Weights,
    edge_kinds_of,
    fitted,
    read_weights,
)
from linkboard.native.advice import Evaluator
from linkboard.native.structs import Records, allocate, duplicate


class Evaluation:
    """One game's network, evaluator and shipped weights. A game must give its `features`."""

    features: ClassVar[FeatureLayout]
    """The features that the game's `describe` gives a network."""
    layers: ClassVar[int] = 5
    """How many layers a new network for the game has."""
    runs_layers: ClassVar[bool] = True
    """A game that runs its network with code of its own may be unable to."""
    shortlist_layers: ClassVar[int] = 0
    """How many a second network has, in a game that implements `describe_shortlist`."""
    shortlist_edge_kinds: ClassVar[int] = 0
    learns_endings: ClassVar[bool] = False
    """Whether the game implements `mark_deciding`, for which self-play must finish every game."""
    evaluator_type: ClassVar[type[Evaluator]] = Evaluator
    is_unfamiliar = False
    """Whether the engine, as shipped, has learnt from no board like this one."""

    def __init__(self, game_name: str) -> None:
        self.game_name = game_name

    # Evaluators.

    def prepare_evaluator(self, evaluator: Any, weights: Weights | None) -> None:
        """Fill a zeroed evaluator with any tables, and with the weights if its hooks read them."""

    def evaluator_for(self, weights: Weights | None) -> Records[Evaluator]:
        """A new evaluator."""
        evaluators = allocate(self.evaluator_type)
        self.prepare_evaluator(evaluators[0], weights)
        return evaluators

    @functools.cached_property
    def evaluator(self) -> Records[Evaluator]:
        """The evaluator for the shipped `weights`. It is shared, so a search must copy it."""
        return self.evaluator_for(self.weights)

    def own_evaluator(self, weights: Weights | None) -> Records[Evaluator]:
        """One search's evaluator. Copying the shipped one is quicker than making it again."""
        if weights is self.weights:
            return duplicate(self.evaluator)
        return self.evaluator_for(weights)

    # Weights.

    @functools.cached_property
    def weights(self) -> Weights | None:
        """The weights that ship with the game, if any do."""
        return self._shipped_weights(FILE_NAME)

    @functools.cached_property
    def cost_weights(self) -> tuple[Weights, Weights] | None:
        """Networks that foresee a proof's size, with the attacker to move and with the defender."""
        attack, defence = map(self._shipped_weights, COST_FILES)
        if attack is None or defence is None:
            return None
        return attack, defence

    def _shipped_weights(self, file_name: str) -> Weights | None:
        weights = _read_shipped(self.game_name, file_name)
        return None if weights is None else self.check_weights(weights)

    @property
    def weights_name(self) -> str:
        """What a file of weights calls this game, whatever its options."""
        return self.game_name

    def is_named(self, name: str) -> bool:
        """Whether the name in a file of weights means this game."""
        return name == self.weights_name

    def check_weights(self, weights: Weights) -> Weights:
        """The weights as fitted to the game's features. Refuses those of any other game.

        Compiled code trusts the shape of weights, so it must be given only what this returns.
        """
        if not self.is_named(weights.game):
            raise LinkboardError(
                f"these weights were learnt for {quoted(weights.game)}, not {self.weights_name}"
            )
        if weights.shortlist and edge_kinds_of(weights.shortlist) != self.shortlist_edge_kinds:
            raise LinkboardError(
                f"these weights have a network for a shortlist that {self.weights_name} does not "
                "make. Use the release that trained them, or train new ones"
            )
        return fitted(weights, self.features, self.runs_layers, self.weights_name)

    def judging_weights(self, own: Weights | None) -> Weights | None:
        """The weights that the engine judges by: a user's `own` if given, or else the shipped.

        None means that nothing has been learnt, so that the engine judges by playouts.
        """
        weights = self.weights if own is None else self.check_weights(own)
        if weights is None or not weights.tables:
            return None
        return weights


class BoardEvaluation(Evaluation):
    """For a game on a common board, whose evaluator holds that board's graph."""

    features = side_fills.FEATURES
    evaluator_type: ClassVar[type[Evaluator]] = BoardTables

    def __init__(self, game_name: str, geometry: Geometry) -> None:
        super().__init__(game_name)
        self.geometry = geometry

    def prepare_evaluator(self, evaluator: Any, weights: Weights | None) -> None:
        fill_board_tables(evaluator, self.geometry)


@functools.cache
def _read_shipped(game_name: str, file_name: str) -> Weights | None:
    path = Path(__file__).with_name(game_name) / file_name
    return read_weights(path) if path.exists() else None
