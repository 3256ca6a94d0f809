"""The loops on a torus board, for the picture to draw and for the result to speak of."""

from collections.abc import Collection, Iterable, Iterator

from linkboard.boards.torus import N_S, Copy, Torus, Trip
from linkboard.core.graphs import shortest_path

# How many copies of the board a loop may stray beyond its own trip, before it closes.
_FURTHEST_STRAY = 3


def _steps(board: Torus, own: Collection[str], copy: Copy, counting: bool) -> Iterator[Copy]:
    """A loop that is `counting` for the westerly rule crosses no slanted seam."""
    cell, (east, west) = copy
    for near, (more_east, more_west) in board.links[cell]:
        if near in own and (more_east == more_west or not counting):
            yield near, (east + more_east, west + more_west)


def trip_of(board: Torus, own: Collection[str]) -> Trip | None:
    """The way that these stones wrap, if they do. If they wrap in several, it is one of those."""
    reached: dict[str, Trip] = {}
    for start in own:
        open_copies: list[Copy] = [] if start in reached else [(start, (0, 0))]
        while open_copies:
            cell, (east, west) = copy = open_copies.pop()
            if cell not in reached:
                reached[cell] = east, west
                open_copies += _steps(board, own, copy, counting=False)
            elif reached[cell] != (east, west):
                trip = east - reached[cell][0], west - reached[cell][1]
                return max(trip, (-trip[0], -trip[1]))
    return None


def _loop_from(
    board: Torus, own: Collection[str], start: str, trip: Trip, counting: bool
) -> list[Copy]:
    furthest = max(map(abs, trip)) + _FURTHEST_STRAY

    def steps(copy: Copy) -> Iterator[Copy]:
        onward = _steps(board, own, copy, counting)
        return ((near, to) for near, to in onward if max(map(abs, to)) <= furthest)

    return shortest_path([(start, (0, 0))], [(start, trip)], steps)


def shortest_loop(board: Torus, own: Collection[str], trips: Iterable[Trip]) -> list[Copy]:
    """The shortest loop that makes one of these trips, or an empty list."""
    on_rim = [cell for cell in board.places if cell in own and set(board.trips[cell]) != {(0, 0)}]
    loops = (_loop_from(board, own, at, trip, counting=False) for trip in trips for at in on_rim)
    return min(filter(None, loops), key=len, default=[])


def westerly_loop(board: Torus, own: Collection[str]) -> list[Copy]:
    """The most westerly upright loop that crosses no slanted seam, or an empty list."""
    starts = (cell for cell in board.rows[0] if cell in own)
    walks = (_loop_from(board, own, start, N_S, counting=True) for start in starts)
    walk = next(filter(None, walks), [])
    # The walk may have started on a spur, which is no part of the loop.
    loops = (_loop_from(board, own, cell, N_S, counting=True) for cell, _ in walk)
    return min(loops, key=len, default=[])
