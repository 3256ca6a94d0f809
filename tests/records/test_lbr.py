"""Our own format reads back whatever it writes, and refuses a bad file with the cause."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkboard as lb
from linkboard.records.files import parse_records
from linkboard.records.lbr import write_lbr
from linkboard.records.record import Turn, record_of
from tests.support import ROOT, every_game, played, random_game

FROZEN = ROOT / "tests/frozen/record-1.lbr"
HEX = '[Game "hex:size=3"]\n'


def test_format_1_opens_whole_and_is_written_back_the_same():
    first, second = lb.read_records(FROZEN)
    assert first.game.steps == ["e4", "t5", "v22"]
    assert first.result == lb.Outcome("blue", 1, "resignation")
    assert first.tags["Player1"] == 'Green "G" \\ one'
    played_turn, swap = first.root.children[0].children
    assert played_turn.comment == "Guards the bottom } \\ and more."
    assert played_turn.mark == "!"
    assert [turn.steps for turn in swap.children] == [["t5"], ["v22"]]
    assert second.game.stones == {"a1": "black", "c2": "white", "b1": "white", "a2": "black"}
    assert second.game.steps == ["b1", "end", "a2"]
    assert f"{write_lbr(first)}\n{write_lbr(second)}" == FROZEN.read_text()


@every_game
def test_a_game_survives_a_file_after_any_step(name, tmp_path):
    game = random_game(name, 8)
    while game.steps:
        lb.write_record(game, tmp_path / "game.lbr")
        record = lb.read_record(tmp_path / "game.lbr")
        assert record.game.spec == game.spec
        assert record.game.steps == game.steps
        assert record.result == game.outcome
        # Go back faster in a long game, and step by step near its start.
        for _ in range(1 + len(game.steps) // 8):
            game.undo()


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from('{}\\"]\r\nun')))
def test_any_text_survives_as_a_comment_or_a_tag(tmp_path_factory, text):
    record = record_of(played("hex", "a1"), {"Event": text})
    path = tmp_path_factory.getbasetemp() / "text.lbr"
    record.root.children[0].comment = text
    lb.write_record(record, path)
    again = lb.read_record(path)
    assert again.tags["Event"] == text
    assert again.root.children[0].comment == text


def test_deeply_nested_variations_need_no_recursion():
    text = HEX + "1. a1 " + "(1. b1 " * 5000 + ")" * 5000
    (record,) = parse_records(text)
    (again,) = parse_records(write_lbr(record))
    assert len(again.root.children) == 5001


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_however_an_editor_saved_it(encoding, tmp_path):
    text = '[Game "Strands"]\r\n[Player1 "Zoë"]\r\n\r\n1.F5\t2. A1, A6\r\n'
    (tmp_path / "saved.lbr").write_bytes(text.encode(encoding))
    record = lb.read_record(tmp_path / "saved.lbr")
    assert record.game.steps == ["f5", "a1", "a6", "end"]
    assert record.tags["Player1"] == "Zoë"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEX + "1. a1\n2. A1", "line 3: move 2, 'A1': a1 is already Black's"),
        (HEX + "1. a1 3. b1", "turn 2 is numbered 3"),
        (HEX + "1. a1 {oops", "line 2: a comment is never closed"),
        (HEX + "1. a1 (1. b1", "never closed"),
        (HEX + "1. a1)", "closes no variation"),
        (HEX + "(1. a1)", "must follow"),
        (HEX + "1. a1,...", "marked as open"),
        (HEX + '[Format "2"]', "reads format 1"),
        (HEX + '[Result "0-1"] a1 b1 a2 b2 a3', "the moves end 1-0"),
        (HEX + "a1\n" + HEX, "holds 2 games"),
        ('[Game "chess"]', "not a game"),
        ("", "it is empty"),
        ('[Event "Club"] 1. a1', "names its game"),
    ],
)
def test_a_bad_record_names_its_cause(text, cause, tmp_path):
    (tmp_path / "bad.lbr").write_text(text)
    with pytest.raises(lb.BadRecord, match=cause):
        lb.read_record(tmp_path / "bad.lbr")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    record = record_of(played("hex", "a1"))
    lb.write_record(record, tmp_path / "game.lbr")
    record.root.children.append(Turn(["z99"]))
    with pytest.raises(lb.BadRecord, match="illegal step"):
        lb.write_record(record, tmp_path / "game.lbr")
    with pytest.raises(lb.BadRecord, match="start must have no steps"):
        lb.write_record(lb.Record(record.game), tmp_path / "game.lbr")
    assert lb.read_record(tmp_path / "game.lbr").game.steps == ["a1"]
    with pytest.raises(lb.BadRecord, match="cannot write"):
        lb.write_record(record.game, tmp_path / "no" / "game.lbr")
