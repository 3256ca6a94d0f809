"""One colour's lines of sight as a graph, and the chains that they make from side to side.

The nodes are the four sides and the colour's miradors. A *cutter* of a line is a place where the
other colour could build a mirador that blocks it.
"""

from linkboard.catalog.mirador.state import (
    MAX_LINES,
    MAX_NODES,
    PAD,
    ROWS,
    SIDES,
    WHOLE_LINE,
    WIDTH,
    MiradorState,
    SightLine,
    Trial,
    line_and_bit,
    place_at,
)
from linkboard.native.intrinsics import copy_record, lowest_bit, popcount, scratch
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array

NO_CHAIN = 1 << 40
"""More than any chain's count of cutters."""

EVERY_LINE = 2 * WIDTH
"""More than any line's count of cutters."""

_NO_GAP = 0
_LINES_OF_BOTH_AXES = 2 * MAX_LINES
# No place has the highest bit of a line, and leaving it out keeps a stored gap positive.
_PLACE_BITS = WHOLE_LINE >> 1


@jit
def _add_line(
    state: MiradorState, first: int, second: int, axis: int, index: int, gap: int
) -> None:
    line = state.lines[state.line_count]
    line.first = first
    line.second = second
    line.axis = axis
    line.index = index
    line.gap = gap
    state.line_count += 1


@inline
def _look_along(
    state: MiradorState, color: int, node: int, axis: int, index: int, along: int
) -> None:
    """Add the lines of sight from one mirador in one row or column.

    A line to a friend behind the mirador is left for that friend to add.
    """
    friends = state.filled[color, axis, index] & WHOLE_LINE
    enemies = state.filled[1 - color, axis, index] & WHOLE_LINE
    filled = friends | enemies
    behind = (1 << along) - 1
    ahead = -1 << (along + 2)
    near_side = 2 * axis
    if (filled & behind) == 0:
        _add_line(state, near_side, node, axis, index, behind)
    if (filled & ahead) == 0:
        _add_line(state, node, near_side + 1, axis, index, ahead & _PLACE_BITS)
        return
    seen = lowest_bit(filled & ahead)
    if (friends >> seen) & 1:
        friend = state.node_at[place_at(axis, index, seen)]
        before_friend = (1 << seen) - 1
        _add_line(state, node, friend, axis, index, ahead & before_friend)


@jit
def _add_corners(state: MiradorState, color: int, node: int, place: int) -> None:
    """Add the friends that touch a mirador's upper corners, as lines with no gap to cut."""
    row, column = line_and_bit(ROWS, place)
    row_above = row + 2
    if row_above >= state.board_size:
        return
    friends = state.filled[color, ROWS, row_above] & WHOLE_LINE
    for corner in (column - 1, column + 2):
        if corner >= 0 and (friends >> corner) & 1:
            friend = state.node_at[place_at(ROWS, row_above, corner)]
            _add_line(state, node, friend, ROWS, row, _NO_GAP)


@jit
def _narrow(state: MiradorState) -> None:
    """Change the lines so that every chain from side to side joins the two `asked_nodes`.

    The lines to any other side go. A mirador that stands for a side gets a line to it with no gap.
    """
    near, far = state.asked_nodes[0], state.asked_nodes[1]
    kept = 0
    for number in range(state.line_count):
        line = state.lines[number]
        least_node = min(line.first, line.second)
        if least_node >= SIDES or least_node in (near, far):
            copy_record(state.lines[kept], line)
            kept += 1
    state.line_count = kept
    for end in range(2):
        if state.asked_nodes[end] >= SIDES:
            side = 2 * state.asked_axis + end
            _add_line(state, side, state.asked_nodes[end], state.asked_axis, 0, _NO_GAP)


