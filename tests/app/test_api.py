import asyncio
import base64
import contextlib
import secrets
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import HTTPException, WebSocketDisconnect
from fastapi.testclient import TestClient
from linkboard.server.workshop import Workshop

import linkboard as lb
from linkboard.server.app import create_app
from linkboard.server.database import FILE_NAME
from linkboard.server.guard import Sharing
from tests.support import ROOT

pytestmark = pytest.mark.xdist_group("hex")


def connect(folder):
    return TestClient(create_app(folder), base_url="http://localhost")


@pytest.fixture
def client(tmp_path):
    with connect(tmp_path) as connected:
        yield connected


def visitor(name):
    return {"X-Visitor": name.ljust(16, "-")}


class Table:
    """With an `opponent`, a game of the app's, made by Ann and joined by Bob."""

    def __init__(self, client, game="hex:size=3", **more):
        self.client = client
        if not more:
            created = client.post("/api/games", json={"game": game}).json()
            self.id, self.tokens = created["id"], created["tokens"]
            return
        self.id = secrets.token_hex(8)
        client.post(
            "/api/app/games", json={"id": self.id, "game": game, **more}, headers=visitor("ann")
        )
        own = self.sit("ann").json()
        self.invitation, self.tokens = own["invitation"], own["tokens"]
        if self.invitation:
            theirs = self.sit("bob", secret=self.invitation, name="Bob <b>").json()["tokens"]
            self.tokens = [one or other for one, other in zip(self.tokens, theirs, strict=True)]

    def sit(self, who, **body):
        return self.client.post(f"/api/app/games/{self.id}/seat", json=body, headers=visitor(who))

    def step(self, player, index, step, **more):
        body = {"token": self.tokens[player], "index": index, "step": step, **more}
        return self.client.post(f"/api/games/{self.id}/steps", json=body).status_code

    def ask(self, what, player, revision=None):
        body = {"token": self.tokens[player], "revision": revision or self.read()["revision"]}
        return self.client.post(f"/api/app/games/{self.id}/{what}", json=body).status_code

    def read(self):
        return self.client.get(f"/api/games/{self.id}").json()

    def seating(self):
        return self.client.get(f"/api/app/games/{self.id}").json()["table"]


def test_steps_are_checked_and_a_repeat_changes_nothing(client):
    table = Table(client)
    assert table.step(1, 0, "a1") == 403
    assert table.step(0, 1, "a1") == 409
    assert table.step(0, 0, "z9") == 422
    assert table.step(0, 0, "A1") == table.step(0, 0, "A1") == 200
    assert table.step(1, 0, "a1") == 403
    assert table.step(0, 0, "b1") == 409
    assert table.step(1, 1, "swap") == table.step(0, 2, "b2") == 200
    assert table.step(0, 3, "b1", token="guess") == 403
    assert table.read()["steps"] == ["a1", "swap", "b2"]
    for path in (f"/api/games/{table.id}", f"/api/app/games/{table.id}"):
        assert not any(token in client.get(path).text for token in table.tokens)


def test_of_rival_steps_at_once_just_one_lands(client):
    table = Table(client)
    with ThreadPoolExecutor(8) as pool:
        codes = list(pool.map(lambda step: table.step(0, 0, step), ["a1", "b1"] * 4))
    assert sorted(codes) == [200] * 4 + [409] * 4
    assert len(table.read()["steps"]) == 1


def test_a_takeback_needs_agreement_and_no_late_copy_undoes_it(client):
    table = Table(client, opponent="friend")
    before = table.read()["revision"]
    table.step(0, 0, "a1", revision=before), table.step(1, 1, "b1")
    assert (table.ask("ask/takeback", 0), table.read()["steps"]) == (204, ["a1", "b1"])
    seen = table.read()["revision"]
    assert (table.ask("ask/takeback", 1, seen), table.read()["steps"]) == (204, [])
    assert (table.ask("ask/takeback", 1, seen), table.step(0, 0, "a1", revision=before)) == (
        409,
        409,
    )


def test_an_offer_does_not_lose_a_step_that_crosses_it(client):
    table = Table(client, opponent="friend")
    seen = table.read()["revision"]
    table.ask("ask/draw", 1)
    assert (table.step(0, 0, "a1", revision=seen), table.seating()["offer"]) == (200, None)
    table.ask("ask/draw", 1), table.ask("say/no", 0), table.ask("ask/draw", 0)
    assert table.read()["outcome"] is None
    table.ask("ask/draw", 1)
    assert (table.read()["outcome"]["reason"], table.step(1, 1, "b1")) == ("agreement", 422)


