from linkboard import rules

# Tiles that are laid before play, in turn from White's first, to make the game fairer. Each is so
# many cells to the east and to the south-east of the centre.
OPENINGS = {
    "none": (),
    "a": ((0, 0), (-1, 0), (-1, 1), (-2, 1), (-2, 0), (-2, 2)),
    "b": ((0, 0), (-1, 0), (-1, 1), (0, 1), (-1, 2), (-2, 1), (-2, 0), (0, -1)),
}


class Andantino(rules.Rules):
    """Make five tiles in a line, or enclose an enemy tile.

    White lays the first tile on the centre, and Black lays one beside it. Every later tile must
    touch at least two others, of any colours.

    A tile is enclosed when enemy tiles cut it off from the edge of the board, so a tile that is
    laid inside an enemy ring loses. If no tile can be laid, the game is drawn.
    """

    designer = "David Smith"
    goal = "make a long enough line, or close a ring round an enemy tile"
    colors = ("white", "black")
    reasons = {"line": "with a line"}

    # Smith's game has no board, but a designer's game needs one. Tournaments use size 10.
    size = rules.Number(10, 3, 10, "Cells a side")
    length = rules.Number(5, 3, 7, "Tiles in a winning line")
    touch = rules.Number(2, 1, 2, "Tiles that a new one must touch")
    enclosure = rules.Switch(True, "Enclosing an enemy tile wins")
    opening = rules.Choice("none", "a", "b", help="Start from a few tiles that make it fairer")

    def board(self):
        board = rules.hexagon(self.size)
        cell_at = {board.places[name]: cell for name, cell in board.cells.items()}
        center_q, center_r = 0, self.size - 1
        laid = [cell_at[center_q + q, center_r + r] for q, r in OPENINGS[self.opening]]
        self.first_tiles = (set(laid[0::2]), set(laid[1::2]))
        return board

    def begin(self):
        for color in (0, 1):
            self.place(self.first_tiles[color], color)

    def legal(self):
        tiles = self.cells - self.empty
        if not tiles:
            return self.center
        needed = min(self.touch, len(tiles))
        beside = self.liberties(tiles)
        return {cell for cell in beside if len(self.neighbors(cell) & tiles) >= needed}

    def judge(self, cell):
        line = self.line(cell)
        if len(line) >= self.length:
            self.win(self.mover, "line", line)
        elif self.enclosure:
            self.judge_rings(self.mover)
            self.judge_rings(self.opponent)

    def judge_rings(self, color):
        """A colour wins if it has shut in an enemy tile, whoever laid the last one."""
        own = self.stones(color)
        # Looking for a ring is much quicker than finding all that is inside one.
        if not self.has_ring(own):
            return
        inside = self.enclosed(own)
        pocket = self.reach(self.stones(1 - color), inside)
        if pocket:
            self.win(color, "enclosure", self.neighbors(pocket))

    # The rest is only for people to read.

    def marks(self):
        for color in (0, 1):
            yield rules.Stones(self.stones(color), color, shape="hexagon")

    def why_illegal(self, step):
        tiles = self.cells - self.empty
        if not tiles:
            return f"the first tile goes on the centre, {min(self.center)}"
        touched = len(self.neighbors(step) & tiles)
        needed = min(self.touch, len(tiles))
        return f"{step} touches {touched} of the tiles, and must touch {needed}"
