"""The small things that people expect."""

import io
import json
import re

import pytest
from PIL import Image

from tests.app.screen import (
    PHONE,
    Screen,
    answer,
    arrive,
    call,
    click_cell,
    expect,
    from_menu,
    question,
    seated,
)
from tests.app.tables import visitor
from tests.app.test_analysis_page import HEX, at, opened, paste, saved
from tests.app.test_exercises import begin
from tests.support import ROOT

STATIC = ROOT / "src/linkboard/server/static"


def titles(page):
    return [entry["title"] for entry in call(page, "GET /api/app/library")["entries"]]


def test_an_analysis_is_named_and_its_file_opens_it_again(open_page, server):
    page = opened(open_page(), server, "a1 b1")
    from_menu(page, "#rename")
    page.keyboard.type("<b>My</b> opening")
    page.keyboard.press("Enter")
    expect(page.locator("#title")).to_have_text("<b>My</b> opening")
    click_cell(page, HEX, "c3")
    at(page, "a1 b1 c3")
    from_menu(page, "#open")
    paste(page, f'[Game "{HEX}"]\r\n1. A1 2. B1')
    expect(page.locator("#stopped")).to_contain_text("in your library already")
    at(page, "a1 b1 c3")
    page.reload()
    at(page, "a1 b1 c3")
    assert titles(page) == ["<b>My</b> opening"]
    from_menu(page, "#open")
    paste(page, f'[Game "{HEX}"] a1 b2')
    at(page, "a1 b2")
    saved(page)
    assert len(titles(page)) == 2


def test_two_at_one_screen_give_their_names_and_the_dialog_remembers(open_page, server):
    page = arrive(open_page(**PHONE), server)
    page.click("#game-hex")
    page.get_by_label("Two at one screen").check()
    page.get_by_label("Black's name").fill("Ann")
    page.get_by_label("White's name").fill("Bob")
    page.click("summary")
    page.select_option("[name='option:size']", "5")
    page.click("#new-start")
    Screen(page)
    expect(page.locator(".who")).to_have_text(["Ann", "Bob"])
    from_menu(page, "#again")
    expect(page.locator("[name='option:size']")).to_be_visible()
    page.click("#new-start")
    assert "size=5" in Screen(page).state()["game"]
    expect(page.locator(".who")).to_have_text(["Ann", "Bob"])
    page.goto(f"{server}#span")
    expect(page.locator("[name='option:size']")).to_have_value("")


def test_the_frozen_choices_of_format_1_fill_the_dialog(open_page, server):
    page = open_page()
    choices = (ROOT / "tests/frozen/new-game-1.json").read_text()
    page.add_init_script(f"localStorage['linkboard:new-game'] = {json.dumps(choices)}")
    page.goto(f"{server}#hex")
    expect(page.get_by_label("A friend, by link")).to_be_checked()
    expect(page.locator("#clock")).to_have_value("3")
    expect(page.locator("[name='option:size']")).to_have_value("7")


def test_ticks_follow_the_library_with_those_that_the_browser_had(open_page, server):
    laptop = arrive(open_page(), server)
    # The releases so far kept ticks in the browser alone.
    laptop.evaluate("localStorage['linkboard:puzzles:hex'] = '[0, 2]'")
    begin(laptop, f"{server}puzzles.html?game=hex")
    begin(laptop, f"{server}learn.html?game=hex&page=1")
    while not laptop.locator("#next.primary").count():
        laptop.click("#reveal")
        laptop.wait_for_selector("#next.primary, #reveal:not([aria-disabled])")
    link = call(laptop, "GET /api/app/links/own")["link"]
    phone = open_page(**PHONE)
    phone.goto(f"{server}library.html")
    phone.click("#paste-link")
    question(phone).locator("input").fill(f" {server}play.html?game=1#{link} ")
    answer(phone, "Open it")
    expect(question(phone)).to_contain_text("3 finished exercises")
    answer(phone, "Open it")
    expect(phone.locator("#entries")).to_contain_text("Nothing here yet")
    begin(phone, f"{server}puzzles.html?game=hex")
    from_menu(phone, "#show-index")
    expect(question(phone).locator(".done")).to_have_text(["1", "3"])


def test_ticks_are_only_of_real_pages_and_move_with_a_library(client):
    def tick(name, numbers):
        path = "/api/app/catalog/hex/ticks/puzzles"
        return client.post(path, json={"numbers": numbers}, headers=visitor(name)).json()["numbers"]

    assert [tick("ann", [1, 2, 999]), tick("bob", [2, 3])] == [[1, 2], [2, 3]]
    link = client.get("/api/app/links/own", headers=visitor("bob")).json()
    client.post("/api/app/links/bring", json=link, headers=visitor("ann"))
    assert tick("ann", []) == tick("bob", []) == [1, 2, 3]


@pytest.mark.parametrize(
    "address", ["nothing", "nothing.html", "a/b/", "api/app/records/of-game/1/file"]
)
def test_a_wrong_address_gets_a_page_that_leads_back(address, open_page, server):
    page = open_page()
    assert page.goto(server + address).status == 404
    expect(page.locator("h1")).to_have_text("There is nothing at this address")
    assert page.locator(".masthead").bounding_box()["height"] == 40
    page.click("text=The start page")
    page.wait_for_selector(".card")


def test_a_program_still_gets_json_for_a_wrong_address(client):
    assert client.get("/api/nothing").json() == {"detail": "Not Found"}
    refused = client.get("/", headers={"Host": "elsewhere.example", "Accept": "text/html"})
    assert refused.text.startswith("This server is not shared under that name")


def test_the_app_has_what_a_home_screen_needs(client):
    page = client.get("/").text
    manifest = client.get(re.search(r'rel="manifest" href="(.*?)"', page)[1]).json()
    assert manifest["display"] == "standalone"
    icons = {icon["src"]: icon["sizes"] for icon in manifest["icons"]}
    icons[re.search(r'rel="apple-touch-icon" href="(.*?)"', page)[1]] = "180x180"
    for address, size in icons.items():
        icon = Image.open(io.BytesIO(client.get(address).content))
        assert f"{icon.width}x{icon.height}" == size
        assert len(icon.getcolors(10_000)) > 3


def test_the_style_sheets_use_nothing_that_ios_16_lacks():
    styles = "".join(path.read_text() for path in STATIC.glob("*.css"))
    assert not re.search(r"light-dark\(|color-mix\(|popover|content: \".*\" /|^\s*&", styles, re.M)
    assert styles.count(" user-select") == styles.count("-webkit-user-select") > 0


def test_the_theme_follows_the_system_until_it_is_chosen(open_page, server):
    page = seated(open_page(color_scheme="dark"), server, "hex:size=3").page
    expect(page.locator("body")).to_have_css("background-color", "rgb(27, 28, 31)")
    page.click("#theme")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(244, 240, 230)")
