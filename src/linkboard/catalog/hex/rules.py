"""All the rules of Hex, written as a designer would write them."""

from linkboard import rules
from linkboard.boards.geometry import Geometry


class Hex(rules.Rules):
    """Join your two sides of the board. The classic that the others descend from."""

    designer = "Piet Hein and John Nash"
    goal = ("join the top and bottom sides", "join the left and right sides")
    size = rules.Number(11, 2, 19, "Cells a side")
    swap = True

    def board(self) -> Geometry:
        return rules.rhombus(self.size, owned=True)

    def judge(self, cell: int) -> None:
        group = self.group(cell)
        if self.joins_sides(group, self.mover):
            self.win(self.mover, "connection", group)
