"""Andantino's field of tiles: adding and removing a tile, and the cells open to the next one.

A cell's code is `ORIGIN + q + r * STRIDE`. The field has no bounds, so the *grid* that describes it
is indexed by the code's low bits only, and wraps round. With this stride, two cells share an entry
of the grid only when they are at least `WRAP_DISTANCE` apart, which is further than 1,000 tiles can
reach. So the unbounded game is exact.

The grid is too large to save with each position, so `lift_tile` takes tiles back instead.
"""

from typing import Annotated

from linkboard.core.hexes import DIRECTIONS
from linkboard.native.grid import arc_starts
from linkboard.native.intrinsics import popcount, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import Position, State
from linkboard.native.structs import I16, I64, Array, Flag

MAX_TILES = 1000
"""The game is cut short at this many."""
REACH = 4000
"""The furthest that `q` or `r` may be from 0."""
STRIDE = 16440
ORIGIN = REACH * STRIDE + REACH
GRID_SIZE = 1 << 18
GRID_MASK = GRID_SIZE - 1
WRAP_DISTANCE = 584
OFFSETS = tuple(q + r * STRIDE for q, r in DIRECTIONS)
"""What a step in each direction adds to a cell's code."""

# A *ring* has a bit for each of the six directions. A cell's entry in the grid begins with the ring
# of its white neighbours, and then the ring of its black ones.
RING_BITS = 6
FULL_RING = (1 << RING_BITS) - 1
IN_BOTH_RINGS = 1 | (1 << RING_BITS)
"""Shifted up by a direction, this is that direction's bit in both of an entry's rings."""

# The rest of an entry says what is on the cell itself.
TILE_BIT = 2 * RING_BITS
TILE = 1 << TILE_BIT
"""A white tile. A tile of either colour is `TILE << color`."""
OCCUPIED = TILE | (TILE << 1)
OFF_BOARD = TILE << 2

NO_SLOT = -1

# A field plays alike in each of six turns, mirrored or not.
IMAGES = 12


class AndantinoPosition(Position):
    """The counts that go with the field. The tiles themselves are in the state."""

    tile_count: I16
    open_count: I16
    holes: I16
    """How many pockets of empty cells the field has closed off."""
    windows: Annotated[Array, "i2", 2, 6]
    """`[color, n]` counts the lines of five cells that hold n of a colour's tiles and no enemy."""


class AndantinoState(State, AndantinoPosition):
    """The field, and what is needed to take each tile back."""

    tiles: Annotated[Array, "i4", MAX_TILES]
    """Each tile's cell, in the order laid."""
    slot_taken: Annotated[Array, "i2", MAX_TILES]
    """Where each tile's cell was in `open_cells`."""
    open_before: Annotated[Array, "i2", MAX_TILES]
    """How many cells were open before each tile was laid."""
    open_cells: Annotated[Array, "i4", 2 * MAX_TILES + 16]
    """The empty cells that touch two tiles or more. An index into this list is a *slot*."""
    bounded: Flag
    """Whether the game is played on a board with an edge."""
    wins_key: I64
    """Tells which position `win_counts` and `win_cells` were found for."""
    win_counts: Annotated[Array, "i2", 2]
    """How many cells would win at once for each colour."""
    win_cells: Annotated[Array, "i4", 2]
    """One such cell for each colour."""
    grid: Annotated[Array, "i2", GRID_SIZE]


@jit
def entry_at(state: AndantinoState, cell: int) -> int:
    """A cell's entry in the grid."""
    return int(state.grid[cell & GRID_MASK])


@jit
def ring_in(entry: int, color: int) -> int:
    """The ring of a cell's neighbours that hold one colour's tiles."""
    return (entry >> (RING_BITS * color)) & FULL_RING


@jit
def tiles_around(entry: int) -> int:
    """The ring of a cell's neighbours that hold any tile."""
    return (entry | (entry >> RING_BITS)) & FULL_RING


@jit
def slot_of(state: AndantinoState, cell: int) -> int:
    """A cell's slot. The first two tiles, and some of a setup's, go on cells with `NO_SLOT`."""
    for slot in range(state.open_count):
        if state.open_cells[slot] == cell:
            return slot
    return NO_SLOT


@jit
def offset_in_image(cell: int, image: int) -> int:
    """A cell's code less `ORIGIN`, once the field is turned and mirrored as one of its `IMAGES`."""
    row, column = divmod(cell, STRIDE)
    q, r = column - REACH, row - REACH
    turns, is_mirrored = divmod(image, 2)
    if is_mirrored:
        q, r = r, q
    for _ in range(turns):
        q, r = -r, q + r
    return q + r * STRIDE


@inline
def lay_tile(state: AndantinoState, cell: int, slot: int, color: int) -> None:
    """Add a tile, and open the cells that now touch two."""
    number = state.tile_count
    open_count = widened(state.open_count)
    state.tiles[number] = cell
    state.slot_taken[number] = slot
    state.open_before[number] = open_count
    state.tile_count = number + 1
    if slot >= 0:
        open_count -= 1
        state.open_cells[slot] = state.open_cells[open_count]

    entry = entry_at(state, cell)
    state.grid[cell & GRID_MASK] = entry | (TILE << color)
    # A tile that touches the field in n separate arcs closes off n - 1 holes. One with no arcs
    # fills a hole, unless it is the first tile.
    state.holes += popcount(arc_starts(tiles_around(entry)))
    if number > 0:
        state.holes -= 1

    for direction in range(6):
        near = cell + OFFSETS[direction]
        back = (direction + 3) % 6
        before = entry_at(state, near)
        state.grid[near & GRID_MASK] = before | (1 << (RING_BITS * color + back))
        # To save a branch, every neighbour is written, and the list grows only if that one opens.
        # It opens if it is empty, is on the board, and touched exactly one tile before.
        opens = (before < TILE) & (popcount(before) == 1)
        state.open_cells[open_count] = near
        open_count += int(opens)
    state.open_count = open_count


@inline
def lift_tile(state: AndantinoState, number: int) -> None:
    """Undo `lay_tile` for the latest tile. The counts are restored with the position."""
    cell = state.tiles[number]
    state.grid[cell & GRID_MASK] &= ~OCCUPIED
    for direction in range(6):
        near = cell + OFFSETS[direction]
        back = (direction + 3) % 6
        state.grid[near & GRID_MASK] &= ~(IN_BOTH_RINGS << back)
    slot = state.slot_taken[number]
    if slot >= 0:
        state.open_cells[state.open_before[number] - 1] = state.open_cells[slot]
        state.open_cells[slot] = cell
