"""Mirador's ruleset, and the sets of squares that its compiled rules start from."""

import random
from collections.abc import Mapping
from types import MappingProxyType

import numpy as np

from linkboard.catalog.evaluation import Evaluation
from linkboard.catalog.mirador import INFO
from linkboard.catalog.mirador.challenge import referee_line
from linkboard.catalog.mirador.commentary import MiradorCommentary
from linkboard.catalog.mirador.features import FEATURES
from linkboard.catalog.mirador.names import MiradorNotation, Places
from linkboard.catalog.mirador.picture import MiradorPicture
from linkboard.catalog.mirador.shortlist import EDGE_KINDS
from linkboard.catalog.mirador.state import CHALLENGE, PAD, MiradorPosition, MiradorState
from linkboard.catalog.mirador.survey import Survey, survey_of
from linkboard.catalog.mirador.wording import MiradorWording, why_place_is_closed
from linkboard.catalog.ruleset import (
    COMMON_REASONS,
    Phase,
    Reason,
    Ruleset,
    RulesetOnBoard,
    Verdict,
)
from linkboard.catalog.solving import ExactLine, Solving
from linkboard.core.tuning import LevelSettings, Traits, Tuning
from linkboard.native.structs import Records

_ENDING_PLACES = 60
_CHALLENGE = Phase(
    "challenge",
    verb="challenge",
    is_settled=True,
    if_lost=Verdict(clause="the declaration is sound", caption="The declaration is sound"),
    if_won=Verdict(clause="the declaration is unsound", caption="Unsound: play the cuts out"),
)
_ALL_BITS = -1


class MiradorEvaluation(Evaluation):
    """Mirador's features need no tables, so its evaluator is the empty one."""

    features = FEATURES
    layers = 0
    shortlist_layers = 4
    shortlist_edge_kinds = EDGE_KINDS


class MiradorSolving(Solving):
    """The referee decides a declaration exactly, with no search of the game."""

    def is_ending(self, state: MiradorState) -> bool:
        """On a roomy board the tree search proves wins by itself, as it meets threats."""
        both_colors_by_rows = state.open[:, 0]
        return int(np.bitwise_count(both_colors_by_rows).sum()) <= _ENDING_PLACES

    def exact_line(self, states: Records[MiradorState]) -> ExactLine | None:
        return referee_line(states)


class Mirador(RulesetOnBoard):
    """The board's cells are the places where a mirador fits. `size` counts its squares."""

    info = INFO
    geometry: Places
    position_type = MiradorPosition
    state_type = MiradorState
    reasons = (
        *COMMON_REASONS,
        Reason("connection", "by connection"),
        Reason("refuted", "by refuting the declaration"),
    )
    phases = MappingProxyType({**Ruleset.phases, CHALLENGE: _CHALLENGE})
    solving = MiradorSolving()
    traits = Traits(deepens=True, foresees_wins=True, symmetric=True)
    tuning = Tuning(
        # The one good step is often one that the network overlooks, so the search is a wide one.
        network_exploration=0.9,
        first_play_penalty=0,
        sharpness=0.5,
        leans_on_best=False,
        own_levels=(
            LevelSettings(nodes=1, slip_chance=0.9, choices=150),
            LevelSettings(nodes=2, slip_chance=0.55, choices=60),
            LevelSettings(nodes=3, slip_chance=0.22, choices=16),
            LevelSettings(nodes=25),
            LevelSettings(nodes=1_000),
            LevelSettings(nodes=15_000),
        ),
        confidence=2.0,
        optimism=0.23,
        node_scale=0.1,
        ending_share=0.25,
        proof_node_factor=1,
    )

    def __init__(self, options: Mapping[str, str]) -> None:
        self.size = int(options["size"])
        geometry = Places(self.size)
        super().__init__(options, geometry)
        self.notation = MiradorNotation(geometry)
        self.wording = MiradorWording(options, geometry)
        self.picture = MiradorPicture(self.size, geometry.places, self.notation, self.survey)
        self.commentary = MiradorCommentary(self.size, geometry, self._state_with)
        self.evaluation = MiradorEvaluation(INFO.name)

    @classmethod
    def practice_options(cls, given: Mapping[str, str], chance: random.Random) -> Mapping[str, str]:
        size = 27 if chance.random() < 0.85 else chance.randint(9, 32)
        return {"size": str(size), **given}

    def prepare(self, state: MiradorState) -> None:
        """Each set here is a row of bits for each row of the board."""
        size = self.size
        place_count = size - 1
        state.board_size = size
        state.open[:, :, PAD : PAD + place_count] = (1 << place_count) - 1
        # On the largest board a row of squares takes the sign bit too.
        state.squares[:size] = np.int64((1 << size) - 1).astype(np.int32)
        last_place = place_count - 1
        left, right, bottom, top = state.edges
        left[:] = 1
        right[:] = 1 << last_place
        bottom[0] = _ALL_BITS
        top[last_place] = _ALL_BITS

    def setup_fault(self, stones: Mapping[str, str]) -> str | None:
        for cell, color in stones.items():
            if fault := why_place_is_closed(self.geometry, cell, color, stones):
                return fault
        return None

    def is_offer(self, step: str) -> bool:
        """A declaration rules out the swap."""
        return not step.endswith("declare")

    def _state_with(self, stones: Mapping[str, str]) -> Records[MiradorState]:
        return self.set_up(stones, to_move=INFO.colors[0])

    def survey(self, stones: Mapping[str, str]) -> dict[str, Survey]:
        """Each colour's lines of sight."""
        states = self._state_with(stones)
        return {color: survey_of(states, index) for index, color in enumerate(INFO.colors)}


RULESET = Mirador
