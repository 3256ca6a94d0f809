"""Random games in bulk."""

import time

import numpy as np

from linkboard.core.limits import whole_number
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.native import entries
from linkboard.native.chance import seed_from
from linkboard.native.rule_hooks import CUT_SHORT, DRAWN, ONGOING, Position, State, StepList
from linkboard.native.structs import Array, Records, allocate

MAX_PLAYOUTS = 10**13
_SLICE_SECONDS = 0.03


def playouts(game: Game, count: int, seed: int = 0) -> dict[str | None, int]:
    """Play `count` random games from here, on one thread, and count each colour's wins.

    Every step is drawn uniformly, except that nobody swaps, and that a game may leave aside steps
    that would only throw it away. Draws are under None, and games cut short, if there are any,
    under "limit".
    """
    starts = allocate(ruleset_of(game).position_type)
    states = states_of(game)
    count = whole_number("count", count, 0, MAX_PLAYOUTS)
    states[0].seed = seed_from("playouts", whole_number("seed", seed))
    by_result = np.zeros(CUT_SHORT + 1, np.int64)
    if states[0].result == ONGOING:
        _play_in_slices(states, starts, by_result, count)
    else:
        by_result[states[0].result] = count

    first, second = game.colors
    counts = {first: int(by_result[0]), second: int(by_result[1]), None: int(by_result[DRAWN])}
    if by_result[CUT_SHORT]:
        counts["limit"] = int(by_result[CUT_SHORT])
    return counts


def _play_in_slices(
    states: Records[State], starts: Records[Position], by_result: Array, count: int
) -> None:
    """Compiled code ignores Ctrl-C, so it runs in slices that grow until they take a moment."""
    lists = allocate(StepList)
    slice_games = 1
    left = count
    while left:
        games = min(slice_games, left)
        began = time.perf_counter()
        entries.tally_playouts(states, starts, lists, by_result, games)
        left -= games
        if time.perf_counter() - began < _SLICE_SECONDS:
            slice_games *= 4
