"""No guest can use up what the server stores, and its owner can make room."""

import contextlib
import dataclasses
import secrets
import time

import pytest
from fastapi.testclient import TestClient

from linkboard.server import quotas, store
from linkboard.server.addresses import Client, address_of
from linkboard.server.app import create_app
from linkboard.server.guard import Sharing
from linkboard.server.table import DAY
from tests.app.tables import Table, connect, library, secret_of, upload, visitor
from tests.app.test_database import stored, thaw

SHARED = Sharing("http://localhost/")
CLUB, ELSEWHERE = "192.0.2.1", "198.51.100.1"
STORAGE = "/api/app/storage"


class Guests:
    """A shared server, and guests at any address."""

    def __init__(self, app):
        self.app = app
        self.owner = {"X-Visitor": app.state.parts.database.owner_key}

    def at(self, address, headers=None):
        return TestClient(self.app, "http://localhost", headers=headers, client=(address, 1))

    def start(self, address, headers=None):
        """A game in a library, or with no headers by the route for programs."""
        body = {"id": secrets.token_hex(8), "game": "hex:size=3", "opponent": "screen"}
        path = "/api/app/games" if headers else "/api/games"
        return self.at(address, headers).post(path, json=body).is_success

    def keep(self, address, headers, kilobytes, id=None, revision=1):
        client = self.at(address, headers)
        tree = upload(client, "a1", game="hex:size=3")["tree"]
        tree["nodes"][1]["comment"] = "x" * (kilobytes << 10)
        body = {"tree": tree, "title": "", "revision": revision}
        path = f"/api/app/records/kept/{id or secrets.token_hex(8)}"
        return client.post(path, json=body).is_success

    def holdings(self):
        listed = self.at(CLUB, self.owner).get(STORAGE).json()["holdings"]
        return {each["name"] or each["key"] or each["kind"]: each for each in listed}

    def remove(self, holding, only_unplayed):
        body = holding | {"only_unplayed": only_unplayed}
        return self.at(CLUB, self.owner).post(f"{STORAGE}/remove", json=body).status_code


@contextlib.contextmanager
def guests_of(folder):
    app = create_app(folder, SHARED)
    with TestClient(app):
        yield Guests(app)


@pytest.fixture
def guests(tmp_path):
    with guests_of(tmp_path) as own:
        yield own


@pytest.fixture
def limit(monkeypatch):
    def lower(name, **amounts):
        monkeypatch.setattr(quotas, name, dataclasses.replace(getattr(quotas, name), **amounts))

    return lower


def stranger():
    return visitor(secrets.token_hex(8))


def until_refused(attempt):
    return next(count for count in range(100) if not attempt())


def change(folder, statement, *values):
    with stored(folder) as database, database:
        database.execute(statement, values)


@pytest.mark.parametrize(
    ("host", "address", "site"),
    [
        (CLUB, CLUB, CLUB),
        (f"::ffff:{CLUB}", CLUB, CLUB),
        ("2001:DB8:1:2:3:4:5:6", "2001:db8:1:2::/64", "2001:db8:1::/48"),
        ("fe80::1%eth0", "fe80::/64", "fe80::/48"),
        ("made up/64", "unknown", "unknown"),
    ],
)
def test_what_counts_as_one_address(host, address, site):
    assert (address_of(host), Client(address_of(host), "ann").site) == (address, site)


@pytest.mark.parametrize("eve", [visitor("eve"), None], ids=["app", "program"])
def test_one_visitors_day_of_games_leaves_others_theirs(guests, limit, tmp_path, eve):
    limit("GAMES", visitor_a_day=3)
    assert until_refused(lambda: guests.start(CLUB, eve)) == 3
    assert guests.start(CLUB, visitor("ann"))
    assert guests.start(ELSEWHERE)
    change(tmp_path, "UPDATE charges SET made = made - ?", DAY)
    assert guests.start(CLUB, eve)


def test_made_up_names_use_up_their_address_but_for_regulars_and_browsers(guests, limit):
    limit("GAMES", visitor_a_day=40, address_a_day=5)
    assert guests.start("2001:db8::1", visitor("ann"))
    hosts = (f"2001:db8::{number}" for number in range(2, 99))
    assert until_refused(lambda: guests.start(next(hosts), stranger())) == 4
    assert until_refused(lambda: guests.start("2001:db8::1", visitor("ann"))) == 1
    newcomer = guests.at("2001:db8::1", visitor("bob"))
    kept = newcomer.post("/api/app/links/keep", json={"secret": secret_of("bob"), "former": []})
    cookie = {"Cookie": kept.headers["set-cookie"].partition(";")[0]}
    assert guests.start("2001:db8::1", visitor("bob") | cookie)
    assert guests.start("2001:db8:0:1::1", stranger())
    assert guests.start("2001:db8::1", guests.owner)


def test_a_site_takes_at_most_half_of_the_room_and_the_owner_needs_none(guests, limit):
    limit("GAMES", in_all=8)
    networks = (f"2001:db8:0:{number}::1" for number in range(99))
    assert until_refused(lambda: guests.start(next(networks), stranger())) == 4
    assert until_refused(lambda: guests.start(CLUB, stranger())) == 2
    limit("GAMES", in_all=0, visitor_a_day=0)
    assert guests.start(CLUB, guests.owner)


