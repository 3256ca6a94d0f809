"""The classes that a designer's game extends."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, ClassVar

from linkboard.boards.geometry import Geometry
from linkboard.core.errors import BadRules
from linkboard.core.marks import Mark
from linkboard.rules import _helpers
from linkboard.rules._tables import Cells, Tables


class Rules:
    """A game. Extend this class, say which `board` it has, and replace what else differs.

    Unless they are replaced, players take turns to put one stone on an empty cell, and the game
    is drawn when the board is full. The class's docstring is its rules page.

    A cell is a whole number, and several are a set. A colour is 0 for the starter, or 1. An
    attribute that the rules assign to is part of the position, and the class gives its first value.
    """

    name: ClassVar[str]
    """The game's name in a spec. By default it comes from the class's, as in `misere_span`."""
    title: ClassVar[str]
    designer: ClassVar[str] = ""
    goal: ClassVar[str | tuple[str, str]] = ""
    """What must be done to win, to follow the words "Black must"; or one for each colour."""
    colors: ClassVar[tuple[str, str]] = ("black", "white")
    swap: ClassVar[bool] = False
    """Whether the pie rule is on by default."""
    words: ClassVar[tuple[str, ...]] = ()
    """The steps that are not cells, such as `pass`."""
    reasons: ClassVar[Mapping[str, str]] = MappingProxyType({})
    """How to say a reason, after "Black wins". By default, `ring` is "by ring"."""
    symmetric: ClassVar[bool] = True
    """Whether the game plays alike however its board is turned."""

    _has_moves: ClassVar[bool] = False

    # Constants, which are set once `board` has returned.
    _board: Tables
    _reasons: tuple[str, ...]
    """The strings that `win` accepts as a reason."""

    # The position, apart from what the game itself remembers.
    _first: Cells
    """The stones of colour 0."""
    _second: Cells
    """The stones of colour 1."""
    _legal: frozenset[Any]
    _winning: Cells
    """The cells that were given to `win`."""
    _mover: int
    _result: int
    _reason: str
    _keeps_turn: bool
    _may_change: bool
    """Whether `place` and `remove` are allowed, which they are only in `begin` and `play`."""

    # What a game replaces.

    def board(self) -> Geometry:
        """The board, for these options. This is never compiled, so any Python will do."""
        raise BadRules("the game needs a method board(self), such as: return rules.hexagon(5)")

    def begin(self) -> None:
        """Place any stones that stand on the board from the start."""

    def legal(self) -> Iterable[Any]:
        """The cells and words that the mover may play."""
        return _helpers.playable(self)

    def play(self, step: Any) -> None:
        """Carry out a legal step. The turn then passes, unless this calls `keep_turn`."""
        if step in self._board.cells:
            assert step in _helpers.empty(self), (
                "legal offers a cell with a stone: replace play too"
            )
            _helpers.place(self, step)

    def judge(self, cell: int) -> None:
        """Call `win` or `draw` if the mover's step on this cell has ended the game."""

    def stuck(self) -> None:
        """End the game, since the mover has no legal step."""
        _helpers.draw(self)

    def note(self) -> str:
        """A line to show beside the board, such as the score. This is never compiled."""
        return ""

    def marks(self) -> Iterable[Mark]:
        """What the picture must show besides the stones. This is never compiled."""
        return ()

    def why_illegal(self, step: Any) -> str | None:
        """Why the mover may not take this step, in the game's words. This is never compiled."""
        return None

    # What a game may ask.

    @property
    def mover(self) -> int:
        """The colour whose turn it is."""
        return self._mover

    @property
    def opponent(self) -> int:
        """The other colour."""
        return 1 - self._mover

    @property
    def cells(self) -> Cells:
        """Every cell."""
        return self._board.cells

    @property
    def rim(self) -> Cells:
        """The cells on a side of the board, or beside a hole in it."""
        return self._board.rim

    @property
    def corners(self) -> Cells:
        """The cells on two sides."""
        return self._board.corners

    @property
    def center(self) -> Cells:
        """The middle cell, or the few that are equally in the middle."""
        return self._board.center

    @property
    def directions(self) -> int:
        """How many directions lead from a cell: six on hexagons, and eight on squares."""
        return self._board.directions

    empty = property(_helpers.empty)
    playable = property(_helpers.playable)
    hidden = property(_helpers.hidden)
    stones = _helpers.stones
    owner = _helpers.owner
    cell = _helpers.cell
    side = _helpers.side
    number = _helpers.number
    numbered = _helpers.numbered
    toward = _helpers.toward
    ray = _helpers.ray
    distance = _helpers.distance
    neighbors = _helpers.neighbors
    reach = _helpers.reach
    group = _helpers.group
    groups = _helpers.groups
    liberties = _helpers.liberties
    sides_touched = _helpers.sides_touched
    joins_sides = _helpers.joins_sides
    line = _helpers.line
    enclosed = _helpers.enclosed
    has_ring = _helpers.has_ring
    wraps = _helpers.wraps

    # What a game may do.

    place = _helpers.place
    remove = _helpers.remove
    keep_turn = _helpers.keep_turn
    win = _helpers.win
    draw = _helpers.draw


class MovingRules(Rules):
    """A game in which a step can also move one of the mover's stones, and is then written `b1-b3`.

    It is a class of its own so that other games may use these names for whatever they like.
    """

    _has_moves = True

    def legal(self) -> Iterable[Any]:
        """The steps that are not moves. By default there are none."""
        return _helpers.NO_CELLS

    def targets(self, cell: int) -> Iterable[int]:
        """The cells to which the mover's stone on this cell may move."""
        raise NotImplementedError

    def move(self, start: int, end: int) -> None:
        """Carry out a legal move. By default it captures any stone that it lands on."""
        _helpers.remove(self, frozenset({start, end}))
        _helpers.place(self, end)

    can_move = _helpers.can_move
