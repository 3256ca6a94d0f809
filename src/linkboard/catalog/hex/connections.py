"""Virtual connections, and the only three ways to make one, after Vadim Anshelevich.

A connection joins two nodes: empty cells, groups of one colour, or its sides. It says that the
colour, holding both, can join them inside the empty cells of its `carrier`, if it moves first or
if the other colour moves anywhere but in `weak`. It is full if nothing is weak.

Each rule checks its own conditions, so whatever search calls them, every connection is true.
"""

from typing import Annotated

from linkboard.native.facts import Zones
from linkboard.native.jit import inline
from linkboard.native.structs import I8, I64, Array, Records

NODES, MOST_LINKS, MOST_FULL, MOST_WEAK = 64, 16384, 4, 10
NEAR_SIDE, FAR_SIDE = 0, 1
NO_LINK = -1


class Link:
    """One virtual connection. Its sets have a bit for each node."""

    carrier: I64
    weak: I64
    low: I8
    high: I8


class Pair:
    """The search's lists for two nodes. The first `used` of the full links have been built on."""

    full_count: I8
    weak_count: I8
    used: I8
    full: Annotated[Array, "i2", MOST_FULL]
    weak: Annotated[Array, "i2", MOST_WEAK]


class Connections(Zones):
    """One colour's board as a graph, the connections made so far, and work space for the search.

    `held` has the nodes that are stones or sides. `node_bits` has each empty node's bit in a zone.
    """

    node_count: I64
    held: I64
    touching: Annotated[Array, "i8", NODES]
    node_bits: Annotated[Array, "i8", NODES]
    link_count: I64
    links: Annotated[Records[Link], Link, MOST_LINKS]
    linked: Annotated[Array, "i8", NODES]
    queue_length: I64
    queue: Annotated[Array, "i2", MOST_LINKS]
    pairs: Annotated[Records[Pair], Pair, NODES * NODES]


@inline
def _add(board: Connections, one: int, other: int, carrier: int, weak: int) -> int:
    if board.link_count == MOST_LINKS or one == other:
        return NO_LINK
    link = board.links[board.link_count]
    link.low, link.high, link.carrier, link.weak = min(one, other), max(one, other), carrier, weak
    board.link_count += 1
    return board.link_count - 1


@inline
def is_made(board: Connections, link: int) -> bool:
    """Whether a number is that of a link on this board."""
    return 0 <= link < board.link_count


@inline
def by_touching(board: Connections, one: int, other: int) -> int:
    """Neighbours are joined already."""
    return _add(board, one, other, 0, 0) if board.touching[one] >> other & 1 else NO_LINK


@inline
def in_series(board: Connections, first: int, second: int, middle: int) -> int:
    """Two full links with no cell in common, end to end. If they meet on an empty cell, the
    colour must play there first."""
    if not (is_made(board, first) and is_made(board, second)):
        return NO_LINK
    a, b = board.links[first], board.links[second]
    one, other = a.low + a.high - middle, b.low + b.high - middle
    meet = (middle == a.low) | (middle == a.high) and (middle == b.low) | (middle == b.high)
    if not meet or a.weak | b.weak or (a.carrier | 1 << one) & (b.carrier | 1 << other):
        return NO_LINK
    if board.held >> middle & 1:
        return _add(board, one, other, a.carrier | b.carrier, 0)
    carrier = a.carrier | b.carrier | 1 << middle
    return _add(board, one, other, carrier, carrier)


@inline
def in_parallel(board: Connections, first: int, second: int) -> int:
    """Two links between the same nodes. Only a cell that is weak in both can stop both."""
    if not (is_made(board, first) and is_made(board, second)):
        return NO_LINK
    a, b = board.links[first], board.links[second]
    if a.low != b.low or a.high != b.high:
        return NO_LINK
    return _add(board, a.low, a.high, a.carrier | b.carrier, a.weak & b.weak)
