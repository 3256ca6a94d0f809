"""Andantino's ruleset. The game is on no common board, so it supplies every part itself."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from linkboard.boards.hexagonal import Hexagons
from linkboard.catalog.andantino import INFO, OPENINGS, TOURNAMENT_SIZE
from linkboard.catalog.andantino.advice import winning_cells
from linkboard.catalog.andantino.commentary import AndantinoCommentary
from linkboard.catalog.andantino.field import (
    GRID_SIZE,
    MAX_TILES,
    OFF_BOARD,
    REACH,
    WRAP_DISTANCE,
    AndantinoPosition,
    AndantinoState,
)
from linkboard.catalog.andantino.network import FEATURES, Network, fill_network
from linkboard.catalog.andantino.notation import (
    AndantinoNotation,
    code_at,
    hexagon_places,
    name_at,
    place_of,
)
from linkboard.catalog.andantino.picture import AndantinoPicture
from linkboard.catalog.andantino.wording import AndantinoWording
from linkboard.catalog.evaluation import Evaluation
from linkboard.catalog.ruleset import COMMON_REASONS, Reason, Ruleset
from linkboard.catalog.solving import Solving
from linkboard.catalog.symmetry import BoardSymmetries
from linkboard.core.errors import OptionConflict
from linkboard.core.graphs import groups
from linkboard.core.hexes import Axial, around, distance, neighbours_of
from linkboard.core.tuning import Traits, Tuning
from linkboard.core.view import Board, View
from linkboard.learning.weights import Weights
from linkboard.native import entries
from linkboard.native.rule_hooks import NO_STEP, StepList
from linkboard.native.structs import Records, allocate

_ENDING_CELLS = 20
_SMALLEST_SIZE_FOR_OPENING = 6
_SETUP_REACH = REACH - MAX_TILES
"""How far from 0,0 a setup may lie, so that every tile laid after it still has a code."""
_WRAP_MARGIN = 16
"""The compiled grid wraps round, so the field's two edges must stay this far from meeting.

A line is read four cells past a tile, in both directions.
"""


def _board_of(places: Iterable[Axial]) -> Board:
    named = {name_at(place): place for place in places}
    return Board(tuple(named), neighbours_of(named), places=named)


def _width_of(places: list[Axial]) -> int:
    """How far apart the places lie, along the axis on which that is furthest."""
    coordinates = [(q, r, q + r) for q, r in places]
    return max((max(axis) - min(axis) for axis in zip(*coordinates, strict=True)), default=0)


class AndantinoEvaluation(Evaluation):
    """Alpha-beta needs a very quick network. This one has no layers, and lies in the evaluator."""

    features = FEATURES
    layers = 0
    runs_layers = False
    evaluator_type = Network

    def prepare_evaluator(self, evaluator: Network, weights: Weights | None) -> None:
        fill_network(evaluator, weights)


class AndantinoSolving(Solving):
    """Alpha-beta proves wins by itself. In play, only a draw on a filling board needs more."""

    def __init__(self, cell_count: int) -> None:
        """`cell_count` is 0 for a field with no bounds."""
        self._cell_count = cell_count

    @property
    def has_endings(self) -> bool:
        return self._cell_count > 0

    def is_ending(self, state: AndantinoState) -> bool:
        """With no bounds this is always true, and only the solver asks."""
        return self._cell_count - int(state.tile_count) <= _ENDING_CELLS


class Andantino(Ruleset):
    """`size` is the side of the board, or 0 for a field with no bounds."""

    info = INFO
    position_type = AndantinoPosition
    state_type = AndantinoState
    position_is_whole = False
    reasons = (
        *COMMON_REASONS,
        Reason("line", "with five in a line"),
        Reason("enclosure", "by enclosure"),
    )
    traits = Traits(deepens=True, foresees_wins=True)
    tuning = Tuning(
        alpha_beta=True, confidence=1.71, optimism=-0.04, node_scale=10, opening_turns=7
    )

    def __init__(self, options: Mapping[str, str]) -> None:
        super().__init__(options)
        self.size = int(options.get("size", 0))
        self.notation = AndantinoNotation(self.size)
        self.wording = AndantinoWording(INFO, options, self.board.cells)
        self.picture = AndantinoPicture(self.size, self.threats_of)
        self.commentary = AndantinoCommentary(frozenset(self.board.cells))
        self.evaluation = AndantinoEvaluation(INFO.name)
        self.solving = AndantinoSolving(len(self.board.cells))
        # An image is a table of cells, so it needs a board. An opening's tiles have no symmetry.
        if self.size and "opening" not in options:
            self.symmetry = BoardSymmetries(Hexagons(self.board.places))

    @classmethod
    def complete(cls, given: Mapping[str, str]) -> dict[str, str]:
        is_too_small = "size" in given and int(given["size"]) < _SMALLEST_SIZE_FOR_OPENING
        if "opening" in given and is_too_small:
            reason = f"a fair opening needs a board of side {_SMALLEST_SIZE_FOR_OPENING} or more"
            message = f"size={given['size']} cannot have an opening: {reason}"
            raise OptionConflict(message, plain=reason)
        return super().complete(given)

    @classmethod
    def fix_board(cls, given: Mapping[str, str]) -> Mapping[str, str]:
        return {"size": str(TOURNAMENT_SIZE), **given}

    @functools.cached_property
    def board(self) -> Board:
        return _board_of(hexagon_places(self.size))

    def board_at(self, get_view: Callable[[], View]) -> Board:
        """Without bounds, the board is the tiles and the cells open to the next one."""
        if self.size:
            return self.board
        view = get_view()
        return _board_of(map(place_of, [*view.stones, *self.notation.cells_of(view.legal)]))

    def prepare(self, state: AndantinoState) -> None:
        state.bounded = self.size > 0
        if self.size:
            # A ring of marks just outside the board keeps tiles from being laid past its edge.
            for place in hexagon_places(self.size + 1):
                if distance(place) == self.size:
                    state.grid[code_at(place) % GRID_SIZE] = OFF_BOARD

    def begin(self, states: Records[Any]) -> None:
        """Lay any opening. Its tiles are nobody's turns, so the pie rule waits until after it."""
        if "opening" not in self.options:
            return
        state = states[0]
        pie = int(state.pie)
        lists = allocate(StepList)
        for tile in OPENINGS[self.options["opening"]].split():
            entries.try_step(states, lists, code_at(place_of(tile)))
        state.pie = pie
        state.last_step = NO_STEP

    def setup_fault(self, stones: Mapping[str, str]) -> str | None:
        places = [place_of(cell) for cell in stones]
        if len(places) > MAX_TILES:
            return f"a game has at most {MAX_TILES:,} tiles"
        pieces = groups(places, around)
        if len(pieces) > 1:
            stray = name_at(pieces[-1][0])
            return f"the tiles must be one connected field, but {stray} is apart"
        if any(distance(place) > _SETUP_REACH for place in places):
            return f"the tiles must lie within {_SETUP_REACH:,} cells of 0,0"
        # A tile must touch two others, so it takes two more tiles to widen the field by one.
        room_to_grow = (MAX_TILES - len(places)) // 2
        widest = WRAP_DISTANCE - _WRAP_MARGIN - room_to_grow
        width = _width_of(places)
        if width > widest:
            return f"{len(places)} tiles may be at most {widest} cells apart, not {width}"
        return None

    def threats_of(self, view: View, color: str) -> list[str]:
        """The cells on which a colour would win at once, if it were to move."""
        if view.outcome:
            return []
        return self.notation.names_of(winning_cells(self.set_up(view.stones, color)))


RULESET = Andantino
