from linkboard import rules


class Slither(rules.MovingRules):
    """Join your two sides with a chain of stones that slither into place.

    Black starts, and joins the top and bottom. White joins left and right. A chain runs along the
    lines of the grid, never diagonally.

    On your turn:

    1. You may move one of your stones to an empty point beside it, straight or diagonally.
    2. You must then place a stone on an empty point.

    When your turn ends, any two of your stones that touch diagonally must both be beside a third
    stone of yours, along the lines. You may move only if some placement can then see to that. If
    you have no legal turn, you pass. A chain wins only at the end of a turn.

    With the **advanced** rule, a stone may move only if it is part of a group, joined along the
    lines, that has stones of both colours.
    """

    designer = "Corey Clark"
    goal = ("join top and bottom", "join left and right")
    size = rules.Number(9, 5, 19, "Points a side")
    advanced = rules.Switch(False, "Only stones in a group of both colours may move")
    swap = True
    words = ("pass",)

    moved = False

    def board(self):
        return rules.grid(self.size, owned=True)

    def around(self, cell):
        steps = [self.toward(cell, direction) for direction in range(self.directions)]
        return {other for other in steps if other is not None}

    def loose(self, cell, stones):
        """The stones that touch this cell diagonally, with no third stone beside both."""
        beside = self.neighbors(cell)
        diagonal = (self.around(cell) - beside) & stones
        return {other for other in diagonal if not self.neighbors(other) & beside & stones}

    def menders(self, suspects, stones):
        """The empty points on which a stone would mend every loose diagonal of the suspects."""
        points = self.cells - stones - self.stones(self.opponent)
        for cell in suspects & stones:
            for other in self.loose(cell, stones):
                points &= self.neighbors(cell) & self.neighbors(other)
        return points

    def is_free(self, cell):
        if not self.advanced:
            return True
        return bool(self.reach(cell, self.cells - self.empty) & self.stones(self.opponent))

    def can_finish(self, start, end):
        stones = (self.stones(self.mover) - {start}) | {end}
        # A move can loosen only the stone itself and those that it leaves.
        points = self.menders(self.neighbors(start) | {end}, stones)
        return any(not self.loose(point, stones) for point in points)

    def targets(self, cell):
        if self.moved or not self.is_free(cell):
            return set()
        return {end for end in self.around(cell) & self.empty if self.can_finish(cell, end)}

    def legal(self):
        stones = self.stones(self.mover)
        points = {point for point in self.menders(stones, stones) if not self.loose(point, stones)}
        # After a move there is always a point, as `targets` has seen to that.
        return points if points or self.can_move() else {"pass"}

    def move(self, start, end):
        self.remove(start)
        self.place(end)
        self.moved = True
        self.keep_turn()

    def play(self, step):
        self.moved = False
        if step != "pass":
            self.place(step)

    def judge(self, cell):
        # Not just this cell's group: the stone that moved may be the one that made the chain.
        stones = self.stones(self.mover)
        if not self.moved and self.joins_sides(stones, self.mover):
            self.win(self.mover, "connection", stones)

    def note(self):
        return "Now place a stone." if self.moved else ""

    def why_illegal(self, step):
        if step == "pass":
            return "you may pass only if you have no legal turn"
        if isinstance(step, tuple):
            start, end = step
            if self.moved:
                return "you have already moved a stone, and must now place one"
            if end not in self.around(start) & self.empty:
                return "a stone moves one step, straight or diagonally, to an empty point"
            if not self.is_free(start):
                return f"{start} may not move, as its group has no enemy stone"
            return f"after {start}-{end}, every placement would leave a loose diagonal"
        stones = self.stones(self.mover) | {step}
        for cell in stones:
            for other in self.loose(cell, stones):
                return f"{cell} and {other} would be left diagonal, with none of yours beside both"
        return None
