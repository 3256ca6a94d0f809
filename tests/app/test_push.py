"""Web Push, against a stand-in service. Nothing here can reach a real one."""

import base64
import contextlib
import json
import re
import socket
import threading
import time

import httpx
import pytest
import uvicorn
from py_vapid import Vapid

from linkboard.server import notifier, push
from linkboard.server.app import create_app
from linkboard.server.guard import Sharing
from linkboard.server.table import DAY
from tests.app.firefox import firefox
from tests.app.push_service import Device, Service, encoded
from tests.app.screen import expect, friends, question
from tests.app.tables import Table, connect, visitor
from tests.app.test_database import stored

_SHOWN = """navigator.serviceWorker.ready
    .then((worker) => worker.getNotifications())
    .then((all) => all.map(({ title, body, data }) => [title, body, data]))"""


@pytest.fixture
def service(monkeypatch):
    """The only service that a server in this process knows."""
    with contextlib.ExitStack() as stack:
        own = Service(stack)
        monkeypatch.setattr(push, "KNOWN_SERVICES", re.compile(re.escape(own.url) + "/.*"))
        monkeypatch.setattr(notifier, "_LOOK_UP_SECONDS", 0.01)
        monkeypatch.setattr(notifier, "_ARRIVING_SECONDS", 0)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield own


def subscribed(client, service, name, path="/phone"):
    device = Device(service.url + path)
    answer = client.post("/api/app/push/subscribe", json=device.subscription, headers=visitor(name))
    assert answer.status_code == 204
    return device


def endpoints_in(folder):
    with stored(folder) as database:
        return [endpoint for (endpoint,) in database.execute("SELECT endpoint FROM subscriptions")]


def until(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def is_silent(service):
    time.sleep(0.2)
    return service.deliveries.empty()


@pytest.mark.parametrize(
    ("endpoint", "is_known"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/a", True),
        ("https://web.push.apple.com/a", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=a%2b", True),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://fcm.googleapis.com.games.test/a", False),
        ("https://fcm.googleapis.com@games.test/a", False),
        ("https://games.test\\.push.apple.com/a", False),
        ("https://games.test/.push.apple.com/a", False),
        ("https://web.push.apple.com/a\r\nHost: games.test", False),
        ("https://localhost/a", False),
    ],
)
def test_only_the_browsers_own_services_are_known(endpoint, is_known):
    assert bool(push.KNOWN_SERVICES.fullmatch(endpoint)) == is_known


def test_an_unknown_service_or_a_false_key_is_refused(service, client, tmp_path):
    false_key = Device(f"{service.url}/a").subscription
    false_key["keys"]["p256dh"] = encoded(b"\4" + bytes(64))
    for body in (Device("https://games.test/a").subscription, false_key):
        refusal = client.post("/api/app/push/subscribe", json=body, headers=visitor("ann"))
        assert refusal.status_code == 422
    assert endpoints_in(tmp_path) == []


@pytest.mark.slow
def test_a_turn_an_offer_and_a_low_clock_are_each_told_once(service, tmp_path, monkeypatch):
    sharing = Sharing("https://games.test:8443/club/")
    with connect(tmp_path, sharing) as client:
        key = client.get("/api/app/push/key").json()
        device = subscribed(client, service, "ann")
        table = Table(client, opponent="friend", clock={"days": 3}, steps=["a1"]).play("b1")
        delivery = service.next()
        assert device.read(delivery) == {
            "title": "Your turn against Bob <b>",
            "body": "Hex · 2 d 23 h left",
            "game": table.id,
        }
        token, sent_key = re.fullmatch(
            r"vapid t=(.*),k=(.*)", delivery.headers["Authorization"]
        ).groups()
        assert table.id not in str(delivery) + str(delivery.headers)
        assert sent_key == encoded(bytes(key))
        assert Vapid.verify(delivery.headers["Authorization"])
        claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
        assert (claims["aud"], claims["sub"]) == (service.url, "https://games.test")
        table.ask("ask/draw", 1)
        assert device.read(service.next())["title"] == "Bob <b> offers a draw"
    with connect(tmp_path, sharing) as client:
        assert client.get("/api/app/push/key").json() == key
        assert is_silent(service)
        later = time.time() + 2.6 * DAY
        monkeypatch.setattr(time, "time", lambda: later)
        told = device.read(service.next())
        assert told["title"] == "Your time against Bob <b> is running out"
        assert told["body"].startswith("Hex · 9 h")
        assert is_silent(service)


@pytest.mark.slow
def test_nobody_is_told_of_the_engine_an_invitation_or_what_they_have_on_screen(service, client):
    device = subscribed(client, service, "ann")
    Table(client, opponent="engine", steps=["a1"], player=1).play("b1")
    Table(client, opponent="friend", joined=False).ask("say/hide", 0)
    table = Table(client, opponent="friend", steps=["a1"])
    with client.websocket_connect(f"ws://localhost/api/app/games/{table.id}/live") as page:
        page.send_text(table.tokens[0])
        until(lambda: page.receive_json().get("present") == [True, False])
        table.play("b1")
        assert is_silent(service)
    assert device.read(service.next())["game"] == table.id


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statuses", "tries", "is_kept"),
    [([410], 1, False), ([404], 1, False), ([503], 2, True), ([307], 1, True), ([400], 1, True)],
)
def test_the_dead_are_dropped_and_no_redirect_is_followed(
    statuses, tries, is_kept, service, client, tmp_path
):
    service.statuses = list(statuses)
    subscribed(client, service, "ann")
    Table(client, opponent="friend")
    assert [service.next().path for _ in range(tries)] == ["/phone"] * tries
    assert is_silent(service)
    until(lambda: bool(endpoints_in(tmp_path)) == is_kept)


