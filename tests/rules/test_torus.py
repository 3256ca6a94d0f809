"""The torus game: the published diagrams, draws, and the contract of the chicken rules."""

import pytest

import linkboard as lb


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
