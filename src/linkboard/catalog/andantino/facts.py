"""What the checker of proofs takes as part of Andantino's rules: the field's symmetries."""

from linkboard.catalog.andantino.field import REACH, STRIDE, TILE, AndantinoState, entry_at
from linkboard.native import facts
from linkboard.native.facts import keep_least
from linkboard.native.intrinsics import widened
from linkboard.native.jit import jit
from linkboard.native.rule_hooks import StepList, implements
from linkboard.native.structs import Array

_IMAGES = 12


@jit
def _write_tiles(state: AndantinoState, turns: int, is_mirrored: bool, out: Array) -> None:
    """Each tile's place and colour in one image, in order of place."""
    for number in range(state.tile_count):
        r, q = divmod(widened(state.tiles[number]), STRIDE)
        q, r = (r - REACH, q - REACH) if is_mirrored else (q - REACH, r - REACH)
        for _ in range(turns):
            q, r = -r, q + r
        word = 2 * (q + r * STRIDE) + int(entry_at(state, state.tiles[number]) & TILE == 0)
        place = number
        while place and out[place - 1] > word:
            out[place] = out[place - 1]
            place -= 1
        out[place] = word


@implements(facts.write_board, AndantinoState)
def write_board(state: AndantinoState, images: Array, spare: StepList, out: Array) -> int:
    """A field plays alike turned or mirrored about 0,0, and with no board shifted too."""
    length = widened(state.tile_count)
    for image in range(_IMAGES):
        tiles = out[length if image else 0 :]
        _write_tiles(state, image >> 1, image & 1 == 1, tiles)
        shift = 0 if state.bounded or length == 0 else tiles[0] & ~1
        for number in range(length):
            tiles[number] -= shift
        if image:
            keep_least(out, length)
    return length