def test_a_rematch_exchanges_the_seats(client):
    table = Table(client, opponent="friend")
    assert table.ask("ask/rematch", 0) == 409
    table.ask("say/resign", 0), table.ask("ask/rematch", 0), table.ask("ask/rematch", 1)
    assert table.read()["outcome"] == {"winner": "white", "player": 1, "reason": "resignation"}
    table.id = table.seating()["rematch"]
    assert [bool(token) for token in table.sit("bob").json()["tokens"]] == [True, False]
    assert table.seating()["names"] == ["Bob <b>", "Player 2"]


def test_the_server_keeps_the_clock_but_not_while_it_is_down(tmp_path, monkeypatch):
    now = [int(time.time())]
    monkeypatch.setattr(time, "time", lambda: now[0])
    with connect(tmp_path) as client:
        table = Table(
            client, "hex:size=5", opponent="friend", clock={"initial": 60, "increment": 5}
        )
        for index, step in enumerate(["a1", "swap", "b1"]):
            now[0] += 20
            table.step(index % 2, index, step)
        assert table.seating()["clock"] == [45, 60]
    now[0] += 1000
    with connect(tmp_path) as table.client:
        assert table.seating()["clock"] == [45, 60]
        now[0] += 61
        assert table.step(1, 3, "c1") == 422
        assert table.read()["outcome"] == {"winner": "white", "player": 0, "reason": "time"}


def test_a_guest_can_only_watch(client):
    table, eve = Table(client, opponent="friend"), visitor("eve")
    assert table.sit("eve").json() == {"tokens": [None, None], "invitation": None}
    assert table.sit("eve", secret=table.invitation).status_code == 409
    assert client.get("/api/app/library", headers=eve).json()["entries"] == []
    assert client.delete(f"/api/app/library/{table.id}", headers=eve).status_code == 404
    again = {"id": table.id, "game": "hex", "opponent": "screen"}
    assert client.post("/api/app/games", json=again, headers=eve).status_code == 409
    with client.websocket_connect(f"ws://localhost/api/app/games/{table.id}/live") as socket:
        first = socket.receive_text()
        table.step(0, 0, "a1")
        assert socket.receive_json()["position"]["steps"] == ["a1"]
    assert not any(secret in first for secret in [*table.tokens, table.invitation])
    client.delete(f"/api/app/library/{table.id}", headers=visitor("bob"))
    assert table.read()["steps"] == ["a1"]


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://elsewhere.example"}, {"Host": "elsewhere.example"}]
)
def test_a_socket_checks_origin_and_host(client, headers):
    address = f"ws://localhost/api/app/games/{Table(client).id}/live"
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(address, headers=headers):
        pass


def test_behind_a_proxy_only_the_public_name_is_added(tmp_path):
    sharing = Sharing("https://games.example/", ("games.example",))
    with TestClient(create_app(tmp_path, sharing), base_url="http://localhost") as client:
        tries = {"games.example": 200, "localhost": 200, "elsewhere.example": 400}
        for host, status in tries.items():
            headers = {"Host": host, "Origin": "https://games.example"}
            assert (
                client.post("/api/games", json={"game": "hex"}, headers=headers).status_code
                == status
            )


def test_a_live_game_between_people_gets_no_engine_help(client):
    table, steps = Table(client, "hex:size=5", opponent="friend"), ["a1", "b1", "c1", "d1"]
    for index, step in enumerate(steps):
        table.step(index % 2, index, step)
    question = {"game": "hex:size=5", "steps": steps, "seconds": 0.01}

    def statuses():
        record = client.get(f"/api/app/records/of-game/{table.id}")
        return record.status_code, client.post("/api/app/analysis", json=question).status_code

    assert (table.ask("hint", 0), statuses()) == (403, (403, 403))
    table.ask("say/resign", 0)
    assert statuses() == (200, 200)


def test_undo_against_the_engine_takes_back_ones_own_turn(client):
    table = Table(client, "hex:size=5", opponent="engine", player=1, level=1)
    assert [table.ask(what, 1) for what in ("engine", "engine", "ask/takeback")] == [204, 409, 422]
    opening = table.read()["steps"]
    table.step(1, 1, "swap")
    table.ask("engine", 1)
    table.ask("ask/takeback", 1)
    assert (table.read()["steps"], table.ask("hint", 1)) == (opening, 200)


def test_the_library_is_paged_with_ones_own_turn_first(client):
    tables = [Table(client, opponent="friend") for _ in range(22)]
    for table in tables[1:]:
        table.step(0, 0, "a1")
    first, second = (
        client.get(f"/api/app/library?page={n}", headers=visitor("ann")).json() for n in (1, 2)
    )
    assert [entry["id"] for entry in first["entries"] + second["entries"]] == [
        t.id for t in [tables[0], *tables[:0:-1]]
    ]
    assert (first["pages"], [entry["your_turn"] for entry in first["entries"][:2]]) == (
        2,
        [True, False],
    )


