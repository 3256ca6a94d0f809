"""Hex's board and names."""

import functools
from collections.abc import Mapping
from string import ascii_lowercase

from linkboard.catalog.hex import INFO, picture
from linkboard.catalog.hex.rules import HexPosition, HexState
from linkboard.catalog.ruleset import COMMON_REASONS, Reason, Ruleset
from linkboard.catalog.words import LATE_SWAP, WORDS
from linkboard.compiled.grid import FIRST_SIDE, SECOND_SIDE, lay_out
from linkboard.core.hexes import Axial, around, neighbours_of, rows_of
from linkboard.core.scene import Scene
from linkboard.core.tuning import Traits, Tuning
from linkboard.core.view import Board, View

_ENDING_CELLS = 22


class Hex(Ruleset):
    """`a1` is the top-left corner, and letters are columns."""

    info = INFO
    position_type = HexPosition
    state_type = HexState
    words, late_swap = WORDS, LATE_SWAP
    reasons = (*COMMON_REASONS, Reason("connection", "by connection"))
    abstract_play_options = ({"size": "13"},)
    traits = Traits(can_draw=False, monotone=True)
    tuning = Tuning(
        exploration=0.3,
        rave_visits=300,
        expand_after=6,
        ordering_playouts=2,
        proof_node_factor=0.3,
    )
    sample = ("hex:size=7", "d4 e2 c3 d2 b3 c6 e5 d7 f6 e6 f5 c5")

    def __init__(self, options: Mapping[str, str]) -> None:
        super().__init__(options)
        self.size = int(options["size"])
        span = range(self.size)
        self.places = {f"{ascii_lowercase[q]}{r + 1}": (q, r) for r in span for q in span}
        self.diagram_rows = rows_of(self.places)
        names = {place: name for name, place in self.places.items()}
        self.mirrored_cells = {name: names[r, q] for name, (q, r) in self.places.items()}

    @functools.cached_property
    def board(self) -> Board:
        return Board(tuple(self.places), neighbours_of(self.places))

    @property
    def plane_places(self) -> Mapping[str, tuple[int, int]]:
        return self.places

    def prepare(self, state: HexState) -> None:
        state.board_size = self.size
        state.empty_rows[: self.size] = (1 << self.size) - 1
        lay_out(state, [[self._slot(near) for near in around(at)] for at in self.places.values()])

    def alike(self, cell: str) -> set[str]:
        cells = self.board.cells
        return {cell, cells[-1 - cells.index(cell)]}

    def _slot(self, place: Axial) -> int:
        q, r = place
        if not 0 <= r < self.size:
            return FIRST_SIDE
        return r * self.size + q if 0 <= q < self.size else SECOND_SIDE

    def is_ending(self, state: HexState) -> bool:
        return state.empty_count <= _ENDING_CELLS

    @property
    def goals(self) -> tuple[str, str]:
        return "join the top and bottom sides", "join the left and right sides"

    def draw(self, view: View) -> Scene:
        return picture.draw(self.places, self.board, view, self.size)


RULESET = Hex
