import random
from dataclasses import astuple

import numpy as np
import pytest

import linkboard as lb
from linkboard.catalog.andantino import field
from linkboard.game.game import states_of
from linkboard.native.jit import entry, jit
from linkboard.native.rule_hooks import StepList, legal, play, restore, save
from linkboard.native.structs import allocate
from tests.plain import referee_for
from tests.support import played

pytestmark = pytest.mark.xdist_group("andantino")


@jit
def _count(state, saved, lists, counts, ply):
    legal(state, lists[ply])
    counts[ply] += lists[ply].count
    if ply + 1 == len(counts):
        return 0
    save(state, saved[ply])
    for index in range(lists[ply].count):
        play(state, lists[ply].steps[index])
        _count(state, saved, lists, counts, ply + 1)
        restore(state, saved[ply])
    return 0


@entry
def count_sequences(states, saved, lists, counts):
    _count(states[0], saved, lists, counts, len(counts) - len(lists))


def test_move_counts_to_depth_10():
    counts, states = np.zeros(10, np.int64), states_of(played("andantino", "0,0 1,0"))
    count_sequences(states, allocate(field.AndantinoPosition, 10), allocate(StepList, 10), counts)
    assert counts.tolist() == [2, 6, 24, 120, 672, 4128, 27264, 193200, 1461516, 11657708]


def test_white_wins_58_7_percent_of_random_games():
    wins = lb.playouts(lb.Game("andantino"), 400_000)["white"]
    assert wins / 400_000 == pytest.approx(0.587, abs=0.003)


def test_no_two_cells_within_reach_share_a_slot():
    for r in range(1, field.WRAP_DISTANCE):
        q = -r * field.STRIDE % field.GRID_SIZE
        for near in (q, q - field.GRID_SIZE):
            assert max(abs(near), r, abs(near + r)) >= field.WRAP_DISTANCE


def test_the_longest_strip_stops_at_the_limit():
    game = played("andantino", "0,0 0,1 1,0")
    rng = random.Random(0)
    while game.outcome is None:
        # Run east, and step aside where that would make five.
        eastward = sorted(game.legal_moves(), key=lambda s: (-int(s.split(",")[0]), rng.random()))
        for step in eastward:
            game.play(step)
            if game.outcome is None or game.outcome.reason == "limit":
                break
            game.undo()
    assert game.outcome == lb.Outcome(None, None, "limit")
    assert len(game.steps) == 1000
    assert "Stopped at the limit of 1,000 tiles" in repr(game)
    assert max(int(step.split(",")[0]) for step in game.steps) > 350
    game.undo()
    assert lb.playouts(game, 100)["limit"] > 0


RING = ["1,0", "0,1", "-1,1", "-1,0", "0,-1", "1,-1"]


def test_a_tile_inside_an_enemy_ring_is_legal_and_loses():
    game = played("andantino", "0,0", setup={"white": RING}, to_move="black")
    assert game.outcome == lb.Outcome("white", 0, "enclosure")


def test_the_edge_does_not_help_to_enclose():
    setup = {"white": ["1,0", "2,-1"], "black": ["2,0"]}
    assert played("andantino:size=3", "1,1", setup=setup).outcome is None


def test_fields_with_holes_are_judged_as_the_plain_referee_does():
    """Random play seldom leaves a pocket, so start from wide rings with gaps and strays."""
    rng, reasons = random.Random(1), set()
    wide = [(q, r) for q in range(-2, 3) for r in range(-2, 3) if max(map(abs, (q, r, q + r))) == 2]
    for _ in range(400):
        setup = {"white": [], "black": []}
        for q, r in rng.sample(wide, rng.choice([11, 12])):
            setup[rng.choices(["white", "black"], [12, 1])[0]].append(f"{q},{r}")
        to_move = rng.choice(["white", "black"])
        game = lb.Game("andantino", setup=setup, to_move=to_move)
        referee = referee_for(game.spec)
        referee.set_up(setup, to_move)
        while game.outcome is None:
            step = rng.choice(game.legal_moves())
            game.play(step)
            referee.play(step)
            assert (game.outcome and astuple(game.outcome)) == referee.outcome(), (
                setup,
                game.steps,
            )
        reasons.add((game.outcome.reason, game.outcome.winner == game.stones[game.steps[-1]]))
    assert reasons == {("line", True), ("enclosure", True), ("enclosure", False)}
