"""The helpers that a game's rules call on `self`, and `advance`, which calls the rules.

They keep to the part of Python that a designer may use, so the same code is compiled along with a
game or runs uncompiled with it. They call each other directly and never through `self`, which
leaves a designer free to reuse any of their names.
"""

from __future__ import annotations

from collections.abc import Set
from typing import TYPE_CHECKING, Any, cast

from linkboard.boards.geometry import FIRST_MOVE
from linkboard.rules._tables import HIGHEST_NUMBER, LOOP_WINDINGS, Cells

if TYPE_CHECKING:
    from linkboard.rules._contract import MovingRules, Rules

# A result is the winner's colour or one of these. The engine uses the same numbers.
ONGOING = -1
DRAWN = 2
BOTH_WON = 4

# The tasks of `advance`.
BEGIN = 0
PLAY = 1
SET_UP = 2
MOVE = 3
FIND_TARGETS = 4

MOST_STEPS = 2000
"""The most legal steps that a position may have. A list of steps has room for a few more."""

NO_CELLS: Cells = frozenset()

_HEXAGON_DIRECTIONS = 6
_EAST = 2
_SOUTH_EAST = 3
_SOUTH_WEST = 4
_SMALLEST_RING = 6

_NO_WINDING = 0
_SEVERAL_WINDINGS = -1

_UNCHANGING = "only begin and play may change the stones. To try one, use self.stones(0) | {cell}"


def _checked(self: Rules, cell: int) -> int:
    assert isinstance(cell, int | str | None), "this needs one cell, and has several"
    assert cell in self._board.cells, f"{cell} is not a cell of this board"
    return cell


def _as_cells(self: Rules, cells: int | Set[int]) -> Cells:
    """One cell or several as a set. Any of the game's words among them are left out."""
    if isinstance(cells, int | str | None):
        return frozenset({_checked(self, cells)})
    return frozenset(cells) & self._board.cells


# The position.


def stones(self: Rules, color: int) -> Cells:
    """The cells that hold this colour's stones."""
    assert color in (0, 1), f"a colour is 0 or 1, not {color}"
    return self._first if color == 0 else self._second


def owner(self: Rules, cell: int) -> int | None:
    """The colour of the stone on a cell, or None."""
    if _checked(self, cell) in self._first:
        return 0
    return 1 if cell in self._second else None


def empty(self: Rules) -> Cells:
    """The cells with no stone."""
    return self._board.cells - self._first - self._second


def playable(self: Rules) -> Cells:
    """The empty cells where a stone can stand. On a pyramid, it needs four balls under it."""
    vacant = empty(self)
    supports = self._board.supports
    if supports:
        return frozenset(cell for cell in vacant if not supports[cell] & vacant)
    return vacant


def hidden(self: Rules) -> Cells:
    """On a pyramid, the points that have a ball two levels straight above them."""
    board = self._board
    return frozenset(point for point in board.coverable if board.covers[point] not in empty(self))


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
    return self._board.numbered[number] if number in range(HIGHEST_NUMBER + 1) else NO_CELLS


def toward(self: Rules, cell: int | None, direction: int) -> int | None:
    """The next cell in one of the `directions`, or None at the edge and beyond it."""
    assert direction in range(self._board.directions), f"this board has no direction {direction}"
    return None if cell is None else _next_cell(self, _checked(self, cell), direction)


def _next_cell(self: Rules, cell: int, direction: int) -> int | None:
    return self._board.next_cells[cell * self._board.directions + direction]


def ray(self: Rules, cell: int, direction: int) -> list[int]:
    """The cells beyond one in a straight line, nearest first, to the edge or round the torus."""
    cells = []
    ahead = toward(self, cell, direction)
    while ahead is not None and ahead != cell:
        cells.append(ahead)
        ahead = toward(self, ahead, direction)
    return cells


