import json
import re
import shlex

import pytest

import linkboard as lb
from linkboard.coach.findings import Mistake, Standing, decisive_turn
from linkboard.coach.review import Review
from linkboard.engine.levels import REVIEW_NODES
from linkboard.engine.players import bot_for
from linkboard.game.game import movers_of, turn_is_open
from linkboard.records.record import record_of
from linkboard.search.budget import Budget
from tests.support import ANNOTATED, command, every_game, here, played, random_game


def review(game, nodes):
    found = list(Review(game, Budget(nodes=nodes)).findings())
    standings = {item.turns: item for item in found if isinstance(item, Standing)}
    mistakes = [item for item in found if isinstance(item, Mistake)]
    return [standings[turns] for turns in sorted(standings)], mistakes


@every_game
def test_every_kind_of_step_is_reviewed(name):
    game = random_game("torus:rules=chicken" if name == "torus" else f"{name}:swap=on", 3)
    standings, mistakes = review(game, 60)
    assert [standing.turns for standing in standings] == list(range(len(game.turns) + 1))
    assert standings[-1].value == {0: 1, 1: 0, None: 0.5}[game.outcome.player]
    for slip in mistakes:
        assert sorted(slip.better) != sorted(slip.played) == sorted(game.turns[slip.turn - 1])
        assert slip.better_value > slip.value
        assert slip.why
        assert slip.better_line[: len(slip.better)] == slip.better
        before = [step for turn in game.turns[: slip.turn - 1] for step in turn]
        played(game.spec, before + slip.better_line)
        after = played(game.spec, before + slip.played)
        assert bool(slip.punishment) == (after.outcome is None)
        assert not turn_is_open(played(game.spec, after.steps + slip.punishment))
    for mover, before, after in zip(movers_of(game), standings, standings[1:], strict=False):
        assert abs(mover - before.value) >= abs(mover - after.value) - 1e-9


@pytest.mark.slow
def test_perfect_play_has_no_mistake_and_a_lost_win_is_one():
    game, bot = played("hex:size=4"), bot_for("nodes=50000", 0)
    while game.outcome is None:
        game.play(bot.choose(game))
    assert review(game, 50_000)[1] == []
    done = here("review", "hex:size=3,swap=off", "--moves", "a1 b2 b1 a2 c1 c2", "--json")
    (slip,) = json.loads(done.stdout)["mistakes"]
    assert (slip["turn"], slip["value"], slip["better_value"], slip["proven"]) == (1, 0, 1, True)


@pytest.mark.slow
def test_no_better_turn_is_a_loss_and_no_proof_is_wrong():
    advised = 0
    for seed in range(6):
        game = random_game("hex:size=4,swap=off", seed)
        standings, mistakes = review(game, 300)
        for standing in (each for each in standings[:-1] if each.proven):
            assert (
                lb.solve(played(game.spec, game.steps[: standing.turns])).player != standing.value
            )
        for slip in mistakes:
            better = played(game.spec, game.steps[: slip.turn - 1] + slip.better)
            assert lb.solve(better).player == slip.player
            advised += 1
    assert advised > 5


@pytest.mark.slow
def test_the_annotated_game_turns_at_14_and_15_at_either_budget():
    """Blue had won after 13, let it slip with j15, and got it back when Green missed e18."""
    turned = []
    for nodes in (REVIEW_NODES, REVIEW_NODES // 2):
        standings, mistakes = review(played("mirador", ANNOTATED), nodes)
        told = [(standing.value, standing.proven) for standing in standings[13:]]
        assert told == [(0, True), (1, True), *[(0, True)] * 4]
        assert [slip.turn for slip in mistakes if slip.proven][-2:] == [14, 15]
        turned.append(decisive_turn(mistakes))
    assert turned == [15, 15]


@pytest.mark.parametrize("suffix", ["lbr", "sgf"])
def test_an_annotated_record_keeps_its_own_notes_and_is_not_annotated_twice(suffix, tmp_path):
    given = '[Game "hex:size=3"]\n[Event "Club"]\n\n1. a1 2. c3 {Bold} (2. a3) 3. b2! 4. b1'
    paths = [tmp_path / name for name in ("game.lbr", f"once.{suffix}", f"twice.{suffix}")]
    paths[0].write_text(given)
    assert here("review", paths[0], "--moves", "c1", "-o", paths[1]).returncode == 0
    assert here("review", paths[1], "-o", paths[2]).returncode == 0
    assert (paths[0].read_text(), paths[1].read_text()) == (given, paths[2].read_text())
    record = lb.read_record(paths[2])
    first, theirs, better = record.root.children[0].children
    assert (record.tags["Event"], first.mark, first.children[0].mark) == ("Club", "?", "!")
    advice = f"Better was {better.steps[0]} (win)."
    own, added = first.comment.splitlines()
    assert own == "Bold"
    assert added.startswith("Review: Black has a proven win. Now Black wins by")
    assert added.endswith(advice)
    assert (theirs.steps, len(record.game.steps)) == (["a3"], 5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("game.lbr", "is being read"),
        ("game.png", "ends in .lbr"),
        ("no/game.lbr", "no such folder"),
    ],
)
def test_a_review_that_could_not_be_saved_is_not_begun(out, cause, tmp_path):
    lb.write_record(played("hex:size=3", "a1"), tmp_path / "game.lbr")
    done = command("review", "game.lbr", "-o", out, cwd=tmp_path)
    assert (done.returncode, done.stdout, cause in done.stderr) == (2, "", True)


