"""H-search: which virtual connections to make. Only the rules in `connections` make them."""

from linkboard.catalog.hex.connections import (
    FAR_SIDE,
    MOST_FULL,
    MOST_WEAK,
    NEAR_SIDE,
    NO_LINK,
    NODES,
    Connections,
    Pair,
    by_touching,
    in_parallel,
    in_series,
)
from linkboard.native.intrinsics import lowest_bit, popcount, widened
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array


@inline
def pair_of(board: Connections, one: int, other: int) -> Pair:
    """The lists for two nodes."""
    return board.pairs[board.node_count * min(one, other) + max(one, other)]


@inline
def _has_smaller(board: Connections, links: Array, count: int, carrier: int) -> bool:
    found = False
    for index in range(count):
        found |= board.links[links[index]].carrier & ~carrier == 0
    return found


@inline
def _keep_full(board: Connections, pair: Pair, link: int) -> None:
    pair.full[pair.full_count] = board.queue[board.queue_length] = link
    pair.full_count += 1
    board.queue_length += 1


@jit
def _combine(board: Connections, pair: Pair, link: int) -> None:
    """Make a full link from a new weak one, each time adding the one that leaves least weak."""
    while link != NO_LINK and board.links[link].weak:
        so_far, best, least = board.links[link], NO_LINK, 4 * NODES
        for index in range(pair.weak_count):
            other = board.links[pair.weak[index]]
            cost = 2 * popcount(so_far.weak & other.weak) + popcount(
                other.carrier & ~so_far.carrier
            )
            if so_far.weak & ~other.weak and cost < least:
                best, least = pair.weak[index], cost
        link = in_parallel(board, link, best)
    if link != NO_LINK and not _has_smaller(
        board, pair.full, pair.full_count, board.links[link].carrier
    ):
        _keep_full(board, pair, link)


@inline
def _try_series(board: Connections, pair: Pair, first: int, second: int, middle: int) -> None:
    """Join two links, unless the pair has one with a smaller carrier."""
    key = 1 << middle & ~board.held
    carrier = board.links[first].carrier | board.links[second].carrier | key
    if pair.full_count == MOST_FULL or _has_smaller(board, pair.full, pair.full_count, carrier):
        return
    if key and _has_smaller(board, pair.weak, pair.weak_count, carrier):
        return
    weak = carrier if key else 0
    for index in range(pair.weak_count):
        weak &= board.links[pair.weak[index]].weak
    has_room = pair.weak_count < MOST_WEAK
    link = in_series(board, first, second, middle) if has_room or not weak else NO_LINK
    if link == NO_LINK:
        return
    if not weak:
        _combine(board, pair, link)
    if key and has_room:
        pair.weak[pair.weak_count] = link
        pair.weak_count += 1


@inline
def _extend(board: Connections, link: int, end: int, middle: int) -> None:
    """Put a link in series with each earlier one from its `middle` end."""
    taken = board.links[link].carrier | 1 << end
    others = board.linked[middle] & ~taken
    while others:
        other = lowest_bit(others)
        onward, whole = pair_of(board, middle, other), pair_of(board, end, other)
        for index in range(onward.used):
            if not board.links[onward.full[index]].carrier & taken:
                _try_series(board, whole, link, onward.full[index], middle)
        others &= others - 1


@jit
def _start(board: Connections) -> None:
    board.link_count = board.queue_length = 0
    for one in range(board.node_count):
        board.linked[one] = 0
        for other in range(one + 1, board.node_count):
            pair = pair_of(board, one, other)
            pair.full_count = pair.weak_count = pair.used = 0
            if board.touching[one] >> other & 1:
                _keep_full(board, pair, by_touching(board, one, other))


@jit
def connect(board: Connections) -> None:
    """Make links, the simplest first, until the sides are fully joined or none is left to make."""
    _start(board)
    done, sides = 0, pair_of(board, NEAR_SIDE, FAR_SIDE)
    while done < board.queue_length and sides.full_count == 0:
        link = widened(board.queue[done])
        low, high = widened(board.links[link].low), widened(board.links[link].high)
        pair_of(board, low, high).used += 1
        board.linked[low] |= 1 << high
        board.linked[high] |= 1 << low
        for end, middle in ((low, high), (high, low)):
            if middle > FAR_SIDE:
                _extend(board, link, end, middle)
        done += 1
