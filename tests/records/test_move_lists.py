import itertools

import pytest

import linkboard as lb
from linkboard.records.files import parse_records
from linkboard.records.lbr_writer import turn_text
from tests.support import ANNOTATED, every_game, random_game


def read(text, game=None):
    (record,) = parse_records(text, game)
    return record


def by_round(turns, between):
    pairs = itertools.zip_longest(turns[::2], turns[1::2], fillvalue="")
    return "\n".join(f"{n}.{first}{between}{second}" for n, (first, second) in enumerate(pairs, 1))


STYLES = {
    "by turn": lambda turns: " ".join(f"{n}. {turn}" for n, turn in enumerate(turns, 1)),
    "bracketed numbers": lambda turns: "\n".join(
        f"{n}) {turn}!?" for n, turn in enumerate(turns, 1)
    ),
    "by round": lambda turns: by_round(turns, " "),
    "by round with tabs": lambda turns: by_round(turns, "\t").replace("\n", "\r\n"),
    "spaces": " ".join,
    "commas": ", ".join,
    "semicolons": lambda turns: "; ".join(turns) + ";",
    "lines under a title": lambda turns: "Club night, 3rd of May\n\n" + "\n".join(turns).upper(),
}


@every_game
def test_a_game_reads_in_every_style(name):
    for seed in range(3):
        game = random_game(name, seed)
        turns = [turn_text(turn, is_open=False) for turn in game.turns]
        for style, write in STYLES.items():
            assert read(write(turns), game.spec).game.steps == game.steps, style
        assert read(" ".join(game.steps), game.spec).game.steps == game.steps


@pytest.mark.parametrize(
    ("text", "game", "steps"),
    [
        ("Mirador, club night\ne4 t5", None, "e4 t5"),
        ("No,Green,Blue\n1,e4,t5\n2,v22,", "mirador", "e4 t5 v22"),
        ('1,f5,"a1,a6"\n2,"e6,g6",f6', "strands", "f5 a1 a6 end e6 g6 f6"),
        ("1. f5 2. a1, a6 3. e6 4. g6", "strands", "f5 a1 a6 end e6 end g6 end"),
        ("1. f5 2. a1 a6 3. e6 g6", "strands", "f5 a1 a6 end e6 g6"),
        ("e4 t5 N18 + declare a1-d9", "mirador", "e4 t5 n18+declare a1 d9 end"),
        ("(0,0) (1, 0) 1,−1", "andantino", "0,0 1,0 1,-1"),
        ("1. e4 1... t5 2. v22.", "mirador", "e4 t5 v22"),
        ("```text\r\ne4 t5\r\n```\r\n", "mirador", "e4 t5"),
        ('```json\n{"format": 1, "game": "hex", "steps": ["a1"]}\n```', None, "a1"),
        ("a1 swap-sides b2", "hex", "a1 swap b2"),
    ],
)
def test_what_people_type(text, game, steps):
    assert read(text, game).game.steps == steps.split()


def test_titles_marks_comments_and_results_are_kept():
    record = read(
        "# Final\n1. e4! {Solid.} 2. t5?? (too low) 3. v22 # again\n4. resigns", "mirador"
    )
    notes = [(turn.mark, turn.comment) for turn in record.main_line()]
    assert notes == [("!", "Solid."), ("??", "too low"), ("", "again")]
    assert (record.tags, record.result) == (
        {"Title": "Final"},
        lb.Outcome("green", 0, "resignation"),
    )
    assert read("e4 swap 0-1", "mirador").result == lb.Outcome("green", 1, "resignation")


PRINTED = "\n".join(f"{n}. {step.upper()}" for n, step in enumerate(ANNOTATED, 1)).replace(
    "C16", "O16"
)


@pytest.mark.parametrize(
    ("text", "game", "cause"),
    [
        (PRINTED, "mirador", "line 16: move 16, 'O16': o16 overlaps Blue's p16"),
        ("e44\nt5", "mirador", "line 1: move 1, 'e44'"),
        ("Title\n1. e4\n2. t5\n4. v22", "mirador", "line 4: move 3, 'v22': it is numbered 4"),
        ("1. e4 2. 3. t5", "mirador", "no move after 2"),
        ("e4 t5\nand then v22", "mirador", "line 2: move 3, 'and'"),
        ("e4 resign t5", "mirador", "'resign' is not a place"),
        ("e4 t5", None, "--game"),
        ("Just a title", "hex", "no moves"),
        ("f5\ne6\ng6", "strands", "line 3: 'g6' may start a turn or go on with one"),
        ("f5 a1,e6 g6", "strands", "move 2, 'e6': e6 is numbered 2"),
        ('[Game "hex"] 1. a1', "span", "a game of Hex, not of Span"),
        ("a1 " * 100_001, "hex", "at most 100,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_nothing_is_dropped_or_guessed(text, game, cause):
    with pytest.raises(lb.BadRecord, match=cause):
        read(text, game)


DIAGRAM = """\
White to move.
|     o x
|    . o .      a note beside it
|   . . x .
|    x . o
"""


def test_a_diagram_gives_a_setup():
    game = read(DIAGRAM).game
    white, black = (
        dict.fromkeys(["d1", "c2", "a3"], "white"),
        dict.fromkeys(["d2", "b3", "a1"], "black"),
    )
    assert (game.spec, game.stones) == (lb.Game("torus:size=2").spec, white | black)
    assert read(". X .\n O . .\n  . . X").game.to_move == "white"
    assert read("Black to play\n. X .\n O . .\n  . . X", "hex:size=3").game.to_move == "black"
    with pytest.raises(lb.BadRecord, match="line 4: this row has 4 cells, not 3"):
        read(DIAGRAM.replace(". . x .", ". x ."))
    with pytest.raises(lb.BadRecord, match="line 6: a diagram cannot have moves"):
        read(DIAGRAM + "1. c1 2. c3")


@pytest.mark.xdist_group("strands")
def test_the_widest_gap_ends_a_turn_even_if_the_first_turn_stops_short():
    steps = read("3, swap, 5,6, 63", "tangle:seed=1").game.steps
    assert steps == ["3", "end", "swap", "5", "6", "end", "63"]
