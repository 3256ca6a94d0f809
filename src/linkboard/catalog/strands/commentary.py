"""The words of Strands and Tangle for what a turn does to the groups, and to the numbers."""

import itertools
from collections.abc import Iterator, Mapping

from linkboard.catalog.commentary import Change, Commentary, Stones, cells_held
from linkboard.catalog.strands.kinds import Kind
from linkboard.catalog.wording import spoken_list
from linkboard.core.graphs import groups
from linkboard.core.view import Board

# Smaller groups than these are not worth a word.
_SMALLEST_WORTH_CUTTING = 2
_SMALLEST_WORTH_MAKING = 4


class StrandsCommentary(Commentary):
    """A group is known by its size."""

    def __init__(self, board: Board, kinds: Mapping[str, Kind]) -> None:
        self._board = board
        self._kinds = kinds

    def _groups_among(self, cells: list[str]) -> list[set[str]]:
        return list(map(set, groups(cells, self._board.neighbours.__getitem__)))

    def _groups(self, stones: Stones, color: str) -> list[set[str]]:
        return self._groups_among(cells_held(stones, color))

    def _rooms(self, stones: Stones, color: str) -> list[set[str]]:
        """The groups that a colour would have if it got every empty cell."""
        return self._groups_among(
            [cell for cell in self._board.cells if stones.get(cell, color) == color]
        )

    def _joins(self, change: Change) -> Iterator[str]:
        """What became of the largest group that the turn added to."""
        grown = next(
            group
            for group in self._groups(change.after, change.color)
            if not group.isdisjoint(change.placed)
        )
        if len(grown) < _SMALLEST_WORTH_MAKING:
            return
        earlier = self._groups(change.before, change.color)
        sizes = [len(group) for group in earlier if group <= grown]
        if len(sizes) > 1:
            yield f"joins groups of {spoken_list(list(map(str, sizes)))} into one of {len(grown)}"
        elif sizes and sizes[0] == len(earlier[0]):
            yield f"grows {change.color.title()}'s largest group from {sizes[0]} to {len(grown)}"

    def _cuts(self, change: Change) -> Iterator[str]:
        """The largest two groups that can now never join, or else that one stone no longer can."""
        theirs = self._groups(change.before, change.other)
        large = [group for group in theirs if len(group) >= _SMALLEST_WORTH_CUTTING]
        rooms_before = self._rooms(change.before, change.other)
        rooms_after = self._rooms(change.after, change.other)
        for one, other in itertools.combinations(large, 2):
            both = one | other
            pair = f"{change.other.title()}'s groups of {len(one)} and {len(other)}"
            could_join = any(both <= room for room in rooms_before)
            if could_join and not any(both <= room for room in rooms_after):
                yield f"cuts {pair} apart for good"
                return
            between = self._touching(one) & self._touching(other) - change.before.keys()
            if between and between <= change.after.keys():
                yield f"takes every cell that touches both of {pair}"
                return

    def _hems(self, change: Change) -> Iterator[str]:
        """What the turn took from the other colour's largest group, if one group is the largest."""
        theirs = self._groups(change.before, change.other)
        sizes = list(map(len, theirs))
        if not theirs or sizes[0] < _SMALLEST_WORTH_CUTTING or sizes[0] in sizes[1:]:
            return
        largest = theirs[0]
        beside = self._touching(largest) - change.before.keys()
        taken = beside.intersection(change.placed)
        group = f"{change.other.title()}'s largest group"
        if taken and taken == beside:
            yield f"shuts {group} in at {len(largest)}"
        elif taken:
            yield f"takes {len(taken)} of the {len(beside)} empty cells beside {group}"

    def _touching(self, group: set[str]) -> set[str]:
        return {near for cell in group for near in self._board.neighbours[cell]}

    def _numbers(self, change: Change) -> Iterator[str]:
        kind = self._kinds[change.placed[0]]
        left = sum(self._kinds[cell] == kind for cell in self._kinds if cell not in change.after)
        if left == 0:
            yield f"uses up the {kind.plural}"
        elif left < kind.number:
            yield f"leaves only {left} of the {kind.plural}"

    def remarks(self, change: Change) -> Iterator[str]:
        yield from self._joins(change)
        yield from self._cuts(change)
        yield from self._numbers(change)
        yield from self._hems(change)
