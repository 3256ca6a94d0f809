"""What differs in early builds of Python 3.11, and on macOS and Windows, with calls replaced."""

import contextlib
import os
import re
import sys
from pathlib import Path

import platformdirs
import pytest
from llvmlite import binding

import linkboard as lb
from linkboard.compiler import machine_code
from linkboard.core.files import cache_root, write_atomically
from linkboard.records.patterns import OR_STOP
from linkboard.runs import workers
from tests.support import ROOT, here

FULL_FLUSH = 51


@pytest.mark.parametrize(("drive_has_it", "expected"), [(True, [FULL_FLUSH]), (False, ["fsync"])])
def test_macos_flushes_the_drives_own_cache(drive_has_it, expected, tmp_path, monkeypatch):
    fcntl = pytest.importorskip("fcntl")
    calls = []

    def control(_file, request):
        if not drive_has_it:
            raise OSError
        calls.append(request)

    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", FULL_FLUSH, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda _file: calls.append("fsync"))
    write_atomically(tmp_path / "game.lbr", b"a1")
    assert calls == expected
    assert (tmp_path / "game.lbr").read_bytes() == b"a1"


@pytest.mark.parametrize(("platform", "size"), [("win32", 61), ("linux", 128)])
def test_windows_gets_no_more_workers_than_it_can_wait_for(platform, size, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(workers, "_processes", contextlib.nullcontext)
    with workers.worker_pool(128) as pool:
        assert (pool.executor, pool.size) == (size, size)


def test_every_possessive_group_gives_back_a_repeat_that_fails():
    assert re.match(rf"(?:ab?c{OR_STOP})*+", "acab")[0] == "ac"
    # Early builds of 3.11 keep what a failed repeat has matched, unless it ends in OR_STOP.
    # This finds the end of a possessive group that does not.
    unguarded = re.compile(r"(?<!\{OR_STOP\})(?<!\\)\)(?:[*+?]|\{[{}0-9,]+\})\+")
    sources = (ROOT / "src").rglob("*.py")
    assert [path.name for path in sources if unguarded.search(path.read_text("utf-8"))] == []


def test_rules_for_windows_on_arm_call_its_stack_probe_directly(monkeypatch):
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    monkeypatch.setattr(binding, "get_process_triple", lambda: "aarch64-pc-windows-msvc")
    monkeypatch.setattr(binding, "get_host_cpu_name", lambda: "generic")
    monkeypatch.setattr(binding, "get_host_cpu_features", binding.FeatureMap)
    machine = machine_code._target_machine()
    with_a_large_frame = """
        declare void @use(ptr)
        define void @run() {
            %words = alloca [9999 x i64]
            call void @use(ptr %words)
            ret void
        }
    """
    assembly = machine.emit_assembly(machine_code._parse(with_a_large_frame, machine))
    assert re.findall(r"(\w+)\t.*__chkstk", assembly) == ["bl"]


def _raise_no_home(_name):
    raise RuntimeError("could not determine the home directory")


@pytest.mark.parametrize("find", [_raise_no_home, lambda name: f"~/.cache/{name}"])
def test_with_no_home_code_is_cached_for_one_run_and_data_needs_a_folder(find, monkeypatch):
    for variable in ("LINKBOARD_DATA", "LINKBOARD_CACHE"):
        monkeypatch.setenv(variable, "")
    monkeypatch.setattr(platformdirs, "user_data_dir", find)
    monkeypatch.setattr(platformdirs, "user_cache_dir", find)
    assert cache_root() == cache_root() == Path(os.environ["LINKBOARD_CACHE"])
    assert list(cache_root().iterdir()) == []
    refused = here("serve", "--no-browser", "--port=0")
    assert refused.stderr == "linkboard: there is no home folder: set LINKBOARD_DATA to a folder\n"
    with pytest.raises(lb.LinkboardError, match="has no weights"):
        lb.bot("nodes=1,weights=~nobody-has-this-name/weights")
