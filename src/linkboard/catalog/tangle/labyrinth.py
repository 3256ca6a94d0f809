"""Solutions of the China Labyrinth: fresh ones from a seed, and completions of a player's tiles."""

import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from linkboard.catalog.tangle.boards import (
    BLANK,
    BOARD_CELLS,
    FIELD_RADIUS,
    PATTERNS,
    laid_beside,
    write_rows,
)
from linkboard.catalog.tangle.growth import (
    EMPTY,
    GRID_WIDTH,
    LAYER_CELLS,
    MIDDLE,
    SPARE_LAYERS,
    UNKNOWN,
    Growth,
    find_completion,
    find_group,
)
from linkboard.core.errors import LinkboardError
from linkboard.core.hexes import Axial, distance
from linkboard.native.chance import seed_from
from linkboard.native.structs import allocate

Group: TypeAlias = list[Axial]

MIN_GROUPS = 2
MAX_GROUPS = 5

# Sets of patterns, as signed words.
_ALL_PATTERNS = -1
_ALL_BUT_BLANK = ~(1 << BLANK)
# A group that is not the last may take one in this many of the patterns that are left.
_SMALL_GROUP_DIVISOR = 6


def _cell_at(place: Axial) -> int:
    q, r = place
    return MIDDLE + q + r * GRID_WIDTH


def _fence() -> list[int]:
    """The cells just outside the puzzle's field."""
    radius = FIELD_RADIUS + 1
    places = itertools.product(range(-radius, radius + 1), repeat=2)
    return [_cell_at((q, r)) for q, r in places if distance((q, r)) == radius]


_FENCE = _fence()


def _try_solution(seed: int, group_count: int) -> list[Group] | None:
    """Grow the small groups first, and then one that takes all the patterns that are left."""
    growths = allocate(Growth)
    growth = growths[0]
    growth.seed = seed
    growth.unused = _ALL_BUT_BLANK
    blank_alone = [(0, 0)]
    found = [blank_alone]
    while len(found) < group_count:
        is_last = len(found) == group_count - 1
        patterns_left = len(PATTERNS) - sum(map(len, found))
        growth.use_all = is_last
        growth.cell_limit = patterns_left if is_last else patterns_left // _SMALL_GROUP_DIVISOR
        growth.status[:LAYER_CELLS] = UNKNOWN
        if not find_group(growths):
            return None
        cells = growth.cells[: growth.cell_count].tolist()
        found.append([(cell % GRID_WIDTH, cell // GRID_WIDTH) for cell in cells])
    return sorted(found, key=len, reverse=True)


def find_solution(seed: int, number: int = 0, group_count: int = 2) -> list[Group]:
    """The `number`-th solution for a seed, as its groups, largest first.

    Each group has coordinates of its own. The blank pattern is always a group by itself, so with
    two groups the first is a Tangle board.
    """
    if not MIN_GROUPS <= group_count <= MAX_GROUPS:
        raise LinkboardError(
            f"the generator makes solutions of {MIN_GROUPS} to {MAX_GROUPS} groups"
        )
    attempt = 0
    while True:
        solution = _try_solution(seed_from("labyrinth", seed, number, attempt), group_count)
        if solution is not None:
            return solution
        attempt += 1


def distinct_solutions(seed: int, group_count: int) -> Iterator[list[Group]]:
    """A seed's solutions in order, without repeats."""
    seen = set()
    for number in itertools.count():
        solution = find_solution(seed, number, group_count)
        shapes = tuple(sorted(map(write_rows, solution)))
        if shapes not in seen:
            seen.add(shapes)
            yield solution


class Completion(NamedTuple):
    """The answer of a search for a solution that keeps some tiles."""

    solution: set[Axial] | None
    is_sure: bool
    """If there is no solution and this is false, the search only ran out of nodes."""


def _places_by_layer(growth: Growth) -> list[Group]:
    layers: list[Group] = [[] for _ in range(1 + growth.layer)]
    for cell in growth.cells[: growth.cell_count].tolist():
        layer, cell_in_layer = divmod(cell, LAYER_CELLS)
        row, column = divmod(cell_in_layer, GRID_WIDTH)
        layers[layer].append((column - GRID_WIDTH // 2, row - GRID_WIDTH // 2))
    return layers


def complete(tiles: Mapping[Axial, int], nodes: int) -> Completion:
    """Search for a solution that keeps these tiles where they are, and stays inside the field."""
    has_blank = BLANK in tiles.values()
    growths = allocate(Growth)
    growth = growths[0]
    growth.seed = seed_from("completion", sorted(tiles.items()))
    growth.use_all = True
    # The blank fits anywhere apart, so the search leaves it out unless it is laid already.
    growth.unused = _ALL_PATTERNS if has_blank else _ALL_BUT_BLANK
    growth.cell_limit = len(PATTERNS) if has_blank else BOARD_CELLS
    growth.last_layer = SPARE_LAYERS
    growth.status[_FENCE] = EMPTY

    start = np.array([(_cell_at(place), pattern) for place, pattern in tiles.items()], np.int64)
    if not find_completion(growths, start.reshape(-1, 2), nodes):
        return Completion(None, is_sure=bool(growth.nodes_left > 0))

    with_start, *new_groups = _places_by_layer(growth)
    new_groups.sort(key=len, reverse=True)
    if not has_blank:
        new_groups.append([(0, 0)])
    return Completion(laid_beside(with_start, new_groups), is_sure=True)
