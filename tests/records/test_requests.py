"""The game that a caller gives adds to what a file says, and is never ignored."""

import pytest

import linkboard as lb
from linkboard.records.lbr import write_lbr
from linkboard.records.record import record_of
from tests.records.test_foreign import SMALL, abstract_play
from tests.records.test_move_lists import read
from tests.support import ROOT, here

# The same game, of size 11, in each format.
ELEVEN = [
    '[Game "hex:size=11"] a1',
    "(;GM[11]SZ[11];B[a1])",
    "(;FF[4]SZ[11];W[aa])",
    '{"game": "hex:size=11", "steps": ["a1"]}',
    abstract_play("Hex", [["a1"]], variants=["size-11"]),
    "https://hexworld.org/board/#11,a1",
    "Hex 11x11\na1",
    "game,move\nhex:size=11,a1",
]


@pytest.mark.parametrize("text", ELEVEN, ids=range(len(ELEVEN)))
def test_it_adds_options_and_may_not_disagree(text):
    for agreeing in ("hex:swap=off", "hex:size=11,swap=off"):
        assert read(text, agreeing).game.spec == "hex:size=11,swap=off"
    with pytest.raises(lb.BadRecord, match="size as 11, which contradicts 9"):
        read(text, "hex:size=9")
    with pytest.raises(lb.BadRecord, match="a game of Hex, not of Mirador"):
        read(text, "mirador")


@pytest.mark.parametrize(
    "text", ["(;GM[11];B[a1];W[swap])", abstract_play("Hex", [["a1"]], pied=True)]
)
def test_a_swap_states_the_pie_rule(text):
    with pytest.raises(lb.BadRecord, match="swap as on, which contradicts off"):
        read(text, "hex:swap=off")


def test_a_diagram_gives_the_size_that_the_spec_does_not():
    diagram = ". x .\n o . .\n  . . x"
    assert read(diagram, "hex:swap=off").game.spec == "hex:size=3,swap=off"
    with pytest.raises(lb.BadRecord, match="4 rows, not 3"):
        read(diagram, "hex:size=4")


@pytest.mark.parametrize("spec", ["strands:size=4,seed={}", "tangle:seed={}"])
def test_a_seed_agrees_with_just_the_board_that_it_gives(spec):
    game = lb.Game(spec.format(1))
    text = write_lbr(record_of(game))
    assert read(text, spec.format(1)).game.spec == game.spec
    assert read(f'[Game "{spec.format(1)}"]', game.spec).game.spec == game.spec
    with pytest.raises(lb.BadRecord, match="does not fit"):
        read(text, spec.format(2))


@pytest.mark.slow
def test_a_designers_released_record_agrees_with_its_own_rules_and_no_others(tmp_path):
    frozen = ROOT / "tests/frozen/designed-1"
    lb.load_game(frozen / "y.py", compiled=False)
    games = (frozen / "games.lbr").read_text("utf-8").split("[Format")
    text = "[Format" + next(game for game in games if '[Game "y:' in game)
    record = read(text)
    assert read(text, record.game.spec).game.steps == record.game.steps
    (tmp_path / "y.py").write_text((frozen / "y.py").read_text("utf-8").replace("== 3", ">= 2"))
    lb.load_game(tmp_path / "y.py", compiled=False)
    edited = lb.Game(record.game.spec.partition(",version")[0])
    with pytest.raises(lb.BadRecord, match="another version of the rules"):
        read(text, edited.spec)


def test_it_chooses_among_a_sites_rules():
    text = abstract_play("Strands", [["b2"]], startingPosition=SMALL)
    assert "cover=up-to" in read(text, "strands:cover=up-to").game.spec


@pytest.mark.parametrize("command", ["show", "solve", "analyze", "review"])
def test_it_is_not_ignored_beside_a_spec(command):
    done = here(command, "hex:size=3", "--game", "hex:size=4")
    assert done.returncode == 2
    assert "size as 3, which contradicts 4" in done.stderr


def test_a_seed_settles_the_board_that_is_analysed():
    done = here("analyze", "tangle:swap=off", "--seed", 5, "--nodes", 1, "--json")
    assert lb.Game("tangle:seed=5,swap=off").spec in done.stdout


def test_a_runs_folder_is_reviewed_by_its_bare_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trial").mkdir()
    lb.write_record([lb.Game("hex")] * 2, "trial/games.lbr")
    assert "it holds 2 games" in here("review", "trial").stderr
