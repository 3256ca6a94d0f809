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
_ROW = re.compile(rf"[\s|>]*+((?:[.·ox](?:\s++|$){OR_STOP}){{2,}}+)(.*)", re.IGNORECASE)
_TIP = re.compile(r"[\s|>]*+([.·ox])\s*+()", re.IGNORECASE)
_FEWEST_ROWS, _MOST_DIAGRAMS = 2, 1000


class _Row(NamedTuple):
    line: int
    marks: list[str]
    words: str


def _rows(text: str) -> Iterator[_Row]:
    """One mark alone is a row only as the tip of a triangle."""
    marks: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        match = _ROW.match(line) or (len(marks) == 2 and _TIP.fullmatch(line))
        marks = match[1].lower().split() if match else []
        yield _Row(number, marks, match[2] if match else line)


def _blocks(text: str) -> list[list[_Row]]:
    """Runs of rows. A blank line parts them, unless every row has one after it."""
    rows = list(_rows(text))
    if not any(one.marks and other.marks for one, other in itertools.pairwise(rows)):
        rows = [row for row in rows if row.marks or row.words.strip()]
    runs = (
        list(run) for drawn, run in itertools.groupby(rows, lambda row: bool(row.marks)) if drawn
    )
    return [run for run in runs if len(run) >= _FEWEST_ROWS]


def looks_like(text: str) -> bool:
    """Whether the text has a diagram."""
    return bool(_blocks(text))


def _board_like(block: list[_Row]) -> Game:
    """The game whose board has as many rows as the diagram, and as long a first and second."""
    size = len(block[0].marks)
    for name in catalog.NAMES:
        try:
            game = Game(f"{name}:size={size}")
        except BadSpec:
            continue
        rows = ruleset_of(game).notation.diagram_rows
        if len(rows) == len(block) and len(rows[1]) == len(block[1].marks):
            return game
    raise BadRecord(
        f"line {block[0].line}: no board has {len(block)} rows that start with {size} cells"
    )


def _board_for(block: list[_Row], spec: str | None) -> Game:
    """If the spec gives no size, and its usual board does not fit, the diagram gives it."""
    if spec is None:
        return _board_like(block)
    usual = Game(spec)
    if len(ruleset_of(usual).notation.diagram_rows) != len(block):
        listing, options = catalog.read_spec(spec)
        with contextlib.suppress(BadSpec):
            sized = {"size": str(len(block[0].marks)), **options}
            return Game(listing.ruleset_type.spec_with(sized))
    return usual


def _position(block: list[_Row], board: Game, mover: str | None) -> Game:
    rows, title = ruleset_of(board).notation.diagram_rows, ruleset_of(board).info.title
    if not rows:
        raise BadRecord(f"{title} cannot be read from a diagram")
    if len(rows) != len(block):
        raise BadRecord(f"line {block[0].line}: the board has {len(rows)} rows, not {len(block)}")
    stones: dict[str, list[str]] = {color: [] for color in board.colors}
    for cells, row in zip(rows, block, strict=True):
        if len(cells) != len(row.marks):
            raise BadRecord(
                f"line {row.line}: this row has {len(cells)} cells, not {len(row.marks)}"
            )
        for cell, mark in zip(cells, row.marks, strict=True):
            if mark in _COLORS:
                stones[_COLORS[mark]].append(cell)
    try:
        return Game(
            board.spec, setup=stones, to_move=mover or min(stones, key=lambda c: len(stones[c]))
        )
    except BadSpec as refusal:
        raise BadRecord(f"line {block[0].line}: {refusal}") from None


def _record_of(block: list[_Row], words: str, spec: str | None) -> Record:
    said = re.search(r"\b(white|black|o|x) to (?:move|play)", words.lower())
    mover = _COLORS.get(said[1], said[1]) if said else None
    record = Record(_position(block, _board_for(block, spec), mover))
    record.root.comment = " ".join(words.split())
    return record


def read(text: str, request: Request) -> Iterator[Pending]:
    """A record for each diagram. The colour with fewer stones moves, unless the text says."""
    blocks = _blocks(text)
    if len(blocks) > _MOST_DIAGRAMS:
        raise BadRecord(f"a file has at most {_MOST_DIAGRAMS:,} diagrams")
    for row in _rows(text):
        if is_mostly_moves(row.words):
            raise BadRecord(
                f"line {row.line}: a diagram cannot have moves; a .lbr file can hold both"
            )
    for block in blocks:
        words = " ".join(row.words for row in (block if blocks[1:] else _rows(text)))
        yield functools.partial(_record_of, block, words, request.spec)
