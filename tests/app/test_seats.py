"""A seat and a library stay with their owner."""

from urllib.parse import urlsplit

import pytest

import linkboard as lb
from linkboard.server.guard import Sharing
from tests.app.screen import (
    PHONE,
    Screen,
    answer,
    as_owner,
    call,
    expect,
    friends,
    from_menu,
    join,
    question,
    seated,
)
from tests.app.tables import Table, connect, library, secret_of, visitor


def link_of(client, name):
    return client.get("/api/app/links/own", headers=visitor(name)).json()["link"]


def game_ids(page):
    return [entry["id"] for entry in call(page, "GET /api/app/library")["entries"]]


def link_shown(page, url):
    """The link behind "Go on from another device", with the address at which tests reach it."""
    from_menu(page, "#elsewhere")
    expect(question(page).locator(".code svg")).to_be_visible()
    link = question(page).locator("input").input_value()
    answer(page, "Close")
    assert link.startswith("https://games.test/")
    return link.replace("https://games.test/", url)


def test_only_a_link_that_this_server_made_moves_a_library(client, tmp_path_factory):
    table = Table(client, opponent="screen")
    link = link_of(client, "bob")
    with connect(tmp_path_factory.mktemp("other")) as other:
        foreign = link_of(other, "bob")
    key = client.app.state.parts.database.owner_key
    wrong = [link[:-1], link.replace("bob", "bod"), foreign, f"owner={key[:-1]}", "owner=", "owner"]
    for attempt in [*wrong, f"owner={visitor('bob')['X-Visitor']}"]:
        for route in ("check", "bring"):
            path = f"/api/app/links/{route}"
            refusal = client.post(path, json={"link": attempt}, headers=visitor("ann"))
            assert refusal.status_code == 404
    assert len(library(client, "ann")) == 1
    client.post("/api/app/links/bring", json={"link": link}, headers=visitor("ann"))
    assert library(client, "bob")[0]["id"] == table.id


def test_every_device_follows_a_library_through_each_of_its_moves(tmp_path):
    def bring(name, link):
        client.post("/api/app/links/bring", json={"link": link}, headers=visitor(name))

    with connect(tmp_path, Sharing("http://localhost/")) as client:
        table = Table(client, opponent="friend")
        for name, heir in [("ann", "cy"), ("di", "ann"), ("cy", "ed"), ("ed", "di")]:
            bring(name, link_of(client, heir))
        Table(client, opponent="screen")
    with connect(tmp_path, Sharing("http://localhost/")) as client:
        table.client = client
        for name in ("ann", "cy", "di", "ed"):
            assert len(library(client, name)) == 2
            assert table.sit(name).json()["tokens"] == [table.tokens[0], None]
        assert len(library(client, "bob")) == 1
        bring("ann", f"owner={client.app.state.parts.database.owner_key}")
        abouts = (client.get("/api/app/about", headers=visitor(name)) for name in ("di", "bob"))
        assert [about.json()["is_owner"] for about in abouts] == [True, False]


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_is_guarded_and_authorises_nothing(client, tmp_path_factory, scheme):
    def keep(server):
        keys = {"secret": secret_of("ann"), "former": []}
        origin = {"Origin": f"{scheme}://localhost"}
        return server.post("/api/app/links/keep", json=keys, headers=origin).headers["set-cookie"]

    pair, *flags = keep(client).split("; ")
    expected = {"HttpOnly", "Max-Age=34560000", "Path=/", "SameSite=lax"}
    assert set(flags) == expected | ({"Secure"} if scheme == "https" else set())
    with connect(tmp_path_factory.mktemp("other")) as other:
        cookie_name, _, _ = pair.partition("=")
        assert not keep(other).startswith(f"{cookie_name}=")
    assert client.get("/api/app/library", headers={"Cookie": pair}).status_code == 422
    foreign = {"Cookie": pair, "Origin": "http://localhost:1"}
    assert client.post("/api/app/links/recover", headers=foreign).status_code == 403


def test_the_owners_library_is_never_moved_into_a_guests(tmp_path):
    with connect(tmp_path, Sharing("http://localhost/")) as client:
        owner = {"X-Visitor": client.app.state.parts.database.owner_key}
        body = {"link": link_of(client, "eve")}
        assert not client.post("/api/app/links/check", json=body, headers=owner).json()["can_bring"]
        assert client.post("/api/app/links/bring", json=body, headers=owner).status_code == 403


def test_a_wrong_link_is_said_to_be_wrong_and_changes_nothing(open_page, shared):
    link, url = shared
    owner = as_owner(open_page, link)
    game = seated(owner, url, "hex:size=3").id
    for wrong in (link[:-1], f"{url}library.html#owner={'g' * 32}"):
        owner.goto(wrong)
        expect(question(owner)).to_contain_text("This link opens no library here")
        answer(owner, "Close")
        assert game in game_ids(owner)


