"""Facts that follow from a game's rules, which the checker of proofs trusts as it does the rules.

Unlike advice, a wrong answer here could pass a false proof. So each default assumes nothing, and
each game's `facts.py` is short, says why it is right, and is tested against plain play.
"""

from typing import Annotated

from linkboard.native.intrinsics import widened
from linkboard.native.jit import hook, inline, jit
from linkboard.native.rule_hooks import (
    ONGOING,
    PIE_OFF,
    State,
    StepList,
    is_bidding,
    list_stones,
    turn_word,
)
from linkboard.native.structs import I64, Array, Flag, Marked

FORM_WORDS = 2048
"""More words than any position's canonical form has."""
ZONE_CELLS = 64
"""The most cells that zones can speak of, since a zone is the bits of one word."""
EVERYWHERE = -1
"""The zone that has every cell."""
MOST_THREATS = 32

_CELL_CODES = 512


class Zones(Marked):
    """The numbering of the cells for zones, and the answer of `find_threats`.

    In a monotone game, where an extra stone never hurts, a strategy's zone is the set of empty
    cells that it needs. The strategy succeeds whoever gets the other cells. `bits` gives each
    cell's bit in a zone, and `is_numbered` says whether it has been filled. If not, zones are not
    in use. `count` is the number of `threats`, each of which is a zone.
    """

    is_numbered: Flag
    bits: Annotated[Array, "i8", _CELL_CODES]
    is_unstoppable: Flag
    captured: I64
    count: I64
    threats: Annotated[Array, "i8", MOST_THREATS]


@hook
def settled_result(state: State) -> int:
    """The result under perfect play where the rules themselves settle it early, or `ONGOING`."""
    return ONGOING


@hook
def find_threats(state: State, color: int, must_win: bool, zones: Zones) -> None:
    """`add_threat` for zones in which a colour, if it moved now, would win or draw.

    With `must_win`, a draw is not enough. Set `is_unstoppable` if the first threat succeeds even
    when the other colour moves first. Set `captured` to the empty cells that are as good as this
    colour's already.
    """


@hook
def write_board(state: State, images: Array, spare: StepList, out: Array) -> int:
    """Write words that are equal only for boards that play alike, and count them.

    Each row of `images` says where one symmetry takes each cell. The first row is the identity.
    """
    return write_stones(state, images, spare, out)


@inline
def is_zoned(state: State, zones: Zones) -> bool:
    """Whether zones apply. They do not while the colours may still change hands."""
    return zones.is_numbered and state.pie == PIE_OFF and not is_bidding(state)


@jit
def add_threat(zones: Zones, zone: int) -> None:
    """Append a threat, if there is room."""
    if zones.count < MOST_THREATS:
        zones.threats[zones.count] = zone
        zones.count += 1


@jit
def gather_threats(state: State, color: int, must_win: bool, zones: Zones) -> None:
    """Fill `zones` with a colour's threats."""
    zones.count = 0
    zones.captured = 0
    zones.is_unstoppable = False
    find_threats(state, color, must_win, zones)


@jit
def cells_of(state: State, color: int, zones: Zones, spare: StepList) -> int:
    """The numbered cells that a colour holds, as a zone."""
    spare.count = 0
    list_stones(state, color, spare)
    held = 0
    for index in range(spare.count):
        held |= zones.bits[spare.steps[index]]
    return held


@jit
def keep_least(out: Array, length: int) -> None:
    """`out` starts with two runs of `length` words. Leave the lesser of them in front."""
    for index in range(length):
        if out[length + index] > out[index]:
            return
        if out[length + index] < out[index]:
            for word in range(length):
                out[word] = out[length + word]
            return


@jit
def write_stones(state: State, images: Array, spare: StepList, out: Array) -> int:
    """Write a bit for each cell and colour, under the symmetry that gives the least words."""
    _, cell_count = images.shape
    length = (2 * cell_count + 63) >> 6
    spare.count = 0
    list_stones(state, 0, spare)
    first_color_count = widened(spare.count)
    list_stones(state, 1, spare)
    for image in range(len(images)):
        # The least form so far is in front, and each later one is written behind it.
        start = 0 if image == 0 else length
        for word in range(length):
            out[start + word] = 0
        for index in range(spare.count):
            color = 0 if index < first_color_count else 1
            bit = 2 * images[image, spare.steps[index]] + color
            out[start + (bit >> 6)] |= 1 << (bit & 63)
        if image > 0:
            keep_least(out, length)
    return int(length)


@jit
def write_canonical_form(state: State, images: Array, spare: StepList, out: Array) -> int:
    """Write words for all that affects play, whichever player holds which colour. Count them."""
    length = write_board(state, images, spare, out)
    out[length] = turn_word(state)
    return length + 1
