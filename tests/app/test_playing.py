"""Whole games in the browser, also over a bad line and through a restart."""

import random
import re

from tests.app.conftest import port_of, serving
from tests.app.screen import PHONE, by_the_dialog, call, expect, from_menu, join
from tests.app.test_warmup import forbidding_compiles
from tests.support import ANNOTATED, NAMES, every_game, varied_step

OPTIONS = {
    "hex": {"size": 5},
    "strands": {"size": 4},
    "torus": {"size": 3, "rules": "Chicken rules"},
}


def test_the_start_page_pictures_every_game_and_has_its_rules(open_page, server):
    page = open_page(**PHONE)
    page.goto(server, wait_until="networkidle")
    widths = page.locator(".card img").evaluate_all("images => images.map(i => i.naturalWidth)")
    assert len(widths) == len(NAMES) + 1
    assert min(widths) > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.click("#game-span")
    page.click("#new-rules")
    expect(page.locator("dialog.rules")).to_contain_text("Cameron Browne")


@every_game
def test_a_whole_game_against_the_engine(name, open_page, server):
    page = open_page()
    rng = random.Random(name)
    # The player moves first in some games, and second in the others.
    seat = len(name) % 2
    screen = by_the_dialog(page, server, name, level=2, seat=seat, **OPTIONS.get(name, {}))
    while (game := screen.game()).outcome is None:
        screen.play(varied_step(game, rng))
    expect(page.locator("#status")).to_contain_text(str(game).splitlines()[-1])
    expect(page.locator("#moves li")).to_have_count(len(game.turns))
    assert page.locator("#board .last").count() > 0
    if game.outcome.reason not in ("draw", "refuted"):
        assert page.locator("#board .win").count() > 0


def test_two_people_play_the_annotated_game(open_page, server):
    page = open_page()
    screen = by_the_dialog(page, server, "mirador")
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


def test_a_strands_turn_shows_its_open_cells_and_stones_left(open_page, server):
    page = open_page()
    screen = by_the_dialog(page, server, "strands")
    for step in ("f5", "a1", "a6"):
        screen.play(step)
    expect(page.locator("#note")).to_have_text("4 more stones this turn, on cells numbered 6.")
    expect(page.locator("#board .open")).to_have_count(4)


def test_the_torus_is_called_drawish_and_offers_our_decisive_rules(open_page, server):
    page = open_page(**PHONE)
    page.goto(f"{server}#torus")
    rules = page.get_by_label("our engine draws most of its games")
    expect(rules).to_be_in_viewport()
    rules.select_option("decisive")
    page.click("#new-start")
    expect(page.locator("#setting")).to_contain_text("Decisive (our variant)")


def test_andantino_offers_a_fair_opening_and_no_other_game_keeps_its_menu(open_page, server):
    page = open_page(**PHONE)
    page.goto(f"{server}#andantino")
    expect(page.get_by_label("White can force a win")).to_be_in_viewport()
    page.click("#new-cancel")
    page.click("#game-span")
    expect(page.locator("#featured")).to_be_hidden()
    screen = by_the_dialog(
        open_page(), server, "andantino", level=1, seat=1, opening="Fair opening B"
    )
    assert len(screen.game().stones) == 9
    assert len(screen.game().steps) == 1


def test_a_request_that_a_compile_holds_up_shows_its_progress_on_any_page(open_page, server):
    page = open_page()
    held = []
    wait = {"progress": {"words": "the rules", "seconds": 3, "share": 0.5}}
    page.route("**/app/compiling", lambda route: route.fulfill(json=wait))
    page.route("**/app/storage", lambda route: held.append(route))
    with page.expect_request("**/app/storage"):
        page.goto(f"{server}storage.html")
    expect(page.locator("#compiling")).to_contain_text("Compiling the rules")
    held.pop().continue_()
    expect(page.locator("#compiling")).to_be_hidden()


def test_a_first_compile_is_announced_and_never_runs_in_the_server(open_page, tmp_path):
    environment = forbidding_compiles(tmp_path / "site")
    with serving(tmp_path, LINKBOARD_CACHE=str(tmp_path / "cold"), **environment) as url:
        page = open_page()
        screen = by_the_dialog(page, url, "mirador", level=4)
        expect(page.locator("#compiling")).to_be_visible()
        screen.play("e4")
        assert len(screen.game().steps) == 2
        expect(page.locator("#compiling")).to_be_hidden()

        # These need more compiled code. If the server compiled any of it, they would fail.
        screen = by_the_dialog(page, url, "mirador", level=1)
        while len((game := screen.game()).steps) < 12 and not game.outcome:
            screen.play(next(step for step in game.legal_moves() if "declare" not in step))
        call(page, "POST /api/app/analysis", {"game": "mirador", "steps": ["e4"], "seconds": 0.1})
        call(page, "POST /api/app/catalog/mirador/puzzles/0", {"steps": []})
        assert list(tmp_path.rglob("*.bin"))


def flaky(page, rng):
    """Drop, double and delay requests and socket messages."""

    def on_request(route):
        fate = rng.choice(["lost", "unanswered", "doubled", "fine", "fine"])
        if fate in ("unanswered", "doubled"):
            route.fetch()
        if fate in ("lost", "unanswered"):
            route.abort()
        else:
            route.continue_()

    def on_socket(socket):
        held = []

        def on_message(message):
            fate = rng.choice(["lost", "doubled", "late", "fine"])
            if fate == "doubled":
                socket.send(message)
                socket.send(message)
            elif fate == "late":
                held.append(message)
            elif fate == "fine":
                for sent in [message, *held]:
                    socket.send(sent)

        socket.connect_to_server().on_message(on_message)

    page.route(re.compile("/api/(app/)?games/"), on_request)
    page.route_web_socket(re.compile("/live"), on_socket)


def sit_opposite(open_page, host, rng):
    page = open_page()
    flaky(page, rng)
    page.goto(host.page.url)
    expect(page.locator("#note")).to_contain_text("To play, ask")
    return join(page, host.page.input_value("#link"), "<i>Bo</i>")


def test_two_browsers_play_and_a_third_watches_over_a_bad_line(open_page, server):
    rng = random.Random(1)
    watcher = open_page()
    host = by_the_dialog(open_page(), server, "hex", friend=True, size=3)
    guest = sit_opposite(open_page, host, rng)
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
    guest.page.click("#accept")
    expect(guest.page.locator("#status")).to_contain_text("Your turn")
    for page in (host.page, guest.page):
        page.unroute_all(behavior="ignoreErrors")


def test_after_a_kill_the_game_goes_on_with_the_engines_turn(open_page, tmp_path):
    page = open_page()
    with serving(tmp_path) as url:
        screen = by_the_dialog(page, url, "hex", level=6)
        page.route("**/games/*/engine", lambda route: route.abort())
        screen.play("f6")
    page.unroute_all()
    expect(page.locator("#offline")).to_be_visible()
    with serving(tmp_path, port_of(url)):
        assert len(screen.game().steps) == 2
        expect(page.locator("#offline")).to_be_hidden()


def test_the_tiled_torus_drags_and_a_drag_places_nothing(open_page, server):
    page = open_page()
    screen = by_the_dialog(page, server, "torus")
    from_menu(page, "text=Tiled view")
    before = page.locator("#board.tiled svg").get_attribute("viewBox")
    page.mouse.move(400, 400)
    page.mouse.down()
    page.mouse.move(470, 430, steps=3)
    page.mouse.up()
    assert page.locator("#board svg").get_attribute("viewBox") != before
    assert screen.state()["steps"] == []
