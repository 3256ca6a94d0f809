"""The evaluation's fitted weights. `tools/fit_andantino.py` makes `weights.json`."""

import functools
import json
from pathlib import Path

import numpy as np

from linkboard.catalog.andantino.field import ROWS, AndantinoState
from linkboard.compiled.shapes import ring_classes
from linkboard.compiled.structs import Array

PATH = Path(__file__).with_name("weights.json")
STRENGTHS = 11
# How much a window through a cell is worth playing there for, by the tiles already in it.
_WINDOW_APPEAL = np.array([0.0, 0.1, 0.6, 2.0, 0.0, 0.0])


@functools.cache
def _windows() -> Array:
    """For each side, row and window, that side's tiles in it; or -1 if it holds an enemy."""
    cells = (np.arange(ROWS)[:, None] // 3 ** np.arange(8) % 3)[:, [7, 6, 5, 4, 0, 1, 2, 3]]
    fours = np.lib.stride_tricks.sliding_window_view(cells, 4, axis=1)
    return np.array(
        [np.where((fours == 3 - side).any(2), -1, (fours == side).sum(2)) for side in (1, 2)]
    )


@functools.cache
def row_classes() -> Array:
    """A row's strength for each side: its fullest open window, and whether it has two such."""
    fullest = _windows().max(axis=2)
    twice = (_windows() == fullest[..., None]).sum(axis=2) > 1
    own, enemy = np.where(fullest < 0, 0, 1 + 2 * fullest + twice)
    classes: Array = STRENGTHS * own + enemy
    return classes


def load_weights(state: AndantinoState) -> None:
    """Fill the state's tables."""
    weights = json.loads(PATH.read_bytes())
    state.window_weights[:] = weights["windows"]
    state.ring_weights[:] = np.array(weights["rings"])[ring_classes()]
    state.row_weights[:] = np.array(weights["rows"])[row_classes()]
    state.row_appeal[:] = _WINDOW_APPEAL[_windows()].sum(axis=(0, 2))
    bits = np.arange(1024)[:, None] >> np.arange(4)
    white, black = bits & 1, bits >> 6 & 1 & ~bits
    state.in_threes[:] = [
        (own + 2 * enemy) @ 3 ** np.arange(4) for own, enemy in ((white, black), (black, white))
    ]
