"""The part of a ruleset that gives the coach a game's own words for what a turn does.

Everything that it says is a fact about the stones. The coach adds what takes a search.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from linkboard.core.text import counted
from linkboard.core.view import View

Stones: TypeAlias = Mapping[str, str]
"""The colour on each filled cell, in the order of play."""


def cells_held(stones: Stones, color: str) -> list[str]:
    """Where one colour's stones are."""
    return [cell for cell, owner in stones.items() if owner == color]


class Change(NamedTuple):
    """What one turn of `color` did to the board."""

    color: str
    other: str
    before: Stones
    after: Stones

    @property
    def placed(self) -> list[str]:
        """The cells that it filled."""
        return [cell for cell in self.after if cell not in self.before]


class Goal(NamedTuple):
    """A way to win."""

    aim: str
    """What it does, to follow the words "Black threatens to"."""
    stones: list[str]
    """The stones that it uses."""


class Plan(NamedTuple):
    """A few turns of one stone each that reach a goal, if the other colour does nothing."""

    cells: list[str]
    goal: Goal


class Commentary:
    """What can be said of any game. A game adds to it in its own `commentary.py`."""

    def remarks(self, change: Change) -> Iterator[str]:
        """What a turn did, from the most telling. Each is to follow the word "This".

        None names a cell that the turn filled, so that a hint can use it without giving the turn
        away. None speaks of a win in one step, since the coach does that for every game.
        """
        held = cells_held(change.before, change.other)
        if taken := [cell for cell in held if change.after.get(cell) != change.other]:
            yield f"takes {counted(len(taken), 'stone')} from {change.other.title()}"

    def goal_in(self, won: View, color: str) -> Goal:
        """How a colour has won, or has made its win certain."""
        return Goal("win", list(won.winning))

    def plan_of(self, stones: Stones, color: str) -> Plan | None:
        """A colour's shortest plan, in a game that can find one with no search."""
        return None

    def compile(self) -> None:
        """Compile any code that the other methods call."""
