"""Best steps for the early positions of size 4, which are too slow to work out during play.

`tools/span_openings.py` makes `openings.xz`. A position's key is its filled points and, below
those, White's visible ones, in whichever mirror image gives the least.
"""

import functools
import lzma
from pathlib import Path

import numpy as np

from linkboard.boards.pyramid import Pyramid
from linkboard.catalog.ruleset import ExactLine
from linkboard.catalog.span.rules import WHITE, SpanState
from linkboard.native.structs import Array

PATH = Path(__file__).with_name("openings.xz")
SIZE = 4
POINTS = 25
"""The two lowest levels. No early position has a ball above them."""
MOVER_WINS = 32
"""Added to a step in the table."""


@functools.cache
def mirrors() -> Array:
    """For each of the four images, where each point goes. Each is its own inverse."""
    pyramid = Pyramid(SIZE)
    points = list(pyramid.points.values())[:POINTS]
    return np.array([list(map(points.index, pyramid.reflections(at))) for at in points]).T


def images_of(keys: Array) -> Array:
    """The keys of positions' four images, along a new first axis."""
    both = 1 | 1 << POINTS
    return np.array(
        [sum((keys >> at & both) << to for at, to in enumerate(image)) for image in mirrors()]
    )


def pack(keys: Array, steps: Array) -> bytes:
    """Sorted keys and their steps as a file. The keys' differences repeat, and so compress."""
    return lzma.compress(np.diff(keys, prepend=0).astype("<i8").tobytes() + steps.tobytes())


@functools.cache
def _table() -> tuple[Array, Array]:
    content = lzma.decompress(PATH.read_bytes())
    count = len(content) // 9
    return np.frombuffer(content, "<i8", count).cumsum(), np.frombuffer(content[-count:], np.uint8)


def stored_step(pyramid: Pyramid, state: SpanState) -> ExactLine | None:
    """The table's answer. Black wins after any first ball, so the pie rule changes nothing."""
    points = pyramid.points.values()
    filled = [state.heights[pyramid.stack_of(at)] > at.level // 2 for at in points]
    if pyramid.size != SIZE or any(filled[POINTS:]) or state.color != sum(filled) % 2:
        return None
    key = 0
    for code in np.flatnonzero(filled).tolist():
        white = state.stays_visible[code] and state.owned[WHITE] >> state.stack_of[code] & 1
        key |= (1 << POINTS | int(white)) << code
    keys, steps = _table()
    images = images_of(np.array(key))
    at = int(np.searchsorted(keys, images.min()))
    if at == len(keys) or keys[at] != images.min():
        return None
    wins, step = divmod(int(steps[at]), MOVER_WINS)
    return ExactLine(int(state.color) ^ (not wins), [int(mirrors()[images.argmin(), step])])
