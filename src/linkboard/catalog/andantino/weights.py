"""The evaluation's fitted weights. `tools/fit_andantino.py` makes `weights.json`."""

import functools
import json
from pathlib import Path

import numpy as np

from linkboard.catalog.andantino.field import AndantinoState
from linkboard.compiled.structs import Array

PATH = Path(__file__).with_name("weights.json")


@functools.cache
def ring_classes() -> Array:
    """For each ring of neighbours, the mover's six bits first, its class up to symmetry."""
    rings = np.arange(4096)
    least = rings.copy()
    for start in range(6):
        for sense in (1, -1):
            moved = (rings >> d & 65 for d in range(6))
            image = sum(bits << (start + sense * d) % 6 for d, bits in enumerate(moved))
            least = np.minimum(least, image)
    possible = rings & rings >> 6 & 63 == 0
    classes: Array = np.unique(np.where(possible, least, 0), return_inverse=True)[1]
    return classes


def load_weights(state: AndantinoState) -> None:
    """Fill the state's tables."""
    weights = json.loads(PATH.read_text(encoding="utf-8"))
    state.window_weights[:] = weights["windows"]
    state.ring_weights[:] = np.array(weights["rings"])[ring_classes()]