def test_rematches_and_seats_have_limits_too(guests, limit, monkeypatch):
    limit("GAMES", visitor_a_day=1)
    table = Table(guests.at(CLUB, visitor("ann")), opponent="friend")
    assert [table.ask("say/resign", 0), table.ask("ask/rematch", 0)] == [204, 204]
    assert table.ask("ask/rematch", 1) == 429
    monkeypatch.setattr(store, "_MAX_SEATS_A_GAME", 4)
    names = iter("abc")
    assert until_refused(lambda: table.sit(next(names), secret=table.tokens[0]).is_success) == 2


def test_analyses_are_limited_by_their_size_and_can_always_shrink(guests, limit):
    limit("ANALYSES", visitor_a_day=25 << 10, address_a_day=45 << 10)
    eve, own = visitor("eve"), "a" * 16
    assert [guests.keep(CLUB, eve, 10, own), guests.keep(CLUB, eve, 10)] == [True, True]
    assert [guests.keep(CLUB, eve, 10), guests.keep(CLUB, eve, 15, own, 2)] == [False, False]
    assert until_refused(lambda: guests.keep(CLUB, stranger(), 10)) == 2
    assert guests.keep(ELSEWHERE, visitor("ann"), 10)
    guests.at(CLUB, eve).delete(f"/api/app/library/analysis/{own}")
    assert guests.keep(CLUB, eve, 10, own)
    limit("ANALYSES", in_all=0)
    assert [guests.keep(CLUB, eve, 9, own, 2), guests.keep(CLUB, guests.owner, 10)] == [True, True]


def test_a_database_that_the_last_release_filled_has_room_again(tmp_path, limit):
    thaw(tmp_path, 2)
    limit("GAMES", in_all=2)
    with guests_of(tmp_path) as guests:
        assert guests.start(CLUB, visitor("eve"))
        assert guests.holdings()["guests"]["games"] == 3


@pytest.mark.slow
def test_only_games_that_nobody_can_be_waiting_on_expire(tmp_path):
    with connect(tmp_path) as client:
        friends = {"opponent": "friend"}
        tables = {
            "engine": Table(client, opponent="engine"),
            "program": Table(client),
            "invitation": Table(client, joined=False, **friends),
            "slow": Table(client, clock={"days": 30}, **friends),
            "played": Table(client).play("a1"),
            "set up": Table(client, opponent="screen", start={"setup": {"black": ["a1"]}}),
            "resigned": Table(client, **friends),
            "watched": Table(client),
        }
        tables["resigned"].ask("say/resign", 0)
        expired = {}
        with client.websocket_connect(
            f"ws://localhost/api/app/games/{tables['watched'].id}/live"
        ) as socket:
            socket.receive_text()
            for days in (13, 15, 29, 31, 59, 61, 999):
                change(tmp_path, "UPDATE games SET updated = ?", time.time() - days * DAY)
                client.app.state.parts.housekeeping.expire()
                gone = [name for name, table in tables.items() if "detail" in table.read()]
                expired = dict.fromkeys(gone, days) | expired
        assert expired == {"engine": 15, "program": 15, "invitation": 31, "slow": 61}
    with connect(tmp_path) as client:
        assert client.get(f"/api/games/{tables['watched'].id}").status_code == 404
        assert len(library(client, "ann")) == 2


@pytest.mark.slow
def test_the_owner_sees_who_fills_the_server_and_removes_just_that(guests, limit):
    limit("GAMES", visitor_a_day=3)
    eve, club = visitor("eve"), guests.at(CLUB)
    shared = Table(club, opponent="friend", name="Ann").play("a1")
    alone = Table(club, opponent="screen", name="Ann").play("a1")
    assert until_refused(lambda: guests.start(ELSEWHERE, eve)) == 3
    assert guests.keep(ELSEWHERE, eve, 10)
    assert guests.start(ELSEWHERE, guests.owner)
    assert guests.start(CLUB)
    assert guests.at(CLUB, eve).get(STORAGE).status_code == 403
    assert guests.at(CLUB, eve).post(f"{STORAGE}/remove", json={}).status_code == 403
    listed = guests.holdings()
    counts = [listed[ELSEWHERE][what] for what in ("games", "unplayed", "analyses")]
    assert (counts, listed[ELSEWHERE]["analysis_bytes"] >> 10) == ([3, 3, 1], 10)
    assert (listed["guests"]["games"], listed["programs"]["games"]) == (6, 1)

    assert guests.remove(listed["guests"], only_unplayed=False) == 403
    assert guests.remove(listed[ELSEWHERE], only_unplayed=False) == 204
    assert (library(club, "eve"), guests.start(ELSEWHERE, eve)) == ([], True)
    guests.remove(listed["guests"], only_unplayed=True)
    assert guests.holdings()["guests"]["games"] == 2
    guests.remove(listed["Ann"], only_unplayed=False)
    assert ("detail" in alone.read(), shared.read()["steps"]) == (True, ["a1"])
    assert len(club.get("/api/app/library", headers=guests.owner).json()["entries"]) == 1


def test_on_a_server_that_is_not_shared_ones_own_library_is_no_guests(client):
    Table(client, opponent="screen")
    everyone = {"kind": "guests", "only_unplayed": True}
    client.post(f"{STORAGE}/remove", json=everyone, headers=visitor("ann")).raise_for_status()
    assert len(library(client, "ann")) == 1
