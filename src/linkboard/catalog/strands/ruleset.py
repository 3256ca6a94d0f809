"""Strands' ruleset: its options, and the tables of kinds that its compiled rules read."""

import random
from collections.abc import Mapping
from types import MappingProxyType

import numpy as np

from linkboard.boards.hexagonal import Hexagons
from linkboard.catalog.evaluation import BoardEvaluation
from linkboard.catalog.ruleset import COMMON_REASONS, Phase, Reason, Ruleset, RulesetOnBoard
from linkboard.catalog.solving import GridSolving
from linkboard.catalog.strands import INFO, layouts
from linkboard.catalog.strands.commentary import StrandsCommentary
from linkboard.catalog.strands.features import FEATURES
from linkboard.catalog.strands.kinds import Kind, has_letters, kinds_by_number
from linkboard.catalog.strands.painter import StrandsPainter
from linkboard.catalog.strands.picture import StrandsPicture
from linkboard.catalog.strands.rules import (
    KINDS,
    OPENING,
    SET_BITS,
    StrandsPosition,
    StrandsState,
)
from linkboard.catalog.strands.wording import StrandsWording
from linkboard.core.errors import OptionConflict
from linkboard.core.text import counted
from linkboard.core.tuning import LevelSettings, Traits, Tuning
from linkboard.native.grid import OFF_BOARD, lay_out
from linkboard.native.rule_hooks import PLAY
from linkboard.native.structs import Array

# The boards of training.
_USUAL_BOARD_CHANCE = 0.25
_SHUFFLED_CHANCE = 0.15
_VARIED_CHANCE = 0.4
_OUTLINE_CHANCE = 0.8


class StrandsEvaluation(BoardEvaluation):
    """The network also learns to foresee which cells will count for each colour at the end."""

    features = FEATURES
    learns_endings = True


class NumberedBoard(RulesetOnBoard):
    """The rules of Strands on whichever cells a subclass gives. Tangle shares them."""

    geometry: Hexagons
    position_type = StrandsPosition
    state_type = StrandsState
    reasons = (
        *COMMON_REASONS,
        Reason("groups", "on the sizes of the groups", label="sizes of groups"),
    )
    phases = MappingProxyType({**Ruleset.phases, OPENING: Phase("opening", is_prescribed=True)})
    solving = GridSolving(ending_cells=16)
    tuning = Tuning(
        own_levels=(
            LevelSettings(nodes=1, slip_chance=0.9, choices=30),
            LevelSettings(nodes=1, slip_chance=0.58, choices=16),
            LevelSettings(nodes=1, slip_chance=0.2, choices=8),
            LevelSettings(nodes=20),
            LevelSettings(nodes=1_000),
            LevelSettings(nodes=20_000),
        ),
        confidence=2.0,
        optimism=0.03,
        node_scale=0.1,
        opening_turns=4,
        plays_for_margin=True,
        ordering_playouts=1,
        proof_node_factor=3,
    )

    def __init__(
        self, options: Mapping[str, str], geometry: Hexagons, kinds: Mapping[str, Kind]
    ) -> None:
        super().__init__(options, geometry)
        self.kinds = kinds
        # A draw needs equal lists of groups, and those add up to an even number of cells.
        can_draw = len(geometry.places) % 2 == 0
        self.traits = Traits(can_draw=can_draw, symmetric=True)
        self.wording = StrandsWording(self.info, options, self.board, kinds, can_draw=can_draw)
        self.picture = StrandsPicture(options, geometry, self.board, kinds)
        self.commentary = StrandsCommentary(self.board, kinds)
        self.evaluation = StrandsEvaluation(self.info.name, geometry)

    def observed_value(self, cell: str) -> int:
        return self.kinds[cell].code

    def prepare(self, state: StrandsState) -> None:
        state.by_patterns = has_letters(self.kinds)
        state.exact = self.options["cover"] == "exact"
        state.phase = OPENING if self.options["opening"] == "two" else PLAY

        codes = self.notation.cell_codes()
        neighbours = [
            [codes[near] if near else OFF_BOARD for near in ray_ends]
            for ray_ends in self.geometry.rays.values()
        ]
        lay_out(state, neighbours)

        count = len(codes)
        kinds = [self.kinds[cell].code for cell in codes]
        state.kinds[:count] = kinds
        state.number_of[kinds] = [self.kinds[cell].number for cell in codes]
        state.by_kind[:count] = np.argsort(kinds, kind="stable")
        state.empty_with[:] = np.bincount(kinds, minlength=KINDS)
        state.first_with[1:] = np.cumsum(state.empty_with)
        state.bit_of[:count] = np.argsort(state.by_kind[:count])
        if count < SET_BITS:
            for cell in range(count):
                bits = [state.bit_of[near] for near in neighbours[cell] if near != OFF_BOARD]
                state.touching[state.bit_of[cell]] = _as_words(bits)


