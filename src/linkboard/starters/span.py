from linkboard import rules


class Span(rules.Rules):
    """Stack a pyramid of balls, and join your two sides with those that stay in sight.

    Players take turns to put a ball on an empty point of the base, or on four balls of any
    colours. A ball is hidden when another lies two levels straight above it.

    Balls in sight are joined when they touch. On the full pyramid, White wins by joining the
    bottom and top of the base, and Black by joining its left and right.
    """

    designer = "Cameron Browne"
    goal = ("join bottom and top with balls in sight", "join left and right with balls in sight")
    colors = ("white", "black")
    reasons = {"misere": "because the other colour has joined its sides"}

    size = rules.Number(4, 2, 6, "Balls along the base")
    sudden = rules.Switch(False, "The first chain in sight ends the game, full or not")
    misere = rules.Switch(False, "Whoever joins their sides loses")

    def board(self):
        return rules.pyramid(self.size, owned=True)

    def legal(self):
        """The empty points of the base, and those with four balls under them."""
        return self.playable

    def in_sight(self, color):
        """The balls that count towards a colour's chain."""
        return self.stones(color) - self.hidden

    def judge(self, cell):
        # A chain may yet be buried, so the game goes on until the pyramid is full.
        if self.empty and not self.sudden:
            return
        for color in (0, 1):
            balls = self.in_sight(color)
            if not self.joins_sides(balls, color):
                continue
            if self.misere:
                self.win(1 - color, "misere", balls)
            else:
                self.win(color, "connection", balls)

    def note(self):
        return "Misère: whoever joins their sides loses." if self.misere else ""
