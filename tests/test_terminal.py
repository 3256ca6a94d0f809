"""Keeping a terminal game on disk."""

import shutil
import subprocess

import pytest

import linkboard as lb
from linkboard.cli.saving import Saver
from linkboard.records.files import can_be_rewritten
from linkboard.records.record import record_of
from tests.support import ROOT, command, played, posix_only, start


def kept(tmp_path):
    return [lb.read_record(path).game.steps for path in (tmp_path / "data").glob("*.lbr")]


@pytest.mark.slow
def test_someone_elses_file_is_played_on_in_a_new_one(tmp_path):
    path = tmp_path / "theirs.sgf"
    content = shutil.copy(ROOT / "tests/records/reported/play-overwrites.sgf", path).read_bytes()
    done = command("play", path, "--against", "human", typed="a1\nquit\n")
    assert (path.read_bytes(), kept(tmp_path)) == (content, [["b5", "swap", "c4", "a1"]])
    assert "Left out: the clocks' times." in done.stderr


@pytest.mark.parametrize(
    ("name", "text", "is_plain"),
    [
        ("game.lbr", '[Game "hex"]\r\n[Club "Ours"]\r\n\r\n1. A1', True),
        ("game.json", None, True),
        ("game.sgf", None, True),
        ("game.lbr", '[Game "hex"]\n1. a1 {Precious.}', False),
        ("game.lbr", 'From Ann\n[Game "hex"]\n1. a1', False),
        ("game.lbr", "(;GM[11];B[a1])", False),
        ("game.sgf", '[Game "hex"] 1. a1', False),
        ("game.sgf", '[Game "span"] 1. 1a1', False),
        ("game.json", '{"game": "hex", "steps": ["a1"], "rating": 1650}', False),
        ("game.txt", "Hex\na1", False),
    ],
)
def test_only_a_plain_record_of_ours_is_written_over(name, text, is_plain, tmp_path):
    path = tmp_path / name
    lb.write_record(played("hex", "a1"), path)
    if text:
        path.write_bytes(text.encode())
    assert can_be_rewritten(path, lb.read_record(path)) == is_plain


@pytest.mark.slow
@posix_only
def test_a_game_is_kept_however_its_process_ends(tmp_path):
    with start("linkboard", "play", "hex", "--against", "human", stdin=subprocess.PIPE) as run:
        print("a1", "b2", "hint?", sep="\n", file=run.stdin, flush=True)
        assert any("not a cell" in line for line in run.stdout)
        run.kill()
    assert kept(tmp_path) == [["a1", "b2"]]


@pytest.mark.slow
def test_a_bad_name_loses_nothing_and_a_good_one_moves_the_game(tmp_path):
    names = ["~nobody-at-all/x", "x" * 300, "a\0b", tmp_path, tmp_path / "no/x", tmp_path / "x.sgf"]
    typed = "".join(f"save {name}\n" for name in names)
    done = command("play", "span", "--against", "human", typed=f"1a1\n{typed}1c1\n")
    assert (done.returncode, done.stderr, kept(tmp_path)) == (0, "", [["1a1", "1c1"]])
    command("play", "hex", "--against", "human", typed=f"a1\nsave {tmp_path / 'x.lbr'}\nb2\n")
    assert (lb.read_record(tmp_path / "x.lbr").game.steps, len(kept(tmp_path))) == (["a1", "b2"], 1)


def test_a_file_that_is_changed_during_play_is_left_as_it_is(tmp_path):
    path, saver = tmp_path / "game.lbr", Saver(None)
    saver.save_as(record_of(played("hex", "a1")), str(path))
    path.write_text(notes := path.read_text() + "{Added in an editor.}")
    assert "changed by something else" in saver.save(record_of(played("hex", "a1 b2")))
    assert (path.read_text(), kept(tmp_path)) == (notes, [["a1", "b2"]])


@pytest.mark.slow
def test_a_game_that_can_be_saved_nowhere_is_printed(tmp_path):
    (tmp_path / "data").write_text("A file, where the folder should be.")
    done = command("play", "hex", "--against", "human", typed="a1\nb2\n")
    assert (done.returncode, "1. a1 2. b2" in done.stdout) == (2, True)


@pytest.mark.slow
def test_a_hint_gives_the_idea_and_then_the_move(tmp_path):
    path = tmp_path / "my game.lbr"
    lb.write_record(played("hex:size=3,swap=off", "b1 a1 b2 a2"), path)
    typed = "hint\nhint\nc1\nhint\nquit\n"
    said = command("play", path, "--against", "human", typed=typed).stdout
    assert "You can win at once. Type hint again for the move.\n> Try a3." in said
    assert (said.count("Type hint again"), said.count("Try ")) == (2, 1)
    assert f"To go on: linkboard play '{path}'" in said
