"""Andantino's features are the same however the field lies."""

import itertools
import random

import numpy as np
import pytest

import linkboard as lb
from linkboard.catalog.andantino.network import lead_of, logit_of
from linkboard.game.game import ruleset_of, states_of
from linkboard.native.jit import entry
from tests.support import played


@entry
def _run_network(states, networks, logits):
    for slot in range(len(logits)):
        logits[slot] = logit_of(states[0], networks[0], states[0].open_cells[slot])
    return lead_of(states[0], networks[0])


def judged(game):
    """The mover's log-odds, and each open cell's logit."""
    states = states_of(game)
    logits = np.zeros(states[0].open_count)
    return _run_network(states, ruleset_of(game).evaluation.evaluator, logits), logits


def random_games():
    for seed in range(20):
        game = lb.Game("andantino")
        rng = random.Random(seed)
        while game.outcome is None and len(game.steps) < 6 + seed:
            game.play(rng.choice(game.legal_moves()))
        if game.outcome is None:
            yield game


def turned(q, r):
    return -r, q + r


def mirrored(q, r):
    return r, q


def image_of(game, move):
    """The same game, with every tile moved."""
    tiles = [map(int, step.split(",")) for step in game.steps]
    return played("andantino", [f"{q},{r}" for q, r in itertools.starmap(move, tiles)])


@pytest.mark.parametrize("move", [turned, mirrored])
def test_a_turned_or_mirrored_field_is_judged_alike(move):
    leads = []
    for game in random_games():
        lead, logits = judged(game)
        image_lead, image_logits = judged(image_of(game, move))
        assert image_lead == pytest.approx(lead, abs=1e-3)
        assert sorted(image_logits) == pytest.approx(sorted(logits), abs=1e-3)
        leads.append(lead)
    assert min(leads) < -1
    assert max(leads) > 1
