import json
import sys

import pytest

import linkboard as lb
from linkboard import catalog
from linkboard.cli.common import names_a_file
from linkboard.cli.plugins import names_a_plugin
from tests.plugins.files import change_rules, copy_of_y, every_example, example, failing_y, path_of
from tests.support import command, here, played


@pytest.fixture
def run():
    """Runs a command in this process, as if in a new one. Gives its status and all it printed."""

    def run(*arguments):
        catalog._loaded.clear()
        done = here(*arguments)
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.mark.parametrize(
    "text", ["y.py", "My Games/Y.PY:size=9", r"C:\a=b\y.py", r"y:\y.py:size=9,swap=off", "y.py:"]
)
def test_a_path_to_python_names_a_game(text):
    assert names_a_plugin(text)
    assert not names_a_file(text)


@pytest.mark.parametrize("text", ["y", "y.py.lbr", "a.py:b/c.lbr", "tangle:board=oo.py"])
def test_nothing_else_does(text):
    assert not names_a_plugin(text)


@pytest.mark.slow
def test_a_path_keeps_its_capitals_and_spaces(run, tmp_path):
    file = copy_of_y(tmp_path / "My Games" / "Big Y.py")
    status, said = run("analyze", f"{file}:Size=3", "--moves=b1", "--nodes=200", "--json")
    assert status == 0
    assert json.loads(said)["game"].startswith("y:size=3,swap=on,version=")


@pytest.mark.slow
def test_a_missing_file_and_a_bad_option_are_refused(run):
    assert run("analyze", "nowhere.py") == (2, "linkboard: there is no file 'nowhere.py'\n")
    assert "size is a whole number" in run("show", example("y") + "0")[1]
    assert "Y has no layouts to tune" in run("tune", example("y"))[1]


@pytest.mark.slow
@every_example
def test_each_example_is_shown_reviewed_and_matched(run, name, tmp_path):
    assert run("show", example(name), "-o", tmp_path / "board.svg") == (0, "")
    assert (tmp_path / "board.svg").read_text("utf-8").startswith("<svg")
    match = "match", example(name), "random", "nodes=30", "--games=2", "--workers=1", "--json"
    status, said = run(*match, "--out", tmp_path)
    assert (status, json.loads(said)["games"], json.loads(said)["faults"]) == (0, 2, [])
    plugin, record = ("--plugin", path_of(name)), tmp_path / "one.lbr"
    assert run("show", tmp_path / "games.lbr", "--index=1", "-o", record, *plugin) == (0, "")
    status, said = run(*plugin, "review", record, "--nodes=20", "--json")
    assert (status, json.loads(said)["standings"][-1]["proven"]) == (0, True)


@pytest.mark.slow
@every_example
def test_each_example_is_studied(run, name, tmp_path):
    sizes = "--games=2", "--top-level=2", "--workers=1"
    status, said = run("study", example(name), *sizes, "--out", tmp_path, "--json")
    assert (status, json.loads(said)["games"]) == (0, 2)
    assert f"Is {catalog.info_of(name).title} fair?" in (tmp_path / "report.html").read_text(
        "utf-8"
    )


@pytest.mark.slow
def test_two_versions_of_a_game_are_studied_side_by_side(run, tmp_path):
    files = copy_of_y(tmp_path / "old.py"), copy_of_y(tmp_path / "new.py")
    change_rules(files[1])
    sizes = "--games=2", "--top-level=2", "--workers=1"
    assert run("study", *(f"{file}:size=3" for file in files), *sizes, "--out", tmp_path)[0] == 0
    specs = {record.start.spec for record in lb.read_records(tmp_path / "games.lbr")}
    assert len(specs) == 4


@pytest.mark.slow
def test_a_small_board_is_solved():
    solved = command("solve", example("y") + ",swap=off")
    assert "Proven: Black wins." in solved.stdout


@pytest.mark.slow
def test_a_record_needs_its_file(run, tmp_path):
    file, record = copy_of_y(tmp_path / "y.py"), tmp_path / "game.lbr"
    lb.write_record(played(f"{lb.load_game(file)}:size=3", "a1 b1"), record)
    status, said = run("show", record)
    assert (status, "'y' is a designer's game that is not loaded" in said) == (2, True)
    assert run("show", record, "--game", file)[0] == 0
    earlier = copy_of_y(tmp_path / "earlier.py")
    change_rules(file)
    assert "the rules of y have changed" in run("show", record, "--plugin", file)[1]
    assert run("--plugin", earlier, "show", record, "--plugin", file)[0] == 0


@pytest.mark.slow
def test_a_terminal_game_says_how_to_go_on(tmp_path):
    file, saved = copy_of_y(tmp_path / "y.py"), tmp_path / "game.lbr"
    first = command("play", f"{file}:size=2", "--against=human", "--save", saved, typed="a1\nb1\n")
    assert f'linkboard play {saved} --plugin "{file}"' in first.stdout
    assert "Black wins" in command("play", saved, "--plugin", file, typed="a2\n").stdout


@pytest.mark.slow
@pytest.mark.parametrize("before", [True, False])
def test_uncompiled_rules_may_print(run, tmp_path, before):
    file = copy_of_y(tmp_path / "y.py", 'print("judging", cell)')
    (moves := tmp_path / "moves.txt").write_text("a1")
    line = ["show", moves, "--game", f"{file}:size=3"]
    assert "linkboard --uncompiled" in run(*line)[1]
    status, said = run(*(["--uncompiled", *line] if before else [*line, "--uncompiled"]))
    assert (status, "judging a1" in said) == (0, True)


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_a_mistake_in_the_middle_of_a_match_is_told_by_its_line(run, tmp_path, workers):
    game = f"{failing_y(tmp_path / 'y.py', 6)}:size=7"
    status, said = run("match", game, "random", "random", "--opening=0", "--workers", workers)
    place, line = said.splitlines()
    assert (status, place.startswith("linkboard: y.py, line "), "too many" in place) == (2, 1, 1)
    assert line.startswith("    assert len(")


@pytest.mark.slow
def test_the_list_of_games_has_one_with_no_designer(run, tmp_path):
    (file := tmp_path / "bare.py").write_text(
        "from linkboard import rules\n"
        "class Bare(rules.Rules):\n"
        "    def board(self):\n"
        "        return rules.square(3)\n"
    )
    assert "\nbare\n    swap=on|off" in run("games", "--plugin", file)[1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["misere_span", "fewest_strands", "wordy"])
def test_gtp_plays_in_a_match(run, name):
    game = example(name)
    engine = f'gtp:"{sys.executable}" -m linkboard gtp "{game}" --player random'
    status, said = run("match", game, engine, "random", "--games=8", "--workers=1", "--json")
    assert (status, json.loads(said)["games"], json.loads(said)["faults"]) == (0, 8, [])


@pytest.mark.slow
def test_gtp_changes_the_size_and_swaps():
    typed = "boardsize 3\nplay b b1\nplay w swap\nall_legal_moves\n"
    answers = command("gtp", example("y"), typed=typed).stdout.split("\n\n")
    assert sorted(answers[3].split()) == ["=", "a1", "a2", "a3", "b2", "c1"]