def _as_words(bits: list[int]) -> Array:
    """The set that has these bits, as the words in which the compiled rules keep one."""
    whole = sum(1 << int(bit) for bit in bits)
    return np.frombuffer(whole.to_bytes(SET_BITS // 8, "little"), "<i8")


class Strands(NumberedBoard):
    """A cell is named by its row's letter, from the bottom, and its place from the left."""

    info = INFO
    painter: StrandsPainter
    always_in_spec = ("size", "cover", "opening", "swap")
    # Abstract Play asks for every stone of a turn, but has let shorter turns through.
    abstract_play_options = ({"cover": "exact"}, {"cover": "up-to"})

    def __init__(self, options: Mapping[str, str]) -> None:
        layout = options["layout"]
        canvas = layouts.canvas_of(layout)
        geometry = canvas.numbered_part()
        super().__init__(options, geometry, kinds_by_number(geometry.numbers))
        self._side = layouts.side_of(layout)
        self._is_standard = layout == layouts.STANDARD.get(self._side)
        self.painter = StrandsPainter(self.stated_options(options), canvas, self.symmetry)
        if self._is_standard:
            self.wording.board_name = f"the standard layout of size {self._side}"
            self.wording.board_credit = f"The layout is {layouts.AUTHORS[self._side]}'s."
        else:
            self.wording.board_name = f"a custom layout of {counted(len(self.board.cells), 'cell')}"
            self.wording.board_credit = "The layout is a custom one, and not his."

    @classmethod
    def complete(cls, given: Mapping[str, str]) -> dict[str, str]:
        """`size` and `seed` are only ways to choose a `layout`, which then takes their place."""
        options = super().complete(given)
        size = int(options.pop("size"))
        seed = options.pop("seed", None)
        layout = options.setdefault("layout", layouts.STANDARD[size])
        side = layouts.side_of(layout)
        if "size" in given and side != size:
            raise OptionConflict(
                f"size={size} contradicts the layout, whose side is {side}",
                plain=f"the layout has {side} cells a side, so the size cannot be {size}",
            )
        if seed is not None:
            if "layout" in given:
                raise OptionConflict(
                    "give seed= or layout=, not both: a layout already fixes the board",
                    plain="a layout of your own cannot be shuffled: clear one of the two",
                )
            options["layout"] = layouts.shuffled(layout, int(seed))
        if options["opening"] == "two" and "2" not in layout:
            raise OptionConflict(
                "the layout has no 2 to open on: add one, or set opening=free",
                plain="the layout has no 2 to open on: add one, or choose the free opening",
            )
        return options

    @property
    def settings(self) -> Mapping[str, str]:
        """Someone who wants a standard layout chooses only its size."""
        settings = {"size": str(self._side), **super().settings}
        if self._is_standard:
            del settings["layout"]
        return settings

    @classmethod
    def practice_options(cls, given: Mapping[str, str], chance: random.Random) -> Mapping[str, str]:
        """The usual board, or any size: standard, shuffled or varied, and often with an outline."""
        if given.keys() & {"size", "seed", "layout"} or chance.random() < _USUAL_BOARD_CHANCE:
            return given
        size = chance.choice((4, 5, 5, 6, 6, 6, 7))
        layout = layouts.STANDARD[size]
        roll = chance.random()
        if roll < _SHUFFLED_CHANCE:
            layout = layouts.shuffled(layout, chance.getrandbits(32))
        elif roll < _SHUFFLED_CHANCE + _VARIED_CHANCE:
            seeds = [chance.getrandbits(32) for _ in range(chance.randint(1, 6))]
            layout = cls(cls.complete({"layout": layout})).painter.varied_layout(seeds)
        if chance.random() < _OUTLINE_CHANCE:
            painter = cls(cls.complete({"layout": layout})).painter
            layout = painter.outlined_layout(chance.getrandbits(32))
        return {"layout": layout, **given}


RULESET = Strands
