"""What the checker of proofs takes as part of the torus game's rules."""

from linkboard.catalog.torus.rules import MAX_CELLS, TorusState, judge_full
from linkboard.native import facts
from linkboard.native.facts import Zones, add_threat
from linkboard.native.grid import EMPTY
from linkboard.native.intrinsics import scratch
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import DRAWN, implements
from linkboard.native.structs import Array

_NO_GROUP = -1


@jit
def _suffices(result: int, color: int, must_win: bool) -> bool:
    return result == color or (result == DRAWN and not must_win)


@inline
def _label_groups(state: TorusState, color: int, groups: Array, trips: Array) -> None:
    """Give each of a colour's stones its group's first cell, and the trip to it from there."""
    queue = scratch(MAX_CELLS)
    for cell in range(state.cell_count):
        groups[cell], trips[cell] = _NO_GROUP, 0
    for first in range(state.cell_count):
        if state.cells[first] == color and groups[first] == _NO_GROUP:
            queue[0], groups[first], trips[first], waiting = first, first, 0, 1
            while waiting:
                waiting -= 1
                cell = queue[waiting]
                for direction in range(6):
                    near = state.neighbors[cell, direction]
                    if state.cells[near] == color and groups[near] == _NO_GROUP:
                        groups[near], trips[near] = (
                            first,
                            trips[cell] + state.trips[cell, direction],
                        )
                        queue[waiting] = near
                        waiting += 1


@inline
def _closes_loop(state: TorusState, cell: int, groups: Array, trips: Array) -> bool:
    """Whether the cell touches two copies of one group."""
    closes = False
    for first in range(4):
        one = state.neighbors[cell, first]
        for second in range(first + 2, 6):
            other = state.neighbors[cell, second]
            apart = trips[one] - state.trips[cell, first] - trips[other] + state.trips[cell, second]
            closes |= (groups[one] == groups[other]) & (groups[one] != _NO_GROUP) & (apart != 0)
    return closes


@implements(facts.find_threats, TorusState)
def find_threats(state: TorusState, color: int, must_win: bool, zones: Zones) -> None:
    """What the stones earn with every empty cell the other colour's, or all but one.

    The labels only choose which cells to try. The rules judge each.
    """
    if _suffices(state.worst[color], color, must_win):
        zones.is_unstoppable = True
        add_threat(zones, 0)
        return
    groups, trips, owners = scratch(MAX_CELLS), scratch(MAX_CELLS), scratch(MAX_CELLS)
    _label_groups(state, color, groups, trips)
    for cell in range(state.cell_count):
        owners[cell] = color if state.cells[cell] == color else 1 - color
    for cell in range(state.cell_count):
        if (
            state.cells[cell] == EMPTY
            and zones.count < 2
            and _closes_loop(state, cell, groups, trips)
        ):
            owners[cell] = color
            if _suffices(judge_full(state, owners)[0], color, must_win):
                add_threat(zones, zones.bits[cell])
            owners[cell] = 1 - color
