"""Strands' board, options and messages."""

import random
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import ClassVar

import numpy as np

from linkboard.boards.hexagonal import Hexagons
from linkboard.catalog.ruleset import COMMON_REASONS, Phase, Reason, Ruleset, RulesetOnBoard
from linkboard.catalog.strands import INFO, design, layouts, picture, result
from linkboard.catalog.strands.features import FEATURES
from linkboard.catalog.strands.rules import (
    NUMBERS,
    OPENING,
    SET_BITS,
    StrandsPosition,
    StrandsState,
)
from linkboard.catalog.words import WORDS
from linkboard.core.errors import OptionConflict
from linkboard.core.scene import Action, Scene
from linkboard.core.spec import write_spec
from linkboard.core.text import counted
from linkboard.core.tuning import Traits, Tuning
from linkboard.core.view import View
from linkboard.native.grid import OFF_BOARD, lay_out
from linkboard.native.rule_hooks import PLAY

_ENDING_CELLS = 16


class NumberedBoard(RulesetOnBoard):
    """The rules of Strands on whichever cells a subclass gives."""

    geometry: Hexagons
    position_type = StrandsPosition
    state_type = StrandsState
    features, learns_endings = FEATURES, True
    words = WORDS
    reasons = (*COMMON_REASONS, Reason("groups", "on the sizes of the groups", "sizes of groups"))
    phases = MappingProxyType({**Ruleset.phases, OPENING: Phase("opening", is_prescribed=True)})
    tuning = Tuning(
        own_levels=(
            (1, 0.9, 30),
            (1, 0.62, 16),
            (1, 0.3, 10),
            (14, 0, 1),
            (100, 0, 1),
            (20_000, 0, 1),
        ),
        confidence=1.8,
        node_scale=0.1,
        opening_turns=4,
        plays_for_margin=True,
        ordering_playouts=1,
        proof_node_factor=3,
    )
    overlays: ClassVar = {"groups": "Groups"}

    def __init__(self, options: Mapping[str, str], geometry: Hexagons) -> None:
        super().__init__(options, geometry)
        # Equal lists of groups add up to an even number of cells.
        self.traits = Traits(can_draw=len(geometry.places) % 2 == 0, symmetric=True)

    def prepare(self, state: StrandsState) -> None:
        codes, rays = self.cell_codes(), self.geometry.rays.values()
        lay_out(state, [[codes[near] if near else OFF_BOARD for near in six] for six in rays])
        numbers = [self.geometry.numbers[cell] for cell in codes]
        state.numbers[: len(numbers)] = numbers
        state.by_number[: len(numbers)] = np.argsort(numbers, kind="stable")
        state.empty_with[:] = np.bincount(numbers, minlength=NUMBERS)
        state.first_with[1:] = np.cumsum(state.empty_with)
        state.bit_of[: len(numbers)] = np.argsort(state.by_number[: len(numbers)])
        for cell in range(len(numbers)) if len(numbers) < SET_BITS else ():
            near = [int(state.bit_of[n]) for n in state.neighbors[cell] if n != OFF_BOARD]
            words = sum(1 << bit for bit in near).to_bytes(16, "little")
            state.touching[state.bit_of[cell]] = np.frombuffer(words, "<i8")
        state.exact = self.options["cover"] == "exact"
        state.phase = OPENING if self.options["opening"] == "two" else PLAY

    def why_illegal(self, view: View, step: str) -> str:
        if step == "end" and self.options["cover"] == "exact":
            return "in this game a turn cannot end early: it takes every stone that it can"
        if step == "end":
            return "a turn needs at least one stone before it can end"
        numbers = self.geometry.numbers
        if step in numbers and step not in view.stones:
            found = f"{step} is numbered {numbers[step]}"
            if view.phase == "opening":
                return f"{found}, but the game opens with one stone on a 2"
            return f"{found}, but this turn covers cells numbered {numbers[view.open_turn[0]]}"
        return super().why_illegal(view, step)

    def is_ending(self, state: StrandsState) -> bool:
        return state.empty_count <= _ENDING_CELLS

    @property
    def goals(self) -> tuple[str, str]:
        goal = "have the largest group when the board is full"
        return goal, goal

    @property
    def brief_rules(self) -> str:
        two, exact = self.options["opening"] == "two", self.options["cover"] == "exact"
        draw = " If all are equal, it is a draw." * self.traits.can_draw
        return (
            f"Black starts{', with one stone on a 2' * two}. On a turn, pick a number X and cover "
            f"{'X' if exact else 'up to X'} empty cells that have that number"
            f"{', or all that are left' if exact else ', and at least one'}. When the board is "
            "full, the largest group of touching stones wins. If the largest are equal, compare "
            f"the next largest, and so on.{draw}"
        )

    def explain_outcome(self, look: Callable[[], View]) -> str:
        return result.explain(self.board, look())

    def draw(self, view: View) -> Scene:
        scene = picture.draw(self.geometry, self.board, view)
        if self.options["cover"] != "exact":
            scene.actions.append(Action("end", "End turn", "end" in view.legal))
        return scene


