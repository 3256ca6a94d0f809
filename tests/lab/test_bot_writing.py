"""What a match tells someone who is writing a bot, and the example that they start from."""

import csv
import json
import pickle
import random
import runpy
import shlex
import shutil
from collections import Counter
from types import SimpleNamespace

import pytest

import linkboard as lb
from linkboard.game.game import movers_of
from linkboard.lab import arena
from linkboard.records.random_turns import random_turns
from linkboard.records.record import record_of
from tests.support import ROOT, command, every_game, here, played

SMALL = "hex:size=4"
QUICKLY = ("--games=2", "--workers=1")


def rows_in(folder):
    return list(csv.DictReader((folder / "games.csv").read_text().splitlines()))


def test_in_a_gauntlet_only_the_first_player_meets_the_others_and_is_ranked(tmp_path):
    players = ("level=2", "random", "level=1", "nodes=2")
    arguments = ("match", SMALL, *players, *QUICKLY, "--out", tmp_path)
    report = here(*arguments, "--gauntlet").stdout
    met = Counter(frozenset((row["player1"], row["player2"])) for row in rows_in(tmp_path))
    assert met == {frozenset(("level=2", other)): 2 for other in players[1:]}
    field = report.partition("Against the field\n")[2].partition("\n\n")[0]
    assert [line.split()[0] for line in field.splitlines()] == ["level=2"]
    assert "The others met only level=2." in report
    assert "it began with gauntlet=true" in here(*arguments).stderr
    longer = lb.match(SMALL, players, games=4, gauntlet=True, out=tmp_path)
    assert longer["gauntlet"] is True
    assert [player["games"] for player in longer["players"]] == [12, 4, 4, 4]


class Exchanger(lb.Bot):
    """Exchanges the colours whenever it can, and otherwise plays at random."""

    def __init__(self):
        self.others = lb.bot("random", seed=0)

    def choose(self, game):
        exchanges = {"swap", "take"}.intersection(game.legal_moves())
        return exchanges.pop() if exchanges else self.others.choose(game)


@pytest.mark.parametrize(
    ("spec", "has_draws"),
    [(SMALL, False), ("torus:size=3,rules=chicken", False), ("andantino:size=3,swap=on", True)],
)
def test_the_score_by_colour_is_for_the_colour_that_a_player_ended_with(spec, has_draws, tmp_path):
    table = lb.match(spec, Exchanger(), "random", games=12, opening=0, out=tmp_path)
    records = lb.read_records(tmp_path / "games.lbr")
    assert any(record.game.player_colors != record.game.colors for record in records)
    assert any(record.result.winner is None for record in records) == has_draws
    for player in table["players"]:
        scores = {color: [] for color in records[0].game.colors}
        for record in records:
            seat = [record.tags["Player1"], record.tags["Player2"]].index(player["player"])
            score = {seat: 1, None: 0.5}.get(record.result.player, 0)
            scores[record.game.player_colors[seat]].append(score)
        for color, own in scores.items():
            told = player["by_color"][color]
            counts = [own.count(score) for score in (1, 0.5, 0)]
            assert [told["wins"], told["draws"], told["losses"]] == counts
            assert told["score"] == (round(sum(own) / len(own), 4) if own else None)


