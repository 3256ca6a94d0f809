"""The rules that were tried in order to give every full board of Bill Taylor's torus a winner.

On a full board either one colour wraps in two ways, and so has a loop in every direction, or all
the loops run one way. So a rule has only to say who wins for each direction. `docs/findings.md`
has the commands that compare them, and what they found.
"""

from linkboard import rules

WHITE = 0
BLACK = 1

# The step to each neighbour, clockwise from the north-west: in half-cells east, and in rows south.
EAST = (-1, 1, 2, 1, -1, -2)
SOUTH = (-1, -1, 0, 1, 1, 0)


class TorusTrials(rules.Rules):
    """Close a loop round the torus, in a direction that is yours.

    White has the loop from north-west to south-east, and Black the one from north-east to
    south-west. The option `rule` shares out the others:

    - `black`: they are all Black's.
    - `upright`: Black has the upright loop, and White all the rest.
    - `lean`: a loop goes with the slant that it leans to. White has the level loop, and Black the
      upright one.
    - `star-cell`: they go to whoever has a stone on the star, which is the middle cell.
    - `star`: they go to the loop whose group covers or surrounds the star.
    - `star-only`: that decides every game, and nobody has a slant.
    """

    designer = "Bill Taylor, with our endings"
    goal = "close a loop of their own kind"
    colors = ("white", "black")
    reasons = {"loop": "with a loop", "star": "with the loop that holds the star"}
    symmetric = False
    size = rules.Number(4, 2, 8, "Cells in the top row")
    rule = rules.Choice(
        "black", "upright", "lean", "star-cell", "star", "star-only", help="Who has the other loops"
    )
    opening = rules.Number(1, 1, 3, "Stones in White's first turn")

    def board(self):
        # The middle cell of the row above the widest.
        self.star = f"{'abcdefghi'[self.size]}{self.size}"
        return rules.torus(self.size)

    def play(self, step):
        self.place(step)
        if len(self.cells - self.empty) < self.opening:
            self.keep_turn()

    def trips(self, group):
        """How far east and south the group's loops go, and whether it wraps in a second way too.

        A group with no loop goes nowhere. A loop can be walked either way, so it never goes north.
        """
        east_to = [0] * len(self.cells)
        south_to = [0] * len(self.cells)
        queue = [min(group)]
        seen = {min(group)}
        east, south = 0, 0
        for cell in queue:
            for direction in range(6):
                near = self.toward(cell, direction)
                if near in seen:
                    gap_east = east_to[cell] + EAST[direction] - east_to[near]
                    gap_south = south_to[cell] + SOUTH[direction] - south_to[near]
                    if gap_east * south != gap_south * east:
                        return east, south, True
                    if gap_south > 0 or (gap_south == 0 and gap_east > 0):
                        east, south = gap_east, gap_south
                elif near in group:
                    east_to[near] = east_to[cell] + EAST[direction]
                    south_to[near] = south_to[cell] + SOUTH[direction]
                    seen.add(near)
                    queue.append(near)
        return east, south, False

    def owner_of_direction(self, east, south):
        """The colour that wins with such a loop, or None if the star decides."""
        leans_to = WHITE if east > 0 else BLACK
        is_slant = abs(east) == 3 * south
        if self.rule == "lean" or (is_slant and self.rule != "star-only"):
            return leans_to
        if self.rule == "black":
            return BLACK
        if self.rule == "upright":
            return BLACK if east == 0 else WHITE
        return None

    def holds_star(self, group):
        """Whether a group with a loop has the star, by the rule in force."""
        if self.rule == "star-cell":
            return self.owner(self.cell(self.star)) == self.mover
        # A star that is surrounded has no way round the torus.
        free = self.reach(self.cell(self.star), self.cells - group)
        if not free:
            return True
        east, south, _ = self.trips(free)
        return east == 0 and south == 0

    def judge(self, cell):
        if self.rule == "star-cell" and cell == self.cell(self.star):
            # The star may complete a win with a loop that was closed earlier.
            for group in self.groups(self.stones(self.mover)):
                self.judge_group(group)
        else:
            self.judge_group(self.group(cell))

    def judge_group(self, group):
        if len(group) < 2 * self.size:
            return
        east, south, wraps_twice = self.trips(group)
        if east == 0 and south == 0:
            return
        owner = self.owner_of_direction(east, south)
        if wraps_twice or owner == self.mover:
            self.win(self.mover, "loop", group)
        elif owner is None and self.holds_star(group):
            self.win(self.mover, "star", group)
