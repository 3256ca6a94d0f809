"""What the checker of proofs takes as part of Hex's rules: captured cells and connections."""

import itertools

import numpy as np

from linkboard.catalog.hex.connections import FAR_SIDE, NEAR_SIDE, NODES, Connections, is_made
from linkboard.catalog.hex.h_search import connect, pair_of
from linkboard.catalog.hex.speed import BLACK, HexState
from linkboard.native import facts
from linkboard.native.facts import add_threat, write_stones
from linkboard.native.grid import EMPTY, MAX_CELLS, SLOTS
from linkboard.native.intrinsics import lowest_bit, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList, implements
from linkboard.native.structs import Array

_NO_NODE = -1


def _dead_rings() -> Array:
    """For each ring of six neighbours, at two bits each: whether the cell inside can never matter.

    That is so if, however the ring fills, each colour has at most one run in it. The cell then
    joins nothing that is not joined without it.
    """
    is_dead = np.ones(1 << 12, np.int8)
    places = 4 ** np.arange(6)
    is_hidden = np.array(list(itertools.product((False, True), repeat=6)))
    for full in np.array(list(itertools.product((0, 1), repeat=6))):
        if (full != np.roll(full, 1)).sum() > 2:
            is_dead[np.where(is_hidden, EMPTY, full) @ places] = False
    return is_dead


_IS_DEAD = _dead_rings()


@inline
def _ring(state: HexState, cells: Array, cell: int) -> int:
    ring = 0
    for direction in range(6):
        ring |= cells[state.neighbors[cell, direction]] << 2 * direction
    return ring


@inline
def _is_dead_with(ring: int, direction: int, color: int) -> bool:
    return bool(_IS_DEAD[ring ^ (EMPTY ^ color) << 2 * direction])


@jit
def _fill_captured(state: HexState, cells: Array) -> bool:
    """Give a colour two neighbours if its stone on either kills the other. Returns if it did.

    It could answer a stone in one by taking the other, and so has them both already.
    """
    has_filled = False
    for cell in range(state.cell_count):
        ring = _ring(state, cells, cell) if cells[cell] == EMPTY else 0
        for direction in range(3):
            other = state.neighbors[cell, direction]
            for color in range(2):
                if (
                    cells[cell] == cells[other] == EMPTY
                    and _is_dead_with(ring, direction, color)
                    and _is_dead_with(_ring(state, cells, other), direction + 3, color)
                ):
                    cells[cell] = cells[other] = color
                    has_filled = True
    return has_filled


@inline
def _sides_at(state: HexState, color: int, cell: int) -> int:
    line = state.places[cell, 0 if color == BLACK else 1]
    return int(line == 0) << NEAR_SIDE | int(line == state.board_size - 1) << FAR_SIDE


@jit
def _spread(state: HexState, cells: Array, nodes: Array, first: int, node: int) -> None:
    """Give a node to the group of stones at `first`."""
    queue = scratch(MAX_CELLS)
    queue[0], nodes[first], waiting = first, node, 1
    while waiting:
        waiting -= 1
        cell = queue[waiting]
        for direction in range(6):
            near = state.neighbors[cell, direction]
            if near < MAX_CELLS and cells[near] == cells[first] and nodes[near] == _NO_NODE:
                queue[waiting], nodes[near] = near, node
                waiting += 1


@jit
def _number_nodes(state: HexState, cells: Array, color: int, nodes: Array) -> int:
    """A group on a side is part of that side. Returns how many nodes there are."""
    for cell in range(state.cell_count):
        nodes[cell] = _NO_NODE
    for cell in range(state.cell_count):
        sides = _sides_at(state, color, cell)
        if sides and cells[cell] == color and nodes[cell] == _NO_NODE:
            _spread(state, cells, nodes, cell, lowest_bit(sides))
    count = FAR_SIDE + 1
    for cell in range(state.cell_count):
        if cells[cell] == EMPTY:
            nodes[cell] = count
            count += 1
        elif cells[cell] == color and nodes[cell] == _NO_NODE:
            _spread(state, cells, nodes, cell, count)
            count += 1
    return count


@jit
def _make_graph(state: HexState, cells: Array, color: int, board: Connections) -> bool:
    """Returns whether the nodes fit."""
    nodes = scratch(MAX_CELLS)
    board.node_count = _number_nodes(state, cells, color, nodes)
    if board.node_count > NODES:
        return False
    board.held = 1 << NEAR_SIDE | 1 << FAR_SIDE
    for node in range(board.node_count):
        board.touching[node] = 0
    for cell in range(state.cell_count):
        node = nodes[cell]
        if node != _NO_NODE:
            board.held |= int(cells[cell] == color) << node
            board.node_bits[node] = board.bits[cell]
            board.touching[node] |= _sides_at(state, color, cell)
            for side in (NEAR_SIDE, FAR_SIDE):
                board.touching[side] |= (board.touching[node] >> side & 1) << node
            for direction in range(6):
                near = state.neighbors[cell, direction]
                if near < MAX_CELLS and nodes[near] != _NO_NODE:
                    board.touching[node] |= 1 << nodes[near]
    return True


@jit
def _add_link(board: Connections, number: int) -> None:
    """A link between the sides is a threat, in its carrier and the captured cells."""
    link = board.links[number]
    if is_made(board, number) and link.low == NEAR_SIDE and link.high == FAR_SIDE:
        zone, nodes = widened(board.captured), widened(link.carrier)
        while nodes:
            zone |= board.node_bits[lowest_bit(nodes)]
            nodes &= nodes - 1
        board.is_unstoppable |= board.count == 0 and link.weak == 0
        add_threat(board, zone)


@implements(facts.find_threats, HexState)
def find_threats(state: HexState, color: int, must_win: bool, board: Connections) -> None:
    cells = scratch(SLOTS)
    for cell in range(state.cell_count):
        cells[cell] = state.cells[cell]
    for beyond in range(MAX_CELLS, SLOTS):
        cells[beyond] = state.cells[beyond]
    while _fill_captured(state, cells):
        pass
    for cell in range(state.cell_count):
        board.captured |= board.bits[cell] * (state.cells[cell] == EMPTY and cells[cell] == color)
    if _make_graph(state, cells, color, board):
        connect(board)
        sides = pair_of(board, NEAR_SIDE, FAR_SIDE)
        for index in range(sides.full_count):
            _add_link(board, sides.full[index])
        for index in range(sides.weak_count):
            _add_link(board, sides.weak[index])


@implements(facts.write_board, HexState)
def write_board(state: HexState, images: Array, spare: StepList, out: Array) -> int:
    """The stones decide all that a designer's game would add."""
    return write_stones(state, images, spare, out)
