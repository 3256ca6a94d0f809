import contextlib
import json
import random

import pytest

import linkboard as lb
from linkboard.records.files import decode, parse_records
from linkboard.records.lbr_writer import write_lbr
from tests.records.test_move_lists import DIAGRAM, read
from tests.support import ROOT, every_game, random_game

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
        ("From a friend:\n( ;GaMe[11]SiZe[5:5] ;Black[c3] ;W[forfeit])", "c3", ("black", 0)),
    ],
)
def test_sgf_in_its_dialects(text, steps, result):
    record = read(text)
    assert record.game.steps == steps.split()
    assert (record.result and (record.result.winner, record.result.player)) == result


TREE = HEX + r"PB[A \] b];AB[b2][c2]C[Root \\](;W[d4]TE[1]C[x];B[a1])(;W[e1](;B[a2]DO[])(;B[a3])))"


def test_sgf_keeps_setups_variations_and_comments_both_ways(tmp_path):
    record = read(TREE)
    assert (record.tags["Player1"], record.start.to_move) == ("A ] b", "white")
    assert write_lbr(record).endswith("{Root \\\\} 1. d4! {x} (1. e1 2. a2?! (2. a3)) 2. a1\n")
    swapped = read(HEX + "RE[B+Resign];B[a2];W[swap-pieces];B[c1])")
    lb.write_record([record, swapped], tmp_path / "games.sgf")
    again = lb.read_records(tmp_path / "games.sgf")
    assert list(map(write_lbr, again)) == [write_lbr(record), write_lbr(swapped)]
    with pytest.raises(lb.BadRecord, match="no form for Span"):
        lb.write_record(lb.Game("span"), tmp_path / "games.sgf")


def test_a_deep_sgf_tree_needs_no_recursion(tmp_path):
    record = read(HEX + "(;" * 5000 + "B[a1]" + ")" * 5001)
    assert record.game.steps == ["a1"]
    wide = read(HEX + "(;B[a1];W[b1])" * 2500 + ")")
    lb.write_record(wide, tmp_path / "wide.sgf")
    assert len(lb.read_record(tmp_path / "wide.sgf").root.children) == 2500


def abstract_play(name, moves, results=(1, 0), variants=(), **header):
    players = [
        {"name": who, "result": result, "score": 1 - result}
        for who, result in zip("AB", results, strict=True)
    ]
    header |= {"game": {"name": name, "variants": list(variants)}, "players": players}
    return json.dumps({"header": header, "moves": moves})


PIED = abstract_play(
    "Mirador", [["e4", "t5"], [{"move": "declare"}, "h3-a7-d1-d9-a2"]], (1, 0), pied=True
)


def test_abstract_play():
    record = read(f"[{PIED}]")
    assert record.game.turns[:4] == [["e4"], ["swap"], ["t5"], ["declare"]]
    assert (record.tags["Player1"], record.result) == ("B", lb.Outcome("green", 1, "connection"))
    record = read(abstract_play("Hex", [["a1", "b1"], ["resign"]], variants=["Size-13 board"]))
    assert (record.game.spec, record.result.player) == ("hex:size=13,swap=on", 0)
    record = read(
        abstract_play(
            "Strands", [["b2", "a1"], ["timeout"]], (0, 1), startingPosition="33\n323\n33"
        )
    )
    assert (record.game.steps, record.result) == (
        ["b2", "a1", "end"],
        lb.Outcome("white", 1, "time"),
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEX + ";B[a1]\n;W[a1])", "line 2: move 2, 'a1': a1 is already"),
        (HEX + ";B[a1];B[b1])", "not B's turn"),
        (HEX + ";B[a1]W[b1])", "two moves"),
        (HEX + ";B[a1];AW[b1])", "setup stones must come before"),
        (HEX + ";B[a1]", "ends before"),
        (HEX + ";C[oops", "never closed"),
        ("(;GM[1]SZ[19];B[dd])", "only Hex"),
        ("(;FF[4]SZ[19];B[dd])", "only Hex"),
        ("(;GM[11]SZ[5:7])", "only square"),
        (abstract_play("Mirador", [["e4", "declare"], ["a1-a3"]]), "move 3, 'a1-a3': a3 touches"),
        (PIED.replace('"result": 1', '"result": -1'), "the moves end"),
        (abstract_play("Hex", [], variants=["Misère"]), "variant 'Misère'"),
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
    assert (record.game.spec, record.game.steps, record.result) == (
        game.spec,
        game.steps,
        game.outcome,
    )


def test_json_format_1_opens_whole(tmp_path):
    frozen = ROOT / "tests/frozen/record-1.json"
    records = lb.read_records(frozen)
    assert [write_lbr(record).split("\n\n")[0] for record in records] == [
        write_lbr(record).split("\n\n")[0] for record in lb.read_records(frozen.with_suffix(".lbr"))
    ]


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
    (DIAGRAM, None),
    ((ROOT / "tests/frozen/record-1.lbr").read_text(), None),
    ((ROOT / "tests/frozen/record-1.json").read_text(), None),
    ("Title\n1. f5 a1,a6\n2. e6! {x} g6 1-0", "strands"),
    ("1. 0,0 2. (1,0) 3. 1,-1 resign", "andantino"),
]


@pytest.mark.parametrize(("text", "game"), SEEDS, ids=range(len(SEEDS)))
def test_a_mangled_file_is_refused_or_reads_as_a_record_that_survives(text, game):
    rng, accepted = random.Random(text), 0
    for _ in range(400):
        content = bytearray(text.encode())
        for _ in range(rng.randint(1, 3)):
            at, start = rng.randrange(len(content)), rng.randrange(len(content))
            junk = rng.choice(
                [b"", bytes([rng.randrange(256)]), content[start : start + rng.randint(1, 9)]]
            )
            content[at : at + rng.randint(0, 3)] = junk
        records = []
        with contextlib.suppress(lb.BadRecord):
            records = list(parse_records(decode(bytes(content)), game))
        for record in records:
            assert write_lbr(read(write_lbr(record))) == write_lbr(record)
        accepted += bool(records)
    assert 0 < accepted < 400
