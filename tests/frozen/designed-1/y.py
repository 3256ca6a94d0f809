from linkboard import rules


class Y(rules.Rules):
    """Join all three sides of the triangle with one group.

    Players take turns to put a stone on an empty cell. A corner counts for both of its sides.
    """

    designer = "John Milnor, and Craige Schensted with Charles Titus"
    goal = "join all three sides with one group"
    size = rules.Number(11, 2, 26, "Cells a side")
    swap = True

    def board(self):
        return rules.triangle(self.size)

    def judge(self, cell):
        group = self.group(cell)
        if self.sides_touched(group) == 3:
            self.win(self.mover, "connection", group)
