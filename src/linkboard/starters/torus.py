from linkboard import rules

# The steps to a hexagon's six neighbours.
AROUND = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
TIEBREAKS = {
    "west": "the most westerly loop ↕ that crosses no slanted seam wins",
    "decisive": "White wins with a loop ↕ that crosses no slanted seam, and otherwise Black",
    "none": "none, so the game is drawn if neither has their slant",
}


class Torus(rules.Rules):
    """Close a loop round the torus in your own direction.

    Each edge of the board is glued to the opposite one. Players take turns to put a stone on an
    empty cell. White wins with a loop from north-west to south-east, and Black with one from
    north-east to south-west.

    Failing both, the most westerly loop from north to south wins, of those that cross only the top
    and bottom seam. Otherwise the game is drawn. It ends as soon as its result is fixed.

    With `tiebreak=decisive` there are no draws: failing both slants, White wins with any such loop
    from north to south, and otherwise Black wins. That variant is Linkboard's.
    """

    # Taylor's chicken rules cannot be written here. In their contract a player chooses a colour,
    # and only the pie rule can do that in a designer's game.

    designer = "Bill Taylor"
    goal = ("close a loop ⤡, or else win the tiebreak", "close a loop ⤢, or else win the tiebreak")
    colors = ("white", "black")
    reasons = {"loop": "with a loop", "west": "with the most westerly loop"}
    # A tiebreak tells one part of the torus from another.
    symmetric = False

    size = rules.Number(4, 2, 8, "Cells in the top row")
    tiebreak = rules.Choice(*TIEBREAKS, help="What decides if neither has a slant")

    def board(self):
        board = rules.torus(self.size)
        cell_at = {board.places[name]: cell for name, cell in board.cells.items()}

        # Cutting the two slanted seams leaves a tube, with a west end and an east end.
        self.west_end = {cell for (q, r), cell in cell_at.items() if (q - 1, r) not in cell_at}
        self.east_end = {cell for (q, r), cell in cell_at.items() if (q + 1, r) not in cell_at}
        # On the tube, a copy of the board lies straight above it and another below.
        tube = {
            (q - copy * self.size, r + copy * 2 * self.size): cell
            for (q, r), cell in cell_at.items()
            for copy in (-1, 0, 1)
        }
        around = [[(q + right, r + down) for right, down in AROUND] for q, r in cell_at]
        self.tube_neighbors = [{tube[at] for at in places if at in tube} for places in around]
        return board

    def reach_on_tube(self, start, within):
        """Like self.reach, but it never crosses a slanted seam."""
        reached = set()
        frontier = start & within
        while frontier:
            cell = frontier.pop()
            reached.add(cell)
            frontier |= self.tube_neighbors[cell] & within - reached
        return reached

    def has_west_loop(self, stones):
        """On a full board, the most westerly loop is joined to the west end, and bars the tube."""
        from_west = self.reach_on_tube(self.west_end, stones)
        way_past = self.reach_on_tube(self.west_end, self.cells - from_west)
        return not way_past & self.east_end

    def result(self, white):
        """The winner and the reason, if White had these cells and Black had all the others."""
        black = self.cells - white
        if self.wraps(white, "nw-se"):
            return 0, "loop"
        if self.wraps(black, "ne-sw"):
            return 1, "loop"
        if self.tiebreak == "decisive":
            # White has no loop round the tube just when Black joins its two ends.
            is_barred = self.reach_on_tube(self.west_end, black) & self.east_end
            return (1 if is_barred else 0), "loop"
        if self.tiebreak == "west" and self.has_west_loop(white):
            return 0, "west"
        if self.tiebreak == "west" and self.has_west_loop(black):
            return 1, "west"
        return None, "draw"

    def judge(self, cell):
        """The result is fixed when it is the same whichever colour gets all the empty cells."""
        white_at_worst, white_reason = self.result(self.stones(0))
        white_at_best, black_reason = self.result(self.stones(0) | self.empty)
        if white_at_worst != white_at_best:
            return
        if white_at_worst == 0:
            self.win(0, white_reason)
        elif white_at_worst == 1:
            self.win(1, black_reason)
        else:
            self.draw()

    # The rest is only for people to read.

    def note(self):
        return f"Tiebreak: {TIEBREAKS[self.tiebreak]}."

    def marks(self):
        # Each slanted seam has the colour whose loop must cross it.
        for end, right, upper_color in ((self.west_end, -1.75, 0), (self.east_end, 1.75, 1)):
            edge = [(cell, right, 0) for cell in sorted(end)]
            yield rules.Line(edge[0], edge[self.size - 1], upper_color)
            yield rules.Line(edge[self.size], edge[-1], 1 - upper_color)
