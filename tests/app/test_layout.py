"""The board comes first, and no word is cut off."""

import pytest

from linkboard.catalog.exercises import lessons_of
from tests.app.phases import phases
from tests.app.screen import (
    PHONE,
    SHORT_PHONE,
    SMALL_PHONE,
    answer,
    expect,
    flick,
    friends,
    from_menu,
    middle_of,
    seated,
    touch,
)
from tests.support import NAMES

WIDE = {"viewport": {"width": 1280, "height": 800}}
ON_ITS_SIDE = PHONE | {"viewport": {"width": 667, "height": 375}}
SIZES = [device["viewport"] for device in (WIDE, SHORT_PHONE, SMALL_PHONE, ON_ITS_SIDE)]

# The texts of those parts that are cut off by the window, a box that scrolls, or another part.
_CUT_OFF = """(selector) => [...document.querySelectorAll(selector)].filter((part) => {
    if (!part.checkVisibility()) return false;
    const { left, right, top, bottom } = part.getBoundingClientRect();
    const points = [[left + 9, top + 2], [right - 9, top + 2], [left + 9, bottom - 2]];
    const isCovered = points.some(([x, y]) => !part.contains(document.elementFromPoint(x, y)));
    return isCovered || part.scrollWidth > part.clientWidth + 1;
}).map((part) => part.textContent || part.id)"""
_SMALLEST_LETTERING = """() => Math.min(99, ...[...document.querySelectorAll("#board text")].map(
    (text) => text.getScreenCTM().a * text.getAttribute("font-size")
))"""
# The least distance from a word's button to any other button.
_LEAST_GAP = """() => {
    const boxes = (selector) => [...document.querySelectorAll(selector)]
        .filter((part) => part.checkVisibility())
        .map((part) => part.getBoundingClientRect());
    const gap = (a, b) =>
        Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);
    const others = boxes("#actions button, .bar :is(button, a)");
    const words = boxes("#actions button");
    const gaps = words.flatMap((word) => others.map((other) => gap(word, other)));
    return Math.min(99, ...gaps.filter((each) => each >= 0));
}"""
MESSAGE = "#words p, .choices button, .bar :is(button, a), .clock:not(:empty)"


def cut_off(page, selector=MESSAGE):
    return page.evaluate(_CUT_OFF, selector)


def zoom_of(page):
    return page.locator("#board svg").evaluate("svg => svg.getScreenCTM().a")


@pytest.mark.parametrize("name", NAMES)
def test_every_phase_fits_every_screen(name, open_page, server):
    page = open_page(**SHORT_PHONE)
    for label, spec, steps in phases(name):
        screen = seated(page, server, spec, steps)
        offered = {button["step"] for button in screen.state()["buttons"] if button["offered"]}
        shown = page.locator("#actions button").evaluate_all("all => all.map(one => one.value)")
        assert set(shown) == offered, label
        for size in SIZES:
            page.set_viewport_size(size)
            assert cut_off(page) == [], (label, size)
            assert page.evaluate(_LEAST_GAP) >= 16, (label, size)
        page.set_viewport_size(WIDE["viewport"])
        assert page.locator("#board").bounding_box()["height"] > 750
        page.set_viewport_size(SHORT_PHONE["viewport"])
        board = page.locator("#board").bounding_box()
        assert (board["width"], board["height"]) == (375, 375), label
        assert page.evaluate(_SMALLEST_LETTERING) >= 9.5, label
        assert page.locator(".bar, .choices").locator("button, a").filter(visible=True).count() <= 8


def test_the_analysis_page_shows_each_of_miradors_results_whole(open_page, server):
    page = open_page(**SHORT_PHONE)
    for label, spec, steps in phases("mirador"):
        page.goto(f"{server}analysis.html?game={seated(page, server, spec, steps).id}")
        page.wait_for_selector("#engine-about:not(:empty)")
        for size in SIZES:
            page.set_viewport_size(size)
            assert cut_off(page, f"{MESSAGE}, #engine-about") == [], (label, size)


def test_every_lesson_is_shown_whole_on_a_phone(open_page, server):
    page = open_page(**SHORT_PHONE)
    page.goto(f"{server}learn.html?game=mirador&page=2")
    page.wait_for_selector("body[data-attempts]")
    for lesson in (lesson for name in NAMES for lesson in lessons_of(name)):
        for part, words in (("#text", lesson.text), ("#praise", lesson.then)):
            page.locator(part).evaluate("(part, words) => { part.textContent = words }", words)
        assert cut_off(page) == []


def test_an_offer_comes_with_its_question_and_an_invitation_with_its_link(open_page, server):
    host = seated(open_page(**SMALL_PHONE), server, "mirador", opponent="friend")
    assert cut_off(host.page, f"{MESSAGE}, #show-code") == []
    ann, bob = friends(open_page, server, "mirador", "e4", SHORT_PHONE, clock={"days": 14})
    ann.page.click("#quick-draw")
    answer(ann.page, "Offer it")
    expect(bob.news).to_have_text("Ann offers a draw.")
    expect(bob.page.locator("#accept")).to_be_visible()
    for size in SIZES:
        bob.page.set_viewport_size(size)
        assert cut_off(bob.page) == [], size


