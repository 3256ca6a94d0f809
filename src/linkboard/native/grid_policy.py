"""Local shape on a board of hexagons: priors for the tree, and playouts that defend bridges."""

from linkboard.native.advice import NOBODY, offer
from linkboard.native.chance import random_below, random_bit
from linkboard.native.grid import EMPTY, SLOTS, GridState, arc_starts, ring_of
from linkboard.native.intrinsics import lowest_bit, popcount, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList


@jit
def _between(ring: int) -> int:
    """The directions with a member of the ring on both sides."""
    return (ring << 1 | ring >> 5) & (ring >> 1 | ring << 5) & 63


@inline
def bridge_answers(state: GridState, intruder: int, color: int) -> int:
    """The directions from an enemy stone to the other cell of each bridge that it has entered."""
    own = empty = 0
    for direction in range(6):
        content = state.cells[state.neighbors[intruder, direction]]
        own |= int(content == color) << direction
        empty |= int(content == EMPTY) << direction
    return _between(own) & empty


@jit
def shape_weight(state: GridState, cell: int, color: int) -> float:
    """How good a cell looks from its neighbours alone: it should join, cut, or touch both sides."""
    own, enemy = ring_of(state, cell, color), ring_of(state, cell, 1 - color)
    room = popcount(ring_of(state, cell, EMPTY))
    weight = 1.0
    for ring in (own, enemy):
        if popcount(arc_starts(ring)) > 1:
            weight *= 4.0
        elif popcount(ring) > 2:
            weight *= 0.4 if popcount(ring) == 3 else 0.05
    if own and enemy and room:
        weight *= 1.5
    return weight


@jit
def offer_by_shape(state: GridState, out: StepList) -> None:
    """Offer every empty cell, favouring good shape and the last stone's neighbours."""
    for cell in range(state.cell_count):
        if state.cells[cell] == EMPTY:
            weight = shape_weight(state, cell, state.color)
            for direction in range(6):
                weight *= 2.0 if state.neighbors[cell, direction] == state.last_step else 1.0
            offer(out, cell, weight)


@inline
def fill_defending_bridges(state: GridState) -> None:
    """Fill `cells` in turns, at random except to answer an intrusion. Nothing else is updated."""
    pool, count = scratch(SLOTS), 0
    for cell in range(state.cell_count):
        pool[count] = cell
        count += state.cells[cell] == EMPTY
    color, last = widened(state.color), widened(state.last_step)
    for _ in range(state.empty_count):
        answers = bridge_answers(state, last, color) if last >= 0 else 0
        if answers:
            last = widened(state.neighbors[last, lowest_bit(random_bit(state, answers))])
        while not answers:
            index = random_below(state, count)
            count -= 1
            last, pool[index] = pool[index], pool[count]
            answers = int(state.cells[last] == EMPTY)
        state.cells[last] = color
        color ^= 1


@jit
def owner_of(state: GridState, step: int) -> int:
    """Who holds a cell."""
    return int(state.cells[step]) if step >= 0 else NOBODY
