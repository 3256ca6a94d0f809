"""Nothing happens twice, and nothing happens unseen."""

import re

import pytest

from tests.app.conftest import serving
from tests.app.screen import (
    PHONE,
    STONES,
    Screen,
    answer,
    arrive,
    call,
    double_tap,
    expect,
    friends,
    middle_of,
    places_of,
    seated,
    slow_down,
)
from tests.app.test_labyrinth_page import off_centre, opened, slot


def game_count(page):
    entries = call(page, "GET /api/app/library")["entries"]
    return sum(entry["kind"] == "game" for entry in entries)


def hold(page, pattern):
    """Requests that match wait in the list that this gives, until they are continued."""
    held = []
    page.route(pattern, lambda route: held.append(route))
    return held


def first_of(page, held):
    while not held:
        page.wait_for_timeout(20)
    return held.pop(0)


def test_a_double_tap_takes_back_one_turn(open_page, server):
    screen = seated(open_page(**PHONE), server, "hex:size=5", "a1 b1 c1")
    double_tap(screen.page, "#undo")
    expect(screen.page.locator("#undo")).to_be_enabled()
    assert screen.state()["steps"] == ["a1", "b1"]


def test_the_second_half_of_a_double_tap_misses_what_has_come_under_the_finger(open_page, server):
    screen = seated(open_page(**PHONE), server, "hex:size=2", "a1 b1")
    screen.page.touchscreen.tap(*screen.place_of("a2"))
    double_tap(screen.page, "#confirm")
    screen.page.wait_for_timeout(300)
    expect(screen.page.locator("a#review")).to_be_visible(timeout=2000)


def test_a_double_tap_on_try_again_or_play_from_here_acts_once(open_page, server):
    page = open_page(**PHONE)
    seated(page, server, "hex:size=4,swap=off", "a1 d4 c2 b3").resign()
    slow_down(page)
    page.click("#review")
    page.click("#next-mistake")
    double_tap(page, "#retry")
    expect(page.locator("#status")).to_have_text("Find a better move for Black")
    page.go_back()
    expect(page.locator("#next-mistake")).to_be_visible()
    page.tap("#open-menu")
    double_tap(page, "#try")
    Screen(page)
    assert game_count(page) == 2


def test_a_double_tap_on_play_it_as_tangle_makes_one_game(open_page, server):
    page = open_page(**PHONE)
    slow_down(page)
    for place, pattern in opened(page, server, seed=8).items():
        slot(page, pattern).tap()
        page.touchscreen.tap(*off_centre(page, place))
    double_tap(page, "#tangle")
    Screen(page)
    assert game_count(page) == 1


@pytest.mark.parametrize(
    ("game", "steps", "cell", "word"),
    [("strands", "f5 a1", "a6", "end"), ("mirador", "e13 a1", "m5", "declare")],
)
def test_no_word_drops_the_stone_that_is_aimed(game, steps, cell, word, open_page, server):
    screen = seated(open_page(**PHONE), server, game, steps)
    button = screen.page.locator(f"#actions [value={word}]")
    screen.page.touchscreen.tap(*screen.place_of(cell))
    expect(button).to_have_count(0)
    screen.page.tap("#unaim")
    expect(button).to_be_visible()
    expect(screen.page.locator("#board .preview")).to_have_count(0)


@pytest.mark.parametrize("has_arrived", [False, True])
def test_cancel_while_a_game_is_prepared_leaves_no_game(has_arrived, open_page, server):
    page = arrive(open_page(), server)
    held = hold(page, "**/api/app/games")
    page.click("#game-hex")
    page.click("#new-start")
    route = first_of(page, held)
    response = route.fetch() if has_arrived else None
    with page.expect_response(re.compile("library/game")):
        page.click("#new-cancel")
    with page.expect_response(re.compile("library/game")):
        route.fulfill(response=response or route.fetch())
    assert (page.url, game_count(page)) == (server, 0)
    page.click("#game-hex")
    expect(page.locator("#new-start")).to_have_text("Play")


def test_cancel_while_the_games_page_is_on_its_way_leaves_no_game(open_page, server):
    page = arrive(open_page(), server)
    held = hold(page, "**/play.html*")
    page.click("#game-hex")
    cancel = middle_of(page.locator("#new-cancel"))
    page.click("#new-start", no_wait_after=True)
    first_of(page, held)
    with page.expect_response(re.compile("library/game")):
        page.mouse.click(*cancel)
    assert (page.url, game_count(page)) == (server, 0)