@pytest.mark.slow
def test_the_turn_that_ends_a_slim_chance_is_a_mistake_and_is_explained():
    moves = "e4 o5 f11 n10 e17 n17 o22 l22 f23 l12+declare end"
    printed = " ".join(here("review", "mirador", "--moves", moves).stdout.split())
    assert "Turn 3, Green: f11" in printed
    assert "This does not stop Blue's threat to join bottom and top, and the engine" in printed
    assert "Instead, q17 spoils 3 of the 4 ways to finish Blue's four-move connection" in printed
    assert ("Punishment: " in printed, "Better line: q17 " in printed) == (True, True)
    assert "player" not in printed.lower()


@pytest.mark.slow
def test_an_unsound_declaration_is_punished_by_its_refutation():
    moves = "e13 a1 j14 z26 q14 a26 v8+declare"
    slip = lb.review("mirador:swap=off", moves=moves, nodes=1000)["mistakes"][-1]
    assert slip["why"].startswith("The declaration is unsound, and Blue wins with ")
    assert slip["why"].endswith(" would join left and right at once.")
    assert played("mirador", moves.split() + slip["punishment"]).outcome.reason == "refuted"


def test_a_punishment_never_makes_a_resigned_game_longer(tmp_path):
    given, out = tmp_path / "game.lbr", tmp_path / "out.lbr"
    tags = '[Game "hex:size=3,swap=off"]\n[Player1 "Ann\\n<b>"]\n[Result "0-1"]'
    given.write_text(f"{tags}\n\n1. a1")
    assert "Turn 1, Ann" in here("review", given, "-o", out).stdout
    record = lb.read_record(out)
    first, better, again = record.root.children
    assert (record.game.steps, record.result.reason) == (["a1"], "resignation")
    assert (again.steps, bool(again.children), bool(better.children)) == (["a1"], True, True)
    assert first.comment.count("\n") == 0


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".html", ".pdf"])
def test_a_review_is_saved_as_a_page(suffix, tmp_path):
    out = tmp_path / f"game{suffix}"
    assert here("review", "hex:size=3,swap=off", "--moves", "a1 b2", "-o", out).returncode == 0
    assert (b"Instead, b2 wins" if suffix == ".html" else b"%PDF") in out.read_bytes()


@pytest.mark.slow
def test_the_command_that_a_match_prints_reviews_the_losses(tmp_path):
    folder = tmp_path / "run"
    match = ["match", "hex:size=4,swap=off", "random", "level=5", "--games", 4, "--workers", 1]
    _, *words = shlex.split(here(*match, "--out", folder).stdout.splitlines()[-1])
    records = lb.read_records(folder / "games.lbr")
    lost = [
        number
        for number, record in enumerate(records, 1)
        if record.tags[f"Player{2 - record.result.player}"] == "random"
    ]
    assert lost
    assert re.findall(r"^Game (\d+), lost as", here(*words).stdout, re.M) == list(map(str, lost))
    reviews = list(map(json.loads, here(*words, "--json").stdout.splitlines()))
    assert [each["index"] for each in reviews] == lost
    # The first two turns were the random opening's.
    assert min(slip["turn"] for each in reviews for slip in each["mistakes"]) > 2
    assert lb.review(records[lost[0] - 1])["mistakes"] == reviews[0]["mistakes"]
    assert here(*words, "-o", tmp_path / "lost.lbr").returncode == 0
    assert len(lb.read_records(tmp_path / "lost.lbr")) == len(lost)
    assert "pick a game with --index" in here(*words, "-o", tmp_path / "lost.html").stderr
    assert "Did you mean random?" in here("review", folder, "--losses", "randon").stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("steps", "loser", "left"),
    [
        ("b2 a1 b1 c1 b3", "second", "White with a proven loss"),
        ("a1 b1 a2 c1 a3", "second", "White with a proven win"),
        ("a1 b2 b1 a2 c3 c2", "first", "Black with a proven loss"),
    ],
)
def test_a_lost_game_says_what_the_random_opening_left(steps, loser, left, tmp_path):
    tags = {"Player1": "first", "Player2": "second", "RandomTurns": "1-1"}
    file = tmp_path / "game.lbr"
    lb.write_record(record_of(played("hex:size=3,swap=off", steps), tags), file)
    assert f"The random opening left {left}." in here("review", file, "--losses", loser).stdout
