import functools
import itertools

from tests.plain import strands
from tests.plain.base import AROUND


def patterns_of(rows):
    """Each cell's place, with its pattern."""
    lines = enumerate(rows.split("/"))
    cells = {(q, r) for r, row in lines for q, mark in enumerate(row) if mark == "o"}
    beams = list(zip((32, 16, 8, 4, 2, 1), AROUND, strict=True))
    return {(q, r): sum(v for v, (x, y) in beams if (q + x, r + y) in cells) for q, r in cells}


def gaps_of(cell):
    """How many sixths of a turn lie between each two of a cell's neighbours, the short way round.

    With the count of neighbours, these tell apart the patterns that no turn or mirror makes alike.
    """
    ways = [way for way in range(6) if int(cell) >> way & 1]
    return tuple(sorted(min(b - a, 6 - b + a) for a, b in itertools.combinations(ways, 2)))


@functools.cache
def letter_of(cell):
    """If a number has several shapes, they get letters in the order of their least patterns."""
    alike = [other for other in range(64) if other.bit_count() == int(cell).bit_count()]
    shapes = list(dict.fromkeys(map(gaps_of, alike)))
    return "abc"[shapes.index(gaps_of(cell))] if len(shapes) > 1 else ""


class Referee(strands.Referee):
    def lay_out(self):
        names = {at: str(pattern) for at, pattern in patterns_of(self.options["board"]).items()}
        self.near = {
            name: {names[q + x, r + y] for x, y in AROUND if (q + x, r + y) in names}
            for (q, r), name in names.items()
        }
        self.numbers = {name: 7 - len(near) for name, near in self.near.items()}

    def mark(self, cell):
        if self.options.get("mode") == "patterns":
            return f"{self.numbers[cell]}{letter_of(cell)}"
        return super().mark(cell)
