from linkboard import rules


class Gonnect(rules.Rules):
    """Go without passing, won by joining two opposite sides.

    Players take turns to put a stone on an empty cell. Cells touch along their edges.

    - A group with no empty cell beside it is **captured**, and leaves the board.
    - A stone may not leave its own group without one, unless it captures.
    - **Ko:** a stone may not bring back the position from before the opponent's last turn.

    You win with a group that joins top and bottom, or left and right. You also win if your
    opponent has no legal move.
    """

    designer = "João Pedro Neto"
    goal = "join two opposite sides, or leave the opponent no move"
    size = rules.Number(13, 5, 19, "Cells a side")
    swap = True
    reasons = {"blockade": "by leaving no legal move"}

    ko = frozenset()

    def board(self):
        return rules.square(self.size)

    def captives(self, cell):
        """The enemy stones whose last liberty is this cell."""
        taken = set()
        for near in self.neighbors(cell) & self.stones(self.opponent):
            if self.liberties(self.group(near)) == {cell}:
                taken |= self.group(near)
        return taken

    def is_suicide(self, cell):
        if self.liberties(cell):
            return False
        joined = self.reach(cell, self.stones(self.mover) | {cell})
        return not self.liberties(joined) and not self.captives(cell)

    def legal(self):
        return {cell for cell in self.empty - self.ko if not self.is_suicide(cell)}

    def play(self, cell):
        taken = self.captives(cell)
        self.place(cell)
        self.remove(taken)
        # One stone that has taken one, and can be taken back at once, would repeat the position.
        repeats = len(taken) == 1 and self.group(cell) == {cell} and self.liberties(cell) == taken
        self.ko = taken if repeats else set()

    def judge(self, cell):
        group = self.group(cell)
        for near, far in (("top", "bottom"), ("left", "right")):
            if group & self.side(near) and group & self.side(far):
                self.win(self.mover, "connection", group)

    def stuck(self):
        self.win(self.opponent, "blockade")

    def marks(self):
        for cell in self.ko:
            yield rules.Label(cell, "ko")

    def why_illegal(self, cell):
        if cell in self.ko:
            return f"{cell} would bring back the last position. Play elsewhere first"
        return f"{cell} would leave your own group with no empty cell beside it"
