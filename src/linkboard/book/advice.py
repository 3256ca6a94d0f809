"""What a book says of a position: each step's score by minimax, and an interval for that score.

Minimax ends in single searches, which may be wrong. The book knows how wrong, since it has gone on
beyond thousands of them. An interval is as wide as it takes to cover 95% of those corrections.
"""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linkboard.book.graph import Book, Entry, Move, Turning, steps_of, turned
from linkboard.game.game import Game, setup_of

_COVERAGE = 0.95
# A correction counts once the book's best line runs this many searches beyond the position.
_STEPS_TO_CORRECT = 2
# With fewer corrections than this, the book cannot tell its error, and owns up to a large one.
_FEWEST_CORRECTIONS = 20
_UNKNOWN_ERROR = 0.4
# In a long game a few more steps reveal little, and a fault that all searches share goes unseen.
# Hex's corrections are under 3 points, yet fresh games have differed from its book by 10.
_LEAST_ERROR = 0.12


def angle_of(score: float) -> float:
    """A score on a scale where a search errs about equally everywhere. Near 50% it moves alike."""
    return math.asin(math.sqrt(score))


def seen_by(player: int, score: float) -> float:
    """Turn player 0's score into this player's, or this player's into player 0's."""
    return 1.0 - score if player else score


@dataclass(frozen=True)
class BookMove:
    """A step, and its maker's expected score with the colours fixed.

    `line` is the book's best play from the step on. `positions` counts those that were searched
    after it. With none, the score is from the search of the position before the step.
    In a symmetric position, a step may be the mirror `image_of` an earlier one.
    """

    step: str
    value: float
    low: float
    high: float
    proven: bool
    positions: int
    line: list[str]
    image_of: str | None = None


@dataclass(frozen=True)
class _Verdict:
    """Player 0's score by minimax. `depth` counts the searched positions on the best line."""

    score: float
    proven: bool = False
    depth: int = 0


class Advice:
    """The minimax of a book as it stands. A book that has grown needs a new one."""

    def __init__(self, book: Book) -> None:
        self.book = book
        entries = book.entries
        self._verdicts: dict[int, _Verdict] = {}
        self._moves_of = functools.cache(self._ranked_moves)
        deepest_first = sorted(range(len(entries)), key=lambda number: -len(entries[number].steps))
        for number in deepest_first:
            self._verdicts[number] = self._minimax(entries[number])

    def _verdict_on(self, move: Move) -> _Verdict:
        if move.leads_to is None:
            return _Verdict(move.guess, proven=move.guess in (0, 1))
        return self._verdicts[move.leads_to]

    def score_of(self, move: Move) -> float:
        """Player 0's score after a move."""
        return move.guess if move.leads_to is None else self._verdicts[move.leads_to].score

    def is_proven(self, number: int) -> bool:
        """Whether an entry's score is exact."""
        return self._verdicts[number].proven

    def best_move(self, entry: Entry) -> Move:
        """The best move of an entry that has any."""
        return (min if entry.player else max)(entry.moves, key=self.score_of)

    def _minimax(self, entry: Entry) -> _Verdict:
        if entry.proven:
            return _Verdict(entry.score, proven=True, depth=1)
        best = self._verdict_on(self.best_move(entry))
        # One winning step proves a win. But if all the book's steps lose, another may not.
        is_win = best.proven and seen_by(entry.player, best.score) == 1
        return _Verdict(best.score, is_win, best.depth + 1)

    @functools.cached_property
    def error(self) -> float:
        """How far an interval reaches to each side of a score, on the scale of `angle_of`."""
        corrections = [
            abs(angle_of(self._verdicts[number].score) - angle_of(entry.score))
            for number, entry in enumerate(self.book.entries)
            if self._verdicts[number].depth > _STEPS_TO_CORRECT
        ]
        if len(corrections) < _FEWEST_CORRECTIONS:
            return _UNKNOWN_ERROR
        return max(float(np.quantile(corrections, _COVERAGE)), _LEAST_ERROR)

    def _interval(self, value: float) -> tuple[float, float]:
        low = max(angle_of(value) - self.error, 0.0)
        high = min(angle_of(value) + self.error, math.pi / 2)
        return math.sin(low) ** 2, math.sin(high) ** 2

    def _positions_from(self, first: int | None) -> int:
        found = set()
        waiting = [first]
        while waiting:
            number = waiting.pop()
            if number is not None and number not in found:
                found.add(number)
                waiting += [move.leads_to for move in self.book.entries[number].moves]
        return len(found)

    def _best_line(self, steps: tuple[str, ...]) -> Iterator[str]:
        """The best steps after these, for as long as the book has any."""
        while place := next(self.book.places_of(steps), None):
            entry = self.book.entries[place.number]
            if not entry.moves:
                return
            (step,) = turned([self.best_move(entry).step], _undoing(place.turning))
            yield step
            steps = (*steps, step)

    def _book_move(self, entry: Entry, move: Move) -> BookMove:
        verdict = self._verdict_on(move)
        value = seen_by(entry.player, verdict.score)
        low, high = (value, value) if verdict.proven else self._interval(value)
        line = [move.step, *self._best_line((*entry.steps, move.step))]
        positions = self._positions_from(move.leads_to)
        return BookMove(move.step, value, low, high, verdict.proven, positions, line)

    def _ranked_moves(self, number: int) -> list[BookMove]:
        entry = self.book.entries[number]
        moves = [self._book_move(entry, move) for move in entry.moves]
        return sorted(moves, key=lambda move: -move.value)

    def moves_in(self, game: Game) -> list[BookMove]:
        """The book's steps in a game's position, from the best. Out of the book there are none."""
        places = list(self.book.places_of(steps_of(game)))
        if not places or setup_of(game):
            return []
        undoings = [_undoing(place.turning) for place in places]
        order = {step: number for number, step in enumerate(game.legal_moves())}
        found: dict[str, BookMove] = {}
        for move in self._moves_of(places[0].number):
            lines = (list(turned(move.line, undoing)) for undoing in undoings)
            first, *images = sorted(lines, key=lambda line: order.get(line[0], 0))
            found.setdefault(first[0], replace(move, step=first[0], line=first))
            for line in images:
                found.setdefault(line[0], replace(move, step=line[0], line=line, image_of=first[0]))
        return list(found.values())


def _undoing(turning: Turning) -> Turning:
    return {image: step for step, image in turning.items()}
