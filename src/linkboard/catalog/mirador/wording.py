"""What is said to the players of Mirador. What is said during a challenge is in `controls.py`."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from linkboard.catalog.mirador import INFO
from linkboard.catalog.mirador.names import DECLARING, Places
from linkboard.catalog.wording import Wording
from linkboard.core.errors import quoted
from linkboard.core.view import View

_GOAL = "link two opposite sides by lines of sight, and declare the chain unbreakable"
_MIRADOR_WIDTH = 2


class _Obstacle(NamedTuple):
    """A mirador that is in the way of a placement. The least of these is the nearest."""

    longer_offset: int
    shorter_offset: int
    cell: str


def why_place_is_closed(
    geometry: Places, cell: str, color: str | None, stones: Mapping[str, str]
) -> str | None:
    """Which other mirador keeps one of this colour from standing on a place, if any does."""
    x, y = geometry.places[cell]
    obstacles = []
    for other in geometry.neighbours(cell):
        if other not in stones:
            continue
        other_x, other_y = geometry.places[other]
        shorter, longer = sorted((abs(other_x - x), abs(other_y - y)))
        is_friend_at_corner = shorter == _MIRADOR_WIDTH and stones[other] == color
        if not is_friend_at_corner:
            obstacles.append(_Obstacle(longer, shorter, other))
    if not obstacles:
        return None
    nearest = min(obstacles)
    whose = f"{stones[nearest.cell].title()}'s {nearest.cell}"
    if nearest.longer_offset < _MIRADOR_WIDTH:
        return f"{cell} overlaps {whose}"
    return f"{cell} touches {whose}; only miradors of one colour may touch, and only at a corner"


class MiradorWording(Wording):
    """A refused placement names the nearest mirador that is in its way."""

    goals = (_GOAL, _GOAL)
    brief_rules = (
        "Green starts. On a turn, draw one mirador of 2×2 squares. It may not overlap or touch "
        "another, but two of one colour may touch at a corner, and are then connected. A "
        "mirador looks along its two rows and two columns as far as the first filled square. "
        "It is connected to a friend that it sees, and to a side of the board that it sees. "
        "To win, connect two opposite sides with one chain, and declare it. Your opponent "
        "then draws as many miradors as they like. If a chain of yours still stands you win, "
        "and if not you lose. A mirador is named by its bottom-left square."
    )
    late_swap = "swap is only allowed as the whole second turn, and never in a challenge"

    def __init__(self, options: Mapping[str, str], geometry: Places) -> None:
        super().__init__(INFO, options, tuple(geometry.places))
        self._geometry = geometry

    def no_such_cell(self, text: str) -> str:
        first, *_, last = self.cells
        return f"{quoted(text)} is not a place for a mirador; they run from {first} to {last}"

    def why_illegal(self, view: View, step: str) -> str:
        if view.phase == "challenge" and (step.endswith("declare") or step == "pass"):
            return "a challenge is only placements, and then end"
        if step == "pass":
            return "only a player with nowhere left to place may pass"
        if step == "end":
            return "end closes a challenge, and nobody has declared"
        cell = step.removesuffix(DECLARING)
        if cell in view.stones:
            return f"{cell} overlaps {view.stones[cell].title()}'s {cell}"
        if cell in self._geometry.places:
            fault = why_place_is_closed(self._geometry, cell, view.to_move, view.stones)
            if fault:
                return fault
        return super().why_illegal(view, step)

    def explain_outcome(self, get_view: Callable[[], View]) -> str:
        if get_view().winner:
            return ""
        return "Drawn: both players passed, with nowhere left to build."
