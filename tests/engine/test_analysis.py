import math
import os
import signal
import subprocess
import sys

import pytest

import linkboard as lb
from linkboard.core.tuning import Tuning
from linkboard.engine.players import bot_for
from linkboard.engine.tree_search import TreeSearch
from linkboard.game.game import ruleset_of, states_of
from linkboard.search.budget import BudgetTracker, all_cores, budget_of
from tests.engine.brute_force import SMALL, minimax
from tests.support import ANNOTATED, cases, every_game, on, played, random_game


def tree_search(game, nodes, memory=16 << 20):
    return TreeSearch(ruleset_of(game), 1, memory, ruleset_of(game).evaluation.evaluator).search(
        states_of(game), BudgetTracker(budget_of(None, nodes)), 0
    )


@every_game
def test_an_analysis_is_well_formed_repeatable_and_leaves_the_game_alone(name):
    game = random_game(name, 1, 5)
    steps, key = game.steps, game.key
    found = lb.analyze(game, nodes=400, seed=3)
    assert found == lb.analyze(game, nodes=400, seed=3)
    assert (game.steps, game.key) == (steps, key)
    assert found.best == found.lines[0].steps[0]
    assert 0 < sum(line.share for line in found.lines) <= 1 + 1e-9
    for line in found.lines:
        assert 0 <= line.value <= 1
        played(game.spec, steps + line.steps)
    assert lb.analyze(game, 0.05, threads=2).best in game.legal_moves()


@pytest.mark.parametrize(("spec", "length"), [on(*start, label=f"{start}") for start in SMALL])
def test_the_tree_proves_what_brute_force_finds(spec, length):
    """These hold swaps, contracts, draws and runs of steps by one player."""
    for seed in range(3 if length else 1):
        game = random_game(spec, seed, length)
        if game.outcome is None:
            exact, found = minimax(game), tree_search(game, 2_000_000)
            assert found.proven
            assert found.value == (1 - exact if game.player_to_move else exact)
            game.play(found.best)
            assert minimax(game) == exact


@pytest.mark.parametrize(
    ("spec", "length"), [on("hex:size=3,swap=off", 1), on("strands:layout=22/212/22", 1)]
)
def test_the_search_with_a_network_proves_what_brute_force_finds(spec, length):
    for seed in range(6):
        game = random_game(spec, seed, length)
        ruleset, exact = ruleset_of(game), minimax(game)
        search = TreeSearch(
            ruleset, 1, 16 << 20, ruleset.evaluation.evaluator, ruleset.evaluation.weights
        )
        found = search.search(states_of(game), BudgetTracker(budget_of(None, 100_000)), seed)
        assert (found.proven, found.value) == (True, abs(game.player_to_move - exact))
        game.play(found.best)
        assert minimax(game) == exact


@pytest.mark.slow
@every_game
def test_the_engine_beats_a_random_player_from_either_seat(name):
    wins = 0
    for seed in range(6):
        game = lb.Game("tangle:seed=1" if name == "tangle" else name)
        bots = {seed % 2: bot_for("nodes=300", seed), 1 - seed % 2: bot_for("random", seed)}
        while game.outcome is None:
            game.play(bots[game.player_to_move].choose(game))
        wins += game.outcome.player == seed % 2
    assert wins >= 5


@pytest.mark.slow
def test_a_strong_opening_is_swapped_and_a_weak_one_is_not():
    assert lb.analyze(played("hex:size=7", "d4"), nodes=20_000).best == "swap"
    assert lb.analyze(played("hex:size=7", "a1"), nodes=20_000).best != "swap"


def test_a_full_tree_keeps_searching():
    found = tree_search(lb.Game("hex:swap=off"), 30_000, memory=1)
    assert (found.nodes, found.proven) == (30_000, False)


