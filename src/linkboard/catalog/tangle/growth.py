"""The compiled backtracking search that lays the China Labyrinth's tiles, one group at a time.

Laying a tile settles all six places round it: each must get a tile, or must stay empty. The search
always fills the required place with the fewest patterns that fit it. It tries those in a noisy
order, so when it is stuck it does better to start again soon than to go on.

A *cell* here is a place's index in a square grid. When tiles are left over and every beam is met,
another group starts in a fresh *layer* of that grid, where it cannot touch the others.
"""

from typing import Annotated

from linkboard.catalog.tangle.boards import BEAMS, PATTERNS
from linkboard.core.hexes import DIRECTIONS
from linkboard.native.chance import random_below
from linkboard.native.intrinsics import lowest_bit, popcount
from linkboard.native.jit import entry, jit
from linkboard.native.structs import I16, I32, I64, Array, Flag, Records

GRID_WIDTH = 160
"""Wide enough that no group of 64 tiles can reach the grid's edge from its middle."""
LAYER_CELLS = GRID_WIDTH * GRID_WIDTH
MIDDLE = GRID_WIDTH * (GRID_WIDTH + 1) // 2
SPARE_LAYERS = 7
"""A group's first tile has no beam to the north or west. Only seven tiles but the blank are so."""

# What is known of a cell.
UNKNOWN, REQUIRED, FILLED, EMPTY = range(4)

_OFFSETS = tuple(q + r * GRID_WIDTH for q, r in DIRECTIONS)
_NO_CELL = -1
# The search may require a few cells too many before it notices.
_MOST_REQUIRED = len(PATTERNS) + 8

_NODES_PER_TRY = 300
_TRIES_PER_GROUP = 300
# A pattern's score is so much for each beam, plus noise that is worth up to five beams.
_SCORE_PER_BEAM = 16
_NOISE = 5 * _SCORE_PER_BEAM
_BELOW_ANY_SCORE = -1000


def _patterns_with(beam: int) -> int:
    """The set of the patterns that have this beam, as a signed word with a bit for each."""
    bits = sum(1 << pattern for pattern in PATTERNS if pattern & beam)
    # Pattern 63 has every beam, so the sign bit is always set.
    return bits - (1 << 64)


_WITH_BEAM = tuple(map(_patterns_with, BEAMS))


class Growth:
    """The state of the search."""

    seed: I64
    unused: I64
    """The set of the patterns that are not yet laid."""
    nodes_left: I32
    cell_count: I16
    cell_limit: I16
    """The most cells that the tiles may require."""
    layer: I16
    """The latest layer in which a group was started."""
    last_layer: I16
    use_all: Flag
    """Whether every pattern must be laid. If not, one finished group is enough."""
    cells: Annotated[Array, "i4", _MOST_REQUIRED]
    """The cells that are filled or required, in the order that they became required."""
    status: Annotated[Array, "i1", (1 + SPARE_LAYERS) * LAYER_CELLS]


@jit
def _fitting_patterns(growth: Growth, cell: int) -> int:
    """The set of the unused patterns that agree with what is known of a cell's neighbours."""
    patterns = growth.unused
    for direction in range(6):
        status = growth.status[cell + _OFFSETS[direction]]
        if status == EMPTY:
            patterns &= ~_WITH_BEAM[direction]
        elif status != UNKNOWN:
            patterns &= _WITH_BEAM[direction]
    return patterns


@jit
def _tightest_cell(growth: Growth) -> int:
    """The required cell with the fewest fitting patterns, or `_NO_CELL` if all are filled."""
    best = _NO_CELL
    fewest = 65
    for index in range(growth.cell_count):
        cell = growth.cells[index]
        if growth.status[cell] == REQUIRED:
            count = popcount(_fitting_patterns(growth, cell))
            if count < fewest:
                best = cell
                fewest = count
    return best


@jit
def _pick_pattern(growth: Growth, patterns: int) -> int:
    """One of a set of patterns, with some noise.

    Those with many beams are hard to fit late, so a search that must use them all takes them
    first. A search for a small group takes those with few.
    """
    best = 0
    best_score = _BELOW_ANY_SCORE
    score_per_beam = _SCORE_PER_BEAM if growth.use_all else -_SCORE_PER_BEAM
    while patterns:
        pattern = lowest_bit(patterns)
        score = score_per_beam * popcount(pattern) + random_below(growth, _NOISE)
        if score > best_score:
            best = pattern
            best_score = score
        patterns ^= 1 << pattern
    return best


