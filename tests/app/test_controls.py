"""No step is played that the player did not mean."""

import random

import pytest

from tests.app.phases import SOUND, UNSOUND
from tests.app.screen import (
    LAPTOP,
    PHONE,
    answer,
    expect,
    flick,
    friends,
    from_menu,
    question,
    seated,
    slow_down,
)
from tests.support import ANNOTATED, every_game

any_device = pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])

_PLACES = """(within) => {
    const fields = ":is(button, a, select, input, textarea)[id]";
    const places = {};
    for (const control of within.querySelectorAll(`#board, #canvas, #actions button, ${fields}`)) {
        if (!control.checkVisibility({ visibilityProperty: true })) continue;
        let { x, y, width, height } = control.getBoundingClientRect();
        for (let at = control.parentElement; at; at = at.parentElement) y += at.scrollTop;
        places[control.id || control.value] = [x, y, width, height].map(Math.round);
    }
    return places;
}"""


class Places:
    """Where each control has been seen. `check` fails if one is now anywhere else."""

    def __init__(self, page, within="body"):
        self.page = page
        self.seen = {}
        self.within = within
        self.check()
        assert len(self.seen) > 3

    def check(self):
        now = self.page.locator(self.within).evaluate(_PLACES)
        self.seen = now | self.seen
        assert now == {name: self.seen[name] for name in now}

    def after(self, *acts):
        for act in acts:
            act()
            self.page.wait_for_timeout(100)
            self.check()


@every_game
@any_device
def test_no_control_moves_during_a_game(name, device, open_page, server):
    screen = seated(open_page(**device), server, name)
    rng = random.Random(name)
    places = Places(screen.page)
    while (game := screen.game()).outcome is None and len(game.steps) < 6:
        step = rng.choice([step for step in game.legal_moves() if "declare" not in step])
        if device is PHONE:
            screen.play_by_touch(step)
        else:
            screen.play(step)
        places.check()
    places.after(lambda: screen.page.click("#back"), lambda: screen.page.click("#last"))
    places.after(lambda: screen.page.click("#undo"), screen.resign)


@any_device
def test_no_control_moves_for_an_aim_a_refusal_an_offer_or_a_challenge(device, open_page, server):
    ann, bob = friends(open_page, server, "mirador", "e13", device, clock={"days": 1})
    page = bob.page
    places = Places(bob.page)
    aim = page.touchscreen.tap if device is PHONE else page.mouse.move
    places.after(lambda: aim(*bob.place_of("m12")), lambda: page.mouse.click(*bob.place_of("e14")))
    for _ in ("press", "release"):
        places.after(lambda: page.click("#actions [value='+declare']"))
    from_menu(ann.page, "#draw")
    places.after(lambda: bob.changing(lambda: answer(ann.page, "Offer it")))
    places.after(lambda: page.click("#decline"), lambda: bob.play("a1"))
    places.after(lambda: bob.changing(lambda: ann.play("declare")), lambda: bob.play("end"))


@any_device
def test_no_control_moves_on_the_analysis_page(device, open_page, server):
    page = open_page(**device)
    page.goto(f"{server}analysis.html?example=mirador")
    page.wait_for_selector("body[data-steps]")
    places = Places(page)
    button = page.locator("#forward").bounding_box()
    for count in range(1, len(ANNOTATED) + 1):
        page.mouse.click(button["x"] + 20, button["y"] + 8)
        expect(page.locator("body")).to_have_attribute("data-steps", " ".join(ANNOTATED[:count]))
        places.check()
    page.wait_for_selector("#lines .score")
    places.after(lambda: page.fill("#comment", "Long. " * 99), lambda: page.click("#review"))


@any_device
def test_no_control_moves_on_the_other_pages(device, open_page, server):
    page = open_page(**device)
    page.goto(f"{server}#mirador")
    page.wait_for_selector("#new-game[open]")
    page.wait_for_timeout(200)
    Places(page, "#new-game").after(
        lambda: page.get_by_label("A friend, by link").check(),
        lambda: page.get_by_label("Two at one screen").check(),
        lambda: page.click("summary"),
    )
    page.goto(f"{server}learn.html?game=mirador&page=9")
    page.wait_for_selector("body[data-attempts]")
    places = Places(page)
    page.click("#reveal")
    expect(page.locator("#praise")).to_contain_text("You win")
    places.check()
    page.goto(f"{server}lab.html")
    page.wait_for_selector("#canvas svg")
    Places(page).after(
        lambda: page.fill("#games", ""),
        lambda: page.click("#keep"),
        lambda: page.select_option("[name='option:size']", "4"),
    )


