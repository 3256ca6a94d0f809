"""A book's positions, its minimax and its intervals, on books that are written by hand."""

import pytest

from linkboard.book.advice import Advice
from tests.book.support import book_of
from tests.support import played

HEX = "hex:size=5,swap=off"


def values(book, steps=""):
    moves = Advice(book).moves_in(played(book.start.spec, steps))
    return {move.step: pytest.approx(move.value) for move in moves}


def test_a_deeper_search_corrects_the_steps_above_it():
    positions = {"": {"c3": 0.9, "a1": 0.2}, "c3": {"b2": 0.8, "b4": 0.7}}
    assert values(book_of(HEX, positions)) == {"c3": 0.7, "a1": 0.2, "e5": 0.2}
    book = book_of(HEX, positions | {"c3 b2": {"a1": 0.3, "a2": 0.4}})
    assert values(book)["c3"] == 0.4
    assert values(book, "c3") == {"b2": 0.6, "d4": 0.6, "b4": 0.3, "d2": 0.3}
    best = Advice(book).moves_in(played(HEX))[0]
    assert (best.line, best.positions) == (["c3", "b2", "a2"], 2)


def test_a_mirror_image_has_the_same_advice_mirrored():
    book = book_of(HEX, {"": {"a2": 0.5}, "a2": {"c3": 0.4}, "a2 c3": {"b4": 0.4}})
    (move,) = Advice(book).moves_in(played(HEX, "e4"))
    assert (move.line, move.image_of) == (["c3", "d2"], None)
    first, image = Advice(book).moves_in(played(HEX))
    assert (first.line, image.line) == (["a2", "c3", "b4"], ["e4", "c3", "d2"])
    assert image.image_of == "a2"


def test_two_orders_of_the_same_steps_share_one_position():
    book = book_of(
        HEX,
        {
            "": {"a1": 0.5, "b1": 0.5},
            "a1": {"c3": 0.5},
            "b1": {"c3": 0.5},
            "a1 c3": {"b1": 0.5},
            "b1 c3": {"e1": 0.1},
            "a1 c3 b1": {"d3": 0.3},
            "b1 c3 a1": {"d3": 0.9},
        },
    )
    assert len(book.entries) == 6
    assert values(book, "b1 c3") == {"a1": 0.3, "e1": 0.1}
    # The same cells in other colours are another position.
    assert values(book, "a1 b1 c3") == {}


def test_a_swap_changes_nothing_and_a_setup_is_out_of_the_book():
    advice = Advice(book_of(HEX, {"": {"a2": 0.5}, "a2": {"c3": 0.4}}))
    assert [move.step for move in advice.moves_in(played("hex:size=5", "a2 swap"))] == ["c3"]
    assert advice.moves_in(played(HEX, setup={"black": ["b2"]})) == []


def test_one_winning_step_is_a_proof_but_losing_steps_are_none():
    book = book_of(HEX, {"": {"a1": 0.5, "b1": 0.5}, "a1": {"c3": 0.0}, "b1": {"c3": 1.0}})
    moves = {move.step: move for move in Advice(book).moves_in(played(HEX))}
    assert (moves["a1"].proven, moves["a1"].low, moves["a1"].high) == (True, 0, 0)
    assert not moves["b1"].proven
    assert moves["b1"].low < moves["b1"].value == 1


def test_an_interval_is_as_wide_as_the_book_s_own_corrections_and_never_very_narrow():
    def width(correction):
        cells = [f"{column}{row}" for column in "abcde" for row in range(1, 6)]
        positions = {"": dict.fromkeys(cells, 0.5)}
        for cell in cells:
            positions[cell] = {"k1": 0.5}
            positions[f"{cell} k1"] = {"k2": 0.5}
            positions[f"{cell} k1 k2"] = {"k3": 0.5 + correction}
        book = book_of("hex", positions)
        move = Advice(book).moves_in(book.start)[0]
        assert move.low < move.value < move.high
        return move.high - move.low

    assert width(0.02) == pytest.approx(0.238, abs=0.002)
    assert width(0.15) == pytest.approx(0.286, abs=0.002)
    assert width(0.2) == pytest.approx(0.367, abs=0.002)
    (lone,) = Advice(book_of(HEX, {"": {"c3": 0.5}})).moves_in(played(HEX))
    assert lone.high - lone.low > 0.7
