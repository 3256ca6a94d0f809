"""One colour's links and reserves as plain data."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

from linkboard.boards.geometry import COLUMNS
from linkboard.catalog.mirador.names import Square
from linkboard.catalog.mirador.referee import is_connected
from linkboard.catalog.mirador.state import PAD, SIDES, WIDTH, MiradorState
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
    return is_connected(states[0], color)


def name_of(square: Square) -> str:
    """The name of a square, or of the place whose bottom-left square it is."""
    return f"{COLUMNS[square[0]]}{square[1] + 1}"


@functools.lru_cache(maxsize=1 << 14)
def _names_in(bits: int, axis: int, index: int) -> tuple[str, ...]:
    along = (at for at in range(WIDTH) if bits >> at & 1)
    return tuple(name_of((index, at) if axis else (at, index)) for at in along)


def _links(state: MiradorState, color: int, chain: list[int]) -> Iterator[Link]:
    # Reading a record's field from Python is slow, so each is read once, into a list.
    places, theirs = state.places[color].tolist(), state.open[1 - color].tolist()
    size, lines = int(state.board_size), as_array(state.lines)[: state.line_count].tolist()

    def end(node: int) -> str:
        if node < SIDES:
            return SIDE_NAMES[node]
        row, column = divmod(places[node - SIDES], WIDTH)
        return name_of((column, row))

    for number, (first, second, axis, index, between) in enumerate(lines):
        gap, to_far_side = between, second < SIDES
        if to_far_side:
            start = places[first - SIDES] // (WIDTH if axis else 1) % WIDTH + 2
            gap = (1 << size) - (1 << start)
        below, along = (
            _names_in(gap & theirs[axis][PAD + at], axis, at) for at in (index - 1, index)
        )
        ends, squares = (end(first), end(second)), _names_in(gap, axis, index)
        yield Link(ends, squares, below + along, bool(axis), index, number in chain)


def survey_of(states: Records[MiradorState], color: int) -> Survey:
    """Every link and reserve of one colour."""
    work = duplicate(states)
    connected, state = _trace(work, color), work[0]
    chain = state.trials[0].chain[: state.trials[0].chain_length if connected else 0]
    links = _links(state, color, chain.tolist())
    own = (state.open[color, 0, PAD:] & ~state.open[1 - color, 0, PAD:]).tolist()
    reserves = (name for row, bits in enumerate(own) for name in _names_in(bits, 0, row))
    return Survey(tuple(links), tuple(reserves))
