"""Mirador's evaluation and priors, both read from the distances.

`tools/fit_mirador.py` makes `weights.json`.
"""

import json
import math
from pathlib import Path
from typing import Annotated

from linkboard.catalog.mirador.distance import (
    PLACEMENT,
    clear_rows,
    gap_of,
    map_terrain,
    measure,
    measure_gaps,
)
from linkboard.catalog.mirador.fours import NO_FOUR, fewest_for_four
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
from linkboard.compiled.advice import Evaluator
from linkboard.compiled.chance import mix
from linkboard.compiled.intrinsics import highest_bit, lowest_bit, popcount, scratch
from linkboard.compiled.jit import inline, jit
from linkboard.compiled.structs import Array

WEIGHTS_PATH = Path(__file__).with_name("weights.json")
TERMS, LEVELS = 11, FAR + 1

# What draws a placement, as logarithms of odds: lying on one's own shortest chains, more so where
# they are narrow, and taking away the places that the opponent's need.
_ON_CHAIN, _NARROW, _BLOCKING, _JITTER = 3.7, 0.9, 0.7, 0.4
# An axis counts for less by this factor for each half placement that it trails the race.
_TRAILING = 0.57
# A four-move connection counts this much of a chain.
_FOUR = 0.6


class MiradorEvaluator(Evaluator):
    """The weight of each level of each term, and then work space for the priors."""

    term_weights: Annotated[Array, "f4", TERMS, LEVELS]
    logits: Annotated[Array, "f4", PLACES]
    their_need: Annotated[Array, "f4", PADDED, PADDED]


def load_weights(evaluator: MiradorEvaluator) -> None:
    """Fill the fitted table."""
    evaluator.term_weights[:] = json.loads(WEIGHTS_PATH.read_bytes())["terms"]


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
def _narrows(state: MiradorState, axis: int) -> tuple[int, int]:
    """How much choice the shortest chains leave, at their narrowest stretch and on average.

    Both are logarithms of a number of places, since a narrow stretch is easy to block.
    """
    distance = measure(state, 2 * axis, FAR, 1)
    measure(state, 2 * axis + 1, FAR, 1)
    places, least, total, stretches = scratch(ROWS), FAR, 0, 0
    for cost in range(PLACEMENT, min(distance + 1, FAR)):
        count = _stretch(state, cost, distance, places)
        if count:
            width = 1 + highest_bit(count * count)
            least, total, stretches = min(least, width), total + width, stretches + 1
    return (least, min(total // stretches, FAR)) if stretches else (0, 0)


@jit
def find_terms(state: MiradorState, levels: Array) -> None:
    """Five terms for the mover, five for the opponent, and last the mover's lag in the race.

    They are the shorter distance, the longer, the narrows, and what a four-move connection lacks.
    """
    measure_gaps(state)
    for side in range(2):
        color, own = state.color ^ side, levels[5 * side :]
        axis = int(state.gaps[color, 1] < state.gaps[color, 0])
        own[0], own[1] = state.gaps[color, axis], state.gaps[color, 1 - axis]
        map_terrain(state, color)
        own[2], own[3] = _narrows(state, axis)
        own[4] = min(state.fours[color, 0], state.fours[color, 1])
    levels[10] = min(max(levels[0] - levels[5] + FAR // 2, 0), FAR)


@jit
def chance_of_mover(state: MiradorState, evaluator: MiradorEvaluator) -> float:
    """A logistic model, with a weight for each level of each term."""
    levels, lead = scratch(TERMS), 0.0
    find_terms(state, levels)
    for term in range(TERMS):
        lead += evaluator.term_weights[term, levels[term]]
    return 1.0 / (1.0 + math.exp(-lead))


@jit
def _credit(evaluator: MiradorEvaluator, places: Array, amount: float, own: bool) -> None:
    for row in range(WIDTH):
        columns = places[MARGIN + row]
        while columns:
            if own:
                evaluator.logits[WIDTH * row + lowest_bit(columns)] += amount
            else:
                evaluator.their_need[PAD + row, PAD + lowest_bit(columns)] += amount
            columns &= columns - 1


@jit
def _credit_chains(
    state: MiradorState, evaluator: MiradorEvaluator, axis: int, urgency: float, own: bool
) -> None:
    """Credit the places of the shortest chains on the terrain, and of those one longer."""
    distance = measure(state, 2 * axis, FAR, 2)
    measure(state, 2 * axis + 1, FAR, 2)
    places = scratch(ROWS)
    for length in range(distance, min(distance + 2, FAR)):
        for cost in range(PLACEMENT, length + 1):
            count = _stretch(state, cost, length, places)
            if count:
                amount = _ON_CHAIN + _NARROW / math.sqrt(count) if own else _BLOCKING / count
                _credit(evaluator, places, 0.5 * urgency * amount, own)


@jit
def _credit_fours(
    state: MiradorState, evaluator: MiradorEvaluator, color: int, axis: int, urgency: float
) -> None:
    """Credit what the four-move connections lack, if they are the shortest way on this axis."""
    need, places, count = state.fours[color, axis], scratch(ROWS), 0
    if need == NO_FOUR or PLACEMENT * need > state.gaps[color, axis]:
        return
    clear_rows(places)
    fewest_for_four(state, color, axis, need, places)
    for row in range(ROWS):
        count += popcount(places[row])
    own = color == state.color
    amount = _ON_CHAIN + _NARROW if own else _BLOCKING * need / max(count, 1)
    _credit(evaluator, places, _FOUR * urgency * amount, own)


@jit
def _add_blocking(evaluator: MiradorEvaluator) -> None:
    """A placement takes away every place of the opponent's within two squares."""
    for row in range(PADDED):
        for column in range(WIDTH):
            total = evaluator.their_need[row, column]
            for offset in range(1, 5):
                total += evaluator.their_need[row, column + offset]
            evaluator.their_need[row, column] = total
    for row in range(WIDTH):
        for offset in range(5):
            for column in range(WIDTH):
                evaluator.logits[WIDTH * row + column] += evaluator.their_need[row + offset, column]


@jit
def find_logits(state: MiradorState, evaluator: MiradorEvaluator) -> None:
    """Fill `evaluator.logits` with how promising each place looks to the mover."""
    leader = min(gap_of(state, state.color), gap_of(state, 1 - state.color))
    for place in range(PLACES):
        evaluator.logits[place] = (
            _JITTER / 1024 * (mix(state.stones_key ^ state.seed ^ place) & 1023)
        )
    for row in range(PADDED):
        for column in range(PADDED):
            evaluator.their_need[row, column] = 0.0
    for color in range(2):
        map_terrain(state, color)
        for axis in range(2):
            urgency = math.exp(math.log(_TRAILING) * (state.gaps[color, axis] - leader))
            _credit_chains(state, evaluator, axis, urgency, color == state.color)
            _credit_fours(state, evaluator, color, axis, urgency)
    _add_blocking(evaluator)
