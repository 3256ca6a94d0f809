"""The referee's answers to the coach: whether two things are joined for good, or could soon be.

Two miradors or sides are *secure* to each other if no challenge could part them.
"""

import numpy as np

from linkboard.catalog.mirador.distance import open_places
from linkboard.catalog.mirador.referee import is_sound
from linkboard.catalog.mirador.sight import EVERY_LINE
from linkboard.catalog.mirador.state import (
    PLACES,
    ROWS,
    SET_WORDS,
    SIDES,
    WIDTH,
    MiradorState,
    build,
)
from linkboard.catalog.mirador.survey import SIDE_NAMES, name_of
from linkboard.catalog.mirador.threats import next_win, start_tries, take_first
from linkboard.native.intrinsics import scratch
from linkboard.native.jit import entry, jit
from linkboard.native.rule_hooks import NO_STEP, restore, save
from linkboard.native.structs import Array, Records
from linkboard.native.vectors import store

_LONGEST_PLAN = 2
_NO_PLAN = -1


@entry
def _is_secure(states: Records[MiradorState], color: int) -> bool:
    return is_sound(states[0], color)


@jit
def _count_wins(state: MiradorState, color: int, found: Array) -> int:
    """How many placements would make the chain sound. `found[0]` gets the middle one of them."""
    tries = scratch(SET_WORDS).view(np.int32)
    wins = scratch(PLACES)
    start_tries(state, color, open_places(state, color), EVERY_LINE, tries)
    count = 0
    while True:
        wins[count] = next_win(state, color, EVERY_LINE, tries)
        if wins[count] == NO_STEP:
            found[0] = wins[count // 2]
            return count
        count += 1


@entry
def _shortest_plan(states: Records[MiradorState], color: int, plan: Array) -> int:
    """Fill `plan` with the fewest placements that make the chain sound, and count them.

    Of the plans of two, it takes one whose first placement leaves the most ways to finish.
    """
    state = states[0]
    if is_sound(state, color):
        return 0
    if _count_wins(state, color, plan):
        return 1
    firsts = scratch(SET_WORDS).view(np.int32)
    second = scratch(1)
    store(firsts, 0, open_places(state, color))
    save(state, state.outer_saved)
    most_wins = 0
    first = take_first(firsts)
    while first != NO_STEP:
        build(state, first, color)
        wins = _count_wins(state, color, second)
        restore(state, state.outer_saved)
        if wins > most_wins:
            most_wins = wins
            plan[0] = first
            plan[1] = second[0]
        first = take_first(firsts)
    return _LONGEST_PLAN if most_wins else _NO_PLAN


def _name_of_place(place: int) -> str:
    row, column = divmod(place, WIDTH)
    return name_of((column, row))


class Security:
    """Questions about one colour's miradors. An *end* is one of them, or the name of a side."""

    def __init__(self, states: Records[MiradorState], color: int) -> None:
        """It writes to the state, so that must be its own."""
        state = states[0]
        places = state.places[color, : state.counts[color]].tolist()
        self._states = states
        self._color = color
        self._ends = [*SIDE_NAMES, *map(_name_of_place, places)]
        """Each end, at the index of its node."""

    def _ask_about(self, one: str, other: str) -> None:
        """Two sides must be opposite. A side keeps its place, and a mirador takes the other."""
        nodes = sorted(map(self._ends.index, (one, other)))
        least = nodes[0]
        is_far_side = least < SIDES and least % 2 == 1
        state = self._states[0]
        state.is_narrowed = True
        state.asked_axis = least // 2 if least < SIDES else ROWS
        state.asked_nodes[:] = nodes[::-1] if is_far_side else nodes

    def is_secure(self, one: str, other: str) -> bool:
        """Whether no challenge could part two ends."""
        self._ask_about(one, other)
        return bool(_is_secure(self._states, self._color))

    def shortest_plan(self, near_side: str, far_side: str) -> list[str] | None:
        """The fewest placements that make two sides secure, or None if that takes over two."""
        self._ask_about(near_side, far_side)
        plan = np.zeros(_LONGEST_PLAN, np.int64)
        length = _shortest_plan(self._states, self._color, plan)
        return None if length == _NO_PLAN else list(map(_name_of_place, plan[:length].tolist()))
