import json

import numpy as np
import pytest

import linkboard as lb
from linkboard.game.game import ruleset_of
from linkboard.learning.training.replay import Replay
from linkboard.learning.training.selfplay import SAMPLE, Games
from linkboard.native.rule_hooks import NO_STEP
from tests.support import ROOT, played

FROZEN = ROOT / "tests/frozen"
FROZEN_Y = FROZEN / "designed-1/y.py"
"""The game that the frozen weights were learnt for."""


def progress_in(folder):
    return json.loads((folder / "progress.json").read_text())


def assert_plays_as_expected(folder):
    """The weights in a frozen folder judge the position in its `expected.json` as they once did."""
    expected = json.loads((folder / "expected.json").read_text())
    game = played(f"{lb.load_game(FROZEN_Y)}:swap=off", expected["steps"])
    found = lb.analyze(game, nodes=1, weights=folder)
    assert found.best == expected["best"]
    assert found.value == pytest.approx(expected["value"], abs=1e-4)


def replay_of(game, ply, policy=None):
    """A replay of only the position after some of a game's steps. Its score is 0.7."""
    ruleset = ruleset_of(game)
    samples = np.zeros(1, SAMPLE)
    samples["ply"] = ply
    samples["detour"] = NO_STEP
    samples["score"] = 0.7
    if game.outcome and ruleset.evaluation.learns_endings:
        samples["length"] = len(game.steps)
    for index, (step, share) in enumerate((policy or {}).items()):
        samples["steps"][0, index] = ruleset.notation.code_of(step)
        samples["shares"][0, index] = share
    steps = np.array([ruleset.notation.code_of(step) for step in game.steps], np.int32)
    replay = Replay(batch_size=2)
    replay.add([Games(game.spec, steps, samples)], most=1)
    return replay


def batch_of(game, ply, policy=None):
    """A batch with that position twice over."""
    return replay_of(game, ply, policy).draw(np.random.default_rng(0))