def test_a_phone_shows_the_review_the_lines_and_the_board_together(open_page, server):
    page = open_page(**SHORT_PHONE)
    page.goto(f"{server}analysis.html?example=mirador")
    page.click("#review")
    page.click("#next-mistake")
    expect(page.locator("#verdict")).to_contain_text("Better was")
    expect(page.locator("#lines li")).to_have_count(3)
    parts = f"{MESSAGE}, #graph, #mistakes, #remedies, #engine-about, #lines li"
    assert cut_off(page, parts) == []
    assert page.locator("#board").bounding_box()["height"] == 375


@pytest.mark.parametrize("device", [WIDE, PHONE], ids=["laptop", "phone"])
def test_the_header_is_in_one_place_on_every_page(device, open_page, server):
    page = open_page(**device)
    game = f"play.html?game={seated(page, server, 'hex:size=3').id}"
    places = []
    for address in ("", game, "analysis.html", "learn.html", "labyrinth.html", "lab.html", "a/b"):
        page.goto(server + address)
        parts = page.locator(".brand, #to-library, #to-analysis, #theme").all()
        places.append([part.bounding_box() for part in parts])
    assert places == [places[0]] * len(places)


def test_andantinos_field_fills_its_frame(open_page, server):
    tiles = "0,0 1,0 0,1 1,-1 -1,1 1,1 2,-1 0,-1 2,0 -1,0 0,2 -1,2"
    page = seated(open_page(**WIDE), server, "andantino", tiles).page
    frame = page.locator("#board").bounding_box()
    reach = """all => {
        const boxes = all.map((cell) => cell.getBoundingClientRect());
        const span = (low, high) =>
            Math.max(...boxes.map((box) => box[high])) - Math.min(...boxes.map((box) => box[low]));
        return [span("left", "right"), span("top", "bottom")];
    }"""
    width, height = page.locator("#board .field").evaluate_all(reach)
    assert (width >= frame["width"], height >= frame["height"]) == (True, True)
    _, height = page.locator("#board :is(.stone, .open)").evaluate_all(reach)
    assert height > 0.9 * frame["height"]


def test_fingers_zoom_and_pan_and_then_aim_truly(open_page, server):
    screen = seated(open_page(**PHONE), server, "mirador")
    page = screen.page
    whole = zoom_of(page)
    x, y = middle_of(page.locator("#board"))
    apart = [("Move", (x - gap, y), (x + gap, y)) for gap in (40, 60, 90)]
    touch(page, ("Start", (x - 30, y), (x + 30, y)), *apart, ("End",))
    expect(page.locator("#whole-board")).to_be_visible()
    assert zoom_of(page) > 2 * whole
    before, _ = screen.place_of("m12")
    flick(page, (x, y), (x + 80, y))
    page.wait_for_timeout(100)
    assert screen.place_of("m12")[0] == pytest.approx(before + 80, abs=2)
    expect(page.locator("#confirm")).to_be_hidden()
    screen.play_by_touch("m12")
    assert zoom_of(page) > 2 * whole
    page.tap("#whole-board")
    assert zoom_of(page) == pytest.approx(whole)


def test_the_wheel_zooms_and_a_reply_outside_the_view_is_brought_into_it(open_page, server):
    ann, bob = friends(open_page, server, "mirador", "m13")
    whole = zoom_of(ann.page)
    from_menu(ann.page, "#zoom-in")
    ann.page.mouse.move(*ann.place_of("m13"))
    ann.page.mouse.wheel(0, -60)
    ann.page.wait_for_timeout(100)
    assert zoom_of(ann.page) > 2.2 * whole
    ann.changing(lambda: bob.play("z26"))
    expect(ann.page.locator("#board .last")).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize(
    ("game", "start", "cell"), [("mirador", "m12", "p12"), ("tangle:seed=1", "1", "63")]
)
def test_the_magnifier_leaves_with_the_finger(game, start, cell, open_page, server):
    screen = seated(open_page(**PHONE), server, game)
    lens = screen.page.locator("#magnifier")
    touch(
        screen.page,
        ("Start", screen.place_of(start)),
        ("Move", screen.place_of(cell)),
        lambda: expect(lens.locator("b")).to_have_text(cell),
        lambda: expect(lens.locator(".preview")).to_be_visible(),
        ("End",),
    )
    expect(lens).to_be_hidden()
    expect(screen.page.locator("#confirm")).to_have_text(f"Play {cell}")


@pytest.mark.parametrize("name", ["strands", "tangle", "andantino"])
def test_the_move_list_never_breaks_inside_a_name(name, open_page, server):
    spec, steps = next((spec, steps) for label, spec, steps in phases(name) if label == "end")
    page = seated(open_page(**WIDE), server, spec, steps).page
    page.locator("#moves").evaluate("list => { list.style.width = '14rem' }")
    pieces = page.locator("#moves .unbroken > span")
    assert {piece.rstrip(",") for piece in pieces.all_inner_texts()} >= set(steps.split()) - {"end"}
    assert max(pieces.evaluate_all("all => all.map(piece => piece.offsetHeight)")) < 30
