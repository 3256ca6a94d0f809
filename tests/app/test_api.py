"""The routes, used without a browser."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import WebSocketDisconnect

from linkboard.server.guard import Sharing
from linkboard.server.routes.live import Heartbeat, Page
from linkboard.server.static_files import LASTING_FOLDER
from tests.app.tables import Table, connect, upload, visitor
from tests.support import ROOT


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
    table.step(0, 0, "a1", revision=before)
    table.step(1, 1, "b1")
    assert table.ask("ask/takeback", 0) == 204
    assert table.read()["steps"] == ["a1", "b1"]
    seen = table.read()["revision"]
    assert table.ask("ask/takeback", 1, seen) == 204
    assert table.read()["steps"] == []
    assert table.ask("ask/takeback", 1, seen) == 409
    assert table.step(0, 0, "a1", revision=before) == 409


def test_an_offer_does_not_lose_a_step_that_crosses_it(client):
    table = Table(client, opponent="friend")
    seen = table.read()["revision"]
    table.ask("ask/draw", 1)
    assert table.step(0, 0, "a1", revision=seen) == 200
    assert table.seating()["offer"] is None
    table.ask("ask/draw", 1)
    table.ask("say/no", 0)
    table.ask("ask/draw", 0)
    assert table.read()["outcome"] is None
    table.ask("ask/draw", 1)
    assert table.read()["outcome"]["reason"] == "agreement"
    assert table.step(1, 1, "b1") == 422


def test_a_rematch_exchanges_the_seats(client):
    table = Table(client, opponent="friend")
    assert table.ask("ask/rematch", 0) == 409
    table.ask("say/resign", 0)
    table.ask("ask/rematch", 0)
    table.ask("ask/rematch", 1)
    assert table.read()["outcome"] == {"winner": "white", "player": 1, "reason": "resignation"}
    table.id = table.seating()["rematch"]
    assert [bool(token) for token in table.sit("bob").json()["tokens"]] == [True, False]
    assert table.seating()["names"] == ["Bob <b>", ""]


def test_a_guest_can_only_watch(client):
    table = Table(client, opponent="friend")
    eve = visitor("eve")
    assert table.sit("eve").json() == {"tokens": [None, None], "invitation": None}
    assert table.sit("eve", secret=table.invitation).status_code == 409
    assert client.get("/api/app/library", headers=eve).json()["entries"] == []
    assert client.delete(f"/api/app/library/game/{table.id}", headers=eve).status_code == 404
    again = {"id": table.id, "game": "hex", "opponent": "screen"}
    assert client.post("/api/app/games", json=again, headers=eve).status_code == 409
    with client.websocket_connect(f"ws://localhost/api/app/games/{table.id}/live") as socket:
        first = socket.receive_text()
        table.step(0, 0, "a1")
        pages = (sent for sent in iter(socket.receive_json, None) if "position" in sent)
        assert next(pages)["position"]["steps"] == ["a1"]
    assert not any(secret in first for secret in [*table.tokens, table.invitation])


def test_a_page_and_the_sockets_messages_are_just_what_their_models_say(client):
    """A page is put together as text, so nothing else holds it to the browser's types."""
    path = f"/api/app/games/{Table(client, opponent='friend').play('a1').id}"
    with client.websocket_connect(f"ws://localhost{path}/live") as socket:
        first = socket.receive_json()
        second = socket.receive_json()
    for model, sent in ((Page, client.get(path).json()), (Page, first), (Heartbeat, second)):
        assert model.model_validate(sent).model_dump(mode="json") == sent


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://elsewhere.example"}, {"Host": "elsewhere.example"}]
)
def test_a_socket_checks_origin_and_host(client, headers):
    address = f"ws://localhost/api/app/games/{Table(client).id}/live"
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(address, headers=headers):
        pass


def test_behind_a_proxy_only_the_public_name_is_added(tmp_path):
    sharing = Sharing("https://games.example/", ("games.example",))
    with connect(tmp_path, sharing) as client:
        tries = {"games.example": 200, "localhost": 200, "elsewhere.example": 400}
        for host, status in tries.items():
            headers = {"Host": host, "Origin": "https://games.example"}
            answer = client.post("/api/games", json={"game": "hex"}, headers=headers)
            assert answer.status_code == status


@pytest.mark.slow
def test_undo_against_the_engine_takes_back_ones_own_turn(client):
    table = Table(client, "hex:size=5", opponent="engine", player=1, level=1)
    assert [table.ask(what, 1) for what in ("engine", "engine", "ask/takeback")] == [204, 409, 422]
    opening = table.read()["steps"]
    table.step(1, 1, "swap")
    table.ask("engine", 1)
    table.ask("ask/takeback", 1)
    assert table.read()["steps"] == opening
    assert table.ask("hint", 1) == 200


@pytest.mark.slow
def test_the_library_is_paged_with_ones_own_turn_first(client):
    tables = [Table(client, opponent="friend") for _ in range(22)]
    for table in tables[1:]:
        table.step(0, 0, "a1")
    first, second = (
        client.get(f"/api/app/library?page={n}", headers=visitor("ann")).json() for n in (1, 2)
    )
    untouched, *moved_in = tables
    expected = [table.id for table in [untouched, *reversed(moved_in)]]
    assert [entry["id"] for entry in first["entries"] + second["entries"]] == expected
    assert first["pages"] == 2
    assert [entry["standing"] for entry in first["entries"][:2]] == ["Your turn", None]


@pytest.mark.parametrize(
    "text", ["a1 b1 a1 c1", '[Game "hex"] a1 b1 a1', "(;GM[11];B[a1];W[b1];B[a1])"]
)
def test_a_record_with_a_bad_move_opens_up_to_it(client, text):
    opened = upload(client, text, game="hex")
    assert [node["text"] for node in opened["tree"]["nodes"]] == ["", "a1", "b1"]
    assert "move 3" in opened["problem"]


def test_an_analysis_is_kept_whole_and_private(client):
    tree = upload(client, (ROOT / "tests/frozen/record-1.lbr").read_text())["tree"]
    path = "/api/app/records/kept/" + "a" * 16

    def keep(name, revision, title="Mine"):
        body = {"tree": tree, "title": title, "revision": revision}
        return client.post(path, json=body, headers=visitor(name)).status_code

    assert keep("ann", 1) == 204
    assert keep("ann", 1) == 204
    assert keep("ann", 1, "Stale") == 409
    assert keep("eve", 2) == 403
    assert client.get(path, headers=visitor("ann")).json()["tree"] == tree
    assert client.get(path, headers=visitor("eve")).status_code == 404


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
    assert answer.status_code == status
    assert type(answer.json()["detail"]) is str


def test_each_template_is_a_page_but_the_parts_that_they_share_are_not(client):
    page = client.get("/puzzles.html")
    script = f"{LASTING_FOLDER}/puzzles.js"
    assert f'src="{script}"' in page.text
    # The browser keeps the scripts, and so it must ask for the page that names their version.
    assert "immutable" in client.get(script).headers["cache-control"]
    assert page.headers["cache-control"] == "no-cache"
    for part in ("/base.html", "/shared/base.html"):
        assert client.get(part).status_code == 404


def test_the_api_is_described_and_pages_load_nothing_foreign(client):
    assert "/api/games/{id}/steps" in client.get("/openapi.json").json()["paths"]
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
    assert client.get("/api/games/nothing").status_code == 404
