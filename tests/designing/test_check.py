"""`linkboard check` passes what is sound, and each of its checks can fail."""

import json

import pytest

import linkboard as lb
from linkboard.catalog.designed_picture import DesignedPicture
from linkboard.core.scene import Scene
from linkboard.game.game import Game
from linkboard.lab import conformance
from linkboard.lab.conformance import check_game, settings_of
from tests.designing.support import EXAMPLES, write_game
from tests.support import command, every_game

# These take seconds for each setting. Their other sizes are played in test_examples.py.
ONE_SETTING = {"lines_of_action": "size=8", "slither": "size=5", "twixt": "size=12"}


def failed(specs):
    return {name: breach for name, breach in check_game(specs).items() if breach}


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_every_example_passes(path):
    name = lb.load_game(path)
    found = check_game(
        [f"{name}:{ONE_SETTING[name]}"] if name in ONE_SETTING else settings_of(name)[:2]
    )
    assert list(found.values()) == [None] * 13


@pytest.mark.slow
@every_game
def test_every_shipped_game_passes(name):
    assert failed(settings_of(name)[:2]) == {}


def test_options_that_are_left_open_are_varied_and_crossed():
    assert {spec.partition(",")[0] for spec in settings_of("hex")} == {
        f"hex:size={size}" for size in (2, 3, 11, 19)
    }
    assert settings_of("hex:size=5") == ["hex:size=5,swap=on", "hex:size=5,swap=off"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "check", "problem"),
    [
        ("def judge(self, cell):\n    1 // len(self.empty)", "The rules run", "line 7"),
        ("def play(self, cell):\n    pass", "Games end", "after 200 steps"),
        (
            "def judge(self, cell):\n    if cell == 1:\n        self.draw()",
            "Turned and mirrored games go alike",
            "symmetric = False",
        ),
        (
            "symmetric = False\ndef legal(self):\n    one = set(self.empty)\n"
            "    for other in [one]:\n        other.discard(0)\n    return one",
            "Compiled and uncompiled rules agree",
            "differ in the legal steps",
        ),
        (
            "def judge(self, cell):\n    if self.toward(cell, 5):\n        pass",
            "Compiled and uncompiled rules agree",
            "line 7: a1 is cell 0",
        ),
        (
            "n = 0\ndef begin(self):\n    self.n = 1\ndef judge(self, cell):\n    1 // self.n",
            "Setups play on",
            "divides by zero",
        ),
    ],
)
def test_a_designers_mistake_fails_its_check(text, check, problem, tmp_path):
    breaches = failed([lb.load_game(write_game(tmp_path, text))])
    assert problem in breaches[check].problem


@pytest.mark.parametrize(
    ("owner", "name", "broken", "check"),
    [
        (Game, "undo", lambda game: None, "Undo"),
        (Game, "__getstate__", lambda g: {"spec": g.spec, "start": {}, "steps": []}, "Copies"),
        (Game, "key", property(lambda game: len(game.steps)), "Keys"),
        (conformance, "write_lbr", lambda record: '[Game "hex:size=3"]\n', "Records"),
        (DesignedPicture, "draw", lambda ruleset, view: Scene(), "Pictures"),
    ],
)
def test_a_fault_of_our_own_would_fail_its_check(owner, name, broken, check, monkeypatch):
    monkeypatch.setattr(owner, name, broken)
    assert check in [found.split()[0] for found in failed(["hex:size=3"])]


@pytest.mark.slow
def test_the_command_exits_with_0_or_2(tmp_path):
    sound = command("check", f"{EXAMPLES / 'y.py'}:size=4")
    assert (sound.returncode, sound.stdout.count("\nok ")) == (0, 13)
    path = write_game(tmp_path, "def judge(self, cell):\n    [0][cell]")
    told, as_json = command("check", path), command("check", path, "--json")
    assert (told.returncode, as_json.returncode) == (2, 2)
    assert "trial.py, line 7: the index" in told.stdout
    assert "Traceback" not in told.stderr
    assert json.loads(as_json.stdout)["breaches"]["The rules run"]["steps"]
