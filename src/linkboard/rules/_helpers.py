"""The helpers that rules call, written in the same plain Python as a designer's file.

So they exist once, and are compiled or not along with it. They call each other directly and never
through `self`, which leaves a designer free to reuse any of their names.
"""

from __future__ import annotations

from collections.abc import Set
from typing import TYPE_CHECKING, cast

from linkboard.rules._tables import LOOPS, Cells

if TYPE_CHECKING:
    from linkboard.rules._contract import Rules

ONGOING, DRAWN, BOTH_WON = -1, 2, 4
NO_CELLS: Cells = frozenset()
_UNCHANGING = "only begin and play may change the stones. To try one, use self.stones(0) | {cell}"


def _checked(self: Rules, cell: int) -> int:
    assert isinstance(cell, int | str | None), "this needs one cell, and has several"
    assert cell in self._board.cells, f"{cell} is not a cell of this board"
    return cell


def _as_cells(self: Rules, cells: int | Set[int]) -> Cells:
    """One cell or several, less any words."""
    if isinstance(cells, int | str | None):
        return frozenset({_checked(self, cells)})
    return frozenset(cells) & self._board.cells


# The position.


def stones(self: Rules, color: int) -> Cells:
    """The cells that hold this colour's stones."""
    assert color in (0, 1), f"a colour is 0 or 1, not {color}"
    return self._second if color else self._first


def owner(self: Rules, cell: int) -> int | None:
    """The colour of the stone on a cell, or None."""
    return 0 if _checked(self, cell) in self._first else 1 if cell in self._second else None


def empty(self: Rules) -> Cells:
    """The cells with no stone."""
    return self._board.cells - self._first - self._second


def playable(self: Rules) -> Cells:
    """The empty cells where a stone can stand. On a pyramid, it needs four balls under it."""
    vacant, supports = empty(self), self._board.supports
    if supports:
        return frozenset(cell for cell in vacant if not supports[cell] & vacant)
    return vacant


def hidden(self: Rules) -> Cells:
    """On a pyramid, the points that have a ball two levels straight above them."""
    return frozenset(
        at for at in self._board.coverable if self._board.covers[at] not in empty(self)
    )


# The board.


def cell(self: Rules, name: str) -> int:
    """The cell with this name."""
    assert name in self._board.named, f"this board has no cell called {name}"
    return self._board.named[name]


def side(self: Rules, name: str) -> Cells:
    """The cells along one side, its corners included."""
    assert name in self._board.side_named, f"this board has no side called {name}"
    return self._board.side_named[name]


def number(self: Rules, cell: int) -> int:
    """The number printed on a cell, or 0 on a board with none."""
    return self._board.numbers[_checked(self, cell)]


def numbered(self: Rules, number: int) -> Cells:
    """The cells that have this number."""
    return self._board.numbered[number] if number in range(10) else NO_CELLS


def toward(self: Rules, cell: int | None, direction: int) -> int | None:
    """The next cell in one of the `directions`, or None at the edge and beyond it."""
    count = self._board.directions
    assert direction in range(count), f"this board has no direction {direction}"
    return None if cell is None else self._board.rays[_checked(self, cell) * count + direction]


def ray(self: Rules, cell: int, direction: int) -> list[int]:
    """The cells beyond one in a straight line, nearest first, to the edge or round the torus."""
    cells, at = [], toward(self, cell, direction)
    while at is not None and at != cell:
        cells.append(at)
        at = toward(self, at, direction)
    return cells


def distance(self: Rules, start: int | Set[int], end: int | Set[int]) -> int | None:
    """The fewest steps between touching cells from a cell or a set to another; None if no way."""
    fresh, goal, steps = _as_cells(self, start), _as_cells(self, end), 0
    left = self._board.cells - fresh
    while fresh and not fresh & goal:
        fresh, steps = _touched(self, fresh) & left, steps + 1
        left -= fresh
    return steps if fresh else None


def neighbors(self: Rules, cells: int | Set[int]) -> Cells:
    """The other cells that touch a cell, or any of several."""
    inner = _as_cells(self, cells)
    return _touched(self, inner) - inner


