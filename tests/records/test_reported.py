"""Small files, each modelled on a fault that people reported in a similar program."""

import json
from pathlib import Path

import pytest

import linkboard as lb
from tests.support import here

FOLDER = Path(__file__).with_name("reported")
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())


def facts_of(record):
    game = record.game
    result = record.result
    turns = [record.root, *record.main_line()]
    return {
        "steps": game.steps,
        "stones": game.stones,
        "stone_count": len(game.stones),
        "size": round(len(game.board.cells) ** 0.5),
        "to_move": game.to_move,
        "comments": [turn.comment for turn in turns if turn.comment],
        "winner": result.winner if result else None,
        "player": result.player if result else None,
        "reason": result.reason if result else None,
    }


@pytest.mark.parametrize("name", EXPECTED)
def test_a_reported_file_gives_its_expected_values(name):
    expected = dict(EXPECTED[name])
    record = lb.read_record(FOLDER / name, expected.pop("game", None))
    assert expected.pop("tags", {}).items() <= record.tags.items()
    found = facts_of(record)
    assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("name", "size", "games"),
    [
        ("colour-column.csv", 7, [("c3 b5", "d4 e3")]),
        ("colour-words.txt", 7, [("c3 e3 f5", "d4 b5")]),
        ("several-games.csv", 7, [("a2 c5", "d4"), ("f3 e5", "c3")]),
        ("game-per-line.txt", 3, [("b1 b2 b3", "a1 a2"), ("c1 c2 c3", "a2 b2")]),
    ],
)
def test_a_reported_list_gives_each_game_its_stones(name, size, games):
    found = [record.game.stones for record in lb.read_records(FOLDER / name, f"hex:size={size}")]
    assert found == [
        dict.fromkeys(black.split(), "black") | dict.fromkeys(white.split(), "white")
        for black, white in games
    ]


def test_the_game_flag_turns_off_the_pie_rule_of_an_sgf_file():
    path = FOLDER / "game-flag-ignored.sgf"
    done = here("solve", path, "--game", "hex:size=3,swap=off", "--workers", 1)
    assert "Black wins" in done.stdout
    assert "swap" not in done.stdout


@pytest.mark.parametrize(
    ("name", "spec", "second"),
    [
        ("openings-with-clocks.sgf", "hex:size=7", "c2 d5"),
        ("openings-no-swap.sgf", "hex:size=7,swap=off", "b6 c4"),
    ],
)
def test_reported_openings_are_played(name, spec, second, tmp_path):
    lb.match(
        spec, "random", "random", games=4, workers=1, openings=FOLDER / name, out=tmp_path / "m"
    )
    played = [" ".join(r.game.steps[:2]) for r in lb.read_records(tmp_path / "m/games.lbr")]
    assert played == ["a2 d4", "a2 d4", second, second]


def test_havannah_is_not_taken_for_hex():
    with pytest.raises(lb.BadRecord, match="Havannah, not of Hex"):
        lb.read_record(FOLDER / "lg-havannah.sgf")