def upload(client, text, **more):
    return client.post(
        "/api/app/records/read", json={"content": base64.b64encode(text.encode()).decode(), **more}
    ).json()


@pytest.mark.parametrize(
    "text", ["a1 b1 a1 c1", '[Game "hex"] a1 b1 a1', "(;GM[11];B[a1];W[b1];B[a1])"]
)
def test_a_record_with_a_bad_move_opens_up_to_it(client, text):
    opened = upload(client, text, game="hex")
    assert ([node["text"] for node in opened["tree"]["nodes"]], "move 3" in opened["problem"]) == (
        ["", "a1", "b1"],
        True,
    )


def test_an_analysis_is_kept_whole_and_private(client):
    tree, path = (
        upload(client, (ROOT / "tests/frozen/record-1.lbr").read_text())["tree"],
        "/api/app/records/kept/" + "a" * 16,
    )

    def keep(name, revision, title="Mine"):
        return client.post(
            path, json={"tree": tree, "title": title, "revision": revision}, headers=visitor(name)
        ).status_code

    assert [keep("ann", 1), keep("ann", 1), keep("ann", 1, "Stale"), keep("eve", 2)] == [
        204,
        204,
        409,
        403,
    ]
    assert client.get(path, headers=visitor("ann")).json()["tree"] == tree
    assert client.get(path, headers=visitor("eve")).status_code == 404


def test_engine_work_is_cancelled_when_nobody_waits():
    class Gone:
        async def is_disconnected(self):
            return started.is_set()

    workshop, started, stopped = Workshop(), threading.Event(), threading.Event()
    with contextlib.closing(workshop), pytest.raises(HTTPException, match="nobody is waiting"):
        asyncio.run(
            workshop.run(
                Gone(), "hex", lambda cancel: started.set() or (cancel.wait() and stopped.set())
            )
        )
    assert stopped.wait(60)


@pytest.mark.parametrize(
    ("request_parts", "status"),
    [
        ({"json": {"game": "hex:size=99"}}, 422),
        ({"json": {"game": 5}}, 422),
        ({"content": rb'{"game": "\ud800"}', "headers": {"Content-Type": "application/json"}}, 422),
        ({"json": {"game": "x" * 100_000}}, 413),
        ({"json": {"game": "hex"}, "headers": {"Origin": "http://elsewhere.example"}}, 403),
        ({"json": {"game": "hex"}, "headers": {"Host": "elsewhere.example"}}, 400),
    ],
)
def test_bad_requests_get_a_reason(client, request_parts, status):
    answer = client.post("/api/games", **request_parts)
    assert (answer.status_code, type(answer.json()["detail"])) == (status, str)


def test_the_api_is_described_and_pages_load_nothing_foreign(client):
    assert "/api/games/{id}/steps" in client.get("/openapi.json").json()["paths"]
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
    assert client.get("/api/games/nothing").status_code == 404


def test_games_outlive_the_server(tmp_path):
    with connect(tmp_path) as client:
        table = Table(client)
        table.step(0, 0, "a1")
    with connect(tmp_path) as table.client:
        assert table.step(1, 1, "b1") == 200
        (tmp_path / "game.lbr").write_bytes(
            table.client.get(f"/api/app/records/of-game/{table.id}/file").content
        )
    assert lb.read_record(tmp_path / "game.lbr").game.steps == ["a1", "b1"]


def test_a_database_of_revision_1_opens(tmp_path):
    database = sqlite3.connect(tmp_path / FILE_NAME)
    database.executescript((ROOT / "tests/frozen/database-1.sql").read_text())
    database.close()
    with connect(tmp_path) as client:
        shelf = client.get("/api/app/library", headers=visitor("ann")).json()["entries"]
        ids = {entry["kind"]: entry["id"] for entry in shelf}
        page = client.get(f"/api/app/games/{ids['game']}").json()
        kept = client.get(f"/api/app/records/kept/{ids['analysis']}", headers=visitor("ann")).json()
    assert (page["position"]["steps"], page["table"]["names"][1]) == (["b2", "swap"], "Bob <b>")
    assert (page["table"]["offer"]["kind"], kept["tree"]["nodes"][1]["comment"]) == (
        "draw",
        "Fine.",
    )


def test_a_damaged_database_is_refused_and_left_alone(tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database" * 20)
    with pytest.raises(lb.LinkboardError, match="cannot open"):
        create_app(tmp_path)
    assert (tmp_path / FILE_NAME).read_text() == "not a database" * 20
