"""Lists, tables and diagrams as people type them are read rightly, or else refused."""

import collections
import contextlib
import itertools
import random
from unittest import mock

import pytest

import linkboard as lb
from linkboard.game.game import turn_is_open
from linkboard.records.files import decode, parse_records
from linkboard.records.lbr import turn_text
from linkboard.records.typed.move_lists import Playthrough
from tests.support import ANNOTATED, EFFORT, every_game, random_game, varied_step


def read(text, game=None):
    """The record of a text's one game."""
    (record,) = parse_records(text, game)
    return record


def by_round(turns, between):
    """The turns in numbered pairs, with a line for each pair."""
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
        ("1. a2 2. Swap pieces 3. c1 4. a2", "hex", "a2 swap a3 b1"),
        ("e4 # my usual opening\nt5", "mirador", "e4 t5"),
        ("e4 (my usual opening)\nt5 [so is this one]", "mirador", "e4 t5"),
        ("ｅ４\nt5", "mirador", "e4 t5"),
        ("# The e4 opening\n{not t5,\nof course}\ne4", "mirador", "e4"),
        ("e4 {as in (;B[a1]) or https://hexworld.org/board/#5,a1}", "mirador", "e4"),
        ("End of season, with the swap rule\ne4", "mirador", "e4"),
        ("Game 2, 12 May 2026, 19:30\n23 47", "tangle:seed=1", "23 end 47 end"),
        ("Move;Black;White\n1;23;47\n2;55;", "tangle:seed=1", "23 end 47 end 55 end"),
        ("Turn\tMove\n#DIV/0!\t23\n2\t47\n3\t55", "tangle:seed=1", "23 end 47 end 55 end"),
        ("1. 1 2. 2 3. 3", "tangle:seed=1", "1 end 2 end 3 end"),
        ("Note,Player,Move\ne4 is usual,Ann,e4\n,Ben,t5", "mirador", "e4 t5"),
        ("Green,Blue\ne4 # fine,t5", "mirador", "e4 t5"),
    ],
)
def test_what_people_type(text, game, steps):
    assert read(text, game).game.steps == steps.split()


@pytest.mark.parametrize("text", ["a1 b1 c1", "a1 b1\nc1", "1. a1\n2. b1\n\n3. c1 1-0"])
def test_a_list_is_played_once_however_many_lines_it_has(text):
    with mock.patch.object(
        Playthrough, "__init__", autospec=True, side_effect=Playthrough.__init__
    ) as playthroughs:
        record = read(text, "hex")
    assert record.game.steps == ["a1", "b1", "c1"]
    assert playthroughs.call_count == 1


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1,a1,b1\n2,c1,d1\n4,e1,f1", "line 4: turn 3 is missing, since 'Move' goes from 2 to 4"),
        ("1,a1,b1\n\n3,c1,d1\n4,e1,", "line 4: turn 2 is missing, since 'Move' goes from 1 to 3"),
        ("g1,a1,b1\nh1,c1,d1", "'Move', 'Black', 'White' all seem to hold moves"),
    ],
)
def test_a_table_that_skips_a_turn_is_told_which(rows, cause):
    with pytest.raises(lb.BadRecord, match=cause):
        read(f"Move,Black,White\n{rows}", "hex")


def test_titles_marks_comments_and_results_are_kept():
    record = read(
        "# Final\n1. e4! {Solid.} 2. t5?? (too low) 3. v22 # again\n4. resigns", "mirador"
    )
    notes = [(turn.mark, turn.comment) for turn in record.main_line()]
    assert notes == [("!", "Solid."), ("??", "too low"), ("", "again")]
    assert record.tags == {"Title": "Final"}
    assert record.result == lb.Outcome("green", 0, "resignation")
    assert read("e4 swap 0-1", "mirador").result == lb.Outcome("green", 1, "resignation")


