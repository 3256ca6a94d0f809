"""One game's rows of a table, rewritten as a typed list."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from linkboard.core.errors import BadRecord, quoted
from linkboard.game.game import Game, ruleset_of
from linkboard.records.move_lists import read_line
from linkboard.records.movers import Mover, by_first_appearance, column_labels, label_of
from linkboard.records.record import BadMove
from linkboard.records.table_syntax import (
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
from linkboard.records.titles import plain, starts_with_move

_RESULT = re.compile(r".*(?:winner|won|result|outcome|loser|start|first).*")


def _is_moves(cell: str, game: Game) -> bool:
    """A note may start with a move, as in "e4 was better", but goes on in words."""
    first = re.split(r"[,;(){}#]", cell.lstrip("("), maxsplit=1)[0]
    return starts_with_move(cell, game) and all(
        starts_with_move(word, game) or not any(map(str.isalpha, word)) for word in first.split()
    )


def _as_number(cell: str) -> str:
    """The digits of a number such as `#2`, `2)` or `**2**`. A note keeps its brackets."""
    number = as_whole_number(plain(cell).strip("#*().: "))
    # A spreadsheet's error, such as #REF!, would make a comment of the rest of its row.
    return number if number.isdigit() else cell.partition("#")[0].rstrip(".")


def turns_in(cell: str, game: Game) -> int:
    """How many turns a cell would give at the start of a game."""
    try:
        played = read_line(cell, game, 1)
    except BadMove as refusal:
        played = refusal.record.game if refusal.record else None
    except BadRecord:
        played = None
    return len(played.turns) if played else 0


@dataclass(frozen=True)
class TableGame:
    """One game's rows, and the columns that are left to read. `name` tells it from the others."""

    header: Header
    rows: list[Row]
    columns: list[int]
    start: Game
    name: str = ""

    @property
    def first_line(self) -> int:
        """Where its list starts."""
        return self.rows[0].line

    def _cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def cells_as_numbers(self, column: int) -> list[str]:
        """A column's cells, with each number in bare digits."""
        return list(map(_as_number, self._cells(column)))

    def has_moves(self, column: int) -> bool:
        """Whether any of a column's cells gives moves."""
        return any(_is_moves(cell, self.start) for cell in self._cells(column))

    def _holds_movers(self, column: int) -> bool:
        """By its name, or because it has nothing but colours."""
        key = self.header.keys[column]
        known = column_labels(self.start)
        movers = {known.get(label_in(cell)) for cell in self._cells(column) if cell}
        if COLOR.fullmatch(key) or PLAYER.fullmatch(key):
            return all(movers) or not self.has_moves(column)
        are_colors = all(mover and mover.is_a_color for mover in movers)
        if NUMBER.fullmatch(key) or MOVE.fullmatch(key):
            return are_colors and bool(movers)
        return are_colors and len(movers) == 2 and not _RESULT.fullmatch(key)

    def number_column(self) -> int | None:
        """Beside a column for each player, "Move" heads the numbers. A saved index has no name."""
        keys = self.header.keys
        for column in self.columns:
            is_named = NUMBER.fullmatch(keys[column])
            if is_named and any(map(str.isdigit, self.cells_as_numbers(column))):
                return column
        counting = [str(number + 1) for number in range(len(self.rows))]
        for column in self.columns:
            may_count = not keys[column] or (MOVE.fullmatch(keys[column]) and self.rows[1:])
            if may_count and self.cells_as_numbers(column) == counting:
                return column
        return None

    def move_columns(self) -> list[int]:
        """Beside a column that is named for the moves, "Black" may head the players' names."""
        keys = self.header.keys
        numbers = self.number_column()
        columns = [
            column
            for column in self.columns
            if column != numbers
            and not NOTE.fullmatch(keys[column])
            and not self._holds_movers(column)
        ]
        named = [column for column in columns if MOVE.fullmatch(keys[column])]
        movers = {} if any(map(self.has_moves, named)) else column_labels(self.start)
        return [
            column
            for column in columns
            if column in named
            or keys[column] in movers
            or NTH_MOVE.fullmatch(keys[column])
            or self.has_moves(column)
        ]

    def _movers_of_columns(self, moves: list[int]) -> list[Mover | None]:
        """With a column for each player, an empty cell must not shift the moves after it."""
        named = [self.header.keys[column] for column in moves]
        if not named:
            raise BadRecord("none of its columns holds moves")
        if not named[1:] or all(NTH_MOVE.fullmatch(key) or key.isdigit() for key in named):
            return [None] * len(named)
        if named[2:] or any(map(MOVE.fullmatch, named)):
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
        labels = [label for label in map(label_in, self._cells(column)) if label]
        strange = next((label for label in labels if label not in known), None)
        if strange is None:
            return known
        are_colors = COLOR.fullmatch(self.header.keys[column]) and not strange.isdigit()
        if are_colors or any(label in self.start.colors for label in labels):
            line = next(row.line for row in self.rows if label_in(row.cells[column]) == strange)
            raise BadRecord(
                f"line {line}: the colours of {ruleset_of(self.start).info.title} are "
                f"{' and '.join(self.start.colors)}, not {quoted(strange)}"
            )
        return by_first_appearance(labels)

    def _movers_of_rows(self, columns: Iterable[int]) -> tuple[list[Mover | None], int | None]:
        """Whose each row is, and the column that says no more than that. Colours come first."""
        best: list[Mover | None] = [None] * len(self.rows)
        for column in columns:
            meanings = self._movers_in(column)
            movers = [meanings.get(label_in(cell)) for cell in self._cells(column)]
            if any(mover and mover.is_a_color for mover in movers):
                return movers, column
            if any(movers):
                best = movers
        return best, None

    def _note(self, row: Row, column: int) -> str:
        cell, name = row.cells[column], self.header.names[column]
        is_a_note = NOTE.fullmatch(self.header.keys[column])
        if is_a_note and _is_moves(cell, self.start):
            raise BadRecord(f"line {row.line}: {quoted(cell)} under {quoted(name)} may be a move")
        text = cell if is_a_note or not name else f"{name}: {cell}"
        return "{" + re.sub("[}｝]", ")", text) + "}" if cell else ""

    def _turn(self, cell: str, mover: Mover | None) -> str:
        has_label = mover and any(map(str.isalnum, cell.partition("#")[0]))
        label = f"{label_of(mover, self.start)}: " if mover and has_label else ""
        return label + re.sub("#(.*)", r"{\1}", cell)

    def _numbers(self, column: int | None) -> list[str]:
        """Each row's number as a list has it. A program may have counted from 0."""
        if column is None:
            return [""] * len(self.rows)
        cells = self.cells_as_numbers(column)
        shift = 1 if cells[0] == "0" else 0
        return [
            f"{int(cell) + shift}." if re.fullmatch(r"\d{1,8}", cell) else cell for cell in cells
        ]

    def as_list(self) -> str:
        """The rows as a typed list, on the same lines. Other columns become comments."""
        numbers = self.number_column()
        moves = self.move_columns()
        of_columns = self._movers_of_columns(moves)
        is_one_turn_a_row = not moves[1:] and turns_in(self._cells(moves[0])[0], self.start) <= 2
        labelling = filter(self._holds_movers, self.columns) if is_one_turn_a_row else ()
        of_rows, colors = self._movers_of_rows(labelling)
        others = [column for column in self.columns if column not in (numbers, colors, *moves)]
        parts: list[str] = []
        line = self.first_line
        for row, number, mover in zip(self.rows, self._numbers(numbers), of_rows, strict=True):
            movers = [mover] if is_one_turn_a_row else of_columns
            if not parts and movers[-1] and self.header.keys[moves[-1]] == self.start.colors[1]:
                # If the first cell is empty, then it is this colour that starts.
                movers = [*movers[:-1], Mover(1, is_a_color=True)]
            check_no_errors(row, moves)
            turns = "\t".join(map(self._turn, (row.cells[column] for column in moves), movers))
            notes = "".join(self._note(row, column) for column in others)
            text = f"{number} {turns} {notes};"
            parts += ["\n" * (row.line - line), text]
            line = row.line + text.count("\n")
        return "".join(parts)
