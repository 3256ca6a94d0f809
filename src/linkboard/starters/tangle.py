from linkboard import rules

# One solution of Martin Medema's China Labyrinth. `linkboard labyrinth` prints more, and any other
# shape will do too. The rows run from the top, and each starts half a cell further to the right.
BOARD = (
    "....oo.o/.....oo/....oo.o/.....oooooo/.....oooo....oo/......ooo...oo/....ooo.ooo.o"
    "/....o..o.oooo/....o.ooo..o/...o.o.oooo/..o..o.o/o...oo/o.oooo/oo/.o"
)
# The steps to a hexagon's six neighbours, clockwise.
AROUND = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))


def pattern_of(place, places):
    """Which of its six sides a cell has neighbours on, however it is turned or mirrored."""
    q, r = place
    sides = tuple((q + right, r + down) in places for right, down in AROUND)
    turns = [sides[turn:] + sides[:turn] for turn in range(6)]
    return min(turns + [turned[::-1] for turned in turns])


def letter_of(pattern, patterns):
    """The picture has a letter to tell apart the patterns that have one number."""
    rivals = sorted({other for other in patterns if sum(other) == sum(pattern)})
    return "abc"[rivals.index(pattern)] if len(rivals) > 1 else ""


class Tangle(rules.Rules):
    """Cover up to X cells that are numbered X. On the full board, the largest group wins.

    A cell's number is 7 less its count of neighbours. A turn's first stone picks the number. The
    turn ends at that many stones, or when no such cell is left, or sooner by `end`.

    With `mode=patterns`, a turn's cells must also have their neighbours in the same pattern,
    turned or mirrored.

    If the largest groups are equal, compare the next largest, and so on.
    """

    designer = "Christian Freeling, after Nick Bentley and Martin Medema"
    goal = "have the largest group when the board is full"
    swap = True
    words = ("end",)
    reasons = {"groups": "with the larger group"}

    mode = rules.Choice("numbers", "patterns", help="What the cells of one turn have in common")
    cover = rules.Choice("up-to", "exact", help="Whether a turn may stop short of its number")
    opening = rules.Choice("free", "two", help="Two: Black opens with one stone on a 2")

    # These are remembered during a turn, and are empty and 0 between turns.
    further_cells = set()
    stones_left = 0

    def board(self):
        rows = enumerate(BOARD.split("/"))
        places = [(q, r) for r, row in rows for q, mark in enumerate(row) if mark == "o"]
        patterns = [pattern_of(place, places) for place in places]
        numbers = [7 - sum(pattern) for pattern in patterns]

        # For each cell, those that may share a turn with it. Cells are counted in reading order.
        kinds = patterns if self.mode == "patterns" else numbers
        self.alike = [{cell for cell, other in enumerate(kinds) if other == kind} for kind in kinds]
        self.letters = [letter_of(pattern, patterns) for pattern in patterns]
        return rules.hexagons(places).numbered("".join(map(str, numbers)))

    def is_opening(self):
        return self.opening == "two" and self.empty == self.cells

    def allowance(self, cell):
        """How many stones a turn may have, if it starts on this cell."""
        return 1 if self.is_opening() else self.number(cell)

    def legal(self):
        if self.is_opening():
            return self.numbered(2)
        if not self.stones_left:
            return self.empty
        if self.cover == "exact":
            return self.further_cells
        return self.further_cells | {"end"}

    def play(self, step):
        if not self.stones_left:
            self.further_cells = self.alike[step]
            self.stones_left = self.allowance(step)
        if step != "end":
            self.place(step)
            self.further_cells = self.further_cells & self.empty
            self.stones_left -= 1
        if step != "end" and self.stones_left and self.further_cells:
            self.keep_turn()
        else:
            self.further_cells = set()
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

    def label(self, cell):
        letter = self.letters[cell] if self.mode == "patterns" else ""
        return f"{self.number(cell)}{letter}"

    def note(self):
        black, white = (max(self.score(color), default=0) for color in (0, 1))
        groups = f"Largest groups: Black {black}, White {white}."
        if self.stones_left:
            label = self.label(min(self.further_cells))
            return f"Up to {self.stones_left} more on cells marked {label}. {groups}"
        return groups

    def marks(self):
        if self.mode == "patterns":
            for cell in self.empty:
                yield rules.Label(cell, self.label(cell))

    def why_illegal(self, step):
        if step == "end" and self.cover == "exact":
            return "a turn cannot end early: it takes every stone that it can"
        if step == "end":
            return "a turn needs at least one stone before it can end"
        if self.is_opening():
            return "the game opens with one stone on a 2"
        wanted = self.label(min(self.further_cells))
        return f"{step} is marked {self.label(step)}, and this turn is on cells marked {wanted}"
