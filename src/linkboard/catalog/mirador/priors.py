"""Which placements a proof tries first: those on one's own chains, or in the way of the other's.

Each place gets a logit, and its prior is the exponential of that.
"""

import math

import numpy as np

from linkboard.catalog.mirador.distance import costs_of, gap_of, stretch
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

# The logit for lying on one of the mover's shortest chains.
_ON_CHAIN = 3.7
# The most that is added to it where few other places would serve as well.
_NARROW = 0.9
# The logit for taking away all the places that could serve as one link of the opponent's chain.
_BLOCKING = 0.7
# An axis counts for less by this factor for each half placement that it trails the race.
_TRAILING = 0.57
_HIGHEST_LOGIT = 12.0

# The shortest chains and those with a slack of one each give half of the credit.
_SLACKS = 2
_SHARE_OF_A_SLACK = 1 / _SLACKS
# A plane holds whole numbers, so a logit of 1 is stored as this.
_UNIT = 1 << 16


@jit
def _credit_chains(
    state: MiradorState, color: int, axis: int, urgency: float, plane: Array
) -> None:
    """Add to a plane the logits of the places on one colour's shortest chains along one axis."""
    for slack in range(_SLACKS):
        for cost in costs_of(state, color, axis, slack):
            places = stretch(state, color, axis, cost, slack)
            count = count_of(places)
            if count == 0:
                continue
            if color == state.color:
                logit = _ON_CHAIN + _NARROW / math.sqrt(count)
            else:
                logit = _BLOCKING / count
            add_at(plane, places, int(_SHARE_OF_A_SLACK * _UNIT * urgency * logit))


@jit
def weigh_places(state: MiradorState, out: StepList) -> None:
    """Give each step in the list its prior. A list of two steps or more holds only placements."""
    out.weights[0] = 1.0
    if out.count < 2:
        return
    logits = scratch(PLANE_WORDS).view(np.int32)
    enemy_needs = scratch(PLANE_WORDS).view(np.int32)
    clear_plane(logits)
    clear_plane(enemy_needs)
    least_gap = min(gap_of(state, 0), gap_of(state, 1))
    for color in range(2):
        plane = logits if color == state.color else enemy_needs
        for axis in range(2):
            trailing_by = state.gaps[color, axis] - least_gap
            urgency = math.exp(math.log(_TRAILING) * trailing_by)
            _credit_chains(state, color, axis, urgency, plane)
    add_clashing(logits, enemy_needs)
    for index in range(out.count):
        logit = logits[out.steps[index]] / _UNIT
        out.weights[index] = math.exp(min(logit, _HIGHEST_LOGIT))
