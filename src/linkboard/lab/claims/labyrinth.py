"""Christian Freeling's remark on Martin Medema's China Labyrinth."""

import itertools
from collections import Counter

from linkboard.catalog.tangle.boards import count_holes, pattern_of, side_by_side, write_rows
from linkboard.catalog.tangle.labyrinth import MAX_GROUPS, MIN_GROUPS, distinct_solutions
from linkboard.core.graphs import groups
from linkboard.core.hexes import around
from linkboard.game.game import Game
from linkboard.lab.claims.verdict import Finding, verdict_on

_SAMPLES = 50


def _euler_count() -> tuple[int, int, int]:
    """The cells, touching pairs and touching triples that the 64 patterns add up to."""
    beams = sum(pattern.bit_count() for pattern in range(64))
    corners = sum((pattern & (pattern >> 1 | pattern << 5)).bit_count() for pattern in range(64))
    return 64, beams // 2, corners // 3


def holes() -> Finding:
    """Euler's formula settles every solution. Generated ones check the reasoning."""
    cells, pairs, triples = _euler_count()
    held = [cells - pairs + triples == 0]
    evidence = [
        f"Any solution has {cells} cells, {pairs} touching pairs and {triples} touching triples. "
        f"By Euler's formula, groups less holes is {cells} − {pairs} + {triples} = "
        f"{cells - pairs + triples}."
    ]
    for count in range(MIN_GROUPS, MAX_GROUPS + 1):
        shapes = list(map(side_by_side, itertools.islice(distinct_solutions(0, count), _SAMPLES)))
        whole = (s for s in shapes if sorted(pattern_of(at, s) for at in s) == list(range(64)))
        found = Counter((len(groups(shape, around)), count_holes(shape)) for shape in whole)
        held.append(found == {(count, count): _SAMPLES})
        evidence += [
            f"{n} solutions with {g} groups have {h} holes." for (g, h), n in found.items()
        ]
    board = Game(f"tangle:board={write_rows(next(distinct_solutions(0, 2))[0])}")
    claim = "A China Labyrinth solution has as many holes as groups."
    return Finding(claim, verdict_on(*held), evidence, board)
