"""What differs in early builds of Python 3.11, and on macOS and Windows, with calls replaced."""

import contextlib
import os
import re
import sys

import pytest

from linkboard.core.files import write_atomically
from linkboard.lab import workers
from linkboard.records.patterns import OR_STOP
from tests.support import ROOT

FULL_FLUSH = 51


@pytest.mark.parametrize(("drive_has_it", "expected"), [(True, [FULL_FLUSH]), (False, ["fsync"])])
def test_macos_flushes_the_drives_own_cache(drive_has_it, expected, tmp_path, monkeypatch):
    fcntl, calls = pytest.importorskip("fcntl"), []

    def control(_file, request):
        if not drive_has_it:
            raise OSError
        calls.append(request)

    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", FULL_FLUSH, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda _file: calls.append("fsync"))
    write_atomically(tmp_path / "game.lbr", b"a1")
    assert (calls, (tmp_path / "game.lbr").read_bytes()) == (expected, b"a1")


@pytest.mark.parametrize(("platform", "size"), [("win32", 61), ("linux", 128)])
def test_windows_gets_no_more_workers_than_it_can_wait_for(platform, size, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(workers, "_processes", contextlib.nullcontext)
    with workers.worker_pool(128) as pool:
        assert (pool.executor, pool.size) == (size, size)


def test_every_possessive_group_gives_back_a_repeat_that_fails():
    assert re.match(rf"(?:ab?c{OR_STOP})*+", "acab")[0] == "ac"
    unguarded = re.compile(r"(?<!\{OR_STOP\})(?<!\\)\)(?:[*+?]|\{[{}0-9,]+\})\+")
    sources = (ROOT / "src").rglob("*.py")
    assert [path.name for path in sources if unguarded.search(path.read_text("utf-8"))] == []
