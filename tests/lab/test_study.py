"""A study's games and figures, on one process, on several, and on a cluster."""

import contextlib
import csv
import json
import re
import subprocess

import pytest

import linkboard as lb
from linkboard.lab.arena import Played
from linkboard.lab.exports import exports_in
from linkboard.lab.statistics import Estimate
from linkboard.lab.study.design import first_moves
from linkboard.lab.study.verdict import leaning
from linkboard.lab.tally import Tally, lead_changes, settled_at
from tests.support import ROOT, command, every_game, here, on, posix_only, start, wait_for_games

SELF_PLAY = ("study", "hex:size=5", "--player", "nodes=60", "--seed", "3")


def summary(*arguments):
    done = here(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.slow
def test_the_summary_the_records_and_the_table_tell_one_story(tmp_path):
    told = summary(*SELF_PLAY, "--games", 31, "--workers", 1, "--out", tmp_path)
    assert told == json.loads((tmp_path / "summary.json").read_text())
    outcomes = [record.game.outcome for record in lb.read_records(tmp_path / "games.lbr")]
    rows = list(csv.DictReader((tmp_path / "games.csv").read_text().splitlines()))
    assert told["games"] == 31
    assert told["draws"] == 0
    assert told["unfinished"] == 0
    assert len(rows) == 31
    colors = [outcome.winner for outcome in outcomes]
    players = [outcome.player for outcome in outcomes]
    assert told["wins"] == {"black": colors.count("black"), "white": colors.count("white")}
    assert told["player_wins"] == [players.count(0), players.count(1)]
    assert [row["winner"] for row in rows] == colors
    assert [int(row["player"]) for row in rows] == players
    assert told["distinct_games"] == len({row["steps"] for row in rows})
    # Some games had a swap, so colours and players have really been told apart.
    assert any(o.player != ("black", "white").index(o.winner) for o in outcomes)


@pytest.mark.slow
def test_a_whole_study_of_two_specs_with_known_answers(tmp_path):
    specs = "hex:size=3,swap=off", "hex:size=3"
    told = summary("study", *specs, "--games", 10, "--workers", 1, "--out", tmp_path)
    plain, pie = told["subjects"]
    assert plain["proven"] == 1
    assert pie["proven"] == 0
    assert [(t["player"], t["swap"]) for t in pie["self_play"][:3]] == [
        ("random", "on"),
        ("random", "off"),
        ("level=2", "on"),
    ]
    winning = {cell for move in pie["first_moves"] if move["proven"] for cell in move["cells"]}
    assert winning == {"c1", "a2", "b2", "c2", "a3"}
    assert [move["again"]["sample"] for move in pie["first_moves"]] == [10] * 5
    assert [rung["score"]["sample"] for rung in pie["doublings"]] == [5] * 4
    assert told["games_in_all"] == len((tmp_path / "games.jsonl").read_text().splitlines())
    page = (tmp_path / "report.html").read_text("utf-8")
    verdict_at = page.index("Proven: with perfect play the first player wins")
    assert verdict_at < page.index("Side by side</")
    assert set(re.findall(r'(?:src|href)="(.{5})', page)) == {"data:"}


@pytest.mark.slow
@every_game
def test_every_game_has_a_report_and_the_engine_varies_its_play(name, tmp_path):
    told = summary(
        "study", name, "--player", "nodes=40", "--games", 4, "--workers", 1, "--out", tmp_path
    )
    assert told["distinct_games"] == 4
    assert "First moves" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.slow
@posix_only
def test_a_killed_study_goes_on_to_the_same_files_with_any_number_of_workers(tmp_path):
    arguments = ("study", "hex:size=4", "--games", 12, "--top-level", 3, "--out")
    killed = tmp_path / "killed"
    whole = tmp_path / "whole"
    with start("linkboard", *arguments, killed, "--workers", 2) as run:
        wait_for_games(run, killed, 40)
        run.kill()
    assert not (killed / "report.html").exists()
    assert summary(*arguments, killed, "--workers", 2) == summary(*arguments, whole, "--workers", 1)
    assert {path.name: path.read_bytes() for path in killed.iterdir()} == {
        path.name: path.read_bytes() for path in whole.iterdir()
    }
    refused = here(*arguments, killed, "--player", "random")
    assert refused.returncode == 2
    assert "other settings" in refused.stderr


@contextlib.contextmanager
def dask(part, *arguments):
    """The process of a Dask `scheduler` or `worker` on this computer."""
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    with start(f"distributed.cli.dask_{part}", *arguments, *local) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.extras
@posix_only
def test_a_dask_cluster_outlasts_a_worker_but_not_its_scheduler(tmp_path):
    import distributed

    found = tmp_path / "scheduler.json"
    arguments = (*SELF_PLAY, "--games", 100, "--out")
    worker = ("worker", "--scheduler-file", found, "--nthreads", 1, "--no-nanny")
    with (
        dask("scheduler", "--port", 0, "--scheduler-file", found) as scheduler,
        dask(*worker) as doomed,
        dask(*worker),
        distributed.Client(scheduler_file=found, timeout=120) as client,
    ):
        client.wait_for_workers(2, timeout=120)
        address = client.scheduler.address
        with start("linkboard", *arguments, tmp_path / "far", "--scheduler", address) as run:
            wait_for_games(run, tmp_path / "far", 10)
            doomed.kill()
            run.communicate(timeout=300)
        assert run.returncode == 0
        assert len(client.nthreads()) == 1
        endless = (*SELF_PLAY, "--games", 10**6, "--out", tmp_path / "cut", "--scheduler", address)
        with start("linkboard", *endless, stderr=subprocess.PIPE) as run:
            wait_for_games(run, tmp_path / "cut", 1)
            client.close()
            scheduler.kill()
            try:
                (line,) = run.communicate(timeout=60)[1].splitlines()
            finally:
                run.kill()
        assert run.returncode == 2
        assert "has gone" in line
    summary(*arguments, tmp_path / "near", "--workers", 1)
    assert (tmp_path / "far/games.csv").read_text() == (tmp_path / "near/games.csv").read_text()


@pytest.mark.slow
def test_the_frozen_folder_of_format_1_is_read_and_not_played_again(tmp_path):
    for path in (ROOT / "tests/frozen/study-1").iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes())
    told = summary(*SELF_PLAY, "--games", 3, "--workers", 1, "--out", tmp_path)
    frozen = json.loads((ROOT / "tests/frozen/study-1/summary.json").read_text())
    assert [told[key] for key in ("games", "wins")] == [frozen[key] for key in ("games", "wins")]
    assert told.keys() >= frozen.keys()


