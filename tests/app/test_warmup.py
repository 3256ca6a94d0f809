"""The server compiles in other processes, and a wait for that holds up nobody else."""

import contextlib
import functools
import json
import os
import queue
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import psutil
import pytest
from websockets.sync.client import connect as open_socket

from linkboard import catalog, precompile
from linkboard.native import cache
from linkboard.precompile import Stage
from linkboard.server import spare_cache, table, warmup
from linkboard.server.compile_waits import Compile, StillCompiling, repeatable, wait_or_raise
from linkboard.server.refusals import Abandoned, Unavailable
from tests.app.conftest import server_process
from tests.app.tables import Table, visitor
from tests.support import posix_only

PATIENCE = 240


def until(condition):
    give_up = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < give_up
        time.sleep(0.02)
    return found


class Job:
    """A job that has been given to a pretended process, and lasts until the test ends it."""

    def __init__(self, job, stop):
        self.what = job.args
        self.stop = stop
        self.endings = queue.Queue()

    def finish(self, error=None):
        self.endings.put(error)


@pytest.fixture
def jobs(monkeypatch):
    """The jobs, as they begin. The cache has no notes."""
    begun = queue.Queue()

    class Process:
        def __init__(self, niceness):
            assert niceness > 0

        def run(self, work, stop):
            job = Job(work, stop)
            begun.put(job)
            until(lambda: stop.is_set() or not job.endings.empty())
            error = Abandoned() if stop.is_set() else job.endings.get()
            if error:
                raise error

        def close(self):
            pass

    monkeypatch.setattr(warmup, "WorkerProcess", Process)
    monkeypatch.setattr(precompile, "is_noted", lambda *_: False)
    monkeypatch.setattr(precompile, "why_cache_is_unwritable", lambda: None)
    return SimpleNamespace(next=functools.partial(begun.get, timeout=PATIENCE), begun=begun)


@contextlib.contextmanager
def running(folder, works_ahead=True):
    own = warmup.Warmup()
    with own.running(folder, works_ahead=works_ahead):
        yield own


def finish(jobs, count):
    finished = []
    for _ in range(count):
        job = jobs.next()
        finished.append(job.what)
        job.finish()
    return finished


def miss_of(signature):
    return SimpleNamespace(
        description=signature,
        signature=signature,
        specialization=lambda: "missed",
        compile_here=lambda: "compiled here",
    )


def interruption_of(own, miss):
    with repeatable(), pytest.raises(StillCompiling) as raised:
        own._handle(miss)
    return raised.value.awaited


def test_every_engine_is_compiled_before_any_games_other_stages(jobs, tmp_path):
    with running(tmp_path):
        order = finish(jobs, len(catalog.NAMES) * len(warmup.STAGES))
    early = [(name, stage) for name in catalog.NAMES for stage in (Stage.RULES, Stage.ENGINE)]
    assert order[: len(early)] == early
    assert len(set(order)) == len(order)


def test_visitors_wait_behind_no_other_game_and_their_games_follow_first(jobs, tmp_path):
    with running(tmp_path) as own:
        background = jobs.next()
        span_engine = own.ask_for("span", Stage.ENGINE)
        span_rules = jobs.next()
        assert (span_rules.what, background.stop.is_set()) == (("span", Stage.RULES), True)
        assert own.progress_of(span_engine).words == "the rules"
        own.ask_for("torus", Stage.RULES)
        assert finish(jobs, 1) == [("torus", Stage.RULES)]
        span_rules.finish()
        assert finish(jobs, 1) == [("span", Stage.ENGINE)]
        assert span_engine.ended.result(PATIENCE)
        later = [stage for stage in warmup.STAGES if stage > Stage.ENGINE]
        assert finish(jobs, len(later)) == [("span", stage) for stage in later]
        assert jobs.next().what == ("torus", Stage.ENGINE)


def test_a_warm_cache_starts_no_process_until_a_miss_disproves_its_notes(
    jobs, tmp_path, monkeypatch
):
    monkeypatch.setattr(precompile, "is_noted", lambda *_: True)
    with running(tmp_path) as own:
        assert own.ask_for("span", Stage.ENGINE) is None
        assert jobs.begun.empty()
        interruption_of(own, miss_of("Record(linkboard.catalog.span.rules.SpanState@)"))
        assert finish(jobs, 3) == [
            ("span", Stage.RULES),
            ("missed", "span"),
            ("span", Stage.ENGINE),
        ]


def test_what_kills_two_processes_is_refused_and_not_compiled_in_the_server(jobs, tmp_path):
    miss = miss_of("int64")
    with running(tmp_path, works_ahead=False) as own:
        for _ in range(2):
            awaited = interruption_of(own, miss)
            assert interruption_of(own, miss) is awaited
            jobs.next().finish(Unavailable("killed"))
            assert not awaited.ended.result(PATIENCE)
        with pytest.raises(Unavailable, match="could not be compiled"):
            own._handle(miss)
        interruption_of(own, miss)


def test_the_server_compiles_only_what_no_disk_will_take(jobs, tmp_path):
    miss = miss_of("int64")
    with running(tmp_path, works_ahead=False) as own:
        for _ in range(2):
            awaited = interruption_of(own, miss)
            finish(jobs, 1)
            assert awaited.ended.result(PATIENCE)
        assert own._handle(miss) == "compiled here"


