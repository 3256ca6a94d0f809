"""A designer's version changes just when the rules do, and nothing stored outlives them."""

import ast
import importlib
import json
import pickle
import shutil
import sys

import pytest

import linkboard as lb
from linkboard import catalog
from linkboard.adapters.plugins import files_as_json, load_from_json
from linkboard.compiler import source
from linkboard.compiler.version import version_of
from linkboard.solver import verification
from tests.support import ROOT, here, played

FROZEN = ROOT / "tests/frozen/designed-helpers-1"
GAME = """
import importlib, importlib.util, runpy, sys
from functools import cache
from pathlib import Path
from linkboard import rules
HERE = Path(__file__).parent
{top}

class Race(rules.Rules):
    kind = rules.Choice("plain", "fancy")

    def board(self):
        self.last = {value}
        return rules.rhombus(2)

    def judge(self, cell):
        if len(self.cells - self.empty) == self.last:
            self.win(self.mover, "race")
"""
BY_PATH = """
spec = importlib.util.spec_from_file_location("any", HERE / "lib/limits.py")
spec.loader.exec_module(limits := importlib.util.module_from_spec(spec))
"""
# By the file that says which stone wins: the top of the game's file, and how `board` gets it.
LAYOUTS = {
    "beside": ("limits.py", "from limits import LAST", "LAST"),
    "folder": ("lib/limits.py", "from lib import limits", "limits.LAST"),
    "package": ("lib/__init__.py", "import lib", "lib.LAST"),
    "added path": (
        "../lib/limits.py",
        "sys.path.append(str(HERE.parent / 'lib'))\nimport limits",
        "limits.LAST",
    ),
    "by path": ("lib/limits.py", BY_PATH, "limits.LAST"),
    "run": ("lib/limits.py", "LAST = runpy.run_path(str(HERE / 'lib/limits.py'))['LAST']", "LAST"),
    "late import": ("lib/limits.py", "", "importlib.import_module('lib.limits').LAST"),
    "data": ("last.txt", "LAST = int((HERE / 'last.txt').read_text()[7:])", "LAST"),
    "cached data": ("last.txt", "read = cache((HERE / 'last.txt').read_text)", "int(read()[7:])"),
    "board's data": ("data/plain.txt", "", "int(open(HERE / f'data/{self.kind}.txt').read()[7:])"),
}
layouts = pytest.mark.parametrize("layout", LAYOUTS)
some_layouts = pytest.mark.parametrize("layout", ["folder", "board's data"])


def write_race(folder, layout):
    """The game's file, and its helper. Black places stone 3, and so wins."""
    name, top, value = LAYOUTS[layout]
    game, helper = folder / "game/race.py", (folder / "game" / name).resolve()
    for path, text in ((game, GAME.format(top=top, value=value)), (helper, "LAST = 3\n")):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return game, helper


def spec_of(path, options=""):
    return lb.Game(lb.load_game(path, compiled=False) + options).spec


def winner(spec):
    game = lb.Game(spec)
    while game.outcome is None:
        game.play(game.legal_moves()[0])
    return game.outcome.winner


@pytest.mark.slow
@layouts
def test_the_version_and_the_rules_follow_every_file(layout, tmp_path):
    game, helper = write_race(tmp_path / "first", layout)
    before = spec_of(game)
    (game.parent / "notes.txt").write_text("The game never reads this.")
    helper.write_bytes(b"LAST = 3\r\n" + b"# Why.\r\n" * (helper.suffix == ".py"))
    shutil.copytree(tmp_path / "first", tmp_path / "moved")
    assert spec_of(game) == spec_of(tmp_path / "moved/game/race.py") == before
    helper.write_text("LAST = 2\n")
    after = spec_of(game)
    assert (winner(before), winner(after), winner("race")) == ("black", "white", "white")
    catalog._loaded.clear()
    assert spec_of(game) == after
    with pytest.raises(lb.BadSpec, match="the rules of race have changed"):
        lb.Game(before)


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["beside", "folder", "package", "late import"])
def test_a_helper_that_the_program_has_imported_makes_no_difference(layout, tmp_path, monkeypatch):
    game, helper = write_race(tmp_path, layout)
    fresh = spec_of(game)
    monkeypatch.syspath_prepend(game.parent)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    name = {"beside": "limits", "package": "lib"}.get(layout, "lib.limits")
    try:
        own = importlib.import_module(name)
        assert spec_of(game) == fresh
        helper.write_text("LAST = 2\n")
        assert winner(spec_of(game)) == "white"
        assert sys.modules[name] is own
    finally:
        for name in ("limits", "lib", "lib.limits"):
            sys.modules.pop(name, None)


@pytest.mark.slow
def test_each_option_answers_only_for_the_data_that_it_reads(tmp_path):
    game, helper = write_race(tmp_path, "board's data")
    helper.with_stem("fancy").write_text("LAST = 4\n")
    plain, fancy = spec_of(game), spec_of(game, ":kind=fancy")
    helper.with_stem("fancy").write_text("LAST = 1\n")
    assert (spec_of(game), spec_of(game, ":kind=fancy") != fancy) == (plain, True)


@pytest.mark.slow
def test_data_that_the_game_caches_counts_for_every_board(tmp_path):
    game, _ = write_race(tmp_path, "cached data")
    name = lb.load_game(game)
    plain, fancy = (lb.Game(f"{name}:kind={kind}").spec for kind in ("plain", "fancy"))
    assert plain.replace("plain", "fancy") == fancy
    assert winner(fancy) == "black"


