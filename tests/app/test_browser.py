import random

import pytest
from playwright.sync_api import expect

from tests.app.conftest import serving
from tests.app.screen import Screen
from tests.support import ANNOTATED, NAMES, every_game, varied_step

OPTIONS = {"hex": {"size": 5}, "strands": {"size": 4}, "torus": {"size": 3, "rules": "chicken"}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def test_the_start_page_pictures_every_game_and_has_its_rules(open_page, server):
    page = open_page(**PHONE)
    page.goto(server, wait_until="networkidle")
    widths = page.locator(".card img").evaluate_all("images => images.map(i => i.naturalWidth)")
    assert (len(widths), min(widths) > 0) == (len(NAMES), True)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.click("#game-span")
    page.click("#new-rules")
    expect(page.locator("dialog.rules")).to_contain_text("Cameron Browne")


@every_game
def test_a_whole_game_against_the_engine(name, open_page, server):
    page, rng = open_page(), random.Random(name)
    screen = Screen(page, server, name, level=2, second=len(name) % 2, **OPTIONS.get(name, {}))
    while (game := screen.game()).outcome is None:
        screen.play(varied_step(game, rng))
    expect(page.locator("#status")).to_contain_text(str(game).splitlines()[-1])
    expect(page.locator("#moves li")).to_have_count(len(game.turns))
    assert page.locator("#board .last").count() > 0
    if game.outcome.reason not in ("draw", "refuted"):
        assert page.locator("#board .win").count() > 0


@pytest.mark.xdist_group("mirador")
def test_two_people_play_the_annotated_game(open_page, server):
    page = open_page()
    screen = Screen(page, server, "mirador")
    for step in ANNOTATED[:15]:
        screen.play(step)
    page.mouse.move(*screen.place_of("c16"))
    expect(page.locator("#board .preview:not(.refused)")).to_have_count(1)
    page.mouse.click(*screen.place_of("o16"))
    expect(page.locator("#problem")).to_have_text("o16 overlaps Blue's p16")
    screen.play("a1")
    screen.changing(lambda: page.click("#undo"))
    page.reload()
    page.wait_for_selector("#board svg")
    for step in [*ANNOTATED[15:], "a1", "n18+declare", "end"]:
        screen.play(step)
    expect(page.locator("#status")).to_have_text("Blue wins by connection.")


@pytest.mark.xdist_group("strands")
def test_a_strands_turn_shows_its_open_cells_and_stones_left(open_page, server):
    page = open_page()
    screen = Screen(page, server, "strands")
    for step in ("f5", "a1", "a6"):
        screen.play(step)
    expect(page.locator("#note")).to_have_text("4 more stones this turn, on cells numbered 6.")
    expect(page.locator("#board .open")).to_have_count(4)


@pytest.mark.xdist_group("hex")
def test_touch_previews_before_it_plays_and_keys_play_too(open_page, server):
    page = open_page(**PHONE)
    screen = Screen(page, server, "hex", size=5)
    page.touchscreen.tap(*screen.place_of("b2"))
    expect(page.locator("#confirm")).to_have_text("Play b2")
    assert screen.state()["steps"] == []
    screen.changing(lambda: page.tap("#confirm"))
    page.focus("#board")
    page.keyboard.press("ArrowRight")
    screen.changing(lambda: page.keyboard.press("Enter"))
    assert len(screen.state()["steps"]) == 2


def test_a_first_compile_runs_in_the_background_and_the_page_says_so(open_page, tmp_path):
    with serving(tmp_path, LINKBOARD_CACHE=str(tmp_path / "cold")) as url:
        page = open_page()
        screen = Screen(page, url, "mirador", level=1)
        expect(page.locator("#compiling")).to_be_visible()
        screen.play("e4")
        assert len(screen.game().steps) == 2
        expect(page.locator("#compiling")).to_be_hidden()
