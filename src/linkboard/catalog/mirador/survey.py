"""One colour's links and reserves as plain data, for pictures, lessons and the public interface."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

from linkboard.boards.geometry import COLUMNS as COLUMN_LETTERS
from linkboard.catalog.mirador.names import Square
from linkboard.catalog.mirador.referee import is_connected
from linkboard.catalog.mirador.state import COLUMNS, PAD, ROWS, SIDES, WIDTH, MiradorState
from linkboard.native.jit import entry
from linkboard.native.structs import Records, as_array, duplicate

SIDE_NAMES = ("left", "right", "bottom", "top")


@dataclass(frozen=True)
class Link:
    """A connection between two miradors, or a mirador and a side.

    `squares` is the empty squares that its line of sight crosses. It has none at a corner, or
    where the mirador lies on the side. `cutters` is where the other colour could break it.
    The best chain is the one from side to side with the fewest cutters.
    """

    ends: tuple[str, str]
    squares: tuple[str, ...]
    cutters: tuple[str, ...]
    vertical: bool
    line: int
    in_best_chain: bool


@dataclass(frozen=True)
class Survey:
    """One colour's links, and its reserves: the places that are open to it alone."""

    links: tuple[Link, ...]
    reserves: tuple[str, ...]


@entry
def _trace(states: Records[MiradorState], color: int) -> bool:
    """Fill the state's `lines`. If they make a chain, the first trial gets the best one."""
    return is_connected(states[0], color)


def name_of(square: Square) -> str:
    """The name of a square, or of the place whose bottom-left square it is."""
    column, row = square
    return f"{COLUMN_LETTERS[column]}{row + 1}"


@functools.lru_cache(maxsize=1 << 14)
def _names_in(bits: int, axis: int, index: int) -> tuple[str, ...]:
    """The names of the squares whose bits are set in one row or column."""
    members = [along for along in range(WIDTH) if (bits >> along) & 1]
    if axis == ROWS:
        return tuple(name_of((column, index)) for column in members)
    return tuple(name_of((index, row)) for row in members)


def _links(state: MiradorState, color: int, best_chain: list[int]) -> Iterator[Link]:
    """A link for each of the lines that `_trace` left in the state."""
    # Reading a record's field from Python is slow, so each is read once, into a list.
    places: list[int] = state.places[color].tolist()
    open_to_enemy = state.open[1 - color].tolist()
    lines = as_array(state.lines)[: state.line_count].tolist()
    size = int(state.board_size)

    def name_of_node(node: int) -> str:
        if node < SIDES:
            return SIDE_NAMES[node]
        row, column = divmod(places[node - SIDES], WIDTH)
        return name_of((column, row))

    def gap_to_far_side(node: int, axis: int) -> int:
        """The compiled line has the gap of the largest board, so this one is worked out afresh."""
        row, column = divmod(places[node - SIDES], WIDTH)
        along = column if axis == ROWS else row
        return (1 << size) - (1 << (along + 2))

    for number, (first, second, axis, index, stored_gap) in enumerate(lines):
        gap = gap_to_far_side(first, axis) if second < SIDES else stored_gap
        cutters: list[str] = []
        for line in (index - 1, index):
            cutters += _names_in(gap & open_to_enemy[axis][PAD + line], axis, line)
        yield Link(
            ends=(name_of_node(first), name_of_node(second)),
            squares=_names_in(gap, axis, index),
            cutters=tuple(cutters),
            vertical=axis == COLUMNS,
            line=index,
            in_best_chain=number in best_chain,
        )


def _reserves(state: MiradorState, color: int) -> Iterator[str]:
    rows = state.open[color, ROWS, PAD:] & ~state.open[1 - color, ROWS, PAD:]
    for row, bits in enumerate(rows.tolist()):
        yield from _names_in(bits, ROWS, row)


def survey_of(states: Records[MiradorState], color: int) -> Survey:
    """Every link and reserve of one colour."""
    work = duplicate(states)
    state = work[0]
    best_chain = []
    if _trace(work, color):
        trial = state.trials[0]
        best_chain = trial.chain[: trial.chain_length].tolist()
    return Survey(tuple(_links(state, color, best_chain)), tuple(_reserves(state, color)))
