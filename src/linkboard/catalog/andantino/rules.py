"""The compiled rules of Andantino.

`field` keeps the tiles and the open cells. `lines` and `enclosure` find the two kinds of win.
"""

from linkboard.catalog.andantino.enclosure import any_edge_encloses, encloses_enemy, is_enclosed
from linkboard.catalog.andantino.field import (
    MAX_TILES,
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
)
from linkboard.catalog.andantino.lines import count_windows, makes_line
from linkboard.native import rule_hooks
from linkboard.native.chance import random_below
from linkboard.native.intrinsics import widened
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

WHITE = 0
BLACK = 1

BY_LINE = 2
BY_ENCLOSURE = 3


@jit
def _finish_if_stuck(state: AndantinoState) -> None:
    """End a game that nobody has won, if it has reached the limit or has no open cell."""
    if state.tile_count == MAX_TILES:
        finish(state, CUT_SHORT, BY_LIMIT)
    elif state.open_count == 0 and state.tile_count > 1:
        finish(state, DRAWN, BY_DRAW)


@inline
def _judge_tile(state: AndantinoState, cell: int, color: int) -> None:
    """End the game if the tile just laid on this cell has decided it."""
    if makes_line(state, cell, color):
        finish(state, color, BY_LINE)
    elif encloses_enemy(state, cell, color):
        finish(state, color, BY_ENCLOSURE)
    elif is_enclosed(state, cell, color):
        finish(state, 1 - color, BY_ENCLOSURE)
    else:
        _finish_if_stuck(state)


@implements(rule_hooks.list_steps, AndantinoState)
def list_steps(state: AndantinoState, out: StepList) -> None:
    """The first two tiles have rules of their own. Every later one goes on an open cell."""
    if state.tile_count == 0:
        add(out, ORIGIN)
    elif state.tile_count == 1:
        for offset in OFFSETS:
            near = state.tiles[0] + offset
            if not (entry_at(state, near) & OFF_BOARD):
                add(out, near)
    for slot in range(state.open_count):
        add(out, state.open_cells[slot])


@implements(rule_hooks.list_stones, AndantinoState)
def list_stones(state: AndantinoState, color: int, out: StepList) -> None:
    for number in range(state.tile_count):
        cell = state.tiles[number]
        if entry_at(state, cell) & (TILE << color):
            add(out, cell)


@implements(rule_hooks.put_stone, AndantinoState)
def put_stone(state: AndantinoState, cell: int, color: int) -> None:
    count_windows(state, cell, color)
    lay_tile(state, cell, slot_of(state, cell), color)
    hash_stone(state, cell, color)


@implements(rule_hooks.apply_step, AndantinoState)
def apply_step(state: AndantinoState, step: int) -> None:
    put_stone(state, step, state.color)
    _judge_tile(state, step, state.color)
    end_turn(state)


@implements(rule_hooks.judge_setup, AndantinoState)
def judge_setup(state: AndantinoState) -> None:
    """Any tile may be part of a win. If a colour has both kinds, the reason is its line."""
    for number in range(state.tile_count):
        cell = state.tiles[number]
        entry = entry_at(state, cell)
        color = WHITE if entry & TILE else BLACK
        if makes_line(state, cell, color):
            reason = BY_LINE
        elif any_edge_encloses(state, cell, ring_in(entry, 1 - color), color):
            reason = BY_ENCLOSURE
        else:
            continue
        if state.result != ONGOING and state.result != color:
            state.result = BOTH_WON
        elif state.result == ONGOING or reason == BY_LINE:
            finish(state, color, reason)
    if state.result == ONGOING:
        _finish_if_stuck(state)


@implements(rule_hooks.unwind, AndantinoState)
def unwind(state: AndantinoState, earlier: AndantinoPosition) -> None:
    for number in range(state.tile_count - 1, earlier.tile_count - 1, -1):
        lift_tile(state, number)


@implements(rule_hooks.playout, AndantinoState)
def playout(state: AndantinoState, spare: StepList) -> int:
    """Play tile by tile, straight from the list of open cells, with no hashing and no windows."""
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
