"""The positions of a book, and the steps between them.

A book plays with the colours fixed, so it has no swap, and its scores are player 0's. It holds a
position once, however the board is turned, and in whatever order the same steps were made.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from linkboard.core.errors import IllegalMove
from linkboard.game.game import Game, ruleset_of
from linkboard.game.navigation import game_after

Steps: TypeAlias = tuple[str, ...]
Turning: TypeAlias = dict[str, str]
"""One symmetry of the board: the step that each step becomes. Words are left out, and stay."""


@dataclass
class Move:
    """A step from a position. Until the position after it is searched, there is only a `guess`.

    A guess of exactly 0 or 1 is proven.
    """

    step: str
    guess: float
    leads_to: int | None = None
    """The number of the entry for the position after it."""


@dataclass
class Entry:
    """A position, and what its own search found."""

    steps: Steps
    player: int
    score: float
    proven: bool
    moves: list[Move] = field(default_factory=list)


class Place(NamedTuple):
    """An entry's number, and a turning that takes some position to that entry's."""

    number: int
    turning: Turning


def turned(steps: Sequence[str], turning: Turning) -> Steps:
    """The same steps, on the board as a symmetry turns it."""
    return tuple(turning.get(step, step) for step in steps)


def steps_of(game: Game) -> Steps:
    """A game's steps as a book has them, with no swap."""
    return tuple(step for step in game.steps if step != "swap")


def without_pie(game: Game) -> Game:
    """The start of the same game, with the colours fixed."""
    ruleset = ruleset_of(game)
    return Game(ruleset.spec_with({**ruleset.options, "swap": "off"}))


class Book:
    """One game's book. Each search had `nodes`, and `seconds` is the time that all of them took."""

    def __init__(
        self,
        start: Game,
        engine: str,
        nodes: int,
        seconds: float = 0.0,
        entries: Sequence[Entry] = (),
    ) -> None:
        self.start = start
        self.engine = engine
        """Which engine searched, and with which weights."""
        self.nodes = nodes
        self.seconds = seconds
        self.entries: list[Entry] = []
        # Two orders of the same steps sort alike, so only a few entries need to be played out.
        self._by_sorted_steps: defaultdict[Steps, list[int]] = defaultdict(list)
        for entry in entries:
            self._append(entry)

    def _append(self, entry: Entry) -> None:
        self._by_sorted_steps[tuple(sorted(entry.steps))].append(len(self.entries))
        self.entries.append(entry)

    @functools.cached_property
    def turnings(self) -> list[Turning]:
        """The game's symmetries. The first does nothing."""
        ruleset = ruleset_of(self.start)
        notation = ruleset.notation
        images = ruleset.symmetry.trusted_symmetries
        steps = notation.cell_codes()
        return [{}, *({step: notation.turned(image, step) for step in steps} for image in images)]

    def are_alike(self, steps: Steps, other_steps: Steps) -> bool:
        """Whether two lines reach one position, with the board as it stands."""
        if steps == other_steps:
            return True
        try:
            return game_after(self.start, steps).key == game_after(self.start, other_steps).key
        except IllegalMove:
            return False

    def _with_same_steps(self, steps: Steps) -> list[int]:
        return self._by_sorted_steps.get(tuple(sorted(steps)), [])

    def places_of(self, steps: Sequence[str]) -> Iterator[Place]:
        """Where the book has the position after these steps. A symmetric one has several ways."""
        for turning in self.turnings:
            image = turned(steps, turning)
            for number in self._with_same_steps(image):
                if self.are_alike(image, self.entries[number].steps):
                    yield Place(number, turning)

    def number_of(self, steps: Sequence[str]) -> int | None:
        """The number of the entry for the position after these steps, if there is one."""
        return next((place.number for place in self.places_of(steps)), None)

    def add(self, entry: Entry) -> None:
        """Add a position, and link it with all that lie one step before or after it."""
        if self.number_of(entry.steps) is not None:
            return
        number = len(self.entries)
        self._append(entry)
        for move in entry.moves:
            move.leads_to = self.number_of((*entry.steps, move.step))
        for parent, step in self._ways_to(entry.steps):
            listed = next((move for move in parent.moves if move.step == step), None)
            if listed:
                listed.leads_to = number
            elif all(move.leads_to != number for move in parent.moves):
                parent.moves.append(Move(step, entry.score, number))

    def _ways_to(self, steps: Steps) -> Iterator[tuple[Entry, str]]:
        """Each entry, and step from it, that reaches this position or an image of it."""
        for turning in self.turnings:
            image = turned(steps, turning)
            for index, last_step in enumerate(image):
                for number in self._with_same_steps(image[:index] + image[index + 1 :]):
                    parent = self.entries[number]
                    if self.are_alike((*parent.steps, last_step), image):
                        yield parent, last_step
