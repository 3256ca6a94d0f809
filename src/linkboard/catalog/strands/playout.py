"""Fast random games of Strands.

Which cells a turn takes does not affect later turns: only how many of each kind are left does.
So a playout has three steps. The turns are played on counts alone. Each kind's cells are then
dealt out at random, in the shares that the turns gave. Last, the largest groups are compared.

A set of cells is a low word and a high word, with the bits in order of the cells' kinds.
"""

from linkboard.catalog.strands.rules import (
    BLACK,
    KINDS,
    NO_KIND,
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

_LOW = 0
_HIGH = 1

# The lowest bit of each of a word's eight bytes, and the highest bit of each, as a signed word.
_LOW_BITS = 0x0101010101010101
_TOP_BITS = 0x8080808080808080 - (1 << 64)
_BYTES_A_WORD = 8


@inline
def _totals_above(ticket: int, running_totals: int) -> int:
    """A word with a 1 in each byte whose running total is above the ticket.

    No count reaches 128, so a byte never borrows from the next. It keeps its top bit if the ticket
    is at least its total.
    """
    differences = wrapping_add((ticket * _LOW_BITS) | _TOP_BITS, -running_totals)
    return shift_down(~differences & _TOP_BITS, 7)


@inline
def _count_random_turns(state: StrandsState, black_share: Array) -> None:
    """Play random turns on counts alone. `black_share` gets Black's cells of each kind.

    A turn starts on a random empty cell, so it draws a ticket below their total, and finds which
    kind that ticket falls on. Byte n of two words counts the empty cells of the kinds up to n + 1,
    so that two subtractions compare the ticket with all the counts.
    """
    left = scratch(KINDS)
    low_totals = 0
    high_totals = 0
    for kind in range(1, KINDS):
        left[kind] = state.empty_with[kind]
        black_share[kind] = 0
        byte = kind - 1
        if byte < _BYTES_A_WORD:
            low_totals += left[kind] * (_LOW_BITS << (8 * byte))
        high_totals += left[kind] * (_LOW_BITS << (8 * max(byte - _BYTES_A_WORD, 0)))

    total = widened(state.empty_count)
    # This has every bit set on Black's turns, and none on White's.
    black_mask = -1 if state.color == BLACK else 0
    while total:
        ticket = random_below(state, total)
        # These are the bytes that count the ticket's kind: its own, and all the later ones.
        low_bytes = _totals_above(ticket, low_totals)
        high_bytes = _totals_above(ticket, high_totals)
        kind = 1 + 2 * _BYTES_A_WORD - popcount(low_bytes | (high_bytes << 1))
        # `end` is one choice among the cells left, so every length of turn is equally likely,
        # except that the longer ones are all cut to the number.
        wanted = left[kind] if state.exact else 1 + random_below(state, left[kind])
        stones = min(wanted, state.number_of[kind])
        left[kind] -= stones
        total -= stones
        low_totals -= stones * low_bytes
        high_totals -= stones * high_bytes
        black_share[kind] += stones & black_mask
        black_mask = ~black_mask


@inline
def _deal(state: StrandsState, black_share: Array) -> None:
    """Fill both colours' sets, giving Black a random share of each kind's empty cells."""
    # `dealt` has one bit for each empty cell, in order of kind, which is set if Black gets it.
    # `part` has the same for one kind. Both have spare words at the end.
    dealt = scratch(4)
    dealt[_LOW] = 0
    dealt[_HIGH] = 0
    part = scratch(3)
    used = 0
    for kind in range(1, KINDS):
        if black_share[kind]:
            part[_HIGH] = 0
            random_subset(state, part, state.empty_with[kind], black_share[kind])
            word = used >> 6
            shift = used & 63
            # This shifts in two steps, since a shift by all 64 places is undefined.
            overflow = shift_down(shift_down(part[_LOW], 1), 63 - shift)
            dealt[word] |= part[_LOW] << shift
            dealt[word + 1] |= (part[_HIGH] << shift) | overflow
        used += state.empty_with[kind]

    used = 0
    for word in range((state.cell_count + 63) >> 6):
        cells = low_bits(min(64, state.cell_count - 64 * word))
        empty = cells & ~(state.sets[BLACK, word] | state.sets[WHITE, word])
        state.sets[BLACK, word] |= deposit(bits_from(dealt, used), empty)
        state.sets[WHITE, word] = cells & ~state.sets[BLACK, word]
        used += popcount(empty)


@inline
def _without_a_group(state: StrandsState, low: int, high: int) -> tuple[int, int]:
    """A set of stones, less the group of its first stone. The group is taken out ring by ring."""
    frontier_low = low & -low
    frontier_high = 0 if low else high & -high
    low ^= frontier_low
    high ^= frontier_high
    while frontier_low | frontier_high:
        near_low = 0
        near_high = 0
        while frontier_low:
            bit = lowest_bit(frontier_low)
            near_low |= state.touching[bit, _LOW]
            near_high |= state.touching[bit, _HIGH]
            frontier_low &= frontier_low - 1
        while frontier_high:
            bit = 64 + lowest_bit(frontier_high)
            near_low |= state.touching[bit, _LOW]
            near_high |= state.touching[bit, _HIGH]
            frontier_high &= frontier_high - 1
        frontier_low = near_low & low
        frontier_high = near_high & high
        low ^= frontier_low
        high ^= frontier_high
    return low, high


@inline
def _largest_group(state: StrandsState, color: int, rival: int) -> int:
    """The size of a colour's largest group, as far as is needed to compare it with `rival`.

    The search stops once a group is larger than `rival`, or too few stones are left to match it.
    With a `rival` of `SET_BITS` there is nothing to compare with, and the size is exact.
    """
    low = state.sets[color, _LOW]
    high = state.sets[color, _HIGH]
    left = popcount(low) + popcount(high)
    fewest_that_matter = 0 if rival == SET_BITS else rival
    largest = 0
    while left > largest and largest <= rival and left >= fewest_that_matter:
        low, high = _without_a_group(state, low, high)
        size = left - popcount(low) - popcount(high)
        largest = max(largest, size)
        left -= size
    return largest


@jit
def _break_tie(state: StrandsState) -> int:
    """The result when the largest groups are equal, from the rules' own full comparison."""
    for cell in range(state.cell_count):
        bit = state.bit_of[cell]
        is_white = (state.sets[WHITE, bit >> 6] >> (bit & 63)) & 1
        state.cells[cell] = WHITE if is_white else BLACK
    state.empty_count = 0
    judge(state)
    return state.result


@implements(rule_hooks.playout, StrandsState)
def playout(state: StrandsState, spare: StepList) -> int:
    if state.cell_count >= SET_BITS:
        return play_at_random(state, spare)
    # The counts know only ordinary whole turns, so any other is played step by step.
    while state.kind != NO_KIND or state.phase == OPENING:
        spare.count = 0
        list_steps(state, spare)
        apply_step(state, spare.steps[random_below(state, spare.count)])

    black_share = scratch(KINDS)
    _count_random_turns(state, black_share)
    _deal(state, black_share)
    black = _largest_group(state, BLACK, SET_BITS)
    white = _largest_group(state, WHITE, black)
    if white == black:
        return _break_tie(state)
    return WHITE if white > black else BLACK
