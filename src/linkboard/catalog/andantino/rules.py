"""The compiled rules of Andantino.

Enclosure is found by walking along the edge of a group. A walk round the outside turns one way
and a walk round the inside of a ring the other. Since the field is connected, a ring with enemy
tiles inside always has one along its inner edge.
"""

from linkboard.catalog.andantino.field import (
    MAX_TILES,
    OCCUPIED,
    OFF_BOARD,
    OFFSETS,
    ORIGIN,
    TILE,
    AndantinoPosition,
    AndantinoState,
    entry_at,
    lay_tile,
    lift_tile,
    ring_in,
    slot_of,
    tiles_around,
)
from linkboard.native import rule_hooks
from linkboard.native.chance import random_below
from linkboard.native.grid import arc_starts
from linkboard.native.intrinsics import lowest_bit, popcount, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import (
    BOTH_WON,
    BY_DRAW,
    BY_LIMIT,
    CUT_SHORT,
    DRAWN,
    ONGOING,
    StepList,
    add,
    end_turn,
    finish,
    hash_stone,
    implements,
)

BY_LINE, BY_ENCLOSURE = 2, 3

WINDOWS = tuple((1 << ahead) - 1 | ((1 << 4 - ahead) - 1) << 4 for ahead in range(5))
"""The five rows of five cells through a tile, as masks over `line_through`."""


@inline
def _four_from(state: AndantinoState, cell: int, direction: int, color: int) -> int:
    """Which of the next four cells in a direction hold the colour, nearest in the lowest bit.

    The third cell's entry also tells of the second and the fourth.
    """
    near, third = entry_at(state, cell), entry_at(state, cell + 3 * OFFSETS[direction])
    onward, back = direction + 6 * color, (direction + 3) % 6 + 6 * color
    return (
        near >> onward & 1
        | (third >> back & 1) << 1
        | (third >> (12 + color) & 1) << 2
        | (third >> onward & 1) << 3
    )


@inline
def line_through(state: AndantinoState, cell: int, axis: int, color: int) -> int:
    """A colour's tiles within four cells on one axis: four bits for each way."""
    return _four_from(state, cell, axis, color) | _four_from(state, cell, axis + 3, color) << 4


@jit
def _turned_about(directions: int) -> int:
    return (directions >> 3 | directions << 3) & 63


@inline
def makes_line(state: AndantinoState, cell: int, color: int) -> bool:
    """Whether a tile here is part of five in a line. Each mask has a bit for each direction."""
    second = third = fourth = 0
    for direction in range(6):
        entry = entry_at(state, cell + 3 * OFFSETS[direction])
        second |= entry & 65 << (direction + 3) % 6
        third |= (entry >> 12 + color & 1) << direction
        fourth |= entry & 65 << direction
    one = ring_in(entry_at(state, cell), color)
    two = one & _turned_about(ring_in(second, color))
    three = two & third
    four = three & ring_in(fourth, color)
    return (four | three & _turned_about(one) | two & _turned_about(two)) != 0


@jit
def _edge_encloses(state: AndantinoState, start: int, first: int, color: int) -> bool:
    """Walk a group's edge from one side of a tile: is it a ring's inside, with an enemy on it?"""
    cell, side = start, first
    turning, seen = 0, 0
    while True:
        facing = entry_at(state, cell + OFFSETS[side])
        if facing & OCCUPIED == 0 and state.holes == 0:
            return False
        seen |= facing
        following = (side + 1) % 6
        if entry_at(state, cell + OFFSETS[following]) & TILE << color:
            cell, side = cell + OFFSETS[following], (side + 5) % 6
            turning -= 1
        else:
            side = following
            turning += 1
        if cell == start and side == first:
            return turning < 0 and seen & OCCUPIED != 0


@jit
def _any_edge_encloses(state: AndantinoState, cell: int, sides: int, color: int) -> bool:
    while sides:
        if _edge_encloses(state, cell, lowest_bit(sides), color):
            return True
        sides &= sides - 1
    return False


@inline
def closes_ring(state: AndantinoState, cell: int, color: int) -> bool:
    """Whether the tile just laid here encloses an enemy."""
    entry = entry_at(state, cell)
    gaps = arc_starts(~ring_in(entry, color) & 63)
    if gaps & (gaps - 1) == 0:
        return False
    if state.holes == 0:
        # Every empty cell leads outside, so only a gap that is all enemy tiles can be shut in.
        empty = ~tiles_around(entry) & 63
        enemies = ring_in(entry, 1 - color)
        for _ in range(4):
            empty |= (empty >> 1 | empty << 5) & enemies
        gaps &= ~empty
    return _any_edge_encloses(state, cell, gaps, color)


