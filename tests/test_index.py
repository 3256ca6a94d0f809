"""`--index`, which picks one game of a file for any command that takes a record."""

import json
from pathlib import Path

import pytest
import typer

import linkboard as lb
from linkboard.cli.main import app
from linkboard.records import files
from tests.support import command, here, played

SPEC = "hex:size=3,swap=off"
SECOND = ["b2", "a1"]


@pytest.fixture
def two_games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lb.write_record([played(SPEC, "a1"), played(SPEC, " ".join(SECOND))], "two.lbr")
    return "two.lbr"


class RecordWasRead(Exception):
    """Stops a command as soon as it reads its argument as a record."""


def takes_a_record(name, file):
    def stop(*_):
        raise RecordWasRead

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(files._READERS, "lbr", stop)
        try:
            here(name, file)
        except RecordWasRead:
            return True
    return False


@pytest.mark.slow
def test_every_command_that_takes_a_record_takes_an_index(two_games):
    commands = typer.main.get_command(app).commands
    readers = [name for name in commands if takes_a_record(name, two_games)]
    assert set(readers) >= {"show", "play", "analyze", "book", "review", "solve", "match", "study"}
    for name in readers:
        refusal = here(name, two_games, "--index", 3).stderr
        assert "--index is a whole number from 1 to 2, not 3" in refusal, name


@pytest.mark.parametrize("name", ["analyze", "book", "solve", "match", "study", "play", "tune"])
def test_an_index_is_asked_for_with_several_games_and_refused_with_a_spec(name, two_games):
    assert "it holds 2 games. --index picks one" in here(name, two_games).stderr
    refused = here(name, "hex", "--index", 1)
    assert (refused.returncode, "'hex' is not a record" in refused.stderr) == (2, True)


def test_the_game_at_the_index_is_used_though_another_is_bad(two_games):
    with Path(two_games).open("a") as file:
        file.write(f'\n[Game "{SPEC}"]\nz9\n')
    assert "it holds 3 games" in here("analyze", two_games).stderr
    found = json.loads(here("analyze", two_games, "--index=2", "--nodes=50", "--json").stdout)
    assert found["steps"] == SECOND


@pytest.mark.slow
def test_a_study_compares_a_picked_game_with_a_spec(two_games):
    options = ("--player=random", "--games=2", "--workers=1", "--out=study")
    assert here("study", two_games, SPEC, "--index=2", *options).returncode == 0
    assert lb.read_record("study/start-1.lbr").game.steps == SECOND


@pytest.mark.slow
def test_playing_on_leaves_the_file_of_several_games_as_it_was(two_games):
    before = Path(two_games).read_bytes()
    typed = f"c1\nsave {two_games}\nsave mine.lbr\nquit\n"
    done = command("play", two_games, "--index=2", "--against=human", typed=typed)
    assert f"{two_games} exists" in done.stdout
    assert Path(two_games).read_bytes() == before
    assert lb.read_record("mine.lbr").game.steps == [*SECOND, "c1"]
