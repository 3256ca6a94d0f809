"""Alpha-beta's transposition table, which threads share without locks.

An entry is one word, stored beside its key XORed with that word. So an entry that two threads have
each written half of matches no key.
"""

import numpy as np

from linkboard.native.jit import jit
from linkboard.native.rule_hooks import NO_STEP
from linkboard.native.structs import Array

WIN = 30_000
"""A win scores this, less the steps that it takes."""
LEAST_WIN = WIN - 1_000

# What an entry's score is. The two bounds are bits, and an exact score has both.
LOWER_BOUND = 0b01
UPPER_BOUND = 0b10
EXACT = LOWER_BOUND | UPPER_BOUND

NO_ENTRY = 0
# From its lowest bits up, an entry holds the bound, the depth, the score and the best step.
_DEPTH_SHIFT = 2
_DEPTH_MASK = 0x3FF
_SCORE_SHIFT = 12
_SCORE_MASK = 0xFFFFF
_STEP_SHIFT = 32

# A bucket has two slots: the first keeps the deeper search, and the second takes the latest.
_SLOT_WORDS = 2
_BUCKET_WORDS = 2 * _SLOT_WORDS


def new_table(memory: int) -> Array:
    """An empty table of at most `memory` bytes. Its length is a power of two."""
    words = memory // 8
    return np.zeros(1 << (words.bit_length() - 1), np.int64)


@jit
def look_up(table: Array, key: int) -> int:
    """The position's entry, or `NO_ENTRY`."""
    first = key & (len(table) - _BUCKET_WORDS)
    for slot in (first, first + _SLOT_WORDS):
        known = int(table[slot + 1])
        if (table[slot] ^ known) == key:
            return known
    return NO_ENTRY


@jit
def _depth_in(known: int) -> int:
    return (known >> _DEPTH_SHIFT) & _DEPTH_MASK


@jit
def _nearer_by(score: int, steps: int) -> int:
    """A score as it is so many steps further down the line. Only wins and losses change."""
    if score > LEAST_WIN:
        return score + steps
    if score < -LEAST_WIN:
        return score - steps
    return score


@jit
def store(table: Array, key: int, step: int, score: int, ply: int, depth: int, bound: int) -> None:
    """A win is stored by its distance from this position, and not from the root."""
    unsigned_score = _nearer_by(score, ply) + WIN
    known = (
        (step << _STEP_SHIFT) | (unsigned_score << _SCORE_SHIFT) | (depth << _DEPTH_SHIFT) | bound
    )
    slot = key & (len(table) - _BUCKET_WORDS)
    is_another_position = (table[slot] ^ table[slot + 1]) != key
    if is_another_position and _depth_in(table[slot + 1]) > depth:
        slot += _SLOT_WORDS
    table[slot] = key ^ known
    table[slot + 1] = known


@jit
def step_in(known: int) -> int:
    """An entry's best step."""
    return NO_STEP if known == NO_ENTRY else known >> _STEP_SHIFT


@jit
def score_in(known: int, ply: int) -> int:
    """An entry's score, as seen from the root."""
    score = ((known >> _SCORE_SHIFT) & _SCORE_MASK) - WIN
    return _nearer_by(score, -ply)


@jit
def suffices(known: int, ply: int, depth: int, alpha: int, beta: int) -> bool:
    """Whether the entry's score can stand for a search. A proof holds at any depth."""
    score = score_in(known, ply)
    bound = known & EXACT
    is_deep_enough = _depth_in(known) >= depth
    if bound & LOWER_BOUND and score >= beta:
        return is_deep_enough or score > LEAST_WIN
    if bound & UPPER_BOUND and score <= alpha:
        return is_deep_enough or score < -LEAST_WIN
    return is_deep_enough and bound == EXACT