def _touched(self: Rules, cells: Cells) -> Cells:
    touched = NO_CELLS
    for at in cells:
        touched |= self._board.touching[at]
    return touched


# Groups and shapes.


def reach(self: Rules, start: int | Set[int], within: Set[int]) -> Cells:
    """The cells of `within` that are joined, inside it, to those of `start`."""
    fresh = _as_cells(self, start) & within
    left = _as_cells(self, within) - fresh
    while fresh:
        fresh = _touched(self, fresh) & left
        left -= fresh
    return _as_cells(self, within) - left


def group(self: Rules, cell: int) -> Cells:
    """The stone on a cell, with all of its colour that are joined to it."""
    return reach(self, cell, self._first if cell in self._first else self._second)


def groups(self: Rules, cells: Set[int]) -> list[Cells]:
    """The connected groups among these cells."""
    left, found = _as_cells(self, cells), []
    while left:
        joined = reach(self, min(left), left)
        found.append(joined)
        left -= joined
    return found


def liberties(self: Rules, cells: int | Set[int]) -> Cells:
    """The empty cells that touch a cell, or any of several."""
    return neighbors(self, cells) & empty(self)


def sides_touched(self: Rules, cells: Set[int]) -> int:
    """How many sides of the board have one of these cells. A corner is on two."""
    return sum(1 for along in self._board.sides if along & cells)


def joins_sides(self: Rules, cells: Set[int], color: int) -> bool:
    """Whether a chain of these cells joins the two sides that a colour owns."""
    assert self._board.owned, "no colour owns a side of this board: make it with owned=True"
    assert color in (0, 1), f"a colour is 0 or 1, not {color}"
    near, far = self._board.owned[2 * color] & cells, self._board.owned[2 * color + 1] & cells
    return bool(near and far and reach(self, near, cells) & far)


def _run(self: Rules, start: int, direction: int, within: Cells) -> Cells:
    run, at = NO_CELLS, cast("int | None", start)
    while at is not None and at in within and at not in run:
        run |= {at}
        at = self._board.rays[at * self._board.directions + direction]
    return run


def line(self: Rules, cell: int) -> Cells:
    """The longest straight row of one colour's stones through the stone on a cell."""
    assert self._board.directions, "this board has no straight lines"
    own = self._first if _checked(self, cell) in self._first else self._second
    longest, half = NO_CELLS, self._board.directions // 2
    for direction in range(half):
        row = _run(self, cell, direction, own) | _run(self, cell, direction + half, own)
        longest = row if len(row) > len(longest) else longest
    return longest


def enclosed(self: Rules, cells: Set[int]) -> Cells:
    """The other cells, empty or not, that these cut off from the rim of the board."""
    assert self._board.rim, "this board has no rim, so nothing can be cut off from it"
    others = self._board.cells - cells
    return others - reach(self, self._board.rim, others)


