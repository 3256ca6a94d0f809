"""Local shape on a board of hexagons: priors for the tree, and playouts that defend bridges."""

from linkboard.native.advice import NOBODY, offer
from linkboard.native.chance import random_below, random_bit
from linkboard.native.grid import EMPTY, SLOTS, GridState, arc_starts, ring_of
from linkboard.native.intrinsics import lowest_bit, popcount, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList

_WHOLE_RING = 0b111111

# A cell's weight starts at 1, and is multiplied by each of these that applies.
_JOINS_OR_CUTS = 4.0
"""The cell touches two separate arcs of one colour."""
_BESIDE_THREE = 0.4
"""The cell touches one arc of three stones, so a stone there would add little."""
_BESIDE_MORE = 0.05
_IN_CONTACT = 1.5
"""The cell touches both colours, and an empty cell too."""
_BESIDE_LAST_STONE = 2.0


@jit
def _between(ring: int) -> int:
    """The directions with a member of the ring on both sides."""
    turned_clockwise = (ring << 1) | (ring >> 5)
    turned_anticlockwise = (ring >> 1) | (ring << 5)
    return turned_clockwise & turned_anticlockwise & _WHOLE_RING


@inline
def bridge_answers(state: GridState, intruder: int, color: int) -> int:
    """The directions from an enemy stone to the other cell of each bridge that it has entered."""
    own = 0
    empty = 0
    for direction in range(6):
        content = state.cells[state.neighbors[intruder, direction]]
        own |= int(content == color) << direction
        empty |= int(content == EMPTY) << direction
    return _between(own) & empty


@jit
def shape_weight(state: GridState, cell: int, color: int) -> float:
    """How good a cell looks from its neighbours alone: it should join, cut, or be in contact."""
    own = ring_of(state, cell, color)
    enemy = ring_of(state, cell, 1 - color)
    empty = ring_of(state, cell, EMPTY)
    weight = 1.0
    for ring in (own, enemy):
        if popcount(arc_starts(ring)) > 1:
            weight *= _JOINS_OR_CUTS
        elif popcount(ring) == 3:
            weight *= _BESIDE_THREE
        elif popcount(ring) > 3:
            weight *= _BESIDE_MORE
    if own and enemy and empty:
        weight *= _IN_CONTACT
    return weight


@jit
def offer_by_shape(state: GridState, out: StepList) -> None:
    """Offer every empty cell, favouring good shape and the last stone's neighbours."""
    for cell in range(state.cell_count):
        if state.cells[cell] == EMPTY:
            weight = shape_weight(state, cell, state.color)
            for direction in range(6):
                if state.neighbors[cell, direction] == state.last_step:
                    weight *= _BESIDE_LAST_STONE
            offer(out, cell, weight)


@inline
def fill_defending_bridges(state: GridState) -> None:
    """Fill `cells` in turns, at random except to answer an intrusion. Nothing else is updated."""
    pool = scratch(SLOTS)
    count = 0
    for cell in range(state.cell_count):
        # Every cell is written, and kept only if it is empty. A branch would be mispredicted.
        pool[count] = cell
        count += int(state.cells[cell] == EMPTY)
    color = widened(state.color)
    last = widened(state.last_step)
    for _ in range(state.empty_count):
        answers = bridge_answers(state, last, color) if last >= 0 else 0
        if answers:
            direction = lowest_bit(random_bit(state, answers))
            last = widened(state.neighbors[last, direction])
        else:
            # An answer stays in the pool, so a cell that is drawn may be full already.
            while True:
                index = random_below(state, count)
                last = pool[index]
                count -= 1
                pool[index] = pool[count]
                if state.cells[last] == EMPTY:
                    break
        state.cells[last] = color
        color ^= 1


@jit
def owner_of(state: GridState, step: int) -> int:
    """What a cell holds, for the hook `owner`. A word has no owner."""
    return int(state.cells[step]) if step >= 0 else NOBODY
