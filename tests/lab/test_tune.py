"""The search for a fair board."""

import json

import pytest

import linkboard as lb
from linkboard.game.game import ruleset_of
from linkboard.lab.arena import Played
from linkboard.lab.tally import Tally
from linkboard.lab.tuner import Choice
from tests.support import here

BRIEF = ("--player", "nodes=5", "--rounds", 2, "--boards", 2, "--games", 1, "--confirm", 6)


@pytest.mark.parametrize("size", [4, 5, 6, 7])
def test_a_redesigned_layout_keeps_its_symmetry_and_as_many_numbers(size):
    first = lb.Game(f"strands:size={size}")
    alike = ruleset_of(first).symmetry.alike
    game = first
    for seed in range(20):
        before = game
        game = lb.Game(ruleset_of(before).painter.redesigned(seed))
        numbers = game.board.numbers
        assert numbers != before.board.numbers
        assert len(set(numbers.values())) >= len(set(first.board.numbers.values()))
        assert all(numbers[cell] == numbers[other] for cell in numbers for other in alike(cell))
    assert len(alike("a1")) == {4: 6, 5: 4, 6: 6, 7: 2}[size]


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["strands:size=4", "tangle"])
def test_the_pick_is_judged_on_fresh_games_alone_and_plays(spec, tmp_path):
    done = here("tune", spec, *BRIEF, "--workers", 1, "--out", tmp_path, "--json")
    told = json.loads(done.stdout)
    boards = [board["game"] for board in told["ranking"]]
    assert len(set(boards)) == 5
    assert boards[0] == told["game"]
    assert lb.Game(told["game"]).spec == boards[0]
    last = (tmp_path / "games.jsonl").read_text().splitlines()[-6:]
    assert told["player_wins"][0] == [json.loads(line)["player"] for line in last].count(0)
    assert told["games"] == 6
    assert told["fair"] is False
    assert told["confirmed"] is False
    assert "Not confirmed as fair" in here("tune", spec, *BRIEF, "--out", tmp_path).stdout


@pytest.mark.parametrize(
    ("steps", "first_wins", "confirmed"),
    [
        ("b1 b2 c1 c2 a1 a2 b3", 250, True),
        ("b1 b2 c1 c2 a1 a2 b3", 260, False),
        ("b1 c1 c2 a1 a2 b3 b2", 250, False),
    ],
)
def test_a_pick_is_confirmed_only_if_fair_with_every_number_used(steps, first_wins, confirmed):
    tally = Tally(lb.Game("strands:layout=11/221/11"))
    for number in range(500):
        player = 0 if number < first_wins else 1
        tally.add(Played("ab", steps.split(), ("black", "white")[player], player, "groups"))
    assert Choice([tally], tally, tally).summary()["confirmed"] == confirmed
