"""A training run's folder, matches and settings. None of this needs PyTorch."""

import shutil

import pytest

import linkboard as lb
from linkboard.learning.training.folder import Progress, TrainingFolder
from linkboard.learning.training.gate import judge_match
from linkboard.learning.weights import Weights, read_weights
from tests.support import command, python
from tests.training.support import FROZEN, progress_in

UNTRAINED = Weights("hex", {})


def test_frozen_progress_is_read_and_written_whole(tmp_path):
    run = shutil.copytree(FROZEN / "train-1", tmp_path / "run")
    assert TrainingFolder(run, {}).begin(UNTRAINED).as_json() == progress_in(FROZEN / "train-1")


@pytest.mark.parametrize("stored", ['{"seconds": NaN}', '{"matches": [{"games": 2}]}', "{"])
def test_damaged_progress_is_refused(stored, tmp_path):
    with TrainingFolder(tmp_path, {"kind": "train"}) as folder:
        (tmp_path / "progress.json").write_text(stored)
        with pytest.raises(lb.LinkboardError, match="is damaged"):
            folder.begin(UNTRAINED)


@pytest.mark.parametrize("lose", [lambda path: path.write_bytes(b""), lambda path: path.unlink()])
def test_a_run_goes_on_when_either_file_of_weights_is_lost(lose, tmp_path):
    run = shutil.copytree(FROZEN / "train-1", tmp_path / "run")
    folder = TrainingFolder(run, {})
    trained = read_weights(run).name

    lose(run / "latest.npz")
    assert len(folder.begin(UNTRAINED).matches) == 2
    assert folder.latest().name == trained

    shutil.copy(run / "weights.npz", run / "latest.npz")
    (run / "weights.npz").write_bytes(b"")
    with pytest.raises(lb.LinkboardError, match="Or delete it"):
        folder.best()
    (run / "weights.npz").unlink()
    assert folder.begin(UNTRAINED).matches == []
    assert folder.best().name == "untrained"
    assert folder.latest().name == trained


def test_weights_are_kept_only_if_they_win_and_their_elo_adds_up():
    progress = Progress()
    weights = read_weights(FROZEN / "train-1")
    cut_short_pair = [1, None]
    for scores in ([1, 0.5], [0.5, 0.5], [0, 0.5], [1, 1]):
        pairs = [[score, score] for score in scores]
        progress.matches.append(judge_match(progress, weights, [*pairs, cut_short_pair]))
    told = [(trial.kept, round(trial.elo.value)) for trial in progress.matches]
    assert told == [(True, 191), (False, 191), (False, 0), (True, 529)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--minutes", 0], "--minutes is more than 0"),
        (["--games", 3], "--games is even"),
        (["--simulations", 1], "--simulations is a whole number"),
    ],
)
def test_bad_settings_are_refused(arguments, cause, tmp_path):
    done = command("train", "hex", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert cause in done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_playing_needs_no_pytorch_and_training_says_how_to_get_it():
    code = """
import sys
sys.modules["torch"] = None
sys.argv = ["linkboard", "train", "hex"]
import linkboard as lb, linkboard.cli.main
print(lb.analyze(lb.Game("hex:swap=off"), nodes=5, book=False).nodes)
linkboard.cli.main.main()
"""
    done = python("-c", code)
    assert done.stdout == "5\n"
    assert 'pip install "linkboard[train]"' in done.stderr
