"""The app says what is going on, in a player's words."""

import re

import pytest

from linkboard import catalog
from tests.app.screen import (
    LAPTOP,
    PHONE,
    SMALL_PHONE,
    STONES,
    answer,
    expect,
    friends,
    from_menu,
    question,
    seated,
)
from tests.app.tables import upload, visitor
from tests.support import every_game, random_game

JARGON = re.compile(r"=|--|body\.|Input should|NaN|undefined|null")
_COUNT_NOTES = """{
    window.notes = 0;
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (when) { notes++; start.call(this, when); };
}"""


def test_an_invitation_says_who_which_colour_and_what_clock(open_page, server):
    host = seated(open_page(), server, "hex", opponent="friend", name="Ann", clock={"days": 3})
    host.page.click("#show-code")
    expect(question(host.page).locator(".code svg")).to_be_visible()
    page = open_page(**PHONE)
    page.goto(host.page.input_value("#link"))
    expect(page.locator("#join-title")).to_have_text("Ann invites you to play Hex")
    for term in ("You play White", "You move second", "The clock is 3 days a move", "Pie rule"):
        expect(page.locator("#terms")).to_contain_text(term)


def test_each_player_is_told_what_the_other_did(open_page, server):
    ann, bob = friends(open_page, server, "hex:size=5", "c3")
    expect(bob.page.locator("#goals")).to_contain_text("White must join the left and right sides")
    expect(bob.page).to_have_title("Your turn · Hex · Linkboard")
    expect(ann.page).to_have_title("Hex · Linkboard")
    bob.play("swap")
    expect(ann.news).to_have_text("Bob swapped. You now play White.")
    expect(ann.page).to_have_title("Your turn · Hex · Linkboard")
    ann.play("a1")
    ann.page.click("#undo")
    expect(bob.news).to_have_text("Ann asks to take back a move.")
    bob.page.click("#decline")
    expect(ann.news).to_have_text("Bob declined your request to take back a move.")
    bob.resign()
    expect(ann.status).to_have_text("You won! Bob (Black) resigned. White wins.")
    expect(ann.page.locator(".presence").last).to_have_text("here")
    bob.page.goto(f"{server}library.html")
    expect(ann.page.locator(".presence").last).to_have_text("away")
    for fact in ("Lost", "Ann – Bob", "You are Black", "Size 5 · Pie rule"):
        expect(bob.page.locator(".entry")).to_contain_text(fact)
    picture = bob.page.request.get(server + bob.page.get_attribute(".thumbnail", "src"))
    assert picture.text().count('class="stone ') == 2


def test_the_engine_is_heard_to_decline_a_draw(open_page, server):
    screen = seated(open_page(), server, "hex:size=3,swap=off", "b2", opponent="engine", player=1)
    from_menu(screen.page, "#draw")
    answer(screen.page, "Offer it")
    expect(screen.news).to_have_text("Engine, level 3 declined your offer of a draw.")


def test_a_move_makes_a_sound_unless_that_is_switched_off(open_page, server):
    page = open_page()
    page.add_init_script(_COUNT_NOTES)
    screen = seated(page, server, "hex:size=5")
    screen.play("a1")
    assert page.evaluate("notes") == 1
    from_menu(page, "#sounds")
    page.reload()
    page.wait_for_selector("body[data-revision]")
    screen.play("b1")
    assert page.evaluate("notes") == 0


def test_the_moves_can_be_stepped_through_while_the_game_runs(open_page, server):
    ann, bob = friends(open_page, server, "hex:size=5", "a1 b1 c1")
    stones = ann.page.locator(STONES)
    ann.page.click("#moves li >> text=a1")
    expect(stones).to_have_count(1)
    bob.play("d1")
    expect(ann.page.locator("#moves li")).to_have_count(4)
    ann.page.mouse.click(*ann.place_of("e5"))
    ann.page.keyboard.press("ArrowRight")
    expect(stones).to_have_count(2)
    ann.page.click("#last")
    ann.play("c3")
    assert ann.state()["steps"] == ["a1", "b1", "c1", "d1", "c3"]


def test_a_hint_gives_the_idea_and_then_arms_its_whole_step(open_page, server):
    steps = "e13 a1 j14 z26 q14 a26"
    screen = seated(open_page(**PHONE), server, "mirador:swap=off", steps, opponent="engine")
    screen.page.click("#hint")
    expect(screen.note).to_have_text("You can win at once. Press again for the move.")
    expect(screen.page.locator("#confirm")).to_be_hidden()
    screen.page.click("#hint")
    expect(screen.page.locator("#confirm")).to_contain_text("Place and declare at")
    screen.page.click("#confirm")
    screen.changing(lambda: answer(screen.page, "Place and declare"))
    assert screen.state()["steps"][6].endswith("+declare")


