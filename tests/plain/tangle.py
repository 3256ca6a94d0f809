from tests.plain import strands
from tests.plain.base import AROUND


def patterns_of(rows):
    """Each cell's place, with its pattern."""
    lines = enumerate(rows.split("/"))
    cells = {(q, r) for r, row in lines for q, mark in enumerate(row) if mark == "o"}
    beams = list(zip((32, 16, 8, 4, 2, 1), AROUND, strict=True))
    return {(q, r): sum(v for v, (x, y) in beams if (q + x, r + y) in cells) for q, r in cells}


class Referee(strands.Referee):
    def lay_out(self):
        names = {at: str(pattern) for at, pattern in patterns_of(self.options["board"]).items()}
        self.near = {
            name: {names[q + x, r + y] for x, y in AROUND if (q + x, r + y) in names}
            for (q, r), name in names.items()
        }
        self.numbers = {name: 7 - len(near) for name, near in self.near.items()}
