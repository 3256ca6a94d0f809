"""What a designer's file adds for people: marks in the picture, and reasons for a refusal."""

import pytest
from pypdf import PdfReader

import linkboard as lb
from linkboard.core.scene import Box, Label
from linkboard.game.game import scene_of
from linkboard.lab.conformance import LOOKS, check_game
from linkboard.records.scenes import diagram_of
from tests.designing.support import EXAMPLES, write_game
from tests.support import here, played

pytestmark = pytest.mark.slow

MARKS = """
    def marks(self):
        first, second, third = sorted(self.playable)[:3]
        yield rules.Stones(first)
        yield rules.Label(second, "<&")
        yield rules.Line(first, (third, 0.2, 0), color=1, dashed=True)
        for color in (0, 1):
            yield rules.Stones(self.stones(color), color, size=2, shape="square")
"""
BOARDS = [
    "rules.rhombus(3)",
    "rules.grid(3, margin=1)",
    "rules.torus(2)",
    "rules.pyramid(3)",
    "rules.graph({f'p{n}': (n % 3, n // 3 + n / 9) for n in range(6)}, [('p0', 'p1')])",
]


@pytest.mark.parametrize("board", BOARDS)
def test_marks_show_in_pictures_in_print_and_in_text(board, tmp_path):
    path = write_game(tmp_path, MARKS, board)
    game = lb.Game(lb.load_game(path))
    game.play(step := game.legal_moves()[-1])
    first, second, third = game.legal_moves()[:3]
    for scene in (scene_of(game), diagram_of(game)):
        stones = [shape for shape in scene.shapes if shape.style.role == "stone"]
        assert sorted(stone.style.fill for stone in stones if stone.style.opacity == 1) == [
            "black",
            "neutral",
        ]
        assert any(isinstance(stone, Box) and stone.center == scene.spots[step] for stone in stones)
        assert [shape.style.role for shape in scene.shapes].count("line") == 1
        assert any(isinstance(shape, Label) and shape.text == "<&" for shape in scene.shapes)
    assert isinstance(scene_of(game).preview[0], Box)
    assert "&lt;&amp;" in game._repr_svg_()
    text = str(game)
    assert f"White's dashed lines: {first}-{third}\n" in text
    assert f": {first}\n" in text
    assert ("<&" in text.rpartition("\n\n")[0]) != (f"Labels: {second}=<&" in text)
    here("show", path, "--moves", step, "-o", tmp_path / "game.pdf")
    (page, *_) = PdfReader(tmp_path / "game.pdf").pages
    assert "<&" in page.extract_text()


@pytest.mark.parametrize(
    ("mark", "cause"),
    [
        ("'a1'", "line 6: marks yields rules.Stones"),
        ("rules.Stones({99})", "99, which is not a cell"),
        ("rules.Stones(0, 'black')", "colour is 0, 1 or None"),
        ("rules.Stones(0, shape='star')", "round, square, hexagon"),
        ("rules.Stones(0, size=float('nan'))", "size is above 0"),
        ("rules.Line(0, None)", "None, which is not a cell"),
        ("rules.Line(0, (1, 2))", r"\(cell, right, up\)"),
        ("rules.Label(0, 'king')", "at most 3 characters"),
        ("from iter(lambda: rules.Stones(0), 1)", "at most 5,000 marks"),
        ("1 / 0", "line 7: .*zero"),
    ],
)
def test_a_mark_that_cannot_be_drawn_is_named(mark, cause, tmp_path):
    game = lb.Game(lb.load_game(write_game(tmp_path, f"def marks(self):\n    yield {mark}")))
    with pytest.raises(lb.BadRules, match=cause):
        str(game)


def test_a_refusal_is_in_the_games_own_words_where_linkboard_has_none(tmp_path):
    body = """
        def legal(self):
            return self.empty - self.rim
        def why_illegal(self, cell):
            return None if cell in self.corners else f"{cell} is on the\\n\\x1b rim"
    """
    game = played(lb.load_game(write_game(tmp_path, body)), "b2")
    whys = {"b1": r"b1 is on the [^\x1b]* ?rim", "a1": "do not allow a1", "b2": "already Black's"}
    for step, why in whys.items():
        with pytest.raises(lb.IllegalMove, match=why):
            game.play(step)


def version_of(tmp_path, body):
    return lb.Game(lb.load_game(write_game(tmp_path, body))).spec


def test_marks_and_refusals_are_no_part_of_the_version(tmp_path):
    plain = version_of(tmp_path, "swap = True")
    more = f"    swap = True{MARKS}    def why_illegal(self, step):\n        return 'no'"
    assert version_of(tmp_path, more) == plain


def test_a_file_may_use_every_new_name_for_its_own_ends(tmp_path):
    """The version is the one that this file had before the contract had these names."""
    body = """
        limit = 3
        repetition = rules.Switch()
        def targets(self):
            return self.empty
        def marks(self, cell):
            return len(self.group(cell))
        def why_illegal(self, cell):
            return cell in self.corners
        def move(self, cell):
            self.place(cell)
        def legal(self):
            return {cell for cell in self.targets() if not self.why_illegal(cell)}
        def play(self, cell):
            self.move(cell)
        def judge(self, cell):
            if self.marks(cell) == self.limit:
                self.win(self.mover, "length")
    """
    game = played(lb.load_game(write_game(tmp_path, body)), "b1 a2 b2 a3 b3")
    assert game.spec.endswith("version=a8892d2b")
    assert "Black wins by length." in str(game)
    with pytest.raises(lb.IllegalMove, match="the rules do not allow a1 here"):
        lb.Game(game.spec).play("a1")


@pytest.mark.parametrize(
    ("name", "options", "hidden"),
    [("nex", "size=4", "marks"), ("twixt", "size=6", "marks"), ("pente", "size=7", "note")],
)
def test_the_check_fails_an_example_that_hides_what_it_remembers(name, options, hidden, tmp_path):
    text = (EXAMPLES / f"{name}.py").read_text("utf-8")
    path = tmp_path / "hiding.py"
    path.write_text(text.replace(f"def {hidden}(", "def unused("), "utf-8")
    breaches = check_game([f"{lb.load_game(path)}:{options}"])
    assert [check for check, breach in breaches.items() if breach] == [LOOKS]
    assert "with marks(self) or note(self)" in breaches[LOOKS].problem


def test_the_check_lets_off_rules_that_only_know_that_the_game_has_begun(tmp_path):
    body = """
        has_begun = False
        def legal(self):
            return self.empty if self.has_begun else self.empty & self.rim or self.empty
        def play(self, cell):
            self.place(cell)
            self.has_begun = True
    """
    assert not any(check_game([lb.load_game(write_game(tmp_path, body))]).values())


def test_the_check_finds_a_mistake_in_a_refusal(tmp_path):
    body = """
        def legal(self):
            return self.empty - self.corners
        def why_illegal(self, step):
            start, end = step
    """
    breaches = check_game([lb.load_game(write_game(tmp_path, body, "rules.rhombus(3)"))])
    assert "line 9" in breaches["Illegal steps are refused with a reason"].problem
