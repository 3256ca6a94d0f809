"""A file of openings for a match.

Either each line of text is an opening, or the file holds records, and then each main line and each
variation is an opening.
"""

import os
from collections.abc import Iterator
from typing import NamedTuple

from linkboard.core.errors import BadRecord
from linkboard.game.game import Game, setup_of, status_of
from linkboard.game.navigation import game_after
from linkboard.records import typed
from linkboard.records.files import format_of, games_in, text_of
from linkboard.records.record import Record
from linkboard.records.request import Contradiction, Request

MAX_OPENINGS = 100_000
MAX_STEPS = 1_000_000


class _Opening(NamedTuple):
    """`place` says where the file has the opening, as in `line 3` or `game 2`."""

    place: str
    steps: list[str]


def _lines_of(record: Record) -> Iterator[list[str]]:
    """The steps to the end of the main line, and then to the end of each variation."""
    steps: list[str] = []
    waiting = [(record.root, 0)]
    while waiting:
        turn, steps_before = waiting.pop()
        steps[steps_before:] = turn.steps
        waiting += [(child, len(steps)) for child in reversed(turn.children)]
        if not turn.children:
            yield steps.copy()


def _have_same_setup(one: Game, other: Game) -> bool:
    first = setup_of(one)
    second = setup_of(other)
    if first is None or second is None:
        return first is second
    return set(first.stones) == set(second.stones) and first.to_move == second.to_move


def _in_records(text: str, start: Game) -> Iterator[_Opening]:
    for number, game in enumerate(games_in(text, Request(start.spec, needs_every_move=True)), 1):
        try:
            record = game()
        except Contradiction as other:
            raise BadRecord(
                f"game {number} is {other.stated.rstrip(':')}, and the match is {start.spec}"
            ) from None
        if record.start.spec != start.spec:
            raise BadRecord(f"game {number} is {record.start.spec}, and the match is {start.spec}")
        if not _have_same_setup(record.start, start):
            raise BadRecord(f"game {number} does not start from the same setup as the match")
        for steps in _lines_of(record):
            yield _Opening(f"game {number}", steps)


def _in_lines(text: str, start: Game) -> Iterator[_Opening]:
    for number, line in enumerate(text.split("\n"), 1):
        if game := typed.read_line(line, start, number):
            yield _Opening(f"line {number}", game.steps)


def _openings_in(text: str, start: Game) -> Iterator[_Opening]:
    if format_of(text) == "list" and not typed.has_headings_or_columns(text, start):
        return _in_lines(text, start)
    return _in_records(text, start)


def read_openings(path: str | os.PathLike[str], start: Game) -> list[list[str]]:
    """The steps of each opening in a file. `start` must be a game with no steps played."""
    openings: list[list[str]] = []
    step_count = 0
    with text_of(path) as text:
        for place, steps in _openings_in(text, start):
            openings.append(steps)
            step_count += len(steps)
            if len(openings) > MAX_OPENINGS or step_count > MAX_STEPS:
                raise BadRecord(
                    f"a file has at most {MAX_OPENINGS:,} openings, of {MAX_STEPS:,} steps in all"
                )
            game = game_after(start, steps)
            if game.outcome:
                raise BadRecord(f"{place} is no opening, since the game is over. {status_of(game)}")
        if not openings:
            raise BadRecord("it has no openings")
    return openings