def has_ring(self: Rules, cells: Set[int]) -> bool:
    """Whether some of these cells surround a cell, whatever is on it, or a hole in the board."""
    ring, links = _as_cells(self, cells), 0
    for at in ring:
        near = self._board.touching[at]
        if near <= ring and at not in self._board.rim:
            return True
        links += len(near & ring)
    if not self._board.are_hexagons:
        return bool(enclosed(self, ring))
    return len(ring) >= 6 and _has_hole(self, ring, links // 2)


def _has_hole(self: Rules, cells: Cells, links: int) -> bool:
    """Euler's formula, which is far quicker than a search from the rim.

    The cells, less their links, plus their triangles, number the groups less the holes.
    """
    rays, triangles = self._board.rays, 0
    for at in cells:
        if rays[6 * at + 3] in cells:
            triangles += (rays[6 * at + 2] in cells) + (rays[6 * at + 4] in cells)
    surplus = len(cells) - links + triangles
    return surplus < 1 or (surplus < len(groups(self, cells)))


def wraps(self: Rules, cells: Set[int], direction: str) -> bool:
    """On a torus, whether these cells hold a loop that runs `nw-se`, `ne-sw` or `n-s`.

    A group that wraps in two ways has a loop of every kind.
    """
    assert self._board.trips, "only a torus can be wrapped"
    assert direction in LOOPS, f"a loop runs nw-se, ne-sw or n-s, not {direction}"
    return any(_loop_of(self, one) in (LOOPS[direction], -1) for one in groups(self, cells))


def _loop_of(self: Rules, cells: Cells) -> int:
    """The trip of a group's loops: 0 if it has none, and -1 if they differ."""
    board, found = self._board, 0
    trips, queue, seen = [0] * len(board.cells), [min(cells)], frozenset({min(cells)})
    for at in queue:
        for way in range(6 * at, 6 * at + 6):
            near, trip = cast(int, board.rays[way]), trips[at] + board.trips[way]
            if near in seen and trip != trips[near]:
                found = abs(trip - trips[near]) if found in (0, abs(trip - trips[near])) else -1
            elif near in cells and near not in seen:
                trips[near], seen = trip, seen | {near}
                queue.append(near)
    return found


# Changes.


def place(self: Rules, cells: int | Set[int], color: int | None = None) -> None:
    """Put a stone on an empty cell, or on several: the mover's, unless a colour is given."""
    assert self._may_change, _UNCHANGING
    added, own = _as_cells(self, cells), self._mover if color is None else color
    assert added <= empty(self), "that cell has a stone: remove it first"
    assert own in (0, 1), f"a colour is 0 or 1, not {own}"
    if own:
        self._second |= added
    else:
        self._first |= added


def remove(self: Rules, cells: int | Set[int]) -> None:
    """Take any stones off a cell, or off several."""
    assert self._may_change, _UNCHANGING
    gone = _as_cells(self, cells)
    self._first -= gone
    self._second -= gone


def keep_turn(self: Rules) -> None:
    """Let the mover take another step after this one."""
    self._keeps_turn = True


def win(self: Rules, color: int, reason: str, cells: Set[int] = NO_CELLS) -> None:
    """End the game, unless it has ended. The picture marks the `cells` that decided it."""
    assert color in (0, 1), f"a colour is 0 or 1, not {color}"
    assert reason in self._reasons, (
        f"{reason} cannot be a reason: write out up to 32 small letters, digits and spaces. "
        "Linkboard keeps draw, limit, resignation, time, forfeit and agreement for itself"
    )
    if self._result == ONGOING:
        self._result, self._reason, self._winning = color, reason, _as_cells(self, cells)


def draw(self: Rules) -> None:
    """End the game in a draw, unless it has ended."""
    if self._result == ONGOING:
        self._result, self._reason = DRAWN, "draw"


# What Linkboard calls.

BEGIN, PLAY, SET_UP = range(3)


def advance(self: Rules, task: int, step: int | str) -> None:
    """Start a game, play a step or take up a setup; judge that; and list the next steps."""
    mover, judged = self._mover, NO_CELLS
    self._keeps_turn, self._may_change = task != PLAY, True
    if task == BEGIN:
        self.begin()
    elif task == PLAY:
        self.play(step)
        judged = frozenset({cast(int, step)}) & self._board.cells
    else:
        judged = self._first | self._second
    self._may_change = False
    if self._result == ONGOING:
        _judge(self, judged, task == SET_UP)
    has_ended = task == PLAY and self._result != ONGOING
    self._mover = 1 - mover if has_ended or not self._keeps_turn else mover
    self._legal = NO_CELLS
    if self._result == ONGOING:
        self._legal = frozenset(self.legal())
    if self._result == ONGOING and not self._legal:
        self.stuck()
        assert self._result != ONGOING, "stuck must end the game, by calling win or draw"


def _judge(self: Rules, cells: Cells, is_setup: bool) -> None:
    """A setup has no last stone, so each is judged as if it had just been placed."""
    result, reason, winning = ONGOING, "draw", NO_CELLS
    for at in sorted(cells):
        if is_setup:
            self._mover, self._result = int(at in self._second), ONGOING
        returned = self.judge(at)  # type: ignore[func-returns-value]
        assert not returned, "what judge returns means nothing: call self.win or self.draw"
        if self._result != ONGOING and result in (ONGOING, DRAWN):
            result, reason, winning = self._result, self._reason, self._winning
        elif self._result in (0, 1) and self._result != result:
            result = BOTH_WON
    self._result, self._reason, self._winning = result, reason, winning