def test_a_move_made_offline_is_marked_and_no_other_is_taken_for_it(open_page, server):
    clock = {"initial": 600, "increment": 0}
    ann, bob = friends(open_page, server, "hex:size=5", "a1 b1", clock=clock)
    page = ann.page
    first, second = (ann.place_of(cell) for cell in ("c3", "d4"))
    page.context.set_offline(True)
    page.mouse.click(*first)
    expect(page.locator("#offline")).to_be_visible()
    expect(page.locator("#board .sent .stone")).to_have_count(1)
    expect(page.locator("#unsent")).to_have_text("c3 will be sent when the server answers.")
    expect(page.locator("#clock-runs")).to_be_visible()
    page.mouse.click(*second)
    expect(page.locator("#problem")).to_contain_text("d4 was not played")
    bob.changing(lambda: page.context.set_offline(False))
    for gone in ("#offline", "#clock-runs", "#board .sent"):
        expect(page.locator(gone)).to_be_hidden()
    assert ann.state()["steps"] == ["a1", "b1", "c3"]


def test_lessons_puzzles_and_analysis_say_that_the_server_is_away(open_page, tmp_path):
    buttons = {
        "learn.html?game=hex": "#reveal",
        "puzzles.html?game=hex": "#reveal",
        "analysis.html?example=mirador": "#forward",
    }
    pages = {address: open_page() for address in buttons}
    with serving(tmp_path) as url:
        for address, page in pages.items():
            page.goto(url + address)
            page.wait_for_selector("body:is([data-attempts], [data-steps])")
    for address, page in pages.items():
        page.click(buttons[address])
        expect(page.locator("#offline")).to_be_in_viewport(ratio=1)


def test_a_pdf_is_said_to_be_on_its_way_even_over_a_dialog(open_page, server):
    page = arrive(open_page(), server)
    held = hold(page, "**/records/file/pdf")
    page.click("#game-hex")
    page.click("#new-print")
    answer(page, "Get the PDF")
    expect(page.locator("#new-game #preparing")).to_be_visible()
    first_of(page, held).fulfill(body="%PDF")
    expect(page.locator("#preparing")).to_be_hidden()


def test_the_keys_keep_their_place_through_the_engines_turn_and_a_hint(open_page, server):
    screen = seated(open_page(), server, "hex:size=5,swap=off", opponent="engine", level=1)
    page = screen.page
    held = hold(page, "**/games/*/engine")
    page.focus("#board")
    page.keyboard.press("ArrowLeft")
    screen.changing(lambda: page.keyboard.press("Enter"))
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#last")).to_be_hidden(timeout=100)
    screen.changing(first_of(page, held).continue_)
    expect(page.locator(STONES)).to_have_count(2)
    page.locator("#hint").press("Enter")
    expect(screen.note).to_contain_text("Press again")
    expect(page.locator("#hint")).to_be_enabled()
    page.locator("#hint").press("Enter")
    expect(screen.note).to_contain_text("The engine's choice:")
    expect(page.locator("#hint")).to_be_focused()
    screen.changing(lambda: page.locator("#confirm").press("Enter"))
    expect(page.locator("#board")).to_be_focused()


def test_a_refused_stroke_leaves_the_labs_board_playable(open_page, server):
    page = open_page()
    page.goto(f"{server}lab.html")
    page.select_option("[name='option:size']", "4")
    expect(page.locator("#spec")).to_have_value(re.compile("=4334/"))
    page.route("**/lab/board", lambda route: route.fulfill(status=422, json={"detail": "no"}))
    page.mouse.click(*places_of(page, "strands:size=4", "a1", "#canvas")[0])
    expect(page.locator("#spec-problem")).to_have_text("no")
    page.click("#play")
    assert "4334/" in Screen(page).state()["game"]


def test_a_refusal_of_go_on_is_shown_beside_its_button(open_page, server):
    page = open_page(**PHONE)
    order = {"specs": ["hex"], "games": 9, "top_level": 2, "player": None, "total": 9}
    study = {"order": order, "subjects": ["Hex"], "state": "stopped", "played": 1, "problem": ""}
    studies = [study | {"id": str(number)} for number in range(6)]
    page.route("**/lab/studies", lambda route: route.fulfill(json=studies))
    page.goto(f"{server}lab.html")
    page.get_by_role("button", name="Go on").first.click()
    expect(page.get_by_text("There is no such study")).to_be_in_viewport(ratio=0.9)
