"""The line or the ring that decided a finished game of Andantino."""

from collections.abc import Collection

from linkboard.core.graphs import groups
from linkboard.core.hexes import DIRECTIONS, Axial, around

AXES = DIRECTIONS[:3]
"""One direction along each of the three axes. The other three are their opposites."""


def _line_from(start: Axial, direction: Axial, own: Collection[Axial]) -> list[Axial]:
    q, r = start
    dq, dr = direction
    line = []
    while (q, r) in own:
        line.append((q, r))
        q, r = q + dq, r + dr
    return line


def longest_line(own: Collection[Axial]) -> list[Axial]:
    """The most of these places that lie side by side in a straight line."""
    return max((_line_from(start, axis, own) for start in own for axis in AXES), key=len)


def enclosing_ring(own: set[Axial], tiles: set[Axial]) -> set[Axial]:
    """The winner's `own` tiles that border a shut-in pocket with an enemy tile in it."""
    field = tiles | {near for place in tiles for near in around(place)}
    # The least place of the field lies on its outer edge, so its region is the outside.
    outermost = min(field)
    ring = set()
    for region in groups(sorted(field - own), around):
        if outermost not in region and not tiles.isdisjoint(region):
            ring |= {near for place in region for near in around(place)}
    return ring & own
