"""Files of several games, and lists that say whose each move is."""

import json

import pytest

import linkboard as lb
from linkboard.records.files import games_in, parse_records
from linkboard.records.openings import read_openings
from linkboard.records.request import Request
from tests.records.test_foreign import HEX, PIED, SMALL, abstract_play
from tests.records.test_move_lists import read
from tests.support import here

SEVEN = "hex:size=7"
TWO = ["a2 d4 c5", "f3 c3 e5"]


def each_game(text, spec=None):
    """For each game in the text, its steps or its refusal."""
    found = []
    for game in games_in(text, Request(spec)):
        try:
            found.append(" ".join(game().game.steps))
        except lb.BadRecord as refusal:
            found.append(str(refusal))
    return found


@pytest.mark.parametrize(
    "text",
    [
        "Game ID;Ply;Move\nA;1;a2\nA;2;d4\nA;3;c5\nB;1;f3\nB;2;c3\nB;3;e5",
        "move\tgame_no\na2\t7\nd4\t\nc5\t\nf3\t8\nc3\t\ne5\t",
        "Game,Move\nGame 1,a2\nGame 1,d4\nGame 1,c5\nGame 2,f3\nGame 2,c3\nGame 2,e5",
        "match,game,move\n1,1,a2\n1,1,d4\n1,1,c5\n2,1,f3\n2,1,c3\n2,1,e5",
        "Game,Black,White\n1,a2,d4\n1,c5,\n2,f3,c3\n2,e5,",
        "game,player,move\n1,Ann,a2\n1,Ben,d4\n1,Ann,c5\n2,Ben,f3\n2,Ann,c3\n2,Ben,e5",
        "No,Move\n1,a2\n2,d4\n3,c5\n1,f3\n2,c3\n3,e5",
        "No,Move\n#1,a2\n#2,d4\n#3,c5\n#1,f3\n#2,c3\n#3,e5",
        "No,Move\n1),a2\n2),d4\n3),c5\n1),f3\n2),c3\n3),e5",
        "No|Move\n**1**|a2\n**2**|d4\n**3**|c5\n**1**|f3\n**2**|c3\n**3**|e5",
        ",move\n0,a2\n1,d4\n2,c5\n0,f3\n1,c3\n2,e5",
        "step,move\n1,a2\n2,d4\n3,c5\n1,f3\n2,c3\n3,e5",
        "turn_index,move\n0,a2\n1,d4\n2,c5\n0,f3\n1,c3\n2,e5",
        "Move,Note\na2,\nd4,\nc5,\nMove,Note\nf3,\nc3,\ne5,",
        "Turn,Game 1,Game 2\n1,a2,f3\n2,d4,c3\n3,c5,e5",
        "game,moves\n1,a2 d4 c5\n2,f3 c3 e5",
        'id,moves\n1,"a2,d4,c5"\n2,"f3,c3,e5"',
        "Black,White,Moves,Winner\nAnn,Ben,a2 d4 c5,Black\nBen,Ann,f3 c3 e5,White",
        "| No | Moves |\n|---|---|\n| 1 | a2 d4 c5 |\n| 2 | f3 c3 e5 |",
        "id,move\n4,a2\n4,d4\n4,c5\n9,f3\n9,c3\n9,e5",
        "game,ply,move\n0,0,a2\n0,1,d4\n0,2,c5\n1,0,f3\n1,1,c3\n1,2,e5",
        "move1,move2,move3\na2,d4,c5\nf3,c3,e5",
        "Club night\nGame 1\na2 d4 c5\n\nGame 2, Ann v Ben\nf3 c3 e5",
        "Game 1: a2 d4 c5\nGame 2: f3 c3 e5",
        "a2 d4 c5\n# Game 2\nf3 c3 e5",
        "## Game 1\nNo,Move\n1,a2\n2,d4\n3,c5\n## Game 2\nNo,Move\n1,f3\n2,c3\n3,e5",
        "a2 d4 c5\n-----\nf3 c3 e5",
        "a2 d4 c5 1-0\nf3 c3 e5 0-1",
        "a2 d4\nc5 resigns\nf3 c3\ne5",
        "1. a2 d4 2. c5\n1. f3 c3 2. e5",
    ],
)
def test_two_games_are_never_run_together(text):
    assert each_game(text, SEVEN) == TWO


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("a2 d4 c5\nf3 c3 e5", [" ".join(TWO)]),
        ("# Game 1\na2 d4 c5\n\nf3 c3 e5\n---\n1-0", [" ".join(TWO)]),
        ("a2 d4 c5 # Game 2 went otherwise\nf3 c3 e5", [" ".join(TWO)]),
        ("Moves,Note\na2 d4 c5,The opening\nf3 c3 e5,", [" ".join(TWO)]),
        ("Player,Engine\na2,d4\nc5,f3", ["a2 d4 c5 f3"]),
        ("Club night, match\na2,d4,c5", ["a2 d4 c5"]),
        ("Opening,Reply\na2,d4\nc5,f3", ["a2 d4", "c5 f3"]),
        ("game,move\ng1,a2\ng2,d4", ["a2", "d4"]),
        ("1. a2\n1... d4\n2. c5", ["a2 d4 c5"]),
        ("1. a2 d4 c5 b1\n2. f3 c3 e5", ["a2 d4 c5 b1", "f3 c3 e5"]),
        ("a2 d4 c5\na2 c3", ["a2 d4 c5", "a2 c3"]),
        ("a2 d4\nc5 e5\n\na2 c3\nb1", ["a2 d4 c5 e5", "a2 c3 b1"]),
        ("a2 d4 c5 e5\ne5 c5 d4 b1", ["a2 d4 c5 e5", "e5 c5 d4 b1"]),
        ("a2 d4 c5\nf3 d4 e5", ["line 2: move 5, 'd4': d4 is already White's"]),
    ],
)
def test_line_breaks_part_games_only_where_that_is_plain(text, games):
    assert each_game(text, SEVEN) == games


