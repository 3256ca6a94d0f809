"""Random programs give the same results compiled as in plain Python, and fail on the same line."""

import random
import re

import pytest

import linkboard as lb
from tests.designing.programs import random_program
from tests.designing.support import remembered, twin_of, write_game
from tests.support import EFFORT

PROGRAMS = 12 * EFFORT
STEPS = 30
# A set of this board's 81 cells takes two machine words.
BOARD = "rules.rhombus(9)"
RULES = """
    last = 0
    def play(self, step):
        self.place(step)
        cells = {at % 12 * 7 for at in self.stones(self.mover) if at % 3 == step % 3}
        self.last = main(step - 40, cells, [step % 5 - 2] * (step % 4))
"""


def result_of(game, step):
    """What the program gives for a step, or the line on which it fails; and a message to show."""
    try:
        game.play(step)
    except lb.BadRules as mistake:
        return re.match(r"trial.py, line \d+", str(mistake))[0], str(mistake)
    return remembered(game), "no mistake"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_a_generated_program_means_the_same_compiled(seed, tmp_path):
    path = write_game(tmp_path, RULES, BOARD, top=random_program(seed))
    # Pytest shows this if the test fails.
    print(f"The program of seed {seed}:")
    for number, line in enumerate(path.read_text().splitlines(), 1):
        print(f"{number:3} {line}")

    compiled = lb.Game(lb.load_game(path))
    plain = twin_of(compiled)
    for step in random.Random(seed).sample(compiled.legal_moves(), STEPS):
        result, message = result_of(compiled, step)
        expected, plain_message = result_of(plain, step)
        assert result == expected, f"at {step}\ncompiled: {message}\nplain: {plain_message}"
