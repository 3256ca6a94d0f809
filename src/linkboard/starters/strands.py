import random

from linkboard import rules

# The cells' numbers for each size, by rows from the top. Sizes 5 and 6 are Bentley's, 7 is
# Abstract Play's, and 4 is from a third party.
LAYOUTS = {
    4: "4334 32223 322223 4221224 322223 32223 4334",
    5: "64446 433334 4222224 43222234 632212236 43222234 4222224 433334 64446",
    6: """655556 5333335 53222235 532222235 5322222235 63222122236
          5322222235 532222235 53222235 5333335 655556""",
    7: """6655566 64333346 533222335 5322222235 53222222235 632222122246 6432211122346
          642221222236 53222222235 5322222235 533222335 64333346 6655566""",
}


class Strands(rules.Rules):
    """Cover up to X cells that are numbered X. On the full board, the largest group wins.

    Black opens with one stone on a 2. After that, a turn's first stone picks the number. The turn
    ends at that many stones, or when no such cell is left, or sooner by `end`.

    If the largest groups are equal, compare the next largest, and so on.
    """

    designer = "Nick Bentley"
    goal = "have the largest group when the board is full"
    words = ("end",)
    reasons = {"groups": "with the larger group"}

    size = rules.Number(6, 4, 7, "Cells a side")
    shuffle = rules.Number(0, 0, 9999, "Any number but 0 shuffles the cells")
    cover = rules.Choice("up-to", "exact", help="Whether a turn may stop short of its number")
    opening = rules.Choice("two", "free", help="Two: Black opens with one stone on a 2")

    # These are remembered during a turn, and are 0 between turns.
    picked = 0
    stones_left = 0

    def board(self):
        numbers = list("".join(LAYOUTS[self.size].split()))
        if self.shuffle:
            random.Random(self.shuffle).shuffle(numbers)
        return rules.hexagon(self.size).numbered("".join(numbers))

    def is_opening(self):
        return self.opening == "two" and self.empty == self.cells

    def allowance(self, cell):
        """How many stones a turn may have, if it starts on this cell."""
        return 1 if self.is_opening() else self.number(cell)

    def further_cells(self):
        """Where the rest of this turn's stones may go."""
        return self.empty & self.numbered(self.picked)

    def legal(self):
        if self.is_opening():
            return self.numbered(2)
        if not self.picked:
            return self.empty
        if self.cover == "exact":
            return self.further_cells()
        return self.further_cells() | {"end"}

    def play(self, step):
        if not self.picked:
            self.picked = self.number(step)
            self.stones_left = self.allowance(step)
        if step != "end":
            self.place(step)
            self.stones_left -= 1
        if step != "end" and self.stones_left and self.further_cells():
            self.keep_turn()
        else:
            self.picked = 0
            self.stones_left = 0

    def score(self, color):
        """The sizes of a colour's groups, largest first. Python compares such lists in order."""
        return sorted([len(group) for group in self.groups(self.stones(color))], reverse=True)

    def judge(self, cell):
        if self.empty:
            return
        if self.score(0) == self.score(1):
            self.draw()
        else:
            winner = 0 if self.score(0) > self.score(1) else 1
            self.win(winner, "groups")

    # The rest is only for people to read.

    def note(self):
        black, white = (max(self.score(color), default=0) for color in (0, 1))
        groups = f"Largest groups: Black {black}, White {white}."
        if self.picked:
            return f"Up to {self.stones_left} more on cells numbered {self.picked}. {groups}"
        return groups

    def why_illegal(self, step):
        if step == "end" and self.cover == "exact":
            return "a turn cannot end early: it takes every stone that it can"
        if step == "end":
            return "a turn needs at least one stone before it can end"
        if self.is_opening():
            return "the game opens with one stone on a 2"
        return f"{step} is numbered {self.number(step)}, and this turn is on the {self.picked}s"
