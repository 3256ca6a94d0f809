import random
import re

import pytest
from playwright.sync_api import expect

from linkboard.catalog.exercises import puzzles_of
from tests.app.conftest import serving
from tests.app.screen import Screen, place_on
from tests.support import ANNOTATED, NAMES, every_game, played, varied_step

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


def flaky(page, rng):
    """Drop, double and delay requests and socket messages."""

    def on_request(route):
        fate = rng.choice(["lost", "unanswered", "doubled", "fine", "fine"])
        if fate in ("unanswered", "doubled"):
            route.fetch()
        route.abort() if fate in ("lost", "unanswered") else route.continue_()

    def on_socket(socket):
        held = []

        def on_message(message):
            fate = rng.choice(["lost", "doubled", "late", "fine"])
            for sent in {"doubled": [message, message], "fine": [message, *held]}.get(fate, []):
                socket.send(sent)
            held.extend([message] * (fate == "late"))

        socket.connect_to_server().on_message(on_message)

    page.route(re.compile("/api/(app/)?games/"), on_request)
    page.route_web_socket(re.compile("/live"), on_socket)


def sit_opposite(open_page, host, url, rng=None):
    page = open_page()
    if rng:
        flaky(page, rng)
    page.goto(host.page.url)
    expect(page.locator("#note")).to_contain_text("To play, ask")
    page.goto(host.page.input_value("#link"))
    expect(page.locator("#join-title")).to_contain_text(f"to play {host.state()['title']}")
    page.fill("#name", "<i>Bo</i>")
    page.click("text=Join the game")
    page.wait_for_selector("#resign")
    return Screen(page, url)


@pytest.mark.xdist_group("hex")
def test_two_browsers_play_and_a_third_watches_over_a_bad_line(open_page, server):
    rng, watcher = random.Random(1), open_page()
    host = Screen(open_page(), server, "hex", friend=True, size=3)
    guest = sit_opposite(open_page, host, server, rng)
    flaky(host.page, rng)
    host.page.reload()
    watcher.goto(host.page.url)
    steps = ["a1", "swap", "c1", "a2", "c2", "a3"]
    for number, step in enumerate(steps):
        screen = (host, guest)[number % 2]
        expect(screen.page.locator("#moves li")).to_have_count(number)
        expect(screen.page.locator("#status")).to_contain_text("Your turn")
        screen.play(step)
    for page, text in ((host.page, "You lost"), (guest.page, "You won"), (watcher, "Black wins")):
        expect(page.locator("#status")).to_contain_text(text)
    assert host.state()["steps"] == steps
    expect(watcher.locator(".who").nth(1)).to_have_text("<i>Bo</i>")
    host.page.click("#rematch")
    guest.page.click("#offer >> text=Accept")
    expect(guest.page.locator("#status")).to_contain_text("Your turn")
    for page in (host.page, guest.page):
        page.unroute_all(behavior="ignoreErrors")


@pytest.mark.xdist_group("hex")
def test_after_a_kill_the_game_goes_on_with_the_engines_turn(open_page, tmp_path):
    page = open_page()
    with serving(tmp_path) as url:
        screen = Screen(page, url, "hex", level=6)
        page.route("**/games/*/engine", lambda route: route.abort())
        screen.play("f6")
    page.unroute_all()
    expect(page.locator("#offline")).to_be_visible()
    with serving(tmp_path, int(url.rpartition(":")[2].strip("/"))):
        assert len(screen.game().steps) == 2
        expect(page.locator("#offline")).to_be_hidden()


def click_cell(page, server, where, cell):
    position = page.request.post(f"{server}api/app/position", data=where).json()
    page.mouse.click(*place_on(page, position, cell))


