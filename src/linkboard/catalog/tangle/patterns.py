"""The kinds of cell in Tangle: by their counts of neighbours, or by the shapes that those make."""

import string

from linkboard.catalog.strands.kinds import Kind
from linkboard.catalog.tangle.boards import BEAMS, BLANK, PATTERNS


def number_of(pattern: int) -> int:
    """A cell's number is 7 less its neighbours, and a pattern has one bit for each of those."""
    return 7 - pattern.bit_count()


def shape_of(pattern: int) -> int:
    """The least of the patterns that this one becomes when it is turned or mirrored."""
    ring = format(pattern, f"0{len(BEAMS)}b")
    turned = [ring[start:] + ring[:start] for start in range(len(ring))]
    mirrored = [bits[::-1] for bits in turned]
    return min(int(bits, 2) for bits in turned + mirrored)


def _kinds_of_shapes() -> dict[int, Kind]:
    """The twelve kinds, by number. Within a number, `a` has its neighbours closest together."""
    shapes = sorted({shape_of(pattern) for pattern in PATTERNS if pattern != BLANK})
    kinds = {}
    for code, shape in enumerate(sorted(shapes, key=number_of), start=1):
        number = number_of(shape)
        alike = [other for other in shapes if number_of(other) == number]
        letter = string.ascii_lowercase[alike.index(shape)] if len(alike) > 1 else ""
        kinds[shape] = Kind(code, number, letter)
    return kinds


KINDS_OF_SHAPES = _kinds_of_shapes()
KINDS_BY_PATTERN = {
    str(pattern): KINDS_OF_SHAPES[shape_of(pattern)] for pattern in PATTERNS if pattern != BLANK
}
"""Each cell's kind in the pattern mode. A cell is named by its pattern, so it suits any board."""
