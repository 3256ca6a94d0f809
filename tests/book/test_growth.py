"""`linkboard book`: growing a book, going on with it, and reading its file."""

import json
import lzma
import shutil
import time

import pytest

import linkboard as lb
from linkboard.book.file import FILE_NAME, read_book
from tests.book.support import told, values_in
from tests.engine.brute_force import minimax
from tests.support import ROOT, here, played, posix_only, start

FROZEN = ROOT / "tests/frozen/book-1"
HEX = "hex:size=7"
QUICKLY = ("--nodes", 20, "--workers", 1)


def test_a_small_game_is_solved_and_the_run_ends_early(tmp_path):
    spec = "hex:size=3,swap=off"
    page = told(spec, "--minutes", 60, "--nodes", 2000, "--workers", 1, "--out", tmp_path)
    assert values_in(page) == {
        step: minimax(played(spec, step)) for step in lb.Game(spec).legal_moves()
    }
    assert all(move["proven"] and move["low"] == move["high"] for move in page["moves"])
    # The start, and one first step from each pair of mirror images.
    assert page["positions"] == 6


def test_the_frozen_book_reads_as_it_did_and_grows_on(tmp_path):
    expected = json.loads((FROZEN / "expected.json").read_text())
    assert values_in(told(HEX, "--moves", "d2", "--out", FROZEN)) == pytest.approx(expected)
    shutil.copytree(FROZEN, tmp_path, dirs_exist_ok=True)
    before = read_book(FROZEN, lb.Game(HEX))
    told(HEX, "--minutes", (before.seconds + 0.3) / 60, *QUICKLY, "--out", tmp_path)
    after = read_book(tmp_path, lb.Game(HEX))
    assert len(after.entries) > len(before.entries)
    for old, new in zip(before.entries, after.entries, strict=False):
        assert (old.steps, old.score) == (new.steps, new.score)


def test_a_book_grows_only_beyond_the_moves_that_are_given(tmp_path):
    page = told(HEX, "--moves", "a1 swap g7", "--minutes", 0.02, *QUICKLY, "--out", tmp_path)
    assert page["moves"][0]["positions"] > 0
    entries = read_book(tmp_path, lb.Game(HEX)).entries
    assert {entry.steps[:2] for entry in entries} == {(), ("a1",), ("a1", "g7")}


@pytest.mark.slow
@pytest.mark.parametrize(
    "spec", ["mirador:size=12", "strands:size=4", "tangle:seed=1", "torus:size=3,rules=chicken"]
)
def test_every_line_of_a_grown_book_can_be_played(spec, tmp_path):
    page = told(spec, "--minutes", 0.03, *QUICKLY, "--out", tmp_path)
    book = read_book(tmp_path, lb.Game(spec))
    for move in page["moves"]:
        assert 0 <= move["low"] <= move["value"] <= move["high"] <= 1
        played(book.start.spec, move["line"])
    assert any(len(move["line"]) > 1 for move in page["moves"])
    game = lb.Game(spec)
    player = lb.bot(f"nodes=5,book={tmp_path}", seed=0)
    for _ in range(6):
        game.play(player.choose(game))


@pytest.mark.slow
@posix_only
def test_a_designer_s_book_grows_on_two_workers_and_outlasts_a_kill(tmp_path):
    game = f"{ROOT / 'examples/games/y.py'}:size=7"
    options = ("--nodes", 300, "--workers", 2, "--out", tmp_path)
    with start("linkboard", "book", game, "--minutes", 60, *options) as run:
        while not (tmp_path / FILE_NAME).exists():
            assert run.poll() is None
            time.sleep(0.01)
        run.kill()
    kept = told(game, "--out", tmp_path)["positions"]
    page = told(game, "--minutes", 0.1, *options)
    assert page["positions"] > kept > 0
    assert page["moves"]


def _rewritten(folder, change):
    fields = json.loads(lzma.decompress((FROZEN / FILE_NAME).read_bytes()))
    change(fields)
    (folder / FILE_NAME).write_bytes(lzma.compress(json.dumps(fields).encode()))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda book: book.update(format=2), "format 2: upgrade"),
        (lambda book: book.update(game="torus"), "is a book of 'torus'"),
        (lambda book: book.pop("positions"), "damaged"),
        (lambda book: book["positions"].pop(), "damaged"),
        (lambda book: book["positions"][0].update(score=float("nan")), "damaged"),
        (lambda book: book["positions"][0].update(moves=[]), "damaged"),
        (lambda book: book["positions"][0].update(moves=[["d4", 0.5, 0]]), "damaged"),
        (lambda book: book["positions"][0].update(moves=[["z99", 0.5, None]]), "damaged"),
    ],
)
def test_a_file_that_is_no_such_book_is_refused(tmp_path, change, cause):
    _rewritten(tmp_path, change)
    with pytest.raises(lb.LinkboardError, match=cause):
        read_book(tmp_path, lb.Game(HEX))


def test_a_damaged_book_is_never_written_over(tmp_path):
    shutil.copytree(FROZEN, tmp_path, dirs_exist_ok=True)
    cut = (FROZEN / FILE_NAME).read_bytes()[:-50]
    (tmp_path / FILE_NAME).write_bytes(cut)
    assert "damaged" in here("book", HEX, "--minutes", 1, *QUICKLY, "--out", tmp_path).stderr
    assert (tmp_path / FILE_NAME).read_bytes() == cut


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["torus"], "no book ships"),
        (["hex:size=9"], "no book ships"),
        (["hex", "--nodes", 5], "add --minutes"),
        (["hex", "--minutes", 0], "--minutes"),
        (["hex", "--minutes", 1, "--nodes", 0], "--nodes"),
    ],
)
def test_a_wrong_command_is_refused(arguments, cause):
    result = here("book", *arguments)
    assert result.returncode == 2
    assert cause in result.stderr
