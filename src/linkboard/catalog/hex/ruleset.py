"""What Hex adds to any designer's game: tables for its hooks, and facts for the engines."""

import random
from collections.abc import Mapping, Sequence

from linkboard.catalog.designed_ruleset import DesignedRuleset
from linkboard.catalog.designed_wording import DesignedWording
from linkboard.catalog.hex import DEFINITION, INFO
from linkboard.catalog.hex.commentary import HexCommentary
from linkboard.catalog.hex.connections import Connections
from linkboard.catalog.hex.speed import HexPosition, HexState
from linkboard.catalog.picture import Sample
from linkboard.catalog.solving import GridSolving
from linkboard.catalog.words import WORDS
from linkboard.core.hexes import Axial, around
from linkboard.core.tuning import LevelSettings, Traits, Tuning
from linkboard.native.grid import FIRST_SIDE, SECOND_SIDE, lay_out


def _slot_of(place: Axial, size: int) -> int:
    """The code of the cell at a place, or for a place off the board the slot of that side."""
    column, row = place
    if not 0 <= row < size:
        return FIRST_SIDE
    if not 0 <= column < size:
        return SECOND_SIDE
    return row * size + column


class HexWording(DesignedWording):
    """The docstring of the rules is only a summary, so a printed board needs more."""

    brief_rules = (
        "Black starts, and the players take turns to mark one empty cell. Black wins by "
        "joining the top and bottom sides with a chain, and White by joining left and right. "
        "A corner belongs to both of its sides."
    )


class HexSolving(GridSolving):
    """Hex's threats are virtual connections, which need work space of their own."""

    zones_type = Connections


class HexRuleset(DesignedRuleset):
    """`a1` is the top-left corner, and letters are columns."""

    definition = DEFINITION
    info = INFO
    position_type = HexPosition
    state_type = HexState
    solving = HexSolving(ending_cells=22)
    traits = Traits(can_draw=False, monotone=True, symmetric=True)
    tuning = Tuning(
        exploration=0.3,
        rave_visits=300,
        expand_after=6,
        own_levels=(
            LevelSettings(nodes=1, slip_chance=0.92, choices=44),
            LevelSettings(nodes=1, slip_chance=0.65, choices=20),
            LevelSettings(nodes=1, slip_chance=0.25, choices=8),
            LevelSettings(nodes=10),
            LevelSettings(nodes=600),
            LevelSettings(nodes=30_000),
        ),
        confidence=1.23,
        optimism=0.04,
        node_scale=0.1,
        network_steps=2,
        proof_node_factor=4,
    )
    abstract_play_options = ({"size": "13"},)

    def __init__(self, options: Mapping[str, str]) -> None:
        super().__init__(options)
        self.wording = HexWording(self.program, options, self.geometry, self.notation)
        self.commentary = HexCommentary(self.board)
        self.picture.sample = Sample("hex:size=7", "d4 e2 c3 d2 b3 c6 e5 d7 f6 e6 f5 c5")
        # Every step but a swap fills a cell, so a game always ends by itself.
        self.step_limit = None

    def _words(self) -> Sequence[str]:
        return WORDS

    @classmethod
    def practice_options(cls, given: Mapping[str, str], chance: random.Random) -> Mapping[str, str]:
        (size,) = chance.choices((7, 9, 11, 13), weights=(10, 25, 60, 5))
        return {"size": str(size), **given}

    def prepare(self, state: HexState) -> None:
        super().prepare(state)
        size = int(self.options["size"])
        places = self.geometry.places.values()
        state.board_size = size
        state.empty_rows[:size] = (1 << size) - 1
        state.places[: len(places)] = [(row, column) for column, row in places]
        neighbours = [[_slot_of(near, size) for near in around(place)] for place in places]
        lay_out(state, neighbours)


RULESET = HexRuleset
