"""Whether a declaration in Mirador can be broken, as a SAT solver sees it."""

import itertools

from pysat.formula import IDPool
from pysat.solvers import Solver

from tests.plain.mirador import AXES, clash, squares

NEARBY = itertools.product(range(-2, 3), repeat=2)
CLASHES = [offset for offset in NEARBY if offset > (0, 0) and clash((0, 0), offset, True)]


def can_break(referee, challenger, axes=AXES, without=()):
    """Placements that do not clash, and a parting of the nodes that they cut, on each axis."""
    name = IDPool().id
    links = list(referee.links(referee.other(challenger)))
    in_sight = {square for *_, crossed in links for square in crossed}
    legal = (referee.places[cell] for cell in referee.placements(challenger) - set(without))
    open_places = {place for place in legal if not in_sight.isdisjoint(squares(place))}
    covering = {}
    for place in open_places:
        for square in squares(place):
            covering.setdefault(square, []).append(name(place))
    clauses = [
        [-name((x, y)), -name((x + dx, y + dy))]
        for x, y in open_places
        for dx, dy in CLASHES
        if (x + dx, y + dy) in open_places
    ]
    for start, goal in axes:
        clauses += [[name((start, start))], [-name((start, goal))]]
        for one, other, crossed in links:
            if other in referee.stones or other in (start, goal):
                cut = [place for square in crossed for place in covering.get(square, ())]
                ends = name((start, one)), name((start, other))
                clauses += [[-ends[0], ends[1], *cut], [ends[0], -ends[1], *cut]]
    with Solver(bootstrap_with=clauses) as solver:
        return solver.solve()
