"""The China Labyrinth page, by mouse, by touch and by the keys; and printing."""

import json
import re
from typing import NamedTuple

from pypdf import PdfReader

from linkboard.catalog.tangle.boards import laid_beside, pattern_of
from linkboard.catalog.tangle.labyrinth import find_solution
from linkboard.catalog.tangle.puzzle import make_puzzle
from linkboard.core.hexes import around, center
from tests.app.screen import (
    LAPTOP,
    SMALL_PHONE,
    TO_SCREEN,
    Screen,
    answer,
    expect,
    flick,
    middle_of,
    question,
    seated,
    slow_down,
)
from tests.support import ROOT

API = "/api/app/labyrinth"


def opened(page, server, lifted=5, seed=7):
    """Open a puzzle, and return the patterns of the lifted tiles by their places."""
    page.goto(f"{server}labyrinth.html?tiles={lifted}&seed={seed}")
    page.wait_for_selector("body[data-ready]")
    fixed, solution = make_puzzle(lifted, seed)
    return {place: pattern_of(place, solution) for place in sorted(solution - fixed.keys())}


def off_centre(page, place):
    x, y = center(place)
    return page.evaluate(TO_SCREEN, ["#field", 40 * x + 9, 40 * y - 8])


def slot(page, pattern):
    return page.locator(f"#tray [value='{pattern}']")


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


class Printout(NamedTuple):
    """The text of a PDF's first page, and the page's width in points."""

    words: str
    width: int


def printed(page, button, *choices):
    if page.locator(button).is_hidden() and page.locator("#menu").count():
        page.click("#open-menu")
    page.click(button)
    for label in choices:
        question(page).get_by_label(label).check()
    with page.expect_download() as download:
        answer(page, "Get the PDF")
    first = PdfReader(download.value.path()).pages[0]
    return Printout(" ".join(first.extract_text().split()), round(first.mediabox.width))


def test_the_mouse_solves_a_puzzle_that_survives_a_reload_and_plays_as_tangle(open_page, server):
    page = open_page(**LAPTOP)
    (first, one), (second, other), *rest = opened(page, server).items()
    expect(page.locator("#field .fixed")).to_have_count(59)
    slot(page, other).click()
    page.mouse.dblclick(*off_centre(page, first))
    expect(page.locator("#status")).to_contain_text(re.compile(r"4 tiles to lay. \d+ clash"))
    expect(page.locator(".clash").first).to_be_visible()
    page.click("#hint")
    expect(page.locator("#note")).to_contain_text(
        f"No solution keeps all your tiles. Lift {other},"
    )
    drag(page, off_centre(page, first), off_centre(page, second))
    expect(page.locator(".clash")).to_have_count(0)
    box = slot(page, one).bounding_box()
    drag(page, (box["x"] + 9, box["y"] + 9), off_centre(page, first))
    page.click("#clear")
    page.click("#undo")
    page.get_by_role("button", name="64", exact=True).click()
    expect(page.locator("#status")).to_have_text("64 tiles to lay.")
    page.go_back()
    expect(page.locator("#status")).to_have_text("3 tiles to lay.")
    for place, pattern in rest:
        slot(page, pattern).click()
        page.mouse.click(*off_centre(page, place))
    expect(page.locator("#status")).to_have_text("Solved!")
    assert "A solution with 2 groups" in printed(page, "#print").words
    assert "Cut out the 64 tiles" in printed(page, "#print", "The 64 tiles").words
    page.click("#tangle")
    board = Screen(page).game().board
    assert (str(other) in board.neighbours[str(one)]) == (second in around(first))


def test_a_finger_solves_a_puzzle_on_a_slow_line_and_no_control_moves(open_page, server):
    page = open_page(**SMALL_PHONE)
    slow_down(page)
    lifted = opened(page, server, seed=8)
    controls = page.locator("#field, #tray button, #hint")
    boxes = [control.bounding_box() for control in controls.all()]
    assert boxes[-1]["y"] + boxes[-1]["height"] <= 600
    page.tap("#hint")
    for place, pattern in lifted.items():
        slot(page, pattern).tap()
        page.touchscreen.tap(*off_centre(page, place))
    expect(page.locator("#tangle")).to_be_enabled()
    expect(page.locator(".advised")).to_have_count(0)
    assert [control.bounding_box() for control in controls.all()] == boxes


