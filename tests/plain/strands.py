from tests.plain.base import AROUND_IN_HALF_CELLS, Base, centred_rows, flood


class Referee(Base):
    colors = ("black", "white")

    def __init__(self, options):
        super().__init__(options)
        self.covered = []
        self.phase = "opening" if options["opening"] == "two" else "play"
        self.lay_out()

    def lay_out(self):
        rows = self.options["layout"].split("/")
        cells = centred_rows([len(row) for row in rows])
        marks = dict(zip(cells, "".join(rows), strict=True))
        self.numbers = {cell: int(mark) for cell, mark in marks.items() if mark != "."}
        cells = {cell: cells[cell] for cell in self.numbers}
        self.near = {
            cell: {c for c, (x2, y2) in cells.items() if (x2 - x, y2 - y) in AROUND_IN_HALF_CELLS}
            for cell, (x, y) in cells.items()
        }

    def empty(self, number=None):
        cells = self.numbers.items()
        return {cell for cell, n in cells if cell not in self.stones and number in (None, n)}

    def mark(self, cell):
        """What is written on a cell, and on all that a turn may cover along with it."""
        return str(self.numbers[cell])

    def marked(self, mark):
        return {cell for cell in self.empty() if self.mark(cell) == mark}

    def steps(self):
        if not self.covered:
            return self.empty(2 if self.phase == "opening" else None)
        may_end = self.options["cover"] == "up-to"
        return self.marked(self.mark(self.covered[0])) | ({"end"} if may_end else set())

    def apply(self, step):
        if step != "end":
            self.stones[step] = self.color
            self.covered.append(step)
            self.judge()
        number = self.numbers[self.covered[0]]
        done = len(self.covered) == number or not self.marked(self.mark(self.covered[0]))
        if step == "end" or done or self.phase == "opening":
            self.covered, self.phase = [], "play"
            self.next_turn()

    def sizes(self, color):
        own = self.own(color)
        groups = {frozenset(flood([cell], lambda at: self.near[at] & own)) for cell in own}
        return sorted(map(len, groups), reverse=True)

    def judge(self):
        if not self.empty() and self.sizes("black") == self.sizes("white"):
            self.result = None, "draw"
        elif not self.empty():
            self.result = max(self.colors, key=self.sizes), "groups"
