import itertools
import math
import random
from collections import Counter

import pytest

import linkboard as lb
from linkboard.core.hexes import centered_rows, rows_of
from linkboard.engine.players import bot_for
from linkboard.game.game import scene_of, start_of, status_of, view_of
from linkboard.records.files import parse_records
from tests.designing.support import EXAMPLES, write_game
from tests.support import ROOT, played, random_game

MOST_LINES = {"y": 30, "havannah": 60, "gonnect": 80, "misere_span": 20, "fewest_strands": 30}
MOST_LINES |= {"lines_of_action": 65, "nex": 75, "twixt": 110, "conhex": 70, "slither": 90}


def load(name):
    return lb.load_game(EXAMPLES / f"{name}.py")


@pytest.mark.parametrize("name", MOST_LINES)
def test_an_example_is_short_and_credited(name):
    lines = (EXAMPLES / f"{name}.py").read_text("utf-8").splitlines()
    assert len(list(filter(str.strip, lines))) <= MOST_LINES[name]
    assert load(name) == name
    assert lb.games()[-1].designer


def their_names(name, size):
    """OpenSpiel's Havannah names a cell by its place in a rhombus with two corners cut off."""
    if name == "y":
        return {cell: cell for cell in lb.Game(f"y:size={size}").board.cells}
    rows = rows_of(centered_rows([2 * size - 1 - abs(row) for row in range(1 - size, size)]))
    return {
        f"{chr(ord('a') + x + max(0, y + 1 - size))}{y + 1}": cell
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
    }


@pytest.mark.extras
@pytest.mark.parametrize(
    ("name", "size", "games", "reasons"),
    [
        ("y", 4, 200, {"connection"}),
        ("y", 11, 60, {"connection"}),
        ("y", 19, 10, {"connection"}),
        ("havannah", 3, 300, {"bridge", "fork"}),
        ("havannah", 5, 300, {"bridge", "fork", "ring"}),
        ("havannah", 8, 100, {"bridge", "fork", "ring"}),
    ],
)
def test_openspiel_agrees_move_by_move(name, size, games, reasons):
    import pyspiel

    start = lb.Game(f"{load(name)}:size={size},swap=off")
    theirs, ours = pyspiel.load_game(name, {"board_size": size}), their_names(name, size)
    chance, seen = random.Random(size), set()
    for _ in range(games):
        game, state = start.copy(), theirs.new_initial_state()
        while not state.is_terminal():
            actions = {ours[state.action_to_string(at)]: at for at in state.legal_actions()}
            assert set(game.legal_moves()) == set(actions), game.steps
            assert game.player_to_move == state.current_player()
            game.play(step := chance.choice(list(actions)))
            state.apply_action(actions[step])
        winner = {1: 0, -1: 1, 0: None}[state.returns()[0]]
        assert game.outcome.player == winner, game.steps
        seen.add(game.outcome.reason)
    assert seen >= reasons


def gonnect_by_the_book(stones, color, earlier, touching):
    """Each legal cell with the position that it leads to. `earlier` may not come back."""

    def without_dead(board, dead):
        living = {at for at in board if any(near not in board for near in touching[at])}
        for _ in board:
            living |= {n for at in living for n in touching[at] if board.get(n) == board[at]}
        return {at: own for at, own in board.items() if at in living or own != dead}

    other = {"black": "white", "white": "black"}[color]
    tries = {at: without_dead(stones | {at: color}, other) for at in touching if at not in stones}
    return {at: new for at, new in tries.items() if earlier != new == without_dead(new, color)}


@pytest.mark.slow
def test_gonnect_captures_and_keeps_ko_as_the_book_says():
    start, captures, kos = lb.Game(f"{load('gonnect')}:size=5,swap=off"), 0, 0
    for seed in range(40):
        game, chance, earlier = start.copy(), random.Random(seed), None
        while game.outcome is None:
            facts = (stones := game.stones), game.to_move
            results = gonnect_by_the_book(*facts, earlier, game.board.neighbours)
            assert set(game.legal_moves()) == set(results), game.steps
            kos += len(gonnect_by_the_book(*facts, None, game.board.neighbours)) > len(results)
            game.play(step := chance.choice(list(results)))
            assert game.stones == results[step]
            captures, earlier = captures + (len(game.stones) <= len(stones)), stones
    assert captures > 20
    assert kos > 2


@pytest.mark.slow
def test_misere_span_is_lost_by_whoever_would_win_span():
    for seed in range(60):
        game = random_game(load("misere_span"), seed)
        setup = {own: [at for at in game.stones if game.stones[at] == own] for own in game.colors}
        assert len(game.stones) == 30
        assert {game.outcome.winner, lb.Game("span", setup=setup).outcome.winner} == {*game.colors}


