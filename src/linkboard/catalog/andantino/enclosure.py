"""Andantino's second way to win: enclosing an enemy tile.

Enclosure is found by walking along the edge of a group. A walk round the outside of a group turns
one way in all, and a walk round the inside of a closed loop turns the other. The field is
connected, so a loop with enemy tiles inside always has one of them along its inner edge.

Most fields have no holes. Every empty cell then leads outside, which rules out most walks.
"""

from linkboard.catalog.andantino.field import (
    FULL_RING,
    OCCUPIED,
    OFFSETS,
    TILE,
    AndantinoState,
    entry_at,
    ring_in,
    tiles_around,
)
from linkboard.native.grid import arc_starts
from linkboard.native.intrinsics import lowest_bit
from linkboard.native.jit import inline, jit

# A tile that closes a loop has two friends apart, so a gap between them has fewer cells than this.
_WIDEST_GAP = 4


@jit
def _edge_encloses(state: AndantinoState, start: int, first_side: int, color: int) -> bool:
    """Walk a group's edge, from one side of its tile at `start`.

    Returns whether that edge is the inside of a loop, with an enemy tile against it.
    """
    cell = start
    side = first_side
    turning = 0
    all_faced = 0
    while True:
        facing = entry_at(state, cell + OFFSETS[side])
        if (facing & OCCUPIED) == 0 and state.holes == 0:
            return False
        all_faced |= facing
        next_side = (side + 1) % 6
        beyond = cell + OFFSETS[next_side]
        if entry_at(state, beyond) & (TILE << color):
            # The edge passes on to a friend, and bends anticlockwise.
            cell = beyond
            side = (side + 5) % 6
            turning -= 1
        else:
            side = next_side
            turning += 1
        if cell == start and side == first_side:
            return turning < 0 and (all_faced & OCCUPIED) != 0


@jit
def any_edge_encloses(state: AndantinoState, cell: int, sides: int, color: int) -> bool:
    """Whether a colour's tile has an enclosed enemy beyond any of a ring of its sides."""
    while sides:
        if _edge_encloses(state, cell, lowest_bit(sides), color):
            return True
        sides &= sides - 1
    return False


@inline
def encloses_enemy(state: AndantinoState, cell: int, color: int) -> bool:
    """Whether the tile just laid on this cell closes a loop round an enemy."""
    entry = entry_at(state, cell)
    # A gap is a run of neighbours that are not friends. This has the first side of each.
    gaps = arc_starts(~ring_in(entry, color) & FULL_RING)
    has_two_gaps = gaps & (gaps - 1)
    if not has_two_gaps:
        return False
    if state.holes == 0:
        # Only a gap that is all enemy tiles can be shut in. Spreading each empty neighbour back
        # over the enemies before it marks the first side of every other gap.
        leads_out = ~tiles_around(entry) & FULL_RING
        enemies = ring_in(entry, 1 - color)
        for _ in range(_WIDEST_GAP):
            leads_out |= ((leads_out >> 1) | (leads_out << 5)) & enemies
        gaps &= ~leads_out
    return any_edge_encloses(state, cell, gaps, color)


@inline
def is_enclosed(state: AndantinoState, cell: int, color: int) -> bool:
    """Whether the tile just laid on this cell lies inside an enemy loop.

    If so, it has no friend beside it, or the game would have ended already.
    """
    entry = entry_at(state, cell)
    enemies = ring_in(entry, 1 - color)
    if ring_in(entry, color) or enemies == 0:
        return False
    if state.holes == 0 and enemies != FULL_RING:
        return False
    direction = lowest_bit(enemies)
    back = (direction + 3) % 6
    return _edge_encloses(state, cell + OFFSETS[direction], back, 1 - color)
