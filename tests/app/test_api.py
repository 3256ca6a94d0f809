import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

import linkboard as lb
from linkboard.server.app import create_app
from linkboard.server.store import FILE_NAME
from tests.support import ROOT

pytestmark = pytest.mark.xdist_group("hex")


def connect(folder):
    return TestClient(create_app(folder), base_url="http://localhost")


@pytest.fixture
def client(tmp_path):
    with connect(tmp_path) as connected:
        yield connected


class Table:
    def __init__(self, client, game="hex:size=3", **more):
        created = client.post("/api/games", json={"game": game, **more}).json()
        self.client, self.id, self.tokens = client, created["id"], created["tokens"]

    def step(self, player, index, step, **more):
        body = {"token": self.tokens[player], "index": index, "step": step, **more}
        return self.client.post(f"/api/games/{self.id}/steps", json=body).status_code

    def ask(self, what, *players):
        body = {"tokens": [self.tokens[p] for p in players], "revision": self.read()["revision"]}
        return self.client.post(f"/api/app/games/{self.id}/{what}", json=body).status_code

    def read(self):
        return self.client.get(f"/api/games/{self.id}").json()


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


def test_a_late_copy_cannot_replay_a_move_that_was_taken_back(client):
    table = Table(client)
    table.step(0, 0, "a1", revision=0)
    assert (table.ask("undo", 0), table.ask("undo", 0, 1)) == (403, 204)
    assert table.step(0, 0, "a1", revision=0) == 409


def test_undo_against_the_engine_takes_back_ones_own_turn(client):
    table = Table(client, "hex:size=5", engine={"player": 0, "level": 1})
    assert (table.ask("engine", 1), table.ask("engine", 1), table.ask("undo", 1)) == (204, 409, 422)
    opening = table.read()["steps"]
    table.step(1, 1, "swap")
    table.ask("engine", 1)
    table.ask("undo", 1)
    assert table.read()["steps"] == opening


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
            table.client.get(f"/api/app/games/{table.id}/record").content
        )
    assert lb.read_record(tmp_path / "game.lbr").game.steps == ["a1", "b1"]


def test_a_database_of_revision_1_opens(tmp_path):
    database = sqlite3.connect(tmp_path / FILE_NAME)
    database.executescript((ROOT / "tests/frozen/database-1.sql").read_text())
    database.close()
    with connect(tmp_path) as client:
        game = client.get("/api/games/frozen").json()
    assert (game["steps"], game["engine"]) == (["b2", "swap"], {"player": 1, "level": 3})


def test_a_damaged_database_is_refused_and_left_alone(tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database" * 20)
    with pytest.raises(lb.LinkboardError, match="cannot open"):
        create_app(tmp_path)
    assert (tmp_path / FILE_NAME).read_text() == "not a database" * 20
