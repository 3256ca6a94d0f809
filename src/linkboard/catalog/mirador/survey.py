"""One colour's links and reserves as plain data."""

import functools

from linkboard.catalog.mirador.names import COLUMNS, Square
from linkboard.catalog.mirador.referee import is_connected
from linkboard.catalog.mirador.state import PAD, SIDES, WIDTH, Line, MiradorState
from linkboard.compiled.jit import entry
from linkboard.compiled.structs import Records, duplicate
from linkboard.core.view import Link, Survey

SIDE_NAMES = ("left", "right", "bottom", "top")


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


def _link(state: MiradorState, color: int, line: Line, in_best_chain: bool) -> Link:
    def end(node: int) -> str:
        if node < SIDES:
            return SIDE_NAMES[node]
        row, column = divmod(int(state.places[color, node - SIDES]), WIDTH)
        return name_of((column, row))

    axis, index, gap = int(line.axis), int(line.index), int(line.gap)
    to_far_side = line.second < SIDES
    if to_far_side:
        start = int(state.places[color, line.first - SIDES]) // (WIDTH if axis else 1) % WIDTH + 2
        gap = (1 << int(state.board_size)) - (1 << start)
    theirs = state.open[1 - color, axis]
    cutters = [
        n for at in (index - 1, index) for n in _names_in(gap & int(theirs[PAD + at]), axis, at)
    ]
    return Link(
        (end(line.first), end(line.second)),
        _names_in(gap, axis, index),
        tuple(cutters),
        bool(axis),
        index,
        in_best_chain,
    )


def survey_of(states: Records[MiradorState], color: int) -> Survey:
    """Every link and reserve of one colour."""
    work = duplicate(states)
    connected, state = _trace(work, color), work[0]
    chain = state.trials[0].chain[: state.trials[0].chain_length if connected else 0]
    links = (_link(state, color, state.lines[n], n in chain) for n in range(state.line_count))
    own = (state.open[color, 0, PAD:] & ~state.open[1 - color, 0, PAD:]).tolist()
    reserves = (name for row, bits in enumerate(own) for name in _names_in(bits, 0, row))
    return Survey(tuple(links), tuple(reserves))
