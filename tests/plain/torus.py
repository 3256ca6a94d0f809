import itertools
import math

from tests.plain.base import AROUND_IN_HALF_CELLS, Base, centred_rows


class Referee(Base):
    colors = ("white", "black")

    def __init__(self, options):
        super().__init__(options)
        n = int(options["size"])
        self.cells = centred_rows([*range(n, 2 * n), *range(2 * n, n, -1)])
        self.chicken = options["rules"] == "chicken"
        self.decisive = options["rules"] == "decisive"
        self.phase = "contract" if self.chicken else "play"
        plane = {
            (x + 3 * n * (a - b), y + n * (a + b)): (cell, a, b)
            for cell, (x, y) in self.cells.items()
            for a, b in itertools.product((-1, 0, 1), repeat=2)
        }
        self.links = {
            cell: [plane[x + dx, y + dy] for dx, dy in AROUND_IN_HALF_CELLS]
            for cell, (x, y) in self.cells.items()
        }

    def steps(self):
        return (set(self.cells) - set(self.stones)) | (
            {"take"} if self.phase == "contract" else set()
        )

    def apply(self, step):
        if self.phase == "play":
            super().apply(step)
        elif step == "take":
            self.phase = "play"
            self.judge()
            self.next_turn()
        else:
            self.stones[step] = "white"
            self.next_turn()
            self.color = "white"

    def wraps(self, board, start, slanted=True):
        """The group at `start`, and the trips of its loops."""
        copy, stack, trips = {start: (0, 0)}, [start], set()
        while stack:
            cell = stack.pop()
            for near, a, b in self.links[cell]:
                if board[near] == board[start] and (slanted or a == b):
                    there = (copy[cell][0] + a, copy[cell][1] + b)
                    if near not in copy:
                        copy[near] = there
                        stack.append(near)
                    trips.add((there[0] - copy[near][0], there[1] - copy[near][1]))
        return copy, trips - {(0, 0)}

    def loops(self, board, color):
        kinds, left = set(), {cell for cell in board if board[cell] == color}
        while left:
            group, trips = self.wraps(board, left.pop())
            left -= group.keys()
            if any(a * d != b * c for (a, b), (c, d) in itertools.combinations(trips, 2)):
                return {(1, 0), (0, 1), (1, 1)}
            kinds |= {(a, b) for a, b in trips if math.gcd(a, b) == 1}
        return kinds

    def full_result(self, filler):
        board = dict.fromkeys(self.cells, filler) | self.stones
        wanted = ({(1, 1)}, {(1, 0), (0, 1)}) if self.chicken else ({(1, 0)}, {(0, 1)})
        for color, kinds in zip(self.colors, wanted, strict=True):
            if kinds & self.loops(board, color):
                return color, "loop"
        # Any row will do, and the package reads the top one.
        bottom = [] if self.chicken else [cell for cell in self.cells if cell[0] == "a"]
        west = [cell for cell in bottom if self.wraps(board, cell, slanted=False)[1]]
        if self.decisive:
            return "white" if "white" in map(board.get, west) else "black", "loop"
        return (board[west[0]], "west") if west else (None, "draw")

    def judge(self):
        white, black = self.full_result("white"), self.full_result("black")
        if white[0] == black[0]:
            self.result = white if white[0] == "black" else black
