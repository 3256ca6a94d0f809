"""`linkboard new`. The rules that it writes are tested in `test_starters.py`."""

import shlex
from pathlib import Path

import pytest

import linkboard as lb
from linkboard import catalog
from linkboard.cli.new import starters
from tests.designing.support import EXAMPLES
from tests.support import NAMES, here

EXAMPLE_NAMES = sorted(path.stem for path in EXAMPLES.glob("*.py"))


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_shipped_game_and_example_can_be_started_from():
    assert sorted(starters()) == sorted(NAMES + EXAMPLE_NAMES)
    shown = here("new", "--help").stdout
    assert [name for name in starters() if name not in shown] == []


@pytest.mark.parametrize("like", NAMES + EXAMPLE_NAMES)
def test_the_file_has_its_own_name_and_keeps_the_credit(like):
    assert here("new", "my idea.py", "--like", like).returncode == 0
    info = catalog.info_of(lb.load_game("my idea.py"))
    original = catalog.info_of(like if like in NAMES else lb.load_game(EXAMPLES / f"{like}.py"))
    assert (info.name, info.title) == ("my_idea", "My Idea")
    assert (info.designer, info.colors) == (original.designer, original.colors)
    assert info.designer

    written = Path("my idea.py").read_text("utf-8").splitlines()
    lost = set(starters()[like].read_text("utf-8").splitlines()) - set(written)
    assert {line.split()[0] for line in lost} <= {"name", "title"}


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("hex.py", "my_hex"),
        ("Mirador.PY", "my_mirador"),
        ("_span_.py", "my_span"),
        ("3-in-a-row.py", "my_3_in_a_row"),
        ("Misère v2.0.py", "misere_v2_0"),
        ("囲碁.py", "my_game"),
        ("None.py", "none"),
        ("linkboard.py", "linkboard"),
        ("random.py", "random"),
        (f"{'long' * 20}.py", "long" * 8),
    ],
)
def test_any_file_name_gives_a_game_that_loads(file, name):
    assert f"a game called {name} " in here("new", file, "--like", "Strands").stdout
    assert lb.load_game(file) == name


@pytest.mark.slow
def test_the_first_command_that_it_suggests_passes():
    said = here("new", "it's mine.py", "--like", "span").stdout
    program, command, file = shlex.split(said.splitlines()[1])
    assert (program, command) == ("linkboard", "check")
    assert here(command, f"{file}:size=2,sudden=on,misere=on,swap=off").returncode == 0


@pytest.mark.parametrize(
    ("file", "like", "cause"),
    [
        ("mine.py", "chess", "'chess' is not a game to start from. Choose from andantino"),
        ("mine.py", "miradors", "Did you mean mirador?"),
        ("mine.py", "hex:size=5", "--like takes no options"),
        ("mine", "hex", "ends in .py"),
        ("nowhere/mine.py", "hex", "there is no folder nowhere"),
        ("taken.py", "hex", "taken.py exists"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(file, like, cause, tmp_path):
    Path("taken.py").write_text("mine", "utf-8")
    done = here("new", file, "--like", like)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert [path.name for path in tmp_path.glob("*.*")] == ["taken.py"]
    assert Path("taken.py").read_text("utf-8") == "mine"
