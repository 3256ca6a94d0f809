import json

import pytest

import linkboard as lb
from linkboard.coach.review import Mistake, Review, Standing, decisive_turn
from linkboard.engine.levels import REVIEW_NODES
from linkboard.engine.players import bot_for
from linkboard.game.game import movers_of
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
    assert first.comment == f"Bold\nReview: player 1 has a proven win. {advice}"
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
