import io
import random
import sys

import pyspiel
import pytest
from open_spiel.python.bots.gtp import GTPBot

from linkboard.adapters.gtp_commands import Session
from linkboard.adapters.gtp_server import serve
from tests.support import every_game

pytestmark = pytest.mark.xdist_group("hex")
REQUIRED = """protocol_version name version known_command list_commands quit
boardsize clear_board komi play genmove"""


def talk(text, spec="hex:size=5", player="nodes=3000"):
    out = io.StringIO()
    serve(Session(spec, player, 0).commands, io.StringIO(text), out)
    assert out.getvalue().endswith("\n\n")
    return [answer.rstrip() for answer in out.getvalue().split("\n\n")[:-1]]


def test_the_required_commands_and_the_line_syntax():
    assert set(talk("list_commands")[0][2:].split("\n")) >= set(REQUIRED.split())
    text = (
        "# note\n\n 7\tprotocol_\x07version # two\r\nknown_command fly\n8 fly\nplay b\nquit\nname\n"
    )
    assert talk(text) == ["=7 2", "= false", "?8 unknown command", "? syntax error", "="]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("boardsize 99", "? unacceptable size"),
        ("boardsize 5 7", "? unacceptable size"),
        ("boardsize five", "? syntax error"),
        ("boardsize 2 2\nall_legal_moves", "= a1 b1 a2 b2"),
        ("komi 6.5", "="),
        ("play Black A1\nplay w a1", "? illegal move"),
        ("play red a1", "? syntax error"),
        ("play b a1\nundo\nundo", "? cannot undo"),
        ("play b a1\nclear_board\nplay b a1", "="),
        ("play b c3\ngenmove w", "= swap-sides"),
        ("play b c3\nreg_genmove w\nplay w swap-sides", "="),
        ("play b a2\nplay w swap-pieces\nplay b b1", "? illegal move"),
        ("play b a2\nplay w swap-pieces\nplay b a2", "="),
        ("play b a2\nplay w swap-pieces\nundo\nplay w a2", "? illegal move"),
        ("boardsize 2\nplay b a2\nplay w swap-pieces\nplay b b2\ngenmove w\nfinal_score", "= W+"),
        ("boardsize 2\nplay b a1\nplay b a2\ngenmove w", "= resign"),
        ("final_score", "? cannot score"),
        ("boardsize 3\nplay b a1\nplay w b2\nlinkboard-solve", "= W+"),
    ],
)
def test_commands(text, last):
    assert talk(text)[-1].startswith(last)


def test_hexgui_can_run_every_command_that_it_is_offered():
    offered = [line.split("/")[2] for line in talk("hexgui-analyze_commands")[0][2:].split("\n")]
    assert [answer[0] for answer in talk("\n".join(offered), "hex:size=3")] == ["="] * 4


@every_game
def test_junk_gets_an_answer_and_never_a_crash(name):
    rng = random.Random(name)
    text = "b w a1 e4 1a1 0,0 63 end swap swap-pieces take declare pass resign 4 -1 , é"
    words = text.split()
    commands = ["play"] * 6 + [
        "genmove",
        "genmove",
        "undo",
        "boardsize",
        "showboard",
        "final_score",
    ]
    lines = [
        " ".join([rng.choice(commands), rng.choice("bw"), *rng.sample(words, rng.randint(0, 2))])
        for _ in range(150)
    ]
    answers = talk("\n".join(lines), name, "random")
    assert (len(answers), {answer[0] for answer in answers}) == (150, {"=", "?"})


def test_openspiels_client_plays_our_engine():
    rules, rng = pyspiel.load_game("hex", {"board_size": 7}), random.Random(0)
    bot = GTPBot(
        rules, [sys.executable, "-m", "linkboard", "gtp", "hex:swap=off", "--player", "level=4"]
    )
    for seat in (0, 1):
        state = rules.new_initial_state()
        bot.restart()
        while not state.is_terminal():
            if state.current_player() == seat:
                action = bot.step(state)
            else:
                action = rng.choice(state.legal_actions())
                bot.inform_action(state, 1 - seat, action)
            state.apply_action(action)
        assert (state.returns()[seat], bot.gtp_cmd("final_score")) == (1, "bw"[seat] + "+")
    bot.close()
