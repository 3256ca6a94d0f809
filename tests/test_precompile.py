"""`linkboard compile`, and what a command shows while it waits for a compile."""

import contextlib
import io
import json
import shutil
from types import SimpleNamespace

import pytest

from linkboard.cli.progress import CompileProgress, progress_bar
from linkboard.native import cache
from linkboard.precompile import Stage, is_noted
from tests.support import ROOT, command, on, python

Y = str(ROOT / "examples/games/y.py")
# Small boards, so that the games are short. The stages are compiled on the usual ones.
BOARDS = [
    on("mirador:size=9"),
    on("torus:size=3"),
    on("span"),
    on("andantino"),
    on("strands:size=4"),
    on("tangle"),
    on("hex:size=4"),
    pytest.param(f"{Y}:size=4", id="y"),
]


@pytest.mark.extras
@pytest.mark.parametrize("game", BOARDS)
def test_the_stages_leave_nothing_to_compile(game, tmp_path):
    done = python("-m", "tests.use_everything", game, tmp_path, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == []


@pytest.mark.slow
def test_a_designers_file_is_compiled_by_its_path_or_as_a_plugin():
    for arguments in ([Y], ["y", "--plugin", Y]):
        done = command("compile", *arguments)
        assert (done.returncode, done.stderr) == (0, "")
        assert done.stdout.startswith("y is ready")
    assert all(is_noted("y", stage) for stage in Stage)


@pytest.mark.slow
def test_compile_does_not_trust_the_notes(tmp_path):
    assert command("compile", "span").returncode == 0
    copy = shutil.copytree(cache.cache_folder(), tmp_path / cache.cache_folder().name)
    for file in copy.glob("key_of-*"):
        file.unlink()
    assert command("compile", "span", LINKBOARD_CACHE=tmp_path).returncode == 0
    assert list(copy.glob("key_of-*"))


@pytest.mark.slow
def test_compile_refuses_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    done = command("compile", "span", LINKBOARD_CACHE=tmp_path / "file" / "cache")
    assert (done.returncode, done.stdout) == (2, "")
    assert "cannot write compiled code" in done.stderr
    assert "LINKBOARD_CACHE" in done.stderr


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_compile_is_shown_at_a_terminal_also_under_another_bar(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    miss = SimpleNamespace(module="linkboard.engine.puct", compile_here=lambda: "code")
    handle = CompileProgress()
    with contextlib.redirect_stderr(Terminal()) as terminal:
        assert handle(miss) == "code"
        with progress_bar("Reviewing", 10):
            handle(miss)
    for words in ("Compiling the engine", "part 1", "part 2", "Reviewing"):
        assert words in terminal.getvalue()


def test_a_bar_leaves_what_is_printed_in_its_pipe(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    with (
        contextlib.redirect_stderr(Terminal()),
        contextlib.redirect_stdout(io.StringIO()) as pipe,
        progress_bar("Training", 10),
    ):
        print("a result")
    assert pipe.getvalue() == "a result\n"
