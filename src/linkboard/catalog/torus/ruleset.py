"""The torus game's board, options and messages."""

import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import ClassVar

from linkboard.boards import torus
from linkboard.catalog.ruleset import COMMON_REASONS, Phase, Reason, Ruleset, RulesetOnBoard
from linkboard.catalog.torus import INFO, picture
from linkboard.catalog.torus.features import BANDS, FEATURES
from linkboard.catalog.torus.result import result_of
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
from linkboard.catalog.words import WORDS
from linkboard.core.errors import OptionConflict
from linkboard.core.scene import Scene
from linkboard.core.tuning import Traits, Tuning
from linkboard.core.view import View
from linkboard.learning.board_graph import BoardTables
from linkboard.learning.weights import Weights
from linkboard.native.grid import lay_out
from linkboard.native.rule_hooks import PLAY

_ENDING_CELLS = 18


class Torus(RulesetOnBoard):
    """A cell is its row's letter, from the bottom, and its place from the left."""

    info = INFO
    geometry: torus.Torus
    position_type = TorusPosition
    state_type = TorusState
    features, layers = FEATURES, 7
    words = WORDS
    reasons = (
        *COMMON_REASONS,
        Reason("loop", "with a loop"),
        Reason("west", "by the westerly rule", "westerly rule"),
    )
    phases = MappingProxyType({**Ruleset.phases, CONTRACT: Phase("contract", accept="take")})
    traits = Traits(monotone=True)
    tuning = Tuning(
        exploration=0.4,
        rave_visits=500,
        expand_after=3,
        own_levels=((1, 0.86, 24), (1, 0.65, 16), (1, 0.25, 8), (4, 0.1, 4), (60, 0, 1)),
        confidence=1.3,
        node_scale=0.1,
        network_steps=12,
        proof_node_factor=4,
    )
    overlays: ClassVar = {"loops": "Loops already made", "tiles": "Tiled view"}
    sample = ("torus", "e4 d5 f3 c4 g2 e5 d4 f5 c5 b3 h1 g5 b5 a2")

    def __init__(self, options: Mapping[str, str]) -> None:
        super().__init__(options, torus.Torus(int(options["size"])))
        self.chicken = options["rules"] == "chicken"

    @classmethod
    def complete(cls, given: Mapping[str, str]) -> dict[str, str]:
        options = super().complete(given)
        if options["rules"] == "chicken" and options["swap"] == "on":
            raise OptionConflict(
                "rules=chicken cannot have swap=on: its contract replaces the pie rule",
                "the chicken rules have no pie rule: their contract takes its place",
            )
        return options

    def prepare(self, state: TorusState) -> None:
        codes, links = self.cell_codes(), self.geometry.links.values()
        lay_out(state, [[codes[near] for near, _ in six] for six in links])
        state.trips[: len(codes)] = [[a * NW_SE + b * NE_SW for _, (a, b) in six] for six in links]
        state.on_rim[:] = state.trips.any(axis=1)
        state.board_size, state.chicken = self.geometry.size, self.chicken
        state.phase = CONTRACT if self.chicken else PLAY
        state.worst[:], state.worst_reason[:] = (BLACK, WHITE), BY_LOOP

    def prepare_evaluator(self, evaluator: BoardTables, weights: Weights | None) -> None:
        super().prepare_evaluator(evaluator, weights)
        codes, rows = self.cell_codes(), self.geometry.rows
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                band = BANDS * down // len(rows), int(BANDS * (across + 0.5) / len(row))
                evaluator.place_classes[0, codes[cell], 0] = BANDS * band[0] + band[1]

    @classmethod
    def practice_options(cls, given: Mapping[str, str], chance: random.Random) -> Mapping[str, str]:
        size = chance.choices((3, 4, 5, 6), (5, 85, 8, 2))[0]
        is_chicken = chance.random() < 0.15 and given.get("swap") != "on"
        return {"size": str(size), "rules": "chicken" if is_chicken else "west", **given}

    def why_illegal(self, view: View, step: str) -> str:
        if step == "take" and self.chicken:
            return "the contract is over: White has been taken"
        return super().why_illegal(view, step)

    @property
    def symmetries(self) -> tuple[()]:
        """The board looks the same from every cell, but its seams decide which loop is westerly."""
        return ()

    def is_ending(self, state: TorusState) -> bool:
        return state.empty_count <= _ENDING_CELLS

    @property
    def goals(self) -> tuple[str, str]:
        if self.chicken:
            return "close an upright loop ↕", "close a loop on either slant, ⤡ or ⤢"
        or_west = "or else the most westerly ↕ that crosses no slanted seam"
        return f"close a loop ⤡, {or_west}", f"close a loop ⤢, {or_west}"

    @property
    def brief_rules(self) -> str:
        board = (
            "Each edge of the board is glued to the opposite one, and the grey rim repeats the "
            "cells across each seam. A loop is a chain that goes round the board and meets itself."
        )
        if self.chicken:
            return (
                f"{board} The players in turn add a white stone, until one takes White instead. "
                "Black then moves, and they take turns to mark one cell. White wins with a loop "
                "from north to south, and Black with one on either slant. Otherwise it is a draw."
            )
        return (
            f"{board} White starts, and the players take turns to mark one cell. White wins with "
            "a loop from north-west to south-east. If White has none, Black wins with one from "
            "north-east to south-west. Failing both, the most westerly north–south loop that "
            "crosses only the top seam wins. Otherwise it is a draw."
        )

    def explain_outcome(self, look: Callable[[], View]) -> str:
        return result_of(self.geometry, self.chicken, look()).words

    def draw(self, view: View) -> Scene:
        return picture.draw(self.geometry, self.chicken, view)

    def draw_still(self, view: View) -> Scene:
        """Its note only reminds the players of their goals."""
        return replace(super().draw_still(view), note="")


RULESET = Torus
