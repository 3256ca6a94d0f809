import re
import shlex

import pytest

import linkboard as lb
from linkboard import rules
from linkboard.lab.conformance import check_game, settings_of
from tests.designing.support import EXAMPLES
from tests.support import ROOT, here

TUTORIAL, REFERENCE = (
    (ROOT / "docs" / name).read_text("utf-8") for name in ("designing.md", "contract.md")
)
FILES = re.findall(r"```python\n(.*?)```", TUTORIAL, re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("text", FILES, ids=range(len(FILES)))
def test_each_file_of_the_tutorial_passes_the_check(text, tmp_path):
    (path := tmp_path / "game.py").write_text(text, "utf-8")
    assert not any(check_game(settings_of(lb.load_game(path))[:2]).values())


def test_the_tutorial_has_the_example_as_it_is():
    assert (EXAMPLES / "y.py").read_text("utf-8") in FILES


def run_console(text):
    """Run the commands in a part of the tutorial, and require the lines that it shows of each."""
    sessions = "".join(re.findall(r"```console\n(.*?)```", text, re.DOTALL))
    _, *commands = sessions.split("$ linkboard ")
    assert commands
    for command in commands:
        typed, *shown = command.splitlines()
        arguments = shlex.split(typed)
        if arguments[0] == "study":
            # The whole study takes minutes, so only its headings are compared.
            arguments += ["--player", "random", "--workers", "1"]
            shown = re.findall(r"^[A-Z]\. \w+\.", command, re.MULTILINE)
        done = here(*arguments)
        assert done.returncode == 0, done.stderr
        assert [line for line in shown if line != "…" and line not in done.stdout] == []


@pytest.mark.slow
def test_the_second_half_can_be_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    second_half = TUTORIAL.partition("## 7. ")[2]
    before, old, new, after = re.split(r"```diff\n-(.*\n)\+(.*\n)```", second_half)
    run_console(before)
    text = (tmp_path / "bold.py").read_text("utf-8")
    assert text.count(old) == 1
    (tmp_path / "bold.py").write_text(text.replace(old, new), "utf-8")
    run_console(after)


def test_the_reference_has_every_name_of_the_contract():
    members = [*vars(rules.Rules), *rules.Rules.__annotations__, *rules.__all__]
    names = [name for name in members if not name.startswith("_")]
    assert [name for name in names if not re.search(rf"[`.]{name}[`(]", REFERENCE)] == []
