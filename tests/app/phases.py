"""Every game in each phase that has words or buttons of its own, as a spec and its steps."""

import random

from tests.support import NAMES, played, varied_step

# Green's chain would stand a challenge after the first of these, and not after the second.
SOUND = "e13 a1 j14 z26 q14 a26 v13 z1"
UNSOUND = "e13 a1"

_SPECIAL = {
    "mirador swap": ("mirador", "e13"),
    "mirador challenge": ("mirador", f"{UNSOUND} declare m13"),
    "mirador refuted": ("mirador", f"{UNSOUND} declare m13 e20 end"),
    "mirador sound": ("mirador", f"{SOUND} declare end"),
    "strands open turn": ("strands", "f5 a1 a6"),
    "torus contract": ("torus:rules=chicken", "a1"),
}


def phases():
    """A name, a spec and steps for each phase."""
    for name in NAMES:
        game = played("tangle:seed=1" if name == "tangle" else name, [])
        rng = random.Random(name)
        while game.outcome is None:
            game.play(varied_step(game, rng))
        yield f"{name} start", game.spec, ""
        yield f"{name} middle", game.spec, " ".join(game.steps[: min(14, len(game.steps) // 2)])
        yield f"{name} end", game.spec, " ".join(game.steps)
    for label, (spec, steps) in _SPECIAL.items():
        yield label, spec, steps
