"""The part of a ruleset that turns the names of steps into the codes of compiled code, and back."""

import functools
import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import ClassVar

from linkboard.boards.geometry import FIRST_MOVE, Geometry, Permutation, turned_step
from linkboard.catalog.words import WORDS


class Notation:
    """How one game's steps are written. `Game` and the readers of records use it.

    A step is either one of the `words`, which start with `swap`, or a step that puts a stone on a
    cell. Word number i has the code -1 - i, and `cell_codes` gives the codes of the other steps.
    """

    typed_step: ClassVar[str] = r"\w+(?:[ ]*\+[ ]*\w+)?|\*"
    """A regular expression for one step in a list that someone has typed."""
    has_moves: ClassVar[bool] = False
    """Whether a step may move a stone from one cell to another."""
    diagram_rows: Sequence[Sequence[str]] = ()
    """The cells by rows from the top, if a text diagram can show the board."""
    mirrored_cells: Mapping[str, str] = MappingProxyType({})
    """For each cell, the one that serves the other colour alike, if the board has such a mirror.

    Some programs write a swap as mirroring the first stone and changing its colour.
    """

    def __init__(self, cell_codes: Mapping[str, int], words: Sequence[str] = WORDS) -> None:
        self.words = words
        self._cell_codes = cell_codes
        word_codes = {word: -1 - number for number, word in enumerate(words)}
        self._codes = {**cell_codes, **word_codes}
        self._names = {code: name for name, code in self._codes.items()}

    def cell_codes(self) -> Mapping[str, int]:
        """The code of each step that is not a bare word."""
        return self._cell_codes

    def code_of(self, step: str) -> int | None:
        """The code of a step written in lower case, or None if no position has such a step."""
        return self._codes.get(step)

    def name_of(self, code: int) -> str:
        """The step with this code."""
        return self._names[code]

    def names_of(self, codes: Iterable[int]) -> list[str]:
        """The steps with these codes."""
        return list(map(self._names.__getitem__, codes))

    def cell_of(self, step: str) -> str | None:
        """The cell on which a step puts a stone, or None if it places nothing."""
        return None if step in self.words else step

    def cells_of(self, steps: Iterable[str]) -> list[str]:
        """The cells on which these steps put stones, in order."""
        return [cell for cell in map(self.cell_of, steps) if cell]

    def start_of(self, step: str) -> str | None:
        """The cell that a step moves a stone from, or None if it moves none."""
        return None

    def turned(self, image: Permutation, step: str) -> str:
        """The same step on the board as a symmetry turns it."""
        cell = self.cell_of(step)
        return step.replace(cell, image[cell]) if cell else step

    def split_turn(self, turn: str) -> list[str]:
        """The steps of a turn as it is written."""
        return turn.replace(",", " ").split()


class BoardNotation(Notation):
    """The notation of a common board, on which a cell's code is its index among the cells."""

    def __init__(self, geometry: Geometry, words: Sequence[str] = WORDS) -> None:
        super().__init__({cell: code for code, cell in enumerate(geometry.places)}, words)
        self.diagram_rows = geometry.rows


class MoveNotation(BoardNotation):
    """A board's notation with moves such as `b1-b3` too. A capture may be typed as `b1xb3`.

    A large board has too many pairs of cells for a table, so their codes are worked out.
    """

    has_moves = True
    typed_step = r"\w+(?:[-–]\w+)?|\*"

    def __init__(self, geometry: Geometry, words: Sequence[str]) -> None:
        super().__init__(geometry, words)
        self._cells = list(geometry.places)

    @functools.cached_property
    def _codes_with_moves(self) -> Mapping[str, int]:
        pairs = itertools.permutations(self._cells, 2)
        moves = {f"{start}-{end}": self._code_of_move(start, end) for start, end in pairs}
        return {**self._cell_codes, **moves}

    def _code_of_move(self, start: str, end: str) -> int:
        return FIRST_MOVE + self._cell_codes[start] * len(self._cells) + self._cell_codes[end]

    def cell_codes(self) -> Mapping[str, int]:
        return self._codes_with_moves

    def _cells_in(self, step: str) -> tuple[str, str] | None:
        """Where a move starts and ends, if the text is a move. A cell's name may have an x too."""
        for sign in re.finditer("[-–x]", step):
            start, end = step[: sign.start()], step[sign.end() :]
            if start in self._cell_codes and end in self._cell_codes:
                return start, end
        return None

    def code_of(self, step: str) -> int | None:
        if step in self._codes or not (cells := self._cells_in(step)):
            return super().code_of(step)
        return self._code_of_move(*cells)

    def name_of(self, code: int) -> str:
        if code < FIRST_MOVE:
            return super().name_of(code)
        start, end = divmod(code - FIRST_MOVE, len(self._cells))
        return f"{self._cells[start]}-{self._cells[end]}"

    def names_of(self, codes: Iterable[int]) -> list[str]:
        return list(map(self.name_of, codes))

    def cell_of(self, step: str) -> str | None:
        return super().cell_of(step.rpartition("-")[2])

    def start_of(self, step: str) -> str | None:
        start, _, _end = step.rpartition("-")
        return start or None

    def turned(self, image: Permutation, step: str) -> str:
        return turned_step(image, step)
