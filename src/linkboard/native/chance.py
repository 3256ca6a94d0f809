"""Random numbers and hashing: whole-number arithmetic, so a seed means the same everywhere."""

import hashlib
from typing import Protocol

from linkboard.native.intrinsics import deposit, folded_product, popcount, shift_down, wrapping_add
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array

# Any two odd numbers with well mixed bits would do, but seeds and stored keys depend on these.
_STEP = 0x2D358DCCAA6C78A5
_SCRAMBLE = 0x4B33A62ED433D4A3

_FRACTION_BITS = 42
_FLOAT_BITS = 53


class HasSeed(Protocol):
    """Any record that carries a generator's state."""

    seed: int


def seed_from(*parts: object) -> int:
    """A generator state that depends on every part, however large or small the numbers."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8], "little", signed=True)


@jit
def mix(value: int) -> int:
    """Hash a word. It stands in for tables of Zobrist keys."""
    return folded_product(folded_product(value ^ _STEP, _SCRAMBLE), _STEP)


@jit
def random_word(source: HasSeed) -> int:
    """64 random bits: a counter through a multiply-and-fold, as in Wang Yi's wyrand."""
    source.seed = wrapping_add(source.seed, _STEP)
    return folded_product(source.seed, source.seed ^ _SCRAMBLE)


@jit
def random_below(source: HasSeed, bound: int) -> int:
    """Uniform in `range(bound)`, for a bound under 2**20."""
    # A fraction of 42 bits times the bound cannot overflow, and needs no division.
    fraction = shift_down(random_word(source), 64 - _FRACTION_BITS)
    return (fraction * bound) >> _FRACTION_BITS


@jit
def random_fraction(source: HasSeed) -> float:
    """Uniform in [0, 1)."""
    return shift_down(random_word(source), 64 - _FLOAT_BITS) * (1.0 / (1 << _FLOAT_BITS))


@jit
def random_bit(source: HasSeed, bits: int) -> int:
    """One of the set bits, each as likely as another, as a mask."""
    return deposit(1 << random_below(source, popcount(bits)), bits)


@jit
def low_bits(count: int) -> int:
    """A mask of the lowest `count` bits, for a count from 1 to 64."""
    return shift_down(-1, 64 - count)


@inline
def random_subset(source: HasSeed, words: Array, size: int, chosen: int) -> None:
    """Set exactly `chosen` of the first `size` bits of `words`, every subset equally likely.

    Tossing a coin for each bit gets close to half, and a few random flips correct the count.
    """
    count = 0
    word_count = (size + 63) >> 6
    for index in range(word_count):
        words[index] = random_word(source) & low_bits(min(64, size - 64 * index))
        count += popcount(words[index])
    surplus_value = int(count > chosen)
    excess = abs(count - chosen)
    while excess:
        place = random_below(source, size)
        index = place >> 6
        offset = place & 63
        value = (words[index] >> offset) & 1
        # This is 0 or 1, and not an `if`, because a branch on a coin is often mispredicted.
        flips = int(value == surplus_value)
        words[index] ^= flips << offset
        excess -= flips


@jit
def bits_from(words: Array, start: int) -> int:
    """The 64 bits from bit `start` on. `words` needs a spare word at its end."""
    index = start >> 6
    offset = start & 63
    low_part = shift_down(words[index], offset)
    # One shift by `64 - offset` would be undefined for an offset of 0, so there are two.
    high_part = int((words[index + 1] << 1) << (63 - offset))
    return low_part | high_part
