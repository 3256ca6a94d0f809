import random

import pytest

import linkboard as lb
from linkboard.catalog.andantino import OPENINGS
from linkboard.checker.proof_file import read_proof
from linkboard.engine.players import bot_for
from linkboard.game.game import ruleset_of
from linkboard.game.navigation import game_after
from linkboard.lab.claims.solved import HEX
from linkboard.lab.study.proofs import proven_score
from linkboard.solver.stored import is_shipped_loss, shipped_path, shipped_step
from tests.support import cases, here, played

BOARDS = ["andantino", "andantino:size=10"]


@pytest.mark.slow
@pytest.mark.parametrize("spec", BOARDS)
def test_the_first_position_is_proven_with_no_search(spec):
    found = lb.analyze(lb.Game(spec), nodes=1)
    assert (found.best, found.value, found.proven, found.nodes) == ("0,0", 1.0, True, 0)
    assert (lb.solve(lb.Game(spec), 0.5).winner, proven_score(lb.Game(spec), 0)) == ("white", 1)


@pytest.mark.parametrize("spec", [*BOARDS, "andantino:swap=on"])
def test_the_top_level_wins_as_white_and_knows_it_at_every_step(spec):
    for seed in range(6):
        game, white, black = lb.Game(spec), bot_for("level=6", seed), bot_for("level=3", seed)
        game.play("0,0")
        game.play("swap" if "swap" in spec else random.Random(seed).choice(game.legal_moves()))
        while game.outcome is None:
            game.play((white if game.to_move == "white" else black).choose(game))
            assert white.latest is None or (white.latest.proven, white.latest.value) == (True, 1)
        assert game.outcome.winner == "white"


@pytest.mark.slow
def test_each_of_blacks_steps_is_shown_to_lose_along_the_proof():
    game = lb.Game("andantino")
    for _ in range(5):
        game.play(shipped_step(game))
        found = lb.analyze(game, nodes=500)
        assert {(line.value, line.proven) for line in found.lines} == {(0.0, True)}
        game.play(found.best)


def test_the_proof_says_nothing_of_other_positions_or_boards():
    strayed = played("andantino", OPENINGS["a"].split()[:5])
    assert (is_shipped_loss(strayed), shipped_step(game_after(strayed, ["-2,2"]))) == (False, None)
    assert shipped_step(lb.Game("andantino:size=9")) is None
    assert shipped_step(lb.Game("andantino:swap=on")) is None
    blacks = lb.Game("andantino", setup={"white": ["0,0"], "black": ["1,0"]}, to_move="black")
    assert shipped_step(blacks) is None


def test_a_setup_finds_the_proof_wherever_its_tiles_lie():
    game = lb.Game("andantino", setup={"white": ["7,7"], "black": ["6,8"]}, to_move="white")
    assert shipped_step(game) in game.legal_moves()


def test_lower_levels_do_not_play_the_proof():
    bot = bot_for("level=5", 0)
    bot.choose(played("andantino", "0,0 1,0"))
    assert not bot.latest.proven


def test_the_hex_proofs_agree_with_the_published_case():
    (case,) = (case for case in cases("solved", "hex") if case["game"] == HEX.spec)
    proofs = (read_proof(shipped_path(ruleset_of(game), game.steps)) for game in HEX.positions())
    assert [proof.start.steps[0] for proof in proofs if proof.winner == 0] == case["winning"]


@pytest.mark.slow
def test_the_command_checks_a_shipped_proof_by_its_game():
    checked = here("verify", "torus:size=3", "--moves", "F1", "--sample", 1, "--workers", 1)
    assert "after f1, the first player, now White, wins" in checked.stdout
    assert "no proof of that position ships" in here("verify", "torus").stderr


@pytest.mark.parametrize("name", OPENINGS)
def test_a_fair_opening_is_its_tiles_with_white_to_move(name):
    game, plain = lb.Game(f"andantino:opening={name},swap=on"), played("andantino", OPENINGS[name])
    assert (game.stones, game.legal_moves()) == (plain.stones, plain.legal_moves())
    assert (game.to_move, game.player_to_move, game.steps) == ("white", 0, [])
    game.play(game.legal_moves()[0])
    assert "swap" in game.legal_moves()
    assert lb.Game(f"andantino:size=6,opening={name}").stones == plain.stones
    with pytest.raises(lb.BadSpec, match="side 6 or more"):
        lb.Game(f"andantino:size=5,opening={name}")
