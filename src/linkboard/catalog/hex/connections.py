"""Virtual connections, and the only three ways to make one, after Vadim Anshelevich.

One colour's board is a graph. Its *nodes* are the empty cells, the colour's groups and its two
sides. A virtual connection, or *link* for short, joins two nodes. It says that if the colour holds
both, it can join them using only the empty cells of the link's `carrier`. It can do so if it moves
first, or if the other colour moves first anywhere but on a `weak` cell. A link is *full* if it has
no weak cell, and is a *semi* link otherwise.

Each rule checks its own conditions. So every link is true, whatever search calls the rules, and the
checker of proofs need not trust that search.
"""

from typing import Annotated

from linkboard.native.facts import Zones
from linkboard.native.jit import inline
from linkboard.native.structs import I8, I64, Array, Records

MAX_NODES = 64
"""A set of nodes is one word."""
MAX_LINKS = 16384
# How many links of each kind the search keeps for one pair of nodes.
MAX_FULL = 4
MAX_SEMI = 10

# The nodes of the colour's two sides.
NEAR_SIDE = 0
FAR_SIDE = 1

NO_LINK = -1
NO_NODES = 0


class VirtualConnection:
    """One link, between the nodes `low` and `high`. Its sets have a bit for each node."""

    carrier: I64
    weak: I64
    low: I8
    high: I8


class NodePair:
    """The search's lists of the links between two nodes."""

    full_count: I8
    semi_count: I8
    extended_count: I8
    """How many of the full links the search has built on. They come first."""
    full: Annotated[Array, "i2", MAX_FULL]
    semi: Annotated[Array, "i2", MAX_SEMI]


class Connections(Zones):
    """One colour's board as a graph, the links made so far, and work space for the search."""

    node_count: I64
    held: I64
    """The nodes that are groups or sides, and not empty cells."""
    touching: Annotated[Array, "i8", MAX_NODES]
    """Each node's neighbours."""
    node_bits: Annotated[Array, "i8", MAX_NODES]
    """Each empty node's bit in a zone."""

    link_count: I64
    links: Annotated[Records[VirtualConnection], VirtualConnection, MAX_LINKS]
    """A link's number is its index here. Only the three rules write to this list."""

    linked: Annotated[Array, "i8", MAX_NODES]
    """For each node, those to which it has a full link that the search has built on."""
    queue_length: I64
    queue: Annotated[Array, "i2", MAX_LINKS]
    """The full links, in the order that the search builds on them."""
    pairs: Annotated[Records[NodePair], NodePair, MAX_NODES * MAX_NODES]


@inline
def _add(board: Connections, one: int, other: int, carrier: int, weak: int) -> int:
    """Store a link and return its number, or return `NO_LINK` if it has no room or no use."""
    if board.link_count == MAX_LINKS or one == other:
        return NO_LINK
    link = board.links[board.link_count]
    link.low = min(one, other)
    link.high = max(one, other)
    link.carrier = carrier
    link.weak = weak
    board.link_count += 1
    return board.link_count - 1


@inline
def is_made(board: Connections, link: int) -> bool:
    """Whether a number is that of a link on this board."""
    return 0 <= link < board.link_count


@inline
def by_touching(board: Connections, one: int, other: int) -> int:
    """The first rule: neighbours have a full link that needs no cells.

    Like the other rules, it returns the new link's number, or `NO_LINK` if it does not apply.
    """
    if (board.touching[one] >> other) & 1:
        return _add(board, one, other, NO_NODES, NO_NODES)
    return NO_LINK


@inline
def in_series(board: Connections, first: int, second: int, middle: int) -> int:
    """The AND rule: two full links that meet at `middle`, and have no cell in common.

    If `middle` is an empty cell, the colour must play there first, so the result is a semi link.
    """
    if not (is_made(board, first) and is_made(board, second)):
        return NO_LINK
    first_link = board.links[first]
    second_link = board.links[second]
    first_meets = (middle == first_link.low) | (middle == first_link.high)
    second_meets = (middle == second_link.low) | (middle == second_link.high)
    are_full = (first_link.weak | second_link.weak) == NO_NODES
    if not (first_meets and second_meets and are_full):
        return NO_LINK

    first_end = first_link.low + first_link.high - middle
    second_end = second_link.low + second_link.high - middle
    first_needs = first_link.carrier | (1 << first_end)
    second_needs = second_link.carrier | (1 << second_end)
    if first_needs & second_needs:
        return NO_LINK

    carrier = first_link.carrier | second_link.carrier
    if (board.held >> middle) & 1:
        return _add(board, first_end, second_end, carrier, NO_NODES)
    carrier |= 1 << middle
    return _add(board, first_end, second_end, carrier, carrier)


@inline
def in_parallel(board: Connections, first: int, second: int) -> int:
    """The OR rule: of two links between the same nodes, only a cell weak in both can stop both."""
    if not (is_made(board, first) and is_made(board, second)):
        return NO_LINK
    first_link = board.links[first]
    second_link = board.links[second]
    if first_link.low != second_link.low or first_link.high != second_link.high:
        return NO_LINK
    carrier = first_link.carrier | second_link.carrier
    weak = first_link.weak & second_link.weak
    return _add(board, first_link.low, first_link.high, carrier, weak)
