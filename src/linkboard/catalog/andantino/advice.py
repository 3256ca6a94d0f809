"""What the engines know about Andantino: threats, an evaluation and the field's symmetry."""

import math

from linkboard.catalog.andantino.field import (
    GRID_SIZE,
    MAX_TILES,
    REACH,
    STRIDE,
    TILE,
    AndantinoState,
    entry_at,
    ring_in,
    tiles_around,
)
from linkboard.catalog.andantino.network import Network, lead_of, logit_of
from linkboard.catalog.andantino.rules import (
    closes_ring,
    list_steps,
    makes_line,
)
from linkboard.learning import graph
from linkboard.native import advice
from linkboard.native.chance import mix
from linkboard.native.grid import arc_starts
from linkboard.native.intrinsics import popcount, scratch, widened
from linkboard.native.jit import entry, inline, jit
from linkboard.native.rule_hooks import ONGOING, StepList, add, implements, position_key
from linkboard.native.structs import Records

# Larger fields seldom arise again turned or shifted.
_SYMMETRIC_TILES = 12


@inline
def _would_close_ring(state: AndantinoState, cell: int, color: int) -> bool:
    content = entry_at(state, cell)
    if popcount(arc_starts(ring_in(content, color))) < 2:
        return False
    holes = state.holes
    state.holes += popcount(arc_starts(tiles_around(content))) - 1
    state.grid[cell & (GRID_SIZE - 1)] = content | TILE << color
    closes = closes_ring(state, cell, color)
    state.grid[cell & (GRID_SIZE - 1)], state.holes = content, holes
    return closes


@entry
def _wins_at(states: Records[AndantinoState], cell: int) -> bool:
    state = states[0]
    return makes_line(state, cell, state.color) or _would_close_ring(state, cell, state.color)


def winning_cells(states: Records[AndantinoState]) -> list[int]:
    """Where the colour to move would win at once."""
    open_cells = states[0].open_cells[: states[0].open_count].tolist()
    return [cell for cell in open_cells if _wins_at(states, cell)]


@jit
def _find_wins(state: AndantinoState) -> None:
    """Find each colour's winning cells, once for a position."""
    if state.wins_key == ~state.stones_key:
        return
    state.wins_key = ~state.stones_key
    for color in range(2):
        state.win_counts[color] = 0
        has_four = state.windows[color, 4] > 0
        for slot in range(state.open_count):
            cell = state.open_cells[slot]
            if (has_four and makes_line(state, cell, color)) or _would_close_ring(
                state, cell, color
            ):
                state.win_counts[color] += 1
                state.win_cells[color] = cell


@implements(advice.verdict, AndantinoState)
def verdict(state: AndantinoState) -> int:
    _find_wins(state)
    return state.color if state.win_counts[state.color] else ONGOING


@implements(advice.is_forced, AndantinoState)
def is_forced(state: AndantinoState) -> bool:
    _find_wins(state)
    return bool(state.win_counts[1 - state.color])


@implements(graph.searched_steps, AndantinoState)
def searched_steps(state: AndantinoState, out: StepList, is_thorough: bool) -> None:
    """A win is taken. A threat is blocked on its own cell, since no other tile undoes it."""
    _find_wins(state)
    for color in (widened(state.color), 1 - state.color):
        if state.win_counts[color] and (color == state.color or state.tile_count < MAX_TILES - 1):
            add(out, state.win_cells[color])
            return
    list_steps(state, out)


@implements(advice.candidates, AndantinoState)
def candidates(state: AndantinoState, network: Network, out: StepList) -> None:
    searched_steps(state, out, True)
    out.weights[0] = 1.0
    for index in range(out.count if out.count > 1 else 0):
        out.weights[index] = math.exp(logit_of(state, network, out.steps[index]))


@implements(advice.proof_steps, AndantinoState)
def proof_steps(
    state: AndantinoState, network: Network, out: StepList, attacking: bool, depth: int
) -> None:
    candidates(state, network, out)


@implements(advice.evaluate, AndantinoState)
def evaluate(state: AndantinoState, network: Network, spare: StepList) -> float:
    lead = lead_of(state, network)
    return 1.0 / (1.0 + math.exp(lead if state.color else -lead))


@jit
def _shape_key(state: AndantinoState, turns: int, mirrored: bool) -> int:
    """A hash of the field, turned and mirrored about 0,0, and with no board shifted too."""
    places, corner = scratch(_SYMMETRIC_TILES), 1 << 40
    for number in range(state.tile_count):
        r, q = divmod(widened(state.tiles[number]), STRIDE)
        q, r = (r - REACH, q - REACH) if mirrored else (q - REACH, r - REACH)
        for _ in range(turns):
            q, r = -r, q + r
        places[number] = q + r * STRIDE
        corner = min(corner, places[number])
    key, corner = 0, 0 if state.bounded else corner
    for number in range(state.tile_count):
        key ^= mix(2 * (places[number] - corner) + (entry_at(state, state.tiles[number]) >> 12 & 1))
    return key


@implements(advice.proof_key, AndantinoState)
def proof_key(state: AndantinoState) -> int:
    if state.tile_count > _SYMMETRIC_TILES:
        return position_key(state)
    least = _shape_key(state, 0, False)
    for image in range(1, 12):
        least = min(least, _shape_key(state, image >> 1, image & 1 == 1))
    return mix(least) ^ position_key(state) ^ state.stones_key