def test_requests_that_wait_in_a_transaction_or_a_lane_hold_up_no_other_game(client, monkeypatch):
    slow, quick = Table(client, "hex:size=4"), Table(client, "hex:size=5")
    awaited = Compile(job=print, words="the rules")
    replay = table.replay

    def replay_after_compile(spec, *rest):
        if "size=4" in spec and not awaited.ended.done():
            wait_or_raise(awaited)
        return replay(spec, *rest)

    def draw(number):
        return client.get(f"/api/app/games/{slow.id}", headers=visitor(f"guest{number}"))

    monkeypatch.setattr(table, "replay", replay_after_compile)
    monkeypatch.setattr("linkboard.server.routes.live.replay", replay_after_compile)
    with ThreadPoolExecutor(7) as threads:
        try:
            step = threads.submit(slow.step, 0, 0, "a1")
            pages = [threads.submit(draw, number) for number in range(6)]
            until(lambda: len(awaited.visitors) == 7)
            assert quick.play("a1 b2").seating()["mover"] == 0
        finally:
            awaited.ended.set_result(True)
        assert step.result() == 200
        assert {page.result().status_code for page in pages} == {200}
    assert slow.read()["steps"] == ["a1"]


def test_work_that_cannot_be_repeated_waits_in_its_own_thread():
    awaited = Compile(job=print, words="the coach")
    threading.Timer(0.05, awaited.ended.set_result, [True]).start()
    with repeatable() as attempt:
        attempt.is_repeatable = False
        wait_or_raise(awaited)
    assert awaited.ended.done()


def http(url):
    return httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False)


def forbidding_compiles(folder):
    """An environment in which a compile in the server's own process is an error."""
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(
        "import sys\n"
        "if 'serve' in sys.orig_argv:\n"
        "    from numba.core import dispatcher\n"
        "    dispatcher._FunctionCompiler.compile = None\n"
    )
    return {"PYTHONPATH": os.pathsep.join([str(folder), *filter(None, [os.getenv("PYTHONPATH")])])}


def cache_without(folder, pattern):
    """A copy of the tests' cache, with Hex's rules in it, less some files."""
    precompile.compile_stage("hex", Stage.RULES)
    copy = shutil.copytree(cache.cache_folder(), folder / cache.cache_folder().name)
    for file in copy.glob(pattern):
        file.unlink()
    return copy


@pytest.mark.slow
def test_a_page_and_its_socket_wait_for_code_that_another_process_compiles(tmp_path):
    copy = cache_without(tmp_path / "cache", "list_held-*")
    environment = forbidding_compiles(tmp_path / "site") | {"LINKBOARD_CACHE": str(copy.parent)}
    with server_process(tmp_path, **environment) as (_, url), http(url) as client:
        made = Table(client, "hex:size=5")
        address = f"ws{url.removeprefix('http')}api/app/games/{made.id}/live"
        with open_socket(address, proxy=None) as socket:
            socket.send(made.tokens[0])
            assert made.seating()["mover"] == 0
            assert "position" in json.loads(socket.recv(PATIENCE))
            until(lambda: json.loads(socket.recv(PATIENCE)).get("present") == [True, False])
    assert list(copy.glob("list_held-*"))


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.slow
@posix_only
def test_a_server_answers_at_once_on_an_empty_cache_and_its_compiles_end_with_it(tmp_path):
    empty = tmp_path / "cache"
    with (
        server_process(tmp_path, compiles_ahead=True, LINKBOARD_CACHE=str(empty)) as (process, url),
        http(url) as client,
    ):
        assert client.get("/api/app/about").is_success
        server = psutil.Process(process.pid)
        until(lambda: any(child.nice() >= warmup._NICENESS for child in server.children()))
        assert not list(empty.rglob("*-engine-*.done"))
        children = server.children()
    until(lambda: all(map(has_ended, children)))


@pytest.mark.slow
def test_a_server_whose_cache_cannot_be_written_compiles_into_its_data_folder(tmp_path):
    copy = cache_without(tmp_path / "data", "list_held-*")
    spare = copy.parent.rename(tmp_path / spare_cache.FOLDER_NAME) / copy.name
    (tmp_path / "file").touch()
    environment = forbidding_compiles(tmp_path / "site")
    environment["LINKBOARD_CACHE"] = str(tmp_path / "file" / "cache")
    with server_process(tmp_path, **environment) as (_, url), http(url) as client:
        assert Table(client, "hex:size=5").play("a1").seating()["mover"] == 1
    assert list(spare.glob("list_held-*"))


@pytest.mark.slow
def test_no_clock_pays_for_the_compile_after_an_upgrade(client, tmp_path):
    timed = Table(client, "hex:size=5", opponent="friend", clock={"initial": 600, "increment": 0})
    timed.play("a1 b1")
    copy = cache_without(tmp_path / "cache", "*.done")
    with (
        server_process(tmp_path, LINKBOARD_CACHE=str(copy.parent)) as (_, url),
        http(url) as restarted,
    ):
        assert restarted.get("/api/app/about").is_success
        assert list(copy.glob("hex-rules-*.done"))
