"""Commands, GTP and setups are given junk. Each must answer or refuse, and never crash."""

import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linkboard as lb
from linkboard.adapters.gtp.server import Session, serve
from tests.support import EFFORT, every_game, here, random_game

WORDS = ["", " ", "-1", "0", "1", "3", "1e999", "nan", "9" * 5000, "٣", "²", "é", "\udcff"]
WORDS += ["a1", "a1,", ",", "swap", "end", "{", "hex:", "hex:size=", ":", "level=", "x.py:", "gtp:"]
WORDS += ["uct:", ".", "no/such/file.png", "x" * 300 + ".lbr", "[/red]"]
SMALL = "hex:size=3"
QUICK = ["--workers", "1", "--games", "2"]
COMMANDS = [
    ["analyze", SMALL, "--moves", "a1", "--nodes", "9", "--threads", "1", "--seed", "1"],
    ["solve", SMALL, "--moves", "a1", "--seconds", "1", "--memory", "16", "--game", "hex"],
    ["review", SMALL, "--moves", "a1 b2", "--nodes", "9"],
    ["show", "game.lbr", "-o", "x.png", "--index", "1", "--turn", "1", "--pixels", "64"],
    ["show", "game.lbr", "--game", "hex", "-o", "x.lbr"],
    ["play", SMALL, "--against", "random", "--as", "white", "--save", "new.lbr", "--seed", "1"],
    ["gtp", SMALL, "--player", "random", "--seed", "1"],
    ["match", SMALL, "random", "nodes=2", *QUICK, "--opening", "1", "--sprt", "0,9", "--out", "m"],
    ["show", "game.lbr", "-o", "x.pdf", "--paper", "a4"],
    ["match", SMALL, "random", "random", *QUICK, "--keep-seats", "--openings", "openings.txt"],
    ["labyrinth", "--seed", "1", "-o", "x.svg"],
    ["labyrinth", "--count", "1", "--seed", "1", "--groups", "2"],
]


@pytest.mark.slow
@pytest.mark.parametrize("arguments", COMMANDS, ids=lambda arguments: arguments[0])
def test_each_argument_of_a_command_may_be_junk(arguments, tmp_path, monkeypatch):
    places = [at for at in range(1, len(arguments)) if not arguments[at].startswith("-")]
    spoilt = [[*arguments[:at], word, *arguments[at + 1 :]] for at in places for word in WORDS]
    for number, line in enumerate([arguments, *spoilt]):
        folder = tmp_path / str(number)
        folder.mkdir()
        monkeypatch.chdir(folder)
        lb.write_record(random_game(SMALL, 1), "game.lbr")
        (folder / "openings.txt").write_text("a1")
        done = here(*line)
        allowed = (0,) if line is arguments else (0, 2)
        assert done.returncode in allowed, done
        if done.returncode:
            assert len(done.stderr.splitlines()) <= 2, done


@every_game
def test_gtp_answers_every_junk_command(name):
    game = random_game(name, 1, 0)
    rng = random.Random(name)
    answers = io.StringIO()
    commands = Session(game.spec, "nodes=2", 0).commands
    quick = [command for command in commands if not command.startswith("linkboard-")]
    words = [*WORDS, *["b", "w"] * 15, *rng.choices(game.legal_moves(), k=30)]
    lines = [
        " ".join([rng.choice(quick), *rng.choices(words, k=rng.randrange(3))])
        for _ in range(600 * EFFORT)
    ]
    serve(commands, io.StringIO("\n".join(lines)), answers)
    signs = [answer[0] for answer in answers.getvalue().split("\n\n")[:-1]]
    assert len(signs) == len(lines)
    assert set(signs) == {"=", "?"}


@pytest.mark.slow
@every_game
@settings(max_examples=40 * EFFORT)
@given(data=st.data())
def test_any_setup_is_refused_or_can_be_played_searched_and_drawn(name, data):
    start = random_game(name, data.draw(st.integers(0, 9)), data.draw(st.integers(0, 60)))
    # The setup is a random game's stones in random colours, with up to two cells added or taken.
    cells = st.sampled_from([*start.stones, *start.stones, *start.board.cells[:20], "zz", 7])
    setup = {color: [] for color in start.colors}
    for cell in start.stones.keys() ^ data.draw(st.sets(cells, max_size=2)):
        setup[random.Random(f"{cell}{len(start.steps)}").choice(start.colors)].append(cell)
    try:
        game = lb.Game(start.spec, setup=setup, to_move=data.draw(st.sampled_from(start.colors)))
    except lb.LinkboardError as refusal:
        shown = str(refusal)
    else:
        shown = game._repr_svg_()
        if game.outcome is None:
            assert sum(lb.playouts(game, 3).values()) == 3
            assert lb.solve(game, 0.002).best in [None, *game.legal_moves()]
            game.play(lb.analyze(game, nodes=20).best)
    assert shown.strip().isprintable()
