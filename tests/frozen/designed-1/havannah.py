from linkboard import rules


class Havannah(rules.Rules):
    """Be the first to make a ring, a bridge or a fork.

    Players take turns to put a stone on an empty cell.

    - A **ring** is a loop round at least one cell, whatever is on it.
    - A **bridge** joins two corners.
    - A **fork** joins three sides. A corner belongs to no side.

    A full board with none of these is a draw.
    """

    designer = "Christian Freeling"
    goal = "make a ring, join two corners, or join three sides"
    colors = ("white", "black")
    size = rules.Number(8, 2, 10, "Cells a side")
    swap = True
    reasons = {"ring": "with a ring", "bridge": "with a bridge", "fork": "with a fork"}

    def board(self):
        return rules.hexagon(self.size)

    def judge(self, cell):
        group = self.group(cell)
        if len(group & self.corners) >= 2:
            self.win(self.mover, "bridge", group)
        elif self.sides_touched(group - self.corners) >= 3:
            self.win(self.mover, "fork", group)
        # Only a stone with two friends beside it can close a ring.
        elif len(self.neighbors(cell) & group) >= 2 and self.has_ring(group):
            self.win(self.mover, "ring", group)
