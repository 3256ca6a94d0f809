"""`lb.match`, `lb.study`, `lb.review` and `lb.bot`; and what a bot is told."""

import dataclasses
import json
import math
import pickle
import time

import pytest

import linkboard as lb
from tests.lab.times import without_times
from tests.support import every_game, here, played

SMALL = "hex:size=4,swap=off"


def printed(*arguments):
    done = here(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.slow
def test_each_function_returns_what_its_command_prints(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = printed("match", SMALL, "level=2", "random", "--games", 4, "--seed", 2, "--workers", 1)
    by_name = lb.match(SMALL, ["level=2", "random"], games=4, seed=2)
    by_object = lb.match(lb.Game(SMALL), lb.bot("level=2"), "random", games=4, seed=2)
    assert without_times(by_name) == without_times(by_object) == without_times(table)
    told = lb.study(SMALL, player="level=2", games=3, moves="a1")
    assert list(tmp_path.iterdir()) == []
    assert told == printed(
        "study", SMALL, "--player=level=2", "--games=3", "--moves=a1", "--workers=1"
    )
    game = played(SMALL, "a1 b3 d4 c2")
    lb.write_record(game, "game.lbr")
    review = printed("review", "game.lbr", "--nodes", 200)
    for subject in (game, "game.lbr", tmp_path / "game.lbr", lb.read_record("game.lbr")):
        assert lb.review(subject, nodes=200) == review
    assert review["decisive_turn"] == 1
    assert game.steps == ["a1", "b3", "d4", "c2"]


class First(lb.Bot):
    """Chooses the first legal step, and notes how much time it was told that it had."""

    def __init__(self, pause=0):
        self.pause = pause
        self.told = []

    def choose(self, game):
        self.told.append(self.time_left())
        time.sleep(self.pause)
        step = game.legal_moves()[0]
        game.play(step)  # A bot may change the game that it is given.
        return step


@dataclasses.dataclass(frozen=True)
class Stuck(lb.Bot):
    def choose(self, game):
        return "a1"


def test_an_object_plays_and_is_told_its_time():
    one = First()
    other = First()
    table = lb.match(SMALL, [one, other], games=2, answer_seconds=100)
    assert [row["player"] for row in table["players"]] == ["First", "First 2"]
    assert table["faults"] == []
    assert 50 < min(one.told + other.told) <= max(one.told + other.told) < 100
    assert one.time_left() == math.inf
    for bot, seconds, cause in ((First(pause=0.05), 0.01, "in time"), (Stuck(), 100, "is already")):
        faults = lb.match(SMALL, [bot, "random"], games=2, answer_seconds=seconds)["faults"]
        assert [cause in fault for fault in faults] == [True, True]


BOT = """
import linkboard as lb
class Fussy(lb.Bot):
    def __init__(self, **given):
        self.given = given
    def choose(self, game):
        raise ValueError([*self.given.values(), round(self.time_left(), -1)])
"""


@pytest.mark.slow
def test_a_bot_in_a_file_takes_parameters_and_is_told_its_time(tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    player = f"{tmp_path / 'bot.py'}:Fussy,depth=3, c=.5,fast=false,weights=a,b.py,tag='07'"
    told = lb.study(SMALL, player=player, games=1)
    assert told["subjects"][0]["typical_game"] == []
    (fault,) = lb.match(SMALL, player, "random", games=1, keep_seats=True)["faults"]
    assert fault.endswith("[3, 0.5, False, 'a,b.py', '07', 30.0]")


@every_game
def test_a_level_is_an_opponent_in_any_game(name):
    opponent = lb.bot("level=2", seed=1)
    again = pickle.loads(pickle.dumps(opponent))
    game = lb.Game(name)
    for _ in range(4):
        step = opponent.choose(game)
        game.play(step)
        game.undo()
        game.play(again.choose(game))
        assert game.steps[-1] == step


def test_one_opponent_serves_many_games_and_does_not_repeat_itself():
    opponent = lb.bot("nodes=300", seed=0)
    for size, steps, win in ((3, "a1 c1 a2 c2", "a3"), (2, "b1 a1", "a2 b2")):
        assert opponent.choose(played(f"hex:size={size},swap=off", steps)) in win.split()
    opponent = lb.bot("random", seed=0)
    assert len({opponent.choose(lb.Game("hex")) for _ in range(9)}) > 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lb.match(SMALL, "random", "random", games=3), "so games is even"),
        (lambda: lb.match(SMALL, [First, "random"]), "an instance of a Bot"),
        (lambda: lb.match(SMALL, First(), "random", workers=2), "in this process alone"),
        (lambda: lb.match(SMALL, "random", "random", sprt=5), "two Elo differences"),
        (lambda: lb.match(SMALL, "random", "x.py:Bot,3"), "as name=value"),
        (lambda: lb.match(SMALL, "random", "random", seed="1"), "seed is a whole number"),
        (lambda: lb.match("examples/games/y.py:size=4", "random", "random"), "load_game"),
        (lambda: lb.study(SMALL, top_level=9), "top_level is a whole number"),
        (lambda: lb.study([]), "needs one"),
        (lambda: lb.study(SMALL, player=First()), "names its player"),
        (lambda: lb.review(7), "expected a spec"),
        (lambda: lb.review(SMALL, moves=["a1"]), "moves are text"),
        (lambda: lb.bot("level=9"), "level is a whole number"),
        (lambda: lb.bot("random").choose(played("hex:size=2", "a1 b1 a2")), "already over"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(lb.LinkboardError, match=cause):
        call()
