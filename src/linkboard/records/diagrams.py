"""Text diagrams, a row of `.`, `o` and `x` to each line, as setup positions."""

import contextlib
import functools
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from linkboard import catalog
from linkboard.core.errors import BadRecord, BadSpec
from linkboard.game.game import Game, ruleset_of
from linkboard.records.patterns import OR_STOP
from linkboard.records.record import Pending, Record
from linkboard.records.request import Request
from linkboard.records.titles import is_mostly_moves

_COLORS = {"o": "white", "x": "black"}
# A row may be quoted, as in an email, and may have words after it.
_ROW = re.compile(
    rf"[\s|>]*+(?P<marks>(?:[.·ox](?:\s++|$){OR_STOP}){{2,}}+)(?P<words>.*)", re.IGNORECASE
)
_TIP = re.compile(r"[\s|>]*+(?P<marks>[.·ox])\s*+(?P<words>)", re.IGNORECASE)
_TO_MOVE = re.compile(r"\b(white|black|o|x) to (?:move|play)")
_FEWEST_ROWS = 2
_MOST_DIAGRAMS = 1000


class _Row(NamedTuple):
    """A line of the text. If it is no part of a diagram, it has no marks and is all words."""

    line: int
    marks: list[str]
    words: str


def _rows(text: str) -> Iterator[_Row]:
    """Every line. One mark alone counts only under a row of two, as the tip of a triangle."""
    marks_above = 0
    for number, line in enumerate(text.split("\n"), 1):
        match = _ROW.match(line)
        if match is None and marks_above == 2:
            match = _TIP.fullmatch(line)
        if match:
            row = _Row(number, match["marks"].lower().split(), match["words"])
        else:
            row = _Row(number, [], line)
        marks_above = len(row.marks)
        yield row


def _diagrams_in(text: str) -> list[list[_Row]]:
    """The rows of each diagram. A blank line parts two diagrams, unless all rows are so spaced."""
    rows = list(_rows(text))
    is_double_spaced = not any(one.marks and other.marks for one, other in itertools.pairwise(rows))
    if is_double_spaced:
        rows = [row for row in rows if row.marks or row.words.strip()]
    groups = itertools.groupby(rows, lambda row: bool(row.marks))
    runs = (list(run) for has_marks, run in groups if has_marks)
    return [run for run in runs if len(run) >= _FEWEST_ROWS]


def looks_like(text: str) -> bool:
    """Whether the text has a diagram."""
    return bool(_diagrams_in(text))


def _board_like(diagram: list[_Row]) -> Game:
    """The first shipped game whose board fits the diagram's height and its first two rows."""
    size = len(diagram[0].marks)
    for name in catalog.NAMES:
        try:
            game = Game(f"{name}:size={size}")
        except BadSpec:
            continue
        rows = ruleset_of(game).notation.diagram_rows
        if len(rows) == len(diagram) and len(rows[1]) == len(diagram[1].marks):
            return game
    raise BadRecord(
        f"line {diagram[0].line}: no board has {len(diagram)} rows that start with {size} cells"
    )


def _board_for(diagram: list[_Row], spec: str | None) -> Game:
    """The empty board. If the spec gives no size and its usual one does not fit, try the row's."""
    if spec is None:
        return _board_like(diagram)
    usual = Game(spec)
    if len(ruleset_of(usual).notation.diagram_rows) != len(diagram):
        listing, options = catalog.read_spec(spec)
        with contextlib.suppress(BadSpec):
            sized = {"size": str(len(diagram[0].marks)), **options}
            return Game(listing.ruleset_type.spec_with(sized))
    return usual


def _position(diagram: list[_Row], board: Game, mover: str | None) -> Game:
    ruleset = ruleset_of(board)
    rows = ruleset.notation.diagram_rows
    first_line = diagram[0].line
    if not rows:
        raise BadRecord(f"{ruleset.info.title} cannot be read from a diagram")
    if len(rows) != len(diagram):
        raise BadRecord(f"line {first_line}: the board has {len(rows)} rows, not {len(diagram)}")
    stones: dict[str, list[str]] = {color: [] for color in board.colors}
    for cells, row in zip(rows, diagram, strict=True):
        if len(cells) != len(row.marks):
            raise BadRecord(
                f"line {row.line}: this row has {len(cells)} cells, not {len(row.marks)}"
            )
        for cell, mark in zip(cells, row.marks, strict=True):
            if mark in _COLORS:
                stones[_COLORS[mark]].append(cell)
    if mover is None:
        mover = min(stones, key=lambda color: len(stones[color]))
    try:
        return Game(board.spec, setup=stones, to_move=mover)
    except BadSpec as refusal:
        raise BadRecord(f"line {first_line}: {refusal}") from None


def _record_of(diagram: list[_Row], words: str, spec: str | None) -> Record:
    stated = _TO_MOVE.search(words.lower())
    mover = _COLORS.get(stated[1], stated[1]) if stated else None
    record = Record(_position(diagram, _board_for(diagram, spec), mover))
    record.root.comment = " ".join(words.split())
    return record


def read(text: str, request: Request) -> Iterator[Pending]:
    """A record for each diagram. The colour with fewer stones moves, unless the text says who."""
    diagrams = _diagrams_in(text)
    if len(diagrams) > _MOST_DIAGRAMS:
        raise BadRecord(f"a file has at most {_MOST_DIAGRAMS:,} diagrams")
    for row in _rows(text):
        if is_mostly_moves(row.words):
            raise BadRecord(
                f"line {row.line}: a diagram cannot have moves; a .lbr file can hold both"
            )
    for diagram in diagrams:
        # One diagram has all the file's words. Among several, each has those beside its own rows.
        rows = diagram if len(diagrams) > 1 else _rows(text)
        words = " ".join(row.words for row in rows)
        yield functools.partial(_record_of, diagram, words, request.spec)
