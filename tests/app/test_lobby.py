"""Slow games come to their players, and players find each other."""

import html
import io
import re

import pytest
from PIL import Image

import linkboard as lb
from linkboard.server import lobby
from tests.app.screen import (
    PHONE,
    Screen,
    answer,
    as_owner,
    expect,
    friends,
    from_menu,
    join,
    seated,
)
from tests.app.tables import Table, connect, library, visitor
from tests.app.test_limits import CLUB, ELSEWHERE, SHARED, guests_of

HOSTILE = '<img src=x onerror="alert(1)">'


@pytest.fixture
def club(tmp_path):
    with connect(tmp_path, SHARED) as client:
        yield client


def lists(client, name="eve"):
    return client.get("/api/app/lobby", headers=visitor(name)).json()


def ids(notices):
    return [notice["id"] for notice in notices]


def posted(client, **more):
    return Table(client, joined=False, opponent="friend", is_posted=True, **more)


def test_every_turn_and_offer_is_listed_with_the_most_urgent_first(client):
    Table(client, joined=False, opponent="friend")
    Table(client, opponent="screen")
    theirs = Table(client, opponent="friend").play("a1")
    alone = Table(client, opponent="engine")
    slow, urgent = (
        Table(client, opponent="friend", clock={"days": days}).play("a1 b1") for days in (5, 1)
    )
    over = Table(client, opponent="friend")
    over.ask("say/resign", 1)
    over.ask("ask/rematch", 1)
    slow.ask("ask/draw", 1)
    waiting = lists(client, "ann")["waiting"]
    assert ids(waiting) == [urgent.id, slow.id, over.id, alone.id]
    assert [each["facts"] for each in waiting[:3]] == [
        ["Your turn", "23 h 59 min left"],
        ["Your turn", "Offers a draw", "4 d 23 h left"],
        ["Wants a rematch"],
    ]
    assert waiting[0]["who"] == "Bob <b>"
    assert ids(lists(client, "bob")["waiting"]) == [theirs.id]


def test_an_invitation_that_nobody_has_joined_is_nobodys_turn(client):
    Table(client, joined=False, opponent="friend")
    assert library(client, "ann")[0]["standing"] is None


@pytest.mark.parametrize("player", [0, 1])
def test_either_player_calls_off_a_game_until_both_have_moved(client, tmp_path, player):
    assert Table(client, opponent="friend").play("a1 b1").ask("say/call-off", player) == 409
    assert Table(client, joined=False, opponent="friend").ask("say/call-off", 0) == 409
    table = Table(client, opponent="friend").play("a1")
    assert table.ask("say/call-off", player) == 204
    assert table.step(1, 1, "b1") == 422
    entry = next(entry for entry in library(client, "bob") if entry["id"] == table.id)
    assert (entry["standing"], entry["status"]) == (
        None,
        "The game was called off, with no result.",
    )
    file = client.get(f"/api/app/records/of-game/{table.id}/file")
    (tmp_path / "game.lbr").write_bytes(file.content)
    assert lb.read_record(tmp_path / "game.lbr").ending is None


@pytest.mark.parametrize("rematches_before", [0, 1])
@pytest.mark.parametrize("who_deletes", ["asker", "asked"])
def test_no_rematch_starts_without_an_opponent(client, rematches_before, who_deletes):
    table = Table(client, opponent="friend")
    for _ in range(rematches_before):
        for what, player in (("say/resign", 0), ("ask/rematch", 0), ("ask/rematch", 1)):
            table.ask(what, player)
        table.id = table.seating()["rematch"]
        table.tokens = [table.sit("bob").json()["tokens"][0], table.sit("ann").json()["tokens"][1]]
    ann = rematches_before
    table.ask("say/resign", ann)
    table.ask("ask/rematch", ann if who_deletes == "asker" else 1 - ann)
    table.delete("ann")
    assert (table.seating()["offer"], table.seating()["news"]["kind"]) == (None, "deleted")
    assert table.ask("ask/rematch", 1 - ann) == 409
    assert lists(client, "bob")["waiting"] == []


def test_a_post_is_taken_once_and_only_while_it_is_posted(club):
    private = Table(club, joined=False, opponent="friend")
    table = posted(club)
    assert ids(lists(club)["posts"]) == [table.id]
    assert [lists(club, name)["posts"][0]["is_own"] for name in ("ann", "eve")] == [True, False]
    assert table.invitation not in str(lists(club))
    assert private.sit("eve", takes_post=True).status_code == 403
    table.ask("say/hide", 0)
    assert table.sit("eve", takes_post=True).status_code == 403
    table.ask("say/post", 0)
    assert table.sit("ann", takes_post=True).json()["tokens"][1] is None
    table.tokens[1] = table.sit("eve", takes_post=True).json()["tokens"][1]
    assert table.sit("cy", takes_post=True).status_code == 409
    assert lists(club, "cy") == {"waiting": [], "posts": [], "shown": []}
    assert table.ask("say/post", 0) == 409


def test_a_game_is_shown_only_while_both_players_want_it(club):
    table = Table(club, opponent="friend")
    table.ask("ask/show", 0)
    assert lists(club)["shown"] == []
    table.ask("ask/show", 1)
    assert ids(lists(club)["shown"]) == [table.id]
    table.ask("say/hide", 0)
    assert lists(club)["shown"] == []
    for what, player in (("ask/show", 0), ("ask/show", 1), ("say/leave", 1)):
        table.ask(what, player)
    assert lists(club)["posts"] == []


