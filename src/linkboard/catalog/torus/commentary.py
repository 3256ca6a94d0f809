"""The torus game's words for what a stone does: which loops it closes, nears or rules out."""

import functools
from collections.abc import Iterator

from linkboard.boards.torus import E_W, N_S, NE_SW, NW_SE, Torus, Trip
from linkboard.catalog.commentary import Change, Commentary, Goal, Stones, cells_held
from linkboard.catalog.torus.loops import shortest_loop, stones_to_loop
from linkboard.catalog.torus.result import owners_of_directions
from linkboard.core.text import counted
from linkboard.core.view import View

_DIRECTIONS = {
    NW_SE: "from north-west to south-east",
    NE_SW: "from north-east to south-west",
    N_S: "from north to south",
    E_W: "from east to west",
}
_STONES_OF_A_BEGINNING = 2
"""Every stone lies on some loop, so a loop is spoken of only once it has this many."""


class TorusCommentary(Commentary):
    """A loop from east to west draws Taylor's game, and wins the decisive one for Black."""

    def __init__(self, board: Torus, rules: str) -> None:
        self._board = board
        self._owners = owners_of_directions(rules)
        self._whole_length = functools.cache(
            lambda trip: stones_to_loop(board, (), board.places, trip) or 0
        )

    def _own_trips(self, color: str) -> list[Trip]:
        return [trip for trip, owner in self._owners.items() if owner == color]

    def _lacking(self, stones: Stones, color: str, trip: Trip) -> int | None:
        empty = self._board.places.keys() - stones.keys()
        return stones_to_loop(self._board, set(cells_held(stones, color)), empty, trip)

    def _is_begun(self, trip: Trip, lacking: int) -> bool:
        return lacking <= self._whole_length(trip) - _STONES_OF_A_BEGINNING

    def _defences(self, change: Change) -> Iterator[str]:
        other = change.other.title()
        for trip in self._own_trips(change.other):
            was = self._lacking(change.before, change.other, trip)
            now = self._lacking(change.after, change.other, trip)
            if was is None:
                continue
            if now is None:
                yield f"rules out {other}'s loop {_DIRECTIONS[trip]}"
            elif 1 < was < now and self._is_begun(trip, was):
                yield f"blocks a loop {_DIRECTIONS[trip]} that {other} could close in {was} stones"

    def _advances(self, change: Change) -> Iterator[str]:
        """The loops that it closes, or else the nearest that it helps. Its own come first."""
        own_trips = self._own_trips(change.color)
        helped = {}
        for trip in [*own_trips, *(trip for trip in (N_S, E_W) if trip not in own_trips)]:
            was = self._lacking(change.before, change.color, trip)
            now = self._lacking(change.after, change.color, trip)
            if now == 0 and was != 0:
                yield f"closes a loop {_DIRECTIONS[trip]}"
            elif now == 1 and trip in own_trips:
                # That is a threat to win, which the coach speaks of.
                continue
            elif was and now and now < was and self._is_begun(trip, now):
                helped[trip] = now
        if helped:
            trip = min(helped, key=helped.__getitem__)
            yield f"comes within {counted(helped[trip], 'stone')} of a loop {_DIRECTIONS[trip]}"

    def remarks(self, change: Change) -> Iterator[str]:
        yield from self._defences(change)
        yield from self._advances(change)

    def goal_in(self, won: View, color: str) -> Goal:
        """A game can be won before the loop is closed, once the other colour cannot stop it."""
        own = set(won.cells_of(color))
        is_westerly = won.outcome is not None and won.outcome.reason == "west"
        # Under the decisive rules, too, an upright loop may win for either colour.
        for trip in [N_S] if is_westerly else [*self._own_trips(color), N_S]:
            if loop := shortest_loop(self._board, own, [trip]):
                return Goal(f"win by a loop {_DIRECTIONS[trip]}", [cell for cell, _ in loop])
        return Goal("win", [])
