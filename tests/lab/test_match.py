"""Matches: their games, their folders, and players that fail."""

import json
import shlex
import sys
from dataclasses import replace

import pytest

import linkboard as lb
from linkboard.cli.long_runs import default_folder
from linkboard.lab.arena import Played
from linkboard.lab.match import Crosstable, Match
from linkboard.lab.study.design import Design
from linkboard.learning.weights import read_weights
from linkboard.runs.journal import RunFolder
from tests.lab.times import journal_without_times, without_times
from tests.support import ROOT, command, every_game, here, posix_only, start, wait_for_games

QUICK = ("match", "hex:size=5", "level=3", "random")
TWO_GAMES = ("--games", 2, "--workers", 1)


def summary(*arguments):
    """Run `match GAME PLAYER PLAYER ...`, and return what it prints as JSON.

    An outside player's process is kept for its next game. So a match with one is run in a new
    process, whose end also ends the player.
    """
    is_outside = any(":" in str(player) and "uct" not in player for player in arguments[2:4])
    run = command if is_outside else here
    done = run(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.slow
def test_pairs_share_an_opening_and_any_number_of_workers_gives_the_same_games(tmp_path):
    one, two = (
        summary(*QUICK, "--games", 12, "--workers", n, "--out", tmp_path / str(n)) for n in (1, 2)
    )
    assert without_times(one) == without_times(two)
    assert one["games"] == 12
    assert one["players"][0]["wins"] > 9
    assert (tmp_path / "1/games.lbr").read_text() == (tmp_path / "2/games.lbr").read_text()
    records = lb.read_records(tmp_path / "1/games.lbr")
    openings = [tuple(record.game.steps[:2]) for record in records]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) > 3
    assert [record.tags["Player1"] for record in records] == ["level=3", "random"] * 6
    winners = [record.tags[f"Player{record.result.player + 1}"] for record in records]
    assert winners.count("level=3") == one["players"][0]["wins"]


@pytest.mark.slow
def test_a_round_robin_and_a_sequential_stop():
    table = summary(*QUICK, "uct:nodes=30", "--games", 4, "--workers", 1)
    assert table["games"] == 12
    assert len(table["pairings"]) == 3
    assert table["players"][2]["games"] == 8
    table = summary(*QUICK, "--games", 1000, "--sprt", "0,100", "--workers", 1)
    assert table["sprt"]["accepted"] == "upper"
    assert table["games"] < 80


def hex_match(*players):
    return Match(lb.Game("hex"), players, seed=0, opening_turns=0, answer_seconds=1)


def test_a_game_cut_short_is_not_a_draw():
    table = Crosstable(hex_match("a", "b"))
    results = [(None, "limit"), (1, "line"), (None, "draw"), (0, "line")]
    table.count(Played("ab", [], None, player, reason) for player, reason in results)
    first = table.summary()["players"][0]
    assert [first[kind] for kind in ("wins", "draws", "losses", "unfinished")] == [1, 1, 1, 1]
    assert first["score"]["value"] == 0.25


@pytest.mark.slow
@posix_only
def test_a_killed_match_goes_on_with_no_game_lost_or_counted_twice(tmp_path):
    arguments = (*QUICK, "--games", "100", "--workers", "2", "--out")
    journal = tmp_path / "killed/games.jsonl"
    with start("linkboard", *arguments, journal.parent) as run:
        wait_for_games(run, journal.parent, 10)
        run.kill()
    kept = journal.read_bytes()
    assert kept.count(b"\n") < 100
    journal.write_bytes(kept + b'{"players": ["torn')
    resumed, whole = (summary(*arguments, out) for out in (journal.parent, tmp_path / "whole"))
    assert without_times(resumed) == without_times(whole)
    assert journal_without_times(journal) == journal_without_times(tmp_path / "whole/games.jsonl")
    assert journal.read_bytes().startswith(kept[: kept.rfind(b"\n") + 1])
    refused = here(*arguments, journal.parent, "--seed", 1)
    assert refused.returncode == 2
    assert "it began with seed=0" in refused.stderr


def test_the_frozen_folder_of_format_1_is_resumed(tmp_path):
    for path in (ROOT / "tests/frozen/match-1").iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes())
    assert summary(*QUICK, "--games", 4, "--workers", 1, "--out", tmp_path)["games"] == 4
    frozen = (ROOT / "tests/frozen/match-1/games.jsonl").read_text()
    assert (tmp_path / "games.jsonl").read_text().startswith(frozen)
    told = json.loads((tmp_path / "summary.json").read_text())
    old, new = told["engines"]
    assert old == "engine 1"
    assert new.startswith("engine 4, weights ")
    assert told["engines"] == {old: 2, new: 2}
    assert told["warning"].startswith("More than one engine played")


