"""A mistake gets its own line and what to write instead, and the process goes on."""

import sys
import textwrap

import pytest

import linkboard as lb
from linkboard.compiler import source
from linkboard.engine.players import bot_for
from linkboard.lab.conformance import CHECKS, USED
from tests.designing.support import write_game

# In `judge`, whose body starts on line 7: the code, the line at fault and part of the message.
WHEN_RUN = [
    ("while True:\n    pass", 7, "Is one of them endless?"),
    ("for n in range(1000000000):\n    self.groups(self.empty)", 8, "endless"),
    ("[1, 2][cell + 5]", 7, "is out of range"),
    ("items = [1]\nitems[-cell - 2] = 2", 8, "is out of range"),
    ("(cell, 1)[cell + 2]", 7, "is out of range"),
    ("items = []\nwhile True:\n    items.append(1)", 9, "at most 512 items"),
    ("[].pop()", 7, "the list is empty"),
    ("min(self.empty - self.cells)", 7, "give a default"),
    ("self.owner(cell + 100)", 7, "is not a cell of this board"),
    ("self.owner(self.toward(0, 0))", 7, "None is not a cell"),
    ("self.toward(cell, cell + 6)", 7, "has no direction"),
    ("self.toward(0, 0) + 1", 7, "needs a number, and has None"),
    ("{cell + 100}", 7, "a set holds this board's cells"),
    ("1 // (cell - cell)", 7, "divides by zero"),
    ("n = 2\nwhile n:\n    n *= n", 9, "past 18 digits"),
    ("self.win(cell + 2, 'line')", 7, "a colour is 0 or 1"),
    ("self.remove(cell)", 7, "only begin and play may change the stones"),
    ("if cell > 100:\n    n = 1\nn + 1", 9, "n has no value yet"),
    (
        "def f(k):\n    if k:\n        n = 1\n    n\nfor k in range(2):\n    f(1 - k)",
        10,
        "no value",
    ),
    ("max([cell], key=lambda at: 1 // (at - at))", 7, "divides by zero"),
    ("sorted([cell], key=lambda at: 1 // (at - at))", 7, "divides by zero"),
    ("raise ValueError('my own words')", 7, "my own words"),
    ("return True", 6, "call self.win or self.draw"),
]
WHEN_COMPILED = [
    ("a = set()\nb = a\nb.add(cell)\nlen(a)", 8, "two names cannot share a set"),
    ("a = {cell}\nb = a\nif cell > 1:\n    a |= {0}\nlen(b)", 8, "two names cannot share a set"),
    ("a = set()\nsets = []\nsets.append(a)\na.add(cell)", 9, "two names cannot share a set"),
    ("def grow(cells):\n    cells |= {cell}\ngrow(set())", 8, "return the new one"),
    ("print(cell)", 7, "linkboard --uncompiled"),
    ("self.judge(cell)", 7, "cannot call itself. Write a loop"),
    ("self.gruop(cell)", 7, "Did you mean group?"),
    ("group(cell)", 7, "Did you mean self.group?"),
    ("cell.neighbors", 7, "The helpers belong to self"),
    ("sizes = {}", 7, "Use a list by cell, or a set"),
    ("cell / 2", 7, "write // for /"),
    ("f'{cell}'", 7, "write each one out whole"),
    ("try:\n    pass\nexcept KeyError:\n    pass", 7, "test first, with if"),
    ("random.random()", 7, "rules have no chance in them"),
    ("self.count = 1", 7, "count = 0"),
    ("self.mover = 1", 7, "call self.keep_turn()"),
    ("self.group(cell) > 3", 7, "write len(cells)"),
    ("if self.group:\n    pass", 7, "is its call missing?"),
    ("self.empty()", 7, "leave out the brackets"),
    ("self.side('north')", 7, "no side called 'north'"),
    ("self.win(self.mover)", 7, "win takes color, reason, cells"),
    ("self.win('black', 'line')", 7, "a colour is 0 or 1"),
    ("self.joins_sides(self.empty, 0)", 7, "owned=True"),
    ("n = 0\nif cell:\n    n = self.empty", 9, "n is a single value in one place, and a set here"),
    ("if cell == 'a1':\n    pass", 7, 'self.cell("a1")'),
    ("if self.owner(cell) in ('white', None):\n    pass", 7, "A colour is 0"),
    ("[a + b + c + d + e for a in T for b in T for c in T for d in T for e in T]", 7, "too long"),
]
IN_THE_CLASS = [
    ("def judge(self, cell)\n    pass", 6, "SyntaxError"),
    ("def judge(self):\n    pass", 6, "def judge(self, cell):"),
    ("def juge(self, cell):\n    pass", 6, "Did you mean judge?"),
    ("def legal_moves(self):\n    pass", 6, "Did you mean legal?"),
    ("def legal(self):\n    self.empty", 6, "Is a return missing?"),
    ("def legal(self):\n    return ['a1']", 6, 'self.cell("a1")'),
    ("def legal(self):\n    return set()", 6, "Does legal offer anything?"),
    ("def stuck(self):\n    pass", 6, "stuck must end the game"),
    ("words = 'pass'", 6, '("pass",)'),
    ("words = ('resign',)", 6, "already has a meaning"),
    ("size = rules.Number(30, 2, 9)", 6, "the default between the other two"),
    ("colors = ('red', 'blue')", 6, "('black', 'white')"),
    ("seen = []\ndef play(self, cell):\n    self.seen.append(cell)", 8, "cannot grow"),
    ("n = [0]\ndef play(self, cell):\n    self.n[0] = 1\n    self.n.pop()", 9, "keeps its length"),
    ("n = [0]\ndef play(self, cell):\n    self.n[cell + 1] = 1", 8, "is out of range"),
    ("n = {0: 0}\ndef play(self, cell):\n    self.n[0] = 1", 6, "such as [0, 0]"),
    ("colours = ('white', 'black')", 6, "Did you mean colors?"),
    ("on = rules.Choice('no', 'yes')\ndef stuck(self):\n    not self.on", 8, "rules.Switch"),
    ("on = rules.Choice('no', 'yes')\ndef stuck(self):\n    self.on == 'ye'", 8, "'no', 'yes'"),
    ("words = ('pass',)\ndef play(self, step):\n    step == 'pas'", 8, "Did you mean 'pass'?"),
    ("def board(self):\n    self.cell('a1')", 7, "board cannot use the helpers"),
    ("def board(self):\n    return rules.hexagon(40)", 7, "from 2 to 13"),
    ("def board(self):\n    return 4", 4, "board must return a board"),
]


