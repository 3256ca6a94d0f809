import random

import numpy as np
import pytest

import linkboard as lb
from linkboard.catalog.andantino.network import lead_of, logit_of
from linkboard.compiled.jit import entry
from linkboard.game.game import ruleset_of, states_of
from tests.support import ROOT, played

pytestmark = pytest.mark.xdist_group("andantino")


@entry
def _run_network(states, networks, logits):
    for slot in range(len(logits)):
        logits[slot] = logit_of(states[0], networks[0], states[0].open_cells[slot])
    return lead_of(states[0], networks[0])


def judged(game):
    states = states_of(game)
    logits = np.zeros(states[0].open_count)
    return _run_network(states, ruleset_of(game).evaluator, logits), logits


def random_games():
    for seed in range(20):
        game, rng = lb.Game("andantino"), random.Random(seed)
        while game.outcome is None and len(game.steps) < 6 + seed:
            game.play(rng.choice(game.legal_moves()))
        if game.outcome is None:
            yield game


@pytest.mark.parametrize("move", [lambda q, r: (-r, q + r), lambda q, r: (r, q)])
def test_a_turned_or_mirrored_field_is_judged_alike(move):
    leads = []
    for game in random_games():
        steps = ["{},{}".format(*move(*map(int, step.split(",")))) for step in game.steps]
        (lead, logits), (moved_lead, moved) = judged(game), judged(played("andantino", steps))
        assert moved_lead == pytest.approx(lead, abs=1e-3)
        assert sorted(moved) == pytest.approx(sorted(logits), abs=1e-3)
        leads.append(lead)
    assert min(leads) < -1
    assert max(leads) > 1


def test_training_runs_the_same_network_as_the_engine(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    import andantino_samples
    import fit_andantino

    quiet = 0
    for game in random_games():
        if sample := andantino_samples.sample_of(game, lb.analyze(game, nodes=100)):
            network, (lead, logits) = ruleset_of(game).evaluator[0], judged(game)
            weights = {name: network[name] for name in network.dtype.names}
            batch = fit_andantino.Pass(weights, [sample])
            assert batch.second @ weights["score"] == pytest.approx([lead], abs=1e-3)
            assert batch.units @ weights["policy"] == pytest.approx(logits, abs=1e-3)
            quiet += 1
    assert quiet >= 5