@jit
def _require(growth: Growth, cell: int) -> None:
    growth.status[cell] = REQUIRED
    growth.cells[growth.cell_count] = cell
    growth.cell_count += 1


@jit
def _lay(growth: Growth, cell: int, pattern: int) -> int:
    """Fill a cell. Returns a bit for each direction whose place this settled, for `_lift`."""
    growth.status[cell] = FILLED
    growth.unused ^= 1 << pattern
    settled = 0
    for direction in range(6):
        near = cell + _OFFSETS[direction]
        if growth.status[near] == UNKNOWN:
            settled |= 1 << direction
            if pattern & BEAMS[direction]:
                _require(growth, near)
            else:
                growth.status[near] = EMPTY
    return settled


@jit
def _lift(growth: Growth, cell: int, pattern: int, settled: int) -> None:
    """Undo the latest `_lay`."""
    growth.status[cell] = REQUIRED
    growth.unused ^= 1 << pattern
    for direction in range(6):
        if (settled >> direction) & 1:
            near = cell + _OFFSETS[direction]
            if growth.status[near] == REQUIRED:
                growth.cell_count -= 1
            growth.status[near] = UNKNOWN


@jit
def _grow(growth: Growth) -> bool:
    """Search until every beam is met or the nodes run out. A failure leaves no new tile laid."""
    cell = _tightest_cell(growth)
    starts_group = cell == _NO_CELL
    if starts_group:
        if growth.unused == 0:
            return True
        if growth.layer == growth.last_layer:
            return not growth.use_all
        # Every tile must go somewhere, so the new group may as well start with the lowest.
        growth.layer += 1
        cell = MIDDLE + growth.layer * LAYER_CELLS
        _require(growth, cell)
        patterns = 1 << lowest_bit(growth.unused)
    else:
        patterns = _fitting_patterns(growth, cell)

    while patterns and growth.nodes_left > 0:
        growth.nodes_left -= 1
        pattern = _pick_pattern(growth, patterns)
        patterns ^= 1 << pattern
        settled = _lay(growth, cell, pattern)
        if growth.cell_count <= growth.cell_limit and _grow(growth):
            return True
        _lift(growth, cell, pattern, settled)

    if starts_group:
        growth.status[cell] = UNKNOWN
        growth.cell_count -= 1
        growth.layer -= 1
    return False


@entry
def find_group(growths: Records[Growth]) -> bool:
    """Try to grow one group from the middle of an empty grid."""
    growth = growths[0]
    growth.cell_count = 0
    _require(growth, MIDDLE)
    for _ in range(_TRIES_PER_GROUP):
        growth.nodes_left = _NODES_PER_TRY
        if _grow(growth):
            return True
    return False


@jit
def _lay_start(growth: Growth, tiles: Array) -> bool:
    """Lay the given tiles. Returns False if they disagree, or require more tiles than there are."""
    for index in range(len(tiles)):
        cell = tiles[index, 0]
        pattern = tiles[index, 1]
        if growth.status[cell] == UNKNOWN:
            _require(growth, cell)
        fits = (_fitting_patterns(growth, cell) >> pattern) & 1
        if growth.status[cell] != REQUIRED or not fits:
            return False
        _lay(growth, cell, pattern)
        if growth.cell_count > growth.cell_limit:
            return False
    return True


@entry
def find_completion(growths: Records[Growth], tiles: Array, nodes: int) -> bool:
    """Try to complete the `tiles`, each a cell and a pattern, within so many nodes.

    If this fails with `nodes_left` above 0, then it has proven that there is no completion.
    """
    growth = growths[0]
    growth.nodes_left = 1
    if not _lay_start(growth, tiles):
        return False
    tries = 0
    while nodes > 0:
        tries += 1
        # Every fourth try is four times as long, every sixteenth sixteen times, and so on.
        doublings = lowest_bit(tries) & ~1
        growth.nodes_left = min(nodes, _NODES_PER_TRY << doublings)
        nodes -= growth.nodes_left
        if _grow(growth):
            return True
        if growth.nodes_left > 0:
            break
    return False