def judging(body):
    return "def judge(self, cell):\n" + textwrap.indent(body, "    ")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [*((judging(body), *rest) for body, *rest in WHEN_RUN + WHEN_COMPILED), *IN_THE_CLASS],
)
def test_the_message_has_the_line_and_the_advice(text, line, advice, tmp_path):
    path = write_game(tmp_path, text, top="import random; T = tuple(range(8))")
    with pytest.raises(lb.BadRules) as mistake:
        lb.playouts(lb.Game(lb.load_game(path)), 1)
    message, shown = str(mistake.value).split("\n")
    assert message.startswith(f"trial.py, line {line}: ")
    assert advice in message
    assert shown.strip() == path.read_text().splitlines()[line - 1].strip()


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        (
            "row = rules.Choice('4', '5')\ndef stuck(self):\n    self.row == 4",
            8,
            "choices: '4', '5'",
        ),
        ("ko = rules.Switch(True)\ndef stuck(self):\n    self.ko == 'on'", 8, "as True or False"),
        ("row = rules.Number(4, 3, 5)\ndef stuck(self):\n    '4' != self.row", 8, "never as '4'"),
        ("def targets(self, cell):\n    return self.empty", 6, "extend rules.MovingRules"),
    ],
)
def test_a_mistake_that_stored_games_may_have_loads_but_fails_the_check(
    text, line, advice, tmp_path
):
    game = lb.Game(lb.load_game(write_game(tmp_path, text), compiled=False))
    with pytest.raises(lb.BadRules, match=f"line {line}: .*{advice}"):
        CHECKS[USED]([game])


def test_options_that_are_compared_as_a_tuple_are_no_mistake(tmp_path):
    options = "row = rules.Number(4, 3, 5)\nko = rules.Choice('no', 'yes')\n"
    path = write_game(tmp_path, options + judging("(self.row, self.ko) == (4, 'no')"))
    assert CHECKS[USED]([lb.Game(lb.load_game(path, compiled=False))]) is None


