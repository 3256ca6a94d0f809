"""A file of openings: a line of moves for each, or records whose every line is one."""

import os
from collections.abc import Iterator

from linkboard.core.errors import BadRecord
from linkboard.game.game import Game, setup_of, status_of
from linkboard.game.navigation import game_after
from linkboard.records import game_lists, move_lists
from linkboard.records.files import format_of, games_in, text_of
from linkboard.records.record import Record
from linkboard.records.request import Contradiction, Request

MAX_OPENINGS, MAX_STEPS = 100_000, 1_000_000
_Found = Iterator[tuple[str, list[str]]]
"""Each opening's place in the file, and its steps."""


def _lines_of(record: Record) -> Iterator[list[str]]:
    """The steps to the end of the main line, and then of each variation."""
    steps, waiting = list[str](), [(record.root, 0)]
    while waiting:
        turn, before = waiting.pop()
        steps[before:] = turn.steps
        waiting += [(child, len(steps)) for child in reversed(turn.children)]
        if not turn.children:
            yield steps.copy()


def _start_of(game: Game) -> tuple[object, ...]:
    setup = setup_of(game)
    return (set(setup.stones), setup.to_move) if setup else ()


def _in_records(text: str, start: Game) -> _Found:
    for number, game in enumerate(games_in(text, Request(start.spec, needs_every_move=True)), 1):
        try:
            record = game()
        except Contradiction as other:
            raise BadRecord(
                f"game {number} is {other.stated.rstrip(':')}, and the match is {start.spec}"
            ) from None
        if record.start.spec != start.spec:
            raise BadRecord(f"game {number} is {record.start.spec}, and the match is {start.spec}")
        if _start_of(record.start) != _start_of(start):
            raise BadRecord(f"game {number} does not start from the same setup as the match")
        yield from ((f"game {number}", steps) for steps in _lines_of(record))


def _in_list(text: str, start: Game) -> _Found:
    for number, line in enumerate(text.split("\n"), 1):
        if game := move_lists.read_line(line, start, number):
            yield f"line {number}", game.steps


def read_openings(path: str | os.PathLike[str], start: Game) -> list[list[str]]:
    """Each opening's steps from the start, which has none of its own."""
    openings, total = list[list[str]](), 0
    with text_of(path) as text:
        is_a_line_each = format_of(text) == "list" and not game_lists.is_divided(text, start)
        for place, steps in (_in_list if is_a_line_each else _in_records)(text, start):
            openings.append(steps)
            total += len(steps)
            if len(openings) > MAX_OPENINGS or total > MAX_STEPS:
                raise BadRecord(
                    f"a file has at most {MAX_OPENINGS:,} openings, of {MAX_STEPS:,} steps in all"
                )
            if (game := game_after(start, steps)).outcome:
                raise BadRecord(f"{place} is no opening, since the game is over. {status_of(game)}")
        if not openings:
            raise BadRecord("it has no openings")
    return openings
