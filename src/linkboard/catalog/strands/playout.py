"""Fast random games of Strands.

Which cells a turn takes does not affect later turns. So the turns are played on counts alone, and
each number's cells are dealt out afterwards.
"""

from linkboard.catalog.strands.rules import (
    BLACK,
    NUMBERS,
    OPENING,
    SET_BITS,
    WHITE,
    StrandsState,
    apply_step,
    judge,
    list_steps,
)
from linkboard.native import rule_hooks
from linkboard.native.chance import bits_from, low_bits, random_below, random_subset
from linkboard.native.intrinsics import (
    deposit,
    lowest_bit,
    popcount,
    scratch,
    shift_down,
    widened,
    wrapping_add,
)
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList, implements, play_at_random
from linkboard.native.structs import Array

_BYTES = 0x0101010101010101
_TOP_BITS = -0x7F7F7F7F7F7F7F80


@inline
def _count_random_turns(state: StrandsState, black_share: Array) -> None:
    """How many cells of each number Black gets.

    Byte n of `up_to` counts the empty cells numbered up to n + 1, so that one subtraction compares
    a ticket with all of them.
    """
    left, up_to = scratch(NUMBERS), 0
    for number in range(1, NUMBERS):
        left[number], black_share[number] = state.empty_with[number], 0
        up_to += left[number] * (_BYTES << 4 * number - 4 << 4 * number - 4)
    total, to_black = widened(state.empty_count), state.color - 1
    while total:
        passed = wrapping_add(random_below(state, total) * _BYTES | _TOP_BITS, -up_to)
        number = 1 + popcount(passed & _TOP_BITS)
        # `end` is one choice among the cells left, so every length of turn is equally likely,
        # except that the longer ones are all cut to the number.
        wanted = left[number] if state.exact else 1 + random_below(state, left[number])
        stones = min(wanted, number)
        left[number] -= stones
        total -= stones
        up_to -= stones * (shift_down(~passed & _TOP_BITS, 7))
        black_share[number] += stones & to_black
        to_black = ~to_black


@inline
def _deal(state: StrandsState, black_share: Array) -> None:
    """Fill the two sets, giving Black a random share of each number's empty cells."""
    dealt, part, used = scratch(4), scratch(3), 0
    dealt[0] = dealt[1] = 0
    for number in range(1, NUMBERS):
        if black_share[number]:
            part[1] = 0
            random_subset(state, part, state.empty_with[number], black_share[number])
            shift = used & 63
            dealt[used >> 6] |= part[0] << shift
            dealt[(used >> 6) + 1] |= part[1] << shift | shift_down(
                shift_down(part[0], 1), 63 - shift
            )
        used += state.empty_with[number]
    used = 0
    for word in range((state.cell_count + 63) >> 6):
        board = low_bits(min(64, state.cell_count - 64 * word))
        empty = board & ~(state.sets[BLACK, word] | state.sets[WHITE, word])
        state.sets[BLACK, word] |= deposit(bits_from(dealt, used), empty)
        state.sets[WHITE, word] = board & ~state.sets[BLACK, word]
        used += popcount(empty)


@inline
def _without_a_group(state: StrandsState, low: int, high: int) -> tuple[int, int]:
    """A set of stones less one of its groups."""
    wait_low, wait_high = low & -low, (0 if low else high & -high)
    low, high = low ^ wait_low, high ^ wait_high
    while wait_low | wait_high:
        near_low = near_high = 0
        while wait_low:
            bit = lowest_bit(wait_low)
            near_low, near_high = (
                near_low | state.touching[bit, 0],
                near_high | state.touching[bit, 1],
            )
            wait_low &= wait_low - 1
        while wait_high:
            bit = 64 + lowest_bit(wait_high)
            near_low, near_high = (
                near_low | state.touching[bit, 0],
                near_high | state.touching[bit, 1],
            )
            wait_high &= wait_high - 1
        wait_low, wait_high = near_low & low, near_high & high
        low, high = low ^ wait_low, high ^ wait_high
    return low, high


@inline
def _largest_group(state: StrandsState, color: int, enough: int) -> int:
    """The size of a colour's largest group, or of any that is larger than `enough`."""
    low, high, largest = state.sets[color, 0], state.sets[color, 1], 0
    left = popcount(low) + popcount(high)
    while left > largest and largest <= enough and (left >= enough or enough == SET_BITS):
        low, high = _without_a_group(state, low, high)
        size = left - popcount(low) - popcount(high)
        largest, left = max(largest, size), left - size
    return largest


@jit
def _break_tie(state: StrandsState) -> int:
    """With equal largest groups, hand the board to the full comparison."""
    for cell in range(state.cell_count):
        bit = state.bit_of[cell]
        state.cells[cell] = state.sets[WHITE, bit >> 6] >> (bit & 63) & 1
    state.empty_count = 0
    judge(state)
    return state.result


@implements(rule_hooks.playout, StrandsState)
def playout(state: StrandsState, spare: StepList) -> int:
    if state.cell_count >= SET_BITS:
        return play_at_random(state, spare)
    while state.number or state.phase == OPENING:
        spare.count = 0
        list_steps(state, spare)
        apply_step(state, spare.steps[random_below(state, spare.count)])
    black_share = scratch(NUMBERS)
    _count_random_turns(state, black_share)
    _deal(state, black_share)
    black = _largest_group(state, BLACK, SET_BITS)
    white = _largest_group(state, WHITE, black)
    return int(white > black) if white != black else _break_tie(state)
