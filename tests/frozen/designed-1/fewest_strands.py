from linkboard import rules


class FewestStrands(rules.Rules):
    """Open on a 2. Then cover up to n cells numbered n. On a full board, the fewest groups win."""

    designer = "Nick Bentley, with another goal"
    goal = "have fewer groups when the board is full"
    words = ("end",)
    reasons = {"groups": "with fewer groups"}
    picked = left = 0

    def board(self):
        return rules.hexagon(4).numbered("4334/32223/322223/4221224/322223/32223/4334")

    def legal(self):
        if self.picked:
            return self.empty & self.numbered(self.picked) | {"end"}
        return self.numbered(2) if self.empty == self.cells else self.empty

    def play(self, step):
        if not self.picked:
            self.picked = self.number(step)
            self.left = 1 if self.empty == self.cells else self.picked
        super().play(step)
        self.left -= 1
        if step != "end" and self.left and self.empty & self.numbered(self.picked):
            self.keep_turn()
        else:
            self.picked = self.left = 0

    def stuck(self):
        black, white = (len(self.groups(self.stones(color))) for color in (0, 1))
        if black == white:
            self.draw()
        else:
            self.win(int(white < black), "groups")
