"""Other programs' files: SGF in its dialects, links, and Abstract Play's JSON."""

import contextlib
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linkboard as lb
from linkboard.records.files import decode, parse_records
from linkboard.records.lbr import write_lbr
from tests.records.test_move_lists import DIAGRAM, read
from tests.support import ROOT, every_game, random_game

# The starts of two SGF files: a usual one, and one from Little Golem.
HEX = "(;FF[4]GM[11]SZ[5]"
GOLEM = "(;FF[4]PB[First]PW[Second]SZ[5]"


@pytest.mark.parametrize(
    ("text", "steps", "result"),
    [
        (HEX + ";B[a2];W[swap-sides];W[c1];B[resign])", "a2 swap c1", ("white", 0)),
        (HEX + "RE[B+Resign];B[a2];W[swap-pieces];B[c1];W[d2])", "a2 swap a3 b4", ("white", 0)),
        (HEX + ";B[a2];W[swap-pieces];W[c1])", "a2 swap c1", None),
        (HEX + ";B[A2];W[SWAP];;W[c1])", "a2 swap c1", None),
        (HEX + "RE[W+Time];B[a2];W[swap-sides])", "a2 swap", ("white", 0)),
        (GOLEM + "RE[W];W[ab];B[swap];W[ca];B[db];W[resign])", "a2 swap a3 b4", ("black", 1)),
        (GOLEM + "RE[B];W[ab];B[ca])", "a2 c1", ("black", 0)),
        (HEX + ";B[a2];W[swap-pieces];W[resign])", "a2 swap", ("black", 1)),
        (HEX + ";B[a2];W[swap-pieces];B[resign])", "a2 swap", ("black", 1)),
        (HEX + "AP[hexworld:0.0];B[a2];W[swap-pieces];W[resign])", "a2 swap", ("white", 0)),
        (HEX + "AP[HexGui:0.9.GIT];B[a2];W[swap-pieces];B[resign])", "a2 swap", ("white", 0)),
        (HEX + "US[twogtp.py]RE[B+];B[a2];W[swap-pieces])", "a2 swap", ("black", 1)),
        ("(;FF[4];GM[11];SZ[13]RE[W+R];B[m13])", "m13", ("white", 1)),
        ("hexworld.org/board/#5c1,a2:Sc1,d2:fw", "a2 swap c1 d2", ("black", 1)),
        ("See <https://hexworld.org/board/%235n%2Ca2%3Asc1%3Arb>.", "a2 swap a3", ("black", 1)),
        ("https://hexworld.org/board/#,a2:s:rw", "a2 swap", ("white", 0)),
        ("http://www.trmph.com/hex/board#13,a13m1", "a13 m1", None),
        ("From a friend:\n( ;GaMe[11]SiZe[5:5] ;Black[c3] ;W[forfeit])", "c3", ("black", 0)),
    ],
)
def test_sgf_in_its_dialects(text, steps, result):
    record = read(text)
    assert record.game.steps == steps.split()
    if result is None:
        assert record.result is None
    else:
        assert (record.result.winner, record.result.player) == result


@pytest.mark.parametrize(
    ("text", "position", "steps", "omitted"),
    [
        (HEX + ";B[a1]C[x];W[];B[b1];W[c1])", "black a1", "b1 c1", "order of play up to move 2"),
        (HEX + ";B[pass];W[c1])", "", "c1", "order of play up to move 1"),
        (HEX + ";B[a2];W[swap-pieces];B[pass];W[c1])", "white b1", "c1", "up to move 3"),
        (HEX + ";B[a1];W[b1];AE[a1]AB[cc:dc];W[a1])", "black c3 d3; white b1", "a1", "move 2"),
        (HEX + ";B[a1](;W[pass];B[b1])\n(;W[c1]))", "black a1", "b1", "variation at line 2"),
        (HEX + ";B[a1];W[pass];B[pass])", "", "a1", "a pass at the end"),
        (HEX + ";B[a1](;W[b1])(;W[c1];B[pass]))", "", "a1 b1", "it has a pass"),
        (HEX + ";B[a1](;W[b1])(;B[c1]))", "", "a1 b1", "not B's turn"),
        (HEX + ";B[a1]BL[9]TR[a1]XY[])", "", "a1", "times; marks on the board; the property 'XY'"),
        (HEX + "RE[Black won];B[a1])", "", "a1", "the result 'Black won'"),
        (HEX + "RE[B+R];B[a1];B[resign])", "", "a1", "the player who gave up"),
        (HEX + ";B[a1])\nTry c3 (;-)", "", "a1", "the text around the game"),
        ("https://hexworld.org/board/#5,a1:pb1", "black a1", "b1", "order of play"),
    ],
)
def test_what_a_record_cannot_hold_is_named_and_the_rest_opens(text, position, steps, omitted):
    record = read(text)
    sides = [side.split() for side in position.split(";") if side]
    assert record.start.stones == {cell: color for color, *cells in sides for cell in cells}
    assert record.game.steps == steps.split()
    assert record.result is None
    assert omitted in record.tags["Omitted"]


