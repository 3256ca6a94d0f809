"""Getting everything out: the owner's backup, and anyone's library as records."""

import contextlib
import io
import shutil
import sqlite3
import time
import zipfile

import pytest

import linkboard as lb
from linkboard.server import export
from linkboard.server.database import FILE_NAME
from tests.app.tables import Table, connect, library, upload, visitor
from tests.app.test_database import stored
from tests.support import here


@pytest.fixture
def data(tmp_path):
    (tmp_path / "live #1?").mkdir()
    return tmp_path / "live #1?"


def owner_key_of(client):
    return client.app.state.parts.database.owner_key


def test_a_backup_of_a_running_server_serves_its_games_and_its_owner(data, tmp_path):
    with connect(data) as live:
        table = Table(live, opponent="friend")
        for step in ("a1", "b1"):
            table.play(step)
            assert here("backup", tmp_path / FILE_NAME, "--data", data).returncode == 0
    assert {path.name for path in tmp_path.iterdir()} == {data.name, FILE_NAME}
    with connect(tmp_path) as table.client:
        assert table.play("c1").read()["steps"] == ["a1", "b1", "c1"]
        assert owner_key_of(table.client) == owner_key_of(live)
        assert library(table.client, "bob")[0]["id"] == table.id


def test_a_plain_copy_of_a_quiet_server_soon_has_everything(data, tmp_path):
    def steps_in_a_copy():
        shutil.copy(data / FILE_NAME, tmp_path)
        with contextlib.suppress(sqlite3.Error), stored(tmp_path) as copy:
            return copy.execute("SELECT steps FROM games").fetchall()

    with connect(data) as live:
        Table(live).play("a1")
        give_up = time.monotonic() + 60
        while steps_in_a_copy() != [('["a1"]',)]:
            assert time.monotonic() < give_up
            time.sleep(0.05)


def test_a_backup_writes_over_nothing_but_an_earlier_one(data, tmp_path):
    (tmp_path / "notes.txt").write_text("Mine")
    with contextlib.closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE settings (name, value)")
    with connect(data), connect(tmp_path):
        (tmp_path / "link").symlink_to(data / FILE_NAME)
        here("backup", tmp_path / "theirs", "--data", tmp_path)
        here("backup", tmp_path / "mine", "--data", data)
        (tmp_path / "restored").mkdir()
        shutil.copy(tmp_path / "mine", tmp_path / "restored" / FILE_NAME)
        with connect(tmp_path / "restored"):
            pass
        refusals = {
            "notes.txt": "not an earlier backup",
            "other.db": "not an earlier backup",
            "theirs": "not an earlier backup",
            f"restored/{FILE_NAME}": "not an earlier backup",
            "link": "the server's own files",
            data / f"{FILE_NAME}-wal": "the server's own files",
            "restored": "is a folder",
            "missing/copy": "there is no folder",
        }
        for name, reason in refusals.items():
            refused = here("backup", tmp_path / name, "--data", data)
            assert (refused.returncode, reason in refused.stderr) == (2, True), name
    assert (tmp_path / "notes.txt").read_text() == "Mine"


def test_no_backup_is_made_of_what_is_no_database(data, tmp_path):
    assert "there is no" in here("backup", tmp_path / "copy", "--data", tmp_path / "typo").stderr
    (data / FILE_NAME).write_text("not a database" * 20)
    assert "not a database" in here("backup", tmp_path / "copy", "--data", data).stderr
    assert list(tmp_path.iterdir()) == [data]


def downloaded(client, folder):
    """The files of Ann's library."""
    answer = client.get("/api/app/library/file", headers=visitor("ann"))
    folder.mkdir()
    if answer.headers["content-type"] == "application/zip":
        zipfile.ZipFile(io.BytesIO(answer.content)).extractall(folder)
    else:
        (folder / answer.headers["content-disposition"].split('"')[1]).write_bytes(answer.content)
    return sorted(folder.iterdir())


@pytest.mark.parametrize(("in_a_file", "files"), [(1000, 1), (3, 2)])
def test_a_library_downloads_as_records_that_open(client, tmp_path, monkeypatch, in_a_file, files):
    monkeypatch.setattr(export, "_MOST_RECORDS", in_a_file)
    assert client.get("/api/app/library/file", headers=visitor("ann")).status_code == 404
    Table(client, opponent="engine")
    Table(client, opponent="friend").play("a1 swap").ask("say/resign", 0)
    Table(client, opponent="screen", start={"setup": {"black": ["c3"]}}).play("b2")
    Table(client).play("c1")
    tree = upload(client, '[Game "hex:size=3"] 1. a2 {One.\n\nTwo.} (1. b1)')["tree"]
    body = {"tree": tree, "title": 'My "best"', "revision": 1}
    client.post(f"/api/app/records/kept/{'a' * 16}", json=body, headers=visitor("ann"))
    paths = downloaded(client, tmp_path / "out")
    records = [record for path in paths for record in lb.read_records(path)]
    assert [record.game.steps for record in records] == [[], ["a1", "swap"], ["b2"], ["a2"]]
    _, resigned, set_up, analysis = records
    assert (len(paths), resigned.result.player, resigned.tags["Player2"]) == (files, 1, "Bob <b>")
    assert set_up.start.stones == {"c3": "black"}
    turns = [(turn.steps, turn.comment) for turn in analysis.root.children]
    assert (analysis.tags["Title"], turns) == (
        'My "best"',
        [(["a2"], "One.\n\nTwo."), (["b1"], "")],
    )
