"""Facts that follow from a game's rules, and that the checker of proofs relies on with them.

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
    turn_key,
)
from linkboard.native.structs import I64, Array, Flag, Marked

FORM_WORDS = 2048
"""More than any position's form has."""
ZONE_CELLS, MOST_THREATS, _CODES = 64, 32, 512
EVERYWHERE = -1


class Zones(Marked):
    """A bit for each of up to 64 cells, and the answer of `find_threats`.

    In a monotone game a strategy's zone is the empty cells that it needs. It succeeds whoever gets
    the others. Unless the board `is_numbered`, zones are not in use.
    """

    is_numbered: Flag
    bits: Annotated[Array, "i8", _CODES]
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
    """`add_threat` for zones in which a colour, if it moved now, would win or else at least draw.

    Set `is_unstoppable` if the first of them serves even though the other colour moves first.
    `captured` is for empty cells that are as good as this colour's already.
    """


@hook
def write_board(state: State, images: Array, spare: StepList, out: Array) -> int:
    """Write words that are equal only for boards that play alike, and count them.

    Row i of `images` says where a symmetry takes each cell. The first is the identity.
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
    zones.count, zones.captured, zones.is_unstoppable = 0, 0, False
    find_threats(state, color, must_win, zones)


@jit
def cells_of(state: State, color: int, zones: Zones, spare: StepList) -> int:
    """Those of the numbered cells that a colour holds."""
    spare.count = held = 0
    list_stones(state, color, spare)
    for index in range(spare.count):
        held |= zones.bits[spare.steps[index]]
    return held


@jit
def keep_least(out: Array, length: int) -> None:
    """Of the first `length` words and the next, leave in front those that sort first."""
    for index in range(length):
        if out[index] != out[length + index]:
            for word in range(length if out[length + index] < out[index] else 0):
                out[word] = out[length + word]
            return


@jit
def write_stones(state: State, images: Array, spare: StepList, out: Array) -> int:
    """A bit for each cell and colour, in whichever image sorts first."""
    length = (2 * images.shape[1] + 63) >> 6
    spare.count = 0
    list_stones(state, 0, spare)
    firsts = widened(spare.count)
    list_stones(state, 1, spare)
    for image in range(len(images)):
        start = length if image else 0
        for word in range(length):
            out[start + word] = 0
        for index in range(spare.count):
            bit = 2 * images[image, spare.steps[index]] + int(index >= firsts)
            out[start + (bit >> 6)] |= 1 << (bit & 63)
        if image:
            keep_least(out, length)
    return int(length)


@jit
def write_canonical_form(state: State, images: Array, spare: StepList, out: Array) -> int:
    """Write the position's form: all that affects play, whichever player holds which colour."""
    length = write_board(state, images, spare, out)
    out[length] = state.color | state.pie << 1 | state.phase << 3 | turn_key(state) << 6
    return length + 1
