"""A game as plain data: its board, its outcome, and a position as pictures and messages see it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

from linkboard.core.marks import Mark


@dataclass(frozen=True)
class Board:
    """The cells by name, those that touch each, any numbers on them, and where each lies."""

    cells: tuple[str, ...]
    neighbours: Mapping[str, tuple[str, ...]]
    numbers: Mapping[str, int] = field(default_factory=dict)
    places: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """Each cell's column and row. For hexagons these are axial coordinates."""

    def __post_init__(self) -> None:
        # Games with one spec share a board, so nobody may change it.
        object.__setattr__(self, "neighbours", MappingProxyType(dict(self.neighbours)))
        object.__setattr__(self, "numbers", MappingProxyType(dict(self.numbers)))
        object.__setattr__(self, "places", MappingProxyType(dict(self.places)))

    def __reduce__(self) -> tuple[type["Board"], tuple[object, ...]]:
        # A read-only mapping cannot be pickled, so a pickle holds plain dicts.
        return Board, (self.cells, dict(self.neighbours), dict(self.numbers), dict(self.places))

    @property
    def neighbors(self) -> Mapping[str, tuple[str, ...]]:
        """`neighbours`, spelt to match `colors`."""
        return self.neighbours


@dataclass(frozen=True)
class Outcome:
    """How a game ended: the winning colour and the player who held it, or None for both."""

    winner: str | None
    player: int | None
    reason: str


@dataclass(frozen=True)
class View:
    """One position, with all that a picture or a message needs to know of it."""

    stones: Mapping[str, str]
    """The colour on each filled cell, in the order of play."""
    to_move: str | None = None
    phase: str = "over"
    legal: Sequence[str] = ()
    last: Sequence[str] = ()
    """The stones that still stand from the latest turn that placed any."""
    open_turn: Sequence[str] = ()
    """The steps of the latest turn, if it is unfinished."""
    outcome: Outcome | None = None
    overlays: Collection[str] = ()
    """The optional layers of the picture that are wanted."""
    last_turn: Sequence[str] = ()
    """The steps of the latest turn, finished or not."""
    winning: Sequence[str] = ()
    """The cells that decided the game, if its rules say which."""
    note: str = ""
    """What the rules have to say of the position."""
    marks: Sequence[Mark] = ()
    """What a designer's rules add to the picture."""

    @property
    def winner(self) -> str | None:
        """The winning colour, if there is one yet."""
        return self.outcome.winner if self.outcome else None

    def cells_of(self, color: str | None) -> list[str]:
        """Where one colour's stones are."""
        return [cell for cell, owner in self.stones.items() if owner == color]
