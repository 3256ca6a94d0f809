"""Hex's words for what a stone does. A *bridge* is two stones with two empty cells between them."""

from collections.abc import Iterator

from linkboard.catalog.commentary import Change, Commentary, Goal, Stones, cells_held
from linkboard.catalog.wording import spoken_list
from linkboard.core.graphs import groups
from linkboard.core.view import Board, View

_SIDES = {"black": "top and bottom", "white": "left and right"}


class HexCommentary(Commentary):
    """Two stones of one group need no bridge, so none between them is spoken of."""

    def __init__(self, board: Board) -> None:
        self._neighbours = board.neighbours

    def _groups(self, stones: Stones, color: str) -> list[list[str]]:
        return groups(cells_held(stones, color), self._neighbours.__getitem__)

    def _is_bridge(self, stones: Stones, one: str, other: str) -> bool:
        between = set(self._neighbours[one]) & set(self._neighbours[other])
        return len(between - stones.keys()) == 2

    def remarks(self, change: Change) -> Iterator[str]:
        (cell,) = change.placed
        near = self._neighbours[cell]
        touched = []
        bridged = []
        for group in self._groups(change.before, change.color):
            if stones := [stone for stone in group if stone in near]:
                touched.append(stones[0])
            elif stones := [stone for stone in group if self._is_bridge(change.after, cell, stone)]:
                bridged.append(stones[0])
        if len(touched) > 1:
            yield f"joins {spoken_list(touched)}"
        if bridged:
            yield f"makes a bridge to {spoken_list(bridged)}"
        theirs = [
            next(stone for stone in group if stone in near)
            for group in self._groups(change.before, change.other)
            if not set(group).isdisjoint(near)
        ]
        if len(theirs) > 1:
            yield f"comes between {change.other.title()}'s {spoken_list(theirs)}"

    def goal_in(self, won: View, color: str) -> Goal:
        return Goal(f"join {_SIDES[color]}", list(won.winning))
