"""Make Span's table of openings, in about two minutes.

Every position up to `DEEPEST` balls is listed, the last layer is proven one by one, and results
are carried back. A winner gets a winning step, and a loser the step that leaves the fewest
winning replies.
"""

import numpy as np

from linkboard.catalog import ruleset_for
from linkboard.catalog.span import openings
from linkboard.catalog.span.openings import MOVER_WINS, POINTS
from linkboard.native import entries
from linkboard.native.node_counter import NodeCounter
from linkboard.native.rule_hooks import PIE_OFF
from linkboard.native.structs import Array, allocate, duplicate
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.proof_search import DepthFirst
from linkboard.solver.table import FORCED, ProofTable

# A loser's step takes many more proofs than a winner's, so it is stored for longer.
LAST_WON, LAST_LOST = 7, 9
DEEPEST = LAST_LOST + 2
ILLEGAL = -1

RULES = ruleset_for("span:size=4")
CODES = {point: code for code, point in enumerate(RULES.geometry.points.values())}


def children(keys: Array, balls: int) -> Array:
    """For each position and point, the key after a ball there, or `ILLEGAL`."""
    after = np.full((len(keys), POINTS), ILLEGAL)
    for point, code in list(CODES.items())[:POINTS]:
        below = sum(1 << POINTS + CODES[support] for support in point.supports())
        legal = keys & (below | 1 << POINTS + code) == below
        white = balls % 2 == 0 and point in RULES.geometry.visible
        after[legal, code] = openings.images_of(keys[legal] | (1 << POINTS | white) << code).min(0)
    return after


def prove_all(keys: Array, color: int) -> Array:
    """Whether the colour to move wins each position."""
    search, start = (
        DepthFirst(RULES, ProofTable(1 << 30, full_size=True), None),
        duplicate(RULES.start),
    )
    search.question.attacker, search.question.depth = color, MAX_PLY
    counters = allocate(NodeCounter)
    counters[0].limit = 1 << 62
    start[0].color, start[0].pie = color, PIE_OFF
    wins = np.zeros(len(keys), bool)
    for index, key in enumerate(keys.tolist()):
        states = duplicate(start)
        balls = [(code, ~key >> code & 1) for code in range(POINTS) if key >> POINTS + code & 1]
        entries.set_up(states, np.array(balls))
        wins[index] = search.run(states, counters) == FORCED
    return wins


def make_table() -> tuple[Array, Array]:
    """The sorted keys, and a step for each."""
    layers, moves = [np.zeros(1, np.int64)], []
    for balls in range(DEEPEST):
        moves.append(children(layers[-1], balls))
        layers.append(np.unique(moves[-1][moves[-1] != ILLEGAL]))
    winning_steps = prove_all(layers[-1], DEEPEST % 2).astype(int)
    kept_keys, kept_steps = [], []
    for balls in reversed(range(DEEPEST)):
        replies = winning_steps[np.searchsorted(layers[balls + 1], moves[balls])]
        replies[moves[balls] == ILLEGAL] = POINTS + 1
        winning_steps = (replies == 0).sum(axis=1)
        keep = np.where(winning_steps > 0, balls <= LAST_WON, balls <= LAST_LOST)
        kept_keys.append(layers[balls][keep])
        kept_steps.append((replies.argmin(axis=1) + MOVER_WINS * (winning_steps > 0))[keep])
    keys, steps = np.concatenate(kept_keys), np.concatenate(kept_steps).astype(np.uint8)
    return np.sort(keys), steps[np.argsort(keys)]


if __name__ == "__main__":
    keys, steps = make_table()
    openings.PATH.write_bytes(openings.pack(keys, steps))
    print(f"{len(keys):,} positions in {openings.PATH.stat().st_size:,} bytes")
