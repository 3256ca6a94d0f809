"""Whole runs of training, which need PyTorch."""

import json
import shutil
import signal
import time

import numpy as np
import pytest

import linkboard as lb
from linkboard.game.game import ruleset_of
from linkboard.learning.features import rows_of_blocks
from linkboard.learning.training.model import Learner, random_tables
from linkboard.learning.training.replay import Replay
from linkboard.learning.training.run import Training
from linkboard.learning.training.selfplay import Job, play_games
from linkboard.learning.weights import Weights, read_weights
from tests.designing.support import EXAMPLES
from tests.support import ROOT, command, here, played, posix_only, start
from tests.training.support import FROZEN, FROZEN_Y, assert_plays_as_expected, progress_in

pytestmark = pytest.mark.extras


@posix_only
def test_a_designer_s_game_is_learnt_and_a_killed_run_goes_on(tmp_path):
    game = f"{EXAMPLES / 'y.py'}:size=4"
    line = "train", game, "--out", tmp_path, "--games", 2, "--workers", 1, "--json"
    with start("linkboard", *line, "--minutes", 1) as run:
        while not (tmp_path / "progress.json").exists():
            assert run.poll() is None
            time.sleep(0.05)
        run.send_signal(signal.SIGKILL)
    before = progress_in(tmp_path)
    first_round = (tmp_path / "rounds/000001.npz").read_bytes()

    told = json.loads(command(*line, "--minutes", (before["seconds"] + 1) / 60).stdout)
    assert told["samples"] > before["samples"]
    assert told["rounds"] > before["rounds"]
    assert (tmp_path / "rounds/000001.npz").read_bytes() == first_round
    assert "Minutes of training" in (tmp_path / "strength.svg").read_text()
    kept = [trial["weights"] for trial in told["matches"] if trial["kept"]]
    assert read_weights(tmp_path).name == (kept[-1] if kept else "untrained")


def test_a_little_self_play_teaches_a_designer_s_game(tmp_path):
    """On a side of 4, Y is won from the middle and lost from a corner."""
    empty = lb.Game(f"{lb.load_game(EXAMPLES / 'y.py')}:size=4,swap=off")
    evaluation = ruleset_of(empty).evaluation
    job = Job(empty.spec, weights=None, simulations=16, samples=500, seed=0)
    replay = Replay(batch_size=64)
    replay.add([play_games(job)], most=1000)
    learner = Learner(random_tables(evaluation.features, layers=2, seed=0))
    chance = np.random.default_rng(0)
    for _ in range(120):
        learner.step(replay.draw(chance), pace=1)
    weights = Weights(evaluation.weights_name, learner.tables, evaluation.features.blocks)
    weights.save(tmp_path / "weights.npz")

    after_middle = lb.analyze(played(empty.spec, "b2"), nodes=1, weights=tmp_path)
    after_corner = lb.analyze(played(empty.spec, "a1"), nodes=1, weights=tmp_path)
    assert after_middle.value < 0.5 <= after_corner.value
    assert not after_middle.proven
    assert not after_corner.proven


def test_the_frozen_folder_of_format_1_plays_and_goes_on(tmp_path):
    shutil.copytree(FROZEN / "train-1", tmp_path, dirs_exist_ok=True)
    before = progress_in(tmp_path)
    assert_plays_as_expected(tmp_path)
    # Self-play is compiled here, or else each of the workers would compile it.
    spec = lb.Game(lb.load_game(FROZEN_Y)).spec
    weights = ruleset_of(lb.Game(spec)).evaluation.check_weights(read_weights(tmp_path))
    play_games(Job(spec, weights, simulations=2, samples=1, seed=0))

    line = "train", FROZEN_Y, "--games", 2, "--workers", 2, "--out", tmp_path
    assert command(*line, "--minutes", (before["seconds"] + 0.5) / 60).returncode == 0
    after = progress_in(tmp_path)
    assert after["matches"][: len(before["matches"])] == before["matches"]
    assert after["samples"] > before["samples"]


def test_a_folder_goes_on_and_learns_the_blocks_that_its_weights_lacked(tmp_path):
    shutil.copytree(FROZEN / "train-1", tmp_path, dirs_exist_ok=True)
    for name in ("weights.npz", "latest.npz"):
        shutil.copy(FROZEN / "weights-2/weights.npz", tmp_path / name)
    assert "pattern" not in read_weights(tmp_path).blocks
    minutes = (progress_in(tmp_path)["seconds"] + 0.1) / 60

    line = "train", FROZEN_Y, "--games=2", "--workers=1", "--out", tmp_path
    assert here(*line, "--minutes", minutes).returncode == 0
    latest = read_weights(tmp_path / "latest.npz")
    assert latest.tables["features"][rows_of_blocks(latest.blocks)["pattern"]].any()


def test_a_match_whose_games_never_end_has_no_score(tmp_path):
    line = "train", ROOT / "tests/plugins/endless.py", "--games=2", "--workers=1", "--out", tmp_path
    told = here(*line, "--minutes", 0.0001).stdout
    assert "2 of the 2 games were cut short" in told
    assert "%" not in told
    assert "--minutes" not in told


def test_what_a_spec_leaves_out_varies_in_training_and_what_it_gives_does_not():
    def boards(game):
        training = Training(game, simulations=32, seed=0)
        return {training.board(seed) for seed in range(30)}

    assert boards("hex:size=5") == {"hex:size=5,swap=on"}
    assert boards("tangle:seed=1") == {lb.Game("tangle:seed=1").spec}
    assert len(boards("hex")) > 1
    assert len(boards("tangle")) == 30
    assert len(boards("strands")) > 5
