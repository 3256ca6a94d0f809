"""Moves in the columns of a spreadsheet or a Markdown table, rewritten as typed lists."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from linkboard.core.errors import BadRecord, quoted
from linkboard.game.game import Game, ruleset_of
from linkboard.records.move_lists import read_line
from linkboard.records.movers import Mover, by_first_appearance, column_labels, label_of
from linkboard.records.record import MAX_TURNS, BadMove
from linkboard.records.titles import GAME_NUMBER, plain, starts_with_move

_DELIMITERS = "\t|;,"
_LONGEST_HEADER = 1000
_NUMBER = re.compile(
    r"#|n|no|nr|num|number|(?:turn|round|ply)s?|(?:move|turn|ply) ?(?:#|no|nr|num|number)"
)
_MOVE = re.compile(r"(?:move|step|cell|stone)s?")
_NTH_MOVE = re.compile(r"(?:move|turn|ply|step) ?[0-9]+")
_NOTE = re.compile(r"(?:note|comment|remark|annotation)s?")
_COLOR = re.compile(r"(?:stone |player )?(?:colou?r|side)")
_PLAYER = re.compile(r"player(?: ?(?:name|id|no|number))?|mover|who|(?:played )?by|seat|to move")
_GAME = re.compile(r"(?:game|match|record|episode|opening) ?(?:#|id|no|nr|num|number|name|index)?")
_ROW_NAMES = {"id", "name", "title"}
_RESULT = re.compile(r".*(?:winner|won|result|outcome|loser|start|first).*")


class Header(NamedTuple):
    """The columns' names, and where their line starts in the text."""

    names: list[str]
    delimiter: str
    start: int

    @property
    def keys(self) -> list[str]:
        """The names in the form in which they are known."""
        return [re.sub(r"[_-]", " ", name.lower()).strip("*.: ") for name in self.names]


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
    kinds = (_NUMBER, _MOVE, _NTH_MOVE, _NOTE, _COLOR, _PLAYER, _GAME)
    movers = {label for label in column_labels(game) if not label.isdigit()}
    is_known = any(
        key in movers or any(kind.fullmatch(key) for kind in kinds) for key in header.keys
    )
    return header if is_known else None


def _with_plain_borders(text: str, delimiter: str) -> str:
    """Wide delimiters, and curly quotes around a cell, become plain. A note keeps its signs."""
    sign = re.escape(delimiter)
    return re.sub(
        rf"(^|{sign})[ ]*+“([^“”\n]*+)”(?=[ ]*+(?:{sign}|$))",
        r'\1"\2"',
        text if delimiter in text else plain(text),
        flags=re.MULTILINE,
    )


def _rows(text: str, header: Header, first_line: int) -> list[_Row]:
    """A row with too many cells has unquoted delimiters in its last."""
    text = _with_plain_borders(text, header.delimiter)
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


def _is_moves(cell: str, game: Game) -> bool:
    """A note may start with a move, as in "e4 was better", but goes on in words."""
    first = re.split(r"[,;(){}#]", cell.lstrip("("), maxsplit=1)[0]
    return starts_with_move(cell, game) and all(
        starts_with_move(word, game) or not any(map(str.isalpha, word)) for word in first.split()
    )


def _turns_in(cell: str, game: Game) -> int:
    """How many turns a cell would give at the start of a game."""
    try:
        played = read_line(cell, game, 1)
    except BadMove as refusal:
        played = refusal.record.game if refusal.record else None
    except BadRecord:
        played = None
    return len(played.turns) if played else 0


def _label(cell: str) -> str:
    return plain(cell).lower().strip("*.: ")


