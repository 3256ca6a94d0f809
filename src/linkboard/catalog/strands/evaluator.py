"""Strands' fitted weights, and what a search learns on top of them: each cell's criticality.

A ring of neighbours cannot tell a bridge between two large regions from one to a dead end. The
covariance of a cell's colour with the final lead can, so playouts fight for those cells first.
"""

import json
from pathlib import Path
from typing import Annotated

import numpy as np

from linkboard.catalog.strands.rules import BLACK, MAX_CELLS, NUMBERS, StrandsState
from linkboard.compiled.jit import inline
from linkboard.compiled.shapes import PLAIN_CELL, ShapeWeights, load_shapes
from linkboard.compiled.structs import F64, I64, Array

WEIGHTS_PATH = Path(__file__).with_name("shapes.json")
"""`tools/fit_strands.py` makes it."""

_CRITICALITY_WEIGHT = 45
_SAMPLES_AN_UPDATE = 64


class StrandsEvaluator(ShapeWeights):
    """`turn_weights` is by the stones in a turn. The rest are sums over a search's playouts."""

    turn_weights: Annotated[Array, "i2", NUMBERS]
    samples: I64
    leads: F64
    times_black: Annotated[Array, "f8", MAX_CELLS]
    leads_when_black: Annotated[Array, "f8", MAX_CELLS]


def load_weights(evaluator: StrandsEvaluator) -> None:
    """Fill the fitted tables."""
    fitted = json.loads(WEIGHTS_PATH.read_bytes())
    load_shapes(evaluator, fitted["rings"])
    evaluator.turn_weights[:] = np.ceil(100 * np.exp(fitted["stones"]))


@inline
def _criticality(evaluator: StrandsEvaluator, cell: int) -> float:
    mean = evaluator.leads / evaluator.samples
    return float(max(0.0, evaluator.leads_when_black[cell] - mean * evaluator.times_black[cell]))


@inline
def _reweigh(evaluator: StrandsEvaluator, cell_count: int) -> None:
    highest = 1e-9
    for cell in range(cell_count):
        highest = max(highest, _criticality(evaluator, cell))
    for cell in range(cell_count):
        share = _criticality(evaluator, cell) / highest
        evaluator.cell_weights[cell] = int(PLAIN_CELL * (1 + _CRITICALITY_WEIGHT * share * share))


@inline
def learn_from(state: StrandsState, evaluator: StrandsEvaluator, lead: float) -> None:
    """Count a full board, on which Black has this lead."""
    evaluator.samples += 1
    evaluator.leads += lead
    for cell in range(state.cell_count):
        is_black = 1.0 * (state.cells[cell] == BLACK)
        evaluator.times_black[cell] += is_black
        evaluator.leads_when_black[cell] += is_black * lead
    if evaluator.samples % _SAMPLES_AN_UPDATE == 0:
        _reweigh(evaluator, state.cell_count)
