"""The shapes that Andrew Perkis named: block, peep, leapfrog, reserve and ladder.

His diagrams are lost, so these definitions are ours. The lesson teaches the same ones.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from linkboard.catalog.commentary import Stones, cells_held
from linkboard.catalog.mirador import INFO
from linkboard.catalog.mirador.names import Places
from linkboard.catalog.mirador.security import Security
from linkboard.catalog.mirador.state import CLASH_RADIUS, MiradorState
from linkboard.catalog.mirador.survey import SIDE_NAMES, Link, survey_of
from linkboard.catalog.mirador.wording import why_place_is_closed
from linkboard.native.structs import Records

_WIDEST_SAFE_GAP = 3
"""A link that crosses more squares can be cut, unless other miradors leave no room for that."""
_MIRADORS_OF_A_RUNG = 3
"""The last peep, its block, and the next peep."""
_OUTWARD = {"left": (-1, 0), "right": (1, 0), "bottom": (0, -1), "top": (0, 1)}


class Reserve(NamedTuple):
    """A place that the other colour can neither take nor spoil, and a friend that it links to."""

    cell: str
    friend: str


class Camp:
    """One colour's miradors in one position, and the shapes that they make."""

    def __init__(
        self,
        board: Places,
        set_up: Callable[[Stones], Records[MiradorState]],
        stones: Stones,
        color: str,
    ) -> None:
        self._board = board
        self._set_up = set_up
        self.stones = stones
        self.color = color
        self.own = cells_held(stones, color)
        self._enemy_color = next(other for other in INFO.colors if other != color)
        self._enemies = cells_held(stones, self._enemy_color)

    def among(self, stones: Stones) -> "Camp":
        """The same colour in another position."""
        return Camp(self._board, self._set_up, stones, self.color)

    def adding(self, *cells: str) -> "Camp":
        """The same colour, after it has built on these places."""
        return self.among({**self.stones, **dict.fromkeys(cells, self.color)})

    def _without(self, *cells: str) -> "Camp":
        return self.among({cell: color for cell, color in self.stones.items() if cell not in cells})

    def cut_at(self, cell: str) -> "Camp":
        """The same colour, after the other has built on this place."""
        return self.among({**self.stones, cell: self._enemy_color})

    def may_build(self, cell: str, color: str) -> bool:
        """Whether a place is open to a colour."""
        if cell in self.stones:
            return False
        return why_place_is_closed(self._board, cell, color, self.stones) is None

    @functools.cached_property
    def security(self) -> Security:
        """The referee's answers about this colour."""
        return Security(self._set_up(self.stones), INFO.colors.index(self.color))

    @functools.cached_property
    def links(self) -> Mapping[str, Mapping[str, list[Link]]]:
        """For each mirador, the friends and sides that it sees or touches, with the lines."""
        found: dict[str, dict[str, list[Link]]] = {cell: {} for cell in self.own}
        for link in survey_of(self._set_up(self.stones), INFO.colors.index(self.color)).links:
            for end, other_end in itertools.permutations(link.ends):
                if end in found:
                    found[end].setdefault(other_end, []).append(link)
        return found

    def secure_sides(self, cell: str) -> list[str]:
        """The sides from which no challenge could part a mirador."""
        return [side for side in SIDE_NAMES if self.security.is_secure(cell, side)]

    def secure_friends(self, cell: str) -> list[str]:
        """The friends that a mirador sees or touches, and could not be parted from."""
        friends = [end for end in self.links[cell] if end in self.stones]
        return [friend for friend in friends if self.security.is_secure(cell, friend)]

    def cuts_from(self, cell: str) -> dict[str, list[str]]:
        """For each friend that one placement could hide from a mirador, all such placements."""
        found = {}
        for friend, (first, *others) in self.links[cell].items():
            cuts = [cut for cut in first.cutters if all(cut in link.cutters for link in others)]
            if cuts and friend in self.stones:
                found[friend] = cuts
        return found

    def _offset(self, start: str, end: str) -> tuple[int, int]:
        start_x, start_y = self._board.places[start]
        end_x, end_y = self._board.places[end]
        return end_x - start_x, end_y - start_y

    def _is_blocked(self, cell: str, side: str) -> bool:
        """Whether a mirador has no view of a side, and an enemy stands in line that way."""
        if side in self.links[cell]:
            return False
        out_x, out_y = _OUTWARD[side]
        for enemy in self._enemies:
            x, y = self._offset(cell, enemy)
            ahead = x * out_x + y * out_y
            aside = abs(x * out_y + y * out_x)
            if ahead > 0 and aside <= 1:
                return True
        return False

    def peeps(self, cell: str) -> dict[str, str]:
        """Each side that a mirador sees for a secure friend that is blocked, with that friend.

        A side that the mirador is secure to is more than peeped at, so it is left out.
        """
        seen = [side for side in SIDE_NAMES if side in self.links[cell]]
        without = self._without(cell)
        return {
            side: friend
            for friend in self.secure_friends(cell)
            for side in seen
            if without._is_blocked(friend, side) and not self.security.is_secure(cell, side)
        }

    def ladder(self, cell: str) -> str | None:
        """The side at which the latest mirador peeps again, now that the last peep is blocked."""
        if len(self.stones) < _MIRADORS_OF_A_RUNG:
            return None
        *_, rung, block, _latest = self.stones
        for side, friend in self.peeps(cell).items():
            if friend == rung and side in self._without(block, cell).peeps(rung):
                return side
        return None

    def leapfrogged(self, cell: str) -> str | None:
        """An enemy beside a long line to a friend, which no placement can cut."""
        for friend in self.secure_friends(cell):
            for link in self.links[cell][friend]:
                if len(link.squares) <= _WIDEST_SAFE_GAP or link.cutters:
                    continue
                along, across = (1, 0) if link.vertical else (0, 1)
                for enemy in self._enemies:
                    from_cell = self._offset(cell, enemy)
                    from_friend = self._offset(friend, enemy)
                    is_between = from_cell[along] * from_friend[along] < 0
                    if is_between and abs(from_cell[across]) <= CLASH_RADIUS:
                        return enemy
        return None

    def _is_kept(self, cell: str) -> bool:
        """Whether this colour may build on a place, and no enemy mirador could stop that."""
        nearby = (cell, *self._board.neighbours(cell))
        can_be_spoilt = any(self.may_build(near, self._enemy_color) for near in nearby)
        return self.may_build(cell, self.color) and not can_be_spoilt

    def reserves(self, cell: str) -> Iterator[Reserve]:
        """The reserves that would make a mirador secure to a friend that it is not secure to."""
        x, y = self._board.places[cell]
        for place, (place_x, place_y) in self._board.places.items():
            could_link = min(abs(place_x - x), abs(place_y - y)) <= CLASH_RADIUS
            if not (could_link and self._is_kept(place)):
                continue
            friends = self.adding(place).secure_friends(place)
            if cell not in friends:
                continue
            for friend in friends:
                if friend != cell and not self.security.is_secure(cell, friend):
                    yield Reserve(place, friend)