@dataclass(frozen=True)
class TableGame:
    """One game's rows, and the columns that are left to read. `name` tells it from the others."""

    header: Header
    rows: list[_Row]
    columns: list[int]
    start: Game
    name: str = ""

    @property
    def first_line(self) -> int:
        """Where its list starts."""
        return self.rows[0].line

    def _cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def _has_moves(self, column: int) -> bool:
        return any(_is_moves(cell, self.start) for cell in self._cells(column))

    def _holds_movers(self, column: int) -> bool:
        """By its name, or because it has nothing but colours."""
        key = self.header.keys[column]
        if _COLOR.fullmatch(key) or _PLAYER.fullmatch(key):
            return True
        known = column_labels(self.start)
        movers = {known.get(_label(cell)) for cell in self._cells(column) if cell}
        are_colors = all(mover and mover.is_a_color for mover in movers)
        if _NUMBER.fullmatch(key) or _MOVE.fullmatch(key):
            return are_colors and bool(movers)
        return are_colors and len(movers) == 2 and not _RESULT.fullmatch(key)

    def _number_column(self) -> int | None:
        """Beside a column for each player, "Move" heads the numbers. A saved index has no name."""
        keys = self.header.keys
        for column in self.columns:
            cells = [cell.rstrip(".") for cell in self._cells(column)]
            counts = cells == [str(number + 1) for number in range(len(cells))]
            if _NUMBER.fullmatch(keys[column]) and any(map(str.isdigit, cells)):
                return column
            if counts and (not keys[column] or (_MOVE.fullmatch(keys[column]) and cells[1:])):
                return column
        return None

    def move_columns(self) -> list[int]:
        """Beside a column that is named for the moves, "Black" may head the players' names."""
        keys = self.header.keys
        numbers = self._number_column()
        columns = [
            column
            for column in self.columns
            if column != numbers
            and not _NOTE.fullmatch(keys[column])
            and not self._holds_movers(column)
        ]
        named = [column for column in columns if _MOVE.fullmatch(keys[column])]
        movers = {} if any(map(self._has_moves, named)) else column_labels(self.start)
        return [
            column
            for column in columns
            if column in named
            or keys[column] in movers
            or _NTH_MOVE.fullmatch(keys[column])
            or self._has_moves(column)
        ]

    def _movers_of_columns(self, moves: list[int]) -> list[Mover | None]:
        """With a column for each player, an empty cell must not shift the moves after it."""
        named = [self.header.keys[column] for column in moves]
        if not named:
            raise BadRecord("none of its columns holds moves")
        if not named[1:] or all(_NTH_MOVE.fullmatch(key) or key.isdigit() for key in named):
            return [None] * len(named)
        if named[2:] or any(map(_MOVE.fullmatch, named)):
            names = ", ".join(quoted(self.header.names[column]) for column in moves[:9])
            raise BadRecord(f"the columns {names} all seem to hold moves. Keep only those played")
        known = column_labels(self.start)
        if any(key in known and known[key].side != side for side, key in enumerate(named)):
            starter = self.start.colors[0].title()
            raise BadRecord(f"{starter} moves first, so its column must come first")
        return [Mover(side, is_a_color=False) for side in (0, 1)]

    def _movers_in(self, column: int) -> dict[str, Mover]:
        """What the labels in a column mean. A colour that the game lacks is never guessed at."""
        known = column_labels(self.start)
        labels = [label for label in map(_label, self._cells(column)) if label]
        strange = next((label for label in labels if label not in known), None)
        if strange is None:
            return known
        are_colors = _COLOR.fullmatch(self.header.keys[column]) and not strange.isdigit()
        if are_colors or any(label in self.start.colors for label in labels):
            line = next(row.line for row in self.rows if _label(row.cells[column]) == strange)
            raise BadRecord(
                f"line {line}: the colours of {ruleset_of(self.start).info.title} are "
                f"{' and '.join(self.start.colors)}, not {quoted(strange)}"
            )
        return by_first_appearance(labels)

    def _movers_of_rows(self) -> tuple[list[Mover | None], int | None]:
        """Whose each row is, and the column that says no more than that. Colours come first."""
        best: list[Mover | None] = [None] * len(self.rows)
        for column in filter(self._holds_movers, self.columns):
            meanings = self._movers_in(column)
            movers = [meanings.get(_label(cell)) for cell in self._cells(column)]
            if any(mover and mover.is_a_color for mover in movers):
                return movers, column
            if any(movers):
                best = movers
        return best, None

    def _note(self, row: _Row, column: int) -> str:
        cell, name = row.cells[column], self.header.names[column]
        is_a_note = _NOTE.fullmatch(self.header.keys[column])
        if is_a_note and _is_moves(cell, self.start):
            raise BadRecord(f"line {row.line}: {quoted(cell)} under {quoted(name)} may be a move")
        text = cell if is_a_note or not name else f"{name}: {cell}"
        return "{" + re.sub("[}｝]", ")", text) + "}" if cell else ""

    def _turn(self, cell: str, mover: Mover | None) -> str:
        has_label = mover and any(map(str.isalnum, cell.partition("#")[0]))
        label = f"{label_of(mover, self.start)}: " if mover and has_label else ""
        return label + re.sub("#(.*)", r"{\1}", cell)

    def as_list(self) -> str:
        """The rows as a typed list, on the same lines. Other columns become comments."""
        numbers = self._number_column()
        moves = self.move_columns()
        of_columns = self._movers_of_columns(moves)
        is_one_turn_a_row = not moves[1:] and _turns_in(self._cells(moves[0])[0], self.start) < 2
        of_rows, colors = self._movers_of_rows() if is_one_turn_a_row else ([], None)
        others = [column for column in self.columns if column not in (numbers, colors, *moves)]
        parts: list[str] = []
        line = self.first_line
        for row, mover in itertools.zip_longest(self.rows, of_rows):
            movers = [mover] if is_one_turn_a_row else of_columns
            if not parts and movers[-1] and self.header.keys[moves[-1]] == self.start.colors[1]:
                # If the first cell is empty, then it is this colour that starts.
                movers = [*movers[:-1], Mover(1, is_a_color=True)]
            number = "" if numbers is None else row.cells[numbers].rstrip(".")
            # A spreadsheet's error, such as #REF!, would make a comment of the rest of the row.
            number = re.sub(r"#(?=[0-9])|#.*", "", number)
            turns = "\t".join(map(self._turn, (row.cells[column] for column in moves), movers))
            notes = "".join(self._note(row, column) for column in others)
            text = f"{number}{'.' * number.isdigit()} {turns} {notes};"
            parts += ["\n" * (row.line - line), text]
            line = row.line + text.count("\n")
        return "".join(parts)


