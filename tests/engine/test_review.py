import json

import pytest

from linkboard.engine.budget import Budget
from linkboard.engine.players import bot_for
from linkboard.engine.review import Mistake, Review
from tests.support import command, every_game, played, random_game


def review(game, nodes):
    found = list(Review(game, Budget(nodes=nodes)).findings())
    mistakes = [item for item in found if isinstance(item, Mistake)]
    return [item for item in reversed(found) if item not in mistakes], mistakes


@every_game
def test_every_kind_of_step_is_reviewed(name):
    game = random_game("torus:rules=chicken" if name == "torus" else f"{name}:swap=on", 3)
    standings, mistakes = review(game, 60)
    assert [standing.turns for standing in standings] == list(range(len(game.turns) + 1))
    assert standings[-1].value == {0: 1, 1: 0, None: 0.5}[game.outcome.player]
    for slip in mistakes:
        assert sorted(slip.better) != sorted(slip.played) == sorted(game.turns[slip.turn - 1])
        assert slip.better_value > slip.value


@pytest.mark.xdist_group("hex")
def test_perfect_play_has_no_mistake_and_a_lost_win_is_one():
    game, bot = played("hex:size=4"), bot_for("nodes=50000", 0)
    while game.outcome is None:
        game.play(bot.choose(game))
    assert review(game, 50_000)[1] == []
    done = command("review", "hex:size=3,swap=off", "--moves", "a1 b2 b1 a2 c1 c2", "--json")
    (slip,) = json.loads(done.stdout)["mistakes"]
    assert (slip["turn"], slip["value"], slip["better_value"], slip["proven"]) == (1, 0, 1, True)
