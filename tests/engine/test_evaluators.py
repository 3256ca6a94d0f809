"""Weights lie beside the state, so that engines with different ones can meet."""

import pytest

import linkboard as lb
from linkboard.compiled.structs import as_array, duplicate
from linkboard.engine.analysis import Engine
from linkboard.engine.budget import budget_of
from linkboard.game.game import ruleset_of
from tests.support import on, played, random_game


def think(engine, game, nodes=300):
    return engine.think(game, budget_of(None, nodes))


def altered(ruleset, table, change):
    evaluator = duplicate(ruleset.evaluator)
    as_array(evaluator)[table] = change(as_array(evaluator)[table])
    return evaluator


@pytest.mark.parametrize(
    ("spec", "table", "change"),
    [
        on("andantino", "score", lambda weights: -weights),
        on("mirador:swap=off", "term_weights", lambda weights: -weights),
        on("strands:size=5", "shape_weights", lambda weights: 1),
    ],
)
def test_an_engine_searches_with_its_own_copy_of_the_weights_that_it_is_given(spec, table, change):
    game = random_game(spec, 1, 4)
    ruleset = ruleset_of(game)
    other = altered(ruleset, table, change)
    before = ruleset.evaluator.tobytes(), other.tobytes()
    shipped, changed, copied = (
        think(Engine(ruleset, memory_mb=8, evaluator=evaluator), game)
        for evaluator in (None, other, duplicate(ruleset.evaluator))
    )
    assert shipped == copied != changed
    assert (ruleset.evaluator.tobytes(), other.tobytes()) == before


@pytest.mark.xdist_group("andantino")
@pytest.mark.parametrize("seat", [0, 1])
def test_the_shipped_network_beats_its_opposite_in_one_game(seat):
    ruleset = ruleset_of(lb.Game("andantino"))
    opposite = altered(ruleset, "score", lambda weights: -weights)
    engines = [Engine(ruleset, memory_mb=8, evaluator=own) for own in (None, opposite)]
    game = played("andantino", "0,0 1,0")
    while game.outcome is None:
        game.play(think(engines[game.player_to_move ^ seat], game, 2000).best)
    assert game.outcome.player == seat
