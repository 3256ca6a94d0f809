import re

import pytest

import linkboard as lb
from linkboard import rules
from linkboard.lab.conformance import check_game, settings_of
from tests.designing.support import EXAMPLES
from tests.support import ROOT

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


def test_the_reference_has_every_name_of_the_contract():
    members = [*vars(rules.Rules), *rules.Rules.__annotations__, *rules.__all__]
    names = [name for name in members if not name.startswith("_")]
    assert [name for name in names if not re.search(rf"[`.]{name}[`(]", REFERENCE)] == []