def test_a_guests_link_takes_nothing_from_the_owner_who_opens_it(open_page, shared):
    link, url = shared
    owner = as_owner(open_page, link)
    guest = open_page()
    game = seated(owner, url, "hex:size=3").id
    own = seated(guest, url, "hex:size=3").id
    guests = link_shown(guest, url)
    owner.goto(guests)
    answer(owner, "Keep things as they are")
    assert game in game_ids(owner)
    owner.goto(f"{url}library.html#{urlsplit(guests).fragment}")
    expect(question(owner).locator("[value=bring]")).to_have_count(0)
    answer(owner, "Open it, and leave mine")
    expect(owner.locator(".entry")).to_have_count(1)
    assert game_ids(guest) == [own]
    owner.evaluate("localStorage.clear()")
    owner.reload()
    owner.click("text=Open a library that you left")
    answer(owner, "Open it, and leave mine")
    expect(owner.locator(f"[href$='{game}']")).to_be_visible()


def test_a_guest_goes_on_from_a_phone_and_brings_its_games_along(open_page, shared):
    _, url = shared
    laptop = seated(open_page(), url, "hex:size=3", "a1")
    phone = open_page(**PHONE)
    earlier = seated(phone, url, "hex:size=4").id
    tablet = open_page(storage_state=phone.context.storage_state())
    phone.goto(link_shown(laptop.page, url))
    expect(question(phone)).to_contain_text("This link opens a library with 1 game")
    answer(phone, "Open it, and move mine in")
    Screen(phone).play("swap")
    expect(laptop.news).to_contain_text("swapped")
    assert set(game_ids(laptop.page)) == {laptop.id, earlier}
    expect(phone.locator("#to-lab")).to_be_hidden()
    tablet.goto(f"{url}library.html")
    expect(tablet.locator(".entry")).to_have_count(2)
    with tablet.expect_download() as download:
        tablet.click("#download")
    assert download.value.suggested_filename == "linkboard-library.lbr"
    assert len(lb.read_records(download.value.path())) == 2


def test_a_seat_outlasts_local_storage_and_the_owner_can_remove_its_game(open_page, shared):
    link, url = shared
    guest = seated(open_page(), url, "hex:size=3", name="Zed").page
    guest.evaluate("localStorage.clear()")
    guest.reload()
    Screen(guest).play("a1")
    owner = as_owner(open_page, link)
    owner.click("#to-library")
    owner.click("text=What fills this server")
    zeds = owner.locator(".holding", has_text="of Zed")
    zeds.get_by_text("Remove all").click()
    answer(owner, "Remove")
    expect(zeds).to_have_count(0)
    expect(guest.locator("#problem")).to_contain_text("no such game")


def test_opening_ones_own_invitation_leaves_the_seat_free(open_page, server):
    host = seated(open_page(), server, "hex:size=3", opponent="friend")
    link = host.page.input_value("#link")
    host.page.goto(link)
    expect(question(host.page)).to_contain_text("This is your own invitation")
    answer(host.page, "Close")
    expect(host.status).to_have_text("Send your friend this link.")
    hosts_phone = join(open_page(**PHONE), link)
    from_menu(hosts_phone.page, "#leave")
    answer(hosts_phone.page, "Give it back")
    expect(host.status).to_have_text("Send your friend this link.")
    join(open_page(), link, "Cy")
    expect(host.news).to_have_text("Cy has joined.")
    hosts_phone.page.goto(link)
    expect(question(hosts_phone.page)).to_contain_text("Someone has already taken that seat")


def test_a_seat_that_was_given_back_no_longer_plays(client):
    table = Table(client, opponent="friend").play("a1")
    assert table.ask("say/leave", 0) == 409
    assert table.ask("say/leave", 1) == 204
    assert table.step(1, 1, "b1") == 403
    assert library(client, "bob") == []


def test_an_invitation_can_be_cancelled_but_not_resigned(client, open_page, server):
    assert Table(client, joined=False, opponent="friend").ask("say/resign", 0) == 409
    host = seated(open_page(), server, "hex:size=3", opponent="friend")
    friend = open_page()
    link = host.page.input_value("#link")
    from_menu(host.page, "text=Cancel invitation")
    answer(host.page, "Cancel it")
    host.page.wait_for_selector(".card")
    friend.goto(link)
    expect(friend.locator("#problem")).to_contain_text("its invitation cancelled")
    assert game_ids(host.page) == []


def test_a_game_that_is_over_before_anyone_joins_offers_no_link_and_no_rematch(open_page, server):
    host = seated(open_page(), server, "hex:size=2", "a1 b1 a2", opponent="friend")
    for control in ("#link", "#copy", "#rematch"):
        assert host.page.locator(control).is_hidden(), control
    assert host.page.locator("#review").is_visible()


def test_a_running_game_is_deleted_only_by_resigning_it(client, open_page, server):
    table = Table(client, opponent="friend")
    assert table.delete("bob") == 409
    assert table.delete("eve", resign=True) == 404
    assert table.read()["outcome"] is None
    ann, bob = friends(open_page, server, "hex:size=3", "a1 b1")
    ann.page.goto(f"{server}library.html")
    ann.page.click(".entry button")
    answer(ann.page, "Resign and delete")
    expect(bob.status).to_have_text("You won! Ann (Black) resigned. White wins.")
    expect(ann.page.locator("#entries")).to_contain_text("Nothing here yet")
    assert game_ids(bob.page) == [bob.id]
