from linkboard import rules


class Wordy(rules.Rules):
    """Have more stones after two passes. Its other words do what a game's words can do."""

    words = ("pass", "end", "again", "clear", "concede", "wait")
    swap = True
    passes = 0
    may_stop = False

    def board(self):
        return rules.square(3)

    def legal(self):
        if self.may_stop:
            return self.empty | {"end"}
        return self.empty | {"pass", "again", "clear", "concede", "wait"}

    def play(self, step):
        super().play(step)
        self.passes = self.passes + 1 if step == "pass" else 0
        self.may_stop = step == "again"
        if step == "again":
            self.keep_turn()
        elif step == "clear":
            self.remove(self.stones(self.opponent))
        elif step == "concede":
            self.win(self.opponent, "concession")
        elif self.passes == 2:
            self.win(int(len(self.stones(1)) >= len(self.stones(0))), "count")
