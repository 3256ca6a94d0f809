"""Mirador's board, names and messages."""

import random
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import ClassVar

import numpy as np

from linkboard.catalog.mirador import INFO, picture
from linkboard.catalog.mirador.challenge import referee_line
from linkboard.catalog.mirador.controls import add_controls, declarer_in
from linkboard.catalog.mirador.features import FEATURES
from linkboard.catalog.mirador.names import DECLARING, Places
from linkboard.catalog.mirador.state import (
    CHALLENGE,
    PAD,
    WIDTH,
    WITH_DECLARE,
    MiradorPosition,
    MiradorState,
)
from linkboard.catalog.mirador.survey import Link, Survey, survey_of
from linkboard.catalog.ruleset import (
    COMMON_REASONS,
    ExactLine,
    Phase,
    Reason,
    Ruleset,
    RulesetOnBoard,
    Verdict,
)
from linkboard.catalog.words import WORDS
from linkboard.core.errors import quoted
from linkboard.core.scene import Scene
from linkboard.core.tuning import Traits, Tuning
from linkboard.core.view import View
from linkboard.learning.weights import Weights
from linkboard.native.advice import Evaluator
from linkboard.native.structs import Records

_ENDING_PLACES = 60
_CHALLENGE = Phase(
    "challenge",
    verb="challenge",
    if_lost=Verdict("the declaration is sound", "The declaration is sound"),
    if_won=Verdict("the declaration is unsound", "Unsound: play the cuts out"),
    is_settled=True,
)


