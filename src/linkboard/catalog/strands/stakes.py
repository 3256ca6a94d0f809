"""Learning during a search which cells decide the game, so that playouts fight for those first.

A ring of neighbours cannot tell a bridge between two large regions from one to a dead end. The
covariance of a cell's colour with the final lead can.
"""

from linkboard.catalog.strands.rules import BLACK, StrandsState
from linkboard.compiled.jit import inline
from linkboard.compiled.shapes import PLAIN_CELL

_HIGHEST_STAKE = 45
_SAMPLES_A_LESSON = 64


@inline
def _stake(state: StrandsState, cell: int) -> float:
    mean = state.leads / state.samples
    return float(max(0.0, state.leads_when_black[cell] - mean * state.times_black[cell]))


@inline
def _reweigh(state: StrandsState) -> None:
    highest = 1e-9
    for cell in range(state.cell_count):
        highest = max(highest, _stake(state, cell))
    for cell in range(state.cell_count):
        share = _stake(state, cell) / highest
        state.cell_weights[cell] = int(PLAIN_CELL * (1 + _HIGHEST_STAKE * share * share))


@inline
def learn_from(state: StrandsState, lead: float) -> None:
    """Count a full board, on which Black has this lead."""
    state.samples += 1
    state.leads += lead
    for cell in range(state.cell_count):
        is_black = 1.0 * (state.cells[cell] == BLACK)
        state.times_black[cell] += is_black
        state.leads_when_black[cell] += is_black * lead
    if state.samples % _SAMPLES_A_LESSON == 0:
        _reweigh(state)
