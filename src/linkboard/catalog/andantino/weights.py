"""Loading the network. `tools/fit_andantino.py` makes `weights.json`."""

import functools
import json
from pathlib import Path

import numpy as np

from linkboard.catalog.andantino.layers import RAYS, STRENGTHS, Network
from linkboard.compiled.shapes import RINGS, ring_classes
from linkboard.compiled.structs import Array

PATH = Path(__file__).with_name("weights.json")


def _row_classes() -> Array:
    """A row's strength for each side: its fullest open window, and whether it has two such."""
    cells = (np.arange(RAYS**2)[:, None] // 3 ** np.arange(8) % 3)[:, [7, 6, 5, 4, 0, 1, 2, 3]]
    fours = np.lib.stride_tricks.sliding_window_view(cells, 4, axis=1)
    windows = np.array(
        [np.where((fours == 3 - side).any(2), -1, (fours == side).sum(2)) for side in (1, 2)]
    )
    fullest = windows.max(axis=2)
    twice = (windows == fullest[..., None]).sum(axis=2) > 1
    own, enemy = np.where(fullest < 0, 0, 1 + 2 * fullest + twice)
    classes: Array = (STRENGTHS * own + enemy).reshape(RAYS, RAYS)
    return classes


def _ring_classes() -> Array:
    """Each ring's class as each colour sees it. No neighbour here is of both colours."""
    rings = np.arange(RINGS)
    possible = np.unique(ring_classes()[rings & rings >> 6 == 0])
    views = [rings, (rings | rings << 12) >> 6 & (RINGS - 1)]
    return np.searchsorted(possible, ring_classes()[views])


def _in_threes() -> Array:
    """From four bits for white tiles, and four more from bit 6 for black, to each colour's ray."""
    bits = np.arange(1024)[:, None] >> np.arange(4)
    white, black = bits & 1, bits >> 6 & 1 & ~bits
    rays: Array = np.array([white + 2 * black, black + 2 * white]) @ 3 ** np.arange(4)
    return rays


@functools.cache
def _tables() -> dict[str, Array]:
    fitted = {name: np.array(table) for name, table in json.loads(PATH.read_bytes()).items()}
    made = {"in_threes": _in_threes(), "row_class": _row_classes(), "ring_class": _ring_classes()}
    return fitted | made


def load_weights(network: Network) -> None:
    """Fill the network's tables."""
    for name, table in _tables().items():
        getattr(network, name)[:] = table
