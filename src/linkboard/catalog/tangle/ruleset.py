"""Tangle's board and options. Its rules are those of Strands."""

import random
import secrets
from collections.abc import Mapping
from typing import ClassVar

from linkboard.boards.hexagonal import Hexagons
from linkboard.catalog.strands.ruleset import NumberedBoard
from linkboard.catalog.tangle import INFO
from linkboard.catalog.tangle.boards import read_board, write_rows
from linkboard.catalog.tangle.labyrinth import find_solution
from linkboard.core.errors import OptionConflict
from linkboard.core.spec import write_spec

SAMPLE_BOARD = (
    ".....o/....oo/...oo.o..oo/...oo.o.o/oo..ooooooo/.ooo.o...o..o/...oo.oooooo"
    "/..oooooo.o/.o.ooo...o/o.ooo..oo/o...oo.o/o...oo/....oo/...o"
)


class Tangle(NumberedBoard):
    """A cell is named by its pattern, and numbered 7 less its count of neighbours."""

    info = INFO
    overlays: ClassVar = {**NumberedBoard.overlays, "beams": "Beams"}
    sample = (f"tangle:board={SAMPLE_BOARD}", "63 31 62 15 30 57 47 55 7 14 28 56 23 29 58")

    def __init__(self, options: Mapping[str, str]) -> None:
        geometry = Hexagons(read_board(options["board"]))
        geometry.numbers = {cell: 7 - int(cell).bit_count() for cell in geometry.places}
        super().__init__(options, geometry)

    def alike(self, cell: str) -> set[str]:
        """A study weighs each cell by itself, even on a board that has a mirror line."""
        return {cell}

    @property
    def board_name(self) -> str:
        return "one of its boards"

    @property
    def board_credit(self) -> str:
        return "The board is one solution of the China Labyrinth, and each plays differently."

    def redesigned(self, seed: int) -> str:
        return write_spec(self.info, {**self.options, "board": write_rows(find_solution(seed)[0])})

    @classmethod
    def fix_board(cls, given: Mapping[str, str]) -> Mapping[str, str]:
        return given if "board" in given else {"seed": "0", **given}

    @classmethod
    def practice_options(cls, given: Mapping[str, str], chance: random.Random) -> Mapping[str, str]:
        """Small seeds are left out, so that matches can use boards that are new to the weights."""
        return given if "board" in given else {"seed": str(chance.randrange(10**6, 10**9)), **given}

    @classmethod
    def complete(cls, given: Mapping[str, str]) -> dict[str, str]:
        options = super().complete(given)
        seed = options.pop("seed", None)
        if "board" not in options:
            cells = find_solution(secrets.randbits(64) if seed is None else int(seed))[0]
        elif seed is None:
            cells = list(read_board(options["board"]).values())
        else:
            raise OptionConflict(
                "give seed= or board=, not both: each of them fixes the board",
                "a board's number and its rows each fix the board: clear one of the two",
            )
        return options | {"board": write_rows(cells)}


RULESET = Tangle
