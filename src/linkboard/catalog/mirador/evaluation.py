"""Mirador's evaluation and priors, both read from the distances.

`tools/fit_mirador.py` makes `weights.json`.
"""

import json
import math
from pathlib import Path

from linkboard.catalog.mirador.distance import PLACEMENT, gap_of, map_terrain, measure, measure_gaps
from linkboard.catalog.mirador.state import (
    FAR,
    MARGIN,
    PAD,
    PADDED,
    PLACES,
    ROWS,
    WIDTH,
    MiradorState,
)
from linkboard.compiled.chance import mix
from linkboard.compiled.intrinsics import lowest_bit, popcount, scratch
from linkboard.compiled.jit import inline, jit
from linkboard.compiled.structs import Array

WEIGHTS_PATH = Path(__file__).with_name("weights.json")

# What draws a placement, as logarithms of odds: lying on one's own shortest chains, more so where
# they are narrow, and taking away the places that the opponent's need.
_ON_CHAIN, _NARROW, _BLOCKING, _JITTER = 1.6, 1.5, 3.0, 0.5
# An axis counts for less by this factor for each half placement that it trails the race.
_TRAILING = 0.8


def load_weights(state: MiradorState) -> None:
    """Fill the state's table."""
    state.gap_weights[:] = json.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))["gaps"]


@jit
def sorted_gap(state: MiradorState, which: int) -> int:
    """The mover's shorter and longer distance (0 and 1), and then the opponent's (2 and 3)."""
    measure_gaps(state)
    first, second = state.gaps[state.color ^ which >> 1, 0], state.gaps[state.color ^ which >> 1, 1]
    return int(max(first, second) if which & 1 else min(first, second))


@jit
def chance_of_mover(state: MiradorState) -> float:
    """A logistic model of the four distances."""
    lead = 0.0
    for which in range(4):
        lead += state.gap_weights[which, sorted_gap(state, which)]
    return 1.0 / (1.0 + math.exp(-lead))


@inline
def _stretch(state: MiradorState, cost: int, length: int, places: Array) -> int:
    """The open places at this cost from the first side, on a chain no longer than `length`."""
    count, rest = 0, min(length - cost + PLACEMENT, FAR - 1)
    for row in range(MARGIN, MARGIN + WIDTH):
        at_cost = state.layers[0, cost, row] & ~state.layers[0, cost - 1, row]
        places[row] = at_cost & state.layers[1, rest, row] & state.terrain.open[row]
        count += popcount(places[row])
    return count


@jit
def _credit(state: MiradorState, places: Array, amount: float, own: bool) -> None:
    for row in range(WIDTH):
        columns = places[MARGIN + row]
        while columns:
            if own:
                state.appeal[WIDTH * row + lowest_bit(columns)] += amount
            else:
                state.their_need[PAD + row, PAD + lowest_bit(columns)] += amount
            columns &= columns - 1


@jit
def _credit_chains(state: MiradorState, axis: int, urgency: float, own: bool) -> None:
    """Credit the places of the shortest chains on the terrain, and of those one longer."""
    distance = measure(state, 2 * axis, FAR, 2)
    measure(state, 2 * axis + 1, FAR, 2)
    places = scratch(ROWS)
    for length in range(distance, min(distance + 2, FAR)):
        for cost in range(PLACEMENT, length + 1):
            count = _stretch(state, cost, length, places)
            if count:
                amount = _ON_CHAIN + _NARROW / math.sqrt(count) if own else _BLOCKING / count
                _credit(state, places, 0.5 * urgency * amount, own)


@jit
def _add_blocking(state: MiradorState) -> None:
    """A placement takes away every place of the opponent's within two squares."""
    for row in range(PADDED):
        for column in range(WIDTH):
            total = state.their_need[row, column]
            for offset in range(1, 5):
                total += state.their_need[row, column + offset]
            state.their_need[row, column] = total
    for row in range(WIDTH):
        for offset in range(5):
            for column in range(WIDTH):
                state.appeal[WIDTH * row + column] += state.their_need[row + offset, column]


@jit
def find_appeal(state: MiradorState) -> None:
    """Fill `state.appeal` with how promising each place looks to the mover."""
    leader = min(gap_of(state, state.color), gap_of(state, 1 - state.color))
    for place in range(PLACES):
        state.appeal[place] = _JITTER / 1024 * (mix(state.stones_key ^ place) & 1023)
    for row in range(PADDED):
        for column in range(PADDED):
            state.their_need[row, column] = 0.0
    for color in range(2):
        map_terrain(state, color)
        for axis in range(2):
            urgency = math.exp(math.log(_TRAILING) * (state.gaps[color, axis] - leader))
            _credit_chains(state, axis, urgency, color == state.color)
    _add_blocking(state)
