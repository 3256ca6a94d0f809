"""Growing an opening book best first, by Thomas Lincke's drop-out expansion.

Every first step is searched. After that the next search is always at the end of the cheapest line.
Each step of a line costs a little, and more for whatever it gives away against the best step. So
the best lines grow deep, and their near rivals less so.
"""

import heapq
import itertools
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from linkboard.book.advice import Advice, angle_of, seen_by
from linkboard.book.file import FILE_NAME, MOST_POSITIONS, read_book, save_book, shipped_path
from linkboard.book.graph import Book, Entry, Move, Steps, steps_of, turned, without_pie
from linkboard.engine.engine import Engine
from linkboard.engine.players import engine_name
from linkboard.game.game import Game, ruleset_of
from linkboard.game.navigation import game_after
from linkboard.learning.weights import Weights
from linkboard.runs.journal import RunFolder
from linkboard.runs.options import RunOptions
from linkboard.runs.workers import worker_pool
from linkboard.search.budget import Budget

# A step costs 1, and more for what it gives away. That is measured against the book's own error,
# since a step that is behind by less may yet be the best.
_COST_OF_A_DROP_BY_THE_ERROR = 3
# These two are for each unit of `angle_of`, which near an even game is the whole score. Where a
# game is all but decided the loser's steps are alike, and without a cost they would fill the book.
_COST_OF_AN_UNEVEN_OFFER = 20
_COST_OF_A_LEAD_SQUARED = 12
_EVEN = math.pi / 4

# The cheapest lines are searched in rounds, of a few for each worker or this share of the book.
_SEARCHES_A_WORKER = 4
_ROUND_SHARE = 0.01
# A large book takes seconds to write, so it is written only after this many times as long.
_WORK_FOR_A_SAVE = 30
_DIGITS = 4


@dataclass(frozen=True)
class Growth:
    """How to grow a book. It grows only beyond the steps that the `game` has had."""

    game: Game
    nodes: int
    weights: Weights | None
    seconds: float
    """How long the folder is to have had, earlier runs included."""


@dataclass(frozen=True)
class _Search:
    game: Game
    nodes: int
    weights: Weights | None


def _searched(search: _Search) -> Entry:
    game = search.game
    steps = tuple(game.steps)
    if game.outcome:
        score = {0: 1.0, 1: 0.0, None: 0.5}[game.outcome.player]
        return Entry(steps, player=0, score=score, proven=True)
    engine = Engine(ruleset_of(game), weights=search.weights, finishes_lines=False)
    found = engine.think(game, Budget(nodes=search.nodes))
    player = game.player_to_move or 0
    # A step that was little searched may only seem better than the one that the search chose.
    moves = [
        Move(line.steps[0], _stored(player, min(line.value, found.value), line.proven))
        for line in found.lines
    ]
    return Entry(steps, player, _stored(player, found.value, found.proven), found.proven, moves)


def _stored(player: int, value: float, is_proven: bool) -> float:
    """A mover's score as player 0's. Rounding must not make an estimate look certain."""
    least = 0.0 if is_proven else 10.0**-_DIGITS
    return round(seen_by(player, min(max(value, least), 1.0 - least)), _DIGITS)


def _required_lines(book: Book, trunk: Steps) -> Iterator[Steps]:
    """The lines that are searched whatever their scores: the trunk, or else every first step."""
    for length in range(len(trunk) + 1):
        yield trunk[:length]
    if not trunk:
        is_offer = ruleset_of(book.start).is_offer
        yield from ((step,) for step in book.start.legal_moves() if is_offer(step))


