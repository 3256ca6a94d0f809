"""Andantino's words for what a tile does to the lines of five.

A *four* is four tiles of one colour, in a line of five cells whose other cell is empty. A *three*
has two empty cells. The coach itself speaks of a threat to win at once, by a line or by a ring.
"""

from collections.abc import Iterator

from linkboard.catalog.andantino.notation import name_at, place_of
from linkboard.catalog.andantino.result import AXES, enclosing_ring, longest_line
from linkboard.catalog.commentary import Change, Commentary, Goal, Stones
from linkboard.core.hexes import around
from linkboard.core.view import View

_LINE = 5
_FOUR = 4
_THREE = 3
_TILES_TO_TOUCH = 2


def _windows_through(cell: str) -> Iterator[list[str]]:
    """Each line of five cells that has this one."""
    q, r = place_of(cell)
    for dq, dr in AXES:
        for start in range(1 - _LINE, 1):
            yield [name_at((q + n * dq, r + n * dr)) for n in range(start, start + _LINE)]


def _can_be_laid(cell: str, stones: Stones) -> bool:
    return sum(name_at(near) in stones for near in around(place_of(cell))) >= _TILES_TO_TOUCH


class AndantinoCommentary(Commentary):
    """A line that would run off the board is no four and no three."""

    def __init__(self, cells: frozenset[str]) -> None:
        """`cells` is empty for a field with no bounds."""
        self._cells = cells

    def _gaps(self, stones: Stones, color: str, cell: str, length: int) -> list[list[str]]:
        """The empty cells of each of a colour's threes, or fours, that pass through a cell."""
        found = []
        for window in _windows_through(cell):
            empty = [each for each in window if each not in stones]
            own = [each for each in window if stones.get(each) == color]
            is_on_board = not self._cells or self._cells.issuperset(window)
            if is_on_board and len(own) == length and len(own) + len(empty) == _LINE:
                found.append(empty)
        return found

    def remarks(self, change: Change) -> Iterator[str]:
        (cell,) = change.placed
        if fours := self._gaps(change.after, change.color, cell, _FOUR):
            gaps = [gap for (gap,) in fours]
            if any(_can_be_laid(gap, change.after) for gap in gaps):
                yield "makes a four"
            else:
                yield f"makes a four that waits for {gaps[0]} to open"
        elif self._gaps(change.after, change.color, cell, _THREE):
            yield "makes a three"
        if self._gaps(change.before, change.other, cell, _FOUR):
            yield f"blocks {change.other.title()}'s four"
        elif self._gaps(change.before, change.other, cell, _THREE):
            yield f"blocks a three of {change.other.title()}'s"

    def goal_in(self, won: View, color: str) -> Goal:
        own = set(map(place_of, won.cells_of(color)))
        line = longest_line(own)
        if len(line) >= _LINE:
            return Goal("make five in a line", list(map(name_at, line)))
        ring = enclosing_ring(own, set(map(place_of, won.stones)))
        return Goal("close a ring", list(map(name_at, sorted(ring))))
