"""Andantino: published counts, the unbounded field, and enclosure."""

import random
from dataclasses import astuple

import numpy as np
import pytest

import linkboard as lb
from linkboard.catalog.andantino import field
from linkboard.core.hexes import distance
from linkboard.game.game import states_of
from linkboard.native.jit import entry, jit
from linkboard.native.rule_hooks import StepList, legal, play, restore, save
from linkboard.native.structs import allocate
from tests.plain import referee_for
from tests.support import played


@jit
def _count(state, saved, lists, counts, ply):
    """Add to `counts` the sequences of each length that go on from this position."""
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
    # A recursive function must not be given a literal, so this works out the first ply, 0.
    first_ply = len(counts) - len(lists)
    _count(states[0], saved, lists, counts, first_ply)


@pytest.mark.slow
def test_move_counts_to_depth_10():
    states = states_of(played("andantino", "0,0 1,0"))
    counts = np.zeros(10, np.int64)
    count_sequences(states, allocate(field.AndantinoPosition, 10), allocate(StepList, 10), counts)
    assert counts.tolist() == [2, 6, 24, 120, 672, 4128, 27264, 193200, 1461516, 11657708]


@pytest.mark.slow
def test_white_wins_58_7_percent_of_random_games():
    wins = lb.playouts(lb.Game("andantino"), 400_000)["white"]
    assert wins / 400_000 == pytest.approx(0.587, abs=0.003)


def test_no_two_cells_within_reach_share_an_entry_of_the_grid():
    for r in range(1, field.WRAP_DISTANCE):
        # These are the two cells of row r nearest to 0,0 that share its entry.
        east = (-r * field.STRIDE) % field.GRID_SIZE
        for q in (east, east - field.GRID_SIZE):
            assert distance((q, r)) >= field.WRAP_DISTANCE


def q_of(step):
    q, _r = step.split(",")
    return int(q)


def test_the_longest_strip_stops_at_the_limit():
    game = played("andantino", "0,0 0,1 1,0")
    rng = random.Random(0)
    while game.outcome is None:
        # Run east, and step aside where that would make five.
        eastward = sorted(game.legal_moves(), key=lambda step: (-q_of(step), rng.random()))
        for step in eastward:
            game.play(step)
            if game.outcome is None or game.outcome.reason == "limit":
                break
            game.undo()
    assert game.outcome == lb.Outcome(None, None, "limit")
    assert len(game.steps) == 1000
    assert "Stopped at the limit of 1,000 tiles" in repr(game)
    assert max(map(q_of, game.steps)) > 350
    game.undo()
    assert lb.playouts(game, 100)["limit"] > 0


RING = ["1,0", "0,1", "-1,1", "-1,0", "0,-1", "1,-1"]


def test_a_tile_inside_an_enemy_ring_is_legal_and_loses():
    game = played("andantino", "0,0", setup={"white": RING}, to_move="black")
    assert game.outcome == lb.Outcome("white", 0, "enclosure")


def test_the_edge_does_not_help_to_enclose():
    setup = {"white": ["1,0", "2,-1"], "black": ["2,0"]}
    assert played("andantino:size=3", "1,1", setup=setup).outcome is None


@pytest.mark.slow
def test_fields_with_holes_are_judged_as_the_plain_referee_does():
    """Random play seldom leaves a pocket, so start from wide rings with gaps and strays."""
    rng = random.Random(1)
    wide_ring = [(q, r) for q in range(-2, 3) for r in range(-2, 3) if distance((q, r)) == 2]
    endings = set()
    for _ in range(400):
        setup = {"white": [], "black": []}
        for q, r in rng.sample(wide_ring, rng.choice([11, 12])):
            (color,) = rng.choices(["white", "black"], weights=[12, 1])
            setup[color].append(f"{q},{r}")
        to_move = rng.choice(["white", "black"])
        game = lb.Game("andantino", setup=setup, to_move=to_move)
        referee = referee_for(game.spec)
        referee.set_up(setup, to_move)
        while game.outcome is None:
            step = rng.choice(game.legal_moves())
            game.play(step)
            referee.play(step)
            outcome = astuple(game.outcome) if game.outcome else None
            assert outcome == referee.outcome(), (setup, game.steps)
        last_mover = game.stones[game.steps[-1]]
        winner = "mover" if game.outcome.winner == last_mover else "opponent"
        endings.add((game.outcome.reason, winner))
    assert endings == {("line", "mover"), ("enclosure", "mover"), ("enclosure", "opponent")}