LATE = judging("if len(self.empty) < 14:\n    [0][cell + 1]")


@pytest.mark.slow
@pytest.mark.parametrize("compiled", [True, False])
def test_a_step_that_fails_changes_nothing(compiled, tmp_path):
    game = lb.Game(lb.load_game(write_game(tmp_path, LATE), compiled=compiled))
    game.play("a1")
    game.play("b1")
    before = game.key, game.stones, game.legal_moves()
    with pytest.raises(lb.BadRules, match="line 8"):
        game.play("c1")
    assert (game.key, game.stones, game.legal_moves()) == before
    game.undo()
    assert game.steps == ["a1"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "work",
    [
        lambda game: lb.analyze(game, nodes=1000, threads=2),
        lambda game: lb.solve(game, 5),
        lambda game: bot_for("level=5", 0).choose(game),
    ],
    ids=["analyze", "solve", "bot"],
)
def test_a_mistake_comes_out_of_a_search(work, tmp_path):
    game = lb.Game(lb.load_game(write_game(tmp_path, LATE)))
    with pytest.raises(lb.BadRules, match="line 8: the index"):
        work(game)


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    ["while True: pass", *(f"def {n}(self):\n    while True: pass" for n in ("board", "note"))],
)
def test_plain_python_that_does_not_end_is_stopped(text, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MOST_SECONDS", 0.05)
    with pytest.raises(lb.BadRules, match=r"line [67]: .* Is a loop endless"):
        str(lb.Game(lb.load_game(write_game(tmp_path, text))))
    assert sys.gettrace() is None


def test_uncompiled_rules_can_print_and_keep_their_traceback(tmp_path, capsys):
    text = judging("print(cell, self.group(cell))\nself.empty.add(cell)")
    game = lb.Game(lb.load_game(write_game(tmp_path, text), compiled=False))
    with pytest.raises(lb.BadRules, match=r"line 8: .* Write cells \|= \{cell\}") as mistake:
        game.play("b2")
    assert capsys.readouterr().out == "b2 frozenset({b2})\n"
    assert isinstance(mistake.value.__cause__, AttributeError)


def test_ctrl_c_passes_through_uncompiled_rules(tmp_path):
    name = lb.load_game(write_game(tmp_path, judging("raise KeyboardInterrupt")), compiled=False)
    with pytest.raises(KeyboardInterrupt):
        lb.playouts(lb.Game(name), 5)


def test_a_game_that_goes_on_for_ever_is_cut_short_and_is_no_draw(tmp_path):
    game = lb.Game(lb.load_game(write_game(tmp_path, "def play(self, cell):\n    pass")))
    assert lb.playouts(game, 3) == {"black": 0, "white": 0, None: 0, "limit": 3}
    while game.outcome is None:
        game.play("a1")
    assert (len(game.steps), game.outcome.reason) == (200, "limit")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "has no game in it"),
        (b"import sys\nsys.exit(1)", "line 2: SystemExit"),
        (b"import no_such_module", "line 1: ModuleNotFoundError"),
        ("# é".encode("latin-1"), "UTF-8"),
        ("pass".encode("utf-16"), "UTF-8"),
        (b"#" * 2_000_000, "at most 1 MB"),
        (
            b"from linkboard import rules\nclass Hex(rules.Rules):\n board = lambda self: 1",
            "already",
        ),
    ],
    ids=range(7),
)
def test_a_file_with_no_usable_game_is_refused(content, cause, tmp_path):
    (path := tmp_path / "game.py").write_bytes(content)
    with pytest.raises(lb.BadRules, match=cause):
        lb.load_game(path)


@pytest.mark.slow
def test_the_version_follows_the_rules_and_not_their_wording(tmp_path):
    def spec(text):
        return lb.Game(lb.load_game(write_game(tmp_path, text))).spec

    first = spec("designer = 'A'\n" + judging("self.draw()"))
    assert spec("designer = 'B'  # new\n\n" + judging("'Why.'\nself.draw( )")) == first
    assert spec("designer = 'A'\n" + judging("self.win(0, 'luck')")) != first
    earlier = lb.Game(first)
    earlier.play("a1")
    assert earlier.outcome.reason == "draw"
