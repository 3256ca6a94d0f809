"""The China Labyrinth as a puzzle: lifting tiles from a solution, and hints for laying them."""

import math
import random
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from linkboard.catalog.tangle.boards import PATTERNS, laid_beside, pattern_of
from linkboard.catalog.tangle.labyrinth import complete, find_solution
from linkboard.core.hexes import Axial, around, center
from linkboard.native.chance import seed_from

GRADES = (5, 10, 16, 24, 40, 64)
"""How many tiles are lifted."""

Tile: TypeAlias = tuple[Axial, int]

_SHAPES_TRIED = 30
_NODES, _NODES_A_TILE = 6_000_000, 150_000


def _span(cells: Collection[Axial]) -> float:
    return float(max(max(axis) - min(axis) for axis in zip(*map(center, cells), strict=True)))


def _patch(cells: Collection[Axial], count: int, chance: random.Random) -> set[Axial]:
    """Cells that hang together. A tile that is lifted alone leaves a gap that gives it away."""
    patch = {chance.choice(sorted(cells))}
    while len(patch) < count:
        rim = [near for place in sorted(patch) for near in around(place) if near in cells]
        patch.add(chance.choice([near for near in rim if near not in patch]))
    return patch


class Puzzle(NamedTuple):
    """The tiles that stay, and the solution from which the others were lifted."""

    fixed: dict[Axial, int]
    solution: set[Axial]


def make_puzzle(lifted: int, seed: int) -> Puzzle:
    """From a two-group solution that is compact enough for a phone."""
    chance = random.Random(seed_from("puzzle", lifted, seed))
    solutions = (find_solution(chance.getrandbits(63)) for _ in range(_SHAPES_TRIED))
    cells = laid_beside((), min(solutions, key=lambda groups: _span(groups[0])))
    large = [place for place in cells if pattern_of(place, cells)]
    gone = cells if lifted == len(PATTERNS) else _patch(large, lifted, chance)
    return Puzzle({place: pattern_of(place, cells) for place in sorted(cells - gone)}, cells)


def is_solved(tiles: Mapping[Axial, int]) -> bool:
    """Whether all 64 tiles lie as they must."""
    fit = all(pattern_of(place, tiles) == pattern for place, pattern in tiles.items())
    return fit and sorted(tiles.values()) == list(PATTERNS)


class Hint(NamedTuple):
    """A tile to `lay`, or else the places from which to `lift` some.

    `is_proven` says that no solution keeps them all. If not, the solver just found none.
    `solution` is one that follows once the hint is taken.
    """

    lay: Tile | None
    lift: list[Axial]
    is_proven: bool
    solution: Collection[Axial]


def _agrees(solution: Collection[Axial], tile: Tile) -> bool:
    return tile[0] in solution and pattern_of(tile[0], solution) == tile[1]


def _next_tile(solution: Collection[Axial], tiles: Mapping[Axial, int]) -> Tile | None:
    """Where the most is known already, so that the player could have seen it."""

    def promise(place: Axial) -> tuple[float, ...]:
        touching = sum(near in tiles for near in around(place))
        return touching, pattern_of(place, solution).bit_count(), -math.hypot(*center(place))

    place = max(sorted(set(solution) - tiles.keys()), key=promise, default=None)
    return None if place is None else (place, pattern_of(place, solution))


def _solution_with(
    tiles: Mapping[Axial, int], nodes: int, known: Sequence[Collection[Axial]]
) -> tuple[Collection[Axial] | None, bool]:
    """Now and then the solver runs out of nodes where a solution is known already."""
    found, is_sure = complete(tiles, nodes)
    agreeing = (own for own in known if all(_agrees(own, tile) for tile in tiles.items()))
    return found or next(agreeing, None), is_sure


def hint(
    fixed: Mapping[Axial, int], laid: Sequence[Tile], known: Sequence[Collection[Axial]] = ()
) -> Hint | None:
    """What to do next, with the player's tiles in the order laid. None if nothing helps."""
    tiles = {**fixed, **dict(laid)}
    solution, is_proven = _solution_with(tiles, _NODES, known)
    if solution:
        return Hint(_next_tile(solution, tiles), [], False, solution)
    kept, lifted = dict(fixed), list[Axial]()
    if not (solution := _solution_with(kept, _NODES, known)[0]):
        return None
    for tile in laid:
        more = kept | dict([tile])
        found = (
            solution if _agrees(solution, tile) else _solution_with(more, _NODES_A_TILE, known)[0]
        )
        if found:
            kept, solution = more, found
        else:
            lifted.append(tile[0])
    return Hint(None if lifted else _next_tile(solution, tiles), lifted, is_proven, solution)
