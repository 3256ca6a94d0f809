"""What the engines know about Andantino: threats, an evaluation and the field's symmetry."""

import math

from linkboard.catalog.andantino.enclosure import encloses_enemy
from linkboard.catalog.andantino.field import (
    GRID_MASK,
    IMAGES,
    MAX_TILES,
    TILE,
    TILE_BIT,
    AndantinoState,
    entry_at,
    offset_in_image,
    ring_in,
    tiles_around,
)
from linkboard.catalog.andantino.lines import makes_line
from linkboard.catalog.andantino.network import Network, lead_of, logit_of
from linkboard.catalog.andantino.rules import WHITE, list_steps
from linkboard.learning import graph
from linkboard.native import advice
from linkboard.native.chance import mix
from linkboard.native.grid import arc_starts
from linkboard.native.intrinsics import popcount, scratch
from linkboard.native.jit import entry, inline, jit
from linkboard.native.rule_hooks import ONGOING, StepList, add, implements, position_key
from linkboard.native.structs import Records

# Fields with more tiles than this seldom arise again turned or shifted.
_SYMMETRIC_TILES = 12
_ABOVE_ANY_OFFSET = 1 << 40
_THOROUGH = True


@inline
def _would_enclose(state: AndantinoState, cell: int, color: int) -> bool:
    """Whether a tile on this open cell would enclose an enemy."""
    before = entry_at(state, cell)
    if popcount(arc_starts(ring_in(before, color))) < 2:
        return False
    # This does only as much of `lay_tile` as the walk along an edge reads, and then undoes it.
    holes = state.holes
    state.holes += popcount(arc_starts(tiles_around(before))) - 1
    state.grid[cell & GRID_MASK] = before | (TILE << color)
    encloses = encloses_enemy(state, cell, color)
    state.grid[cell & GRID_MASK] = before
    state.holes = holes
    return encloses


@entry
def _wins_at(states: Records[AndantinoState], cell: int) -> bool:
    state = states[0]
    return makes_line(state, cell, state.color) or _would_enclose(state, cell, state.color)


def winning_cells(states: Records[AndantinoState]) -> list[int]:
    """Where the colour to move would win at once."""
    state = states[0]
    open_cells = state.open_cells[: state.open_count].tolist()
    return [cell for cell in open_cells if _wins_at(states, cell)]


@jit
def _find_wins(state: AndantinoState) -> None:
    """Fill the state's `win_counts` and `win_cells`, unless they are up to date."""
    # The key is inverted so that a new state, which is all zeros, does not count as searched.
    if state.wins_key == ~state.stones_key:
        return
    state.wins_key = ~state.stones_key
    for color in range(2):
        state.win_counts[color] = 0
        has_four = state.windows[color, 4] > 0
        for slot in range(state.open_count):
            cell = state.open_cells[slot]
            makes_five = has_four and makes_line(state, cell, color)
            if makes_five or _would_enclose(state, cell, color):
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
    opponent = 1 - state.color
    opponent_moves_again = state.tile_count < MAX_TILES - 1
    if state.win_counts[state.color]:
        add(out, state.win_cells[state.color])
    elif state.win_counts[opponent] and opponent_moves_again:
        add(out, state.win_cells[opponent])
    else:
        list_steps(state, out)


@implements(advice.candidates, AndantinoState)
def candidates(state: AndantinoState, network: Network, out: StepList) -> None:
    searched_steps(state, out, _THOROUGH)
    if out.count <= 1:
        out.weights[0] = 1.0
        return
    for index in range(out.count):
        out.weights[index] = math.exp(logit_of(state, network, out.steps[index]))


@implements(advice.proof_steps, AndantinoState)
def proof_steps(
    state: AndantinoState, network: Network, out: StepList, attacking: bool, depth: int
) -> None:
    candidates(state, network, out)


@implements(advice.evaluate, AndantinoState)
def evaluate(state: AndantinoState, network: Network, spare: StepList) -> float:
    """The network gives the mover's lead as log-odds, which this turns into White's score."""
    movers_lead = lead_of(state, network)
    whites_lead = movers_lead if state.color == WHITE else -movers_lead
    return 1.0 / (1.0 + math.exp(-whites_lead))


@jit
def _image_key(state: AndantinoState, image: int) -> int:
    """A hash of one image of the field. With no board, it is the same wherever the field lies."""
    offsets = scratch(_SYMMETRIC_TILES)
    least_offset = _ABOVE_ANY_OFFSET
    for number in range(state.tile_count):
        offsets[number] = offset_in_image(state.tiles[number], image)
        least_offset = min(least_offset, offsets[number])
    shift = 0 if state.bounded else least_offset
    key = 0
    for number in range(state.tile_count):
        is_white = (entry_at(state, state.tiles[number]) >> TILE_BIT) & 1
        key ^= mix(2 * (offsets[number] - shift) + is_white)
    return key


@implements(advice.proof_key, AndantinoState)
def proof_key(state: AndantinoState) -> int:
    if state.tile_count > _SYMMETRIC_TILES:
        return position_key(state)
    least = _image_key(state, 0)
    for image in range(1, IMAGES):
        least = min(least, _image_key(state, image))
    key_without_tiles = position_key(state) ^ state.stones_key
    return mix(least) ^ key_without_tiles