def distance(self: Rules, start: int | Set[int], end: int | Set[int]) -> int | None:
    """The fewest steps between touching cells from a cell or a set to another; None if no way."""
    frontier = _as_cells(self, start)
    goal = _as_cells(self, end)
    unreached = self._board.cells - frontier
    steps = 0
    while frontier and not frontier & goal:
        frontier = _touched(self, frontier) & unreached
        unreached -= frontier
        steps += 1
    return steps if frontier else None


def neighbors(self: Rules, cells: int | Set[int]) -> Cells:
    """The other cells that touch a cell, or any of several."""
    inner = _as_cells(self, cells)
    return _touched(self, inner) - inner


def _touched(self: Rules, cells: Cells) -> Cells:
    """Every cell that touches one of these, which may be another of them."""
    touched = NO_CELLS
    for cell in cells:
        touched |= self._board.touching[cell]
    return touched


# Groups and shapes.


def reach(self: Rules, start: int | Set[int], within: Set[int]) -> Cells:
    """The cells of `within` that are joined, inside it, to those of `start`."""
    frontier = _as_cells(self, start) & within
    unreached = _as_cells(self, within) - frontier
    while frontier:
        frontier = _touched(self, frontier) & unreached
        unreached -= frontier
    return _as_cells(self, within) - unreached


def group(self: Rules, cell: int) -> Cells:
    """The stone on a cell, with all of its colour that are joined to it."""
    return reach(self, cell, self._first if cell in self._first else self._second)


def groups(self: Rules, cells: Set[int]) -> list[Cells]:
    """The connected groups among these cells."""
    remaining = _as_cells(self, cells)
    found = []
    while remaining:
        joined = reach(self, min(remaining), remaining)
        found.append(joined)
        remaining -= joined
    return found


def liberties(self: Rules, cells: int | Set[int]) -> Cells:
    """The empty cells that touch a cell, or any of several."""
    return neighbors(self, cells) & empty(self)


def sides_touched(self: Rules, cells: Set[int]) -> int:
    """How many sides of the board have one of these cells. A corner is on two."""
    return sum(1 for along_side in self._board.sides if along_side & cells)


def joins_sides(self: Rules, cells: Set[int], color: int) -> bool:
    """Whether a chain of these cells joins the two sides that a colour owns."""
    sides = self._board.owned_sides
    assert sides, "no colour owns a side of this board: make it with owned=True"
    assert color in (0, 1), f"a colour is 0 or 1, not {color}"
    on_near_side = sides[2 * color] & cells
    on_far_side = sides[2 * color + 1] & cells
    if not (on_near_side and on_far_side):
        return False
    return bool(reach(self, on_near_side, cells) & on_far_side)


def _row_from(self: Rules, start: int, direction: int, within: Cells) -> Cells:
    """The unbroken row of cells of `within` that begins at a cell and goes in one direction."""
    row = NO_CELLS
    cell: int | None = start
    # On a torus, a row may come round to its own start.
    while cell is not None and cell in within and cell not in row:
        row |= {cell}
        cell = _next_cell(self, cell, direction)
    return row


def line(self: Rules, cell: int) -> Cells:
    """The longest straight row of one colour's stones through the stone on a cell."""
    assert self._board.directions, "this board has no straight lines"
    own = self._first if _checked(self, cell) in self._first else self._second
    half_turn = self._board.directions // 2
    longest = NO_CELLS
    for direction in range(half_turn):
        forwards = _row_from(self, cell, direction, own)
        backwards = _row_from(self, cell, direction + half_turn, own)
        if len(forwards | backwards) > len(longest):
            longest = forwards | backwards
    return longest


def enclosed(self: Rules, cells: Set[int]) -> Cells:
    """The other cells, empty or not, that these cut off from the rim of the board."""
    assert self._board.rim, "this board has no rim, so nothing can be cut off from it"
    others = self._board.cells - cells
    return others - reach(self, self._board.rim, others)


