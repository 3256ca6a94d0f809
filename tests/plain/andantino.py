from tests.plain.base import AROUND, Base, flood

# Records name these, so they must never change.
OPENINGS = {
    "a": {"white": "0,0 -1,1 -2,0", "black": "-1,0 -2,1 -2,2"},
    "b": {"white": "0,0 -1,1 -1,2 -2,0", "black": "-1,0 0,1 -2,1 0,-1"},
}


def near(at):
    return {(at[0] + q, at[1] + r) for q, r in AROUND}


def places(cells):
    return {tuple(map(int, cell.split(","))) for cell in cells}


class Referee(Base):
    colors = ("white", "black")

    def __init__(self, options):
        super().__init__(options)
        laid = OPENINGS.get(options.get("opening"), {})
        self.stones = {tile: color for color, tiles in laid.items() for tile in tiles.split()}

    def steps(self):
        tiles, size = places(self.stones), int(self.options.get("size", 10**6))
        fringe = {at for tile in tiles for at in near(tile)} - tiles if tiles else {(0, 0)}
        return {
            f"{q},{r}"
            for q, r in fringe
            if len(near((q, r)) & tiles) >= min(2, len(tiles))
            and max(map(abs, (q, r, q + r))) < size
        }

    def has_line(self, color):
        own = places(self.own(color))
        lines = ({(q + n * x, r + n * y) for n in range(5)} for q, r in own for x, y in AROUND)
        return any(line <= own for line in lines)

    def encloses(self, color):
        qs, rs = zip(*places(self.stones), (0, 0), strict=True)
        columns, rows = range(min(qs) - 1, max(qs) + 2), range(min(rs) - 1, max(rs) + 2)
        free = {(q, r) for q in columns for r in rows} - places(self.own(color))
        outside = flood([(columns[0], rows[0])], lambda at: near(at) & free)
        return not places(self.own(self.other(color))) <= outside

    def wins(self):
        for color in self.colors:
            if self.has_line(color) or self.encloses(color):
                yield color, "line" if self.has_line(color) else "enclosure"

    def judge(self):
        self.result = next(self.wins(), None)
        if not self.result and len(self.stones) == 1000:
            self.result = None, "limit"
        elif not self.result and not self.steps():
            self.result = None, "draw"
