"""Which rows and columns of a table belong to which game.

A table is divided three times: by the columns that name games, then by an index that starts again,
and last by its shape, which may be a column for each game or a row for each.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from linkboard.core.errors import BadRecord
from linkboard.game.game import Game, ruleset_of
from linkboard.records.titles import GAME_NUMBER, plain
from linkboard.records.typed.move_tables import TableGame, turns_in
from linkboard.records.typed.movers import column_labels
from linkboard.records.typed.table_syntax import (
    GAME,
    MOVE,
    NOTE,
    NTH_MOVE,
    NUMBER,
    Header,
    Row,
    as_whole_number,
    check_no_errors,
    label_in,
    rows_in,
)

_GAME_IF_REPEATED = {"id", "table", "board", "session", "trial", "run"}
"""A column with one of these names tells games apart only if neighbouring rows share a value."""
_ROW_NAMES = {"id", "name", "title"}
"""A column with one of these names suggests that each row is a game."""
_INDEX = re.compile(r"(?:move|turn|ply|step)? ?(?:index|idx|id)?")
"""The name of a column that counts the rows. The index that pandas saves has an empty name."""


class _GameKey(NamedTuple):
    """What tells a game's rows from the others: the headers above, and the cells that name it."""

    repeated_headers: int
    values: tuple[str, ...]


def _names_games(table: TableGame, column: int) -> bool:
    """Whether a column says which game each row is of."""
    keys = table.header.keys
    if keys[column] in _GAME_IF_REPEATED:
        return any(a.cells[column] == b.cells[column] for a, b in itertools.pairwise(table.rows))
    if not GAME.fullmatch(keys[column]):
        return False
    # A column called "Opening" may hold the moves. But if another column is named for the moves,
    # then a cell such as `g1` in this one is a game's name.
    movers = column_labels(table.start)
    is_beside_moves = any(MOVE.fullmatch(key) or key in movers for key in keys)
    return is_beside_moves or not table.has_moves(column)


def _rows_by_game(table: TableGame, naming: list[int]) -> dict[_GameKey, list[Row]]:
    """A game starts at a new value in a `naming` column, and wherever the header is repeated."""
    header_labels = [label_in(name) for name in table.header.names]
    games: dict[_GameKey, list[Row]] = {}
    values = ("",) * len(naming)
    repeated_headers = 0
    for row in table.rows:
        if [label_in(cell) for cell in row.cells] == header_labels:
            repeated_headers += 1
            continue
        check_no_errors(row, naming)
        cells = (as_whole_number(plain(row.cells[column])) for column in naming)
        # An empty cell means the same as the cell above it.
        values = tuple(cell or above for cell, above in zip(cells, values, strict=True))
        key = _GameKey(repeated_headers, values)
        if key in games and key != next(reversed(games)):
            raise BadRecord(f"line {row.line}: this game's rows are not together. Sort by game")
        games.setdefault(key, []).append(row)
    return games


def _by_game_columns(table: TableGame) -> Iterator[TableGame]:
    naming = [column for column in table.columns if _names_games(table, column)]
    rest = [column for column in table.columns if column not in naming]
    games = _rows_by_game(table, naming)
    is_any_named = any(any(key.values) for key in games)
    for key, rows in games.items():
        if is_any_named and not any(key.values):
            raise BadRecord(f"line {rows[0].line}: this row does not say which game it is of")
        names = (
            f"{table.header.names[column]} {value}" if value.isdigit() else value
            for column, value in zip(naming, key.values, strict=True)
        )
        yield replace(table, rows=rows, columns=rest, name=", ".join(names))


def _runs_of_an_index(cells: list[str]) -> list[range] | None:
    """The rows of each run, if the cells count up from 0 or 1 and then start again."""
    first = cells[0]
    starts = [row for row, cell in enumerate(cells) if cell == first]
    if first not in ("0", "1") or len(starts) == 1:
        return None
    if len(set(cells)) <= 2:
        # Two numbers that take turns stand for the players.
        return None
    runs = [range(start, stop) for start, stop in itertools.pairwise([*starts, len(cells)])]
    counting = [str(int(first) + count) for run in runs for count in range(len(run))]
    return runs if cells == counting else None


def _by_index(table: TableGame) -> list[TableGame]:
    """An index counts rows and not turns, so it parts games only if no name or number does."""
    if table.name or table.number_column() is not None:
        return [table]
    for column in table.columns:
        if not _INDEX.fullmatch(table.header.keys[column]):
            continue
        if runs := _runs_of_an_index(table.cells_as_numbers(column)):
            return [replace(table, rows=table.rows[run.start : run.stop]) for run in runs]
    return [table]


def _has_a_game_a_row(table: TableGame, move_columns: list[int]) -> bool:
    keys = table.header.keys
    if not move_columns:
        return False
    first = move_columns[0]
    if keys[first] == "opening":
        return True
    if len(move_columns) > 1:
        # Columns "Move 1", "Move 2" and so on hold a game, unless the rows are numbered as turns.
        are_nth = all(NTH_MOVE.fullmatch(keys[column]) for column in move_columns)
        return are_nth and not any(map(NUMBER.fullmatch, keys))
    turns = turns_in(table.rows[0].cells[first], table.start)
    if GAME.fullmatch(keys[first]) or not _ROW_NAMES.isdisjoint(keys):
        return turns > 1
    # Two turns in a cell may be one round. Even more may be a stretch of one game, if all that
    # stands beside them is notes.
    other_keys = (keys[column] for column in table.columns if column != first)
    return turns > 2 and not all(map(NOTE.fullmatch, other_keys))


def _by_shape(table: TableGame) -> list[TableGame]:
    """Divide a table that has a column for each game, or a row for each."""
    keys = table.header.keys
    moves = table.move_columns()
    if len(moves) > 1 and all(re.fullmatch(GAME_NUMBER, keys[column]) for column in moves):
        others = [column for column in table.columns if column not in moves]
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
    # A column of numbers, or one with no name, now counts games. It must not number their turns.
    columns = [
        column
        for column in table.columns
        if column in moves or (keys[column] and not NUMBER.fullmatch(keys[column]))
    ]
    return [replace(table, rows=[row], columns=columns) for row in table.rows]


def games_in(text: str, header: Header, start: Game, first_line: int) -> Iterator[TableGame]:
    """The games in the rows under a header."""
    rows = rows_in(text, header, first_line)
    if not rows:
        raise BadRecord(f"it has no moves of {ruleset_of(start).info.title}")
    whole_table = TableGame(header, rows, list(range(len(header.names))), start)
    for game in _by_game_columns(whole_table):
        for part in _by_index(game):
            yield from _by_shape(part)
