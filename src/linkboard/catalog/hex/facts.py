"""What the checker of proofs takes as part of Hex's rules: captured cells and connections.

A colour's threats are found in three steps. The cells that either colour has captured are filled
in. The board becomes a graph of nodes. Then H-search makes virtual connections, and each one
between the colour's sides is a threat.
"""

import itertools

import numpy as np

from linkboard.catalog.hex.connections import (
    FAR_SIDE,
    MAX_NODES,
    NEAR_SIDE,
    NO_NODES,
    Connections,
    is_made,
)
from linkboard.catalog.hex.h_search import connect, pair_of
from linkboard.catalog.hex.speed import BLACK, WHITE, HexState
from linkboard.native import facts
from linkboard.native.facts import add_threat, write_stones
from linkboard.native.grid import EMPTY, MAX_CELLS, SLOTS
from linkboard.native.intrinsics import lowest_bit, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList, implements
from linkboard.native.structs import Array

_NO_NODE = -1
# A cell's *pattern* has this many bits for the content of each of its six neighbours.
_CONTENT_BITS = 2


def _dead_patterns() -> Array:
    """For each pattern, whether its cell is *dead*: whether its colour can never matter.

    That is so if, however the empty neighbours are filled, each colour has at most one unbroken
    run of neighbours. The cell then joins nothing that is not joined without it.
    """
    is_dead = np.ones(1 << (6 * _CONTENT_BITS), np.int8)
    place_values = 1 << (_CONTENT_BITS * np.arange(6))
    ways_to_empty = np.array(list(itertools.product((False, True), repeat=6)))
    for colors in itertools.product((BLACK, WHITE), repeat=6):
        changes_of_color = np.count_nonzero(np.roll(colors, 1) != colors)
        if changes_of_color > 2:
            # The cell matters in this full pattern, and so in each that can be filled to give it.
            earlier_patterns = np.where(ways_to_empty, EMPTY, colors) @ place_values
            is_dead[earlier_patterns] = False
    return is_dead


_IS_DEAD = _dead_patterns()


@inline
def _pattern_of(state: HexState, cells: Array, cell: int) -> int:
    pattern = 0
    for direction in range(6):
        pattern |= cells[state.neighbors[cell, direction]] << (_CONTENT_BITS * direction)
    return pattern


@inline
def _is_dead_with(pattern: int, direction: int, color: int) -> bool:
    """Whether a cell would be dead if its empty neighbour in one direction got this colour."""
    change = (EMPTY ^ color) << (_CONTENT_BITS * direction)
    return bool(_IS_DEAD[pattern ^ change])


@jit
def _fill_captured(state: HexState, cells: Array) -> bool:
    """Give each colour the pairs of cells that it has captured. Returns whether there were any.

    A colour has captured two empty neighbours if its stone on either makes the other dead. It could
    answer an enemy stone on one by taking the other, so it has as good as both already.
    """
    has_filled = False
    for cell in range(state.cell_count):
        if cells[cell] != EMPTY:
            continue
        pattern = _pattern_of(state, cells, cell)
        for direction in range(3):
            other = state.neighbors[cell, direction]
            back = direction + 3
            for color in range(2):
                if (
                    cells[cell] == EMPTY
                    and cells[other] == EMPTY
                    and _is_dead_with(pattern, direction, color)
                    and _is_dead_with(_pattern_of(state, cells, other), back, color)
                ):
                    cells[cell] = color
                    cells[other] = color
                    has_filled = True
    return has_filled


@inline
def _sides_at(state: HexState, color: int, cell: int) -> int:
    """Which of a colour's sides a cell lies on, as a set of nodes."""
    axis = 0 if color == BLACK else 1
    line = state.places[cell, axis]
    near = (1 << NEAR_SIDE) if line == 0 else NO_NODES
    far = (1 << FAR_SIDE) if line == state.board_size - 1 else NO_NODES
    return near | far