def test_a_later_python_and_new_characters_change_no_version(monkeypatch):
    text = "import json\nfrom a import b\nx = f'{y:{z}}\U0001fae9'"
    later = ast.parse(text)
    for node in later.body[:2]:
        node._fields, node.is_lazy = (*node._fields, "is_lazy"), 0
    later.body[2].value.values[0].format_spec.values.append(ast.Constant(""))
    assert version_of([later], {}, {}) == version_of([source.parse(text)], {}, {}) == "f5e502cb"
    later.body[0].is_lazy = 1
    assert version_of([later], {}, {}) != "f5e502cb"


@pytest.mark.parametrize(
    ("use", "counts"), [("Points.goal", True), ("'goal'.title()", False), ("goal", False)]
)
def test_wording_counts_only_if_the_rules_read_it(use, counts):
    texts = (f"class Points:\n    goal = {n}\n    title = '{n}'\nLAST = {use}" for n in (2, 3))
    assert len({version_of([ast.parse(text)], {}, {}) for text in texts}) == 1 + counts


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["beside", "folder", "added path"])
def test_a_worker_needs_none_of_the_helpers_files(layout, tmp_path):
    game, _ = write_race(tmp_path / "here", layout)
    pickled, sent = pickle.dumps(played(spec_of(game), "a1 b1 a2")), files_as_json()
    shutil.rmtree(tmp_path / "here")
    catalog._loaded.clear()
    load_from_json(sent)
    assert pickle.loads(pickled).outcome.winner == "black"


@pytest.mark.slow
def test_an_installed_package_answers_for_its_helpers_and_data(tmp_path, monkeypatch):
    game, _ = write_race(tmp_path, "data")
    game.write_text(f"from . import limits\n{game.read_text()}")
    (game.parent / "__init__.py").touch()
    (about := tmp_path / "game-1.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: game\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[linkboard.games]\nrace = game.race:Race\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(catalog, "_installed", catalog._installed.__wrapped__)
    specs = []
    for name, text in (("limits.py", "A = 1"), ("limits.py", "A = 2"), ("last.txt", "LAST = 2")):
        (game.parent / name).write_text(text)
        specs.append(catalog.current_spec("race"))
    assert len({*specs, catalog.current_spec("race")}) == 3


@pytest.mark.slow
@some_layouts
def test_a_copy_of_the_rules_opens_a_record_after_an_edit(layout, tmp_path):
    game, helper = write_race(tmp_path, layout)
    lb.write_record(played(spec_of(game), "a1 b1 a2"), record := tmp_path / "game.lbr")
    helper.write_text("LAST = 2\n")
    catalog._loaded.clear()
    copy = here("show", record, "--plugin", game).stderr.rpartition("has a copy: ")[2]
    (file,) = (path for path in copy.split() if path.endswith("/race.py"))
    shown = here("show", record, "--plugin", tmp_path / "data" / file)
    assert "Black wins" in shown.stdout


@pytest.mark.slow
@some_layouts
def test_no_proof_outlives_an_edit(layout, tmp_path):
    game, helper = write_race(tmp_path, layout)
    solve = "solve", game, "--workers=1", "--out", tmp_path / "proof"
    verify = "verify", tmp_path / "proof", "--workers=1", "--plugin", game
    assert "Black wins" in here(*solve).stdout
    assert "The proof holds" in here(*verify).stdout
    helper.write_text("LAST = 2\n")
    for line in (solve, verify):
        catalog._loaded.clear()
        refused = here(*line)
        assert (refused.returncode, "the rules of race have changed" in refused.stderr) == (2, True)


@pytest.fixture
def frozen(tmp_path):
    """What the last release stored for a game with helpers and data, whose files it missed."""
    return shutil.copytree(FROZEN, tmp_path / "frozen")


@pytest.mark.slow
def test_every_version_that_the_last_release_stored_opens(frozen):
    now = spec_of(frozen / "race.py")
    stored = (frozen / "games.lbr").read_text()
    records = lb.read_records(frozen / "games.lbr")
    assert len({line for line in stored.splitlines() if "version=" in line}) == len(records) == 4
    assert now not in stored
    assert {(r.game.spec, r.game.outcome.winner) for r in records} == {(now, "black")}
    assert lb.analyze(lb.Game(now), nodes=10, weights=frozen / "weights.npz").best


@pytest.mark.slow
def test_the_last_releases_folders_go_on_and_are_held_to_their_rules_from_then(frozen):
    match = "match", frozen / "race.py", "random", "random", "--workers=1", "--games=4", "--json"
    solve = "solve", frozen / "race.py", "--workers=1"
    assert json.loads(here(*match, "--out", frozen / "match").stdout)["games"] == 4
    assert "Black wins" in here(*solve, "--out", frozen / "proof").stdout
    (frozen / "last.txt").write_text("1\n")
    for line in ((*match, "--out", frozen / "match"), (*solve, "--out", frozen / "proof")):
        catalog._loaded.clear()
        assert "the rules of race have changed" in here(*line).stderr


@pytest.mark.slow
def test_the_last_releases_proof_is_checked_afresh_after_an_edit(frozen, monkeypatch):
    verify = "verify", frozen / "proof", "--workers=1", "--plugin", frozen / "race.py"
    with monkeypatch.context() as stopped:
        stopped.setattr(verification, "_SAVE_SECONDS", -1)
        stopped.setattr(verification._Bookmark, "remove", lambda _: None)
        assert "The proof holds" in here(*verify).stdout
    (frozen / "last.txt").write_text("1\n")
    for line in (verify, ("solve", frozen / "race.py", "--workers=1", "--out", frozen / "proof")):
        refused = here(*line)
        assert (refused.returncode, "the proof does not hold" in refused.stderr) == (2, True)
