"""The books that ship are whole, are the shipped weights' own, and are what everything goes by."""

import pytest

import linkboard as lb
from linkboard.book.file import read_book, shipped_path
from linkboard.coach.findings import Mistake
from linkboard.coach.review import Review
from linkboard.engine.book_play import book_moves
from linkboard.engine.players import engine_name
from linkboard.game.game import ruleset_of
from linkboard.search.budget import Budget
from tests.support import played

GAMES = ["mirador", "hex", "strands"]


@pytest.mark.parametrize("name", GAMES)
def test_every_first_move_was_searched_with_the_shipped_weights(name):
    game = lb.Game(name)
    ruleset = ruleset_of(game)
    searched = {move.step for move in book_moves(game) if move.positions}
    assert searched == set(filter(ruleset.is_offer, game.legal_moves()))
    assert read_book(shipped_path(game), game).engine == engine_name(ruleset, None)


def test_the_first_of_each_set_of_mirror_images_stands_for_it():
    game = lb.Game("mirador")
    order = game.legal_moves().index
    images = [move for move in book_moves(game) if move.image_of]
    assert len(images) == 26 * 26 - 91
    assert all(order(move.image_of) < order(move.step) for move in images)


@pytest.mark.parametrize("spec", ["mirador:size=26", "hex:size=9", "strands:seed=1"])
def test_another_board_has_no_book(spec):
    assert book_moves(lb.Game(spec)) == []


@pytest.mark.parametrize(("name", "step"), [("mirador", "e5"), ("hex", "f6")])
def test_a_strong_first_move_is_swapped_at_every_level(name, step):
    game = played(name, step)
    assert {lb.bot(f"level={level}").choose(game) for level in range(1, 7)} == {"swap"}


@pytest.mark.slow
@pytest.mark.parametrize("first", ["e4", "e5", "d4"])
def test_a_review_finds_no_fault_with_the_engine_s_answer_to_an_offer(first):
    game = played("mirador", first)
    game.play(lb.bot("level=6").choose(game))
    found = Review(game, Budget(nodes=100)).findings()
    assert 2 not in [one.turn for one in found if isinstance(one, Mistake)]


@pytest.mark.slow
def test_a_search_can_be_asked_for_in_the_book():
    game = played("mirador", "e4")
    assert lb.analyze(game, nodes=20).from_book
    assert not lb.analyze(game, nodes=20, book=False).from_book
