"""Self-play, and the batches that are drawn from its games. None of this needs PyTorch."""

import itertools

import numpy as np
import pytest

import linkboard as lb
from linkboard.game.game import ruleset_of
from linkboard.learning.features import NO_FEATURE
from linkboard.learning.training.replay import (
    MOVER_OWNS,
    NO_CHOICE,
    NO_OWNER,
    OPPONENT_OWNS,
    UNLISTED,
    Replay,
)
from linkboard.learning.training.selfplay import SAMPLE, Games, Job, play_games
from linkboard.native.rule_hooks import NO_STEP
from tests.support import on, played
from tests.training.support import batch_of


def job_for(spec, samples, seed):
    game = lb.Game(spec)
    weights = ruleset_of(game).evaluation.weights
    return Job(game.spec, weights, simulations=16, samples=samples, seed=seed)


@pytest.mark.parametrize(
    "spec", [on("strands:size=4"), on("torus:size=3,rules=chicken"), on("andantino")]
)
def test_self_play_is_legal_and_repeatable_and_its_targets_are_chances(spec):
    notation = ruleset_of(lb.Game(spec)).notation
    job = job_for(spec, samples=60, seed=1)
    games = play_games(job)
    assert len(games.samples) >= 60
    assert games.samples.tobytes() == play_games(job).samples.tobytes()
    for sample in games.samples:
        line = list(games.steps[sample["start"] :][: sample["ply"]])
        if sample["detour"] != NO_STEP:
            line.append(sample["detour"])
        game = played(spec, notation.names_of(line))
        listed = notation.names_of(sample["steps"][sample["shares"] > 0])
        assert set(listed) <= set(game.legal_moves()) - {"end", "take"}
        assert 0 <= sample["score"] <= 1
        assert sample["shares"].sum() < 1.01


@pytest.mark.slow
def test_most_games_of_self_play_fork_from_the_one_before():
    games = play_games(job_for("strands", samples=8000, seed=0))
    _, first_samples = np.unique(games.samples["start"], return_index=True)
    is_fork = []
    for earlier, later in itertools.pairwise(games.samples[first_samples]):
        # A fork's opening is the start of the game before it, and then one step of its own.
        shared = later["ply"] - 1
        earlier_steps = games.steps[earlier["start"] :][:shared]
        later_steps = games.steps[later["start"] :][:shared]
        is_fork.append(shared >= 8 and np.array_equal(earlier_steps, later_steps))
    assert np.mean(is_fork) > 0.5


def test_a_batch_has_each_step_s_share_and_each_cell_s_owner():
    game = played("strands:layout=22/212/22,opening=free", "c1 c2 b2 a1 b3 b1 a2")
    assert game.outcome.winner == "black"
    batch = batch_of(game, ply=2, policy={"b2": 0.5, "a1": 0.25})
    # The empty cells are b1, b2, b3, a1 and a2, and Black's two stones are one node.
    assert batch.policy[:6].tolist() == [UNLISTED, 0.5, UNLISTED, 0.25, UNLISTED, NO_CHOICE]
    owners = [MOVER_OWNS, MOVER_OWNS, OPPONENT_OWNS, NO_OWNER, MOVER_OWNS, OPPONENT_OWNS]
    assert batch.owners[:6].tolist() == owners


@pytest.mark.slow
def test_a_batch_of_mixed_options_leaves_blank_the_slots_that_a_graph_has_not_filled():
    sample = np.zeros(1, SAMPLE)
    sample["detour"] = NO_STEP
    no_steps = np.zeros(0, np.int32)
    specs = [lb.Game(f"torus:size=2,rules={rules}").spec for rules in ("decisive", "west")]
    replay = Replay(batch_size=16)
    replay.add([Games(spec, no_steps, sample) for spec in specs], most=2)
    batch = replay.draw(np.random.default_rng(0))
    last_slot = batch.features[: batch.node_count, batch.slots_used - 1]
    assert last_slot[0] != NO_FEATURE
    assert last_slot[-1] == NO_FEATURE