def test_a_tap_counts_straight_after_a_tile_is_flicked(open_page, server):
    page = open_page(**SMALL_PHONE)
    (first, pattern), (second, _), *_ = opened(page, server).items()
    flick(page, middle_of(slot(page, pattern)), off_centre(page, first))
    expect(page.locator("#field .own")).to_have_count(1)
    page.tap("#undo")
    expect(page.locator("#field .own")).to_have_count(0)
    slot(page, pattern).tap()
    page.touchscreen.tap(*off_centre(page, first))
    flick(page, off_centre(page, first), off_centre(page, second))
    page.tap("#clear")
    expect(page.locator("#field .own")).to_have_count(0)


def test_a_finger_scrolls_the_tray(open_page, server):
    page = open_page(**SMALL_PHONE)
    opened(page, server, lifted=64)
    x, y = middle_of(page.locator("#tray"))
    flick(page, (x + 80, y - 20), (x - 80, y - 20))
    expect(page.locator("#tray")).not_to_have_js_property("scrollLeft", 0)


def test_the_keys_finish_the_frozen_puzzle_of_format_1(open_page, server):
    page = open_page(**LAPTOP)
    kept = (ROOT / "tests/frozen/labyrinths-1.json").read_text()
    page.add_init_script(f"localStorage['linkboard:labyrinths'] ??= {json.dumps(kept)}")
    page.goto(f"{server}labyrinth.html")
    expect(page.locator("#status")).to_have_text("3 tiles to lay.")
    page.locator("#tray [tabindex='0']").focus()
    for key in ("ArrowRight", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#field .own")).to_have_count(3)
    page.focus("#field")
    page.keyboard.press("Delete")
    for left in (2, 1, 0):
        page.locator("#hint").press("Enter")
        expect(page.locator("#field")).to_be_focused()
        for key in ("ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#field .own")).to_have_count(5 - left)
    expect(page.locator("#status")).to_have_text("Solved!")


def test_two_tabs_share_their_puzzles_and_clear_is_undone_after_a_reload(open_page, server):
    one = open_page(**LAPTOP)
    kept = (ROOT / "tests/frozen/labyrinths-2.json").read_text()
    one.context.add_init_script(f"localStorage['linkboard:labyrinths'] ??= {json.dumps(kept)}")
    two = one.context.new_page()
    first, second, *_ = opened(one, server, seed=8).items()
    opened(two, server, seed=8)
    for page, (place, pattern) in ((one, first), (two, second)):
        slot(page, pattern).click()
        page.mouse.click(*off_centre(page, place))
    expect(one.locator("#field .own")).to_have_count(2)
    one.click("#clear")
    opened(two, server, seed=7)
    expect(two.locator("#field .own")).to_have_count(0)
    two.click("#undo")
    expect(two.locator("#field .own")).to_have_count(2)
    one.reload()
    for count in (2, 1):
        one.click("#undo")
        expect(one.locator("#field .own")).to_have_count(count)
    two.reload()
    expect(two.locator("#field .own")).to_have_count(2)


def test_the_server_accepts_any_true_solution_and_nothing_else(client):
    cells = laid_beside((), find_solution(1, group_count=3))
    tiles = [[*place, pattern_of(place, cells)] for place in cells]
    assert client.post(f"{API}/solution", json={"laid": tiles}).json() == {
        "groups": 3,
        "game": None,
    }
    for path, laid, cause in (
        ("solution", tiles[1:], "not a solution"),
        ("hint", [[0, 0, 1], [1, 0, 1]], "two places"),
        ("hint", [[31, 0, 1]], "off the field"),
    ):
        refusal = client.post(f"{API}/{path}", json={"laid": laid, "lifted": 64, "seed": 0})
        assert refusal.status_code == 422
        assert cause in refusal.json()["detail"]
    assert client.get(f"{API}/puzzle?lifted=7&seed=1").status_code == 422


def test_print_gives_the_empty_board_or_the_game(open_page, server):
    page = open_page(**LAPTOP)
    page.goto(f"{server}#strands")
    words, width = printed(page, "#new-print", "A4")
    assert "Nick Bentley" in words
    assert "On a turn" in words
    assert width == 595
    page.click("#new-cancel")
    screen = seated(page, server, "strands:size=4", "d3 d4")
    words, width = printed(page, "#print", "Letter")
    assert "1. d3 2. d4" in words
    assert width == 612
    assert "1. d3" not in printed(page, "#print", "The empty board").words
    page.goto(f"{server}analysis.html?game={screen.id}")
    expect(page.locator("body")).to_have_attribute("data-steps", "d3 d4")
    page.fill("#comment", "A fine move")
    words, width = printed(page, "#print")
    assert "2. d4 A fine move" in words
    assert width == 612
