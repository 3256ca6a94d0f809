"""The China Labyrinth as a puzzle: lifting tiles from a solution, and hints for laying them."""

import math
import random
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from linkboard.catalog.tangle.boards import BLANK, PATTERNS, laid_beside, pattern_of
from linkboard.catalog.tangle.labyrinth import complete, find_solution
from linkboard.core.hexes import Axial, around, center
from linkboard.native.chance import seed_from

GRADES = (5, 10, 16, 24, 40, 64)
"""How many tiles are lifted, at each grade of difficulty."""

Tile: TypeAlias = tuple[Axial, int]
"""A place, and the pattern that lies there."""
Solution: TypeAlias = Collection[Axial]
"""The places of a solution's tiles, which decide their patterns."""

# A puzzle is made from the most compact of this many solutions.
_SHAPES_TRIED = 30
# The nodes for a hint's main search, and for its test of each tile that the player has laid.
_NODES = 6_000_000
_NODES_PER_TILE = 150_000


def _extent(cells: Collection[Axial]) -> float:
    """The width or the height of a shape's picture, whichever is greater."""
    xs, ys = zip(*map(center, cells), strict=True)
    return float(max(max(xs) - min(xs), max(ys) - min(ys)))


def _patch(cells: Collection[Axial], count: int, chance: random.Random) -> set[Axial]:
    """So many connected cells. A tile that is lifted alone would leave a gap that gives it away."""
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
    """Lift so many tiles from a two-group solution that is compact enough for a phone."""
    chance = random.Random(seed_from("puzzle", lifted, seed))
    solutions = (find_solution(chance.getrandbits(63)) for _ in range(_SHAPES_TRIED))
    most_compact = min(solutions, key=lambda groups: _extent(groups[0]))
    cells = laid_beside((), most_compact)
    if lifted == len(PATTERNS):
        return Puzzle({}, cells)
    large_group = [place for place in cells if pattern_of(place, cells) != BLANK]
    staying = cells - _patch(large_group, lifted, chance)
    return Puzzle({place: pattern_of(place, cells) for place in sorted(staying)}, cells)


def is_solved(tiles: Mapping[Axial, int]) -> bool:
    """Whether all 64 tiles lie as they must."""
    all_fit = all(pattern_of(place, tiles) == pattern for place, pattern in tiles.items())
    return all_fit and sorted(tiles.values()) == list(PATTERNS)


class Hint(NamedTuple):
    """What the player should do next: lay one tile, or else lift some."""

    lay: Tile | None
    lift: list[Axial]
    is_proven: bool
    """Whether it is proven that no solution keeps all the tiles. The search may just find none."""
    solution: Solution
    """One solution that follows once the hint is taken."""


def _agrees(solution: Solution, tile: Tile) -> bool:
    place, pattern = tile
    return place in solution and pattern_of(place, solution) == pattern


def _next_tile(solution: Solution, tiles: Mapping[Axial, int]) -> Tile | None:
    """The missing tile of which most is known already, so that the player could have seen it."""

    def obviousness(place: Axial) -> tuple[int, int, float]:
        laid_neighbours = sum(near in tiles for near in around(place))
        beams = pattern_of(place, solution).bit_count()
        return laid_neighbours, beams, -math.hypot(*center(place))

    missing = sorted(set(solution) - tiles.keys())
    if not missing:
        return None
    place = max(missing, key=obviousness)
    return place, pattern_of(place, solution)


def _solution_with(
    tiles: Mapping[Axial, int], nodes: int, known: Sequence[Solution]
) -> tuple[Solution | None, bool]:
    """Like `complete`. If the search finds nothing, a `known` solution may still serve."""
    found, is_sure = complete(tiles, nodes)
    if found is not None:
        return found, is_sure
    for solution in known:
        if all(_agrees(solution, tile) for tile in tiles.items()):
            return solution, is_sure
    return None, is_sure


def hint(
    fixed: Mapping[Axial, int], laid: Sequence[Tile], known: Sequence[Solution] = ()
) -> Hint | None:
    """What to do next, or None if nothing helps. `laid` has the player's tiles, oldest first."""
    tiles = {**fixed, **dict(laid)}
    solution, is_proven = _solution_with(tiles, _NODES, known)
    if solution:
        return Hint(lay=_next_tile(solution, tiles), lift=[], is_proven=False, solution=solution)

    # Start again from the fixed tiles, and keep each of the player's that some solution allows.
    kept = dict(fixed)
    solution, _ = _solution_with(kept, _NODES, known)
    if not solution:
        return None
    to_lift = []
    for place, pattern in laid:
        with_tile = {**kept, place: pattern}
        if not _agrees(solution, (place, pattern)):
            other_solution, _ = _solution_with(with_tile, _NODES_PER_TILE, known)
            if not other_solution:
                to_lift.append(place)
                continue
            solution = other_solution
        kept = with_tile
    to_lay = None if to_lift else _next_tile(solution, tiles)
    return Hint(lay=to_lay, lift=to_lift, is_proven=is_proven, solution=solution)
