"""The part of a ruleset that tells the solver when a proof is near, and offers it short cuts."""

from typing import Any, ClassVar, NamedTuple

from linkboard.native.facts import Zones
from linkboard.native.structs import Records


class ExactLine(NamedTuple):
    """The winning colour under perfect play, and steps that start with the mover's best."""

    winner: int
    codes: list[int]


class Solving:
    """What one game knows about proving its positions. By default it knows nothing."""

    zones_type: ClassVar[type[Zones]] = Zones
    """The record that the game's `find_threats` works in."""

    def is_ending(self, state: Any) -> bool:
        """Whether the position is so near its end that a proof should be tried first."""
        return False

    @property
    def has_endings(self) -> bool:
        """Whether the engine asks `is_ending` in play. If not, play compiles no proof search."""
        return type(self).is_ending is not Solving.is_ending

    def exact_line(self, states: Records[Any]) -> ExactLine | None:
        """The rest of the game, if the game has a quick way of its own to work it out."""
        return None

    def stored_line(self, states: Records[Any]) -> ExactLine | None:
        """The best step, if the game has a table of solved positions with this one in it."""
        return None


class GridSolving(Solving):
    """For a game on a `GridState`, whose ending begins when at most `ending_cells` are empty."""

    def __init__(self, *, ending_cells: int) -> None:
        self._ending_cells = ending_cells

    def is_ending(self, state: Any) -> bool:
        return bool(state.empty_count <= self._ending_cells)
