"""Small files, each modelled on a fault that people reported in a similar program."""

import json
from pathlib import Path

import pytest

import linkboard as lb

FOLDER = Path(__file__).with_name("reported")
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())


def facts_of(record):
    game, result, turns = record.game, record.result, [record.root, *record.main_line()]
    return {
        "steps": game.steps,
        "stones": game.stones,
        "stone_count": len(game.stones),
        "size": round(len(game.board.cells) ** 0.5),
        "to_move": game.to_move,
        "comments": [turn.comment for turn in turns if turn.comment],
        **{key: result and getattr(result, key) for key in ("winner", "player", "reason")},
    }


@pytest.mark.parametrize("name", EXPECTED)
def test_a_reported_file_gives_its_expected_values(name):
    expected = dict(EXPECTED[name])
    record = lb.read_record(FOLDER / name, expected.pop("game", None))
    assert expected.pop("tags", {}).items() <= record.tags.items()
    found = facts_of(record)
    assert {key: found[key] for key in expected} == expected


def test_havannah_is_not_taken_for_hex():
    with pytest.raises(lb.BadRecord, match="Havannah, not of Hex"):
        lb.read_record(FOLDER / "lg-havannah.sgf")