@pytest.mark.parametrize(
    ("spec", "kinds"),
    [on("mirador", 91), on("hex", 61), on("span", 4), on("strands", 5), on("torus", 48)],
)
def test_first_moves_are_grouped_by_symmetry(spec, kinds):
    game = lb.Game(spec)
    groups = first_moves(game).values()
    placements = [step for step in game.legal_moves() if "declare" not in step]
    assert len(groups) == kinds
    assert sorted(c for group in groups for c in group) == sorted(placements)


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [
        (0.46, 0.54, "Fair"),
        (0.44, 0.54, "No advantage shown"),
        (0.51, 0.61, "Leans to the first player"),
        (0.30, 0.44, "Favours the second player"),
    ],
)
def test_the_verdict_follows_the_interval(low, high, words):
    assert leaning(Estimate((low + high) / 2, low, high)) == words


def test_lead_changes_and_settling():
    assert lead_changes([0.5, 0.45, 0.55, 0.7, 0.45, 0.65, 0.3, 0.9]) == 2
    assert settled_at([0.5, 0.9, 0.6, None, 0.85, 0.9, None, 1.0], 0) == 3 / 8
    assert settled_at([0.1, 0.0], 1) == 0


def test_a_forced_opening_and_the_second_half_are_not_picks():
    tally = Tally(lb.Game("strands:layout=11/231/11"))
    tally.add(Played("ab", ["b1", "c1", "c2", "a1", "b2", "a2", "b3"], None, None, "limit"))
    assert {n: share.value for n, share in tally.early_numbers.items()} == {1: 1, 2: 0, 3: 0}
    assert tally.totals()["unfinished"] == 1
    assert tally.totals()["draws"] == 0
    assert tally.score.sample == 0


@pytest.mark.slow
def test_a_players_name_stays_text_in_the_table_and_the_report(tmp_path):
    with exports_in(tmp_path) as exports:
        list(exports.passing("", lb.Game("hex"), [Played(["=1+1", "@a"], [], None, None, "draw")]))
    assert ",'=1+1,'@a," in (tmp_path / "games.csv").read_text()
    bot = tmp_path / "$a^$&amp;.py"
    bot.write_bytes((ROOT / "examples/my_bot.py").read_bytes())
    lb.study("hex:size=3", player=f"{bot}:MyBot", games=1, out=tmp_path / "out")
    assert "$a^$&amp;amp;.py" in (tmp_path / "out/report.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["study", "hex", "--games", 0], "--games is a whole number"),
        (["study", "hex", "--player", "clever"], "not a player"),
        (["study", "hex:size=2,swap=off", "--moves", "a1 b1 a2"], "already over"),
        (["study", "hex", "--player", "random", "--scheduler", "junk://"], "no Dask scheduler"),
        (["study", "hex", "--player", "random", "--scheduler", "tls://127.0.0.1:1"], "needs TLS"),
        (["tune", "hex"], "no layouts to tune"),
    ],
)
def test_refusals(arguments, cause, tmp_path):
    done = command(*arguments, "--out", tmp_path)
    assert done.returncode == 2
    assert done.stdout == ""
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_a_players_own_first_moves_share_their_games_by_symmetry():
    (told,) = lb.study("hex:size=2,swap=off", player="random", games=20)["subjects"]
    moves = told["first_moves"]
    assert [move["cells"] for move in moves] == [["a1", "b2"], ["a2", "b1"]]
    assert sum(move["score"]["sample"] for move in moves) == 20
