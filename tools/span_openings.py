"""Make Span's table of openings, in about two minutes.

A *layer* is every position with a given number of balls. The layers are listed up to `DEEPEST`
balls, the last one is proven position by position, and the results are carried back a layer at a
time. A winner gets a winning step, and a loser the step that leaves the fewest winning replies.
"""

import numpy as np

from linkboard.catalog import ruleset_for
from linkboard.catalog.span import openings
from linkboard.catalog.span.openings import FILLED_BIT, MOVER_WINS, POINTS, WHITE_BIT
from linkboard.catalog.span.rules import BLACK, WHITE
from linkboard.native import entries
from linkboard.native.node_counter import NodeCounter
from linkboard.native.rule_hooks import PIE_OFF
from linkboard.native.structs import Array, allocate, duplicate
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.depth_first import DepthFirst
from linkboard.solver.result import PROVEN
from linkboard.solver.table import ProofTable

# The most balls in a stored position that the mover wins, and in one that the mover loses. Finding
# a loser's best step during play takes many more proofs, so those are stored for longer.
LAST_WON = 7
LAST_LOST = 9
# A loser's step is chosen by the replies to it, which lie two layers further on.
DEEPEST = LAST_LOST + 2

ILLEGAL = -1
TABLE_BYTES = 1 << 30
UNLIMITED_NODES = 1 << 62

RULES = ruleset_for("span:size=4")
CODES = {point: code for code, point in enumerate(RULES.geometry.points.values())}


def children(keys: Array, balls: int) -> Array:
    """For each position of one layer and each point, the key after a ball there, or `ILLEGAL`."""
    is_whites_turn = balls % 2 == 0
    after = np.full((len(keys), POINTS), ILLEGAL)
    for point, code in list(CODES.items())[:POINTS]:
        filled_here = FILLED_BIT << code
        filled_below = sum(FILLED_BIT << CODES[support] for support in point.supports())
        is_legal = (keys & (filled_below | filled_here)) == filled_below
        ball = filled_here
        if is_whites_turn and point in RULES.geometry.visible:
            ball |= WHITE_BIT << code
        after[is_legal, code] = openings.images_of(keys[is_legal] | ball).min(axis=0)
    return after


def balls_in(key: int) -> list[tuple[int, int]]:
    """Each ball's point and colour. Those that will be hidden count as Black's."""
    return [
        (code, WHITE if key & (WHITE_BIT << code) else BLACK)
        for code in range(POINTS)
        if key & (FILLED_BIT << code)
    ]


def prove_all(keys: Array, color: int) -> Array:
    """Whether the colour to move wins each position."""
    search = DepthFirst(RULES, ProofTable(TABLE_BYTES, full_size=True), weights=None)
    search.query.attacker = color
    search.query.depth = MAX_PLY
    counters = allocate(NodeCounter)
    counters[0].limit = UNLIMITED_NODES
    start = duplicate(RULES.start)
    start[0].color = color
    start[0].pie = PIE_OFF
    wins = np.zeros(len(keys), bool)
    for index, key in enumerate(keys.tolist()):
        states = duplicate(start)
        entries.set_up(states, np.array(balls_in(key)))
        wins[index] = search.run(states, counters) == PROVEN
    return wins


def make_table() -> tuple[Array, Array]:
    """The sorted keys, and a step for each."""
    empty_board = np.zeros(1, np.int64)
    layers = [empty_board]
    children_by_layer = []
    for balls in range(DEEPEST):
        after = children(layers[balls], balls)
        children_by_layer.append(after)
        layers.append(np.unique(after[after != ILLEGAL]))

    # How many winning steps each position of a layer has. In the deepest it is only 0 or 1.
    winning_steps = prove_all(layers[DEEPEST], color=DEEPEST % 2).astype(int)
    kept_keys = []
    kept_steps = []
    for balls in reversed(range(DEEPEST)):
        after = children_by_layer[balls]
        winning_replies = winning_steps[np.searchsorted(layers[balls + 1], after)]
        # An illegal step gets more replies than any legal one has, so it is never chosen.
        winning_replies[after == ILLEGAL] = POINTS + 1
        winning_steps = np.count_nonzero(winning_replies == 0, axis=1)
        is_won = winning_steps > 0
        best_steps = winning_replies.argmin(axis=1) + np.where(is_won, MOVER_WINS, 0)
        is_kept = balls <= np.where(is_won, LAST_WON, LAST_LOST)
        kept_keys.append(layers[balls][is_kept])
        kept_steps.append(best_steps[is_kept])

    keys = np.concatenate(kept_keys)
    steps = np.concatenate(kept_steps).astype(np.uint8)
    order = np.argsort(keys)
    return keys[order], steps[order]


if __name__ == "__main__":
    keys, steps = make_table()
    openings.PATH.write_bytes(openings.pack(keys, steps))
    print(f"{len(keys):,} positions in {openings.PATH.stat().st_size:,} bytes")
