import shlex
import sys
from pathlib import Path

import pytest

import linkboard as lb
from linkboard.adapters.gtp.client import GtpBot
from tests.support import played

PROGRAM = Path(__file__).with_name("hex_program.py")


def program(*words, dialect="auto"):
    return GtpBot(f"dialect={dialect} {shlex.join([sys.executable, *map(str, words)])}", 60)


def finish(game, bot, seat):
    """The program takes its first free cell, so any cell that it has wrong soon clashes."""
    try:
        while game.outcome is None:
            is_its_turn = game.player_to_move == seat
            game.play(bot.choose(game) if is_its_turn else min(game.legal_moves()))
    finally:
        bot.release(healthy=False)
    return game.steps


@pytest.mark.parametrize("meaning", ["benzene", "pieces"])
def test_a_program_swaps_whatever_it_means_by_the_word(meaning):
    steps = finish(played("hex:size=4", "a2"), program(PROGRAM, meaning, "swaps"), 1)
    assert steps[:5] == ["a2", "swap", "a1", "a3", "a4"]


@pytest.mark.parametrize(
    ("meaning", "dialect", "replies"),
    [
        ("benzene", "auto", "a1 a4"),
        ("benzene", "benzene", "a1 a4"),
        ("none", "auto", "a1 a4"),
        ("pieces", "auto", "a1 b1"),
        ("pieces", "pieces", "a1 b1"),
    ],
)
def test_a_program_is_swapped_in_a_way_that_it_knows(meaning, dialect, replies):
    bot = program(PROGRAM, meaning, "swaps", dialect=dialect)
    assert finish(played("hex:size=4", "a2 swap"), bot, 0)[2:5:2] == replies.split()


def test_a_program_that_serves_only_one_game_is_started_again():
    code = "for _ in range(4): input(); print('= a1\\n', flush=True)\ninput()"
    for _ in range(2):
        bot = program("-c", code)
        assert bot.choose(lb.Game("hex")) == "a1"
        bot.release(healthy=True)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("raise SystemExit('no model file')", "its process ended, saying: no model file"),
        ("print('usage: \\x1b[2J')", r"saying: usage: \\u001b"),
        ("while input(): print('? 9 by 9 only\\n', flush=True)", "'boardsize 11': 9 by 9 only"),
    ],
)
def test_a_program_that_cannot_start_is_refused_in_its_own_words(code, words):
    with pytest.raises(lb.LinkboardError, match=f"did not start: .*{words}"):
        program("-c", code).choose(lb.Game("hex"))
