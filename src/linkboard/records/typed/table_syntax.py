"""Splitting a spreadsheet or a Markdown table into a header and rows."""

import csv
import io
import re
from typing import NamedTuple

from linkboard.core.errors import BadRecord, quoted
from linkboard.game.game import Game
from linkboard.records.record import MAX_TURNS
from linkboard.records.titles import SPREADSHEET_ERROR, plain
from linkboard.records.typed.movers import column_labels

_DELIMITERS = "\t|;,"
"""If a header has several of these, the earliest here is its delimiter."""
_LONGEST_HEADER = 1000
_DECIMAL = re.compile(r"[0-9]{1,8}(?:\.[0-9]{1,20})?(?:[eE]\+0?[0-9])?")

# The names that each kind of column goes by. They are matched against a header's `keys`.
NUMBER = re.compile(
    r"#|n|no|nr|num|number|(?:turn|round|ply)s?|(?:move|turn|ply) ?(?:#|no|nr|num|number)"
)
MOVE = re.compile(r"(?:move|step|cell|stone)s?")
NTH_MOVE = re.compile(r"(?:move|turn|ply|step) ?[0-9]+")
NOTE = re.compile(r"(?:note|comment|remark|annotation)s?")
COLOR = re.compile(r"(?:stone |player )?(?:colou?r|side)")
PLAYER = re.compile(r"player(?: ?(?:name|id|no|number))?|mover|who|(?:played )?by|seat|to move")
GAME = re.compile(r"(?:game|match|record|episode|opening) ?(?:#|id|no|nr|num|number|name|index)?")


class Header(NamedTuple):
    """A table's first line."""

    names: list[str]
    keys: list[str]
    """The names in lower case and without punctuation, as the patterns above expect them."""
    delimiter: str
    start: int
    """Where the line starts in the title."""


class Row(NamedTuple):
    """One row, and the line on which it starts. It has exactly one cell for each column."""

    line: int
    cells: list[str]


def _cells(row: list[str], delimiter: str) -> list[str]:
    """A row's cells, stripped. The bars at both ends of a Markdown row make no cells."""
    cells = [cell.strip() for cell in row]
    is_closed = delimiter == "|" and len(cells) > 2 and not cells[0] and not cells[-1]
    return cells[1:-1] if is_closed else cells


def header_in(title: str, game: Game) -> Header | None:
    """The title's last line with letters, if it has a delimiter and a column that we know."""
    lines = [line for line in re.finditer(r".+", title) if any(map(str.isalpha, line[0]))]
    if not lines:
        return None
    last_line = lines[-1]
    line = plain(last_line.group()[:_LONGEST_HEADER])
    delimiter = next((sign for sign in _DELIMITERS if sign in line), None)
    if delimiter is None:
        return None
    names = _cells(next(csv.reader([line], delimiter=delimiter)), delimiter)
    keys = [re.sub(r"[_-]", " ", name.lower()).strip("*.: ") for name in names]
    kinds = [NUMBER, MOVE, NTH_MOVE, NOTE]
    movers = set(game.colors)
    if ", " not in line:
        # In a line that is spaced like prose, such as "Club night, match", these are mere words.
        kinds += [COLOR, PLAYER, GAME]
        movers |= {label for label in column_labels(game) if not label.isdigit()}
    is_known = any(key in movers or any(kind.fullmatch(key) for kind in kinds) for key in keys)
    return Header(names, keys, delimiter, last_line.start()) if is_known else None


def _with_plain_borders(text: str, delimiter: str) -> str:
    """Make the delimiters and the quotes around cells plain, so that `csv` can find them.

    Other signs are left for the notes to keep, unless the delimiters were typed in a wide form.
    """
    if delimiter not in text:
        text = plain(text)
    sign = re.escape(delimiter)
    return re.sub(
        rf"(^|{sign})[ ]*+“([^“”\n]*+)”(?=[ ]*+(?:{sign}|$))",
        r'\1"\2"',
        text,
        flags=re.MULTILINE,
    )


def _fitted(cells: list[str], header: Header) -> list[str]:
    """One cell for each column. Extra cells are joined to the last, as if it lacked its quotes."""
    last = len(header.names) - 1
    padded = cells + [""] * last
    rest = header.delimiter.join(cells[last:]).strip(header.delimiter)
    return [*padded[:last], rest]


def rows_in(text: str, header: Header, first_line: int) -> list[Row]:
    """The rows in the text under a header. Those with no letter or digit are dropped."""
    text = _with_plain_borders(text, header.delimiter)
    reader = csv.reader(io.StringIO(text), delimiter=header.delimiter, skipinitialspace=True)
    rows = []
    line = first_line
    try:
        for row in reader:
            cells = _cells(row, header.delimiter)
            if any(map(str.isalnum, "".join(cells))):
                rows.append(Row(line, _fitted(cells, header)))
            line = first_line + reader.line_num
            if len(rows) > MAX_TURNS:
                raise BadRecord(f"a list has at most {MAX_TURNS:,} moves")
    except csv.Error as error:
        raise BadRecord(f"line {line}: {error}") from None
    return rows


def check_no_errors(row: Row, columns: list[int]) -> None:
    """Refuse a row that has a spreadsheet's error, such as #REF!, in any of these columns."""
    for cell in (row.cells[column] for column in columns):
        if re.fullmatch(f"#{SPREADSHEET_ERROR}", cell):
            raise BadRecord(f"line {row.line}: the spreadsheet has the error {quoted(cell)}")


def as_whole_number(cell: str) -> str:
    """A whole number that a program saved as 2.0 or 2E+00, as 2. Other cells stay as they are."""
    if cell.isdigit() or not _DECIMAL.fullmatch(cell):
        return cell
    number = float(cell)
    return str(int(number)) if number.is_integer() else cell


def label_in(cell: str) -> str:
    """A cell's word, without its case, emphasis or punctuation."""
    return as_whole_number(plain(cell).lower().strip("*.: "))
