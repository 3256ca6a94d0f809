import itertools
import json
import os
import random
import signal
import subprocess
import sys
import threading

import pytest

import linkboard as lb
from linkboard.engine.compiling import compile_engine
from linkboard.engine.endings import proven_analysis
from linkboard.engine.players import bot_for
from linkboard.game.game import ruleset_of, states_of
from linkboard.lab.arena import play_out
from linkboard.search.budget import Budget, BudgetTracker, budget_of
from linkboard.search.ordering import MAX_PLY
from linkboard.solver import schedule, solve
from linkboard.solver.prover import Prover
from linkboard.solver.result import Proof
from tests.engine.brute_force import SMALL, minimax
from tests.support import ANNOTATED, NAMES, cases, here, on, played, random_game


def assert_line_bears_out(game, found):
    end = played(game.spec, game.steps + found.line)
    assert (end.outcome.winner, end.outcome.player) == (found.winner, found.player)


@pytest.mark.parametrize(
    ("spec", "case"),
    [
        on(case["game"], case, label=f"{name}-{number}")
        for name in NAMES
        for number, case in enumerate(cases("solved", name))
    ],
)
def test_the_solved_cases(spec, case):
    game = played(spec, case["steps"])
    found = lb.solve(game)
    assert (found.proven, found.winner) == (True, case["winner"])
    assert found.best in (case.get("winning") or game.legal_moves())
    assert len(found.line) <= case.get("plies", 1000)
    assert_line_bears_out(game, found)


@pytest.mark.parametrize(("spec", "length"), [on(*start, label=f"{start}") for start in SMALL])
def test_the_solver_finds_what_brute_force_does(spec, length):
    for seed in range(4 if length else 1):
        game = random_game(spec, seed, length)
        if game.outcome is None:
            exact, found, steps = minimax(game), lb.solve(game), game.steps
            assert game.steps == steps
            own = 1 - exact if game.player_to_move else exact
            assert found.status == {1: "win", 0.5: "draw", 0: "loss"}[own]
            assert_line_bears_out(game, found)
            game.play(found.best)
            assert minimax(game) == exact


def test_every_opening_of_the_smallest_torus():
    results = {"white": "d1 d2 c1 b2 b3 a2", None: "c2 b1 a1 a3", "black": "c3 b4"}
    for winner, steps in results.items():
        for step in steps.split():
            found = lb.solve(played("torus:size=2", step))
            assert (found.proven, found.winner) == (True, winner)


def test_what_is_out_of_reach_is_unknown():
    found = lb.solve(lb.Game("hex"), seconds=0.05, memory_mb=4)
    assert (found.status, found.proven, found.winner, found.best) == ("unknown", False, None, None)


def test_a_bound_is_the_depth_that_was_searched_in_full():
    game = played("andantino", cases("solved", "andantino")[2]["steps"])
    prover = Prover(ruleset_of(game), 4 << 20)
    assert prover.prove(game, BudgetTracker(Budget()), deepest=7) is None
    assert prover.horizon == 8
    assert len(lb.solve(game).line) == 9


def test_mirador_wins_within_three_placements():
    for moves in (17, 18):
        game = played("mirador", ANNOTATED[:moves])
        found = lb.solve(game)
        assert found.winner == "blue"
        assert_line_bears_out(game, found)


def winning_replies(prover, game):
    return len(prover.winning_steps(game, MAX_PLY, BudgetTracker(Budget()), 99))


@pytest.mark.slow
def test_the_span_engine_is_perfect_and_stubborn_in_its_table_and_beyond():
    prover = Prover(ruleset_of(lb.Game("span")), 256 << 20)
    for seed, balls in itertools.product(range(3), range(5, 13)):
        game = random_game("span", seed + 10 * balls, balls)
        is_stored = ruleset_of(game).solving.stored_line(states_of(game)) is not None
        found = lb.analyze(game, 30)
        ways = {
            s: winning_replies(prover, played("span", [*game.steps, s])) for s in game.legal_moves()
        }
        assert (found.proven, found.value) == (True, min(ways.values()) == 0)
        assert ways[found.best] == min(ways.values())
        assert is_stored == (balls <= (7 if found.value else 9))


@pytest.mark.slow
def test_a_line_that_beat_the_top_level_at_span_cannot_simply_be_repeated():
    def game_against(seed):
        bots = [bot_for("level=6", seed), bot_for("level=6", 0)]
        return play_out(lb.Game("span"), bots, ["White", "Black"])

    games = [game_against(seed) for seed in range(5)]
    assert {game.winner for game in games} == {"black"}
    assert len({tuple(game.steps[:18]) for game in games}) >= 3


def test_spans_table_covers_every_start_and_knows_who_wins():
    rng = random.Random(0)
    for _ in range(50):
        game = lb.Game("span")
        for _ in range(8):
            line = ruleset_of(game).solving.stored_line(states_of(game))
            assert line.winner == 1 or len(game.steps) > 1
            assert ruleset_of(game).notation.names_of(line.codes)[0] in game.legal_moves()
            game.play(rng.choice(game.legal_moves()))


