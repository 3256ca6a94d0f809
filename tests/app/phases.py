"""Every game in each phase that has words or buttons of its own, as a spec and its steps."""

import random

from tests.support import played, varied_step

# Green's chain would stand a challenge after the first of these, and not after the second.
SOUND = "e13 a1 j14 z26 q14 a26 v13 z1"
UNSOUND = "e13 a1"

_SPECIAL = [
    ("swap", "mirador", "e13"),
    ("challenge", "mirador", f"{UNSOUND} declare m13"),
    ("refuted", "mirador", f"{UNSOUND} declare m13 e20 end"),
    ("sound", "mirador", f"{SOUND} declare end"),
    ("open turn", "strands", "f5 a1 a6"),
    ("contract", "torus:rules=chicken", "a1"),
]


def phases(name):
    """A label, a spec and steps for each phase of one game."""
    game = played("tangle:seed=1" if name == "tangle" else name, [])
    rng = random.Random(name)
    while game.outcome is None:
        game.play(varied_step(game, rng))
    yield "start", game.spec, ""
    yield "middle", game.spec, " ".join(game.steps[: len(game.steps) // 2])
    yield "end", game.spec, " ".join(game.steps)
    yield from (phase for phase in _SPECIAL if phase[1].startswith(name))
