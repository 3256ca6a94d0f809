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
_PATTERNS = range(64)
"""Each tile's pattern has six bits, one for each side on which the tile must have a neighbour."""


def _turned(pattern: int) -> int:
    """The pattern turned by one side."""
    return (pattern >> 1) | ((pattern & 1) << 5)


def _euler_count() -> tuple[int, int, int]:
    """The cells, touching pairs and touching triples that the patterns add up to.

    A pair is counted by both its cells. A triple meets at a corner, and is counted by all three.
    """
    sides = sum(pattern.bit_count() for pattern in _PATTERNS)
    corners = sum((pattern & _turned(pattern)).bit_count() for pattern in _PATTERNS)
    return len(_PATTERNS), sides // 2, corners // 3


def _groups_and_holes(group_count: int) -> Counter[tuple[int, int]]:
    """Generate solutions with so many groups, and count them by their groups and their holes."""
    found: Counter[tuple[int, int]] = Counter()
    for solution in itertools.islice(distinct_solutions(0, group_count), _SAMPLES):
        cells = side_by_side(solution)
        uses_every_tile = sorted(pattern_of(cell, cells) for cell in cells) == list(_PATTERNS)
        if uses_every_tile:
            found[len(groups(cells, around)), count_holes(cells)] += 1
    return found


def holes() -> Finding:
    """Euler's formula settles the claim for every solution. Generated ones check the reasoning."""
    cells, pairs, triples = _euler_count()
    groups_less_holes = cells - pairs + triples
    parts_that_hold = [groups_less_holes == 0]
    evidence = [
        f"Any solution has {cells} cells, {pairs} touching pairs and {triples} touching triples. "
        f"By Euler's formula, groups less holes is {cells} − {pairs} + {triples} = "
        f"{groups_less_holes}."
    ]
    for wanted in range(MIN_GROUPS, MAX_GROUPS + 1):
        found = _groups_and_holes(wanted)
        parts_that_hold.append(found == {(wanted, wanted): _SAMPLES})
        for (group_count, hole_count), count in found.items():
            evidence.append(f"{count} solutions with {group_count} groups have {hole_count} holes.")
    first_group, *_ = next(distinct_solutions(0, 2))
    board = Game(f"tangle:board={write_rows(first_group)}")
    claim = "A China Labyrinth solution has as many holes as groups."
    return Finding(claim, verdict_on(*parts_that_hold), evidence, board)