@pytest.mark.xdist_group("hex")
def test_a_pasted_game_is_reviewed_annotated_kept_and_tried_again(open_page, server):
    page = open_page()
    page.goto(server + "analysis.html")
    page.fill("#pasted", "1. b3 2. a1 3. d4 4. b2 5. b2")
    page.fill("#spec", "hex:size=4,swap=off")
    page.click("#opener-form .primary")
    body = page.locator("body")
    expect(page.locator("#stopped")).to_contain_text("move 5")
    expect(body).to_have_attribute("data-steps", "b3 a1 d4 b2")
    expect(page.locator("#lines .proven").first).to_be_visible()
    page.click("#review")
    expect(page.locator("#graph .proof")).to_have_count(5)
    page.keyboard.press("ArrowLeft")
    expect(body).to_have_attribute("data-steps", "b3 a1 d4")
    click_cell(page, server, {"game": "hex:size=4"}, "c2")
    expect(page.locator(".variation")).to_contain_text("c2")
    page.fill("#comment", "<b>Better</b>")
    expect(page.locator("#kept")).to_have_text("Saved")
    page.reload()
    expect(page.locator(".variation p")).to_have_text("<b>Better</b>")
    page.click("#export")
    with page.expect_download() as download:
        page.click("#exporter [value=lbr]")
    assert "(4. c2 {<b>Better</b>})" in download.value.path().read_text()
    page.click("#try")
    expect(page.locator("#moves li")).to_have_count(4)


@pytest.mark.xdist_group("hex")
def test_a_late_blank_board_does_not_replace_a_pasted_game(open_page, server):
    page, held = open_page(), []
    page.route("**/app/position", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/app/position"):
        page.goto(server + "analysis.html")
    page.fill("#pasted", "a1 b1 a2")
    page.fill("#spec", "hex:size=2")
    page.click("#opener-form .primary")
    expect(page.locator("#engine-about")).to_contain_text("Step back")
    with page.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()
    page.wait_for_timeout(200)
    page.click("#back")
    expect(page.locator("body")).to_have_attribute("data-steps", "a1 b1")


@pytest.mark.xdist_group("mirador")
def test_a_position_is_set_up_by_hand_and_its_refutation_played_out(open_page, server):
    page = open_page()
    page.goto(server + "analysis.html")
    page.click("#opener-cancel")
    page.wait_for_selector("#board svg")
    page.click("#set-up")
    for count, cell in enumerate(("e4", "t5"), 1):
        click_cell(page, server, {"game": "mirador"}, cell)
        expect(page.locator("#board .stone")).to_have_count(count)
    page.click("#editor .primary")
    page.click("#actions [value=declare]")
    expect(page.locator("#engine-about")).to_contain_text("Unsound")
    page.click("#lines .run")
    expect(page.locator("#status")).to_have_text("Blue wins by refuting the declaration.")


def show_me_to_the_end(page):
    while page.locator("#praise").is_hidden():
        before = page.locator("body").get_attribute("data-attempts")
        page.click("#reveal")
        expect(page.locator("body")).not_to_have_attribute("data-attempts", before)
        assert page.locator("#problem").inner_text() == ""


@every_game
def test_a_lesson_page_and_a_puzzle_play_to_their_ends(name, open_page, server):
    page = open_page()
    for address in (f"learn.html?game={name}&page=2", f"puzzles.html?game={name}&page=8"):
        page.goto(server + address)
        page.wait_for_selector("body[data-attempts]")
        show_me_to_the_end(page)


@pytest.mark.xdist_group("hex")
def test_a_puzzle_refuses_a_losing_step_and_accepts_a_winning_one(open_page, server):
    page, puzzle = open_page(), puzzles_of("hex")[8]
    where = {"game": puzzle.game, "steps": puzzle.steps}
    page.goto(server + "puzzles.html?game=hex&page=9")
    page.wait_for_selector("body[data-attempts]")
    click_cell(
        page,
        server,
        where,
        min(set(played(puzzle.game, puzzle.steps).legal_moves()) - set(puzzle.winning)),
    )
    expect(page.locator("#problem")).to_contain_text("no win after")
    click_cell(page, server, where, puzzle.winning[-1])
    expect(page.locator("#note")).to_contain_text("Right.")


@pytest.mark.xdist_group("torus")
def test_the_tiled_torus_drags_and_a_drag_places_nothing(open_page, server):
    page = open_page()
    screen = Screen(page, server, "torus")
    page.get_by_label("Tiled view").check()
    before = page.locator("#board.tiled svg").get_attribute("viewBox")
    page.mouse.move(400, 400)
    page.mouse.down()
    page.mouse.move(470, 430, steps=3)
    page.mouse.up()
    assert (
        page.locator("#board svg").get_attribute("viewBox") != before,
        screen.state()["steps"],
    ) == (True, [])
