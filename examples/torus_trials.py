"""The rules that were tried in order to give every full board of Bill Taylor's torus a winner.

On a full board either one colour wraps in two ways, and so has a loop in every direction, or all
the loops run one way. So a rule has only to say who wins for each direction. `docs/findings.md`
has the commands that compare them, and what they found.
"""

from linkboard import rules

WHITE = 0
BLACK = 1
RULES = ("black", "upright", "lean", "star", "inner-black", "inner-white")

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
    - `star`: they go to the loop whose group covers or surrounds the middle cell.
    - `inner-black`: Black has an upright loop that crosses no slanted seam, and White all the rest.
    - `inner-white`: White has that loop, and Black all the rest. This one is `rules=decisive`.
    """

    designer = "Bill Taylor, with our endings"
    goal = "close a loop of their own kind"
    colors = ("white", "black")
    reasons = {"loop": "with a loop"}
    symmetric = False
    size = rules.Number(4, 2, 8, "Cells in the top row")
    rule = rules.Choice(*RULES, help="Who has the other loops")

    def board(self):
        board = rules.torus(self.size)
        places = [board.places[name] for name in board.cells]
        self.half_cells_east = [2 * q + r for q, r in places]
        self.star = places.index((0, self.size - 1))
        return board

    def trips(self, cells, crosses_slanted_seams):
        """How far east and south these cells' loops go, and whether they wrap in a second way.

        With no loop they go nowhere. A loop can be walked either way, so it never goes north.
        """
        east_to = [0] * len(self.cells)
        south_to = [0] * len(self.cells)
        seen = set()
        east, south = 0, 0
        while cells - seen:
            queue = [min(cells - seen)]
            seen.add(queue[0])
            for cell in queue:
                for direction in range(6):
                    near = self.toward(cell, direction)
                    if near not in cells:
                        continue
                    shift = self.half_cells_east[near] - self.half_cells_east[cell]
                    if shift != EAST[direction] and not crosses_slanted_seams:
                        continue
                    if near not in seen:
                        east_to[near] = east_to[cell] + EAST[direction]
                        south_to[near] = south_to[cell] + SOUTH[direction]
                        seen.add(near)
                        queue.append(near)
                    gap_east = east_to[cell] + EAST[direction] - east_to[near]
                    gap_south = south_to[cell] + SOUTH[direction] - south_to[near]
                    if gap_east * south != gap_south * east:
                        return east, south, True
                    if gap_south > 0 or (gap_south == 0 and gap_east > 0):
                        east, south = gap_east, gap_south
        return east, south, False

    def has_loop(self, cells, crosses_slanted_seams):
        east, south, _ = self.trips(cells, crosses_slanted_seams)
        return east != 0 or south != 0

    def holder_of_star(self, white):
        """Give the star's group to the colour around it, until that group has a loop."""
        while True:
            color = WHITE if self.star in white else BLACK
            group = self.reach(self.star, white if color == WHITE else self.cells - white)
            if self.has_loop(group, crosses_slanted_seams=True):
                return color
            white ^= group

    def winner(self, white, east, south):
        """Who wins a full board on which White has these cells, and all the loops go this far."""
        is_slant = abs(east) == 3 * south
        if is_slant or self.rule == "lean":
            return WHITE if east > 0 else BLACK
        if self.rule == "upright":
            return BLACK if east == 0 else WHITE
        if self.rule == "star":
            return self.holder_of_star(white)
        if self.rule == "inner-black":
            is_blacks = self.has_loop(self.cells - white, crosses_slanted_seams=False)
            return BLACK if is_blacks else WHITE
        if self.rule == "inner-white":
            return WHITE if self.has_loop(white, crosses_slanted_seams=False) else BLACK
        return BLACK

    def judge(self, cell):
        """The mover has won if it would win even with every empty cell given to the other."""
        own = self.stones(self.mover)
        if len(own) < 2 * self.size:
            return
        east, south, wraps_twice = self.trips(own, crosses_slanted_seams=True)
        if east == 0 and south == 0:
            return
        white = own if self.mover == WHITE else self.cells - own
        if wraps_twice or self.winner(white, east, south) == self.mover:
            self.win(self.mover, "loop")
