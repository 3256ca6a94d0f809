"""The games in a table, which a column may name, or which may have a row or a column each."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace

from linkboard.core.errors import BadRecord
from linkboard.game.game import Game, ruleset_of
from linkboard.records.move_tables import TableGame, turns_in
from linkboard.records.movers import column_labels
from linkboard.records.table_syntax import (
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
from linkboard.records.titles import GAME_NUMBER, plain

_GAME_IF_REPEATED = {"id", "table", "board", "session", "trial", "run"}
_ROW_NAMES = {"id", "name", "title"}
_INDEX = re.compile(r"(?:move|turn|ply|step)? ?(?:index|idx|id)?")
"""What heads a count of the rows. The index that pandas saves has no name."""


def _names_games(table: TableGame, column: int) -> bool:
    """A column such as "Opening" may hold the moves, but a game may also be called `g1`."""
    keys = table.header.keys
    if keys[column] in _GAME_IF_REPEATED:
        return any(a.cells[column] == b.cells[column] for a, b in itertools.pairwise(table.rows))
    if not GAME.fullmatch(keys[column]):
        return False
    movers = column_labels(table.start)
    is_beside_moves = any(MOVE.fullmatch(key) or key in movers for key in keys)
    return is_beside_moves or not table.has_moves(column)


def _by_game_columns(table: TableGame) -> Iterator[TableGame]:
    """A new name starts a game, and so does the header again. An empty cell is as the one above."""
    header = table.header
    naming = [column for column in table.columns if _names_games(table, column)]
    rest = [column for column in table.columns if column not in naming]
    games: dict[tuple[str, ...], list[Row]] = {}
    values = ("",) * len(naming)
    repeats = 0
    for row in table.rows:
        if list(map(label_in, row.cells)) == list(map(label_in, header.names)):
            repeats += 1
            continue
        check_no_errors(row, naming)
        cells = (as_whole_number(plain(row.cells[column])) for column in naming)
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


def _runs_of_an_index(cells: list[str]) -> list[range] | None:
    """The rows of each run, if the cells count up from 0 or 1 and then start again."""
    starts = [row for row, cell in enumerate(cells) if cell == cells[0]]
    # Two numbers in turn are the players'.
    if cells[0] not in ("0", "1") or len(set(cells)) < 3 or len(starts) == 1:
        return None
    runs = [range(start, stop) for start, stop in itertools.pairwise([*starts, len(cells)])]
    counting = [str(int(cells[0]) + count) for run in runs for count in range(len(run))]
    return runs if cells == counting else None


def _by_index(table: TableGame) -> list[TableGame]:
    """An index counts rows, not turns. It parts games only where no name or number does."""
    if table.name or table.number_column() is not None:
        return [table]
    for column in table.columns:
        is_an_index = _INDEX.fullmatch(table.header.keys[column])
        if is_an_index and (runs := _runs_of_an_index(table.cells_as_numbers(column))):
            return [replace(table, rows=table.rows[run.start : run.stop]) for run in runs]
    return [table]


def _has_a_game_a_row(table: TableGame, moves: list[int]) -> bool:
    keys = table.header.keys
    if moves and keys[moves[0]] == "opening":
        return True
    if len(moves) != 1:
        are_nth = all(NTH_MOVE.fullmatch(keys[column]) for column in moves)
        return bool(moves) and are_nth and not any(map(NUMBER.fullmatch, keys))
    turns = turns_in(table.rows[0].cells[moves[0]], table.start)
    if GAME.fullmatch(keys[moves[0]]) or not _ROW_NAMES.isdisjoint(keys):
        return turns > 1
    # Two turns may be a round. Beside nothing but notes, more may be a stretch of one game.
    others = (keys[column] for column in table.columns if column not in moves)
    return turns > 2 and not all(map(NOTE.fullmatch, others))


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
    uncounted = [at for at in table.columns if keys[at] and not NUMBER.fullmatch(keys[at])]
    columns = sorted({*uncounted, *moves})
    return [replace(table, rows=[row], columns=columns) for row in table.rows]


def games_in(text: str, header: Header, start: Game, first_line: int) -> Iterator[TableGame]:
    """The games in the rows under a header."""
    rows = rows_in(text, header, first_line)
    if not rows:
        raise BadRecord(f"it has no moves of {ruleset_of(start).info.title}")
    for game in _by_game_columns(TableGame(header, rows, list(range(len(header.names))), start)):
        for part in _by_index(game):
            yield from _by_shape(part)