def test_the_engine_declares_and_challenges_exactly():
    game = played("mirador", [*ANNOTATED, "a1"])
    found = lb.analyze(game, nodes=1)
    assert (found.best.endswith("+declare"), found.proven, found.value) == (True, True, 1)
    for case in cases("solved", "mirador"):
        game = played(case["game"], case["steps"])
        while game.outcome is None:
            game.play(lb.analyze(game, nodes=1).best)
        assert game.outcome.winner == case["winner"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"seconds": 0}, "seconds is more than 0"),
        ({"seconds": float("nan")}, "seconds is more than 0"),
        ({"nodes": 0}, "nodes is a whole number"),
        ({"nodes": 1.5}, "nodes is a whole number"),
        ({"threads": 0}, "threads is a whole number"),
        ({"seed": "x"}, "seed is a whole number"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(lb.LinkboardError, match=cause):
        lb.analyze(lb.Game("hex"), **settings)


def test_only_an_unfinished_game_is_analysed():
    with pytest.raises(lb.LinkboardError, match="the game is over"):
        lb.analyze(played("hex:size=2", "a1 b1 a2"))
    with pytest.raises(lb.LinkboardError, match="expected a Game"):
        lb.analyze("hex")


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
@pytest.mark.parametrize("call", ["analyze(game, 3600, book=False)", "playouts(game, 10**12)"])
def test_ctrl_c_stops_compiled_work(call):
    code = f"""
import signal, threading, linkboard as lb
signal.signal(signal.SIGINT, signal.default_int_handler)
game = lb.Game("hex")
lb.analyze(game, nodes=1, book=False), lb.playouts(game, 1)
threading.Timer(0.3, print, ["busy"], dict(flush=True)).start()
lb.{call}
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]
        finally:
            process.kill()


def test_a_timed_search_starts_no_more_threads_than_there_are_cores(monkeypatch):
    counts, spend = [], BudgetTracker.spend

    def counting(tracker, searches):
        counts.append(len(searches))
        spend(tracker, searches)

    monkeypatch.setattr(BudgetTracker, "spend", counting)
    lb.analyze(random_game("andantino", 1, 4), 0.02, threads=256)
    assert max(counts) == min(256, all_cores())


def test_calibration_sharpens_a_score_and_takes_off_the_movers_optimism():
    assert Tuning(confidence=2).calibrated(0.75) == pytest.approx(0.9)
    tuning = Tuning(confidence=2, optimism=math.log(3))
    assert [tuning.calibrated(score) for score in (0, 0.5, 0.75, 1)] == pytest.approx(
        [0, 0.25, 0.75, 1]
    )


def test_a_proven_draw_is_not_calibrated(monkeypatch):
    games = (random_game("torus:size=3", seed, 22) for seed in range(200))
    drawn = next(
        game for game in games if not game.outcome and tree_search(game, 5000).value == 0.5
    )
    monkeypatch.setattr(type(ruleset_of(drawn)), "tuning", Tuning(optimism=1))
    found = tree_search(drawn, 5000)
    assert (found.value, found.proven) == (0.5, True)


def test_a_score_is_unsettled_if_it_moves_as_the_search_goes_on():
    seen = set()
    for length in range(3, 13):
        game = played("mirador:swap=off", ANNOTATED[:length])
        *earlier, found = (lb.analyze(game, nodes=nodes, book=False) for nodes in (50, 100, 200))
        scores = [analysis.value for analysis in (*earlier, found)]
        assert found.unsettled == (max(scores) - min(scores) > 0.05 and not found.proven)
        seen.add(found.unsettled)
    assert seen == {True, False}


@pytest.mark.parametrize("spec", ["hex:size=4,swap=off", "torus:size=2"])
def test_threads_that_share_a_tree_prove_what_brute_force_finds(spec):
    for seed in range(6):
        game = random_game(spec, seed, 6)
        if game.outcome is None:
            ruleset = ruleset_of(game)
            weights = ruleset.evaluation.judging_weights(None)
            evaluators = ruleset.evaluation.own_evaluator(weights)
            search = TreeSearch(ruleset, 2, 16 << 20, evaluators, weights)
            found = search.search(states_of(game), BudgetTracker(budget_of(60)), seed)
            exact = minimax(game)
            assert (found.proven, found.value) == (True, abs(game.player_to_move - exact))