def test_a_move_is_a_whole_turn_without_the_opening_or_getting_ready(tmp_path, monkeypatch):
    clock = SimpleNamespace(now=0)

    class SecondAStep(Exchanger):
        def choose(self, game):
            clock.now += 1
            return super().choose(game)

    def get_ready_slowly(bot, game):
        clock.now += 1000

    monkeypatch.setattr(arena, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    monkeypatch.setattr(arena, "get_ready", get_ready_slowly)
    table = lb.match("strands:size=4", SecondAStep(), "random", games=2, out=tmp_path)
    lengths = []
    for seat, record in enumerate(lb.read_records(tmp_path / "games.lbr")):
        turns = list(zip(movers_of(record.game), record.game.turns, strict=True))
        lengths += [len(steps) for mover, steps in turns[4:] if mover == seat]
    slow, instant = (player["seconds"] for player in table["players"])
    mean = round(sum(lengths) / len(lengths), 6)
    assert slow == {"turns": len(lengths), "mean": mean, "longest": max(lengths)}
    assert slow["longest"] > 1
    assert instant["longest"] == 0
    assert json.loads((tmp_path / "summary.json").read_text()) == table


def test_an_old_journal_has_scores_by_colour_but_no_times(tmp_path):
    shutil.copytree(ROOT / "tests/frozen/match-1", tmp_path, dirs_exist_ok=True)
    arguments = ("match", "hex:size=5", "level=3", "random", "--workers=1", "--out", tmp_path)
    report = here(*arguments, "--games=2").stdout
    assert "level=3  100.0% of 1 as Black, 100.0% of 1 as White" in report
    assert "Time a move" not in report
    old = json.loads((tmp_path / "summary.json").read_text())
    assert [player["seconds"] for player in old["players"]] == [None, None]
    assert "Time a move\nlevel=3  mean " in here(*arguments, "--games=4").stdout
    extended = json.loads((tmp_path / "summary.json").read_text())
    new_turns = sum(int(row["turns"]) - 2 for row in rows_in(tmp_path)[2:])
    assert sum(player["seconds"]["turns"] for player in extended["players"]) == new_turns


@pytest.mark.parametrize(
    ("spec", "options", "expected"),
    [
        (SMALL, {}, [1, 2]),
        (SMALL, {"opening": 0}, []),
        (SMALL, {"moves": "a1 b1"}, [3, 4]),
        (SMALL, {"openings": "book.txt"}, []),
        (SMALL, {"openings": "book.txt", "opening": 1}, [4]),
        # A fourth stone would decide this game, so the opening is shorter than was asked.
        ("hex:size=2,swap=off", {"opening": 9}, [1, 2, 3]),
        # Chance finishes the second turn, which the moves leave open.
        ("strands:size=4", {"moves": "d3 a1", "opening": 1}, [2, 3]),
    ],
)
def test_random_turns_are_marked(spec, options, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book.txt").write_text("a1 b1 c1")
    # The second run reads its games back from the journal.
    for _ in range(2):
        lb.match(spec, "random", "random", games=2, out=tmp_path, **options)
        for record, row in zip(lb.read_records("games.lbr"), rows_in(tmp_path), strict=True):
            assert list(random_turns(record)) == expected
            assert [n for n, turn in enumerate(record.main_line(), 1) if turn.comment] == expected
            assert row["random_turns"].split() == list(map(str, expected))


@pytest.mark.parametrize(
    ("tag", "expected"),
    [("2-3", [2, 3]), ("3-999999999", [3, 4])]
    + [(bad, []) for bad in ("", "2", "3-2", "0-2", "a-b", "1-2-3", "1-" + "9" * 5000)],
    ids=lambda value: str(value)[:12],
)
def test_the_tag_of_random_turns_is_read(tag, expected):
    record = record_of(played(SMALL, "a1 b1 c1 d1"), {"RandomTurns": tag})
    assert list(random_turns(record)) == expected


def last_line(*arguments):
    return here("match", *arguments, *QUICKLY).stdout.splitlines()[-1]


def test_the_report_ends_with_the_command_that_reviews_the_first_losers_games(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    match = ("hex:size=5", "level=4", "random")
    assert last_line(*match, "--out=my run") == "linkboard review 'my run' --losses random"
    assert last_line(*match, "--out=hex") == "linkboard review ./hex --losses random"
    assert last_line(*match) == "With --out FOLDER, the games are kept for review."


@pytest.mark.slow
def test_the_command_for_a_review_loads_a_designers_game(tmp_path):
    file = ROOT / "examples/games/y.py"
    done = command("match", f"{file}:size=4", "random", "random", *QUICKLY, "--out", tmp_path)
    words = shlex.split(done.stdout.splitlines()[-1])
    assert words[2:] == [str(tmp_path), "--losses", "random", "--plugin", str(file.resolve())]


@every_game
def test_places_are_the_coordinates_of_an_observation_but_for_a_shift(name):
    game = lb.Game("andantino:size=4" if name == "andantino" else name)
    board = pickle.loads(pickle.dumps(game.board))
    assert tuple(board.places) == board.cells
    shifts = {
        (game.coordinates[cell][1] - column, game.coordinates[cell][0] - row)
        for cell, (column, row) in board.places.items()
    }
    assert len(shifts) == 1


def test_an_unbounded_board_gives_places_however_far_its_tiles_lie():
    game = lb.Game("andantino", setup={"white": ["40,-7"], "black": ["41,-7"]})
    assert game.board.places == {
        "40,-7": (40, -7),
        "41,-7": (41, -7),
        "41,-8": (41, -8),
        "40,-6": (40, -6),
    }


EXAMPLE = runpy.run_path(str(ROOT / "examples/andantino_bot.py"))


def winner_after(game, step):
    game.play(step)
    outcome = game.outcome
    game.undo()
    return outcome and outcome.winner


def winning_steps(game):
    return {step for step in game.legal_moves() if winner_after(game, step) == game.to_move}


def safe_steps(game):
    """The steps that neither lose at once nor leave the opponent a win in one."""
    safe = set()
    for step in game.legal_moves():
        game.play(step)
        if not game.outcome and not winning_steps(game):
            safe.add(step)
        game.undo()
    return safe


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["andantino", "andantino:size=5"])
def test_the_example_takes_a_win_in_one_and_blocks_a_loss_in_one(spec):
    rng, seen = random.Random(1), Counter()
    bot = EXAMPLE["AlphaBeta"]()
    game = lb.Game(spec)
    while min(seen["win"], seen["block"]) < 5:
        if wins := winning_steps(game):
            assert bot.choose(game) in wins
            seen["win"] += 1
        elif len(game.steps) > 3 and len(blocks := safe_steps(game)) == 1:
            assert bot.choose(game) in blocks
            seen["block"] += 1
        game.play(rng.choice(game.legal_moves()))
        if game.outcome or wins:
            game = lb.Game(spec)


@pytest.mark.slow
def test_the_example_beats_a_random_player():
    table = lb.match("andantino", EXAMPLE["AlphaBeta"](), "random", games=6)
    assert table["players"][0]["wins"] == 6


@pytest.mark.slow
def test_the_examples_pruning_changes_no_value():
    def plain_value(game, depth):
        if depth == 0:
            return EXAMPLE["evaluate"](game)
        values = []
        for step in game.legal_moves():
            game.play(step)
            values.append(-plain_value(game, depth - 1))
            game.undo()
        return max(values)

    game = played("andantino", "0,0 1,0 0,1 1,1")
    assert EXAMPLE["search"](game, 4, -1000, 1000) == plain_value(game, 4)
