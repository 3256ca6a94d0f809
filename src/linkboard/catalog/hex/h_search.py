"""H-search, which chooses the virtual connections that the rules in `connections` are to make.

It starts from the links between neighbours. Each full link joins a queue, and in its turn is put in
series with the earlier full links at both of its ends. When the semi links between two nodes have
no weak cell in common, they are put in parallel, which gives another full link for the queue.
"""

from linkboard.catalog.hex.connections import (
    FAR_SIDE,
    MAX_FULL,
    MAX_NODES,
    MAX_SEMI,
    NEAR_SIDE,
    NO_LINK,
    NO_NODES,
    Connections,
    NodePair,
    by_touching,
    in_parallel,
    in_series,
)
from linkboard.native.intrinsics import lowest_bit, popcount, widened
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array

# In choosing a link to put in parallel, a cell that stays weak costs this many new carrier cells.
_WEAK_CELL_COST = 2
_ABOVE_ANY_COST = 4 * MAX_NODES


@inline
def pair_of(board: Connections, one: int, other: int) -> NodePair:
    """The lists of the links between two nodes."""
    return board.pairs[board.node_count * min(one, other) + max(one, other)]


@inline
def _has_smaller(board: Connections, links: Array, count: int, carrier: int) -> bool:
    """Whether any of the first `count` links needs no cell outside this carrier."""
    found = False
    for index in range(count):
        outside = board.links[links[index]].carrier & ~carrier
        found |= outside == NO_NODES
    return found


@inline
def _keep_full(board: Connections, pair: NodePair, link: int) -> None:
    pair.full[pair.full_count] = link
    pair.full_count += 1
    board.queue[board.queue_length] = link
    board.queue_length += 1


@jit
def _combine(board: Connections, pair: NodePair, link: int) -> None:
    """Put a new link in parallel with the pair's semi links until it is full, and then keep it.

    The choice is greedy: each time it takes the link that leaves least weak and adds least carrier.
    """
    while link != NO_LINK and board.links[link].weak:
        so_far = board.links[link]
        best = NO_LINK
        least_cost = _ABOVE_ANY_COST
        for index in range(pair.semi_count):
            other = board.links[pair.semi[index]]
            still_weak = popcount(so_far.weak & other.weak)
            added_cells = popcount(other.carrier & ~so_far.carrier)
            cost = _WEAK_CELL_COST * still_weak + added_cells
            mended = so_far.weak & ~other.weak
            if mended and cost < least_cost:
                best = widened(pair.semi[index])
                least_cost = cost
        link = in_parallel(board, link, best)
    if link == NO_LINK:
        return
    if not _has_smaller(board, pair.full, pair.full_count, board.links[link].carrier):
        _keep_full(board, pair, link)


@inline
def _try_series(board: Connections, pair: NodePair, first: int, second: int, middle: int) -> None:
    """Join two full links at `middle`, unless the pair at their far ends has as good a link."""
    # The key is the cell that the colour must play first. Only a semi link has one.
    key = (1 << middle) & ~board.held
    is_semi = key != NO_NODES
    carrier = board.links[first].carrier | board.links[second].carrier | key
    if pair.full_count == MAX_FULL or _has_smaller(board, pair.full, pair.full_count, carrier):
        return
    if is_semi and _has_smaller(board, pair.semi, pair.semi_count, carrier):
        return

    weak_in_all = carrier if is_semi else NO_NODES
    for index in range(pair.semi_count):
        weak_in_all &= board.links[pair.semi[index]].weak
    leads_to_full = weak_in_all == NO_NODES
    has_room = pair.semi_count < MAX_SEMI
    if not (leads_to_full or has_room):
        return

    link = in_series(board, first, second, middle)
    if link == NO_LINK:
        return
    if leads_to_full:
        _combine(board, pair, link)
    if is_semi and has_room:
        pair.semi[pair.semi_count] = link
        pair.semi_count += 1


@inline
def _extend(board: Connections, link: int, end: int, middle: int) -> None:
    """Put a link from `end` to `middle` in series with each earlier full link from `middle`."""
    taken = board.links[link].carrier | (1 << end)
    others = board.linked[middle] & ~taken
    while others:
        other = lowest_bit(others)
        onward = pair_of(board, middle, other)
        whole = pair_of(board, end, other)
        for index in range(onward.extended_count):
            second = onward.full[index]
            if (board.links[second].carrier & taken) == NO_NODES:
                _try_series(board, whole, link, second, middle)
        others &= others - 1


@jit
def _start(board: Connections) -> None:
    """Forget every link, and make those between neighbours."""
    board.link_count = 0
    board.queue_length = 0
    for one in range(board.node_count):
        board.linked[one] = NO_NODES
        for other in range(one + 1, board.node_count):
            pair = pair_of(board, one, other)
            pair.full_count = 0
            pair.semi_count = 0
            pair.extended_count = 0
            if (board.touching[one] >> other) & 1:
                _keep_full(board, pair, by_touching(board, one, other))


@jit
def connect(board: Connections) -> None:
    """Make links, the simplest first, until the sides have a full one or none is left to make."""
    _start(board)
    sides = pair_of(board, NEAR_SIDE, FAR_SIDE)
    done = 0
    while done < board.queue_length and sides.full_count == 0:
        link = widened(board.queue[done])
        done += 1
        low = widened(board.links[link].low)
        high = widened(board.links[link].high)
        pair_of(board, low, high).extended_count += 1
        board.linked[low] |= 1 << high
        board.linked[high] |= 1 << low
        for end, middle in ((low, high), (high, low)):
            # Links are never joined through a side.
            if middle > FAR_SIDE:
                _extend(board, link, end, middle)
