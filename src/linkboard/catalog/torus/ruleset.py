"""The torus game's ruleset: its options, and the tables that its compiled code reads."""

import random
from collections.abc import Mapping
from types import MappingProxyType

from linkboard.boards import torus
from linkboard.catalog.evaluation import BoardEvaluation
from linkboard.catalog.ruleset import COMMON_REASONS, Phase, Reason, Ruleset, RulesetOnBoard
from linkboard.catalog.solving import GridSolving
from linkboard.catalog.symmetry import Symmetries
from linkboard.catalog.torus import INFO
from linkboard.catalog.torus.commentary import TorusCommentary
from linkboard.catalog.torus.features import BANDS, FEATURES
from linkboard.catalog.torus.picture import TorusPicture
from linkboard.catalog.torus.rules import (
    BLACK,
    BY_LOOP,
    CONTRACT,
    NE_SW,
    NW_SE,
    WHITE,
    TorusPosition,
    TorusState,
)
from linkboard.catalog.torus.wording import TorusWording
from linkboard.core.errors import OptionConflict
from linkboard.core.tuning import LevelSettings, Traits, Tuning
from linkboard.learning.board_graph import BoardTables
from linkboard.learning.weights import Weights
from linkboard.native.grid import lay_out
from linkboard.native.rule_hooks import PLAY

_SHARES_OF_PRACTICE = {"west": 0.3, "chicken": 0.1, "decisive": 0.6}


def _packed(trip: torus.Trip) -> int:
    """A trip as the one number in which the compiled rules add trips up."""
    south_east, south_west = trip
    return south_east * NW_SE + south_west * NE_SW


class TorusEvaluation(BoardEvaluation):
    """The network is told roughly where each cell lies, since the seams decide some results."""

    features = FEATURES
    layers = 7

    def prepare_evaluator(self, evaluator: BoardTables, weights: Weights | None) -> None:
        super().prepare_evaluator(evaluator, weights)
        codes = {cell: code for code, cell in enumerate(self.geometry.places)}
        rows = self.geometry.rows
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                row_band = BANDS * down // len(rows)
                column_band = int(BANDS * (across + 0.5) / len(row))
                evaluator.place_classes[0, codes[cell], 0] = BANDS * row_band + column_band


class Torus(RulesetOnBoard):
    """A cell is named by its row's letter, from the bottom, and its place from the left."""

    info = INFO
    geometry: torus.Torus
    position_type = TorusPosition
    state_type = TorusState
    always_in_spec = ("size", "rules", "swap")
    reasons = (
        *COMMON_REASONS,
        Reason("loop", "with a loop"),
        Reason("west", "by the westerly rule", label="westerly rule"),
    )
    phases = MappingProxyType({**Ruleset.phases, CONTRACT: Phase("contract", accept="take")})
    solving = GridSolving(ending_cells=18)
    traits = Traits(monotone=True)
    tuning = Tuning(
        exploration=0.4,
        rave_visits=500,
        expand_after=3,
        own_levels=(
            LevelSettings(nodes=1, slip_chance=0.86, choices=24),
            LevelSettings(nodes=1, slip_chance=0.65, choices=16),
            LevelSettings(nodes=1, slip_chance=0.25, choices=8),
            LevelSettings(nodes=12),
            LevelSettings(nodes=1_000),
        ),
        confidence=1.78,
        optimism=0.02,
        node_scale=0.1,
        network_steps=12,
        proof_node_factor=4,
    )

    def __init__(self, options: Mapping[str, str]) -> None:
        board = torus.Torus(int(options["size"]))
        super().__init__(options, board)
        self.wording = TorusWording(options, board)
        self.picture = TorusPicture(board, options["rules"])
        self.commentary = TorusCommentary(board, options["rules"])
        self.evaluation = TorusEvaluation(INFO.name, board)
        # The board looks the same from every cell, but its seams decide which upright loop counts.
        # So the game has none of the board's symmetries.
        self.symmetry = Symmetries()

    @classmethod
    def complete(cls, given: Mapping[str, str]) -> dict[str, str]:
        options = super().complete(given)
        if options["rules"] == "chicken" and options["swap"] == "on":
            raise OptionConflict(
                "rules=chicken cannot have swap=on: its contract replaces the pie rule",
                plain="the chicken rules have no pie rule: their contract takes its place",
            )
        return options

    @classmethod
    def practice_options(cls, given: Mapping[str, str], chance: random.Random) -> Mapping[str, str]:
        (size,) = chance.choices((3, 4, 5, 6), weights=(5, 85, 8, 2))
        (rules,) = chance.choices(list(_SHARES_OF_PRACTICE), list(_SHARES_OF_PRACTICE.values()))
        if rules == "chicken" and given.get("swap") == "on":
            rules = "west"
        return {"size": str(size), "rules": rules, **given}

    def prepare(self, state: TorusState) -> None:
        board = self.geometry
        codes = self.notation.cell_codes()
        lay_out(state, [[codes[near] for near, _ in links] for links in board.links.values()])
        state.trips[: len(codes)] = [list(map(_packed, trips)) for trips in board.trips.values()]
        state.on_rim[:] = state.trips.any(axis=1)
        state.board_size = board.size
        state.chicken = self.options["rules"] == "chicken"
        state.decisive = self.options["rules"] == "decisive"
        state.phase = CONTRACT if state.chicken else PLAY
        # On the empty board, the worst that can happen to each colour is the other's loop.
        state.worst[WHITE] = BLACK
        state.worst[BLACK] = WHITE
        state.worst_reason[:] = BY_LOOP


RULESET = Torus
