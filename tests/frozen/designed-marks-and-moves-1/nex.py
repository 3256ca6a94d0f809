from linkboard import rules


class Nex(rules.Rules):
    """Hex with neutral stones. Black joins top and bottom, and White left and right.

    On a turn, do one of two things:

    - Put a stone of yours on an empty cell, and then a neutral stone on another.
    - Turn two neutral stones into yours, and then one of your older stones into a neutral one.

    The game is judged at the end of a turn. Our ruling is that a player who can do neither passes,
    and that the game is drawn if neither player can.
    """

    designer = "João Pedro Neto"
    goal = ("join the top and bottom sides", "join the left and right sides")
    size = rules.Number(11, 3, 19, "Cells a side")
    swap = True
    words = ("pass",)

    neutral = set()
    # The stones that this turn has given the mover so far, and whether they were neutral.
    gained = set()
    is_trade = False

    def board(self):
        return rules.rhombus(self.size, owned=True)

    def first_steps(self, color):
        free = self.empty - self.neutral
        to_place = free if len(free) >= 2 else set()
        to_trade = self.neutral if len(self.neutral) >= 2 and self.stones(color) else set()
        return to_place | to_trade

    def legal(self):
        if not self.gained:
            steps = self.first_steps(self.mover)
            return {"pass"} if not steps and self.first_steps(self.opponent) else steps
        if not self.is_trade:
            return self.empty - self.neutral
        return self.neutral if len(self.gained) == 1 else self.stones(self.mover) - self.gained

    def play(self, step):
        if step == "pass":
            return
        if not self.gained or step in self.neutral:
            self.is_trade = step in self.neutral
            self.neutral -= {step}
            self.gained |= {step}
            self.place(step)
            self.keep_turn()
        else:
            self.remove(step)
            self.neutral |= {step}
            self.gained = set()
            self.is_trade = False

    def judge(self, cell):
        if not self.gained and self.joins_sides(self.stones(self.mover), self.mover):
            self.win(self.mover, "connection", self.stones(self.mover))

    def marks(self):
        yield rules.Stones(self.neutral)

    def note(self):
        if not self.gained:
            return ""
        if not self.is_trade:
            return "Now place a neutral stone."
        if len(self.gained) == 1:
            return "Now take a second neutral stone."
        return "Now give up one of your older stones."

    def why_illegal(self, step):
        if step == "pass":
            return "only a player who can neither place nor trade may pass"
        if self.gained:
            return f"{step} will not do. {self.note()}"
        if step in self.neutral:
            return "a trade needs two neutral stones, and one of your own"
        return "placing needs two empty cells" if step in self.empty else None
