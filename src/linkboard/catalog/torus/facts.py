"""What the checker of proofs takes as part of the torus game's rules: threats of one stone.

Every threat is judged by the rules themselves, on a board where the other colour has all the other
empty cells. The rest of this file only chooses which cells to try, so a fault there could miss a
threat, but could not make a false one.
"""

from linkboard.catalog.torus.rules import MAX_CELLS, TorusState, judge_full
from linkboard.native import facts
from linkboard.native.facts import Zones, add_threat
from linkboard.native.grid import EMPTY
from linkboard.native.intrinsics import scratch
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import DRAWN, implements
from linkboard.native.structs import Array

_NO_GROUP = -1
_NO_CELLS = 0
# One stone cannot stop two threats at different cells, so a third would add nothing.
_ENOUGH_THREATS = 2


@jit
def _suffices(result: int, color: int, must_win: bool) -> bool:
    return result == color or (result == DRAWN and not must_win)


@inline
def _label_groups(state: TorusState, color: int, groups: Array, trips: Array) -> None:
    """Label each of a colour's stones with its group's first cell, and the trip from that cell."""
    for cell in range(state.cell_count):
        groups[cell] = _NO_GROUP
        trips[cell] = 0
    stack = scratch(MAX_CELLS)
    for first in range(state.cell_count):
        if state.cells[first] != color or groups[first] != _NO_GROUP:
            continue
        groups[first] = first
        stack[0] = first
        waiting = 1
        while waiting:
            waiting -= 1
            cell = stack[waiting]
            for direction in range(6):
                near = state.neighbors[cell, direction]
                if state.cells[near] == color and groups[near] == _NO_GROUP:
                    groups[near] = first
                    trips[near] = trips[cell] + state.trips[cell, direction]
                    stack[waiting] = near
                    waiting += 1


@inline
def _closes_loop(state: TorusState, cell: int, groups: Array, trips: Array) -> bool:
    """Whether a cell touches two different copies of one group."""
    closes = False
    for first in range(4):
        one = state.neighbors[cell, first]
        trip_by_one = trips[one] - state.trips[cell, first]
        # Neighbours in adjacent directions touch each other, so a stone between them adds nothing.
        for second in range(first + 2, 6):
            other = state.neighbors[cell, second]
            trip_by_other = trips[other] - state.trips[cell, second]
            is_one_group = (groups[one] == groups[other]) & (groups[one] != _NO_GROUP)
            closes |= is_one_group & (trip_by_one != trip_by_other)
    return closes


@implements(facts.find_threats, TorusState)
def find_threats(state: TorusState, color: int, must_win: bool, zones: Zones) -> None:
    """The colour's stones may suffice already. If not, a threat is one cell that makes them do."""
    if _suffices(state.worst[color], color, must_win):
        zones.is_unstoppable = True
        add_threat(zones, _NO_CELLS)
        return
    groups = scratch(MAX_CELLS)
    trips = scratch(MAX_CELLS)
    _label_groups(state, color, groups, trips)
    owners = scratch(MAX_CELLS)
    for cell in range(state.cell_count):
        owners[cell] = color if state.cells[cell] == color else 1 - color
    for cell in range(state.cell_count):
        if zones.count >= _ENOUGH_THREATS:
            return
        if state.cells[cell] == EMPTY and _closes_loop(state, cell, groups, trips):
            owners[cell] = color
            result, _reason = judge_full(state, owners)
            if _suffices(result, color, must_win):
                add_threat(zones, zones.bits[cell])
            owners[cell] = 1 - color
