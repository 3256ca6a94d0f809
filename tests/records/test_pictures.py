import json
from xml.etree import ElementTree

import pytest
from PIL import Image

import linkboard as lb
from linkboard.game.game import ruleset_of
from tests.support import every_game, here, played, random_game


def drawn(game, tmp_path, **options):
    lb.write_picture(game, tmp_path / "picture.svg", **options)
    return list(ElementTree.parse(tmp_path / "picture.svg").iter())


def with_role(elements, role):
    return [element for element in elements if role in element.get("class", "").split()]


@every_game
def test_every_overlay_draws_and_numbers_follow_the_turns(name, tmp_path):
    games = [
        random_game(name, seed, length)
        for seed, length in ((0, 0), (0, 9), (1, 14), (2, 25), (3, 999))
    ]
    for overlay in ruleset_of(games[0]).overlays:
        assert any(
            list(map(ElementTree.tostring, drawn(g, tmp_path, overlays=[overlay])[1:]))
            != list(map(ElementTree.tostring, drawn(g, tmp_path)[1:]))
            for g in games
        )
    turns = enumerate(games[1].turns, 1)
    expected = [str(n) for n, turn in turns for step in turn if ruleset_of(games[1]).cell_of(step)]
    assert [
        label.text for label in with_role(drawn(games[1], tmp_path, numbers=True), "number")
    ] == expected


@pytest.mark.parametrize("overlays", [[], ["tilt"]])
def test_spans_row_numbers_are_level_with_their_points(overlays, tmp_path):
    elements = drawn(lb.Game("span"), tmp_path, overlays=overlays)
    rows = {float(point.get("cy")) for point in with_role(elements, "fill-hollow")}
    labels = [element for element in elements if element.tag.endswith("text")]
    numbers = {label.text: label for label in labels if float(label.get("x")) < 0}
    for row, middle in zip("7531", sorted(rows), strict=True):
        baseline, height = float(numbers[row].get("y")), float(numbers[row].get("font-size"))
        assert baseline - height / 2 < middle < baseline


@every_game
def test_a_picture_marks_no_legal_step(name, tmp_path):
    for length in (0, 1, 2, 9):
        elements = drawn(random_game(name, 0, length), tmp_path)
        faded = [own for own in with_role(elements, "fill-paper") if own.get("opacity")]
        assert (with_role(elements, "open"), faded) == ([], [])


@pytest.mark.xdist_group("andantino")
def test_a_picture_has_the_whole_of_andantinos_board(tmp_path):
    assert len(with_role(drawn(played("andantino:size=10", "0,0"), tmp_path), "fill-cell")) == 271


def test_a_png_and_a_gif_with_a_frame_for_each_turn(tmp_path):
    game = played("andantino", "0,0 1,0 0,1 1,-1")
    lb.write_picture(game, tmp_path / "last.png", pixels=300)
    lb.write_picture(game, tmp_path / "whole.gif", pixels=200)
    with Image.open(tmp_path / "last.png") as last, Image.open(tmp_path / "whole.gif") as whole:
        assert (max(last.size), max(whole.size), whole.n_frames) == (300, 200, 5)
        assert last.convert("L").getextrema()[0] < 40


def test_show_checks_converts_and_draws(tmp_path):
    (tmp_path / "list.txt").write_text("a1 swap b2")
    show = ("show", tmp_path / "list.txt", "--game", "hex:size=3")
    summary = json.loads(here(*show, "--json").stdout)
    assert (summary["game"], summary["steps"], summary["winner"]) == (
        "hex:size=3,swap=on",
        ["a1", "swap", "b2"],
        None,
    )
    assert "1. a1 2. swap 3. b2" in here(*show).stdout
    here(*show, "-o", tmp_path / "out.sgf", "--turn", 2)
    assert lb.read_record(tmp_path / "out.sgf").game.steps == ["a1", "swap"]
    here(*show, "-o", tmp_path / "out.svg", "--numbers")
    assert ">3</text>" in (tmp_path / "out.svg").read_text()


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("x.bmp", {}, "ends in .svg"),
        ("x.png", {"pixels": 10**6}, "pixels is a whole number"),
        ("x.gif", {"pixels": 8000}, "at most"),
        ("x.svg", {"overlays": ["reserve"]}, "Did you mean reserves"),
        ("gone/x.svg", {}, "cannot write"),
    ],
)
def test_a_bad_picture_is_refused(name, options, cause, tmp_path):
    with pytest.raises(lb.LinkboardError, match=cause):
        lb.write_picture(played("mirador", "a1 e1 i1 m1 a9 e9 i9 m9"), tmp_path / name, **options)
