"""Mirador's words for what a placement does: its threats, its links, and its shape."""

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from linkboard.catalog.commentary import Change, Commentary, Goal, Plan, Stones
from linkboard.catalog.mirador.fours import shapes_of_four
from linkboard.catalog.mirador.names import Places
from linkboard.catalog.mirador.shapes import Camp
from linkboard.catalog.mirador.state import MiradorState
from linkboard.catalog.mirador.survey import SIDE_NAMES, name_of
from linkboard.catalog.wording import spoken_list
from linkboard.core.view import View
from linkboard.native.structs import Records

_POSITIONS_REMEMBERED = 64
_TWO_PLACEMENTS = 2


class _Axis(NamedTuple):
    near: str
    far: str

    def __str__(self) -> str:
        return f"from {self.near} to {self.far}"


_ACROSS = _Axis("left", "right")
_UPWARD = _Axis("bottom", "top")


class _Prospect(NamedTuple):
    """How a colour could join the sides of an axis, if it were left alone.

    `ways` has the shortest plan, if that takes two placements at most. Otherwise it has what each
    four-move connection lacks, of those that the colour has begun and can still finish.
    """

    ways: list[list[str]]

    @property
    def length(self) -> float:
        return min(map(len, self.ways), default=float("inf"))


class _Gap(NamedTuple):
    """A link to a friend, the placements that would cut it, and the axis of a threat."""

    friend: str
    cuts: list[str]
    axis: _Axis


def _the(sides: list[str]) -> str:
    return spoken_list([f"the {side}" for side in sides])


