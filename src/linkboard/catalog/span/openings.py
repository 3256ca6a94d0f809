"""Best steps for the early positions of size 4, which are too slow to work out during play.

`tools/span_openings.py` makes the table, `openings.xz`. A position's key has a bit for each point
with a white ball that stays visible, and above those a bit for each point that is filled. The table
holds only the least key of a position's four mirror images.
"""

import functools
import lzma
from pathlib import Path

import numpy as np

from linkboard.boards.pyramid import Pyramid
from linkboard.catalog.solving import ExactLine
from linkboard.catalog.span.rules import WHITE, SpanState
from linkboard.native.structs import Array

PATH = Path(__file__).with_name("openings.xz")
SIZE = 4
POINTS = 25
"""The points of the two lowest levels. No early position has a ball above them."""
MOVER_WINS = 32
"""Added to a step in the table if it wins."""

# A key's two bits for point 0. Those for another point are shifted up by its code.
WHITE_BIT = 1
FILLED_BIT = 1 << POINTS

_KEY_TYPE = np.dtype("<i8")
_STEP_TYPE = np.dtype(np.uint8)


@functools.cache
def mirrors() -> Array:
    """Where each mirror image takes each point, as `[image, point]`. Each is its own inverse."""
    pyramid = Pyramid(SIZE)
    points = list(pyramid.points.values())[:POINTS]
    by_point = [[points.index(image) for image in pyramid.reflections(point)] for point in points]
    return np.array(by_point).T


def images_of(keys: Array) -> Array:
    """The keys of these positions' four mirror images, along a new first axis."""
    images = []
    for targets in mirrors():
        image = np.zeros_like(keys)
        for point, target in enumerate(targets):
            image |= ((keys >> point) & (FILLED_BIT | WHITE_BIT)) << target
        images.append(image)
    return np.array(images)


def pack(keys: Array, steps: Array) -> bytes:
    """The file for these sorted keys and their steps.

    It holds the differences between the keys, since those repeat and so compress well.
    """
    differences = np.diff(keys, prepend=0).astype(_KEY_TYPE)
    return lzma.compress(differences.tobytes() + steps.tobytes())


@functools.cache
def _table() -> tuple[Array, Array]:
    """The keys and the steps that `pack` was given."""
    content = lzma.decompress(PATH.read_bytes())
    count = len(content) // (_KEY_TYPE.itemsize + _STEP_TYPE.itemsize)
    differences = np.frombuffer(content, _KEY_TYPE, count)
    steps = np.frombuffer(content, _STEP_TYPE, offset=differences.nbytes)
    return differences.cumsum(), steps


def _key_of(pyramid: Pyramid, state: SpanState) -> int | None:
    """A position's key, or None if it is not an early position of an ordinary game of size 4."""
    filled = [
        code
        for code, point in enumerate(pyramid.points.values())
        if state.heights[pyramid.stack_of(point)] > point.level // 2
    ]
    is_in_turn = state.color == len(filled) % 2
    if pyramid.size != SIZE or not is_in_turn or any(code >= POINTS for code in filled):
        return None
    key = 0
    for code in filled:
        key |= FILLED_BIT << code
        if state.stays_visible[code] and (state.owned[WHITE] >> state.stack_of[code]) & 1:
            key |= WHITE_BIT << code
    return key


def stored_step(pyramid: Pyramid, state: SpanState) -> ExactLine | None:
    """The table's answer. Black wins after any first ball, so the pie rule changes nothing."""
    key = _key_of(pyramid, state)
    if key is None:
        return None
    images = images_of(np.array(key))
    least = images.argmin()
    keys, steps = _table()
    index = int(np.searchsorted(keys, images[least]))
    if index == len(keys) or keys[index] != images[least]:
        return None
    mover_wins, mirrored_step = divmod(int(steps[index]), MOVER_WINS)
    mover = int(state.color)
    winner = mover if mover_wins else 1 - mover
    return ExactLine(winner, [int(mirrors()[least, mirrored_step])])
