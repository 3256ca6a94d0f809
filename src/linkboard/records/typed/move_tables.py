"""Working out what each column of a table means, and rewriting one game's rows as a typed list."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from linkboard.core.errors import BadRecord, quoted
from linkboard.game.game import Game, ruleset_of
from linkboard.records.record import BadMove
from linkboard.records.titles import plain, starts_with_move
from linkboard.records.typed.move_lists import read_line
from linkboard.records.typed.movers import (
    SECOND_COLOR,
    Mover,
    by_first_appearance,
    column_labels,
    label_of,
)
from linkboard.records.typed.table_syntax import (
    COLOR,
    MOVE,
    NOTE,
    NTH_MOVE,
    NUMBER,
    PLAYER,
    Header,
    Row,
    as_whole_number,
    check_no_errors,
    label_in,
)

_ABOUT_THE_GAME = re.compile(r".*(?:winner|won|result|outcome|loser|start|first).*")
"""The name of a column that may hold colours, but does not say whose move a row is."""
_TURN_NUMBER = re.compile(r"\d{1,8}")
_MOST_COLUMNS_NAMED = 9


class _RowMovers(NamedTuple):
    """Whose move each row is, where that is known."""

    movers: list[Mover | None]
    color_column: int | None = None
    """The column that gives them, if it holds colours. A column of names is kept as comments."""


def _is_moves(cell: str, game: Game) -> bool:
    """Whether a cell holds moves. A note such as "e4 was better" only starts with one."""
    if not starts_with_move(cell, game):
        return False
    first_phrase, *_ = re.split(r"[,;(){}#]", cell.lstrip("("), maxsplit=1)
    words = (word for word in first_phrase.split() if any(map(str.isalpha, word)))
    return all(starts_with_move(word, game) for word in words)


def _as_number(cell: str) -> str:
    """The digits of a number such as `#2`, `2)` or `**2**`. Any other cell keeps its brackets."""
    number = as_whole_number(plain(cell).strip("#*().: "))
    if number.isdigit():
        return number
    # In a list, a spreadsheet's error such as #REF! would make a comment of the rest of its row.
    before_error, _, _ = cell.partition("#")
    return before_error.rstrip(".")


def turns_in(cell: str, game: Game) -> int:
    """How many turns of a cell can be played from the start of a game."""
    try:
        played = read_line(cell, game, number=1)
    except BadMove as refusal:
        played = refusal.record.game if refusal.record else None
    except BadRecord:
        played = None
    return len(played.turns) if played else 0


@dataclass(frozen=True)
class TableGame:
    """One game's rows. A column is given by its index in the header."""

    header: Header
    rows: list[Row]
    columns: list[int]
    """The columns that are left to read, once those that tell games apart are taken out."""
    start: Game
    name: str = ""
    """What the table calls this game, if anything."""

    @property
    def first_line(self) -> int:
        """The line of the file on which the game starts."""
        return self.rows[0].line

    def _cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def cells_as_numbers(self, column: int) -> list[str]:
        """A column's cells, with each number in bare digits."""
        return [_as_number(cell) for cell in self._cells(column)]

    # What the columns mean.

    def has_moves(self, column: int) -> bool:
        """Whether any of a column's cells holds moves."""
        return any(_is_moves(cell, self.start) for cell in self._cells(column))

    def _holds_movers(self, column: int) -> bool:
        """Whether a column says whose move each row is, as its name or its colours show."""
        key = self.header.keys[column]
        known = column_labels(self.start)
        movers = {known.get(label_in(cell)) for cell in self._cells(column) if cell}
        if COLOR.fullmatch(key) or PLAYER.fullmatch(key):
            return None not in movers or not self.has_moves(column)
        are_colors = all(mover and mover.is_a_color for mover in movers)
        if NUMBER.fullmatch(key) or MOVE.fullmatch(key):
            return are_colors and bool(movers)
        return are_colors and len(movers) == 2 and not _ABOUT_THE_GAME.fullmatch(key)

    def number_column(self) -> int | None:
        """The column that numbers the turns, if there is one."""
        keys = self.header.keys
        for column in self.columns:
            is_named = NUMBER.fullmatch(keys[column])
            if is_named and any(map(str.isdigit, self.cells_as_numbers(column))):
                return column
        # The numbers may also be under "Move", or under no name. Then they must count exactly.
        counting = [str(number + 1) for number in range(len(self.rows))]
        for column in self.columns:
            is_unnamed = not keys[column]
            is_called_move = MOVE.fullmatch(keys[column]) and len(self.rows) > 1
            if (is_unnamed or is_called_move) and self.cells_as_numbers(column) == counting:
                return column
        return None

    def move_columns(self) -> list[int]:
        """The columns that hold moves, as their names or their cells show."""
        keys = self.header.keys
        numbers = self.number_column()
        candidates = [
            column
            for column in self.columns
            if column != numbers
            and not NOTE.fullmatch(keys[column])
            and not self._holds_movers(column)
        ]
        called_move = [column for column in candidates if MOVE.fullmatch(keys[column])]
        # If the moves are under "Move", then a column called "Black" holds a player's name.
        movers = {} if any(map(self.has_moves, called_move)) else column_labels(self.start)
        return [
            column
            for column in candidates
            if column in called_move
            or keys[column] in movers
            or NTH_MOVE.fullmatch(keys[column])
            or self.has_moves(column)
        ]

    # Whose the moves are.

    def _refuse_a_skipped_turn(self, column: int) -> None:
        """Refuse a column that counts from 1 but skips a number, and say which number."""
        cells = self.cells_as_numbers(column)
        if cells[0] != "1" or not all(map(_TURN_NUMBER.fullmatch, cells)):
            return
        for expected, (row, cell) in enumerate(zip(self.rows, cells, strict=True), 1):
            if int(cell) < expected:
                return
            if int(cell) > expected:
                raise BadRecord(
                    f"line {row.line}: turn {expected} is missing, since "
                    f"{quoted(self.header.names[column])} goes from {expected - 1} to {cell}"
                )

    def _movers_of_columns(self, moves: list[int]) -> list[Mover | None]:
        """Whose each column of moves is, if the table has a column for each player.

        Labelling those moves keeps an empty cell from shifting the moves after it.
        """
        keys = [self.header.keys[column] for column in moves]
        if not keys:
            raise BadRecord("none of its columns holds moves")
        if len(keys) == 1 or all(NTH_MOVE.fullmatch(key) or key.isdigit() for key in keys):
            return [None] * len(keys)
        called_move = [column for column in moves if MOVE.fullmatch(self.header.keys[column])]
        if len(keys) == 3 and len(called_move) == 1:
            # Beside two players' columns, "Move" may be their numbers with one left out.
            self._refuse_a_skipped_turn(called_move[0])
        if len(keys) > 2 or called_move:
            named = moves[:_MOST_COLUMNS_NAMED]
            names = ", ".join(quoted(self.header.names[column]) for column in named)
            raise BadRecord(f"the columns {names} all seem to hold moves. Keep only those played")
        known = column_labels(self.start)
        if any(key in known and known[key].side != side for side, key in enumerate(keys)):
            starter = self.start.colors[0].title()
            raise BadRecord(f"{starter} moves first, so its column must come first")
        return [Mover(side, is_a_color=False) for side in (0, 1)]

    def _meanings_of_labels(self, column: int) -> dict[str, Mover]:
        """What the labels in a column mean. A colour that the game lacks is never guessed at."""
        known = column_labels(self.start)
        labels = [label for label in map(label_in, self._cells(column)) if label]
        strange = next((label for label in labels if label not in known), None)
        if strange is None:
            return known
        is_called_color = COLOR.fullmatch(self.header.keys[column]) and not strange.isdigit()
        if is_called_color or any(label in self.start.colors for label in labels):
            line = next(row.line for row in self.rows if label_in(row.cells[column]) == strange)
            raise BadRecord(
                f"line {line}: the colours of {ruleset_of(self.start).info.title} are "
                f"{' and '.join(self.start.colors)}, not {quoted(strange)}"
            )
        return by_first_appearance(labels)

    def _movers_of_rows(self) -> _RowMovers:
        """Whose move each row is. A column of colours counts for more than a column of names."""
        found = _RowMovers([None] * len(self.rows))
        for column in self.columns:
            if not self._holds_movers(column):
                continue
            meanings = self._meanings_of_labels(column)
            movers = [meanings.get(label_in(cell)) for cell in self._cells(column)]
            if any(mover and mover.is_a_color for mover in movers):
                return _RowMovers(movers, color_column=column)
            if any(movers):
                found = _RowMovers(movers)
        return found

    # Writing the list.

    def _number_texts(self, column: int | None) -> list[str]:
        """Each row's number as a list has it. A program may have counted from 0."""
        if column is None:
            return [""] * len(self.rows)
        cells = self.cells_as_numbers(column)
        shift = 1 if cells[0] == "0" else 0
        return [f"{int(cell) + shift}." if _TURN_NUMBER.fullmatch(cell) else cell for cell in cells]

    def _turn_text(self, cell: str, mover: Mover | None) -> str:
        """A cell of moves, with its mover's label. Any comment after a # goes into braces."""
        moves, _, _ = cell.partition("#")
        text = re.sub("#(.*)", r"{\1}", cell)
        if mover and any(map(str.isalnum, moves)):
            return f"{label_of(mover, self.start)}: {text}"
        return text

    def _note_text(self, row: Row, column: int) -> str:
        """A cell as a comment. Unless its column is for notes, the column's name comes first."""
        cell = row.cells[column]
        name = self.header.names[column]
        if not cell:
            return ""
        is_a_note = NOTE.fullmatch(self.header.keys[column])
        if is_a_note and _is_moves(cell, self.start):
            raise BadRecord(f"line {row.line}: {quoted(cell)} under {quoted(name)} may be a move")
        text = cell if is_a_note or not name else f"{name}: {cell}"
        # A closing brace, plain or wide, would end the comment early.
        return "{" + re.sub("[}｝]", ")", text) + "}"

    def _movers_of_cells(self, moves: list[int]) -> tuple[list[list[Mover | None]], int | None]:
        """For each row, the mover of each cell of moves; and the column of colours, if any."""
        of_columns = self._movers_of_columns(moves)
        first_cell = self.rows[0].cells[moves[0]]
        is_one_turn_a_row = len(moves) == 1 and turns_in(first_cell, self.start) <= 2
        if is_one_turn_a_row:
            of_rows, color_column = self._movers_of_rows()
            movers = [[mover] for mover in of_rows]
        else:
            color_column = None
            movers = [of_columns.copy() for _ in self.rows]
        # The second colour's first move is labelled by colour. If the cell before it is empty,
        # the list then shows that this colour starts.
        first_row = movers[0]
        if first_row[-1] and self.header.keys[moves[-1]] == self.start.colors[1]:
            first_row[-1] = SECOND_COLOR
        return movers, color_column

    def as_list(self) -> str:
        """The rows as a typed list. Columns that are not moves, numbers or colours become comments.

        Each row stays on its own line of the file, so that a refusal names the right line.
        """
        numbers = self.number_column()
        moves = self.move_columns()
        movers, colors = self._movers_of_cells(moves)
        others = [column for column in self.columns if column not in (numbers, colors, *moves)]
        parts: list[str] = []
        line = self.first_line
        number_texts = self._number_texts(numbers)
        for row, number, row_movers in zip(self.rows, number_texts, movers, strict=True):
            check_no_errors(row, moves)
            turns = "\t".join(
                self._turn_text(row.cells[column], mover)
                for column, mover in zip(moves, row_movers, strict=True)
            )
            notes = "".join(self._note_text(row, column) for column in others)
            text = f"{number} {turns} {notes};"
            parts.append("\n" * (row.line - line) + text)
            line = row.line + text.count("\n")
        return "".join(parts)
