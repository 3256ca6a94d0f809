"""The evaluation's fitted weights. `tools/fit_andantino.py` makes `weights.json`."""

import json
from pathlib import Path

import numpy as np

from linkboard.catalog.andantino.field import AndantinoState
from linkboard.compiled.shapes import ring_classes

PATH = Path(__file__).with_name("weights.json")


def load_weights(state: AndantinoState) -> None:
    """Fill the state's tables."""
    weights = json.loads(PATH.read_text(encoding="utf-8"))
    state.window_weights[:] = weights["windows"]
    state.ring_weights[:] = np.array(weights["rings"])[ring_classes()]