def has_ring(self: Rules, cells: Set[int]) -> bool:
    """Whether some of these cells surround a cell, whatever is on it, or a hole in the board."""
    own = _as_cells(self, cells)
    # Each link between two touching cells is counted from both of its ends.
    link_ends = 0
    for cell in own:
        around = self._board.touching[cell]
        if around <= own and cell not in self._board.rim:
            return True
        link_ends += len(around & own)
    if not self._board.are_hexagons:
        return bool(enclosed(self, own))
    return len(own) >= _SMALLEST_RING and _has_hole(self, own, links=link_ends // 2)


def _has_hole(self: Rules, cells: Cells, links: int) -> bool:
    """Whether some hexagons have a hole, by Euler's formula. A search from the rim is far slower.

    The formula is: cells - links + triangles = groups - holes. A link is a pair of touching cells,
    and a triangle is three cells that all touch.
    """
    triangles = 0
    for cell in cells:
        # Each triangle is counted once, from its first cell in reading order.
        if _next_cell(self, cell, _SOUTH_EAST) in cells:
            # A sum is quicker here than two branches, which the processor could not predict.
            triangles += int(_next_cell(self, cell, _EAST) in cells)
            triangles += int(_next_cell(self, cell, _SOUTH_WEST) in cells)
    groups_less_holes = len(cells) - links + triangles
    # There is at least one group, so the first test often saves counting them.
    return groups_less_holes < 1 or groups_less_holes < len(groups(self, cells))


def wraps(self: Rules, cells: Set[int], direction: str) -> bool:
    """On a torus, whether these cells hold a loop that runs `nw-se`, `ne-sw`, `n-s` or `e-w`.

    A group that wraps in two ways has a loop of every kind. `any` also takes in the loops that wind
    in none of those four ways.
    """
    assert self._board.windings, "only a torus can be wrapped"
    if direction == "any":
        return any(_winding_of(self, joined) != _NO_WINDING for joined in groups(self, cells))
    assert direction in LOOP_WINDINGS, f"a loop runs nw-se, ne-sw, n-s, e-w or any, not {direction}"
    return any(
        _winding_of(self, joined) in (LOOP_WINDINGS[direction], _SEVERAL_WINDINGS)
        for joined in groups(self, cells)
    )


def _winding_of(self: Rules, joined: Cells) -> int:
    """The winding that all of a group's loops round the torus have, if they have just one.

    A breadth-first search notes the winding of its path to each cell. Where a second path reaches
    a cell with another winding, the two paths make a loop whose winding is their difference.
    """
    board = self._board
    start = min(joined)
    winding_to = [0] * len(board.cells)
    queue = [start]
    seen = frozenset({start})
    found = _NO_WINDING
    for cell in queue:
        for index in range(_HEXAGON_DIRECTIONS * cell, _HEXAGON_DIRECTIONS * (cell + 1)):
            neighbor = cast(int, board.next_cells[index])
            winding = winding_to[cell] + board.windings[index]
            if neighbor in seen and winding != winding_to[neighbor]:
                of_loop = abs(winding - winding_to[neighbor])
                found = of_loop if found in (_NO_WINDING, of_loop) else _SEVERAL_WINDINGS
            elif neighbor in joined and neighbor not in seen:
                winding_to[neighbor] = winding
                seen |= {neighbor}
                queue.append(neighbor)
    return found


# Moves.


def _targets(self: MovingRules, cell: int) -> Cells:
    targets = frozenset(self.targets(cell))
    assert targets <= self._board.cells, "targets returns cells, and nothing else"
    assert cell not in targets, "targets lets a stone move to its own cell: offer a word instead"
    return targets


def _count_moves(self: MovingRules) -> int:
    return sum(len(_targets(self, cell)) for cell in stones(self, self._mover))


def can_move(self: MovingRules) -> bool:
    """Whether any of the mover's stones has a target."""
    return any(_targets(self, cell) for cell in stones(self, self._mover))


def _move(self: MovingRules, code: int) -> int:
    """Carry out the move with this code, and return the cell where it ends."""
    cells = self._board.in_order
    start, end = divmod(code - FIRST_MOVE, len(cells))
    self.move(cells[start], cells[end])
    return cells[end]


# Changes.


def place(self: Rules, cells: int | Set[int], color: int | None = None) -> None:
    """Put a stone on an empty cell, or on several: the mover's, unless a colour is given."""
    assert self._may_change, _UNCHANGING
    added = _as_cells(self, cells)
    own = self._mover if color is None else color
    assert added <= empty(self), "that cell has a stone: remove it first"
    assert own in (0, 1), f"a colour is 0 or 1, not {own}"
    if own == 0:
        self._first |= added
    else:
        self._second |= added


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
        self._winning = _as_cells(self, cells)
        self._result = color
        self._reason = reason


def draw(self: Rules) -> None:
    """End the game in a draw, unless it has ended."""
    if self._result == ONGOING:
        self._result = DRAWN
        self._reason = "draw"


# What Linkboard calls.


def advance(self: Any, task: int, step: Any) -> None:
    """Carry out one of the tasks. This is the only way into a game's compiled rules."""
    if self._has_moves and task == FIND_TARGETS:
        # The caller works on a copy of the position, so the answer may overwrite the legal steps.
        self._legal = _targets(self, step)
        return

    # 1. Change the stones.
    mover = self._mover
    to_judge = NO_CELLS
    is_step = task == PLAY or (self._has_moves and task == MOVE)
    self._keeps_turn = not is_step
    self._may_change = True
    if task == BEGIN:
        self.begin()
    elif task == PLAY:
        self.play(step)
        # This is empty if the step is a word.
        to_judge = frozenset({step}) & self._board.cells
    elif self._has_moves and task == MOVE:
        to_judge = frozenset({_move(self, step)})
    else:
        to_judge = self._first | self._second
    self._may_change = False

    # 2. See whether the game has ended.
    if self._result == ONGOING:
        _judge(self, to_judge, is_setup=task == SET_UP)

    # 3. Pass the turn. A step that ends the game always ends its turn too.
    step_has_ended_game = is_step and self._result != ONGOING
    passes_turn = step_has_ended_game or not self._keeps_turn
    self._mover = 1 - mover if passes_turn else mover

    # 4. List the next steps.
    self._legal = NO_CELLS
    moves = 0
    if self._result == ONGOING:
        self._legal = frozenset(self.legal())
    if self._has_moves and self._result == ONGOING:
        # Counting them all finds any mistake in `targets` now, while the step can be taken back.
        moves = _count_moves(self)
        assert moves + len(self._legal) <= MOST_STEPS, "a position has at most 2,000 legal steps"
    if self._result == ONGOING and not self._legal and not moves:
        self.stuck()
        assert self._result != ONGOING, "stuck must end the game, by calling win or draw"


def _judge(self: Rules, cells: Cells, *, is_setup: bool) -> None:
    """Call the game's `judge` for each of the cells.

    A setup has no last stone, so each stone is judged as if its owner had just placed it. A win
    found at one stone outranks a draw found at another, and both colours may turn out to have won.
    """
    result = ONGOING
    reason = "draw"
    winning = NO_CELLS
    for cell in sorted(cells):
        if is_setup:
            self._mover = 1 if cell in self._second else 0
            self._result = ONGOING
        returned = self.judge(cell)  # type: ignore[func-returns-value]
        assert not returned, "what judge returns means nothing: call self.win or self.draw"
        if self._result != ONGOING and result in (ONGOING, DRAWN):
            result = self._result
            reason = self._reason
            winning = self._winning
        elif self._result in (0, 1) and self._result != result:
            result = BOTH_WON
    self._result = result
    self._reason = reason
    self._winning = winning