def test_a_folder_is_refused_once_a_players_weights_have_changed(tmp_path):
    weights = read_weights(ROOT / "src/linkboard/catalog/hex")
    player = f"nodes=2,weights={tmp_path}"
    runs = [
        ("match", "hex:size=3", player, "random", "--games=2", "--out", tmp_path / "match"),
        ("study", "hex:size=3", "--player", player, "--games=2", "--out", tmp_path / "study"),
    ]
    weights.save(tmp_path / "weights.npz")
    assert here(*runs[0], "--workers=1").returncode == 0
    study = Design([lb.Game("hex:size=3")], games=2, seed=0, player=player, top_level=4)
    with RunFolder(tmp_path / "study", study.settings(), "games.*"):
        usual_folder = default_folder("hex", study.settings())
    replace(weights, tables={}).save(tmp_path / "weights.npz")
    for run in runs:
        refused = here(*run, "--workers=1")
        assert refused.returncode == 2
        assert f"of {player} have changed" in refused.stderr
    assert default_folder("hex", study.settings()) != usual_folder


def test_a_bots_file_counts_among_the_settings_but_not_its_comments(tmp_path):
    def settings(text):
        (tmp_path / "bot.py").write_text(text)
        return hex_match(f"{tmp_path}/bot.py:Bot", "random").settings()

    assert settings("depth = 1") == settings("depth = 1  # Quick.") != settings("depth = 2")


def test_the_games_of_another_run_are_not_counted(tmp_path):
    line = "match", "hex:size=3", "random", "level=1", "--games=2", "--workers=1", "--out", tmp_path
    assert here(*line).returncode == 0
    (tmp_path / "games.jsonl").write_bytes((ROOT / "tests/frozen/match-1/games.jsonl").read_bytes())
    assert "line 1 of" in here(*line).stderr


BOTS = """
import os, time
class Hangs:
    def choose(self, game): time.sleep(1000)
class Raises:
    def choose(self, game): return 1 / 0
class Dies:
    def choose(self, game): os._exit(1)
class Cheats:
    def choose(self, game): return game.steps[0]
class Mumbles:
    def choose(self, game): return 7
class Meddles:
    def choose(self, game):
        print("thinking aloud")
        step = game.legal_moves()[0]
        game.undo()
        return step
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Hangs", "did not answer in time"),
        ("Raises", "ZeroDivisionError at line 6 of my bots.py"),
        ("Dies", "process ended"),
        ("Cheats", "is already"),
        ("Mumbles", "as text"),
        ("Meddles", None),
    ],
)
def test_a_bot_that_fails_forfeits_and_the_match_goes_on(name, cause, tmp_path):
    (tmp_path / "my bots.py").write_text(BOTS)
    bot = f"{tmp_path / 'my bots.py'}:{name}"
    seconds = 0.3 if name == "Hangs" else 60
    table = summary("match", "hex:size=4", bot, "random", *TWO_GAMES, "--answer-seconds", seconds)
    assert table["games"] == 2
    assert table["players"][0]["forfeits"] == (2 if cause else 0)
    assert all(cause in fault for fault in table["faults"])


def gtp_player(*words):
    return "gtp:" + shlex.join([sys.executable, *words])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("while input()[0] != 'g': print('=\\n', flush=True)", "process ended"),
        ("while 1: print('= z99\\n', flush=True) if input() else 0", "not a cell"),
        ("while 1: print('=?'[input()[0] == 'g'], 'no\\n', flush=True)", "it refused"),
        ("while 1: input()[0] == 'g' or print('=\\n', flush=True)", "did not answer in time"),
    ],
)
def test_a_gtp_program_that_fails_forfeits(code, cause):
    players = gtp_player("-c", code), "random"
    table = summary("match", "hex:size=4", *players, *TWO_GAMES, "--answer-seconds", 1)
    assert [cause in fault for fault in table["faults"]] == [True, True]


@pytest.mark.slow
@every_game
def test_our_gtp_engine_plays_a_match_through_our_client(name):
    spec = {"tangle": "tangle:seed=1", "torus": "torus:rules=chicken"}.get(name, f"{name}:swap=on")
    engine = gtp_player("-m", "linkboard", "gtp", spec, "--player", "nodes=10")
    table = summary(
        "match", spec, engine, "level=2", *TWO_GAMES, "--opening", 1, "--answer-seconds", 300
    )
    assert table["games"] == 2
    assert table["faults"] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["random"], "2 to 64 players"),
        (["random", "clever"], "not a player"),
        (["random", "gone.py:Bot"], "no file gone.py"),
        (["random", f"{ROOT / 'examples/my_bot.py'}:Nobody"], "no class Nobody"),
        (["random", "gtp:no-such-program"], "cannot run"),
        (["random", gtp_player("-c", "exit('no model')")], "saying: no model"),
        (["random", "gtp:dialect=french x"], "not a dialect"),
        (["random", "random", "--games", 5], "even"),
        (["random", "random", "--sprt", "5"], "two Elo differences"),
    ],
)
def test_a_bad_match_is_refused_before_any_game(arguments, cause):
    done = here("match", "hex:size=4", *arguments)
    assert done.returncode == 2
    assert done.stdout == ""
    assert cause in done.stderr
