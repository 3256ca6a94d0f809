import random
import textwrap

import linkboard as lb
from linkboard.compiler.designed_state import REMEMBERED
from linkboard.game.game import game_with, ruleset_of, states_of
from tests.support import ROOT

EXAMPLES = ROOT / "examples" / "games"


def write_game(folder, body, board="rules.rhombus(4)", top="", base="Rules"):
    """A file whose class has these lines, of which the first is line 6."""
    path = folder / "trial.py"
    lines = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    path.write_text(
        f"from linkboard import rules\n{top}\nclass Trial(rules.{base}):\n"
        f"    def board(self):\n        return {board}\n{lines}\n",
        encoding="utf-8",
    )
    return path


def remembered(game):
    """The raw values of what the rules remember."""
    state = states_of(game)[0]
    return state.slots[REMEMBERED : state.slots_used].tolist()


def twin_of(game):
    """A new game of the same rules, uncompiled if these are compiled."""
    return game_with(ruleset_of(game).twin())


def play_both_ways(name, games=3):
    """Each position of some random games, compiled and uncompiled."""
    for seed in range(games):
        chance = random.Random(seed)
        game = lb.Game(name)
        twin = twin_of(game)
        while game.outcome is None:
            step = chance.choice(game.legal_moves())
            game.play(step)
            twin.play(step)
            yield game, twin
