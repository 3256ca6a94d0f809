"""Weights lie beside the state, so that engines with different ones can meet."""

import dataclasses
import json
from dataclasses import replace

import numpy as np
import pytest

import linkboard as lb
from linkboard.engine.engine import Engine
from linkboard.game.game import ruleset_of
from linkboard.learning.weights import read_weights
from linkboard.search.budget import budget_of
from tests.support import on, played, random_game


def altered(weights, **tables):
    return dataclasses.replace(weights, tables={**weights.tables, **tables})


def opposite(weights):
    """Weights that take every good position for a bad one."""
    if shortlist := weights.shortlist:
        return replace(weights, shortlist={**shortlist, "value": -shortlist["value"]})
    return altered(weights, value=-weights.tables["value"])


@pytest.mark.parametrize("spec", [on("andantino"), on("mirador:swap=off"), on("strands:size=5")])
def test_an_analysis_uses_the_weights_that_it_is_given(spec, tmp_path):
    game = random_game(spec, seed=1, length=4)
    weights = ruleset_of(game).evaluation.weights
    weights.save(tmp_path / "weights.npz")
    opposite(weights).save(tmp_path / "other.npz")
    with_shipped = lb.analyze(game, nodes=300)
    assert lb.analyze(game, nodes=300, weights=tmp_path / "other.npz") != with_shipped
    assert lb.analyze(game, nodes=300, weights=str(tmp_path)) == with_shipped
    assert lb.analyze(game, nodes=300) == with_shipped


@pytest.mark.parametrize("seat", [0, 1])
def test_the_shipped_network_beats_its_opposite_in_one_game(seat):
    ruleset = ruleset_of(lb.Game("andantino"))
    shipped = Engine(ruleset, memory_mb=8, perfect=False)
    contrary = Engine(
        ruleset, memory_mb=8, perfect=False, weights=opposite(ruleset.evaluation.weights)
    )
    game = played("andantino", "0,0 1,0")
    while game.outcome is None:
        engine = shipped if game.player_to_move == seat else contrary
        game.play(engine.think(game, budget_of(seconds=None, nodes=2000)).best)
    assert game.outcome.player == seat


def test_weights_that_do_not_fit_are_refused(tmp_path):
    game = lb.Game("hex:size=5")
    path = tmp_path / "weights.npz"
    weights = ruleset_of(game).evaluation.weights
    own = weights.tables["own"]
    one_row_short = altered(weights, features=weights.tables["features"][:-1])
    for bad, cause in [
        (ruleset_of(lb.Game("strands")).evaluation.weights, "learnt for 'strands', not hex"),
        (dataclasses.replace(one_row_short, blocks={}), "do not fit the features of hex"),
        (one_row_short, "damaged"),
        (altered(weights, own=own[:, :5]), "damaged"),
        (altered(weights, own=own * np.nan), "damaged"),
    ]:
        bad.save(path)
        with pytest.raises(lb.LinkboardError, match=cause):
            lb.analyze(game, nodes=1, weights=tmp_path)
    with pytest.raises(lb.LinkboardError, match="weights is the path of a folder"):
        lb.analyze(game, nodes=1, weights=3)


def test_a_damaged_or_newer_file_is_refused(tmp_path):
    path = tmp_path / "weights.npz"
    ruleset_of(lb.Game("strands")).evaluation.weights.save(path)
    whole = path.read_bytes()
    np.save(tmp_path / "one.npy", np.zeros(3))
    flipped = whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:]
    for content in (b"", b"text", whole[:-40], flipped, (tmp_path / "one.npy").read_bytes()):
        path.write_bytes(content)
        with pytest.raises(lb.LinkboardError, match="damaged, or is not a file of weights"):
            read_weights(tmp_path)
    np.savez(path, header=json.dumps({"format": 4}))
    with pytest.raises(lb.LinkboardError, match="format 4: upgrade"):
        read_weights(tmp_path)
