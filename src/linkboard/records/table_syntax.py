"""A spreadsheet or a Markdown table as a header and rows, and the names that columns go by."""

import csv
import io
import re
from typing import NamedTuple

from linkboard.core.errors import BadRecord, quoted
from linkboard.game.game import Game
from linkboard.records.movers import column_labels
from linkboard.records.record import MAX_TURNS
from linkboard.records.titles import SPREADSHEET_ERROR, plain

_DELIMITERS = "\t|;,"
_LONGEST_HEADER = 1000
_DECIMAL = re.compile(r"[0-9]{1,8}(?:\.[0-9]{1,20})?(?:[eE]\+0?[0-9])?")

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
    """The columns' names, those as the patterns above know them, and where their line starts."""

    names: list[str]
    keys: list[str]
    delimiter: str
    start: int


class Row(NamedTuple):
    """A row has a cell for each column."""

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
    keys = [re.sub(r"[_-]", " ", name.lower()).strip("*.: ") for name in names]
    kinds = [NUMBER, MOVE, NTH_MOVE, NOTE]
    movers = set(game.colors)
    if ", " not in line:
        # In a line that is spaced like prose, such as "Club night, match", these are mere words.
        kinds += [COLOR, PLAYER, GAME]
        movers |= {label for label in column_labels(game) if not label.isdigit()}
    is_known = any(key in movers or any(kind.fullmatch(key) for kind in kinds) for key in keys)
    return Header(names, keys, delimiter, lines[-1].start()) if is_known else None


def _with_plain_borders(text: str, delimiter: str) -> str:
    """Wide delimiters, and curly quotes around a cell, become plain. A note keeps its signs."""
    sign = re.escape(delimiter)
    return re.sub(
        rf"(^|{sign})[ ]*+“([^“”\n]*+)”(?=[ ]*+(?:{sign}|$))",
        r'\1"\2"',
        text if delimiter in text else plain(text),
        flags=re.MULTILINE,
    )


def rows_in(text: str, header: Header, first_line: int) -> list[Row]:
    """A row with too many cells has unquoted delimiters in its last."""
    text = _with_plain_borders(text, header.delimiter)
    reader = csv.reader(io.StringIO(text), delimiter=header.delimiter, skipinitialspace=True)
    rows, line, last = [], first_line, len(header.names) - 1
    try:
        for row in reader:
            cells = _cells(row, header.delimiter)
            rest = header.delimiter.join(cells[last:]).strip(header.delimiter)
            if any(map(str.isalnum, "".join(cells))):
                rows.append(Row(line, [*(cells + [""] * last)[:last], rest]))
            line = first_line + reader.line_num
            if len(rows) > MAX_TURNS:
                raise BadRecord(f"a list has at most {MAX_TURNS:,} moves")
    except csv.Error as error:
        raise BadRecord(f"line {line}: {error}") from None
    return rows


def check_no_errors(row: Row, columns: list[int]) -> None:
    """Refuse a spreadsheet's error, such as #REF!, in a column that cannot be done without."""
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
