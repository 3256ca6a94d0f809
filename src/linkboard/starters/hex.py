from linkboard import rules


class Hex(rules.Rules):
    """Join your two sides of the board with a chain of stones.

    Players take turns to put a stone on an empty cell. Black owns the top and bottom, and White
    the left and right. A corner counts for both.
    """

    designer = "Piet Hein and John Nash"
    goal = ("join the top and bottom sides", "join the left and right sides")
    swap = True
    reasons = {"misere": "because the other colour has joined its sides"}

    size = rules.Number(11, 2, 19, "Cells a side")
    misere = rules.Switch(False, "Whoever joins their sides loses")

    def board(self):
        return rules.rhombus(self.size, owned=True)

    # A turn is one stone on any empty cell. To change that, add the methods legal and play.

    def judge(self, cell):
        """See whether the stone just placed has ended the game."""
        group = self.group(cell)
        if not self.joins_sides(group, self.mover):
            return
        if self.misere:
            self.win(self.opponent, "misere", group)
        else:
            self.win(self.mover, "connection", group)

    def note(self):
        return "Misère: whoever joins their sides loses." if self.misere else ""