@pytest.mark.parametrize("form", ["ｅ４ {{{}}}", "e4 # {}", "Move;Note\n“e4”;{}"])
def test_a_comment_keeps_the_signs_that_were_typed(form):
    comment = "“Ｂｉｇ” – worth ½, or 2² …"
    assert read(form.format(comment), "mirador").root.children[0].comment == comment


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
        ("Green opened with e4\nt5", "mirador", "line 1: .* If this line is a title, start it"),
        ("Mirador, move #1: e4\nt5", None, "line 1"),
        ("e4,a quiet start in the corner\nt5,", "mirador", "line 1: move 2, 'a'"),
        ("e 4\nt5", "mirador", "line 1"),
        ("a1b2c3\nd4", "hex", "line 1"),
        ("swap\nt5", "mirador", "line 1"),
        ('1. a1\n[Game "hex"]\nb2', None, "line 1: there seems to be a move above the tags"),
        ("e4 swap-pieces t5", "mirador", "only Hex swaps pieces"),
        ("a2 swap-pieces b1", "hex", "mirrored after swap-pieces"),
        ("1\t23\n2\t47\n3\t55", "tangle:seed=1", "ambiguous"),
        ("1 23 47 2 55", "tangle:seed=1", "ambiguous"),
        ("23,1\n47,2", "tangle:seed=1", "ambiguous"),
        ("1. 23\n2 47", "tangle:seed=1", "line 2: it is ambiguous"),
        ("1. 23 2. 47 3.", "tangle:seed=1", "ambiguous"),
        ("Tangle\n23 47", None, "does not say which board"),
        ('[Game "tangle"] 1. 23', None, "does not say which board"),
        ("Move,Better\ne4,e5\nt5,", "mirador", "'Move', 'Better' all seem to hold moves"),
        ("Move,Note\nf5,\na1,a6,strong", "strands", "line 3: 'a6,strong' under 'Note'"),
        ("No,Blue,Green\n1,t5,e4", "mirador", "Green moves first"),
        ("Hex 13\na1", None, "hex:size=13"),
        ("Hex 13x13\na1", "hex:size=9", "size as 13, which contradicts 9"),
        ("Hex 9x13\na1", None, "only square"),
        ("Hex 25x25\na1", None, "from 2 to 19"),
        ("Hex or Mirador\na1", None, "which game"),
        ("a1 " * 100_001, "hex", "at most 100,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_nothing_is_dropped_or_guessed(text, game, cause):
    with pytest.raises(lb.BadRecord, match=cause):
        read(text, game)


@pytest.mark.parametrize(
    ("title", "given", "spec"),
    [
        ("Hex 13 × 13, round 2", None, "hex:size=13"),
        ("Hex\nBoard size: 9", None, "hex:size=9"),
        ("Final (9x9)", "hex:swap=off", "hex:size=9,swap=off"),
        ("Hex 13", "hex:size=9", "hex:size=9"),
        ("Hex, 13 May", None, "hex"),
        ("torus:size=3, rules=chicken", "torus", "torus:size=3,rules=chicken"),
        ("Strands, side 5, opening=free.", None, "strands:size=5,opening=free"),
    ],
)
def test_a_title_gives_the_size_and_options(title, given, spec):
    assert read(f"{title}\na1", given).game.spec == lb.Game(spec).spec


NOTES = ["", "", "my usual opening", "see e4, a1 or 23", "3 to go"]
# Forms of a line that must usually be read. Those in DOUBTFUL_LINES may always be refused.
LINES = [
    "{turn}",
    "{turn} {{{note}}}",
    "{turn}!? ({note})",
    "{turn} [{note}]",
    "{turn} # {note}",
    "{n}. {turn} {{{note}}}",
    "{n}) {turn}",
    "- {turn}",
]
TABLES = {
    "No,Move,Note": '{n},"{turn}","{note}"',
    "Comment;Turn;Move": "{note};{n};{turn}",
    "Move\tPlayer\tNotes": "{turn}\tAnn\t{note}",
    "| # | Move | Note |\n|---|---|---|": "| {n} | {turn} | {note} |",
}
DOUBTFUL_LINES = [
    "{n} {turn}",
    "{n}\t{turn}",
    "{n},{turn}",
    "{turn}\t{n}",
    "{n} - {turn}",
    "{turn},{note}",
    "{turn} {note}",
    "Ann: {turn}",
    "Move {n}: {turn}",
    "({turn})",
]
TITLES = ["", "Club night\n\n", "# After e4 and 23\n", "Game 2, 2026-05-03\n"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def typed(game, line, rng):
    """The game with a line for each turn. Notes name moves only if the form sets notes apart."""
    notes = NOTES[:3] if line in DOUBTFUL_LINES else NOTES
    turns = enumerate((turn_text(turn, is_open=False) for turn in game.turns), 1)
    lines = (line.format(n=n, turn=turn, note=rng.choice(notes)) for n, turn in turns)
    return rng.choice(["\n", "\r\n", "\n\n"]).join(lines)


@every_game
def test_a_game_in_any_form_gives_its_steps_or_is_refused(name):
    rng = random.Random(name)
    accepted = collections.Counter()
    forms = [("", line) for line in LINES + DOUBTFUL_LINES]
    forms += [(f"{header}\n", line) for header, line in TABLES.items()]
    for seed in range(8 * EFFORT):
        game = random_game(name, seed, rng.choice([1, 2, 3, 8, 20, 40]))
        while turn_is_open(game):
            game.play(varied_step(game, rng))
        for header, line in forms:
            text = rng.choice(TITLES) + header + typed(game, line, rng)
            text = rng.choice([str, str.upper])(text)
            with contextlib.suppress(lb.BadRecord):
                record = read(decode(text.encode(rng.choice(ENCODINGS))), game.spec)
                assert record.game.steps == game.steps, text
                accepted[line] += 1
    assert min(accepted[line] for line in [*LINES, *TABLES.values()]) >= 4 * EFFORT, accepted


DIAGRAM = """\
White to move.
|     o x
|    . o .      a note beside it
|   . . x .
|    x . o
"""


def test_a_diagram_gives_a_setup():
    game = read(DIAGRAM).game
    white = dict.fromkeys(["d1", "c2", "a3"], "white")
    black = dict.fromkeys(["d2", "b3", "a1"], "black")
    assert game.spec == lb.Game("torus:size=2").spec
    assert game.stones == white | black
    assert read(". X .\n O . .\n  . . X").game.to_move == "white"
    assert read("Black to play\n. X .\n O . .\n  . . X", "hex:size=3").game.to_move == "black"
    with pytest.raises(lb.BadRecord, match="line 4: this row has 4 cells, not 3"):
        read(DIAGRAM.replace(". . x .", ". x ."))
    with pytest.raises(lb.BadRecord, match="line 6: a diagram cannot have moves"):
        read(DIAGRAM + "1. c1 2. c3")


def test_the_widest_gap_ends_a_turn_even_if_the_first_turn_stops_short():
    steps = read("3, swap, 5,6, 63", "tangle:seed=1").game.steps
    assert steps == ["3", "end", "swap", "5", "6", "end", "63"]
