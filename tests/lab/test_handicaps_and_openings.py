"""Matches that keep their seats, or that take their openings from a file."""

import json

import pytest

import linkboard as lb
from linkboard.lab.statistics import wilson
from linkboard.records.openings import read_openings
from tests.support import here, on

SPEC = "hex:size=5,swap=off"


@pytest.mark.slow
def test_kept_seats_measure_a_handicap_with_each_game_as_a_trial(tmp_path):
    start = lb.Game(SPEC, setup={"black": ["c2", "b4"]}, to_move="white")
    lb.write_record(start, tmp_path / "handicap.lbr")
    arguments = ("match", tmp_path / "handicap.lbr", "nodes=20", "nodes=30", "--workers", 1)
    done = here(*arguments, "--keep-seats", "--games", 21, "--out", tmp_path / "out")
    assert "player 1, who starts as Black, in every game" in done.stdout
    records = lb.read_records(tmp_path / "out/games.lbr")
    assert [record.tags["Player1"] for record in records] == ["nodes=20"] * 21
    table = json.loads((tmp_path / "out/summary.json").read_text())
    wins = [record.result.winner for record in records].count("black")
    score = table["players"][0]["score"]
    assert score["sample"] == 21
    assert score["low"] == round(wilson(wins / 21, 21).low, 4)
    assert wins > 15
    assert table["distinct_games"] > 15
    without_the_flag = here(*arguments, "--opening", 0, "--out", tmp_path / "out")
    assert "it began with keep_seats=true" in without_the_flag.stderr


def test_each_opening_of_a_file_is_played_from_both_seats_in_turn(tmp_path):
    book = tmp_path / "book.txt"
    book.write_text("a1 c3\nb2\ne5 d4 a5\n")
    options = {"openings": book, "games": 8, "out": tmp_path / "out"}
    assert lb.match(SPEC, "level=2", "random", **options)["openings"] == 3
    records = lb.read_records(tmp_path / "out/games.lbr")
    expected = [line.split() for line in ("a1 c3", "b2", "e5 d4 a5", "a1 c3") for _ in range(2)]
    assert [r.game.steps[: len(own)] for r, own in zip(records, expected, strict=True)] == expected
    assert [record.tags["Player1"] for record in records] == ["level=2", "random"] * 4
    book.write_text("a2")
    with pytest.raises(lb.LinkboardError, match="it began with openings="):
        lb.match(SPEC, "level=2", "random", **options)


@pytest.mark.parametrize(
    ("spec", "text", "expected"),
    [
        on(SPEC, "\ufeff# Mine\r\n\r\n1. A1 2. c3  # even\r\nb2, c4\r\n", ["a1 c3", "b2 c4"]),
        on(SPEC, f'[Game "{SPEC}"]\n1. a1 2. c3 (2. b2 3. c4) 3. d2', ["a1 c3 d2", "a1 b2 c4"]),
        on(SPEC, f'[Game "{SPEC}"]\n1. a1\n\n[Game "{SPEC}"]\n1. b1', ["a1", "b1"]),
        on(SPEC, '[Game "hex"][Omitted "the clocks\' times"] a1', ["a1"]),
        on(SPEC, "Mine:\n(;GM[11]RE[Void];B[a1]TR[a1]XY[](;W[b1])(;W[c1]))", ["a1 b1", "a1 c1"]),
        on(SPEC, "https://hexworld.org/board/#5,a1b2", ["a1 b2"]),
        on(SPEC, "opening,move\n1,a1\n1,b2\n2,c1", ["a1 b2", "c1"]),
        on(SPEC, "name,opening\nCorner,a1 b2\nEdge,c1 c2", ["a1 b2", "c1 c2"]),
        on(SPEC, "Opening 1: a1 b2\nOpening 2: b c1 w c2", ["a1 b2", "c1 c2"]),
        on("strands:size=4", "d3 a1,a4\nd2 d4", ["d3 a1 a4 end", "d2 d4"]),
        on("andantino", "0,0 1,0 0,1\n0,0 -1,0", ["0,0 1,0 0,1", "0,0 -1,0"]),
    ],
)
def test_a_file_has_an_opening_for_each_line_or_variation(spec, text, expected, tmp_path):
    (tmp_path / "book").write_bytes(text.encode())
    assert list(map(" ".join, read_openings(tmp_path / "book", lb.Game(spec)))) == expected


@pytest.mark.parametrize(
    ("text", "more", "cause"),
    [
        ("a1\n\nb2 b2", [], "line 3: move 2, 'b2'"),
        ("My openings\na1", [], "start it with #"),
        ("# none", [], "no openings"),
        ("a1 b1 a2 b2 a3 b3 a4 b4 a5", [], "line 1 is no opening"),
        ('[Game "hex:size=7"]\n1. a1', [], "game 1 is hex:size=7"),
        (f'[Game "{SPEC}"]\n[Setup "black c3"]\n1. a1', [], "the same setup"),
        ("(;GM[11];B[a1](;W[b1])(;W[a1]))", [], "cannot be read whole: a variation"),
        ("a1", ["--moves", "c3"], "give no others"),
    ],
)
def test_bad_openings_are_refused(text, more, cause, tmp_path):
    (tmp_path / "book").write_text(text)
    done = here("match", SPEC, "random", "random", "--openings", tmp_path / "book", *more)
    assert done.returncode == 2
    assert done.stdout == ""
    assert cause in done.stderr
