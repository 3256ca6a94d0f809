"""Finding China Labyrinth solutions by growing one group at a time, from nothing or from a start.

Placing a pattern settles all six neighbours: each must be a cell, or must stay empty. The search
fills the required cell with the fewest patterns left, and restarts soon when it is stuck.
"""

import itertools
from collections.abc import Iterator, Mapping
from typing import Annotated

import numpy as np

from linkboard.catalog.tangle.boards import FIELD_RADIUS, laid_beside, write_rows
from linkboard.core.errors import LinkboardError
from linkboard.core.hexes import DIRECTIONS, Axial, distance
from linkboard.native.chance import random_below, seed_from
from linkboard.native.intrinsics import lowest_bit, popcount
from linkboard.native.jit import entry, jit
from linkboard.native.structs import I16, I32, I64, Array, Flag, Records, allocate

MIN_GROUPS, MAX_GROUPS = 2, 5

_WIDTH = 160
_START = _WIDTH * (_WIDTH + 1) // 2
# A group's first tile has no beam to the north or the west. Only seven tiles and the blank are so.
_MOST_GROUPS, _LAYER = 7, _WIDTH * _WIDTH
_OFFSETS = tuple(q + r * _WIDTH for q, r in DIRECTIONS)
# For each direction, the set of patterns with a neighbour there, as a signed word.
_WITH_BEAM = tuple(sum(1 << p for p in range(64) if p & 32 >> d) - (1 << 64) for d in range(6))
_ALL_BUT_BLANK = -2
_UNKNOWN, _REQUIRED, _FILLED, _EMPTY = range(4)
_NODES_PER_TRY = 300
_TRIES_PER_GROUP = 300
_NOISE = 5


class Growth:
    """One group being grown. `cells` lists the required ones, in the order that they were found.

    When a start is completed, each group that does not touch it grows in a layer of its own.
    """

    seed: I64
    unused: I64
    nodes_left: I32
    cell_count: I16
    cell_limit: I16
    layer: I16
    last_layer: I16
    use_all: Flag
    cells: Annotated[Array, "i4", 72]
    status: Annotated[Array, "i1", (1 + _MOST_GROUPS) * _LAYER]


@jit
def _fitting_patterns(growth: Growth, cell: int) -> int:
    patterns = growth.unused
    for direction in range(6):
        status = growth.status[cell + _OFFSETS[direction]]
        if status == _EMPTY:
            patterns &= ~_WITH_BEAM[direction]
        elif status != _UNKNOWN:
            patterns &= _WITH_BEAM[direction]
    return patterns


@jit
def _tightest_cell(growth: Growth) -> int:
    """The unfilled cell with the fewest fitting patterns, or -1 if all are filled."""
    best, fewest = -1, 65
    for index in range(growth.cell_count):
        cell = growth.cells[index]
        if growth.status[cell] == _REQUIRED:
            count = popcount(_fitting_patterns(growth, cell))
            if count < fewest:
                best, fewest = cell, count
    return best


@jit
def _pick_pattern(growth: Growth, patterns: int) -> int:
    """Crowded patterns are hard to fit late, so a large group takes them first."""
    best, best_score = 0, -1000
    while patterns:
        pattern = lowest_bit(patterns)
        beams = popcount(pattern) if growth.use_all else -popcount(pattern)
        score = 16 * beams + random_below(growth, 16 * _NOISE)
        if score > best_score:
            best, best_score = pattern, score
        patterns ^= 1 << pattern
    return best


@jit
def _require(growth: Growth, cell: int) -> None:
    growth.cells[growth.cell_count], growth.status[cell] = cell, _REQUIRED
    growth.cell_count += 1


@jit
def _place(growth: Growth, cell: int, pattern: int) -> int:
    """Fill a cell. Returns the directions whose places it settled, for `_lift`."""
    growth.status[cell] = _FILLED
    growth.unused ^= 1 << pattern
    settled = 0
    for direction in range(6):
        near = cell + _OFFSETS[direction]
        if growth.status[near] == _UNKNOWN:
            settled |= 1 << direction
            growth.status[near] = _EMPTY
            if pattern & 32 >> direction:
                _require(growth, near)
    return settled


@jit
def _lift(growth: Growth, cell: int, pattern: int, settled: int) -> None:
    growth.status[cell] = _REQUIRED
    growth.unused ^= 1 << pattern
    for direction in range(6):
        if settled >> direction & 1:
            near = cell + _OFFSETS[direction]
            growth.cell_count -= growth.status[near] == _REQUIRED
            growth.status[near] = _UNKNOWN


@jit
def _grow(growth: Growth) -> bool:
    """Tiles that are left when every beam is met start another group, if a layer is spare."""
    cell, is_new = _tightest_cell(growth), False
    if cell >= 0:
        patterns = _fitting_patterns(growth, cell)
    elif growth.unused == 0 or growth.layer == growth.last_layer:
        return growth.unused == 0 or not growth.use_all
    else:
        growth.layer += 1
        cell, is_new = _START + growth.layer * _LAYER, True
        patterns = 1 << lowest_bit(growth.unused)
        _require(growth, cell)
    while patterns and growth.nodes_left > 0:
        growth.nodes_left -= 1
        pattern = _pick_pattern(growth, patterns)
        patterns ^= 1 << pattern
        settled = _place(growth, cell, pattern)
        if growth.cell_count <= growth.cell_limit and _grow(growth):
            return True
        _lift(growth, cell, pattern, settled)
    if is_new:
        growth.status[cell] = _UNKNOWN
        growth.layer, growth.cell_count = growth.layer - 1, growth.cell_count - 1
    return False


