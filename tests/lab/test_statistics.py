"""Intervals cover the truth as often as they claim to, and the counters count rightly."""

import math
import pickle
import random

import numpy as np
import pytest
from scipy.stats import binomtest

from linkboard.lab.statistics import Distinct, Mean, Scores, elo_for, score_for, wilson

QUARTERS = np.linspace(0, 1, 5)
"""The scores that a pair of games can have."""


def scores_of(values):
    return Scores(len(values), float(np.sum(values)), float(np.sum(np.square(values))))


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (7, 10), (55, 100), (20, 20)])
def test_wilsons_interval_is_scipys(wins, games):
    ours = wilson(wins / games, games)
    theirs = binomtest(wins, games).proportion_ci(method="wilson")
    assert (ours.low, ours.high) == pytest.approx((theirs.low, theirs.high))


@pytest.mark.parametrize("pairs", [10, 50, 400])
@pytest.mark.parametrize(
    "chances",
    [
        [0.25, 0, 0.5, 0, 0.25],
        [0.5, 0, 0, 0, 0.5],
        [0.02, 0, 0.9, 0, 0.08],
        [0.0025, 0, 0.095, 0, 0.9025],
        [0.05, 0.15, 0.3, 0.3, 0.2],
    ],
    ids=["independent", "twins", "seat decides", "lopsided", "draws"],
)
def test_the_interval_covers_the_true_score(chances, pairs):
    rng = np.random.default_rng(0)
    truth = QUARTERS @ chances
    found = [scores_of(rng.choice(QUARTERS, pairs, p=chances)).estimate() for _ in range(1500)]
    covered = np.mean([score.low <= truth <= score.high for score in found])
    assert 0.925 < covered < (0.975 if pairs == 400 else 1.001)


def test_a_clean_sweep_has_an_interval():
    score = scores_of(np.ones(10)).estimate()
    assert 0.6 < score.low < 0.85
    assert score.high == 1
    assert elo_for(score.high) == math.inf
    assert elo_for(score_for(120)) == pytest.approx(120)


@pytest.mark.parametrize("elo", [0, 80])
def test_the_sequential_test_errs_about_one_time_in_twenty(elo):
    rng = np.random.default_rng(elo)
    errors = 0
    for _ in range(600):
        scores = Scores()
        while scores.verdict(0, 80) is None:
            scores.add(rng.binomial(2, score_for(elo)) / 2)
        if scores.verdict(0, 80) != (elo > 0):
            errors += 1
    assert 0.01 < errors / 600 < 0.075


@pytest.mark.parametrize("count", [4, 50])
def test_a_means_interval_holds_the_truth_19_times_in_20(count):
    rng = random.Random(count)
    held = 0
    for _ in range(1500):
        mean = Mean()
        for _ in range(count):
            mean.add(rng.gauss(40, 6))
        if mean.estimate().includes(40):
            held += 1
    assert 0.93 < held / 1500 < 0.97


def test_distinct_games_are_counted_exactly_and_then_in_fixed_memory():
    rng = random.Random(1)
    seen = Distinct(keep=4096)
    hashes = [rng.getrandbits(64) - 2**63 for _ in range(100_000)]
    for hashed in hashes[:4096] * 2:
        seen.add(hashed)
    assert len(seen) == 4096
    for hashed in hashes * 2:
        seen.add(hashed)
    assert len(seen) == pytest.approx(100_000, rel=0.05)
    assert len(pickle.dumps(seen)) < 100_000
