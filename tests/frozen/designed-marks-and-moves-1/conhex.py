from itertools import combinations
from string import ascii_lowercase

from linkboard import rules

# A quarter of the areas, by their corners on a grid from 0 to 10. Three turns give the rest.
QUARTER = [
    [(0, 0), (2, 0), (2, 1), (1, 2), (0, 2)],
    *([(x, 0), (x + 2, 0), (x + 2, 1), (x + 1, 1), (x, 1)] for x in (2, 4, 6)),
    [(1, 3), (1, 2), (2, 1), (3, 1), (3, 2), (2, 3)],
    *([(x, 1), (x + 1, 1), (x + 2, 1), (x + 2, 2), (x + 1, 2), (x, 2)] for x in (3, 5)),
    [(2, 4), (2, 3), (3, 2), (4, 2), (4, 3), (3, 4)],
    [(4, 2), (5, 2), (6, 2), (6, 3), (5, 3), (4, 3)],
    [(3, 5), (3, 4), (4, 3), (5, 3), (5, 4), (4, 5)],
]
MIDDLE = [(5, 4), (6, 5), (5, 6), (4, 5)]
SIDES = {"left": (0, 0), "right": (0, 10), "bottom": (1, 0), "top": (1, 10)}


def name_of(x, y):
    return f"{ascii_lowercase[x]}{y + 1}"


def is_hole(x, y):
    """Every corner of an area has a hole, but for those along a side."""
    return (x in (0, 10)) == (y in (0, 10))


class ConHex(rules.Rules):
    """Win areas by pegging their holes, and join your two sides with a chain of areas.

    Players take turns to put a peg in an empty hole. The first to hold at least half of an area's
    holes wins that area for good. The middle area has five holes. Black joins top and bottom, and
    White left and right. A corner area is on both of its sides.
    """

    name = "conhex"
    title = "ConHex"
    designer = "Michail Antonow"
    goal = ("join the top and bottom with areas", "join the left and right with areas")
    swap = True

    def board(self):
        outlines = list(QUARTER)
        for index in range(3 * len(QUARTER)):
            outlines.append([(10 - y, x) for x, y in outlines[index]])
        areas = {f"area{number}": corners for number, corners in enumerate([*outlines, MIDDLE], 1)}
        edges = [(a, b) for a, b in combinations(areas, 2) if set(areas[a]) & set(areas[b])]
        holes = {"f6": (5, 5)}
        edges.append(("f6", "area41"))
        for area, corners in areas.items():
            own = {name_of(*corner): corner for corner in corners if is_hole(*corner)}
            holes |= own
            edges += [(area, hole) for hole in own]
        sides = {
            side: [area for area in areas if any(corner[axis] == at for corner in areas[area])]
            for side, (axis, at) in SIDES.items()
        }
        board = rules.graph(dict(sorted(holes.items())) | areas, edges, sides, owned=True)
        self.holes = {board.cells[hole] for hole in holes}
        return board

    def legal(self):
        return self.empty & self.holes

    def play(self, hole):
        self.place(hole)
        # A hole touches only its areas. A stone on an area marks it as won.
        for area in self.liberties(hole):
            holes = self.neighbors(area) & self.holes
            if 2 * len(holes & self.stones(self.mover)) >= len(holes):
                self.place(area)

    def judge(self, cell):
        areas = self.stones(self.mover) - self.holes
        if self.joins_sides(areas, self.mover):
            self.win(self.mover, "connection", areas)

    def marks(self):
        for color in (0, 1):
            yield rules.Stones(self.stones(color) & self.holes, color, size=0.75)

    def why_illegal(self, area):
        return "a peg goes in a hole, and an area is won through its holes"