def _cheapest_lines(book: Book, trunk: Steps, has_pie: bool) -> Iterator[Steps]:
    """The lines beyond the trunk that leave the book, from the cheapest, by Dijkstra's method."""
    advice = Advice(book)
    first = book.number_of(trunk)
    assert first is not None
    ties = itertools.count()
    waiting: list[tuple[float, int, int | Steps]] = [(0.0, next(ties), first)]
    reached = set()
    while waiting:
        cost, _, end = heapq.heappop(waiting)
        if not isinstance(end, int):
            yield end
            continue
        entry = book.entries[end]
        is_offering = has_pie and not entry.steps
        # One winning first step proves the start, but says nothing of the other first steps.
        if end in reached or (advice.is_proven(end) and entry.steps):
            continue
        reached.add(end)
        best = angle_of(advice.score_of(advice.best_move(entry)))
        for move in entry.moves:
            angle = angle_of(advice.score_of(move))
            lead = abs(angle - _EVEN)
            if is_offering:
                further = cost + _COST_OF_AN_UNEVEN_OFFER * lead
            else:
                drop = _COST_OF_A_DROP_BY_THE_ERROR * abs(angle - best) / advice.error
                further = cost + 1 + drop + _COST_OF_A_LEAD_SQUARED * lead**2
            if move.leads_to is None:
                heapq.heappush(waiting, (further, next(ties), (*entry.steps, move.step)))
            else:
                heapq.heappush(waiting, (further, next(ties), move.leads_to))


def _new_lines(book: Book, lines: Iterator[Steps], count: int) -> list[Steps]:
    """The first of these lines that the book lacks, with one from each set of mirror images."""
    found: dict[Steps, Steps] = {}
    for line in lines:
        if book.number_of(line) is None:
            found.setdefault(min(turned(line, turning) for turning in book.turnings), line)
        if len(found) == count:
            break
    return list(found.values())


def _next_round(book: Book, game: Game, count: int) -> list[Steps]:
    trunk = steps_of(game)
    has_pie = ruleset_of(game).options["swap"] == "on"
    count = min(count, MOST_POSITIONS - len(book.entries))
    if count <= 0:
        return []
    required = _new_lines(book, _required_lines(book, trunk), count)
    return required or _new_lines(book, _cheapest_lines(book, trunk, has_pie), count)


def _first_book(growth: Growth, folder: Path, engine: str) -> Book:
    """The folder's book. A new folder starts from the shipped one, if that was searched alike."""
    if (folder / FILE_NAME).exists():
        book = read_book(folder, growth.game)
        if engine not in book.engine:
            book.engine += f"; {engine}"
        return book
    if path := shipped_path(growth.game):
        shipped = read_book(path, growth.game)
        if (shipped.engine, shipped.nodes) == (engine, growth.nodes):
            shipped.seconds = 0.0
            return shipped
    return Book(without_pie(growth.game), engine, growth.nodes)


def grow(growth: Growth, options: RunOptions, listener: Callable[[Book], None]) -> Book:
    """Grow the book in the options' folder, until the time is up or nothing is left to search."""
    assert options.folder
    start = without_pie(growth.game)
    engine = engine_name(ruleset_of(start), growth.weights)
    settings = {"kind": "book", "game": start.spec, "nodes": growth.nodes}
    path = options.folder / FILE_NAME
    with (
        RunFolder(options.folder, settings, results=FILE_NAME),
        worker_pool(options.workers, options.scheduler) as pool,
    ):
        book = _first_book(growth, options.folder, engine)
        clock_zero = time.monotonic() - book.seconds
        next_save = 0.0
        try:
            while book.seconds < growth.seconds:
                count = max(_SEARCHES_A_WORKER * pool.size, int(_ROUND_SHARE * len(book.entries)))
                lines = _next_round(book, growth.game, count)
                if not lines:
                    break
                searches = (
                    _Search(game_after(start, line), growth.nodes, growth.weights) for line in lines
                )
                for entry in pool.map(_searched, searches):
                    book.add(entry)
                    book.seconds = time.monotonic() - clock_zero
                    listener(book)
                    if book.seconds >= growth.seconds:
                        break
                    if time.monotonic() >= next_save:
                        next_save = _save(book, path)
        finally:
            _save(book, path)
    return book


def _save(book: Book, path: Path) -> float:
    """Write the book, and return the time at which to write it again."""
    began = time.monotonic()
    save_book(book, path)
    return began + _WORK_FOR_A_SAVE * (time.monotonic() - began)