@entry
def _find_group(growths: Records[Growth]) -> bool:
    growth = growths[0]
    growth.cell_count = 0
    _require(growth, _START)
    for _ in range(_TRIES_PER_GROUP):
        growth.nodes_left = _NODES_PER_TRY
        if _grow(growth):
            return True
    return False


def _try_solution(seed: int, group_count: int) -> list[list[Axial]] | None:
    growths = allocate(Growth)
    growth = growths[0]
    growth.seed, growth.unused = seed, _ALL_BUT_BLANK
    found = [[(0, 0)]]
    while len(found) < group_count:
        growth.use_all = len(found) == group_count - 1
        patterns_left = (int(growth.unused) % 2**64).bit_count()
        growth.cell_limit = patterns_left if growth.use_all else patterns_left // 6
        growth.status[:_LAYER] = _UNKNOWN
        if not _find_group(growths):
            return None
        rows_first = (divmod(cell, _WIDTH) for cell in growth.cells[: growth.cell_count].tolist())
        found.append([(q, r) for r, q in rows_first])
    return sorted(found, key=len, reverse=True)


def find_solution(seed: int, number: int = 0, group_count: int = 2) -> list[list[Axial]]:
    """The `number`-th solution for a seed, as its groups, largest first and each placed apart.

    The blank pattern is always a group of its own, so with two groups the first is a Tangle board.
    """
    if not MIN_GROUPS <= group_count <= MAX_GROUPS:
        raise LinkboardError(
            f"the generator makes solutions of {MIN_GROUPS} to {MAX_GROUPS} groups"
        )
    tries = (seed_from("labyrinth", seed, number, attempt) for attempt in itertools.count())
    return next(filter(None, (_try_solution(start, group_count) for start in tries)))


def distinct_solutions(seed: int, group_count: int) -> Iterator[list[list[Axial]]]:
    """A seed's solutions in order, without repeats."""
    seen = set()
    for number in itertools.count():
        solution = find_solution(seed, number, group_count)
        shapes = tuple(sorted(map(write_rows, solution)))
        if shapes not in seen:
            seen.add(shapes)
            yield solution


@jit
def _lay_start(growth: Growth, tiles: Array) -> bool:
    """Whether the tiles, each a cell and a pattern, agree and ask for no more than there are."""
    for index in range(len(tiles)):
        cell, pattern = tiles[index, 0], tiles[index, 1]
        if growth.status[cell] == _UNKNOWN:
            _require(growth, cell)
        if growth.status[cell] != _REQUIRED or not _fitting_patterns(growth, cell) >> pattern & 1:
            return False
        _place(growth, cell, pattern)
        if growth.cell_count > growth.cell_limit:
            return False
    return True


@entry
def _complete(growths: Records[Growth], tiles: Array, nodes: int) -> bool:
    """Try again and again, and now and then for longer. A try with nodes left has tried all."""
    growth = growths[0]
    growth.nodes_left, tries = 1, 0
    if not _lay_start(growth, tiles):
        return False
    while nodes > 0:
        tries += 1
        # Every fourth try is four times as long, every sixteenth sixteen times, and so on.
        growth.nodes_left = min(nodes, _NODES_PER_TRY << (lowest_bit(tries) & ~1))
        nodes -= growth.nodes_left
        if _grow(growth):
            return True
        if growth.nodes_left > 0:
            break
    return False


def _cell_at(place: Axial) -> int:
    return _START + place[0] + place[1] * _WIDTH


_REACH = range(-FIELD_RADIUS - 1, FIELD_RADIUS + 2)
_FENCE = [_cell_at(at) for at in itertools.product(_REACH, _REACH) if distance(at) == _REACH[-1]]


def complete(tiles: Mapping[Axial, int], nodes: int) -> tuple[set[Axial] | None, bool]:
    """The cells of a solution that keeps these tiles of the field, and whether the answer is sure.

    None that is not sure means that the nodes ran out.
    """
    growths, has_blank = allocate(Growth), 0 in tiles.values()
    growth = growths[0]
    growth.seed, growth.use_all = seed_from("completion", sorted(tiles.items())), True
    growth.unused, growth.cell_limit = _ALL_BUT_BLANK | has_blank, 63 + has_blank
    growth.status[_FENCE], growth.last_layer = _EMPTY, _MOST_GROUPS
    start = np.array([(_cell_at(at), pattern) for at, pattern in tiles.items()], np.int64)
    if not _complete(growths, start.reshape(-1, 2), nodes):
        return None, bool(growth.nodes_left > 0)
    layers: list[list[Axial]] = [[] for _ in range(1 + growth.layer)]
    for cell in growth.cells[: growth.cell_count].tolist():
        r, q = divmod(cell % _LAYER, _WIDTH)
        layers[cell // _LAYER].append((q - _WIDTH // 2, r - _WIDTH // 2))
    apart = sorted(layers[1:], key=len, reverse=True) + [[(0, 0)]] * (not has_blank)
    return laid_beside(layers[0], apart), True
