"""One colour's lines of sight, and the chains that they make from side to side."""

from linkboard.catalog.mirador.state import (
    MAX_LINES,
    MAX_NODES,
    PAD,
    SIDES,
    WIDTH,
    Line,
    MiradorState,
    Trial,
    line_and_bit,
    place_at,
)
from linkboard.native.intrinsics import lowest_bit, popcount, scratch
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array

NO_CHAIN = 1 << 40
_SQUARES = (1 << WIDTH) - 1


@jit
def _add_line(
    state: MiradorState, first: int, second: int, axis: int, index: int, gap: int
) -> None:
    line = state.lines[state.line_count]
    line.first, line.second, line.axis, line.index, line.gap = first, second, axis, index, gap
    state.line_count += 1


@inline
def _look_along(state: MiradorState, color: int, node: int, axis: int, index: int, at: int) -> None:
    """Add the lines from a mirador in one row or column. A friend behind it adds its own."""
    friends = state.filled[color, axis, index] & _SQUARES
    everyone = friends | state.filled[1 - color, axis, index] & _SQUARES
    behind, ahead = (1 << at) - 1, -4 << at
    if everyone & behind == 0:
        _add_line(state, 2 * axis, node, axis, index, behind)
    if everyone & ahead == 0:
        _add_line(state, node, 2 * axis + 1, axis, index, ahead & _SQUARES >> 1)
        return
    seen = lowest_bit(everyone & ahead)
    if friends >> seen & 1:
        other = state.node_at[place_at(axis, index, seen)]
        _add_line(state, node, other, axis, index, ahead & (1 << seen) - 1)


@jit
def _add_corners(state: MiradorState, color: int, node: int, place: int) -> None:
    """Add the friends that touch a mirador's upper corners, as lines with no gap to cut."""
    row, column = line_and_bit(0, place)
    for corner in (column - 1, column + 2):
        if (
            row + 2 < state.board_size
            and corner >= 0
            and ((state.filled[color, 0, row + 2] & _SQUARES) >> corner & 1)
        ):
            _add_line(state, node, state.node_at[place_at(0, row + 2, corner)], 0, row, 0)


@jit
def trace_lines(state: MiradorState, color: int) -> None:
    """Fill `state.lines` with a colour's connections. Its n-th mirador is node `SIDES + n`."""
    for number in range(state.counts[color]):
        for square in (0, 1, WIDTH, WIDTH + 1):
            state.node_at[state.places[color, number] + square] = SIDES + number
    state.line_count = 0
    for number in range(state.counts[color]):
        place = state.places[color, number]
        for axis in range(2):
            index, at = line_and_bit(axis, place)
            for offset in range(2):
                _look_along(state, color, SIDES + number, axis, index + offset, at)
        _add_corners(state, color, SIDES + number, place)


@jit
def cutters(line: Line, places: Array, offset: int) -> int:
    """Of `places`, those that cut a line from the line before it (offset 0) or its own (1)."""
    return int(places[line.axis, PAD + line.index - 1 + offset] & line.gap)


@jit
def count_cutters(line: Line, places: Array) -> int:
    """How many of `places` cut a line."""
    return popcount(cutters(line, places, 0)) + popcount(cutters(line, places, 1))


@inline
def _relax(state: MiradorState, costs: Array, axis: int, totals: Array, via: Array) -> bool:
    """One pass of Bellman and Ford. Returns whether any total fell."""
    changed = False
    for number in range(state.line_count):
        line = state.lines[number]
        # A chain runs through miradors only, never by way of the other axis's sides.
        if line.axis != axis and min(line.first, line.second) < SIDES:
            continue
        first, second = totals[line.first], totals[line.second]
        if abs(first - second) > costs[number]:
            further = line.first if first > second else line.second
            totals[further], via[further] = min(first, second) + costs[number], number
            changed = True
    return changed


@jit
def find_hardest_chain(state: MiradorState, color: int, trial: Trial) -> int:
    """Put in `trial` the uncut chain with fewest cutters. Returns their count, or `NO_CHAIN`."""
    costs, totals, via = scratch(MAX_LINES), scratch(MAX_NODES), scratch(MAX_NODES)
    for number in range(state.line_count):
        line = state.lines[number]
        is_cut = trial.blocked[line.axis, PAD + line.index] & line.gap
        costs[number] = NO_CHAIN if is_cut else count_cutters(line, trial.open)
    fewest = NO_CHAIN
    for axis in range(2):
        for node in range(SIDES + state.counts[color]):
            totals[node] = fewest
        totals[2 * axis] = 0
        while _relax(state, costs, axis, totals, via):
            pass
        if totals[2 * axis + 1] < fewest:
            fewest = totals[2 * axis + 1]
            _note_chain(state, trial, axis, via)
    return fewest


@jit
def _note_chain(state: MiradorState, trial: Trial, axis: int, via: Array) -> None:
    node, length = 2 * axis + 1, 0
    while node != 2 * axis:
        trial.chain[length] = via[node]
        line = state.lines[via[node]]
        node = line.first + line.second - node
        length += 1
    trial.chain_length = length