def test_only_the_challenger_is_told_how_to_challenge(open_page, server):
    ann, bob = friends(open_page, server, "mirador", "e13 a1 declare")
    expect(bob.note).to_contain_text("Place as many miradors as you like")
    expect(ann.note).to_have_text("Green has declared.")


@every_game
def test_an_overlay_that_marks_the_board_adds_to_the_legend(name, client):
    def meanings(overlays):
        where = {"game": "tangle:seed=1" if name == "tangle" else name, "overlays": overlays}
        position = client.post("/api/app/position", json=where).json()
        return position["overlays"], {meaning for _, meaning in position["key"]}

    overlays, plain = meanings([])
    for overlay in overlays.keys() - {"tilt"}:
        assert meanings([overlay])[1] - plain, overlay


def test_the_legend_follows_the_switches(open_page, server):
    page = seated(open_page(), server, "mirador", "e4").page
    before = page.locator("#legend li").count()
    from_menu(page, "text=Cuts")
    expect(page.locator("#legend li")).to_have_count(before + 1)


def test_no_menu_is_in_the_command_lines_words(open_page, server):
    page = open_page()
    page.goto(server)
    for name in catalog.NAMES:
        page.click(f"#game-{name}")
        assert not JARGON.search(page.locator("#new-form").text_content()), name
        page.click("#new-cancel")
    page.click("#game-torus")
    page.click("summary")
    page.select_option("[name='option:rules']", "chicken")
    page.select_option("[name='option:swap']", "on")
    expect(page.locator("#new-problem")).to_contain_text("pie rule")
    assert not JARGON.search(page.locator("#new-problem").inner_text())


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("games/0/steps", {"token": None, "index": 0, "step": "a1"}),
        ("app/games", {"id": "0" * 16, "game": "hex", "opponent": "friend", "name": "n" * 41}),
        ("app/position", {"game": "strands:size=4,layout=333/3223/32123/3223/333"}),
        ("app/position", {"game": "strands:layout=12/3"}),
        ("app/position", {"game": "strands:seed=many"}),
        ("app/position", {"game": "tangle:board=oo"}),
        ("app/position", {"game": "tangle:seed=1,board=oo"}),
        ("app/lab/studies", {"specs": ["hex"], "games": 0}),
    ],
)
def test_no_refusal_is_in_the_command_lines_words(client, path, body):
    refusal = client.post(f"/api/{path}", json=body, headers=visitor("ann"))
    assert refusal.status_code == 422
    assert JARGON.search(refusal.json()["detail"]) is None


@pytest.mark.parametrize("text", ["a1 b2", "(;GM[1])", ". . X\n O . .", "{}", "?"])
def test_no_refusal_of_a_file_is_in_the_command_lines_words(client, text):
    assert not JARGON.search(upload(client, text)["detail"])


def test_in_dark_mode_both_colours_stand_out_from_what_lies_under_the_board(open_page, server):
    page = seated(open_page(color_scheme="dark", **LAPTOP), server, "hex:size=5", "a1").page
    mat = page.locator("#board").evaluate("board => getComputedStyle(board).backgroundColor")
    assert all(110 < int(part) < 170 for part in re.findall(r"\d+", mat))
    page.focus("#board")
    page.keyboard.press("ArrowRight")
    rings = page.locator("#board .cursor circle")
    strokes = rings.evaluate_all("rings => rings.map(ring => getComputedStyle(ring).stroke)")
    assert strokes == ["rgb(0, 0, 0)", "rgb(255, 225, 77)"]


def test_tangles_cell_names_can_be_read_on_a_phone(open_page, server):
    screen = seated(open_page(**PHONE), server, "tangle:seed=1")
    name = screen.page.locator("#board .name").first
    assert name.evaluate("name => name.getScreenCTM().a * name.getAttribute('font-size')") >= 11
    screen.page.touchscreen.tap(*screen.place_of("63"))
    expect(screen.page.locator("#confirm")).to_have_text("Play 63")


def test_a_long_result_is_shown_whole_and_listed_in_the_library(open_page, server):
    steps = " ".join(random_game("torus", 4).steps)
    screen = seated(open_page(**SMALL_PHONE), server, "torus", steps)
    expect(screen.status).to_contain_text("Black's crosses a slanted seam. The 3 empty cells")
    expect(screen.status).to_be_in_viewport(ratio=1)
    words = screen.status.inner_text()
    screen.page.goto(f"{server}library.html")
    expect(screen.page.get_by_text(words)).to_be_visible()
