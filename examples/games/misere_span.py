from linkboard import rules


class MisereSpan(rules.Rules):
    """Span, but whoever joins their sides with the balls left in sight loses."""

    title = "Misère Span"
    designer = "Cameron Browne, with the goal reversed"
    goal = "make the other colour join its sides on the full pyramid"
    colors = ("white", "black")
    size = rules.Number(4, 2, 6, "Balls along the base")
    reasons = {"misere": "because the other colour has joined its sides"}

    def board(self):
        return rules.pyramid(self.size, owned=True)

    def judge(self, cell):
        for color in (0, 1):
            if not self.empty and self.joins_sides(self.stones(color) - self.hidden, color):
                self.win(1 - color, "misere", self.stones(color) - self.hidden)
