"""The torus game: the published diagrams, draws, the chicken contract, and the decisive rules."""

import itertools

import pytest

import linkboard as lb
from linkboard.catalog.descriptions import credit_for
from linkboard.game.game import ruleset_of
from tests.plain import referee_for
from tests.support import ROOT, random_game


@pytest.mark.parametrize(
    ("white", "black", "winner"),
    [
        ("h2 g2 f1 f2 e2 d3 c2 b2 a2", "h3 g4 f5 e5 d5 c4 b4 a4", "white"),
        (
            "h2 g2 f1 f2 e6 e7 d6 c6 c7 b1 b2 a2",
            "h3 g4 f5 e1 e5 d1 d2 d3 d4 d5 d7 d8 c1 c4 b4 a4",
            "black",
        ),
    ],
)
def test_the_published_diagrams(white, black, winner):
    game = lb.Game("torus", setup={"white": white.split(), "black": black.split()})
    assert (game.outcome.winner, game.outcome.reason) == (winner, "west")


def test_about_one_random_board_in_ninety_is_drawn():
    assert lb.playouts(lb.Game("torus"), 200_000)[None] / 200_000 == pytest.approx(0.011, abs=0.001)


def test_nothing_ends_during_the_contract():
    game = lb.Game("torus:size=2,rules=chicken")
    for cell in game.board.cells:
        game.play(cell)
    assert (game.legal_moves(), game.to_move) == (["take"], "white")
    game.play("take")
    assert game.outcome == lb.Outcome("white", 0, "loop")


@pytest.mark.slow
def test_every_full_board_of_the_smallest_size_has_one_decisive_winner():
    game = lb.Game("torus:size=2,rules=decisive")
    cells = game.board.cells
    plain = referee_for(game.spec)
    winners = []
    for colors in itertools.product(game.colors, repeat=len(cells)):
        plain.stones = dict(zip(cells, colors, strict=True))
        setup = {color: sorted(plain.own(color)) for color in game.colors}
        outcome = lb.Game(game.spec, setup=setup).outcome
        assert (outcome.winner, outcome.reason) == plain.full_result("white")
        winners.append(outcome.winner)
    assert set(winners) == set(game.colors)


@pytest.mark.parametrize("size", range(2, 9))
def test_the_decisive_rules_never_draw(size):
    assert lb.playouts(lb.Game(f"torus:size={size},rules=decisive"), 20_000)[None] == 0


def test_the_decisive_rules_are_marked_as_ours_and_taylors_stay_the_default():
    game = lb.Game("torus:rules=decisive")
    assert game.spec == "torus:size=4,rules=decisive,swap=off"
    assert lb.Game("torus").spec == "torus:size=4,rules=west,swap=off"
    assert "our variant" in credit_for(ruleset_of(game))
    assert "Otherwise Black wins" in ruleset_of(game).wording.brief_rules


@pytest.mark.slow
def test_each_rule_on_trial_names_a_winner_and_the_last_is_the_one_that_ships():
    name = lb.load_game(ROOT / "examples/torus_trials.py", compiled=False)
    (info,) = (info for info in lb.games() if info.name == name)
    (rules,) = (option.choices for option in info.options if option.name == "rule")
    for rule, seed in itertools.product(rules, range(8)):
        assert random_game(f"{name}:size=2,rule={rule}", seed).outcome.winner
    for seed in range(20):
        shipped = random_game("torus:size=3,rules=decisive", seed)
        trial = lb.Game(f"{name}:size=3,rule={rules[-1]}")
        for step in shipped.steps:
            trial.play(step)
        assert trial.outcome == shipped.outcome
