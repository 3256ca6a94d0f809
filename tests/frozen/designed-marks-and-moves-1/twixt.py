from itertools import product
from string import ascii_lowercase

from linkboard import rules

# The four ways in which a link can leave its left end, as columns to the right and rows up.
LEAPS = ((1, 2), (2, 1), (2, -1), (1, -2))


def straddles(leap, start, other_leap):
    """Whether a link from `start` has an end on each side of the line of one from (0, 0)."""
    end = (start[0] + other_leap[0], start[1] + other_leap[1])
    first, second = (leap[0] * y - leap[1] * x for x, y in (start, end))
    return first * second < 0


# For two leaps, where the second link's left end lies if it crosses the first from (0, 0).
CROSSINGS = {
    (leap, other): [
        (x, y)
        for x, y in product(range(-1, 2), range(-3, 4))
        if straddles(leap, (x, y), other) and straddles(other, (-x, -y), leap)
    ]
    for leap, other in product(LEAPS, LEAPS)
}


class Twixt(rules.Rules):
    """Join your two sides with a chain of linked pegs. White has the top and the bottom.

    Players take turns to put a peg in an empty hole, but not in the other's two border rows. The
    peg is linked to each of its colour that is a knight's move away, unless that link would cross
    an enemy's. These are the rules for pencil and paper: your own links may cross, which does not
    join them, and no link is ever taken away. A player with no hole left draws the game.
    """

    title = "TwixT"
    designer = "Alex Randolph"
    goal = ("link the top and bottom rows", "link the left and right columns")
    colors = ("white", "black")
    size = rules.Number(24, 5, 26, "Holes a side")
    crossing = rules.Switch(True, "A player's own links may cross")
    swap = True

    # For each of the `LEAPS`, the pegs that are the left end of such a link.
    steep_up = shallow_up = shallow_down = steep_down = frozenset()

    def board(self):
        span = range(self.size)
        last = self.size - 1
        holes = [(x, y) for y, x in product(span, span) if x % last or y % last]
        name = {(x, y): f"{ascii_lowercase[x]}{self.size - y}" for x, y in holes}
        cell = {hole: number for number, hole in enumerate(holes)}
        ends = {((x, y), (dx, dy)): (x + dx, y + dy) for (x, y), (dx, dy) in product(holes, LEAPS)}
        # A link is numbered 4 * its left end + its leap. These tables give its right end, the left
        # end of the link that arrives at a peg, and by leap the left ends of links that cross it.
        self.right_end = [cell.get(end) for end in ends.values()]
        self.left_end = [cell.get((x - dx, y - dy)) for (x, y), (dx, dy) in ends]
        self.crossers = [
            {cell.get((x + dx, y + dy)) for dx, dy in CROSSINGS[leap, other]} - {None}
            for ((x, y), leap), other in product(ends, LEAPS)
        ]
        return rules.graph(
            {name[hole]: hole for hole in holes},
            [(name[start], name[end]) for (start, _), end in ends.items() if end in name],
            sides={
                "top": [name[x, y] for x, y in holes if y == last],
                "bottom": [name[x, y] for x, y in holes if y == 0],
                "left": [name[x, y] for x, y in holes if x == 0],
                "right": [name[x, y] for x, y in holes if x == last],
            },
            owned=True,
            draw_edges=False,
        )

    def links(self, leap):
        return (self.steep_up, self.shallow_up, self.shallow_down, self.steep_down)[leap]

    def legal(self):
        if self.mover == 0:
            return self.empty - self.side("left") - self.side("right")
        return self.empty - self.side("top") - self.side("bottom")

    def try_link(self, start, leap):
        own = self.stones(self.mover)
        if start not in own or self.right_end[4 * start + leap] not in own:
            return
        blockers = self.stones(self.opponent) if self.crossing else self.cells
        link = 4 * start + leap
        if any(self.crossers[4 * link + way] & self.links(way) & blockers for way in range(4)):
            return
        self.steep_up |= {start} if leap == 0 else set()
        self.shallow_up |= {start} if leap == 1 else set()
        self.shallow_down |= {start} if leap == 2 else set()
        self.steep_down |= {start} if leap == 3 else set()

    def play(self, peg):
        self.place(peg)
        for leap in range(4):
            self.try_link(peg, leap)
            self.try_link(self.left_end[4 * peg + leap], leap)

    def linked_to(self, peg):
        found = set()
        for leap in range(4):
            if peg in self.links(leap):
                found.add(self.right_end[4 * peg + leap])
            if self.left_end[4 * peg + leap] in self.links(leap):
                found.add(self.left_end[4 * peg + leap])
        return found

    def judge(self, peg):
        chain = set()
        new = {peg}
        while new:
            chain |= new
            new = {near for each in new for near in self.linked_to(each)} - chain
        if self.sides_touched(chain) == 2:
            self.win(self.mover, "connection", chain)

    def marks(self):
        for color in (0, 1):
            yield rules.Stones(self.stones(color), color, size=0.8)
        for leap in range(4):
            for peg in sorted(self.links(leap)):
                yield rules.Line(peg, self.right_end[4 * peg + leap], self.owner(peg))

    def why_illegal(self, hole):
        return f"{hole} is in your opponent's border row"