@pytest.mark.slow
def test_subscriptions_are_limited_and_follow_their_library(service, client, tmp_path):
    devices = [subscribed(client, service, "cy", f"/{number}") for number in range(11)]
    assert len(endpoints_in(tmp_path)) == push.MOST_BROWSERS_A_LIBRARY
    for device in devices[:-1]:
        client.post("/api/app/push/unsubscribe", json=device.subscription)
    link = client.get("/api/app/links/own", headers=visitor("ann")).json()
    client.post("/api/app/links/bring", json=link, headers=visitor("cy"))
    Table(client, opponent="friend")
    assert service.next().path == "/10"
    assert is_silent(service)


@contextlib.contextmanager
def serving_here(folder):
    """A server in this process, which therefore knows the stand-in."""
    server = uvicorn.Server(uvicorn.Config(create_app(folder), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


@pytest.mark.extras
def test_firefox_subscribes_and_shows_that_it_is_your_turn(
    service, tmp_path, tmp_path_factory, monkeypatch
):
    with service.for_firefox() as (address, relay), serving_here(tmp_path) as url:
        preferences = {
            "dom.push.serverURL": address,
            "dom.push.connection.enabled": True,
            "dom.push.testing.allowInsecureServerURL": True,
            "permissions.default.desktop-notification": 1,
            "alerts.useSystemBackend": False,
        }
        with firefox(tmp_path_factory.mktemp("profile"), **preferences) as tab:
            tab.open(url)
            tab.evaluate("""localStorage["linkboard:visitor"] = '"ann-------------"'""")
            tab.open(url)
            tab.wait_for(".card")
            tab.click("#notify")
            until(lambda: endpoints_in(tmp_path))
            with httpx.Client(base_url=url, trust_env=False, timeout=None) as client:
                table = Table(client, opponent="friend")
            relay(service.next())
            shown = ["Your turn against Bob <b>", "Hex", f"{url}play.html?game={table.id}"]
            assert until(lambda: tab.evaluate(_SHOWN)) == [shown]
            # A page repeats its subscription as it loads. That must not overtake the switch.
            has_repeated = threading.Event()
            subscribe = push.Push.subscribe

            def subscribe_slowly(*arguments):
                time.sleep(2)
                is_new = subscribe(*arguments)
                has_repeated.set()
                return is_new

            monkeypatch.setattr(push.Push, "subscribe", subscribe_slowly)
            tab.open(url)
            tab.wait_for(".card")
            tab.click("#notify:checked")
            assert has_repeated.wait(30)
            until(lambda: not endpoints_in(tmp_path))


def test_a_player_whose_page_is_hidden_counts_as_away(open_page, server):
    ann, bob = friends(open_page, server, "hex:size=3")
    show = """(isHidden) => {
        Object.defineProperty(document, "hidden", { value: isHidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    for is_hidden, word in ((False, "here"), (True, "away"), (False, "here")):
        bob.page.evaluate(show, is_hidden)
        expect(ann.page.locator(".presence").last).to_have_text(word)


def test_a_browser_with_no_notifications_says_why(open_page, server):
    page = open_page()
    page.add_init_script("delete window.PushManager; navigator.standalone = false")
    page.goto(server)
    page.wait_for_selector(".card")
    page.click("#notify")
    expect(question(page)).to_contain_text("Add to Home Screen")
    expect(page.locator("#notify")).not_to_be_checked()
