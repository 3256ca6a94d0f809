"""Which placements a proof tries first: those on one's own chains, or in the way of the other's."""

import math

import numpy as np

from linkboard.catalog.mirador.distance import PLACEMENT, costs_of, gap_of, stretch
from linkboard.catalog.mirador.planes import (
    PLANE_WORDS,
    add_at,
    add_clashing,
    clear_plane,
    count_of,
)
from linkboard.catalog.mirador.state import MiradorState
from linkboard.native.intrinsics import scratch
from linkboard.native.jit import jit
from linkboard.native.rule_hooks import StepList
from linkboard.native.structs import Array

# What draws a placement, as logarithms of odds: lying on one's own shortest chains, more so where
# they are narrow, and taking away the places that the opponent's need.
_ON_CHAIN, _NARROW, _BLOCKING = 3.7, 0.9, 0.7
# An axis counts for less by this factor for each half placement that it trails the race.
_TRAILING = 0.57
_HIGHEST_LOGIT = 12.0
_UNIT = 1 << 16


@jit
def _credit_chains(
    state: MiradorState, color: int, axis: int, urgency: float, plane: Array
) -> None:
    """Credit the places of the shortest chains, and of those one longer."""
    for slack in range(PLACEMENT):
        for cost in costs_of(state, color, axis, slack):
            places = stretch(state, color, axis, cost, slack)
            count = count_of(places)
            if count:
                is_own = color == state.color
                amount = _ON_CHAIN + _NARROW / math.sqrt(count) if is_own else _BLOCKING / count
                add_at(plane, places, int(0.5 * _UNIT * urgency * amount))


@jit
def weigh_places(state: MiradorState, out: StepList) -> None:
    """Give each step in the list its prior."""
    out.weights[0] = 1.0
    if out.count < 2:
        return
    logits, needs = scratch(PLANE_WORDS).view(np.int32), scratch(PLANE_WORDS).view(np.int32)
    clear_plane(logits)
    clear_plane(needs)
    leader = min(gap_of(state, 0), gap_of(state, 1))
    for color in range(2):
        for axis in range(2):
            urgency = math.exp(math.log(_TRAILING) * (state.gaps[color, axis] - leader))
            _credit_chains(state, color, axis, urgency, logits if color == state.color else needs)
    add_clashing(logits, needs)
    for index in range(out.count):
        out.weights[index] = math.exp(min(logits[out.steps[index]] / _UNIT, _HIGHEST_LOGIT))
