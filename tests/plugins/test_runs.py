"""A designer's game in other processes, and in runs that are resumed."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import linkboard as lb
from linkboard.lab.arena import Fixture, play_fixture
from linkboard.runs.workers import worker_pool
from tests.lab.test_study import dask
from tests.lab.times import journal_without_times
from tests.plugins.files import change_rules, copy_of_y, counting_y
from tests.support import command

pytestmark = pytest.mark.slow

BOT = "class First:\n    def choose(self, game):\n        return game.legal_moves()[0]\n"


def fixtures_of(file):
    start = lb.Game(f"{lb.load_game(file)}:size=4")
    return [Fixture(start, ("random", "random"), seed) for seed in range(12)]


def test_each_worker_runs_the_file_once_and_as_it_was_loaded(tmp_path):
    file, runs = counting_y(tmp_path / "y.py")
    fixtures = fixtures_of(file)
    change_rules(file)
    with worker_pool(2) as pool:
        assert list(pool.map(play_fixture, fixtures)) == list(map(play_fixture, fixtures))
    assert len(runs()) == len(set(runs())) > 1


@pytest.mark.extras
def test_a_dask_worker_needs_no_file_even_if_it_joins_late(tmp_path):
    # After a browser test this thread has a running event loop, and connecting starts its own.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(play_on_dask, tmp_path).result()


def play_on_dask(tmp_path):
    import distributed

    file, runs = counting_y(tmp_path / "y.py")
    fixtures, found = fixtures_of(file), tmp_path / "scheduler.json"
    file.unlink()
    expected = list(map(play_fixture, fixtures))
    worker = ("worker", "--scheduler-file", found, "--nthreads", 2, "--no-nanny")
    with (
        dask("scheduler", "--port", 0, "--scheduler-file", found) as scheduler,
        dask(*worker) as first,
        distributed.Client(scheduler_file=found, timeout=120) as client,
        worker_pool(1, client.scheduler.address) as pool,
    ):
        assert list(pool.map(play_fixture, fixtures)) == expected
        first.kill()
        with dask(*worker):
            assert list(pool.map(play_fixture, fixtures)) == expected
    assert len(runs()) == len(set(runs())) == 3
    assert str(scheduler.pid) not in runs()


def test_a_hosted_bot_is_given_the_game_once(tmp_path):
    file, runs = counting_y(tmp_path / "y.py")
    (bot := tmp_path / "bot.py").write_text(BOT)
    start = lb.Game(f"{lb.load_game(file)}:size=3")
    games = [play_fixture(Fixture(start, (f"{bot}:First", "random"), seed)) for seed in range(3)]
    assert [(game.fault, game.steps[0]) for game in games] == [("", "a1")] * 3
    assert len(runs()) == 2


@pytest.mark.parametrize(
    "run", [("match", "random", "random"), ("study", "--player=random")], ids=lambda run: run[0]
)
def test_a_run_goes_on_only_under_the_same_rules(tmp_path, run):
    file, journal = copy_of_y(tmp_path / "y.py"), tmp_path / "run" / "games.jsonl"
    line = run[0], f"{file}:size=4", *run[1:], "--games=4", "--workers=1", "--out", journal.parent
    assert command(*line).returncode == 0
    whole = journal_without_times(journal)
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:2]))
    copy_of_y(file, top="# Only a comment is new.")
    assert json.loads(command(*line, "--json").stdout)["games"] == 4
    assert journal_without_times(journal) == whole
    resumed = journal.read_text()
    change_rules(file)
    refused = command(*line)
    assert (refused.returncode, journal.read_text()) == (2, resumed)
    assert "the rules of y have changed since the run" in refused.stderr


def test_an_installed_package_offers_its_game_to_every_process(tmp_path, monkeypatch):
    copy_of_y(tmp_path / "my_games.py")
    (about := tmp_path / "my_games-1.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: my_games\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[linkboard.games]\ny = my_games:Y\nlost = nowhere\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    listed = command("games")
    assert "\ny, by John Milnor" in listed.stdout
    assert "the installed game lost cannot be loaded" in listed.stderr
    match = command("match", "y:size=3", "random", "random", "--games=4", "--workers=2", "--json")
    assert json.loads(match.stdout)["games"] == 4