def test_names_follow_their_colours_into_a_setup():
    record = read(HEX + "PB[Ann]PW[Ben];B[a1];W[swap-sides];W[pass];B[b1];W[resign])")
    assert record.tags["Player1"] == "Ben"
    assert record.result.player == 0
    assert record.root.comment == "Played before this: a1 swap-sides pass."


@pytest.mark.parametrize("name", ["Ben:]", "[GER] Ben", "a]b]c", "Ben\\", "]"])
def test_little_golem_escapes_nothing(name):
    record = read(f"(;FF[4]EV[null]PB[{name}]PW[{name}]SZ[13]RE[B];W[mm];B[aa])")
    assert record.tags["Player1"] == name
    assert record.tags["Player2"] == name
    assert record.game.steps == ["m13", "a1"]


@pytest.mark.parametrize(
    ("named", "used", "text"),
    [
        ("Shift_JIS", "cp932", "可能①"),
        ("Big5", "big5", "成功"),
        ("gb2312", "gbk", "黑方喆"),
        ("EUC-KR", "euc_kr", "한국"),
        ("windows-1251", "cp1251", "Иван"),
        ("ISO-2022-JP", "iso2022_jp", "可能ゼ"),
        ("ISO-8859-1", "cp1252", "“Zoë”"),
        ("ISO-8859-1", "utf-8", "Zoë"),
        ("Shift_JIS", "utf-8", "可能"),
        ("Shift_JIS", "utf-16", "可能"),
        ("UTF-8", "cp1252", "Zoë"),
        ("unheard-of", "utf-8", "Zoë"),
    ],
)
def test_sgf_is_read_in_the_encoding_that_it_names_or_was_saved_again_in(named, used, text):
    record = read(decode(f"{HEX}CA[{named}];B[a1]C[{text}];W[b1];B[c1])".encode(used)))
    assert record.game.steps == ["a1", "b1", "c1"]
    assert record.root.children[0].comment == text


@pytest.mark.parametrize("named", ["Shift_JIS", "unheard-of"])
def test_sgf_that_is_not_in_its_encoding_is_refused(named):
    with pytest.raises(lb.BadRecord, match="not text in UTF-8 or"):
        decode(f"{HEX}CA[{named}];B[a1]C[".encode() + b"\x81 \x83\\];W[b1])")


def test_utf_16_needs_its_byte_order_mark():
    for encoding in ("utf-16-le", "utf-16-be"):
        assert decode("\ufeffa1 {Zoë}".encode(encoding)) == "a1 {Zoë}"
        with pytest.raises(lb.BadRecord, match="UTF-16 with a byte-order mark"):
            decode("a1 {Zoë}".encode(encoding))


