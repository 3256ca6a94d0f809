"""The loops on a torus board, for the picture to draw and for the result to speak of.

A loop is a walk over one colour's stones, from a cell to the same cell in another copy of the
board. Throughout, `own` is the cells that hold the colour's stones.
"""

from collections.abc import Callable, Collection, Iterable, Iterator

from linkboard.boards.torus import HOME, N_S, Copy, Torus, Trip
from linkboard.core.graphs import least_cost, shortest_path

# How many copies of the board a loop may stray beyond its own trip, before it closes.
_FURTHEST_STRAY = 3


def _steps(
    board: Torus, own: Collection[str], copy: Copy, *, slanted_seams: bool
) -> Iterator[Copy]:
    """The stones next to one, each with the copy of the board that it then lies in."""
    cell, (east, west) = copy
    for near, (more_east, more_west) in board.links[cell]:
        is_slanted = more_east != more_west
        if near in own and (slanted_seams or not is_slanted):
            yield near, (east + more_east, west + more_west)


def trip_of(board: Torus, own: Collection[str]) -> Trip | None:
    """The way that these stones wrap, if they do. If they wrap in several ways, it is any one."""
    reached: dict[str, Trip] = {}
    for start in own:
        if start in reached:
            continue
        waiting: list[Copy] = [(start, HOME)]
        while waiting:
            cell, trip = waiting.pop()
            if cell not in reached:
                reached[cell] = trip
                waiting += _steps(board, own, (cell, trip), slanted_seams=True)
            elif reached[cell] != trip:
                return _trip_between(reached[cell], trip)
    return None


def _trip_between(one: Trip, other: Trip) -> Trip:
    """A loop can be walked either way, so this gives the greater of a trip and its reverse."""
    east = other[0] - one[0]
    west = other[1] - one[1]
    return max((east, west), (-east, -west))


def _length_of(trip: Trip) -> int:
    east, west = trip
    return max(abs(east), abs(west))


def _steps_toward(
    board: Torus, own: Collection[str], trip: Trip, *, slanted_seams: bool
) -> Callable[[Copy], Iterator[Copy]]:
    """The steps over these stones that a loop with this trip may take."""
    furthest = _length_of(trip) + _FURTHEST_STRAY

    def steps(copy: Copy) -> Iterator[Copy]:
        for near, near_trip in _steps(board, own, copy, slanted_seams=slanted_seams):
            if _length_of(near_trip) <= furthest:
                yield near, near_trip

    return steps


def _loop_from(
    board: Torus, own: Collection[str], start: str, trip: Trip, *, slanted_seams: bool
) -> list[Copy]:
    """The shortest loop through `start` that makes this trip, or an empty list."""
    steps = _steps_toward(board, own, trip, slanted_seams=slanted_seams)
    return shortest_path([(start, HOME)], [(start, trip)], steps)


def _on_rim(board: Torus, cells: Collection[str]) -> list[str]:
    """Those of the cells that touch a seam. Every loop has one."""
    return [cell for cell in board.places if cell in cells and set(board.trips[cell]) != {HOME}]


def stones_to_loop(
    board: Torus, own: Collection[str], empty: Collection[str], trip: Trip
) -> int | None:
    """How many more stones are enough for a loop with this trip, or None if there can be none."""
    usable = {*own, *empty}
    steps = _steps_toward(board, usable, trip, slanted_seams=True)
    costs = []
    for start in _on_rim(board, usable):
        # The walk ends on a copy of its first cell, which must not be counted twice.
        first_steps = steps((start, HOME))
        costs.append(least_cost(first_steps, [(start, trip)], steps, lambda at: at[0] in empty))
    return min((cost for cost in costs if cost is not None), default=None)


def shortest_loop(board: Torus, own: Collection[str], trips: Iterable[Trip]) -> list[Copy]:
    """The shortest loop that makes one of these trips, or an empty list."""
    loops = (
        _loop_from(board, own, start, trip, slanted_seams=True)
        for trip in trips
        for start in _on_rim(board, own)
    )
    return min((loop for loop in loops if loop), key=len, default=[])


def westerly_loop(board: Torus, own: Collection[str]) -> list[Copy]:
    """The most westerly upright loop that crosses no slanted seam, or an empty list."""

    def loop_through(cell: str) -> list[Copy]:
        return _loop_from(board, own, cell, N_S, slanted_seams=False)

    for start in board.rows[0]:
        walk = loop_through(start) if start in own else []
        if walk:
            # The walk may have started on a spur, which is no part of the loop.
            return min((loop_through(cell) for cell, _trip in walk), key=len)
    return []
