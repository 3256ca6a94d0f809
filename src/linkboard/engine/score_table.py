"""Alpha-beta's memory of positions, which threads share without locks.

An entry is one word, stored beside its key XOR that word, so a torn write matches no key.
"""

import numpy as np

from linkboard.native.jit import jit
from linkboard.native.rule_hooks import NO_STEP
from linkboard.native.structs import Array

WIN = 30_000
SURE = WIN - 1_000
"""Scores beyond this are wins, less the steps to them."""
LOWER, UPPER, EXACT = 1, 2, 3

# A bucket is two entries: one that keeps the deeper search, and one that takes the latest.
_BUCKET = 4


def new_table(memory: int) -> Array:
    """An empty table of at most `memory` bytes."""
    return np.zeros(1 << (memory // 8).bit_length() - 1, np.int64)


@jit
def look_up(table: Array, key: int) -> int:
    """The position's entry, or 0."""
    first = key & (len(table) - _BUCKET)
    for slot in (first, first + 2):
        known = int(table[slot + 1])
        if table[slot] ^ known == key:
            return known
    return 0


@jit
def _depth_in(known: int) -> int:
    return known >> 2 & 0x3FF


@jit
def store(table: Array, key: int, step: int, score: int, ply: int, depth: int, bound: int) -> None:
    """A win is stored by its distance from this position, not from the root."""
    score += ply if score > SURE else -ply if score < -SURE else 0
    known = step << 32 | (score + WIN) << 12 | depth << 2 | bound
    slot = key & (len(table) - _BUCKET)
    if _depth_in(table[slot + 1]) > depth and table[slot] ^ table[slot + 1] != key:
        slot += 2
    table[slot], table[slot + 1] = key ^ known, known


@jit
def step_in(known: int) -> int:
    """An entry's best step."""
    return known >> 32 if known else NO_STEP


@jit
def score_in(known: int, ply: int) -> int:
    """An entry's score, as seen from the root."""
    score = (known >> 12 & 0xFFFFF) - WIN
    return score - (ply if score > SURE else -ply if score < -SURE else 0)


@jit
def suffices(known: int, ply: int, depth: int, alpha: int, beta: int) -> bool:
    """Whether the entry's score can stand for a search. A proof holds at any depth."""
    score, bound = score_in(known, ply), known & EXACT
    deep = _depth_in(known) >= depth
    if bound & LOWER and score >= beta:
        return deep or score > SURE
    if bound & UPPER and score <= alpha:
        return deep or score < -SURE
    return deep and bound == EXACT
