"""Random games in bulk."""

import time

import numpy as np

from linkboard.core.limits import whole_number
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.native import entries
from linkboard.native.chance import seed_from
from linkboard.native.rule_hooks import CUT_SHORT, DRAWN, ONGOING, StepList
from linkboard.native.structs import allocate

MAX_PLAYOUTS = 10**13
# Compiled code ignores Ctrl-C, so it runs in slices that grow to about this long.
_SLICE_SECONDS = 0.03


def playouts(game: Game, count: int, seed: int = 0) -> dict[str | None, int]:
    """Play `count` random games from here, on one thread, and count each colour's wins.

    Every step is drawn uniformly, except that nobody swaps, and that a game may leave aside steps
    that would only throw it away. Draws are under None, and games cut short, if there are any,
    under "limit".
    """
    starts, states = allocate(ruleset_of(game).position_type), states_of(game)
    left = whole_number("count", count, 0, MAX_PLAYOUTS)
    states[0].seed = seed_from("playouts", whole_number("seed", seed))
    lists = allocate(StepList)
    tally = np.zeros(CUT_SHORT + 1, np.int64)
    if states[0].result != ONGOING:
        tally[states[0].result], left = left, 0
    batch = 1
    while left:
        began, played = time.perf_counter(), min(batch, left)
        entries.tally_playouts(states, starts, lists, tally, played)
        left -= played
        batch *= 4 if time.perf_counter() - began < _SLICE_SECONDS else 1
    counts: dict[str | None, int] = dict(zip(game.colors, tally.tolist(), strict=False))
    counts[None] = int(tally[DRAWN])
    if tally[CUT_SHORT]:
        counts["limit"] = int(tally[CUT_SHORT])
    return counts