class MiradorCommentary(Commentary):
    """Every claim that something is secure is the referee's."""

    def __init__(
        self, size: int, board: Places, set_up: Callable[[Stones], Records[MiradorState]]
    ) -> None:
        self._camp = functools.partial(Camp, board, set_up)
        shapes = list(shapes_of_four(size))
        self._fours = {
            _ACROSS: [[name_of((along, line)) for line, along in shape] for shape in shapes],
            _UPWARD: [[name_of((line, along)) for line, along in shape] for shape in shapes],
        }
        # Each position is asked about several times, and a plan of two takes long to rule out.
        self._remembered = functools.lru_cache(_POSITIONS_REMEMBERED)(self._find_prospects)

    # Plans.

    def _open_fours(self, camp: Camp, axis: _Axis) -> Iterator[list[str]]:
        for four in self._fours[axis]:
            lacking = [cell for cell in four if cell not in camp.own]
            is_open = lacking != four and all(camp.may_build(cell, camp.color) for cell in lacking)
            if is_open and camp.adding(*lacking).security.is_secure(*axis):
                yield lacking

    def _find_prospects(
        self, stones: frozenset[tuple[str, str]], color: str
    ) -> dict[_Axis, _Prospect]:
        camp = self._camp(dict(stones), color)
        prospects = {}
        for axis in (_ACROSS, _UPWARD):
            plan = camp.security.shortest_plan(*axis)
            ways = list(self._open_fours(camp, axis)) if plan is None else [plan]
            prospects[axis] = _Prospect(ways)
        return prospects

    def _prospects(self, stones: Stones, color: str) -> dict[_Axis, _Prospect]:
        return self._remembered(frozenset(stones.items()), color)

    def _goal_on(self, axis: _Axis, camp: Camp) -> Goal:
        chain = [cell for cell in camp.own if set(axis) <= set(camp.secure_sides(cell))]
        return Goal(f"join {axis.near} and {axis.far}", chain)

    def goal_in(self, won: View, color: str) -> Goal:
        camp = self._camp(won.stones, color)
        for axis in (_ACROSS, _UPWARD):
            if camp.security.is_secure(*axis):
                return self._goal_on(axis, camp)
        return Goal("make two chains that cannot both be cut", [])

    def plan_of(self, stones: Stones, color: str) -> Plan | None:
        prospects = self._prospects(stones, color)
        axis = min(prospects, key=lambda axis: prospects[axis].length)
        if not prospects[axis].ways:
            return None
        cells = prospects[axis].ways[0]
        return Plan(cells, self._goal_on(axis, self._camp(stones, color).adding(*cells)))

    def compile(self) -> None:
        self._camp({}, "green").security.is_secure(*_ACROSS)
        self.plan_of({}, "green")

    # Remarks.

    def _defences(self, change: Change) -> Iterator[str]:
        whose = f"{change.other.title()}'s"
        later = self._prospects(change.after, change.other)
        for axis, was in self._prospects(change.before, change.other).items():
            now = later[axis]
            if was.length == _TWO_PLACEMENTS < now.length:
                yield f"blocks {whose} threat {axis}"
            elif was.length > _TWO_PLACEMENTS and len(now.ways) < len(was.ways):
                spoilt = len(was.ways) - len(now.ways)
                share = f"{spoilt} of the {len(was.ways)} ways to finish " if now.ways else ""
                yield f"spoils {share}{whose} four-move connection {axis}"

    def _attacks(self, change: Change) -> Iterator[str]:
        earlier = self._prospects(change.before, change.color)
        started = []
        for axis, now in self._prospects(change.after, change.color).items():
            was = earlier[axis]
            if now.length == _TWO_PLACEMENTS < was.length:
                yield f"sets up a threat {axis} with {spoken_list(now.ways[0])}"
            elif now.length > _TWO_PLACEMENTS and now.ways and not was.ways:
                started.append(str(axis))
        if started:
            yield f"starts a four-move connection {' and another '.join(started)}"

    def _useless_cuts(self, camp: Camp, cell: str) -> Iterator[_Gap]:
        """The gaps from a mirador to a friend that leave a win in one, however they are cut."""
        prospects = self._prospects(camp.stones, camp.color)
        for axis in (axis for axis, prospect in prospects.items() if prospect.length == 1):
            for friend, cuts in camp.cuts_from(cell).items():
                plans = (camp.cut_at(cut).security.shortest_plan(*axis) for cut in cuts)
                if all(plan is not None and len(plan) == 1 for plan in plans):
                    yield _Gap(friend, cuts, axis)

    def _cuts_prepared(self, change: Change) -> Iterator[str]:
        """A cut of the enemy's latest link that was useless, and would now set their plan back."""
        before = self._camp(change.before, change.other)
        after = before.among(change.after)
        for latest in before.own[-1:]:
            for gap in self._useless_cuts(before, latest):
                if self._prospects(change.after, change.other)[gap.axis].length != _TWO_PLACEMENTS:
                    continue
                for cut in after.cuts_from(latest).get(gap.friend, ()):
                    if after.cut_at(cut).security.shortest_plan(*gap.axis) is None:
                        yield f"prepares to cut {latest} from {gap.friend} with {cut}"
                        return

    def _cuts(self, change: Change) -> Iterator[str]:
        """The links between miradors come first, since nearly every mirador sees some side."""
        before = self._camp(change.before, change.other)
        after = before.among(change.after)
        lost = [
            (cell, end)
            for cell in reversed(before.own)
            for end in before.links[cell]
            if end not in after.links[cell]
        ]
        for cell, end in lost:
            if end not in SIDE_NAMES and before.own.index(end) < before.own.index(cell):
                yield f"cuts the link from {cell} to {end}"
        for cell, end in lost:
            if end in SIDE_NAMES:
                yield f"blocks {cell}'s view of the {end}"

    def _gains(self, before: Camp, after: Camp, cell: str) -> Iterator[str]:
        """What has become secure. The latest of the friends that gain a side stands for all."""
        sides = after.secure_sides(cell)
        for friend in reversed(before.own):
            had = before.secure_sides(friend)
            if gained := [side for side in after.secure_sides(friend) if side not in had]:
                yield f"secures {friend} to {_the(gained)}"
                sides = [side for side in sides if side not in gained]
                break
        friends = after.secure_friends(cell)
        apart = [other for other in friends[1:] if not before.security.is_secure(friends[0], other)]
        if apart:
            yield f"links {friends[0]} securely to {apart[0]}"
        if sides:
            yield f"stands secure to {_the(sides)}"

    def _shapes(self, after: Camp, cell: str) -> Iterator[str]:
        if enemy := after.leapfrogged(cell):
            yield f"leapfrogs {enemy}"
        if side := after.ladder(cell):
            yield f"climbs a ladder toward the {side}"
        elif peeped := list(after.peeps(cell)):
            yield f"peeps at {_the(peeped)}"

    def remarks(self, change: Change) -> Iterator[str]:
        """A challenge, which may have many placements, speaks for itself."""
        if len(change.placed) != 1:
            return
        (cell,) = change.placed
        before = self._camp(change.before, change.color)
        after = before.among(change.after)
        yield from self._defences(change)
        yield from self._attacks(change)
        if gap := next(self._useless_cuts(after, cell), None):
            yield f"would keep its threat against any cut of the link to {gap.friend}"
        yield from self._cuts_prepared(change)
        if reserve := next(after.reserves(cell), None):
            yield f"keeps {reserve.cell} in reserve as a link to {reserve.friend}"
        yield from self._gains(before, after, cell)
        yield from self._shapes(after, cell)
        yield from self._cuts(change)
