"""What Hex adds to any designer's game: tables for its hooks, and facts for the engines."""

import random
from collections.abc import Mapping

from linkboard.catalog.designed_ruleset import DesignedRuleset
from linkboard.catalog.hex import DEFINITION, INFO
from linkboard.catalog.hex.connections import Connections
from linkboard.catalog.hex.speed import HexPosition, HexState
from linkboard.catalog.words import WORDS
from linkboard.core.hexes import Axial, around
from linkboard.core.tuning import Traits, Tuning
from linkboard.native.grid import FIRST_SIDE, SECOND_SIDE, lay_out

_ENDING_CELLS = 22


def _slot(place: Axial, size: int) -> int:
    q, r = place
    if not 0 <= r < size:
        return FIRST_SIDE
    return r * size + q if 0 <= q < size else SECOND_SIDE


class HexRuleset(DesignedRuleset):
    """`a1` is the top-left corner, and letters are columns."""

    definition, info = DEFINITION, INFO
    position_type = HexPosition
    state_type = HexState
    zones_type = Connections
    words = WORDS
    abstract_play_options = ({"size": "13"},)
    traits = Traits(can_draw=False, monotone=True, symmetric=True)
    tuning = Tuning(
        exploration=0.3,
        rave_visits=300,
        expand_after=6,
        own_levels=(
            (1, 0.92, 44),
            (1, 0.72, 24),
            (1, 0.4, 10),
            (1, 0.15, 6),
            (8, 0, 1),
            (30_000, 0, 1),
        ),
        optimism=0.08,
        node_scale=0.1,
        network_steps=2,
        proof_node_factor=4,
    )
    sample = ("hex:size=7", "d4 e2 c3 d2 b3 c6 e5 d7 f6 e6 f5 c5")

    @property
    def step_limit(self) -> None:
        return None

    @property
    def brief_rules(self) -> str:
        return (
            "Black starts, and the players take turns to mark one empty cell. Black wins by "
            "joining the top and bottom sides with a chain, and White by joining left and right. "
            "A corner belongs to both of its sides."
        )

    def prepare(self, state: HexState) -> None:
        super().prepare(state)
        size = state.board_size = int(self.options["size"])
        state.empty_rows[:size] = (1 << size) - 1
        places = self.geometry.places.values()
        state.places[: len(places)] = [(r, q) for q, r in places]
        lay_out(state, [[_slot(near, size) for near in around(at)] for at in places])

    @classmethod
    def practice_options(cls, given: Mapping[str, str], chance: random.Random) -> Mapping[str, str]:
        return {"size": str(chance.choices((7, 9, 11, 13), (10, 25, 60, 5))[0]), **given}

    def is_ending(self, state: HexState) -> bool:
        return state.empty_count <= _ENDING_CELLS


RULESET = HexRuleset
