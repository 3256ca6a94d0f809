"""What was stored opens whole, after a restart and in every later release."""

import contextlib
import sqlite3

import pytest

import linkboard as lb
from linkboard.server.app import create_app
from linkboard.server.database import FILE_NAME
from linkboard.server.guard import Sharing
from tests.app.tables import Table, connect, library, visitor
from tests.support import ROOT


def stored(folder):
    return contextlib.closing(sqlite3.connect(folder / FILE_NAME))


def thaw(folder, revision):
    with stored(folder) as database:
        database.executescript((ROOT / f"tests/frozen/database-{revision}.sql").read_text())


def test_games_outlive_the_server(tmp_path):
    with connect(tmp_path) as client:
        table = Table(client).play("a1")
    with connect(tmp_path) as table.client:
        assert table.step(1, 1, "b1") == 200
        file = table.client.get(f"/api/app/records/of-game/{table.id}/file")
    (tmp_path / "game.lbr").write_bytes(file.content)
    assert lb.read_record(tmp_path / "game.lbr").game.steps == ["a1", "b1"]


def test_a_database_of_revision_1_opens_and_its_game_goes_on(tmp_path):
    thaw(tmp_path, 1)
    with connect(tmp_path) as client:
        ids = {entry["kind"]: entry["id"] for entry in library(client, "ann")}
        kept = client.get(f"/api/app/records/kept/{ids['analysis']}", headers=visitor("ann")).json()
        assert (kept["tree"]["nodes"][1]["comment"], kept["review"]) == ("Fine.", None)
        table = Table(client)
        table.id, table.tokens = ids["game"], ["first-token", "second-token"]
        seating = table.seating()
        assert (table.read()["steps"], seating["names"][1]) == (["b2", "swap"], "Bob <b>")
        assert (seating["offer"]["kind"], seating["is_ticking"]) == ("draw", True)
        assert seating["clock"] == pytest.approx([60, 60], abs=15)
        table.play("a1")
        assert table.ask("ask/takeback", 1) == table.ask("ask/takeback", 0) == 204
        assert table.read()["steps"] == ["b2"]
        link = {"link": "owner=sample-owner-key-not-secret"}
        opened = client.post("/api/app/links/check", json=link, headers=visitor("ann"))
        assert opened.json()["is_owners"]


def test_a_position_in_play_in_revision_1_is_declined(tmp_path):
    thaw(tmp_path, 1)
    with stored(tmp_path) as database, database:
        database.execute("""UPDATE games SET steps = '["a1", "b1", "c1", "a2"]'""")
    with connect(tmp_path) as client:
        question = {"game": "hex:size=3", "steps": ["c1", "a2", "a1", "b1"], "seconds": 0.01}
        assert client.post("/api/app/analysis", json=question).status_code == 403


def test_a_database_of_revision_2_opens(tmp_path):
    thaw(tmp_path, 2)
    with connect(tmp_path) as client:
        entries = {entry["options"][-1]: entry["id"] for entry in library(client, "ann")}
        slow, fast = (
            client.get(f"/api/app/games/{entries[clock]}").json()
            for clock in ("3 days a move", "1 min + 5 s")
        )
        path = f"/api/app/records/kept/{entries['Pie rule']}"
        review = client.get(path, headers=visitor("ann")).json()["review"]
    assert (slow["position"]["steps"], slow["table"]["news"]["kind"]) == (["a1"], "declined")
    assert (fast["position"]["steps"], fast["table"]["outcome"]["player"]) == (
        ["a1", "b1", "c1"],
        0,
    )
    assert (len(review["standings"]), review["mistakes"][0]["played"]) == (4, ["b1"])


def test_a_database_of_revision_3_opens_with_its_moves_and_charges(tmp_path):
    thaw(tmp_path, 3)
    with connect(tmp_path) as client:
        assert [entry["kind"] for entry in library(client, "ann")] == ["game", "analysis"]
        assert library(client, "ann") == library(client, "cy")
        holdings = client.get("/api/app/storage").json()["holdings"]
    (address,) = (holding for holding in holdings if holding["kind"] == "address")
    assert (address["key"], address["games"], address["analyses"]) == ("2001:db8::/64", 1, 1)


def test_a_database_of_revision_4_opens_with_its_lists_ticks_and_subscriptions(tmp_path):
    thaw(tmp_path, 4)
    with connect(tmp_path, Sharing("http://localhost/"), visitor("ann")) as client:
        lists = client.get("/api/app/lobby").json()
        ticks = client.post("/api/app/catalog/hex/ticks/puzzles", json={"numbers": []}).json()
        statuses = [entry["status"] for entry in library(client, "ann")]
    assert [each["who"] for each in lists["posts"] + lists["shown"]] == ["Ann", "Ann – Bob <b>"]
    assert ticks == {"numbers": [0, 2]}
    assert "The game was called off, with no result." in statuses
    with stored(tmp_path) as database:
        assert database.execute("SELECT count(*) FROM subscriptions").fetchone() == (1,)


@pytest.mark.parametrize("revision", [1, 2, 3])
def test_an_upgrade_keeps_every_row_and_makes_no_game_public(tmp_path, revision):
    def rows(database):
        return [sorted(database.execute(f"SELECT {query}")) for query in queries]

    queries = (
        "id, spec, steps, names, tokens FROM games",
        "visitor, game, player FROM seats",
        "id, visitor, title, record FROM analyses",
    )
    thaw(tmp_path, revision)
    with stored(tmp_path) as database:
        before = rows(database)
    with connect(tmp_path, Sharing("http://localhost/"), visitor("ann")) as client:
        lists = client.get("/api/app/lobby").json()
    with stored(tmp_path) as database:
        assert rows(database) == before
    assert lists["posts"] == lists["shown"] == []


def test_a_damaged_database_is_refused_and_left_alone(tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database" * 20)
    with pytest.raises(lb.LinkboardError, match="cannot open"):
        create_app(tmp_path)
    assert (tmp_path / FILE_NAME).read_text() == "not a database" * 20