def test_a_second_tap_only_corrects_the_preview(open_page, server):
    screen = seated(open_page(**PHONE), server, "mirador")
    page = screen.page
    confirm = screen.page.locator("#confirm")
    x, y = screen.place_of("m12")
    for (dx, dy), cell in (((4, -3), "m12"), ((4, -3), "m12"), ((14, -3), "n12"), ((3, 11), "m11")):
        page.touchscreen.tap(x + dx, y + dy)
        expect(confirm).to_have_text(f"Play {cell}")
    assert screen.state()["steps"] == []
    # The finger holds the preview from beside it, and so does not hide it.
    grip = [one + 25 for one in screen.place_of("m11")]
    flick(page, grip, [one + 25 for one in screen.place_of("g18")])
    expect(confirm).to_have_text("Play g18")
    page.tap("#nudge-right")
    page.tap("#nudge-up")
    page.tap("#nudge-up")
    expect(confirm).to_have_text("Play h20")
    assert screen.state()["steps"] == []
    screen.changing(lambda: page.locator("#confirm").dblclick())
    assert screen.state()["steps"] == ["h20"]


def test_the_keys_play_too(open_page, server):
    screen = seated(open_page(), server, "hex:size=5")
    screen.page.focus("#board")
    screen.page.keyboard.press("ArrowRight")
    screen.page.keyboard.press("ArrowRight")
    screen.changing(lambda: screen.page.keyboard.press("Enter"))
    assert screen.state()["steps"] == ["d3"]


def test_a_click_made_while_ones_step_is_on_its_way_is_not_played_for_the_other(open_page, server):
    page = open_page()
    slow_down(page)
    page.route_web_socket("**/live*", lambda socket: None)
    screen = seated(page, server, "hex:size=5")
    places = [screen.place_of(cell) for cell in ("a1", "b2")]

    def click_both():
        for place in places:
            page.mouse.click(*place)

    screen.changing(click_both)
    screen.play("c3")
    assert screen.state()["steps"] == ["a1", "c3"]


def test_declaring_asks_first_in_the_same_words_whether_or_not_it_would_win(open_page, server):
    page = open_page()
    asked = []
    for steps in (SOUND, UNSOUND):
        screen = seated(page, server, "mirador", steps)
        page.locator("#actions [value=declare]").dblclick()
        asked.append(question(page).inner_text())
        answer(page, "No, go back")
        page.click("#actions [value='+declare']")
        page.mouse.click(*screen.place_of("m5"))
        expect(question(page)).to_contain_text("Place and declare at m5?")
        answer(page, "No, go back")
        assert screen.state()["steps"] == steps.split()
    assert asked[0] == asked[1]
    assert "If not, you lose" in asked[0]


def test_with_no_chain_a_bare_declaration_is_not_on_offer(open_page, server):
    screen = seated(open_page(), server, "mirador", "e4")
    expect(screen.page.locator("#actions [value=declare]")).to_have_count(0)
    expect(screen.page.locator("#actions [value='+declare']")).to_be_enabled()


def test_ending_a_challenge_asks_only_while_a_chain_stands(open_page, server):
    screen = seated(open_page(), server, "mirador", f"{UNSOUND} declare")
    screen.page.click("#actions [value=end]")
    expect(question(screen.page)).to_contain_text("If you end the challenge now, you lose")
    answer(screen.page, "No, go back")
    screen.play("m13")
    screen.play("e20")
    expect(screen.note).to_contain_text("m13 cut e13 from the right; e20 cut e13 from the top.")
    screen.changing(lambda: screen.page.click("#actions [value=end]"))
    expect(screen.status).to_have_text("Blue wins by refuting the declaration.")
