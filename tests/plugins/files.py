"""Designers' files: the examples, a game of many words, and copies of Y that can be edited."""

import pytest

from tests.support import ROOT

EXAMPLES = ROOT / "examples" / "games"
SMALL = {
    "y": ":size=4",
    "havannah": ":size=3",
    "gonnect": ":size=5",
    "misere_span": ":size=3",
    "fewest_strands": "",
    "wordy": "",
}
every_example = pytest.mark.parametrize("name", SMALL)
_JUDGE = "        group = self.group(cell)\n"


def path_of(name):
    return (ROOT / "tests" / "plugins" if name == "wordy" else EXAMPLES) / f"{name}.py"


def example(name):
    """As the command line takes it, on a small board."""
    return f"{path_of(name)}{SMALL[name]}"


def copy_of_y(path, judging="", top=""):
    """With a statement at the start of `judge`, and one at the end of the file."""
    text = (EXAMPLES / "y.py").read_text("utf-8")
    assert _JUDGE in text
    added = f"        {judging}\n" if judging else ""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text.replace(_JUDGE, added + _JUDGE)}{top}\n", "utf-8")
    return path


def change_rules(path):
    path.write_text(path.read_text("utf-8").replace("== 3", ">= 2"), "utf-8")


def counting_y(path):
    """A copy, and a function that gives the id of the process for each time that it was run."""
    log = path.with_suffix(".log")
    top = f"import os\nwith open({str(log)!r}, 'a') as log:\n    print(os.getpid(), file=log)"
    return copy_of_y(path, top=top), lambda: log.read_text().split() if log.exists() else []


def failing_y(path, stones=3):
    """A copy whose rules fail at a stone."""
    return copy_of_y(path, f'assert len(self.cells - self.empty) < {stones}, "too many"')
