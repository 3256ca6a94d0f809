from linkboard import rules


class LinesOfAction(rules.MovingRules):
    """Bring all your stones together into one group. Diagonal neighbours touch.

    A stone moves in a straight line, across, up or diagonally, exactly as many cells as there are
    stones of both colours on that whole line. It may jump its friends, but not its enemies. It may
    land on an enemy, which is captured. A player with no move passes.

    A single stone is a group too. If a move unites both colours, the mover wins.

    As in computer tournaments, the third time that a position comes up is a draw. So is a game that
    reaches 1,000 turns, which is our own rule.
    """

    title = "Lines of Action"
    designer = "Claude Soucie"
    goal = "gather every stone into one group"
    size = rules.Number(8, 5, 12, "Cells a side")
    words = ("pass",)
    reasons = {"union": "with one group"}
    repetition = rules.Repetition(3)
    limit = rules.Limit(1000)

    def board(self):
        return rules.square(self.size, diagonals=True)

    def begin(self):
        self.place((self.side("top") | self.side("bottom")) - self.corners, 0)
        self.place((self.side("left") | self.side("right")) - self.corners, 1)

    def stones_in_line(self, cell, direction):
        line = set(self.ray(cell, direction)) | set(self.ray(cell, (direction + 4) % 8))
        return 1 + len(line - self.empty)

    def landing(self, cell, direction, length):
        """The cell that is so far away, in a set, unless an enemy or the edge is in the way."""
        for _ in range(length):
            if cell in self.stones(self.opponent):
                return set()
            cell = self.toward(cell, direction)
        return set() if cell is None else {cell}

    def targets(self, cell):
        found = set()
        for direction in range(4):
            length = self.stones_in_line(cell, direction)
            found |= self.landing(cell, direction, length)
            found |= self.landing(cell, direction + 4, length)
        return found - self.stones(self.mover)

    def legal(self):
        return set() if self.can_move() else {"pass"}

    def judge(self, cell):
        for color in (self.mover, self.opponent):
            stones = self.stones(color)
            if stones and self.group(min(stones)) == stones:
                self.win(color, "union", stones)

    def why_illegal(self, step):
        if step == "pass":
            return "only a player with no move may pass"
        start, end = step
        for direction in range(self.directions):
            if end in self.ray(start, direction):
                length = self.stones_in_line(start, direction)
                if self.distance(start, end) != length:
                    return f"a stone moves as far as its line has stones, which here is {length}"
                if self.owner(end) == self.mover:
                    return f"{end} has a stone of your own"
                return "a stone may not jump an enemy"
        return "a stone moves in a straight line"
