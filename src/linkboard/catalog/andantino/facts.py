"""What the checker of proofs takes as part of Andantino's rules: the field's symmetries."""

from linkboard.catalog.andantino.field import (
    IMAGES,
    TILE,
    AndantinoState,
    entry_at,
    offset_in_image,
)
from linkboard.catalog.andantino.rules import BLACK, WHITE
from linkboard.native import facts
from linkboard.native.facts import keep_least
from linkboard.native.intrinsics import widened
from linkboard.native.jit import jit
from linkboard.native.rule_hooks import StepList, implements
from linkboard.native.structs import Array

_COLOR_BIT = 1


@jit
def _write_tiles(state: AndantinoState, image: int, out: Array) -> None:
    """Write a word for each tile's place and colour in one image, sorted by insertion."""
    for number in range(state.tile_count):
        cell = state.tiles[number]
        color = WHITE if entry_at(state, cell) & TILE else BLACK
        word = 2 * offset_in_image(cell, image) + color
        index = number
        while index > 0 and out[index - 1] > word:
            out[index] = out[index - 1]
            index -= 1
        out[index] = word


@implements(facts.write_board, AndantinoState)
def write_board(state: AndantinoState, images: Array, spare: StepList, out: Array) -> int:
    """A field plays alike when turned or mirrored about 0,0, and with no board when shifted too."""
    length = widened(state.tile_count)
    for image in range(IMAGES):
        # Each later image is written behind the least so far, and replaces it if it is less.
        start = 0 if image == 0 else length
        tiles = out[start:]
        _write_tiles(state, image, tiles)
        if length > 0 and not state.bounded:
            first_place = tiles[0] & ~_COLOR_BIT
            for number in range(length):
                tiles[number] -= first_place
        if image > 0:
            keep_least(out, length)
    return length
