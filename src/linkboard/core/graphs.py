"""Groups and paths on small graphs, for checking a setup and for marking a picture.

A graph is given by a function, `near`, that lists a node's neighbours.
"""

import heapq
import itertools
from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def _breadth_first(
    starts: Iterable[T], near: Callable[[T], Iterable[T]], goals: Collection[T] = ()
) -> dict[T, T | None]:
    """The nodes within reach, nearest first, each with the node that it was reached from.

    The search stops once it has reached one of the `goals`.
    """
    came_from: dict[T, T | None] = dict.fromkeys(starts)
    queue = deque(came_from)
    while queue and queue[0] not in goals:
        node = queue.popleft()
        for other in near(node):
            if other not in came_from:
                came_from[other] = node
                queue.append(other)
    return came_from


def groups(nodes: Iterable[T], near: Callable[[T], Iterable[T]]) -> list[list[T]]:
    """The connected groups among `nodes`, largest first."""
    left = dict.fromkeys(nodes)

    def near_and_left(node: T) -> list[T]:
        return [other for other in near(node) if other in left]

    found = []
    while left:
        first = next(iter(left))
        group = list(_breadth_first([first], near_and_left))
        found.append(group)
        for node in group:
            del left[node]
    return sorted(found, key=len, reverse=True)


def shortest_path(
    starts: Iterable[T], goals: Collection[T], near: Callable[[T], Iterable[T]]
) -> list[T]:
    """A shortest path from a start to a goal, or an empty list if there is none."""
    came_from = _breadth_first(starts, near, goals)
    node = next((reached for reached in came_from if reached in goals), None)
    path = []
    while node is not None:
        path.append(node)
        node = came_from[node]
    return path[::-1]


def least_cost(
    starts: Iterable[T],
    goals: Collection[T],
    near: Callable[[T], Iterable[T]],
    cost_of: Callable[[T], int],
) -> int | None:
    """The least sum of the nodes' costs on a path from a start to a goal, or None if there is none.

    This is Dijkstra's algorithm.
    """
    # The counter breaks ties, so that nodes are never compared.
    order = itertools.count()
    waiting = sorted((cost_of(start), next(order), start) for start in starts)
    seen = set()
    while waiting:
        cost, _, node = heapq.heappop(waiting)
        if node in goals:
            return cost
        if node not in seen:
            seen.add(node)
            for other in near(node):
                heapq.heappush(waiting, (cost + cost_of(other), next(order), other))
    return None