@pytest.mark.slow
def test_fewest_strands_has_the_turns_of_strands_and_another_goal():
    name, winners = load("fewest_strands"), set()
    for seed in range(40):
        game = random_game(name, seed)
        ours, real = (
            start_of(game),
            lb.Game("strands:layout=4334/32223/322223/4221224/322223/32223/4334"),
        )
        for step in game.steps:
            assert (set(ours.legal_moves()), ours.to_move) == (
                set(real.legal_moves()),
                real.to_move,
            )
            ours.play(step)
            real.play(step)
        parts = {cell: {cell} for cell in game.stones}
        for cell, color in game.stones.items():
            for near in game.board.neighbours[cell]:
                if game.stones[near] == color:
                    parts |= dict.fromkeys(joined := parts[cell] | parts[near], joined)
        black, white = (
            sum(cell == min(parts[cell]) for cell in parts if game.stones[cell] == color)
            for color in game.colors
        )
        assert game.outcome.winner == (None if black == white else game.colors[white < black])
        winners.add(game.outcome.winner)
    assert len(winners) == 3


@pytest.mark.slow
def test_pente_captures_pairs_and_shows_the_score():
    spec = f"{load('pente')}:size=9,tournament=on"
    assert lb.Game(spec).legal_moves() == ["e5"]
    assert len(played(spec, "e5 a1").legal_moves()) == 81 - 25 - 1
    stones = {"white": ["b5", "e2", "i5"], "black": ["c5", "d5", "e3", "e4", "f5", "g5", "h5"]}
    game = played(spec, "e5", setup=stones)
    assert [cell for cell in game.stones if game.stones[cell] == "black"] == ["f5", "g5", "h5"]
    assert "Pairs captured: White 2, Black 0." in str(game)
    game.undo()
    assert "White 0" in scene_of(game).note


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["designed-1", "designed-marks-and-moves-1"])
def test_a_frozen_file_keeps_its_version_and_its_record(folder):
    frozen = ROOT / "tests/frozen" / folder
    for path in frozen.glob("*.py"):
        lb.load_game(path)
    records = lb.read_records(frozen / "games.lbr")
    assert len(records) == 6
    assert [record.game.outcome.reason for record in records] == [r.tags["Ends"] for r in records]


def test_the_engine_and_the_solver_play_a_designers_game():
    small = lb.Game(f"{load('y')}:size=4,swap=off")
    assert lb.solve(small, 60).winner == "black"
    for seed in range(4):
        game, chance = lb.Game("y:size=7"), random.Random(seed)
        bot = bot_for("nodes=2000", seed)
        while game.outcome is None:
            is_ours = game.player_to_move == seed % 2
            game.play(bot.choose(game) if is_ours else chance.choice(game.legal_moves()))
        assert game.outcome.player == seed % 2


SHOVING = '''
    """A stone captures the one east of it. One at a1 slides on to c3."""
    words = ("yield",)
    reasons = {"yielded": "as the other gave way"}
    def legal(self):
        return self.empty | {"yield"}
    def play(self, step):
        if step == "yield":
            self.win(self.opponent, "yielded")
            return
        self.place(self.cell("c3") if step == 0 else step)
        if (east := self.toward(step, 2)) is not None:
            self.remove(east)
'''


@pytest.fixture
def shoving(tmp_path):
    return lb.load_game(write_game(tmp_path, SHOVING, "rules.rhombus(3)"))


@pytest.mark.slow
def test_stones_come_from_the_state_in_the_order_of_their_latest_placing(shoving):
    game = played(shoving, "b2 a2", setup={"white": ["c1", "a3"]})
    assert list(game.stones.items()) == [("c1", "white"), ("a3", "white"), ("a2", "white")]
    for step in ("b1", "a1", "b2", "c1"):
        game.play(step)
    assert list(game.stones) == ["a3", "a2", "b2", "c1", "c3"]
    assert view_of(game).last == ["c1"]
    game.undo()
    game.undo()
    assert view_of(game).last == []


@pytest.mark.slow
def test_observations_lose_a_captured_stone(shoving):
    env = lb.BatchEnv(shoving, 1)
    assert env.steps[9:] == ("swap", "yield")
    env.step([env.steps.index("b2")])
    own, other = env.step([env.steps.index("a2")]).observations[0, :2]
    assert (own.sum(), other.sum(), other[1, 0]) == (0, 1, 1)


@pytest.mark.slow
def test_a_game_has_its_own_words_and_reasons(shoving):
    game = played(shoving, "yield")
    assert game.outcome.reason == "yielded"
    assert status_of(game) == "White wins as the other gave way."


@pytest.mark.slow
def test_looking_at_a_start_leaves_it_with_no_state(shoving):
    start = start_of(played(shoving, "b2", setup={"white": ["c1"]}))
    assert (start.stones, start.phase, start.outcome) == ({"c1": "white"}, "play", None)
    assert "_states" not in vars(start)


