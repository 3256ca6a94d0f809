"""A designer's game is symmetric by default, and no answer may rest on that unless it is true."""

import pytest

import linkboard as lb
from linkboard.engine import bidding
from linkboard.game.game import ruleset_of
from tests.designing.support import write_game

pytestmark = pytest.mark.slow

# The starter wins after any first move but g7, which draws. So only g7 is not swapped.
ONE_FAIR_CORNER = """
swap = True
def judge(self, cell):
    if len(self.cells - self.empty) == 3:
        if self.cell("g7") in self.stones(0) and self.began_there:
            self.draw()
        else:
            self.win(0, "tempo")
began_there = False
def play(self, cell):
    if self.empty == self.cells:
        self.began_there = cell == self.cell("g7")
    self.place(cell)
"""


def test_the_engine_finds_the_one_fair_opening(tmp_path):
    game = lb.Game(lb.load_game(write_game(tmp_path, ONE_FAIR_CORNER, "rules.square(7)")))
    assert {turn[0] for turn in bidding._turns(ruleset_of(game), game, 0)} == set(
        game.legal_moves()
    )
    assert [lb.bot("level=4", seed).choose(game) for seed in range(3)] == ["g7"] * 3


@pytest.mark.parametrize("cell", ["a1", "m4", "c12", "j13"])
def test_a_rule_about_one_opening_is_noticed_on_a_large_board(cell, tmp_path):
    text = f"""
    def judge(self, cell):
        if cell == self.cell("{cell}"):
            self.draw()
        else:
            self.win(0, "tempo")
    """
    path = write_game(tmp_path, text, "rules.rhombus(13)")
    game = lb.Game(lb.load_game(path, compiled=False))
    assert (len(game.symmetries), ruleset_of(game).symmetry.alike(cell)) == (1, {cell})


@pytest.mark.parametrize(("first", "value", "count"), [("set()", "{cell}", 4), ("0", "cell", 1)])
def test_planes_are_not_turned_if_they_hold_a_cells_number(first, value, count, tmp_path):
    text = f"last = {first}\ndef play(self, cell):\n    self.place(cell)\n    self.last = {value}"
    game = lb.Game(lb.load_game(write_game(tmp_path, text, "rules.rhombus(3)")))
    assert (len(game.symmetries), len(ruleset_of(game).symmetry.alike("b1"))) == (count, 4)
