from pathlib import Path

from limits import SIZE
from parts.start import FIRST

from linkboard import rules

LAST = FIRST + int(Path(__file__).with_name("last.txt").read_text())


class Race(rules.Rules):
    """Whoever places a certain stone wins."""

    def board(self):
        return rules.rhombus(SIZE)

    def judge(self, cell):
        if len(self.cells - self.empty) == LAST:
            self.win(self.mover, "race")
