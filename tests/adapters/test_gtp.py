import io
import random
import re
import sys

import pytest

import linkboard as lb
from linkboard.adapters.gtp import Dialect
from linkboard.adapters.gtp.clock import Clock
from linkboard.adapters.gtp.server import Session, serve
from linkboard.engine.players import SearchBot
from tests.support import every_game, played

REQUIRED = """protocol_version name version known_command list_commands quit
boardsize clear_board komi play genmove"""


def talk(text, spec="hex:size=5", player="nodes=3000", dialect="auto"):
    out = io.StringIO()
    serve(Session(spec, player, 0, Dialect(dialect)).commands, io.StringIO(text), out)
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
        ("play b a1\nplay w resign\nfinal_score", "= B+"),
        ("time_settings 5 soon 0", "? syntax error"),
        ("time_left b 0 0\ngenmove b", "= "),
        ("loadsgf no such file.sgf 3", "? cannot load file"),
        ("boardsize 3\nplay b a1\nplay w b2\nlinkboard-solve", "= W+"),
    ],
)
def test_commands(text, last):
    assert talk(text)[-1].startswith(last)


TWOGTP, HEXGUI = "boardsize 5 5\nplay b ", "boardsize 5 5\nclear_board\nplay black "


def shown(white="", black="", to_move="white"):
    game = lb.Game("hex:size=5", setup={"white": white, "black": black}, to_move=to_move)
    return "= \n" + str(game).split("\n\n")[0]


@pytest.mark.parametrize(
    ("dialect", "text", "board"),
    [
        ("auto", TWOGTP + "a2\nplay w swap-pieces\nplay w c1", shown("c1", "a2")),
        ("auto", TWOGTP + "a2\nplay w swap-pieces\nplay b c1", shown("b1", "c1")),
        ("auto", TWOGTP + "b4\ngenmove w\nplay w c1", shown("c1", "b4")),
        ("auto", TWOGTP + "b4\ngenmove w\nundo", shown("", "b4")),
        ("auto", HEXGUI + "c3\ngenmove white\nundo\nplay black a1", shown("", "a1")),
        ("auto", HEXGUI + "c3\ngenmove white\nplay white a1\nundo", shown("", "c3")),
        ("auto", HEXGUI + "c3\nreg_genmove white\nundo", shown()),
        ("auto", "hexgui-analyze_commands\nplay b c3\ngenmove w\nundo", shown()),
        ("auto", "boardsize 5\nplay black c3\ngenmove white\nundo", shown("", "c3")),
        ("standard", HEXGUI + "c3\ngenmove white\nundo", shown("", "c3")),
        ("benzene", "play b a2\nplay w swap-pieces", shown("", "a2")),
        ("pieces", "play b b4\ngenmove w", shown("d2")),
    ],
)
def test_the_board_stays_in_step_with_each_controller(dialect, text, board):
    *answers, found = talk(f"{text}\nshowboard", dialect=dialect)
    assert {answer[0] for answer in answers} == {"="}
    assert unmarked(found).startswith(unmarked(board))


def unmarked(board):
    return re.sub(r"[^\w.]", "", board).lower()


def test_each_controller_hears_its_own_word_for_a_swap():
    assert talk(TWOGTP + "c3\ngenmove w")[-1] == "= swap-pieces"
    assert talk(HEXGUI + "c3\ngenmove white")[-1] == "= swap-sides"


def test_hexgui_is_not_swapped_back_and_may_play_past_the_end():
    answers = talk(
        "genmove black\ngenmove white\nundo\nundo\nundo", "hex:size=2", "random", "hexgui"
    )
    assert ("swap" not in answers[1], answers[-2:]) == (True, ["=", "? cannot undo"])
    text = "play b a1\nplay b a2\nplay w b1\nundo\nfinal_score"
    assert talk(text, "hex:size=2", dialect="hexgui")[-3:] == ["=", "=", "= B+"]


@pytest.mark.parametrize(
    ("commands", "board"),
    [
        ("", shown("b1 d4", "c1")),
        (" 4", shown("b1", "c1")),
        (" 2", shown("", "a2")),
        ("\nundo\nplay w e5", shown("b1 e5", "c1")),
        ("\nclear_board", shown()),
    ],
)
def test_loadsgf_gives_the_files_own_board(commands, board, tmp_path):
    path = tmp_path / "my game.sgf"
    path.write_text("(;GM[11]SZ[5];B[a2];W[swap-pieces];B[c1];W[d4])")
    found = talk(f"loadsgf {path}{commands}\nshowboard", "hex")[-1]
    assert unmarked(found).startswith(unmarked(board))


def test_loadsgf_takes_any_record_of_the_game(tmp_path):
    lb.write_record(played("span", "1a1"), tmp_path / "span.lbr")
    text = f"loadsgf {tmp_path / 'span.lbr'}\nplay w 1a1"
    assert (talk(text, "span"), talk(text)[0]) == (["=", "? illegal move"], "? cannot load file")


@pytest.mark.parametrize("clock", [Clock(60), Clock(5, 0, 3, 1), Clock(10, 5, 10, 5)], ids=str)
def test_a_clock_that_is_used_in_full_never_runs_out(clock):
    spent = []
    for turn in range(180):
        spent.append(clock.allowance(361 - 2 * turn))
        assert spent[-1] <= clock.seconds + (0 if clock.turns else clock.period_seconds)
        clock.charge(spent[-1])
    assert sum(spent) > 50


@pytest.mark.parametrize(
    ("player", "text", "low", "high"),
    [
        (None, "time_settings 0 8 1", 3, 4),
        (None, "time_settings 0 8 1\ntime_left b 2 1", 0.5, 1),
        (None, "time_settings 0 1 0", 1, 1),
        ("seconds=2", "time_settings 9000 0 0", 2, 2),
        ("level=6", "time_settings 0 1 1", 0.1, 0.5),
    ],
)
def test_the_clock_sets_or_caps_the_search(player, text, low, high, monkeypatch):
    given = []
    monkeypatch.setattr(
        SearchBot, "choose", lambda bot, _: given.append(bot.effort.seconds) or "a1"
    )
    assert talk(f"{text}\ngenmove b", player=player)[-1] == "= a1"
    assert low <= given[0] <= high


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


@pytest.mark.extras
def test_openspiels_client_plays_our_engine():
    import pyspiel
    from open_spiel.python.bots.gtp import GTPBot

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