def _by_game_columns(table: TableGame) -> Iterator[TableGame]:
    """A new name starts a game, and so does the header again. An empty cell is as the one above."""
    header = table.header
    naming = [column for column in table.columns if _GAME.fullmatch(header.keys[column])]
    naming = [column for column in naming if not _names_moves(table, column)]
    rest = [column for column in table.columns if column not in naming]
    games: dict[tuple[str, ...], list[_Row]] = {}
    values = ("",) * len(naming)
    repeats = 0
    for row in table.rows:
        if list(map(_label, row.cells)) == list(map(_label, header.names)):
            repeats += 1
            continue
        cells = (plain(row.cells[column]) for column in naming)
        values = tuple(cell or above for cell, above in zip(cells, values, strict=True))
        key = (str(repeats), *values)
        if key in games and key != next(reversed(games)):
            raise BadRecord(f"line {row.line}: this game's rows are not together. Sort by game")
        games.setdefault(key, []).append(row)
    for (_, *own), rows in games.items():
        if not any(own) and any(values):
            raise BadRecord(f"line {rows[0].line}: this row does not say which game it is of")
        names = (
            f"{header.names[column]} {value}" if value.isdigit() else value
            for column, value in zip(naming, own, strict=True)
        )
        yield replace(table, rows=rows, columns=rest, name=", ".join(names))


def _names_moves(table: TableGame, column: int) -> bool:
    """Whether a column with a name such as "Opening" holds the moves, and no other does."""
    others = replace(table, columns=[other for other in table.columns if other != column])
    return not others.move_columns()


def _has_a_game_a_row(table: TableGame, moves: list[int]) -> bool:
    keys = table.header.keys
    if len(moves) != 1:
        are_nth = all(_NTH_MOVE.fullmatch(keys[column]) for column in moves)
        return bool(moves) and are_nth and not any(map(_NUMBER.fullmatch, keys))
    turns = _turns_in(table.rows[0].cells[moves[0]], table.start)
    if _GAME.fullmatch(keys[moves[0]]) or not _ROW_NAMES.isdisjoint(keys):
        return turns > 1
    # Two turns may be a round. Beside nothing but notes, more may be a stretch of one game.
    others = (keys[column] for column in table.columns if column not in moves)
    return turns > 2 and not all(map(_NOTE.fullmatch, others))


def _by_shape(table: TableGame) -> list[TableGame]:
    """A table may have a column for each game, or a row for each."""
    keys = table.header.keys
    moves = table.move_columns()
    others = [column for column in table.columns if column not in moves]
    if moves[1:] and all(re.fullmatch(GAME_NUMBER, keys[column]) for column in moves):
        return [
            replace(
                table,
                rows=[row for row in table.rows if row.cells[column]],
                columns=sorted([*others, column]),
                name=table.header.names[column],
            )
            for column in moves
        ]
    if not _has_a_game_a_row(table, moves):
        return [table]
    uncounted = [at for at in table.columns if keys[at] and not _NUMBER.fullmatch(keys[at])]
    columns = sorted({*uncounted, *moves})
    return [replace(table, rows=[row], columns=columns) for row in table.rows]


def games_in(text: str, header: Header, start: Game, first_line: int) -> Iterator[TableGame]:
    """The games in the rows under a header."""
    rows = _rows(text, header, first_line)
    if not rows:
        raise BadRecord(f"it has no moves of {ruleset_of(start).info.title}")
    for game in _by_game_columns(TableGame(header, rows, list(range(len(header.names))), start)):
        yield from _by_shape(game)