class Mirador(RulesetOnBoard):
    """A mirador is named by its bottom-left square."""

    info = INFO
    position_type = MiradorPosition
    state_type = MiradorState
    evaluator_type = Evaluator
    features, layers = FEATURES, 1
    words = WORDS
    late_swap = "swap is only allowed as the whole second turn, and never in a challenge"
    reasons = (
        *COMMON_REASONS,
        Reason("connection", "by connection"),
        Reason("refuted", "by refuting the declaration"),
    )
    phases = MappingProxyType({**Ruleset.phases, CHALLENGE: _CHALLENGE})
    traits = Traits(deepens=True, foresees_wins=True, symmetric=True)
    tuning = Tuning(
        own_levels=(
            (1, 0.9, 150),
            (2, 0.4, 40),
            (3, 0.22, 16),
            (12, 0, 1),
            (150, 0, 1),
            (10_000, 0, 1),
        ),
        confidence=1.7,
        optimism=0.23,
        node_scale=0.03,
        ending_share=0.25,
        proof_node_factor=1,
    )
    overlays: ClassVar = {
        "sight": "All sight lines",
        "cuts": "Cuts",
        "reserves": "Reserves",
    }
    sample = ("mirador", "e4 t5 v22 s22 s17 v17 x20 u12 u25 z16 z22 p16 o21 j15 f16 c16 m15 k19")

    def __init__(self, options: Mapping[str, str]) -> None:
        self.size = int(options["size"])
        super().__init__(options, Places(self.size))
        self.places = self.geometry.places

    def prepare(self, state: MiradorState) -> None:
        state.board_size = self.size
        state.open[:, :, PAD : PAD + self.size - 1] = (1 << self.size - 1) - 1
        last = self.size - 2
        state.squares[: self.size] = np.int64((1 << self.size) - 1).astype(np.int32)
        state.edges[0], state.edges[1], state.edges[2, 0], state.edges[3, last] = (
            1,
            1 << last,
            -1,
            -1,
        )

    def prepare_evaluator(self, evaluator: Evaluator, weights: Weights | None) -> None:
        """Its features need no tables."""

    @classmethod
    def practice_options(cls, given: Mapping[str, str], chance: random.Random) -> Mapping[str, str]:
        return {"size": str(27 if chance.random() < 0.85 else chance.randint(9, 32)), **given}

    def cell_codes(self) -> dict[str, int]:
        codes = {name: WIDTH * y + x for name, (x, y) in self.places.items()}
        return codes | {name + DECLARING: code + WITH_DECLARE for name, code in codes.items()}

    def cell_of(self, step: str) -> str | None:
        return super().cell_of(step.removesuffix(DECLARING))

    def split_turn(self, turn: str) -> list[str]:
        """Abstract Play joins a challenge's placements with hyphens."""
        return super().split_turn(turn.replace("-", ","))

    def no_such_cell(self, text: str) -> str:
        first, *_, last = self.places
        return f"{quoted(text)} is not a place for a mirador; they run from {first} to {last}"

    def _clash(self, stones: Mapping[str, str], cell: str, color: str | None) -> str | None:
        x, y = self.places[cell]
        clashes = []
        for other in self.board.neighbours[cell]:
            apart = sorted((abs(self.places[other][0] - x), abs(self.places[other][1] - y)))
            if other in stones and (apart != [2, 2] or stones[other] != color):
                clashes.append((apart[::-1], other))
        if not clashes:
            return None
        apart, other = min(clashes)
        whose = f"{stones[other].title()}'s {other}"
        if apart[0] < 2:
            return f"{cell} overlaps {whose}"
        return (
            f"{cell} touches {whose}; only miradors of one colour may touch, and only at a corner"
        )

    def why_illegal(self, view: View, step: str) -> str:
        cell = self.cell_of(step)
        if view.phase == "challenge" and (step.endswith("declare") or step == "pass"):
            return "a challenge is only placements, and then end"
        if cell and cell in view.stones:
            return f"{cell} overlaps {view.stones[cell].title()}'s {cell}"
        if step == "pass":
            return "only a player with nowhere left to place may pass"
        if step == "end":
            return "end closes a challenge, and nobody has declared"
        clash = cell and self._clash(view.stones, cell, view.to_move)
        return clash or super().why_illegal(view, step)

    def setup_fault(self, stones: Mapping[str, str]) -> str | None:
        clashes = (self._clash(stones, cell, color) for cell, color in stones.items())
        return next(filter(None, clashes), None)

    def is_offer(self, step: str) -> bool:
        """A declaration rules out the swap."""
        return not step.endswith("declare")

    def is_ending(self, state: MiradorState) -> bool:
        """On a roomy board the tree search proves wins by itself, as it meets threats."""
        return int(np.bitwise_count(state.open[:, 0]).sum()) <= _ENDING_PLACES

    def exact_line(self, states: Records[MiradorState]) -> ExactLine | None:
        return referee_line(states)

    def survey(self, stones: Mapping[str, str]) -> dict[str, Survey]:
        """Each colour's lines of sight."""
        states = self.set_up(stones, self.info.colors[0])
        return {color: survey_of(states, index) for index, color in enumerate(self.info.colors)}

    @property
    def goals(self) -> tuple[str, str]:
        goal = "link two opposite sides by lines of sight, and declare the chain unbreakable"
        return goal, goal

    @property
    def brief_rules(self) -> str:
        return (
            "Green starts. On a turn, draw one mirador of 2×2 squares. It may not overlap or touch "
            "another, but two of one colour may touch at a corner, and are then connected. A "
            "mirador looks along its two rows and two columns as far as the first filled square. "
            "It is connected to a friend that it sees, and to a side of the board that it sees. "
            "To win, connect two opposite sides with one chain, and declare it. Your opponent "
            "then draws as many miradors as they like. If a chain of yours still stands you win, "
            "and if not you lose. A mirador is named by its bottom-left square."
        )

    def explain_outcome(self, look: Callable[[], View]) -> str:
        return "" if look().winner else "Drawn: both players passed, with nowhere left to build."

    def _cuts(self, view: View) -> dict[Link, str]:
        """Each link that a challenge has broken, and the placement that broke it."""
        declarer = declarer_in(view)
        challenge = view.last_turn if view.outcome else view.open_turn
        placed = list(filter(None, map(self.cell_of, challenge)))
        if declarer is None or not placed:
            return {}
        declared = {cell: color for cell, color in view.stones.items() if cell not in placed}
        links = self.survey(declared)[declarer].links
        return {link: cell for cell in placed[::-1] for link in links if cell in link.cutters}

    def draw(self, view: View) -> Scene:
        surveys, cuts = self.survey(view.stones), self._cuts(view)
        scene = picture.draw(self.size, self.places, surveys, cuts, view)
        add_controls(scene, surveys, cuts, view)
        return scene

    def draw_still(self, view: View) -> Scene:
        """Its picture marks no step, and needs the mover to show a challenge."""
        return self.draw(view)


RULESET = Mirador
