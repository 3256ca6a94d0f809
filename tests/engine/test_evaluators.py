"""Weights lie beside the state, so that engines with different ones can meet."""

import dataclasses
import json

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
    return altered(weights, value=-weights.tables["value"])


@pytest.mark.parametrize("spec", [on("andantino"), on("mirador:swap=off"), on("strands:size=5")])
def test_an_analysis_uses_the_weights_that_it_is_given(spec, tmp_path):
    game = random_game(spec, 1, 4)
    ruleset_of(game).evaluation.weights.save(tmp_path / "weights.npz")
    opposite(ruleset_of(game).evaluation.weights).save(tmp_path / "other.npz")
    shipped, changed, copied, again = (
        lb.analyze(game, nodes=300, weights=weights)
        for weights in (None, tmp_path / "other.npz", str(tmp_path), None)
    )
    assert shipped == copied == again != changed


@pytest.mark.xdist_group("andantino")
@pytest.mark.parametrize("seat", [0, 1])
def test_the_shipped_network_beats_its_opposite_in_one_game(seat):
    ruleset = ruleset_of(lb.Game("andantino"))
    both = None, opposite(ruleset.evaluation.weights)
    engines = [Engine(ruleset, memory_mb=8, perfect=False, weights=each) for each in both]
    game = played("andantino", "0,0 1,0")
    while game.outcome is None:
        game.play(engines[game.player_to_move ^ seat].think(game, budget_of(None, 2000)).best)
    assert game.outcome.player == seat


@pytest.mark.xdist_group("hex")
def test_weights_that_do_not_fit_are_refused(tmp_path):
    game, path = lb.Game("hex:size=5"), tmp_path / "weights.npz"
    weights = ruleset_of(game).evaluation.weights
    features, own = weights.tables["features"], weights.tables["own"]
    for bad, cause in [
        (ruleset_of(lb.Game("strands")).evaluation.weights, "learnt for 'strands', not hex"),
        (altered(weights, features=features[:-1]), "do not fit the features of hex"),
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
    np.savez(path, header=json.dumps({"format": 2}))
    with pytest.raises(lb.LinkboardError, match="format 2: upgrade"):
        read_weights(tmp_path)