@given(
    st.sampled_from(["e4", "0,0 1,0", "1. a1!! {", HEX + ";B[a1]C[", '[Format "1"]\n[Event "']),
    st.text(st.sampled_from("Zoë ½×“”\n") | st.characters(codec="utf-8", min_codepoint=32)),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
@settings(max_examples=400)
def test_any_text_after_a_move_is_decoded_as_it_was_saved(start, rest, encoding):
    content = (start + rest).encode(encoding, "ignore")
    is_also_utf_8 = encoding == "cp1252" and content.decode(errors="ignore").encode() == content
    expected = content.decode("utf-8" if is_also_utf_8 else encoding)
    assert decode(content).lstrip("\ufeff") == expected


TREE = HEX + r"PB[A \] b];AB[b2][c2]C[Root \\](;W[d4]TE[1]C[x];B[a1])(;W[e1](;B[a2]DO[])(;B[a3])))"


def test_sgf_keeps_setups_variations_and_comments_both_ways(tmp_path):
    record = read(TREE)
    assert record.tags["Player1"] == "A ] b"
    assert record.start.to_move == "white"
    assert write_lbr(record).endswith("{Root \\\\} 1. d4! {x} (1. e1 2. a2?! (2. a3)) 2. a1\n")
    swapped = read(HEX + "RE[B+Resign];B[a2];W[swap-pieces];B[c1])")
    lb.write_record([record, swapped], tmp_path / "games.sgf")
    again = lb.read_records(tmp_path / "games.sgf")
    assert list(map(write_lbr, again)) == [write_lbr(record), write_lbr(swapped)]
    with pytest.raises(lb.BadRecord, match="no form for Span"):
        lb.write_record(lb.Game("span"), tmp_path / "games.sgf")


@pytest.mark.slow
def test_a_deep_sgf_tree_needs_no_recursion(tmp_path):
    record = read(HEX + "(;" * 5000 + "B[a1]" + ")" * 5001)
    assert record.game.steps == ["a1"]
    wide = read(HEX + "(;B[a1];W[b1])" * 2500 + ")")
    lb.write_record(wide, tmp_path / "wide.sgf")
    assert len(lb.read_record(tmp_path / "wide.sgf").root.children) == 2500


def abstract_play(name, moves, results=(1, 0), variants=(), **header):
    """The JSON text of one of that site's records. Its `score` is a decoy, and must be ignored."""
    players = [
        {"name": who, "result": result, "score": 1 - result}
        for who, result in zip("AB", results, strict=True)
    ]
    header |= {"game": {"name": name, "variants": list(variants)}, "players": players}
    return json.dumps({"header": header, "moves": moves})


SMALL = "33\n323\n33"
PIED = abstract_play(
    "Mirador", [["e4", "t5"], [{"move": "declare"}, "h3-a7-d1-d9-a2"]], (1, 0), pied=True
)


def test_abstract_play():
    record = read(f"[{PIED}]")
    assert record.game.turns[:4] == [["e4"], ["swap"], ["t5"], ["declare"]]
    assert record.tags["Player1"] == "B"
    assert record.result == lb.Outcome("green", 1, "connection")
    record = read(abstract_play("Hex", [["a1", "b1"], ["resign"]], variants=["Size-13 board"]))
    assert record.game.spec == "hex:size=13,swap=on"
    assert record.result.player == 0
    record = read(
        abstract_play("Strands", [["b2", "a1"], ["timeout"]], (0, 1), startingPosition=SMALL)
    )
    assert record.game.steps == ["b2", "a1", "end"]
    assert record.result == lb.Outcome("white", 1, "time")


def test_abstract_plays_own_rules_are_assumed():
    whole = read(abstract_play("Strands", [["b2", "a1,a2,b1"]], startingPosition=SMALL))
    short = read(abstract_play("Strands", [["b2", "a1,a2"]], startingPosition=SMALL))
    assert "cover=exact" in whole.game.spec
    assert whole.game.steps[-1] == "b1"
    assert "cover=up-to" in short.game.spec
    assert short.game.steps[-1] == "end"
    abandoned = read(abstract_play("Hex", [["m13", "abandoned"]], (0, 0)))
    assert abandoned.game.steps == ["m13"]
    assert abandoned.result is None
    assert "abandoned" in abandoned.root.children[0].comment
    assert read(abstract_play("Hex", [["a1", "draw"]], (1, 1))).result.reason == "agreement"


@pytest.mark.parametrize("challenge", ["e10-g9", "a20-e10-f8"])
def test_a_challenge_that_only_abstract_play_allows_keeps_its_result(challenge):
    record = read(abstract_play("Mirador", [["e4", "t5"], ["declare", challenge]], (0, 1)))
    assert record.game.steps == ["e4", "t5", "declare"]
    assert record.result == lb.Outcome("blue", 1, "forfeit")
    assert challenge in record.tags["Omitted"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEX + ";B[a1]\n;W[a1])", "line 2: move 2, 'a1': a1 is already"),
        (HEX + ";B[a1];B[b1])", "not B's turn"),
        (HEX + ";B[a1]W[b1])", "two moves"),
        (HEX + ";B[a1]);W[b1])", "a move stands outside the game"),
        (HEX + ";B[a1]C[x] 1;W[b1];B[c1])", "unexpected"),
        (HEX + ";B[a1];W[pass];B[a1];W[pass];B[b1])", "move 3, 'a1', is no empty cell"),
        (HEX + "AB[a1:f2])", "'f1' is not a cell"),
        ("(;FF[4]EV[twixt.ch.1]SZ[24];W[dd])", "a game of Twixt"),
        ("(;FF[4]EV[null]SZ[8]SO[https://www.littlegolem.net];W[C3])", "a game of Havannah"),
        ("(;AP[HavannahGui:0.1]GM[11]SZ[8];B[c3])", "a game of Havannah"),
        (abstract_play("Strands", [["f5"]]), "no startingPosition"),
        (abstract_play("Strands", [], (1, 0), ["Misère"], startingPosition=SMALL), "variant"),
        ("https://hexworld.org/board/#9x7,a1", "only square"),
        ("https://hexworld.org/board/#9,a1b2:xc3", "no move at ':xc3'"),
        ("https://hexworld.org/board/#9,a1a1", "move 2, 'a1': a1 is already"),
        ("https://hexworld.org/board/#9,a1\nb2 c3", "line 2: it has moves as well as a link"),
        ("https://trmph.com/hex/board#9,a2swapc3", "does not say of which kind"),
        ("https://trmph.com/havannah/board#8,a1", "only a link that holds a game of Hex"),
        (HEX + ";B[a1]", "ends before"),
        (HEX + ";C[oops", "never closed"),
        ("(;GM[1]SZ[19];B[dd])", "only Hex"),
        ("(;FF[4]SZ[19];B[dd])", "only Hex"),
        ("(;GM[11]SZ[5:7])", "only square"),
        (abstract_play("Mirador", [["e4", "declare"], ["a1-a3"]]), "move 3, 'a1-a3': a3 touches"),
        (abstract_play("Mirador", [["e4", "declare"], ["g9-e10"]]), "e10 touches"),
        (PIED.replace('"result": 1', '"result": -1'), "the moves end"),
        (abstract_play("Hex", [], variants=["Misère"]), "variant 'Misère'"),
        (abstract_play("Hex", [["a1", "resign"]], (float("nan"), 1)), "finite number"),
        (abstract_play("Chess", []), "not a game"),
        ('{"moves": []}', "At header"),
        ('{"moves":\n[', "line 2: it is not valid JSON"),
        ('{"a":' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:24],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(lb.BadRecord, match=cause):
        read(text)


@every_game
def test_our_json_reads_back(name, tmp_path):
    game = random_game(name, 2)
    lb.write_record(game, tmp_path / "game.json")
    record = lb.read_record(tmp_path / "game.json")
    assert record.game.spec == game.spec
    assert record.game.steps == game.steps
    assert record.result == game.outcome


def tag_lines_in(path):
    return [write_lbr(record).split("\n\n")[0] for record in lb.read_records(path)]


def test_json_format_1_opens_whole():
    frozen = ROOT / "tests/frozen/record-1.json"
    assert tag_lines_in(frozen) == tag_lines_in(frozen.with_suffix(".lbr"))


SHARED = sorted((ROOT.parent / "shared/records").glob("[ah]*/*"))


@pytest.mark.skipif(not SHARED, reason="other people's records are not beside this checkout")
def test_other_peoples_files_read_and_survive_our_format():
    for path in SHARED:
        for record in lb.read_records(path):
            assert record.game.steps
            assert write_lbr(read(write_lbr(record))) == write_lbr(record)


SEEDS = [
    (TREE, None),
    (GOLEM + "RE[W];W[ab];B[swap];W[ca];B[resign])", None),
    (PIED, None),
    (HEX + "CA[Big5]PB[A]];B[a1];W[pass];AB[b2:c3];B[e5])", None),
    ("https://hexworld.org/board/#9r9c1,b3:sd5:pe6:rw", None),
    ('No,Move,Note\n1,f5,"so, so"\n2,"a1,a6",', "strands"),
    (DIAGRAM, None),
    ((ROOT / "tests/frozen/record-1.lbr").read_text(), None),
    ((ROOT / "tests/frozen/record-1.json").read_text(), None),
    ("Title\n1. f5 a1,a6\n2. e6! {x} g6 1-0", "strands"),
    ("1. 0,0 2. (1,0) 3. 1,-1 resign", "andantino"),
]


def mangled(text, rng):
    """The text's bytes, with a few replaced by nothing, by any byte, or by a piece of the text."""
    content = bytearray(text.encode())
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(content))
        start = rng.randrange(len(content))
        any_byte = bytes([rng.randrange(256)])
        piece = content[start : start + rng.randint(1, 9)]
        junk = rng.choice([b"", any_byte, piece])
        content[at : at + rng.randint(0, 3)] = junk
    return bytes(content)


@pytest.mark.slow
@pytest.mark.parametrize(("text", "game"), SEEDS, ids=range(len(SEEDS)))
def test_a_mangled_file_is_refused_or_reads_as_a_record_that_survives(text, game):
    rng = random.Random(text)
    accepted = 0
    for _ in range(400):
        records = []
        with contextlib.suppress(lb.BadRecord):
            records = list(parse_records(decode(mangled(text, rng)), game))
        for record in records:
            assert write_lbr(read(write_lbr(record))) == write_lbr(record)
        if records:
            accepted += 1
    assert 0 < accepted < 400
