"""Kills, a full disk and a locked database."""

import contextlib
import itertools
import random
import sqlite3
import subprocess
import sys
import threading
import time

import httpx
import psutil
import pytest

import linkboard as lb
from linkboard.server.database import FILE_NAME
from tests.app.conftest import server_process
from tests.support import EFFORT, here, posix_only, start, wait_for_games

resource = pytest.importorskip("resource")
pytestmark = posix_only
linux_only = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs prlimit")
KILLS = 2 * EFFORT
STUDY = ("study", "hex:size=5", "--player", "level=3", "--workers", 2, "--games", 60 * KILLS)
CELLS = [f"{column}{row}" for row in range(1, 19) for column in "abcdefghijklmnopqr"]


class Player:
    """Plays both sides of one game, and remembers what the server acknowledged."""

    def __init__(self, url):
        self.url, self.acknowledged = url, []
        self.seats = self.post("api/games", game="hex:size=19").json()

    def post(self, path, **body):
        return httpx.post(self.url + path, json=body, timeout=300, trust_env=False)

    def step(self):
        index, path = len(self.acknowledged), f"api/games/{self.seats['id']}/steps"
        token = self.seats["tokens"][index % 2]
        answer = self.post(path, token=token, index=index, step=CELLS[index])
        self.acknowledged += [CELLS[index]] * answer.is_success
        return answer

    def stored(self):
        address = f"{self.url}api/games/{self.seats['id']}"
        return httpx.get(address, timeout=300, trust_env=False).json()["steps"]


@pytest.mark.slow
def test_kills_during_play_lose_no_acknowledged_step(tmp_path):
    rng, players = random.Random(1), []
    for kills in itertools.count():
        with server_process(tmp_path) as (process, url):
            for player in players:
                player.url = url
                assert player.stored()[: len(player.acknowledged)] == player.acknowledged
                assert len(player.stored()) - len(player.acknowledged) <= 1
            if kills == KILLS:
                break
            assert not players or players[-1].step().is_success
            players.append(Player(url))
            assert players[-1].step().is_success
            threading.Timer(rng.uniform(0.02, 0.3), process.kill).start()
            with contextlib.suppress(httpx.TransportError):
                while True:
                    assert players[-1].step().is_success


@pytest.mark.slow
def test_kills_during_a_study_lose_no_game_and_count_none_twice(tmp_path):
    rng, killed, kept = random.Random(1), tmp_path / "killed", b""
    for _ in range(KILLS):
        with start("linkboard", *STUDY, "--out", killed) as run:
            wait_for_games(run, killed, kept.count(b"\n") + 1)
            time.sleep(rng.uniform(0, 0.02))
            run.kill()
        before, kept = kept, (killed / "games.jsonl").read_bytes()
        assert kept.startswith(before[: before.rfind(b"\n") + 1])
    for folder in (killed, tmp_path / "whole"):
        assert here(*STUDY, "--out", folder).returncode == 0
    assert (killed / "games.csv").read_text() == (tmp_path / "whole/games.csv").read_text()


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def assert_they_end(processes):
    assert processes
    give_up = time.monotonic() + 120
    try:
        while any(map(is_alive, processes)):
            assert time.monotonic() < give_up
            time.sleep(0.05)
    finally:
        for process in filter(is_alive, processes):
            process.kill()


@pytest.mark.slow
def test_a_killed_server_leaves_no_study_running(tmp_path):
    with server_process(tmp_path) as (process, url):
        order = {"specs": ["hex:size=7"], "games": 10_000, "top_level": 2, "quick": True}
        study = Player(url).post("api/app/lab/studies", **order).json()["id"]
        wait_for_games(process, tmp_path / "studies" / study, 1)
        children = psutil.Process(process.pid).children(recursive=True)
    assert_they_end(children)
    assert not (tmp_path / "studies" / study / "report.html").exists()


def test_a_worker_ends_in_the_middle_of_its_job_when_the_server_is_killed():
    program = """if True:
        import functools, threading
        from linkboard.server.worker_process import WorkerProcess
        endless = "import time; print('begun', flush=True); time.sleep(3600)"
        WorkerProcess().run(functools.partial(exec, endless), threading.Event())
    """
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as server:
        assert server.stdout.readline() == b"begun\n"
        children = psutil.Process(server.pid).children()
        server.kill()
    assert_they_end(children)


def limit_files(pid, size):
    """Writes past `size` now fail, as they do on a full disk."""
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@pytest.mark.slow
@linux_only
def test_a_step_that_the_disk_refuses_is_not_acknowledged_and_play_recovers(tmp_path):
    with server_process(tmp_path) as (process, url):
        player = Player(url)
        player.step()
        limit_files(process.pid, 1)
        refusal = player.step()
        assert (refusal.status_code, "disk" in refusal.json()["detail"]) == (503, True)
        assert player.stored() == CELLS[:1]
        limit_files(process.pid, resource.RLIM_INFINITY)
        assert (player.step().status_code, player.stored()) == (200, CELLS[:2])


@pytest.mark.slow
@linux_only
def test_a_study_on_a_full_disk_says_so_and_later_goes_on(tmp_path):
    arguments = (*STUDY[:-1], 200, "--out", tmp_path)
    with start("linkboard", *arguments, stderr=subprocess.PIPE) as run:
        wait_for_games(run, tmp_path, 1)
        limit_files(run.pid, (tmp_path / "games.jsonl").stat().st_size + 1000)
        complaint = run.communicate(timeout=300)[1]
    assert (run.returncode, complaint.count("\n"), "too large" in complaint) == (2, 1, True)
    assert here(*arguments).returncode == 0
    assert len(list(lb.read_records(tmp_path / "games.lbr"))) == 200


@pytest.mark.slow
def test_a_locked_database_is_named_and_play_recovers(tmp_path):
    with server_process(tmp_path) as (_, url):
        player = Player(url)
        with contextlib.closing(sqlite3.connect(tmp_path / FILE_NAME)) as other:
            other.execute("BEGIN IMMEDIATE")
            refusal = player.step()
            assert (refusal.status_code, "locked" in refusal.json()["detail"]) == (503, True)
            assert player.stored() == []
        assert (player.step().status_code, player.stored()) == (200, CELLS[:1])
