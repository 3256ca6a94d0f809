import doctest
import re
import runpy
import shutil

import pytest

import linkboard as lb
from linkboard import catalog
from tests.support import ROOT, every_game

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def example_pages(texts):
    """A test's parameters: each of these pages that has examples."""
    return [
        pytest.param(text, id=name, marks=[pytest.mark.extras] if "pyspiel" in text else [])
        for name, text in texts.items()
        if ">>>" in text
    ]


def run_examples(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/games/y.py", tmp_path)
    examples = doctest.DocTestParser().get_doctest(text.replace("```", "\n"), {}, "page", None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (results.failed, results.attempted > 0) == (0, True)


@pytest.mark.parametrize("text", example_pages({p.name: p.read_text("utf-8") for p in PAGES}))
def test_the_examples_run(text, tmp_path, monkeypatch):
    run_examples(text, tmp_path, monkeypatch)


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
