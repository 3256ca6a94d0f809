"""Moves in the columns of a spreadsheet or a Markdown table, rewritten as a typed list."""

import csv
import io
import re
from typing import NamedTuple

from linkboard.core.errors import BadRecord, quoted
from linkboard.game.game import Game
from linkboard.records.record import MAX_TURNS
from linkboard.records.titles import plain, starts_with_move

_DELIMITERS = "\t|;,"
_LONGEST_HEADER = 1000
_NUMBER = re.compile(r"#|n|no|nr|num|number|(?:turn|round|ply)s?|(?:move|turn) (?:#|no|number)")
_MOVE = re.compile(r"(?:move|step|cell|stone)s?")
_NOTE = re.compile(r"(?:note|comment|remark|annotation)s?")


class Header(NamedTuple):
    """The columns' names, and where their line starts in the text."""

    names: list[str]
    delimiter: str
    start: int

    @property
    def keys(self) -> list[str]:
        """The names in the form in which they are known."""
        return [name.lower().strip("*.: ") for name in self.names]


class _Row(NamedTuple):
    line: int
    cells: list[str]


def _cells(row: list[str], delimiter: str) -> list[str]:
    """Markdown closes each row in bars."""
    cells = [cell.strip() for cell in row]
    is_closed = delimiter == "|" and len(cells) > 2 and not cells[0] and not cells[-1]
    return cells[1:-1] if is_closed else cells


def header_in(title: str, game: Game) -> Header | None:
    """The title's last line of words, if it names two or more columns, one in a known way."""
    lines = [line for line in re.finditer(r".+", title) if any(map(str.isalpha, line[0]))]
    line = plain(lines[-1][0][:_LONGEST_HEADER]) if lines else ""
    delimiter = next((sign for sign in _DELIMITERS if sign in line), None)
    if delimiter is None:
        return None
    names = _cells(next(csv.reader([line], delimiter=delimiter)), delimiter)
    header = Header(names, delimiter, lines[-1].start())
    is_known = any(
        key in game.colors or any(kind.fullmatch(key) for kind in (_NUMBER, _MOVE, _NOTE))
        for key in header.keys
    )
    return header if is_known else None


def _rows(text: str, header: Header, first_line: int) -> list[_Row]:
    """A row with too many cells has unquoted delimiters in its last."""
    reader = csv.reader(io.StringIO(text), delimiter=header.delimiter, skipinitialspace=True)
    rows, line, last = [], first_line, len(header.names) - 1
    try:
        for row in reader:
            cells = _cells(row, header.delimiter)
            rest = header.delimiter.join(cells[last:]).strip(header.delimiter)
            if any(map(str.isalnum, "".join(cells))):
                rows.append(_Row(line, [*(cells + [""] * last)[:last], rest]))
            line = first_line + reader.line_num
            if len(rows) > MAX_TURNS:
                raise BadRecord(f"a list has at most {MAX_TURNS:,} moves")
    except csv.Error as error:
        raise BadRecord(f"line {line}: {error}") from None
    return rows


def _number_column(header: Header, rows: list[_Row]) -> int | None:
    """Beside a column for each player, "Move" heads the numbers. A saved index has no name."""
    for column, key in enumerate(header.keys):
        cells = [row.cells[column].rstrip(".") for row in rows]
        counts = cells == [str(number + 1) for number in range(len(cells))]
        if _NUMBER.fullmatch(key) and cells[0].isdigit():
            return column
        if counts and (not key or (_MOVE.fullmatch(key) and cells[1:])):
            return column
    return None


def _move_columns(header: Header, rows: list[_Row], game: Game, numbers: int | None) -> list[int]:
    keys = header.keys
    columns = [
        column
        for column, key in enumerate(keys)
        if column != numbers
        and not _NOTE.fullmatch(key)
        and (
            _MOVE.fullmatch(key)
            or key in game.colors
            or any(_is_moves(row.cells[column], game) for row in rows)
        )
    ]
    named = [keys[column] for column in columns]
    if not named:
        raise BadRecord("none of its columns holds moves")
    if named[2:] or (named[1:] and any(map(_MOVE.fullmatch, named))):
        names = ", ".join(quoted(header.names[column]) for column in columns[:9])
        raise BadRecord(f"the columns {names} all seem to hold moves. Keep only those played")
    if named[1:] and (named[0] == game.colors[1] or named[1] == game.colors[0]):
        raise BadRecord(f"{game.colors[0].title()} moves first, so its column must come first")
    return columns


def _is_moves(cell: str, game: Game) -> bool:
    """A note may start with a move, as in "e4 was better", but goes on in words."""
    first = re.split(r"[,;(){}#]", cell.lstrip("("), maxsplit=1)[0]
    return starts_with_move(cell, game) and all(
        starts_with_move(word, game) or not any(map(str.isalpha, word)) for word in first.split()
    )


def _note(row: _Row, column: int, header: Header, game: Game) -> str:
    cell, name = row.cells[column], header.names[column]
    is_a_note = _NOTE.fullmatch(header.keys[column])
    if is_a_note and _is_moves(cell, game):
        raise BadRecord(f"line {row.line}: {quoted(cell)} under {quoted(name)} may be a move")
    text = cell if is_a_note or not name else f"{name}: {cell}"
    return "{" + text.replace("}", ")") + "}" if cell else ""


def as_list(text: str, header: Header, game: Game, first_line: int) -> str:
    """The rows as a typed list, on the same lines. Other columns become comments."""
    rows = _rows(plain(text), header, first_line)
    if not rows:
        return text
    numbers = _number_column(header, rows)
    moves = _move_columns(header, rows, game, numbers)
    others = [column for column in range(len(header.names)) if column not in (numbers, *moves)]
    parts, line = [], first_line
    for row in rows:
        number = "" if numbers is None else row.cells[numbers].rstrip(".")
        turns = "\t".join(re.sub("#(.*)", r"{\1}", row.cells[column]) for column in moves)
        notes = "".join(_note(row, column, header, game) for column in others)
        parts += ["\n" * (row.line - line), f"{number}{'.' * number.isdigit()} {turns} {notes};"]
        line = row.line + parts[-1].count("\n")
    return "".join(parts)