def test_each_game_has_its_own_title_board_and_result():
    one, two = parse_records("Hex\nGame 1, 5x5\na1 1-0\nGame 2, 7x7\ng7 0-1")
    assert one.tags["Title"] == "Hex Game 1, 5x5"
    assert two.game.spec == lb.Game(SEVEN).spec
    assert one.result.player == 0
    assert two.result.player == 1
    assert read(f"game,move\n{SEVEN},a1", "hex").game.spec == lb.Game(SEVEN).spec


OURS = '{"game": "hex", "steps": [%s]}'
LINK = "https://hexworld.org/board/#5,"


@pytest.mark.parametrize(
    "games",
    [
        ['[Game "hex"] a1', '[Game "hex"] b1 b1', '[Game "hex"] c1'],
        ['[Game "hex"] a1', '[Game "hex"] b1 ] c2', '[Game "hex"] c1'],
        ['[Game "hex"] a1', '[Event "x]\n[Game "hex"] b1', '[Game "hex"] c1'],
        ['[Game "hex"] a1', '[Game "chess"] e4', '[Game "hex"] c1'],
        [HEX + ";B[a1])", HEX + ";B[b1];W[b1])", HEX + ";B[c1])"],
        [HEX + ";B[a1])", HEX + ";B[b1] 7 (;W[b2])(;W[b3]))", HEX + ";B[c1])"],
        [OURS % '"a1"', OURS % '"b1", "b1"', OURS % '"c1"'],
        [LINK + "a1", LINK + "b1:x", LINK + "c1"],
        ["a1 *", "b1 b1 *", "c1"],
        ["a1 *", "b1 @ b2 *", "c1"],
        ["game,colour,move\n1,b,a1", "2,pink,b1", "3,b,c1"],
    ],
)
def test_a_bad_game_hides_no_other(games):
    first, bad, last = each_game("\n".join(games), "hex")
    assert first == "a1"
    assert bad.startswith("game 2: ")
    assert last == "c1"