def test_what_the_owner_removes_stays_removed(club):
    table = posted(club)
    owner = {"X-Visitor": club.app.state.parts.database.owner_key}
    assert club.delete(f"/api/app/lobby/{table.id}", headers=visitor("eve")).status_code == 403
    assert club.delete(f"/api/app/lobby/{table.id}", headers=owner).status_code == 204
    assert [table.ask("say/hide", 0), table.ask("say/post", 0)] == [204, 403]
    assert lists(club)["posts"] == []
    assert table.sit("bob", secret=table.invitation).is_success
    assert table.ask("ask/show", 0) == 403


def test_no_guest_crowds_the_others_posts_out(tmp_path, monkeypatch):
    monkeypatch.setattr(lobby, "MOST_LISTED", 4)
    with guests_of(tmp_path) as guests:

        def post(address, name, number):
            body = {"id": f"{number:016}", "game": "hex:size=3", "opponent": "friend"}
            body |= {"name": name, "is_posted": True}
            return guests.at(address, visitor(name)).post("/api/app/games", json=body).status_code

        assert [post(ELSEWHERE, "ann", 100), post(CLUB, "bob", 101)] == [204, 204]
        assert [post(CLUB, "eve", number) for number in range(21)] == [204] * 20 + [429]
        hosts = [each["who"] for each in lists(guests.at(CLUB))["posts"]]
        assert hosts == ["eve", "eve", "bob", "ann"]
        guests.at(CLUB, visitor("eve")).delete(f"/api/app/library/game/{0:016}")
        assert post(CLUB, "eve", 20) == 204


@pytest.mark.slow
def test_a_link_unfolds_with_a_title_and_the_board(club):
    def preview():
        page = club.get(f"/play.html?game={table.id}").text
        assert HOSTILE not in page
        assert table.invitation not in page
        tags = dict(re.findall(r'property="og:(\w+)" content="([^"]*)"', page))
        picture = club.get(html.unescape(tags["image"])).content
        assert Image.open(io.BytesIO(picture)).size == (1200, 630)
        return html.unescape(tags["title"]), picture

    table = Table(club, joined=False, opponent="friend", name=HOSTILE)
    title, empty = preview()
    assert title == f"{HOSTILE} invites you to play Hex"
    table.sit("bob", secret=table.invitation, name="Bob")
    table.step(0, 0, "a1")
    title, later = preview()
    assert (title, later != empty) == (f"{HOSTILE} – Bob · Hex", True)


def test_the_start_page_keeps_current_and_a_move_leads_to_the_next_game(open_page, server):
    ann, bob = friends(open_page, server, "hex:size=5", "a1 b1 c1", PHONE, clock={"days": 2})
    other = seated(ann.page, server, "span", opponent="friend", name="Ann")
    second = join(open_page(), other.page.input_value("#link"), "Cy")
    ann.page.goto(server)
    rows = ann.page.locator("#waiting li")
    expect(rows).to_have_text(["Cy · SpanYour turn"])
    bob.play_by_touch("d1")
    expect(rows.first).to_have_text("Bob · HexYour turn · 1 d 23 h left")
    expect(ann.page).to_have_title("(2) Linkboard")
    rows.first.get_by_role("link").click()
    Screen(ann.page).play("e1")
    ann.page.click("#next-waiting")
    expect(ann.page).to_have_url(second.page.url)


def test_a_host_calls_off_a_game_and_hears_that_there_can_be_no_rematch(open_page, server):
    ann, bob = friends(open_page, server, "hex:size=5", "a1")
    from_menu(ann.page, "text=Call it off")
    answer(ann.page, "Call it off")
    expect(bob.status).to_have_text("The game was called off, with no result.")
    expect(bob.news).to_have_text("Ann called it off.")
    expect(ann.page.locator("#rematch")).to_be_visible()
    bob.page.goto(f"{server}library.html")
    bob.page.click(".entry button")
    answer(bob.page, "Delete")
    expect(ann.news).to_contain_text("Bob has deleted this game")
    expect(ann.page.locator("#rematch")).to_be_hidden()


def test_a_stranger_takes_a_post_and_the_owner_removes_the_shown_game(open_page, shared):
    link, url = shared
    host = open_page(**PHONE)
    host.goto(f"{url}#hex")
    host.get_by_label("A friend, by link").check()
    host.fill("#name", HOSTILE)
    host.check("#posted")
    host.click("#new-start")
    expect(Screen(host).status).to_have_text("Posted for anyone to take.")
    guest = open_page(**PHONE)
    guest.goto(url)
    guest.locator("#posts a", has_text=HOSTILE).click()
    guest.click("text=Join the game")
    expect(host.locator("#status")).to_contain_text("Your turn")
    from_menu(host, "#listed")
    expect(guest.locator("#news")).to_contain_text("asks to show this game")
    guest.click("#accept")
    owner = as_owner(open_page, link)
    row = owner.locator("#shown li", has_text=HOSTILE)
    row.get_by_role("button").click()
    answer(owner, "Remove")
    expect(row).to_have_count(0)
    expect(host.locator("#listed")).not_to_be_checked()
