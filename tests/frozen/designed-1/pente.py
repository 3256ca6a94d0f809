from linkboard import rules


class Pente(rules.Rules):
    """Make a row of five stones, or capture five pairs.

    White starts, in the centre. Then players take turns to put a stone on an empty cell. On a
    board of even size, any of the four middle cells is the centre.

    A stone that traps exactly two enemy stones in a straight line, between itself and another of
    its colour, captures them. One stone may capture in several directions. It is safe to move
    into such a trap.

    You win with five or more stones in a row, across, up or diagonally, or with your fifth pair.

    Under the tournament rule, White's second stone must be at least three cells from the first.
    """

    designer = "Gary Gabrel"
    goal = "make five in a row, or capture five pairs"
    colors = ("white", "black")
    size = rules.Number(19, 7, 19, "Cells a side")
    tournament = rules.Switch(False, "White's second stone keeps away from the first")
    reasons = {"row": "with five in a row", "captures": "by capturing five pairs"}

    pairs = [0, 0]

    def board(self):
        return rules.square(self.size, diagonals=True)

    def legal(self):
        played = len(self.cells - self.empty) + 2 * sum(self.pairs)
        if played == 0:
            return self.center
        if played == 2 and self.tournament and self.stones(0):
            return {cell for cell in self.empty if self.distance(cell, self.stones(0)) >= 3}
        return self.empty

    def play(self, cell):
        self.place(cell)
        for direction in range(self.directions):
            ray = self.ray(cell, direction)
            is_pair = len(ray) >= 3 and {ray[0], ray[1]} <= self.stones(self.opponent)
            if is_pair and self.owner(ray[2]) == self.mover:
                self.remove({ray[0], ray[1]})
                self.pairs[self.mover] += 1

    def judge(self, cell):
        if len(self.line(cell)) >= 5:
            self.win(self.mover, "row", self.line(cell))
        elif self.pairs[self.mover] >= 5:
            self.win(self.mover, "captures")

    def note(self):
        return f"Pairs captured: White {self.pairs[0]}, Black {self.pairs[1]}."