@jit
def trace_lines(state: MiradorState, color: int, line_limit: int) -> None:
    """Fill `state.lines` with a colour's connections that have at most `line_limit` cutters.

    Its n-th mirador is node `SIDES + n`.
    """
    for number in range(state.counts[color]):
        for square in (0, 1, WIDTH, WIDTH + 1):
            state.node_at[state.places[color, number] + square] = SIDES + number
    state.line_count = 0
    for number in range(state.counts[color]):
        node = SIDES + number
        place = state.places[color, number]
        for axis in range(2):
            index, along = line_and_bit(axis, place)
            for offset in range(2):
                _look_along(state, color, node, axis, index + offset, along)
        _add_corners(state, color, node, place)
    kept = 0
    for number in range(state.line_count):
        line = state.lines[number]
        # A processor could not predict a branch here. So every line is copied, and few are counted.
        is_kept = count_cutters(line, state.open[1 - color]) <= line_limit
        copy_record(state.lines[kept], line)
        kept += int(is_kept)
    state.line_count = kept
    if state.is_narrowed:
        _narrow(state)


@jit
def cutters(line: SightLine, places: Array, offset: int) -> int:
    """The cutters of a line of sight among a padded set of places, as the bits of one line.

    A mirador is two lines wide, so cutters lie in the line before (`offset` 0) and in the line of
    sight's own (`offset` 1).
    """
    return int(places[line.axis, PAD + line.index - 1 + offset] & line.gap)


@jit
def count_cutters(line: SightLine, places: Array) -> int:
    """How many of a padded set of places cut a line of sight."""
    return popcount(cutters(line, places, 0)) + popcount(cutters(line, places, 1))


@inline
def _relax(state: MiradorState, costs: Array, usable: Array, totals: Array, via: Array) -> bool:
    """Make one pass of the Bellman-Ford algorithm. Returns whether any node's total fell.

    `usable` has the numbers of the lines to use, and `via` gets the line that best reaches a node.
    """
    changed = False
    for number in usable:
        line = state.lines[number]
        first_total = totals[line.first]
        second_total = totals[line.second]
        if abs(first_total - second_total) > costs[number]:
            further = line.first if first_total > second_total else line.second
            totals[further] = min(first_total, second_total) + costs[number]
            via[further] = number
            changed = True
    return changed


@jit
def _note_chain(state: MiradorState, trial: Trial, axis: int, via: Array) -> None:
    """Follow `via` back from the far side to the near one, and put those lines in the trial."""
    near_side = 2 * axis
    node = near_side + 1
    length = 0
    while node != near_side:
        trial.chain[length] = via[node]
        length += 1
        line = state.lines[via[node]]
        other_end = line.first + line.second - node
        node = other_end
    trial.chain_length = length


@jit
def find_hardest_chain(state: MiradorState, color: int, trial: Trial) -> int:
    """Of the chains that the trial has not cut, put in it the one with the fewest cutters.

    This is a shortest path, in which a line costs its count of cutters. Returns the chain's total,
    or `NO_CHAIN`.
    """
    costs = scratch(MAX_LINES)
    totals = scratch(MAX_NODES)
    via = scratch(MAX_NODES)
    usable = scratch(_LINES_OF_BOTH_AXES).reshape(2, MAX_LINES)
    counts = scratch(2)
    counts[:] = 0
    nodes_touched = 0
    # A processor could not predict branches here. So every line is written, and some are counted.
    for number in range(state.line_count):
        line = state.lines[number]
        costs[number] = count_cutters(line, trial.open)
        is_whole = int((trial.blocked[line.axis, PAD + line.index] & line.gap) == 0)
        least_node = min(line.first, line.second, SIDES)
        nodes_touched |= is_whole << least_node
        for axis in range(2):
            # A chain runs through miradors only, never by way of the other axis's sides.
            usable[axis, counts[axis]] = number
            counts[axis] += is_whole & int((line.axis == axis) | (least_node == SIDES))
    fewest = NO_CHAIN
    for axis in range(2):
        near_side = 2 * axis
        far_side = near_side + 1
        if not (nodes_touched >> near_side) & (nodes_touched >> far_side) & 1:
            continue
        # Starting from the best total so far, the second axis finds only a better chain.
        for node in range(SIDES + state.counts[color]):
            totals[node] = fewest
        totals[near_side] = 0
        while _relax(state, costs, usable[axis, : counts[axis]], totals, via):
            pass
        if totals[far_side] < fewest:
            fewest = totals[far_side]
            _note_chain(state, trial, axis, via)
    return fewest
