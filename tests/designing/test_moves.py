"""Stones that move, and games that end by repetition or at a limit of their own."""

import random

import numpy as np
import pytest

import linkboard as lb
from linkboard.coach.remarks import name_of_turn
from linkboard.engine.players import bot_for
from linkboard.game.game import ruleset_of, scene_of, states_of, status_of, view_of
from linkboard.lab.study.design import first_moves
from linkboard.learning.graph import Graph, gather_steps, make_graph
from linkboard.native.jit import entry
from linkboard.native.rule_hooks import StepList
from linkboard.native.structs import allocate
from linkboard.records.files import parse_records
from linkboard.records.lbr import write_lbr
from linkboard.records.record import record_of
from tests.designing.support import EXAMPLES, play_both_ways, write_game
from tests.support import played

pytestmark = pytest.mark.slow

# Each colour has one stone, which steps to a neighbour, and wins by stepping onto the other.
CHASE = """
    def begin(self):
        self.place(min(self.cells), 0)
        self.place(max(self.cells), 1)
    def targets(self, cell):
        return self.neighbors(cell)
    def judge(self, cell):
        if not self.stones(self.opponent):
            self.win(self.mover, "capture")
"""
TO_AND_FRO = "a1-a2 c3-c2 a2-a1 c2-c3 "


@pytest.fixture
def loa():
    return lb.load_game(EXAMPLES / "lines_of_action.py")


@pytest.fixture
def chase(tmp_path):
    def load(settings, board="rules.square(3)"):
        lines = "".join(f"    {line}\n" for line in settings.splitlines())
        return lb.load_game(write_game(tmp_path, CHASE + lines, board, base="MovingRules"))

    return load


def count_sequences(game, depth):
    if depth == 1:
        return len(game.legal_moves())
    total = 0
    for step in game.legal_moves():
        game.play(step)
        total += count_sequences(game, depth - 1)
        game.undo()
    return total


def test_lines_of_action_has_its_published_counts(loa):
    assert [count_sequences(lb.Game(loa), depth) for depth in (1, 2, 3)] == [36, 1244, 44952]


@pytest.mark.extras
def test_openspiel_agrees_on_lines_of_action(loa):
    import pyspiel

    finished = 0
    for seed in range(12):
        game, chance = lb.Game(loa), random.Random(seed)
        state = pyspiel.load_game("lines_of_action").new_initial_state()
        while not state.is_terminal():
            theirs = {
                state.action_to_string(at).replace("x", "-"): at for at in state.legal_actions()
            }
            assert set(game.legal_moves()) == set(theirs), game.steps
            game.play(step := chance.choice(sorted(theirs)))
            state.apply_action(theirs[step])
        # OpenSpiel draws a game at its first repetition.
        if any(state.returns()):
            assert game.outcome.player == state.returns().index(1)
            finished += 1
    assert finished >= 4


def test_a_move_is_one_step_in_every_form(loa):
    game = played(loa, "B1-B3 h2–f2 c1xa3")
    assert game.turns == [["b1-b3"], ["h2-f2"], ["c1-a3"]]
    assert list(game.stones.items())[:3] == [("b3", "black"), ("f2", "white"), ("a3", "black")]
    assert name_of_turn(game, ["c1-a3"]) == "c1-a3"
    assert [shape.style.role for shape in scene_of(game).shapes].count("arrow") == 1
    assert " 1  .  . ( )" in str(game)
    for text in (write_lbr(record_of(game)), "1. b1-b3 h2–f2\n2. c1xa3", "b1-b3, h2-f2, c1-a3"):
        (record,) = parse_records(text, game=None if "[" in text else loa)
        assert record.game.steps == game.steps


@pytest.mark.parametrize(
    ("step", "why"),
    [
        ("b1", "b1 alone is not a move: pick a black stone"),
        ("a2-c2", "Black has no stone on a2"),
        ("b1-b2", "as far as its line has stones, which here is 2"),
        ("b1-c4", "moves in a straight line"),
        ("b1-b1", "moves in a straight line"),
        ("b1-b9", "a move is written as a1-b1"),
        ("pass", "only a player with no move may pass"),
    ],
)
def test_an_illegal_move_is_explained(loa, step, why):
    with pytest.raises(lb.IllegalMove, match=why):
        lb.Game(loa).play(step)


def test_a_study_tells_the_moves_of_one_stone_apart(loa):
    moves = first_moves(lb.Game(loa))
    assert moves["b1-b3"] == {"b1-b3", "g1-g3", "b8-b6", "g8-g6"}
    assert (len(moves), sum(map(len, moves.values()))) == (9, 36)


def test_the_engine_takes_a_win_by_a_move(loa):
    stones = {"black": ["a1", "b1", "d2"], "white": ["h8", "h6", "f8"]}
    game = lb.Game(loa, setup=stones)
    game.play(bot_for("nodes=50", 0).choose(game))
    assert status_of(game) == "Black wins with one group."


@entry
def _describe(states, tables, lists, graphs):
    gather_steps(states[0], lists[0], is_thorough=False)
    make_graph(states[0], tables[0], lists[0], graphs[0])


