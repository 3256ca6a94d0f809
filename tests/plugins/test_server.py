import contextlib
import json
import sqlite3
import time
import types

import pytest
from starlette.websockets import WebSocketDisconnect

import linkboard as lb
from linkboard import catalog
from linkboard.server import changes, store, timekeeper
from tests.app.tables import Table, connect, library, upload, visitor
from tests.app.test_backup import downloaded
from tests.plugins.files import change_rules, copy_of_y, counting_y, failing_y

ANALYSIS = "/api/app/records/kept/" + "a" * 16


def restarted(folder, *files):
    catalog._loaded.clear()
    for file in files:
        lb.load_game(file)
    return connect(folder, headers=visitor("ann"))


def rows_in(folder):
    with contextlib.closing(sqlite3.connect(folder / "linkboard.sqlite3")) as database:
        tables = ("games", "seats", "analyses")
        return [database.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


@pytest.fixture
def wait(monkeypatch):
    """Moves the server's time on."""
    waited = []
    later = types.SimpleNamespace(time=lambda: time.time() + sum(waited))
    for module in (changes, store, timekeeper):
        monkeypatch.setattr(module, "time", later)
    return waited.append


@pytest.mark.slow
def test_a_plugin_is_offered_with_a_picture_and_its_text_as_text(tmp_path):
    file = copy_of_y(tmp_path / "y.py")
    file.write_text(file.read_text().replace("Join all", "<script>x</script> **Join** all"))
    with restarted(tmp_path, file) as client:
        about = client.get("/api/app/about").json()
        assert (about["games"][-1]["name"], about["labels"]["y"]["size"]) == ("y", "Size")
        assert about["with_lesson"] == about["with_puzzles"] == list(catalog.NAMES)
        assert client.get("/api/app/catalog/y/sample.svg").text.startswith("<svg")
        page = client.get("/api/app/catalog/y/rules").json()["html"]
        assert "&lt;script&gt;x&lt;/script&gt; <strong>Join</strong>" in page


@pytest.mark.slow
def test_rules_that_fail_are_told_of_and_change_nothing(tmp_path):
    with restarted(tmp_path, failing_y(tmp_path / "y.py")) as client:
        assert "y.py, line" in client.get("/api/app/catalog/y/sample.svg").json()["detail"]
        table = Table(client, "y:size=4", opponent="screen").play("a1 b1")
        assert (table.step(0, 2, "c1"), table.read()["steps"]) == (422, ["a1", "b1"])
        review = client.post("/api/app/review", json={"game": "y:size=4", "steps": ["a1"]})
        assert "too many" in json.loads(review.text.splitlines()[-1])["detail"]
        assert library(client, "ann")[0]["standing"] == "Your turn"


@pytest.mark.slow
@pytest.mark.parametrize("clock", [{"initial": 600, "increment": 0}, {"days": 1}], ids=str)
def test_a_stored_game_waits_untouched_for_its_file(tmp_path, wait, clock):
    file, runs = counting_y(tmp_path / "y.py")
    changed = copy_of_y(tmp_path / "changed.py")
    change_rules(changed)
    with restarted(tmp_path, file) as client:
        table = Table(client, "y:size=4", opponent="friend", clock=clock).play("a1 b1")
        tree = upload(client, "Y\na1")["tree"]
        client.post(ANALYSIS, json={"tree": tree, "title": "", "revision": 1}).raise_for_status()
    before = rows_in(tmp_path)
    for files, reason in ([], "the game y is not loaded"), ([changed], "rules of y have changed"):
        with restarted(tmp_path, *files) as table.client:
            wait(3 * 86400)
            assert_unavailable(table, reason)
        assert rows_in(tmp_path) == before
    assert len(runs()) == 1
    with restarted(tmp_path, file) as table.client:
        assert table.play("c1").read()["outcome"] is None
        assert table.client.get(ANALYSIS).json()["tree"]["game"] == tree["game"]


@pytest.mark.slow
def test_a_library_downloads_whole_without_its_designers_file(tmp_path):
    file = copy_of_y(tmp_path / "y.py")
    with restarted(tmp_path, file) as client:
        Table(client, "y:size=4", opponent="friend").play("a1 b1").ask("say/resign", 1)
        Table(client, opponent="screen").play("c3")
        tree = upload(client, "Y\na2")["tree"]
        client.post(ANALYSIS, json={"tree": tree, "title": "", "revision": 1}).raise_for_status()
    with restarted(tmp_path) as client:
        shipped, *designed = downloaded(client, tmp_path / "out")
    assert lb.read_record(shipped).game.steps == ["c3"]
    lb.load_game(file)
    game, analysis = map(lb.read_record, sorted(designed, key=lambda path: path.suffix))
    assert (game.game.steps, game.result.player, analysis.game.steps) == (["a1", "b1"], 0, ["a2"])


def assert_unavailable(table, reason):
    client, page = table.client, f"/api/app/games/{table.id}"
    entries = [(entry["standing"], reason in entry["status"]) for entry in library(client, "ann")]
    assert entries == [("Unavailable", True)] * 2
    for path in (page, f"/api/games/{table.id}", ANALYSIS):
        assert reason in client.get(path).json()["detail"]
    assert table.step(0, 2, "c1") == table.ask("say/resign", 0, 4) == table.delete("ann", 1) == 422
    assert table.sit("eve", secret=table.tokens[0]).status_code == 422
    assert client.app.state.parts.store.out_of_time() == []
    with (
        client.websocket_connect(f"ws://localhost{page}/live") as socket,
        pytest.raises(WebSocketDisconnect) as closed,
    ):
        socket.receive_text()
    assert reason in closed.value.reason


@pytest.mark.slow
def test_a_worker_that_starts_again_has_the_game_as_it_was_loaded(tmp_path):
    file, runs = counting_y(tmp_path / "y.py")
    with restarted(tmp_path, file) as client:
        body = {"tree": upload(client, "Y, size 3\na1")["tree"]}
        change_rules(file)
        for _ in range(2):
            for _ in range(2):
                assert client.post("/api/app/records/file/png", json=body).content[1:4] == b"PNG"
            for process in client.app.state.parts.pool.processes.values():
                process.close()
    assert len(runs()) == 3


@pytest.mark.slow
def test_a_study_has_the_game_as_it_was_loaded_and_waits_for_it(tmp_path):
    file, studies = copy_of_y(tmp_path / "y.py"), "/api/app/lab/studies"
    order = {"specs": ["y:size=3"], "games": 2, "top_level": 2, "quick": True}
    with restarted(tmp_path, file) as client:
        study = f"{studies}/{client.post(studies, json=order).json()['id']}"
    with restarted(tmp_path) as client:
        assert "the game y is not loaded" in client.get(studies).json()[0]["problem"]
        assert client.post(f"{study}/resume").status_code == 422
    with restarted(tmp_path, file) as client:
        change_rules(file)
        client.post(f"{study}/resume")
        while client.get(studies).json()[0]["state"] == "running":
            time.sleep(0.2)
        assert "Is Y fair?" in client.get(f"{study}/report.html").text


def test_no_request_or_stored_study_runs_a_file(tmp_path):
    file, runs = counting_y(tmp_path / "y.py")
    spec, order = str(file), {"specs": ["hex:size=3"], "games": 1, "top_level": 2, "total": 1}
    with restarted(tmp_path) as client:
        for path in ("games", "app/position", "app/lab/board", "app/lab/studies"):
            answer = client.post(f"/api/{path}", json={"game": spec, "specs": [spec]})
            assert answer.status_code == 422
        assert "never runs a file" in upload(client, "a1", game=spec)["detail"]
        (folder := tmp_path / "studies" / ("a" * 32)).mkdir(parents=True)
        for edit in ({"specs": [spec], "player": None}, {"player": f"{spec}:Y"}):
            (folder / "order.json").write_text(json.dumps(order | edit))
            assert client.post(f"/api/app/lab/studies/{folder.name}/resume").is_client_error
    assert runs() == []
