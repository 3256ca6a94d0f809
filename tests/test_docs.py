import doctest
import re
import runpy
import shutil

import pytest

import linkboard as lb
from linkboard import catalog
from tests.support import ROOT, every_game

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.xdist_group("mirador")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if ">>>" in p.read_text("utf-8")], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/games/y.py", tmp_path)
    text = page.read_text("utf-8").replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (results.failed, results.attempted > 0) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")([^)"#]+)', page.read_text("utf-8"))
    assert [link for link in links if "://" not in link and not (page.parent / link).exists()] == []


@every_game
def test_a_game_has_its_rules_page_and_a_current_picture(name):
    (info,) = (info for info in lb.games() if info.name == name)
    page = catalog.rules_page(name)
    assert [option.name for option in info.options if f"`{option.name}`" not in page] == []
    drawn = runpy.run_path(ROOT / "tools/pictures.py")["sample_picture"](name)
    assert (ROOT / "src/linkboard/catalog" / name / "sample.svg").read_text("utf-8") == drawn