@jit
def _label_group(state: HexState, cells: Array, nodes: Array, first: int, node: int) -> None:
    """Give one node to every stone of the group at `first`."""
    nodes[first] = node
    stack = scratch(MAX_CELLS)
    stack[0] = first
    waiting = 1
    while waiting:
        waiting -= 1
        cell = stack[waiting]
        for direction in range(6):
            near = state.neighbors[cell, direction]
            if near < MAX_CELLS and cells[near] == cells[first] and nodes[near] == _NO_NODE:
                nodes[near] = node
                stack[waiting] = near
                waiting += 1


@jit
def _number_nodes(state: HexState, cells: Array, color: int, nodes: Array) -> int:
    """Fill `nodes` with each cell's node, and return how many nodes there are.

    A group that lies on a side is part of that side's node. An enemy stone has no node.
    """
    for cell in range(state.cell_count):
        nodes[cell] = _NO_NODE
    for cell in range(state.cell_count):
        sides = _sides_at(state, color, cell)
        if sides and cells[cell] == color and nodes[cell] == _NO_NODE:
            _label_group(state, cells, nodes, cell, lowest_bit(sides))
    count = FAR_SIDE + 1
    for cell in range(state.cell_count):
        if cells[cell] == EMPTY:
            nodes[cell] = count
            count += 1
        elif cells[cell] == color and nodes[cell] == _NO_NODE:
            _label_group(state, cells, nodes, cell, count)
            count += 1
    return count


@jit
def _make_graph(state: HexState, cells: Array, color: int, board: Connections) -> bool:
    """Fill `board` with one colour's nodes and their neighbours. Returns whether they all fit."""
    nodes = scratch(MAX_CELLS)
    board.node_count = _number_nodes(state, cells, color, nodes)
    if board.node_count > MAX_NODES:
        return False
    board.held = (1 << NEAR_SIDE) | (1 << FAR_SIDE)
    for node in range(board.node_count):
        board.touching[node] = NO_NODES
    for cell in range(state.cell_count):
        node = nodes[cell]
        if node == _NO_NODE:
            continue
        if cells[cell] == color:
            board.held |= 1 << node
        board.node_bits[node] = board.bits[cell]
        board.touching[node] |= _sides_at(state, color, cell)
        for side in (NEAR_SIDE, FAR_SIDE):
            if (board.touching[node] >> side) & 1:
                board.touching[side] |= 1 << node
        for direction in range(6):
            near = state.neighbors[cell, direction]
            if near < MAX_CELLS and nodes[near] != _NO_NODE:
                board.touching[node] |= 1 << nodes[near]
    return True


@jit
def _add_link_as_threat(board: Connections, number: int) -> None:
    """A link between the sides is a threat. Its zone is its carrier and the captured cells.

    The search is not trusted, so this checks that the number is that of such a link.
    """
    link = board.links[number]
    if not (is_made(board, number) and link.low == NEAR_SIDE and link.high == FAR_SIDE):
        return
    zone = widened(board.captured)
    nodes = widened(link.carrier)
    while nodes:
        zone |= board.node_bits[lowest_bit(nodes)]
        nodes &= nodes - 1
    if board.count == 0 and link.weak == NO_NODES:
        board.is_unstoppable = True
    add_threat(board, zone)


@implements(facts.find_threats, HexState)
def find_threats(state: HexState, color: int, must_win: bool, board: Connections) -> None:
    cells = scratch(SLOTS)
    for cell in range(state.cell_count):
        cells[cell] = state.cells[cell]
    for beyond_edge in range(MAX_CELLS, SLOTS):
        cells[beyond_edge] = state.cells[beyond_edge]
    while _fill_captured(state, cells):
        pass
    for cell in range(state.cell_count):
        if state.cells[cell] == EMPTY and cells[cell] == color:
            board.captured |= board.bits[cell]

    if not _make_graph(state, cells, color, board):
        return
    connect(board)
    sides = pair_of(board, NEAR_SIDE, FAR_SIDE)
    for index in range(sides.full_count):
        _add_link_as_threat(board, sides.full[index])
    for index in range(sides.semi_count):
        _add_link_as_threat(board, sides.semi[index])


@implements(facts.write_board, HexState)
def write_board(state: HexState, images: Array, spare: StepList, out: Array) -> int:
    """A designer's game would also write its own variables, but in Hex the stones decide all."""
    return write_stones(state, images, spare, out)