class Strands(NumberedBoard):
    """A cell is its row's letter, from the bottom, and its place from the left."""

    info = INFO
    canvas: Hexagons
    # That site asks for every stone of a turn, but has let shorter turns through.
    abstract_play_options = ({"cover": "exact"}, {"cover": "up-to"})
    sample = ("strands:size=5", "f4 d4 d6 f6 e3 e5 c2 c3 b3 b4 b5 g3 g5 e7 c5 h2 h3 h5 e6 d5")

    def __init__(self, options: Mapping[str, str]) -> None:
        self.canvas, self._side = (
            layouts.canvas_of(options["layout"]),
            layouts.side_of(options["layout"]),
        )
        self._is_standard = options["layout"] == layouts.STANDARD.get(self._side)
        super().__init__(options, self.canvas.numbered_part())
        # The shipped weights learnt on whole hexagons.
        self.is_unfamiliar = "." in options["layout"]

    @property
    def settings(self) -> Mapping[str, str]:
        others = {k: v for k, v in self.options.items() if k != "layout" or not self._is_standard}
        return {"size": str(self._side)} | others

    @property
    def board_name(self) -> str:
        if self._is_standard:
            return f"the standard layout of size {self._side}"
        return f"a custom layout of {counted(len(self.board.cells), 'cell')}"

    @property
    def board_credit(self) -> str:
        if self._is_standard:
            return f"The layout is {layouts.AUTHORS[self._side]}'s."
        return "The layout is a custom one, and not his."

    def _spec_with(self, numbers: Mapping[str, int]) -> str:
        layout = layouts.written(self.canvas, numbers)
        return write_spec(self.info, {**self.options, "layout": layout})

    def redesigned(self, seed: int) -> str:
        return self._spec_with(design.changed(self.geometry.numbers, self.alike, seed))

    def painted(self, cells: Iterable[str], number: int) -> str:
        return self._spec_with({**self.geometry.numbers, **dict.fromkeys(cells, number)})

    @classmethod
    def practice_options(cls, given: Mapping[str, str], chance: random.Random) -> Mapping[str, str]:
        if given.keys() & {"size", "seed", "layout"} or chance.random() < 0.6:
            return given
        size, kind = str(chance.choice((4, 5, 5, 6, 6, 6, 7))), chance.random()
        if kind < 0.3:
            return {"size": size, **given}
        if kind < 0.6:
            return {"size": size, "seed": str(chance.getrandbits(32)), **given}
        board = cls(cls.complete({"size": size}))
        numbers = board.geometry.numbers
        for _ in range(chance.randint(1, 6)):
            numbers = design.changed(numbers, board.alike, chance.getrandbits(32))
        return {"layout": layouts.written(board.canvas, numbers), **given}

    @classmethod
    def complete(cls, given: Mapping[str, str]) -> dict[str, str]:
        options = super().complete(given)
        size, seed = int(options.pop("size")), options.pop("seed", None)
        layout = options.setdefault("layout", layouts.STANDARD[size])
        side = layouts.side_of(layout)
        if "size" in given and side != size:
            raise OptionConflict(
                f"size={size} contradicts the layout, whose side is {side}",
                f"the layout has {side} cells a side, so the size cannot be {size}",
            )
        if seed is not None:
            if "layout" in given:
                raise OptionConflict(
                    "give seed= or layout=, not both: a layout already fixes the board",
                    "a layout of your own cannot be shuffled: clear one of the two",
                )
            options["layout"] = layouts.shuffled(layout, int(seed))
        if options["opening"] == "two" and "2" not in layout:
            raise OptionConflict(
                "the layout has no 2 to open on: add one, or set opening=free",
                "the layout has no 2 to open on: add one, or choose the free opening",
            )
        return options


RULESET = Strands