def test_a_network_has_a_node_for_each_move_with_an_edge_from_each_end(loa):
    game = played(loa, "b1-b3")
    ruleset = ruleset_of(game)
    tables = ruleset.evaluation.evaluator_for(None)
    lists, graphs = allocate(StepList), allocate(Graph)
    _describe(states_of(game), tables, lists, graphs)
    graph = graphs[0]
    for index, move in enumerate(game.legal_moves()):
        node = graph.step_nodes[index]
        ends = [tables[0].node_of[ruleset.notation.code_of(cell)] for cell in move.split("-")]
        assert list(graph.sources[graph.first_edge[node] : graph.first_edge[node + 1]]) == ends


@pytest.mark.parametrize(
    ("settings", "laps", "status", "note"),
    [
        ("again = rules.Repetition()", 2, "Drawn by repetition.", "has come up 2 times"),
        ("again = rules.Repetition(2, loses=True)", 1, "Black wins by repetition.", ""),
        ("most = rules.Limit(12)", 3, "Drawn at the limit on the game's length.", "1 more step."),
    ],
)
def test_a_game_that_goes_round_ends_by_its_own_rule(chase, settings, laps, status, note):
    game = played(chase(settings), TO_AND_FRO * laps)
    assert status_of(game) == status
    (record,) = parse_records(write_lbr(record_of(game)))
    assert record.game.outcome == game.outcome
    game.undo()
    assert note in view_of(game).note
    game.play("c2-b2")
    assert bool(game.outcome) == ("Limit" in settings)
    assert "limit" not in lb.playouts(lb.Game(game.spec), 200)
    assert all(ours.key == twin.key for ours, twin in play_both_ways(game.spec))


def best_score(game):
    """The mover's result by plain minimax, which shares nothing between lines."""
    if game.outcome:
        would_move = len(game.steps) % 2
        return {None: 0, would_move: 1}.get(game.outcome.player, -1)
    scores = []
    for step in game.legal_moves():
        game.play(step)
        scores.append(-best_score(game))
        game.undo()
        if scores[-1] == 1:
            break
    return max(scores)


def positions_within(game, depth):
    yield game
    for step in game.legal_moves() if depth else ():
        yield from positions_within(played(game.spec, [*game.steps, step]), depth - 1)


def test_proofs_take_the_past_into_account(chase):
    # With no captures, a game is lost by whoever first has nowhere new to go.
    settings = "again = rules.Repetition(2, loses=True)\nmost = rules.Limit(14)\n"
    settings += "def targets(self, cell):\n    return self.liberties(cell)"
    for game in positions_within(lb.Game(chase(settings, "rules.square(3, 2)")), depth=5):
        if game.outcome:
            continue
        mover = game.player_to_move
        expected = {1: mover, -1: 1 - mover, 0: None}[best_score(game)]
        solution = lb.solve(game, 20)
        assert (solution.status != "unknown", solution.player) == (True, expected), game.steps


def test_each_game_of_a_batch_has_its_own_past(chase):
    name = chase("again = rules.Repetition(2)")
    env = lb.BatchEnv(name, 8)
    batch, chance = env.reset(), random.Random(0)
    games = [lb.Game(name) for _ in range(8)]
    repetitions = 0
    for _ in range(40):
        actions = [chance.choice(np.flatnonzero(mask)) for mask in batch.masks]
        batch = env.step(actions)
        for number, action in enumerate(actions):
            games[number].play(env.steps[action])
            outcome = games[number].outcome
            assert batch.done[number] == bool(outcome)
            if outcome:
                repetitions += outcome.reason == "repetition"
                games[number] = lb.Game(name)
    assert repetitions > 5


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("x = 1", "add targets"),
        (f"{CHASE}\n    def targets(self, cell):\n        return self.cells", "to its own cell"),
        (f"{CHASE}\n    def move(self, cell):\n        pass", r"def move\(self, start, end\)"),
        (f"{CHASE}\n    most = rules.Limit(5000)", "1 to 2,000 steps"),
        (f"{CHASE}\n    again = rules.Repetition(1)", "from 2 to 9"),
    ],
)
def test_a_mistake_about_moves_is_named(body, cause, tmp_path):
    with pytest.raises(lb.BadRules, match=cause):
        lb.Game(lb.load_game(write_game(tmp_path, body, base="MovingRules")))


def test_a_position_with_too_many_moves_is_refused(tmp_path):
    body = """
        def begin(self):
            self.place(self.side("top"), 0)
        def targets(self, cell):
            return self.empty
    """
    with pytest.raises(lb.BadRules, match="at most 2,000 legal steps"):
        lb.Game(lb.load_game(write_game(tmp_path, body, "rules.square(14)", base="MovingRules")))


def test_a_study_of_moves_charts_them_and_counts_every_kind_of_draw(chase, tmp_path):
    name = chase("most = rules.Limit(8)", "rules.square(7)")
    summary = lb.study(f"{name}:swap=off", games=60, player="random", out=tmp_path / "study")
    (subject,) = summary["subjects"]
    assert [move["cells"] for move in subject["first_moves"]] == [["a1-a2", "a1-b1"]]
    assert "Draws are 100" in " ".join(subject["reasons"])
