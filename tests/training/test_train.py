import json
import shutil
import signal
import time

import numpy as np
import pytest

import linkboard as lb
from linkboard.engine.players import bot_for
from linkboard.game.game import ruleset_of
from linkboard.learning.training.folder import Progress, TrainingFolder
from linkboard.learning.training.gate import judge_match
from linkboard.learning.training.model import Learner, random_tables
from linkboard.learning.training.replay import Replay
from linkboard.learning.training.run import Training
from linkboard.learning.training.selfplay import Job, play_games
from linkboard.learning.weights import Weights, read_weights
from tests.designing.support import EXAMPLES, one_compile
from tests.support import ROOT, command, here, on, played, posix_only, python, start

FROZEN = ROOT / "tests/frozen"
Y = f"{EXAMPLES / 'y.py'}:size=4"


def progress_in(folder):
    return json.loads((folder / "progress.json").read_text())


@one_compile
@posix_only
def test_a_designer_s_game_is_learnt_and_a_killed_run_goes_on(tmp_path):
    line = "train", Y, "--out", tmp_path, "--games", 2, "--workers", 1, "--json", "--minutes"
    with start("linkboard", *line, 1) as run:
        while not (tmp_path / "progress.json").exists():
            assert run.poll() is None
            time.sleep(0.05)
        run.send_signal(signal.SIGKILL)
    before, first_round = progress_in(tmp_path), (tmp_path / "rounds/000001.npz").read_bytes()
    done = command(*line, (before["seconds"] + 1) / 60)
    told = json.loads(done.stdout)
    assert (told["samples"] > before["samples"], told["rounds"] > before["rounds"]) == (True, True)
    assert (tmp_path / "rounds/000001.npz").read_bytes() == first_round
    assert "Minutes of training" in (tmp_path / "strength.svg").read_text()
    kept = [trial["weights"] for trial in told["matches"] if trial["kept"]]
    assert read_weights(tmp_path).name == ["untrained", *kept][-1]


@one_compile
def test_a_little_self_play_teaches_a_designer_s_game(tmp_path):
    """On a side of 4, Y is won from the middle and lost from a corner."""
    start = lb.Game(f"{lb.load_game(EXAMPLES / 'y.py')}:size=4,swap=off")
    ruleset, replay, chance = ruleset_of(start), Replay(64), np.random.default_rng(0)
    replay.add([play_games(Job(start.spec, None, 16, 500, 0))], 1000)
    learner = Learner(random_tables(ruleset.evaluation.features, 2, 0))
    for _ in range(120):
        learner.step(replay.draw(chance), 1)
    Weights(ruleset.evaluation.weights_name, learner.tables).save(tmp_path / "weights.npz")
    values = {}
    for cell in ("b2", "a1"):
        found = lb.analyze(played(start.spec, cell), nodes=1, weights=tmp_path)
        values[cell] = (found.value < 0.5, found.proven)
    assert values == {"b2": (True, False), "a1": (False, False)}


@one_compile
def test_a_level_of_a_designer_s_game_has_fewer_nodes_with_a_network():
    game = played(f"{lb.load_game(FROZEN / 'designed-1/y.py')}:swap=off", "d4")
    bots = [bot_for(f"level=4{weights}", 0) for weights in ("", f",weights={FROZEN / 'train-1'}")]
    for bot in bots:
        bot.choose(game)
    assert [bot.latest.nodes for bot in bots] == [750, 75]


@one_compile
def test_the_frozen_folder_of_format_1_plays_and_goes_on(tmp_path):
    shutil.copytree(FROZEN / "train-1", tmp_path, dirs_exist_ok=True)
    file, before = FROZEN / "designed-1/y.py", progress_in(tmp_path)
    game = played(f"{lb.load_game(file)}:swap=off", "d4")
    found = lb.analyze(game, nodes=1, weights=tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_text())
    assert (found.best, found.value) == (
        expected["best"],
        pytest.approx(expected["value"], abs=1e-4),
    )
    # Compiled here, or else each of the workers would compile it.
    play_games(Job(game.spec, read_weights(tmp_path), 2, 1, 0))
    minutes = (before["seconds"] + 0.5) / 60
    line = "train", file, "--games", 2, "--workers", 2, "--out", tmp_path
    assert command(*line, "--minutes", minutes).returncode == 0
    assert progress_in(tmp_path)["matches"][: len(before["matches"])] == before["matches"]
    assert progress_in(tmp_path)["samples"] > before["samples"]


@pytest.mark.parametrize(
    "spec", [on("strands:size=4"), on("torus:size=3,rules=chicken"), on("andantino")]
)
def test_self_play_is_legal_and_repeatable_and_its_targets_are_chances(spec):
    start = lb.Game(spec)
    ruleset = ruleset_of(start)
    untrained = random_tables(ruleset.evaluation.features, ruleset.evaluation.layers, 0)
    job = Job(
        start.spec,
        ruleset.evaluation.weights or Weights(ruleset.evaluation.weights_name, untrained),
        16,
        60,
        1,
    )
    games, again = play_games(job), play_games(job)
    assert games.samples.tobytes() == again.samples.tobytes()
    for sample in games.samples:
        line = [*games.steps[sample["start"] :][: sample["ply"]], sample["detour"]]
        game = played(spec, ruleset.notation.names_of(code for code in line if code != -64))
        listed = ruleset.notation.names_of(sample["steps"][sample["shares"] > 0])
        assert set(listed) <= set(game.legal_moves()) - {"end", "take"}
        assert (0 <= sample["score"] <= 1, sample["shares"].sum() < 1.01) == (True, True)
    assert len(games.samples) >= 60


