"""Tangle's board and options. Its rules and wording are those of Strands."""

import random
import secrets
from collections.abc import Mapping

from linkboard.boards.hexagonal import Hexagons
from linkboard.catalog.painter import Painter
from linkboard.catalog.strands.kinds import kinds_by_number
from linkboard.catalog.strands.ruleset import NumberedBoard
from linkboard.catalog.symmetry import BoardSymmetries
from linkboard.catalog.tangle import INFO
from linkboard.catalog.tangle.boards import read_board, write_rows
from linkboard.catalog.tangle.labyrinth import find_solution
from linkboard.catalog.tangle.patterns import KINDS_BY_PATTERN, number_of
from linkboard.catalog.tangle.picture import TanglePicture
from linkboard.core.errors import OptionConflict
from linkboard.core.spec import write_spec


def _board_for(seed: int) -> str:
    """The value of the option `board` that a seed stands for."""
    cells, _lone_cell = find_solution(seed)
    return write_rows(cells)


class TangleSymmetries(BoardSymmetries):
    """A study weighs each cell by itself, even on a board that has a mirror line."""

    def alike(self, cell: str) -> set[str]:
        return {cell}


class TanglePainter(Painter):
    """A board cannot be changed a little and stay a solution, so a redesign is a new board."""

    def __init__(self, options: Mapping[str, str]) -> None:
        self._options = options

    def redesigned(self, seed: int) -> str:
        return write_spec(INFO, {**self._options, "board": _board_for(seed)})


class Tangle(NumberedBoard):
    """A cell is named by its pattern, and numbered 7 less its count of neighbours."""

    info = INFO
    always_in_spec = ("cover", "opening", "swap")

    def __init__(self, options: Mapping[str, str]) -> None:
        geometry = Hexagons(read_board(options["board"]))
        geometry.numbers = {cell: number_of(int(cell)) for cell in geometry.places}
        by_patterns = options["mode"] == "patterns"
        kinds = KINDS_BY_PATTERN if by_patterns else kinds_by_number(geometry.numbers)
        super().__init__(options, geometry, kinds)
        self.picture = TanglePicture(options, geometry, self.board, kinds)
        self.symmetry = TangleSymmetries(geometry)
        self.painter = TanglePainter(self.stated_options(options))
        self.wording.board_name = "one of its boards"
        self.wording.board_credit = (
            "The board is one solution of the China Labyrinth, and each plays differently."
        )

    @classmethod
    def complete(cls, given: Mapping[str, str]) -> dict[str, str]:
        """A `seed` is only a way to choose a `board`, which then takes its place."""
        options = super().complete(given)
        seed = options.pop("seed", None)
        if "board" in options and seed is not None:
            raise OptionConflict(
                "give seed= or board=, not both: each of them fixes the board",
                plain="a board's number and its rows each fix the board: clear one of the two",
            )
        if "board" in options:
            # Writing the board anew drops any margins, so that one board has one spec.
            options["board"] = write_rows(read_board(options["board"]).values())
        elif seed is None:
            options["board"] = _board_for(secrets.randbits(64))
        else:
            options["board"] = _board_for(int(seed))
        return options

    @classmethod
    def fix_board(cls, given: Mapping[str, str]) -> Mapping[str, str]:
        if "board" in given:
            return given
        return {"seed": "0", **given}

    @classmethod
    def practice_options(cls, given: Mapping[str, str], chance: random.Random) -> Mapping[str, str]:
        """Small seeds are left out, so that matches can use boards that are new to the weights."""
        if given.keys() & {"board", "seed"}:
            return given
        seed = chance.randrange(10**6, 10**9)
        return {"seed": str(seed), "mode": chance.choice(("numbers", "patterns")), **given}


RULESET = Tangle