def test_the_command_says_what_is_proven():
    assert "Proven: Black wins." in here("solve", "hex:size=3,swap=off").stdout
    assert "the second player wins" in here("solve", "hex:size=3", "--moves", "b2").stdout
    assert "Not proven" in here("solve", "hex", "--seconds", 0.05).stdout
    found = json.loads(here("solve", "hex:size=3,swap=off", "--moves", "a1", "--json").stdout)
    assert (found["status"], found["winner"], found["proven"]) == ("win", "white", True)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_stops_a_solve_and_still_reports():
    code = """
import sys
import threading
from linkboard.cli.main import main
from linkboard.solver.solve import Solver
run_stage = Solver._run_stage
Solver._run_stage = lambda *given: print("busy", flush=True) or run_stage(*given)
sys.argv[1:] = ["solve", "hex", "--seconds", "3600"]
main()
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert b"Not proven" in process.communicate(timeout=60)[0]
            assert process.returncode == 130
        finally:
            process.kill()


@pytest.mark.slow
def test_ordering_by_playouts_can_be_kept_to_endings():
    def playouts(spec, only_in_endings):
        game = lb.Game(spec)
        prover = Prover(ruleset_of(game), 1 << 20, playouts_only_in_endings=only_in_endings)
        prover.ask(game, 0, MAX_PLY, BudgetTracker(Budget(nodes=1)))
        return prover.search.query.ordering_playouts

    small = "strands:layout=23/323/32"
    assert playouts("strands", True) == 0 < playouts("strands", False) == playouts(small, True)


@pytest.mark.slow
@pytest.mark.parametrize("threads", [1, 2, 3])
@pytest.mark.parametrize(
    ("spec", "steps", "winner"),
    [
        on("mirador", ANNOTATED[:13], "blue"),
        on("hex:size=6,swap=off", "b2", "black"),
        on("andantino", "0,0 1,0 0,1 1,-1 0,-1 -1,1 -1,0 -2,1 1,1 -1,2 2,0 0,2 1,-2 0,-2", "white"),
    ],
)
def test_deep_wins_are_found_on_any_number_of_threads(spec, steps, winner, threads, monkeypatch):
    monkeypatch.setattr(schedule, "SHORTENING_NODES", 100)
    game = played(spec, steps)
    found = solve.Solver(game, threads, 64, stored=False).solve(budget_of(300))
    assert found.winner == winner
    assert_line_bears_out(game, found)


@pytest.mark.slow
def test_what_only_the_engine_proves_is_solved_too(monkeypatch):
    monkeypatch.setattr(solve.Solver, "_by_depth_first", lambda *_: None)
    monkeypatch.setattr(solve.LongProof, "result", lambda _: None)
    game = played("mirador", ANNOTATED[:17])
    assert [lb.solve(game, threads=threads).winner for threads in (1, 2)] == ["blue"] * 2


@pytest.mark.parametrize("spec", [on("strands:size=4"), on("mirador")])
def test_the_engine_has_all_of_the_time_that_analyze_would_give_it(spec, monkeypatch):
    game, has_begun, deadlines = lb.Game(spec), threading.Event(), []
    compile_engine(game)

    def think(_engine, game, budget):
        deadlines.append(budget.deadline)
        has_begun.set()
        return proven_analysis(game, Proof(0, game.legal_moves()[:1]), 1)

    def depth_first(*_):
        assert has_begun.wait(60)

    monkeypatch.setattr(solve.Engine, "think", think)
    monkeypatch.setattr(solve.Engine, "finished", lambda _engine, _game, line, *_: line)
    monkeypatch.setattr(solve.Solver, "_by_depth_first", depth_first)
    budget = budget_of(300)
    assert solve.Solver(game, 2, 64).solve(budget).player == 0
    assert deadlines[0] == pytest.approx(budget.deadline, abs=0.5)


@pytest.mark.parametrize("stored", [True, False])
def test_the_shortest_win_is_found_when_the_first_search_had_no_time(stored, monkeypatch):
    monkeypatch.setattr(solve.Solver, "_first_try", lambda *_: None)
    case = cases("solved", "andantino")[1]
    game = played(case["game"], case["steps"])
    found = solve.Solver(game, 2, 64, stored=stored).solve(budget_of(300))
    assert len(found.line) == case["plies"]


@pytest.mark.slow
def test_a_short_solve_does_not_wait_for_a_table_that_threads_can_share(monkeypatch):
    grown = []
    monkeypatch.setattr(solve.ProofTable, "grow_to_full_size", grown.append)
    found = solve.Solver(lb.Game("hex"), 4, 64).solve(budget_of(0.3))
    assert (found.status, grown) == ("unknown", [])