@pytest.mark.xdist_group("strands")
def test_most_games_of_self_play_fork_from_the_one_before():
    games = play_games(
        Job("strands", ruleset_of(lb.Game("strands")).evaluation.weights, 16, 300, 0)
    )
    starts, firsts = np.unique(games.samples["start"], return_index=True)
    forks = [
        ply > 8 and (games.steps[start:][: ply - 1] == games.steps[before:][: ply - 1]).all()
        for before, start, ply in zip(
            starts, starts[1:], games.samples["ply"][firsts[1:]], strict=False
        )
    ]
    assert np.mean(forks) > 0.5


@pytest.mark.parametrize("stored", ['{"seconds": NaN}', '{"matches": [{"games": 2}]}', "{"])
def test_damaged_progress_is_refused(stored, tmp_path):
    with TrainingFolder(tmp_path, {"kind": "train"}) as folder:
        (tmp_path / "progress.json").write_text(stored)
        with pytest.raises(lb.LinkboardError, match="is damaged"):
            folder.begin(Weights("hex", {}))


def test_what_a_spec_leaves_out_varies_in_training_and_what_it_gives_does_not():
    def boards(game):
        return {Training(game, 32, 0).board(seed) for seed in range(30)}

    assert boards("hex:size=5") == {"hex:size=5,swap=on"}
    assert boards("tangle:seed=1") == {lb.Game("tangle:seed=1").spec}
    assert (len(boards("hex")) > 1, len(boards("tangle")), len(boards("strands")) > 5) == (
        True,
        30,
        True,
    )


def test_weights_are_kept_only_if_they_win_and_their_elo_adds_up():
    progress, weights = Progress(), read_weights(FROZEN / "train-1")
    for scores in ([1, 0.5], [0.5, 0.5], [0, 0.5], [1, 1]):
        pairs = [[score, score] for score in scores] + [[1, None]]
        progress.matches.append(judge_match(progress, weights, pairs))
    told = [(trial.kept, round(trial.elo["value"])) for trial in progress.matches]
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
    assert (done.returncode, cause in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.xdist_group("hex")
def test_playing_needs_no_pytorch_and_training_says_how_to_get_it():
    code = """
import sys
sys.modules["torch"], sys.argv = None, ["linkboard", "train", "hex"]
import linkboard as lb, linkboard.cli.main
print(lb.analyze(lb.Game("hex:swap=off"), nodes=5).nodes)
linkboard.cli.main.main()
"""
    done = python("-c", code)
    assert (done.stdout, 'pip install "linkboard[train]"' in done.stderr) == ("5\n", True)


@pytest.mark.parametrize(
    "form", ["nodes=5,weights={}", " Nodes = 5 , Weights = {} ", "weights={},nodes=5"]
)
def test_a_player_s_weights_may_lie_in_any_folder(form, tmp_path):
    folder = shutil.copytree(FROZEN / "train-1", tmp_path / "My Run, a=1.py")
    bot = bot_for(form.format(folder), 0)
    assert (bot.effort.nodes, bot.weights.name) == (5, read_weights(folder).name)


@pytest.mark.parametrize(
    ("player", "cause"),
    [
        ("nodes=5,weights=nowhere", "nowhere has no weights"),
        ("random,weights=x", "random uses no weights"),
        ("uct:nodes=5,weights=x", "uses no weights"),
        ("weights=x", "as in seconds=0.1,weights=DIR"),
    ],
)
def test_a_bad_player_is_refused(player, cause):
    with pytest.raises(lb.LinkboardError, match=cause):
        bot_for(player, 0)


@one_compile
def test_a_match_whose_games_never_end_has_no_score(tmp_path):
    line = "train", ROOT / "tests/plugins/endless.py", "--games=2", "--workers=1", "--out", tmp_path
    told = here(*line, "--minutes", 0.0001).stdout
    assert "2 of the 2 games were cut short" in told
    assert ("%" in told, "--minutes" in told) == (False, False)


@pytest.mark.parametrize("lose", [lambda path: path.write_bytes(b""), lambda path: path.unlink()])
def test_a_run_goes_on_when_either_file_of_weights_is_lost(lose, tmp_path):
    run, first = shutil.copytree(FROZEN / "train-1", tmp_path / "run"), Weights("hex", {})
    folder, trained = TrainingFolder(run, {}), read_weights(run).name
    lose(run / "latest.npz")
    assert (len(folder.begin(first).matches), folder.latest().name) == (2, trained)
    shutil.copy(run / "weights.npz", run / "latest.npz")
    (run / "weights.npz").write_bytes(b"")
    with pytest.raises(lb.LinkboardError, match="Or delete it"):
        folder.best()
    (run / "weights.npz").unlink()
    assert folder.begin(first).matches == []
    assert (folder.best().name, folder.latest().name) == ("untrained", trained)