@pytest.mark.extras
@pytest.mark.parametrize(("size", "games", "results"), [(6, 60, 3), (24, 2, 1)])
def test_openspiel_agrees_on_twixt_with_no_crossing(size, games, results):
    import pyspiel

    start, winners = lb.Game(f"{load('twixt')}:size={size},crossing=off,swap=off"), set()
    for seed in range(games):
        game, chance = start.copy(), random.Random(seed)
        state = pyspiel.load_game("twixt", {"board_size": size}).new_initial_state()
        while not state.is_terminal():
            theirs = {state.action_to_string(at)[1:]: at for at in state.legal_actions()}
            # Its second player swaps by playing the first one's hole again.
            if len(game.steps) == 1:
                theirs = {hole: at for hole, at in theirs.items() if hole in game.legal_moves()}
            assert set(game.legal_moves()) == set(theirs), game.steps
            game.play(step := chance.choice(sorted(theirs)))
            state.apply_action(theirs[step])
        assert game.outcome.player == {1: 0, -1: 1, 0: None}[state.returns()[0]], game.steps
        winners.add(game.outcome.winner)
    assert len(winners) >= results


@pytest.mark.slow
def test_in_twixt_only_an_enemys_link_is_in_the_way():
    spec = f"{load('twixt')}:size=6"
    assert "White's lines: b2-c4\n" in str(played(spec, "b2 c2 c4 b4"))
    assert "Black's lines" not in str(played(spec, "b2 c2 c4 b4"))
    assert "White's lines: b4-c2 b2-c4\n" in str(played(spec, "b2 a2 c4 a3 c2 a4 b4"))


@pytest.mark.slow
def test_nex_places_two_stones_or_trades_three():
    game = lb.Game(f"{load('nex')}:size=3,swap=off")
    for turn in ("a1,b1", "c3,b2"):
        game.play_turn(turn)
    assert "#: b1 b2\n" in str(game)
    game.play("b1")
    assert game.legal_moves() == ["b2"]
    game.play("b2")
    assert game.legal_moves() == ["a1"]
    game.play("a1")
    assert game.stones == {"c3": "white", "b1": "black", "b2": "black"}
    with pytest.raises(lb.IllegalMove, match="a trade needs two neutral stones"):
        game.play("a1")
    for turn in ("c1,c2", "b3,a3"):
        game.play_turn(turn)
    assert game.outcome.winner == "black"


@pytest.mark.slow
def test_conhex_has_its_board_and_every_game_has_a_winner():
    game = lb.Game(f"{load('conhex')}:swap=off")
    holes = set(game.legal_moves())
    areas = {
        cell: holes & set(near) for cell, near in game.board.neighbors.items() if cell not in holes
    }
    assert len(holes) == 69
    assert Counter(map(len, areas.values())) == {3: 16, 6: 24, 5: 1}
    assert not lb.playouts(game, 3000).get(None)
    for step in random_game(game.spec, 1).steps:
        mover, before = game.to_move, game.stones
        game.play(step)
        held = {cell for cell, color in game.stones.items() if color == mover}
        halves = {area for area, own in areas.items() if 2 * len(own & held) >= len(own)}
        assert game.stones.keys() - before.keys() == {step} | halves - before.keys()


def slither_turns(stones, color, places):
    """Every whole turn, found by trying each move with each placement."""
    own = {places[cell] for cell in stones if stones[cell] == color}
    empty = {cell: at for cell, at in places.items() if cell not in stones}

    def is_sound(points):
        diagonals = ((x, y, dy) for x, y in points for dy in (1, -1) if (x + 1, y + dy) in points)
        return all({(x + 1, y), (x, y + dy)} & points for x, y, dy in diagonals)

    turns = {(cell,) for cell, at in empty.items() if is_sound(own | {at})}
    for start, end in itertools.product(stones, empty):
        if stones[start] == color and math.dist(places[start], places[end]) < 2:
            moved = own - {places[start]} | {places[end]}
            free = empty.keys() - {end} | {start}
            turns |= {(f"{start}-{end}", at) for at in free if is_sound(moved | {places[at]})}
    return turns


@pytest.mark.slow
def test_slither_offers_just_the_turns_that_leave_no_loose_diagonal():
    start, winners = lb.Game(f"{load('slither')}:size=5,swap=off"), set()
    for seed in range(6):
        game, chance = start.copy(), random.Random(seed)
        while game.outcome is None:
            turns = slither_turns(game.stones, game.to_move, game.board.places) or {("pass",)}
            assert set(game.legal_moves()) == {turn[0] for turn in turns}, game.steps
            first, *rest = chance.choice(sorted(turns))
            game.play(first)
            if rest:
                assert set(game.legal_moves()) == {turn[1] for turn in turns if turn[0] == first}
                game.play(*rest)
        winners.add(game.outcome.winner)
    assert winners == {"black", "white"}


@pytest.mark.slow
def test_a_stone_on_the_point_that_another_has_left_shows_in_text():
    assert " 3  . (X)(X) .  .\n" in str(played(f"{load('slither')}:size=5", "c3 e5 c3-b3 c3"))


@pytest.mark.slow
def test_a_typed_list_says_which_turn_is_unfinished():
    with pytest.raises(lb.BadRecord, match="turn 3 is not finished"):
        list(parse_records("1. c3 2. c4 3. c3-b3 4. c5", game=f"{load('slither')}:size=5"))