def test_show_and_python_go_on_past_a_bad_game(tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("Hex 3x3\nb1 a1 b2 a2 b3\nc1 c1 c2\nc1 a2 c2 b2 c3")
    done = here("show", path, "--json")
    assert [json.loads(line)["winner"] for line in done.stdout.splitlines()] == ["black"] * 2
    assert done.returncode == 2
    assert "game 2: line 3: move 2" in done.stderr
    last = here("show", path, "--json", "--index", 3)
    assert last.returncode == 0
    assert json.loads(last.stdout)["steps"][-1] == "c3"
    assert "from 1 to 3" in here("show", path, "--index", 4).stderr
    assert here("show", path, "-o", tmp_path / "all.lbr").returncode == 2
    assert not (tmp_path / "all.lbr").exists()
    refusals = []
    assert len(lb.read_records(path, on_error=refusals.append)) == 2
    assert len(refusals) == 1
    with pytest.raises(lb.BadRecord, match="game 2"):
        lb.read_records(path)


def test_a_players_download_opens_our_games_and_counts_the_others(tmp_path):
    three_players = {"header": {"game": {"name": "Blam!"}, "players": [{}] * 3}, "moves": [[1]]}
    games = [abstract_play("Go", [["d4"]]), PIED, json.dumps(three_players)]
    games += [abstract_play("Hex", [["a1"]]), abstract_play("Go", [])]
    path = tmp_path / "mine.json"
    path.write_text(f"[{','.join(games)}]")
    said = "3 other games in this file, skipped ('Go', 'Blam!')"
    assert [(r.game.steps[0], r.tags["Omitted"]) for r in lb.read_records(path)] == [
        ("e4", said),
        ("a1", said),
    ]
    done = here("show", path, "--json")
    assert done.returncode == 0
    assert done.stderr == f"Left out: {said}.\n"
    assert lb.read_record(path, "hex").tags["Omitted"].startswith("4 other games")


@pytest.mark.parametrize(
    ("name", "label", "option"),
    [
        ("Hex", "Default board", "size=13"),
        ("Hex", "variants.hex.size-11.name", "size=11"),
        ("Hex", "apgames:variants.hex.#board.name", "size=13"),
        ("Hex", "size-19", "size=19"),
        ("Hex", "Brett der Größe 14", "size=14"),
        ("Mirador", "Default board", "size=27"),
        ("Strands", "Default board", "layout=33/323/33"),
        ("Strands", "variants.strands.size-6-fixed-lownumbers.name", "layout=33/323/33"),
    ],
)
def test_abstract_plays_labels_for_a_variant(name, label, option):
    layout = {"startingPosition": SMALL} if name == "Strands" else {}
    assert option in read(abstract_play(name, [], variants=[label], **layout)).game.spec


LABELLED = [
    "{0} d4, {1} c3, {0} e3",
    "1. {0}: d4\n2. {1}: c3\n3. {0}: e3",
    "{0}[d4];{1}[c3];{0}[e3]",
    "{0}-d4 {1}-c3 {0}-e3 resigns",
    "d4 {0}\nc3 {1}\ne3 {0}",
    "d4 ({0}) c3 ({1}) e3 ({0}) 1-0",
    "1,{0},d4\n2,{1},c3\n3,{0},e3",
    "Move;Color\nd4;{0}\nc3;{1}\ne3;{0}",
    "player,cell\n{0},d4\n{1},c3\n{0},e3",
    "Turn\tMove\n{0}\td4\n{1}\tc3\n{0}\te3",
    "No,Stone,Move\n1,{0},d4\n1,{1},c3\n2,{0},e3",
]


@pytest.mark.parametrize("form", LABELLED)
def test_each_stone_has_the_colour_that_its_label_gives(form):
    """In each form, {0} labels the first and third moves, and {1} the second."""
    for black, white in (("b", "w"), ("Black", "WHITE"), ("●", "○")):
        for labels, colors in (((black, white), "bwb"), ((white, black), "wbw")):
            record = read(form.format(*labels), SEVEN)
            assert [record.game.stones[cell][0] for cell in ("d4", "c3", "e3")] == list(colors)
            assert not any(turn.comment for turn in record.main_line())
    with pytest.raises(lb.BadRecord, match=r"line .: move 2, 'c3': it is not Black's turn"):
        read(form.format("black", "B"), SEVEN)


@pytest.mark.parametrize(
    ("text", "game", "steps"),
    [
        ("b a2 w swap w c3", SEVEN, "a2 swap c3"),
        ("b a2 w swap-pieces b c1", SEVEN, "a2 swap a3"),
        ("Player 1: a2\nPlayer 2: swap\nPlayer 1: c3", SEVEN, "a2 swap c3"),
        ("Ann: a2\nBen: swap\nAnn: c3", SEVEN, "a2 swap c3"),
        ("player,move\n0,a2\n1,swap\n1,c3\n0,d4", SEVEN, "a2 swap c3 d4"),
        ("Black,White\na2,swap\n,c3\nd4,", SEVEN, "a2 swap c3 d4"),
        ("Ba2 Wc3", SEVEN, "a2 c3"),
        ("Red a2 Blue c3", SEVEN, "a2 c3"),
        ("g e4 b t5", "mirador", "e4 t5"),
        ("b f5\nw e6\nw g6\nb a1", "strands", "f5 e6 g6 a1 end"),
        ("No,Side,Move\n1,B,f5\n2,W,a1\n3,W,a6\n4,B,e6", "strands", "f5 a1 a6 end e6 end"),
    ],
)
def test_labels_follow_swaps_and_turns_of_several_stones(text, game, steps):
    assert read(text, game).game.steps == steps.split()


def test_a_spreadsheets_error_is_no_comment_that_hides_its_row():
    assert read("turn,move\n#DIV/0!,d4\n2,c3\n#REF!,a1", SEVEN).game.steps == ["d4", "c3", "a1"]


@pytest.mark.parametrize("form", ["{:.1f}", "{:.2f}", "{:.0E}", "{:.18e}"])
def test_whole_numbers_count_however_a_program_has_saved_them(form):
    def saved(table):
        """The table with each of {0} to {4} replaced by that number, in this form."""
        return table.format(*map(form.format, range(5)))

    for table in (
        "turn,move\n{1},a2\n{2},d4\n{3},c5\n{1},f3\n{2},c3\n{3},e5",
        "ply,move\n{0},a2\n{1},d4\n{2},c5\n{0},f3\n{1},c3\n{2},e5",
    ):
        assert each_game(saved(table), SEVEN) == TWO
    with pytest.raises(lb.BadRecord, match="line 4: move 3, 'c5': it is numbered 4"):
        read(saved("turn,move\n{1},a2\n{2},d4\n{4},c5"), SEVEN)
    with pytest.raises(lb.BadRecord, match="line 3: move 2, 'd4': it is not Player 1's turn"):
        read(saved("player,move\n{1},a2\n{1},d4\n{2},c5"), SEVEN)
    record = read(saved("game,turn,move,score\n{3},{1},a2,{1}"), SEVEN)
    assert record.tags == {"Title": "game 3"}
    assert [turn.comment for turn in record.main_line()] == [saved("score: {1}")]


@pytest.mark.parametrize(
    ("text", "game", "steps"),
    [
        (",move\n0,a2\n1,d4\n0,c5\n1,f3", SEVEN, "a2 d4 c5 f3"),
        (",move\n0,a2\n1,d4\n5,c5\n0,f3", SEVEN, "a2 d4 c5 f3"),
        (",game,move\n0,7,a2\n1,7,d4\n2,7,c5\n0,7,f3", SEVEN, "a2 d4 c5 f3"),
        (",turn,move\n0,1,a2\n1,2,d4\n2,3,c5\n0,4,f3", SEVEN, "a2 d4 c5 f3"),
        (",turn,move\n1,1,f5\n2,2,e6\n3,,g6\n4,3,a1", "strands", "f5 e6 g6 a1 end"),
        (",move\n0,e4\n1,t5\n2,declare\n3,a1\n4,a10", "mirador", "e4 t5 declare a1 a10 end"),
    ],
)
def test_a_saved_index_cuts_no_game_or_turn_in_two(text, game, steps):
    assert each_game(text, game) == [steps]


@pytest.mark.parametrize("first_line", ["sep=;", '"sep=;"', "SEP=;"])
def test_excels_line_that_names_the_delimiter_is_no_title(first_line):
    record = read(f"{first_line}\nturn;move\n1;a2\n2;d4", SEVEN)
    assert record.tags == {}
    assert record.game.steps == ["a2", "d4"]
    with pytest.raises(lb.BadRecord, match="line 4: move 2"):
        read(f"{first_line}\nturn;move\n1;a2\n2;a2", SEVEN)


def test_excels_line_that_names_the_delimiter_is_no_opening(tmp_path):
    path = tmp_path / "openings.csv"
    path.write_text("sep=;\na2;d4\nc2;d5\n")
    assert read_openings(path, lb.Game(SEVEN)) == [["a2", "d4"], ["c2", "d5"]]


def test_a_note_among_the_numbers_is_no_move():
    assert read("turn,move\n(1),d4\n(a3),c3", SEVEN).game.steps == ["d4", "c3"]


def test_an_empty_first_cell_and_a_named_resignation_count():
    for text in ("No,Black,White\n1,...,d4\n2,c3,e3", "1... d4 2. c3 e3"):
        assert read(text, SEVEN).game.stones == {"d4": "white", "c3": "black", "e3": "white"}
    for loser, winner in (("Black", "white"), ("White", "black")):
        assert read(f"a1 b1 {loser} resigns", SEVEN).result.winner == winner


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Black: c3 d4 e5\nWhite: a1 b2 c2", "line 1: move 2, 'd4'"),
        ("b a2 w swap b c3", "write swap-pieces"),
        ("player,move\n2,d4\n1,c3", "line 2: move 1"),
        ("player,move\nAnn,d4\nAnn,c3\nBen,e3", "line 3: move 2"),
        ("colour,move\nWeiß,d4\nSchwarz,c3", "line 2: the colours of Hex are black and white"),
        ("Black,White\na1,b1\n,c1", "line 3: move 3"),
        ("game,move\n,a1\n1,b1", "line 2: this row does not say which game"),
        ("move,note\na1,\n#REF!,\nb1,", "line 3: the spreadsheet has the error"),
        ("b a1 w", "unexpected 'w'"),
        ("game,move\n1,a1\n2,b1\n1,c1", "line 4: this game's rows are not together"),
    ],
)
def test_a_label_that_cannot_be_true_is_refused(text, cause):
    with pytest.raises(lb.BadRecord, match=cause):
        read(text, SEVEN)