@inline
def lies_in_ring(state: AndantinoState, cell: int, color: int) -> bool:
    """Whether the tile just laid here is inside an enemy ring. It can have no friend beside it."""
    entry = entry_at(state, cell)
    enemies = ring_in(entry, 1 - color)
    if ring_in(entry, color) or enemies == 0 or (state.holes == 0 and enemies != 63):
        return False
    direction = lowest_bit(enemies)
    return _edge_encloses(state, cell + OFFSETS[direction], (direction + 3) % 6, 1 - color)


@jit
def _finish_if_stuck(state: AndantinoState) -> None:
    if state.tile_count == MAX_TILES:
        finish(state, CUT_SHORT, BY_LIMIT)
    elif state.open_count == 0 and state.tile_count > 1:
        finish(state, DRAWN, BY_DRAW)


@inline
def _judge_tile(state: AndantinoState, cell: int, color: int) -> None:
    if makes_line(state, cell, color):
        finish(state, color, BY_LINE)
    elif closes_ring(state, cell, color):
        finish(state, color, BY_ENCLOSURE)
    elif lies_in_ring(state, cell, color):
        finish(state, 1 - color, BY_ENCLOSURE)
    else:
        _finish_if_stuck(state)


@implements(rule_hooks.list_steps, AndantinoState)
def list_steps(state: AndantinoState, out: StepList) -> None:
    if state.tile_count == 0:
        add(out, ORIGIN)
    elif state.tile_count == 1:
        for offset in OFFSETS:
            if not entry_at(state, state.tiles[0] + offset) & OFF_BOARD:
                add(out, state.tiles[0] + offset)
    for slot in range(state.open_count):
        add(out, state.open_cells[slot])


@inline
def _count_windows(state: AndantinoState, cell: int, color: int) -> None:
    """A new tile adds to its own colour's windows, and spoils the other's."""
    for axis in range(3):
        own, enemy = (
            line_through(state, cell, axis, color),
            line_through(state, cell, axis, 1 - color),
        )
        for window in WINDOWS:
            friends, foes = popcount(own & window), popcount(enemy & window)
            state.windows[color, friends] -= (foes == 0) & (friends > 0)
            state.windows[color, friends + 1] += foes == 0
            state.windows[1 - color, foes] -= (friends == 0) & (foes > 0)


@implements(rule_hooks.list_stones, AndantinoState)
def list_stones(state: AndantinoState, color: int, out: StepList) -> None:
    for number in range(state.tile_count):
        if entry_at(state, state.tiles[number]) & TILE << color:
            add(out, state.tiles[number])


@implements(rule_hooks.put_stone, AndantinoState)
def put_stone(state: AndantinoState, cell: int, color: int) -> None:
    _count_windows(state, cell, color)
    lay_tile(state, cell, slot_of(state, cell), color)
    hash_stone(state, cell, color)


@implements(rule_hooks.apply_step, AndantinoState)
def apply_step(state: AndantinoState, step: int) -> None:
    put_stone(state, step, state.color)
    _judge_tile(state, step, state.color)
    end_turn(state)


@implements(rule_hooks.judge_setup, AndantinoState)
def judge_setup(state: AndantinoState) -> None:
    for number in range(state.tile_count):
        cell = state.tiles[number]
        entry = entry_at(state, cell)
        color = int(entry & TILE == 0)
        line = makes_line(state, cell, color)
        if line or _any_edge_encloses(state, cell, ring_in(entry, 1 - color), color):
            if state.result == ONGOING or (state.result == color and line):
                finish(state, color, BY_LINE if line else BY_ENCLOSURE)
            elif state.result != color:
                state.result = BOTH_WON
    if state.result == ONGOING:
        _finish_if_stuck(state)


@implements(rule_hooks.unwind, AndantinoState)
def unwind(state: AndantinoState, earlier: AndantinoPosition) -> None:
    for number in range(state.tile_count - 1, earlier.tile_count - 1, -1):
        lift_tile(state, number)


@implements(rule_hooks.playout, AndantinoState)
def playout(state: AndantinoState, spare: StepList) -> int:
    """Step by step, but straight from the list of open cells and with no hashing."""
    while state.tile_count < 2:
        spare.count = 0
        list_steps(state, spare)
        apply_step(state, spare.steps[random_below(state, spare.count)])
    color = widened(state.color)
    while state.result == ONGOING:
        slot = random_below(state, state.open_count)
        cell = state.open_cells[slot]
        lay_tile(state, cell, slot, color)
        _judge_tile(state, cell, color)
        color ^= 1
    return state.result
