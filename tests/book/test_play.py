"""The engine's offers, swaps, levels and reviews all follow one book."""

import json

import pytest

import linkboard as lb
from linkboard.book.file import FILE_NAME, save_book
from linkboard.engine.players import bot_for
from tests.book.support import book_of
from tests.support import here, played

HEX = "hex:size=7"
# No search would agree with these scores, so a step from them shows that the book was used.
POSITIONS = {
    "": {"d4": 0.1, "a1": 0.9, "b1": 0.52, "c1": 0.49},
    "d4": {"a1": 0.1},
    "a1": {"b1": 0.9},
    "b1": {"a1": 0.52},
    "c1": {"a1": 0.49, "b1": 0.5, "d1": 0.51, "e1": 0.7},
    "c1 b1": {"a1": 0.5},
    "c1 e1": {"a1": 0.7},
}


@pytest.fixture
def folder(tmp_path):
    save_book(book_of(HEX, POSITIONS), tmp_path / FILE_NAME)
    return tmp_path


def choices(player, steps, spec=HEX):
    return {bot_for(player, seed).choose(played(spec, steps)) for seed in range(30)}


@pytest.mark.parametrize("effort", ["level=1", "level=6", "nodes=5"])
def test_every_level_offers_fair_steps_and_swaps_strong_ones(folder, effort):
    player = f"{effort},book={folder}"
    assert choices(player, "") == {"b1", "c1", "f7", "e7"}
    assert choices(player, "a1") == choices(player, "g7") == {"swap"}
    assert choices(player, "d4") == {"a1", "g7"}


def test_upper_levels_vary_among_good_steps_that_the_book_has_looked_into(folder):
    assert choices(f"book={folder}, level=5", "c1 swap") == {"a1", "b1"}
    assert choices(f"level=5,book={folder}", "", f"{HEX},swap=off") == {"a1", "g7"}
    assert not choices(f"level=4,book={folder}", "c1 swap") <= {"a1", "b1"}


def test_an_analysis_says_that_it_is_from_the_book(folder):
    offer = lb.analyze(lb.Game(HEX), book=folder)
    assert (offer.best, offer.value, offer.nodes, offer.from_book) == ("c1", 0.49, 0, True)
    assert [line.steps[0] for line in offer.lines[:2]] == ["c1", "b1"]
    answer = lb.analyze(played(HEX, "a1"), book=str(folder))
    assert (answer.lines[0].steps, answer.value) == (["swap", "b1"], pytest.approx(0.9))
    assert not lb.analyze(played(HEX, "e5"), nodes=10, book=folder).from_book
    assert (
        "Best: swap (from the book)"
        in here("analyze", HEX, "--moves", "a1", "--book", folder).stdout
    )


def test_a_search_takes_over_where_all_of_the_book_s_steps_lose(tmp_path):
    save_book(book_of(HEX, {"": {"a1": 0.5}, "a1": {"b1": 1.0}}), tmp_path / FILE_NAME)
    assert lb.analyze(played(HEX, "a1"), book=tmp_path).best == "swap"
    assert not lb.analyze(played(HEX, "a1 swap"), nodes=10, book=tmp_path).from_book


def test_a_run_notices_that_a_player_s_book_has_changed(folder):
    match = ("match", HEX, f"nodes=2,book={folder}", "random", "--workers", 1, "--json")
    run = (*match, "--out", folder / "run", "--games")
    assert json.loads(here(*run, 2).stdout)["games"] == 2
    save_book(book_of(HEX, {"": {"a1": 0.5}}), folder / FILE_NAME)
    assert here(*run, 4).returncode == 2


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: bot_for("random,book=off", 0), "random uses no book"),
        (lambda: bot_for("level=5,book=on,book=off", 0), "is not a player"),
        (lambda: lb.analyze(lb.Game(HEX), book=3), "True, False or the path"),
        (lambda: lb.analyze(lb.Game(HEX), book="no-such-folder"), "has no book"),
    ],
)
def test_a_wrong_choice_of_book_is_refused(ask, cause):
    with pytest.raises(lb.LinkboardError, match=cause):
        ask()
