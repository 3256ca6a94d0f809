"""Andantino's field of tiles: adding and removing a tile, and the cells open to the next one.

A tile's code is `ORIGIN + q + r * STRIDE`, and the grid is indexed by the code's low bits. With
this stride, two cells share a slot only when they are at least `WRAP_DISTANCE` apart, which is
further than 1,000 tiles can reach. So the unbounded game is exact.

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
STRIDE = 16440
REACH = 4000
ORIGIN = REACH * STRIDE + REACH
GRID_SIZE = 1 << 18
WRAP_DISTANCE = 584
OFFSETS = tuple(q + r * STRIDE for q, r in DIRECTIONS)

# A grid entry has six bits for its white neighbours, six for its black ones, and then these.
TILE = 1 << 12
OCCUPIED = TILE | TILE << 1
OFF_BOARD = 1 << 14


class AndantinoPosition(Position):
    """`holes` counts the pockets of empty cells that the field has closed off.

    `windows[color, n]` counts the rows of five cells with n of a colour's tiles and no enemy.
    """

    tile_count: I16
    open_count: I16
    holes: I16
    windows: Annotated[Array, "i2", 2, 6]


class AndantinoState(State, AndantinoPosition):
    """`open_cells` touch two tiles or more. Each tile notes how it changed that list."""

    tiles: Annotated[Array, "i4", MAX_TILES]
    slot_taken: Annotated[Array, "i2", MAX_TILES]
    open_before: Annotated[Array, "i2", MAX_TILES]
    open_cells: Annotated[Array, "i4", 2 * MAX_TILES + 16]
    bounded: Flag
    wins_key: I64
    win_counts: Annotated[Array, "i2", 2]
    win_cells: Annotated[Array, "i4", 2]
    grid: Annotated[Array, "i2", GRID_SIZE]


@jit
def entry_at(state: AndantinoState, cell: int) -> int:
    """A cell's grid entry."""
    return int(state.grid[cell & (GRID_SIZE - 1)])


@jit
def ring_in(entry: int, color: int) -> int:
    """Which neighbours hold one colour's tiles."""
    return entry >> (6 * color) & 63


@jit
def tiles_around(entry: int) -> int:
    """Which neighbours hold any tile."""
    return (entry | entry >> 6) & 63


@jit
def slot_of(state: AndantinoState, cell: int) -> int:
    """A cell's place among the open cells, or -1: the first two tiles and a setup's have none."""
    for slot in range(state.open_count):
        if state.open_cells[slot] == cell:
            return slot
    return -1


@inline
def lay_tile(state: AndantinoState, cell: int, slot: int, color: int) -> None:
    """Add a tile, and open the cells that now touch two."""
    number, count = state.tile_count, widened(state.open_count)
    state.tiles[number], state.slot_taken[number], state.open_before[number] = cell, slot, count
    state.tile_count = number + 1
    if slot >= 0:
        count -= 1
        state.open_cells[slot] = state.open_cells[count]
    entry = entry_at(state, cell)
    state.grid[cell & (GRID_SIZE - 1)] = entry | TILE << color
    state.holes += popcount(arc_starts(tiles_around(entry))) - int(number > 0)
    for direction in range(6):
        near = cell + OFFSETS[direction]
        before = entry_at(state, near)
        state.grid[near & (GRID_SIZE - 1)] = before | 1 << ((direction + 3) % 6 + 6 * color)
        state.open_cells[count] = near
        count += (before < TILE) & (popcount(before) == 1)
    state.open_count = count


@inline
def lift_tile(state: AndantinoState, number: int) -> None:
    """Undo `lay_tile` in the tables, for the latest tile. The counts belong to the position."""
    cell, slot = state.tiles[number], state.slot_taken[number]
    state.grid[cell & (GRID_SIZE - 1)] &= ~OCCUPIED
    for direction in range(6):
        state.grid[(cell + OFFSETS[direction]) & (GRID_SIZE - 1)] &= ~(65 << (direction + 3) % 6)
    if slot >= 0:
        state.open_cells[state.open_before[number] - 1] = state.open_cells[slot]
        state.open_cells[slot] = cell
