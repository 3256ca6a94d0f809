"""Positions and games as SVG, PNG and GIF."""

import io
import json
from xml.etree import ElementTree

import pytest
import resvg_py
from PIL import Image

import linkboard as lb
from linkboard.core.scene import Label, Scene, Style
from linkboard.draw import svg
from linkboard.game.game import ruleset_of
from linkboard.lab.statistics import share_of
from linkboard.lab.study import charts
from tests.support import every_game, here, played, random_game


def drawn(game, tmp_path, **options):
    """Every element of the game's SVG picture."""
    lb.write_picture(game, tmp_path / "picture.svg", **options)
    return list(ElementTree.parse(tmp_path / "picture.svg").iter())


def markup_of(game, tmp_path, **options):
    _root, *shapes = drawn(game, tmp_path, **options)
    return [ElementTree.tostring(shape) for shape in shapes]


def with_role(elements, role):
    return [element for element in elements if role in element.get("class", "").split()]


@every_game
def test_every_overlay_draws_and_numbers_follow_the_turns(name, tmp_path):
    games = [
        random_game(name, seed, length)
        for seed, length in ((0, 0), (0, 9), (1, 14), (2, 25), (3, 999))
    ]
    for overlay in ruleset_of(games[0]).picture.overlays:
        assert any(
            markup_of(game, tmp_path, overlays=[overlay]) != markup_of(game, tmp_path)
            for game in games
        )
    game = games[1]
    cell_of = ruleset_of(game).notation.cell_of
    expected = [str(n) for n, turn in enumerate(game.turns, 1) for step in turn if cell_of(step)]
    labels = with_role(drawn(game, tmp_path, numbers=True), "number")
    assert [label.text for label in labels] == expected


@pytest.mark.parametrize("overlays", [[], ["tilt"]])
def test_spans_row_numbers_are_level_with_their_points(overlays, tmp_path):
    elements = drawn(lb.Game("span"), tmp_path, overlays=overlays)
    rows = {float(point.get("cy")) for point in with_role(elements, "fill-hollow")}
    labels = [element for element in elements if element.tag.endswith("text")]
    numbers = {label.text: label for label in labels if float(label.get("x")) < 0}
    for row, middle in zip("7531", sorted(rows), strict=True):
        baseline = float(numbers[row].get("y"))
        height = float(numbers[row].get("font-size"))
        assert baseline - height / 2 < middle < baseline


@every_game
def test_a_picture_marks_no_legal_step(name, tmp_path):
    for length in (0, 1, 2, 9):
        elements = drawn(random_game(name, 0, length), tmp_path)
        faded = [own for own in with_role(elements, "fill-paper") if own.get("opacity")]
        assert with_role(elements, "open") == []
        assert faded == []


def test_a_picture_has_the_whole_of_andantinos_board(tmp_path):
    assert len(with_role(drawn(played("andantino:size=10", "0,0"), tmp_path), "fill-cell")) == 271


def test_a_png_and_a_gif_with_a_frame_for_each_turn(tmp_path):
    game = played("andantino", "0,0 1,0 0,1 1,-1")
    lb.write_picture(game, tmp_path / "last.png", pixels=300)
    lb.write_picture(game, tmp_path / "whole.gif", pixels=200)
    with Image.open(tmp_path / "last.png") as last, Image.open(tmp_path / "whole.gif") as whole:
        assert max(last.size) == 300
        assert max(whole.size) == 200
        assert whole.n_frames == 5
        darkest, _lightest = last.convert("L").getextrema()
        assert darkest < 40


def labelled(text, *, bold=False):
    return svg.render(Scene([Label((0.5, 0.5), text, 0.5, Style("ink"), bold)]), text, 64)


def dark_pixels(picture):
    image = Image.open(io.BytesIO(svg.as_png(picture)))
    return sum(image.convert("L").histogram()[:128])


def test_a_png_has_its_text_on_a_computer_with_no_fonts(monkeypatch):
    draw = resvg_py.svg_to_bytes
    monkeypatch.setattr(
        resvg_py,
        "svg_to_bytes",
        lambda text, **how: draw(text, **how | {"skip_system_fonts": True}),
    )
    assert 100 < dark_pixels(labelled("a1")) < dark_pixels(labelled("a1", bold=True))


def test_no_text_makes_a_malformed_svg():
    text = 'a\0\x07\x1b\x0c\ud800\ufffe\uffff<&"--]]>'
    shown = r'a\u0000\u0007\u001b\u000c\ud800\ufffe\uffff<&"--]]>'
    picture = ElementTree.fromstring(labelled(text))
    assert picture.get("aria-label") == shown
    assert picture[-1].text == shown
    scores = [share_of(40, 100), share_of(60, 100)]
    series = {text: {text: scores[0]}, "Other": {text: scores[1]}}
    for chart in (charts.shares(series, text), charts.course({text: scores, "B": scores}, "Steps")):
        assert ElementTree.fromstring(chart).tag.endswith("svg")


def test_show_checks_converts_and_draws(tmp_path):
    (tmp_path / "list.txt").write_text("a1 swap b2")
    show = ("show", tmp_path / "list.txt", "--game", "hex:size=3")
    summary = json.loads(here(*show, "--json").stdout)
    assert summary["game"] == "hex:size=3,swap=on"
    assert summary["steps"] == ["a1", "swap", "b2"]
    assert summary["winner"] is None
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
