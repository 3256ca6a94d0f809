import importlib.metadata
import json
import shlex
import socket

import pytest
import typer

import linkboard as lb
from linkboard.cli.examples import EXAMPLES, FIRST_EXAMPLES
from linkboard.cli.main import app
from tests.support import NAMES, command, every_game, here, python, random_game


def test_help_loads_nothing_heavy():
    done = python("-X", "importtime", "-m", "linkboard", "--help")
    assert (done.returncode, "analyze" in done.stdout) == (0, True)
    assert not [name for name in ("numba", "numpy", "fastapi") if name in done.stderr]


def test_help_shows_every_summary_whole_and_examples():
    shown = here("--help").stdout
    for name, found in typer.main.get_command(app).commands.items():
        summary, _, _details = found.help.partition("\n\n")
        assert " ".join(summary.split()) in " ".join(shown.split())
        own = here(name, "--help").stdout
        assert EXAMPLES[name]
        for example in EXAMPLES[name]:
            assert example.split()[0] == name
            assert f"  linkboard {example}\n" in own
    for example in FIRST_EXAMPLES:
        assert f"  linkboard {example}\n" in shown


def test_every_example_parses():
    commands = typer.main.get_command(app).commands
    for examples in [FIRST_EXAMPLES, *EXAMPLES.values()]:
        for example in examples:
            name, *arguments = shlex.split(example)
            if arguments != ["--help"]:
                commands[name].make_context(name, arguments)


def test_the_version_is_printed():
    assert here("--version").stdout.strip() == importlib.metadata.version("linkboard")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "chess"], "not a game"),
        (["play", "hex", "--against", "level=9"], "from 1 to 6"),
        (["play", "hex", "--as", "green"], "not a side"),
        (["play", "missing.lbr"], "cannot read missing.lbr"),
        (["analyze", "hex", "--moves", "a1 a1"], "move 2, 'a1'"),
        (["analyze", "hex", "--seconds", "soon"], "--seconds"),
        (["labyrinth", "--groups", "1"], "groups"),
        (["compile", "chess"], "not a game"),
        (["fly"], "fly"),
    ],
)
def test_a_refusal_is_short_and_exits_with_2(arguments, cause):
    done = command(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) <= 2


@pytest.mark.slow
def test_a_port_in_use_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = command("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert (done.returncode, "cannot listen" in done.stderr) == (2, True)


@pytest.mark.slow
def test_games_are_listed():
    assert [game["name"] for game in json.loads(command("games", "--json").stdout)] == NAMES
    assert "rules=west|chicken" in command("games").stdout


def test_analyze_prints_lines_and_json():
    arguments = ("analyze", "hex:size=3,swap=off", "--moves", "b2 a1", "--nodes", 5000)
    assert "  win  " in here(*arguments).stdout
    found = json.loads(here(*arguments, "--json").stdout)
    assert (found["steps"], found["proven"], found["value"]) == (["b2", "a1"], True, 1)


@pytest.mark.slow
@every_game
def test_two_people_play_a_whole_game(name, tmp_path):
    game, path = random_game(name, 6), tmp_path / "game.lbr"
    done = command(
        "play", game.spec, "--against", "human", "--save", path, typed="\n".join(game.steps)
    )
    assert done.returncode == 0
    assert lb.read_record(path).game.steps == game.steps
    assert str(game).splitlines()[-1] in done.stdout


@pytest.mark.slow
def test_a_game_against_the_engine_is_undone_saved_and_resumed(tmp_path):
    path = tmp_path / "my game.lbr"
    typed = f"help\nzz\nswap\nundo\nundo\nsave {path}\nquit\n"
    done = command("play", "hex:size=5", "--as", "white", "--against", "level=2", typed=typed)
    for expected in (
        "take back your last move",
        "'zz' is not a cell",
        "You are Black",
        "no move of yours",
    ):
        assert expected in done.stdout
    (opening,) = lb.read_record(path).game.steps
    assert here("play", "hex", "--save", path).returncode == 2
    command("play", path, typed="swap\nresign\n")
    record = lb.read_record(path)
    assert (record.game.steps[:2], len(record.game.steps)) == ([opening, "swap"], 3)
    assert record.result == lb.Outcome("white", 0, "resignation")


@pytest.mark.slow
def test_a_records_text_cannot_drive_the_terminal(tmp_path):
    hidden, path = "\x1b\x9b\u202e\u2066", tmp_path / "game\x9b.sgf"
    path.write_text(f"(;GM[11]PB[{hidden}]RE[{hidden}];B[a1]C[é{hidden}])", "utf-8")
    shown, refused = command("show", path), command("show", f"{path}x")
    assert "{é\\u001b\\u009b\\u202e\\u2066}" in shown.stdout
    assert set(hidden).isdisjoint(shown.stdout + shown.stderr + refused.stderr)


def test_a_link_stands_for_a_file():
    done = here("show", "https://hexworld.org/board/#9r9c1,b3:sd5", "--json")
    assert json.loads(done.stdout)["steps"] == ["b3", "swap", "e4"]


@pytest.mark.slow
def test_the_board_is_in_colour_at_a_terminal():
    done = command(
        "play", "hex", "--against", "human", typed="a1\n", FORCE_COLOR=1, TERM="xterm", NO_COLOR=""
    )
    assert "\x1b[1;91mX" in done.stdout
