"""The coach in the app: a mistake's lines, the switch for threats, and retrying mistakes."""

import re

from tests.app.screen import (
    SHORT_PHONE,
    STONES,
    click_cell,
    double_tap,
    expect,
    from_menu,
    question,
    seated,
    slow_down,
)
from tests.app.tables import visitor

HEX = "hex:size=4,swap=off"
# Black loses the win at move 1, White gives it back at move 2, and Black loses it again.
STEPS = "a1 d4 a2 b3"
DRAWN = "#board .marks .threat"


def reviewed(page, server, game=HEX, steps=STEPS):
    seated(page, server, game, steps).resign()
    page.click("#review")
    expect(page.locator("#next-mistake")).to_be_visible()
    page.click("#next-mistake")
    return page


def test_a_mistake_says_why_and_its_lines_are_stepped_through(open_page, server):
    page = open_page()
    slow_down(page)
    reviewed(page, server)
    expect(page.locator("#why")).to_contain_text("Now White wins by")
    expect(page.locator(DRAWN).first).to_be_visible()
    for button, start in (("#punishment", ["a1"]), ("#better", [])):
        page.click(button)
        expect(page.locator(STONES)).to_have_count(len(start) + 1)
        expect(page.locator("#why mark")).to_be_visible()
        line = page.locator("#why span, #why mark").all_text_contents()
        for _ in line[1:3]:
            page.keyboard.press("ArrowRight")
        expect(page.locator("body")).to_have_attribute("data-steps", " ".join(start + line[:3]))
        expect(page.locator("#why mark")).to_have_text(line[2])
        expect(page.locator("#threat")).to_contain_text(re.compile("threatens|passes"))
        expect(page.locator(DRAWN).first).to_be_visible()
    page.click("#close-coach")
    expect(page.locator("#why")).to_contain_text("Now White wins by")
    page.click("#forward")
    expect(page.locator("body")).to_have_attribute("data-steps", "a1 d4")


def test_on_a_short_phone_the_reason_is_one_tap_away_and_fits(open_page, server):
    page = reviewed(open_page(**SHORT_PHONE), server)
    expect(page.locator("#why")).to_be_hidden()
    double_tap(page, "#ask-why")
    expect(page.locator("#why")).to_be_in_viewport(ratio=1)
    place = page.locator("#better").bounding_box()
    page.tap("#punishment")
    expect(page.locator("#threat")).not_to_be_empty()
    assert page.locator("#better").bounding_box() == place
    expect(page.locator("#close-coach")).to_be_in_viewport(ratio=1)


def test_a_switch_shows_the_threat_of_the_position_on_the_board(open_page, server):
    page = open_page()
    page.goto(f"{server}analysis.html?example=mirador")
    expect(page.locator("#tree button").first).to_be_visible()
    from_menu(page, "#threat-on")
    page.click("#last")
    expect(page.locator("#threat")).to_have_text(
        "Blue threatens to join left and right with n18. There is no defence."
    )
    expect(page.locator(DRAWN)).to_have_count(1)
    expect(page.locator("#board .marks .used").first).to_be_visible()
    page.click("#back")
    expect(page.locator("#threat")).to_contain_text("Green threatens")
    from_menu(page, "#threat-on")
    expect(page.locator("#threat")).to_be_empty()
    expect(page.locator(DRAWN)).to_have_count(0)


def test_a_threat_stays_still_while_its_page_is_redrawn(open_page, server):
    page = reviewed(open_page(), server)
    expect(page.locator("#lines")).to_contain_text("Win")
    disc = page.locator(DRAWN).first.element_handle()
    page.locator("#coach-on").dispatch_event("change")
    assert disc.evaluate("disc => disc.isConnected")


def test_a_player_retries_their_own_mistakes_until_a_move_is_good(open_page, server):
    page = reviewed(open_page(), server)
    expect(page.locator("#players .who")).to_have_text(["Black", "White"])
    page.click("#first")
    page.click("#retry")
    question(page).get_by_role("link", name="Black").click()
    expect(page.locator("#status")).to_have_text("Find a better move for Black")
    expect(page.locator("#index a")).to_have_text(["Move 1", "Move 3"])
    for cell, objection in (("a1", "That is what was played."), ("b1", "That is a proven loss.")):
        click_cell(page, HEX, cell)
        expect(page.locator("#problem")).to_contain_text(f"{objection} Now White wins")
        expect(page.locator(STONES).nth(1)).to_be_visible()
        page.click("#retry")
        expect(page.locator(STONES)).to_have_count(0)
    # Each cell of the short diagonal wins, and the review has chosen only one of them.
    click_cell(page, HEX, "a4")
    expect(page.locator("#praise")).to_contain_text("Good. That is a proven win.")
    page.click("#next")
    expect(page.locator("#text")).to_have_text("At move 3, Black played a2.")
    page.reload()
    expect(page.locator("#index .done")).to_have_text(["Move 1"])
    page.click("#reveal")
    expect(page.locator("#praise")).to_contain_text("The review's choice is")
    page.click("#next")
    expect(page.locator("#next-mistake")).to_be_visible()


def test_a_review_that_was_saved_without_reasons_opens_and_can_be_made_again(open_page, server):
    def without_reasons(route):
        opened = route.fetch().json()
        for slip in opened["review"]["mistakes"]:
            slip |= {"why": "", "punishment": [], "better_line": [], "proven": False}
        route.fulfill(json=opened)

    page = reviewed(open_page(), server)
    expect(page.locator("#kept")).to_have_text("Saved")
    page.route("**/records/kept/*", without_reasons, times=1)
    page.reload()
    expect(page.locator("#review")).to_have_text("Review again")
    page.locator("#mistakes button").first.click()
    expect(page.locator("#better")).to_be_visible()
    expect(page.locator("#punishment")).to_be_hidden()
    # The standings prove each score, even where the mistake does not say that both are proven.
    expect(page.locator("#verdict .score")).to_have_text(["Win", "Loss"])
    page.click("#review")
    expect(page.locator("#why")).to_contain_text("Now White wins by")


def test_a_retry_of_nothing_says_so(open_page, server):
    page = open_page()
    page.goto(f"{server}retry.html?kept=0123456789abcdef&turn=1")
    expect(page.locator("#status")).to_have_text("These mistakes cannot be opened.")


def test_a_try_is_one_whole_turn(client):
    slip = {"turn": 2, "player": 1, "played": ["c3", "end"], "better": ["d3", "c2"]}
    slip |= {"value": 0.2, "better_value": 0.5, "proven": False}
    body = {"game": "strands:size=4", "steps": ["b2"], "mistake": slip}

    def ask(*turn):
        return client.post("/api/app/retry", json=body | {"turn": turn}, headers=visitor("ann"))

    for turn in ([], ["d3"], ["d3", "c2", "a1"]):
        assert "one whole turn" in ask(*turn).json()["detail"]
    assert ask("c2", "d3").json()["is_good"]
    assert ask("c3", "end").json()["words"].startswith("That is what was played.")
