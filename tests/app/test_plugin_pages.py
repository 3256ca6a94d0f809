"""Designers' games in the browser."""

import pytest

from tests.app.conftest import port_of, server_process
from tests.app.screen import LAPTOP, PHONE, by_the_dialog, expect, flick, friends, seated
from tests.plugins.files import EXAMPLES, copy_of_y

OPTIONS = """
class Tall(Y):
    height = rules.Number(5, 2, 99)
    shape = rules.Choice("plain", "wide")
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    files = [
        *(
            EXAMPLES / f"{name}.py"
            for name in ("gonnect", "fewest_strands", "lines_of_action", "slither")
        ),
        copy_of_y(folder / "tall.py", top=OPTIONS),
        copy_of_y(folder / "broken.py", "print(cell)"),
    ]
    with server_process(folder, 0, *(f"--plugin={file}" for file in files)) as (_, url):
        yield url


def test_each_plugin_has_a_card_even_if_it_is_broken(url, open_page):
    page = open_page(**LAPTOP)
    page.goto(url)
    card = page.locator(".card", has=page.locator("#game-gonnect"))
    expect(card.locator("img")).not_to_have_js_property("naturalWidth", 0)
    expect(card.get_by_role("link")).to_have_count(0)
    shipped_card = page.locator(".card", has=page.locator("#game-hex"))
    expect(shipped_card.get_by_role("link")).to_have_count(3)
    expect(page.locator(".card .problem")).to_contain_text("print runs only uncompiled")
    page.set_viewport_size({"width": 844, "height": 390})
    page.click("#game-tall")
    page.click("#open-more")
    expect(page.get_by_label("Cells a side")).to_be_in_viewport()


def test_the_engine_plays_with_a_designers_options(url, open_page):
    screen = by_the_dialog(open_page(**LAPTOP), url, "tall", level=1, size=3, shape="Shape: wide")
    expect(screen.page.locator("#setting")).to_contain_text("Size 3 · Height 5 · Shape: wide")
    screen.play("a1")
    expect(screen.status).to_contain_text("Your turn")
    assert len(screen.state()["steps"]) == 2


def test_a_turn_of_several_stones_ends_by_its_button(url, open_page):
    screen = seated(open_page(**LAPTOP), url, "fewest_strands")
    for _ in range(2):
        screen.play(next(cell for cell, *_, is_legal in screen.state()["spots"] if is_legal))
    expect(screen.note).to_have_text("It is still your turn.")
    screen.play("end")
    assert [steps for *_, steps in screen.state()["turns"]] == [1, 2]


def test_a_friend_sees_a_capture(url, open_page):
    ann, bob = friends(open_page, url, "gonnect:size=5", "a2 a1", guest=PHONE)
    bob.changing(lambda: ann.play("b1"))
    assert bob.state()["stone_colors"] == {"a2": "black", "b1": "black"}


def test_a_stone_is_moved_by_clicks_by_a_drag_or_by_keys(url, open_page):
    page = open_page(**LAPTOP)
    screen = seated(page, url, "lines_of_action")
    page.mouse.dblclick(*screen.place_of("b1"))
    expect(page.locator(".lift .dot")).to_have_count(3)
    page.mouse.click(*screen.place_of("b2"))
    expect(page.locator("#problem")).to_contain_text("as far as its line has stones")
    screen.changing(lambda: page.mouse.click(*screen.place_of("b3")))
    expect(page.locator("#board .arrow")).to_have_count(1)

    page.mouse.move(*screen.place_of("a2"))
    page.mouse.down()
    page.mouse.move(*screen.place_of("c2"), steps=3)
    screen.changing(page.mouse.up)

    page.mouse.click(*screen.place_of("e1"))
    page.focus("#board")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#confirm")).to_contain_text("Play e1-")
    screen.changing(lambda: page.keyboard.press("Enter"))
    assert [step[:3] for step in screen.state()["steps"]] == ["b1-", "a2-", "e1-"]


def test_a_finger_lifts_a_stone_and_only_aims_its_move(url, open_page):
    page = open_page(**PHONE)
    screen = seated(page, url, "lines_of_action")
    x, y = screen.place_of("b1")
    page.touchscreen.tap(x + 9, y - 9)
    page.touchscreen.tap(x + 7, y - 9)
    screen.page.touchscreen.tap(*screen.place_of("d3"))
    expect(page.locator("#confirm")).to_have_text("Play b1-d3")
    flick(page, screen.place_of("c1"), screen.place_of("a3"))
    expect(page.locator("#confirm")).to_have_text("Play c1-a3")
    screen.changing(lambda: page.tap("#confirm"))
    assert screen.state()["stone_colors"]["a3"] == "black"
    expect(page.locator(".lift circle")).to_have_count(0)


def test_a_stone_can_be_placed_after_a_move_is_refused(url, open_page):
    page = open_page(**LAPTOP)
    screen = seated(page, url, "slither:size=5", "a1 e5")
    for cell in ("a1", "c3"):
        page.mouse.click(*screen.place_of(cell))
    expect(page.locator("#problem")).to_contain_text("a stone moves one step", ignore_case=True)
    screen.play("c4")
    assert screen.state()["steps"][-1] == "c4"


def test_a_game_says_why_it_is_unavailable_and_plays_on_with_its_file(open_page, tmp_path):
    page = open_page(**LAPTOP)
    plugin = f"--plugin={EXAMPLES / 'y.py'}"
    with server_process(tmp_path, 0, plugin) as (_, url):
        screen = seated(page, url, "y:size=3", "a1")
        page.goto(f"{url}lab.html")
        page.select_option("#game", "y")
        expect(page.locator("#canvas svg")).to_have_attribute("aria-label", "The Y board")
    with server_process(tmp_path, port_of(url)):
        page.reload()
        expect(page.locator("#game")).to_have_value("strands")
        page.click("#to-library")
        expect(page.locator(".entry")).to_contain_text("Unavailable")
        page.click(".entry a")
        expect(page.locator("#problem")).to_contain_text("The game y is not loaded")
    with server_process(tmp_path, port_of(url), plugin):
        page.reload()
        page.wait_for_selector("body[data-revision]")
        screen.play("b1")
        assert screen.state()["steps"] == ["a1", "b1"]
