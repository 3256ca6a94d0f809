"""Tangle's boards and its pattern mode, and the solutions of the China Labyrinth."""

import json
import re
from collections import Counter

import pytest

import linkboard as lb
from linkboard.catalog.tangle.labyrinth import MAX_GROUPS
from linkboard.game.game import ruleset_of, scene_of
from tests.plain.andantino import near
from tests.plain.base import flood
from tests.plain.tangle import gaps_of, patterns_of
from tests.support import ROOT, command, here, played

PATTERNS = "tangle:seed=1,mode=patterns"


def pieces(cells):
    """How many connected groups the cells form."""
    count = 0
    left = set(cells)
    while left:
        left -= flood([left.pop()], lambda at: near(at) & set(cells))
        count += 1
    return count


def holes(cells):
    """How many pockets of empty places the cells cut off from the outside."""
    columns, rows = (range(-1, max(axis) + 2) for axis in zip(*cells, strict=True))
    return pieces({(q, r) for q in columns for r in rows} - set(cells)) - 1


def generated(*arguments):
    """What `linkboard labyrinth` prints, as one object for each solution."""
    printed = here("labyrinth", "--json", *arguments).stdout
    return [json.loads(line) for line in printed.splitlines()]


@pytest.mark.slow
def test_boards_have_every_pattern_one_group_and_two_holes():
    specs = [line["game"] for line in generated("--count", 100, "--seed", 7)]
    assert len(set(specs)) == 100
    for spec in specs:
        patterns = patterns_of(spec.removeprefix("tangle:board="))
        assert sorted(patterns.values()) == list(range(1, 64))
        assert (pieces(patterns), holes(patterns)) == (1, 2)
        assert lb.Game(spec).spec.startswith(spec + ",")
    assert lb.Game("tangle:seed=7").spec.startswith(specs[0] + ",")


@pytest.mark.slow
def test_a_seed_gives_the_same_board_on_any_processor():
    expected = (ROOT / "tests/frozen/tangle-seed-1.txt").read_text()
    assert here("labyrinth", "--seed", 1).stdout == expected
    portable = command("labyrinth", "--seed", 1, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
    assert portable.stdout == expected


def test_without_a_seed_the_board_is_fresh():
    assert lb.Game("tangle").spec != lb.Game("tangle").spec


@pytest.mark.parametrize("groups", range(2, MAX_GROUPS + 1))
def test_whole_solutions_have_as_many_holes_as_groups(groups):
    (line,) = generated("--groups", groups, "--seed", 1)
    patterns = patterns_of(line["solution"])
    assert sorted(patterns.values()) == list(range(64))
    assert pieces(patterns) == holes(patterns) == line["holes"] == groups


def marks_in(game):
    """The bold mark that the picture writes over each cell's name."""
    texts = [shape.text for shape in scene_of(game).shapes if hasattr(shape, "text")]
    return dict(zip(texts[1::2], texts[::2], strict=True))


def test_cells_have_one_mark_just_when_they_go_together():
    marks = marks_in(lb.Game(PATTERNS))
    for cell, mark in marks.items():
        alike = {other for other in marks if gaps_of(other) == gaps_of(cell)}
        assert {other for other in marks if marks[other] == mark} == alike
        assert f"[{mark}]" in str(lb.Game(PATTERNS))


def test_the_rules_page_and_the_key_list_the_marks():
    game = lb.Game(PATTERNS)
    page = (ROOT / "src/linkboard/catalog/tangle/rules.md").read_text()
    rows = re.findall(r"^\| (\d[abc]?) \| (.+) \| (\d+) \|$", page, re.MULTILINE)
    assert [int(count) for *_, count in rows] == [1, 6, 6, 6, 3, 6, 12, 2, 6, 6, 3, 6]
    assert {mark: int(count) for mark, _, count in rows} == Counter(marks_in(game).values())
    lettered = [
        f"{mark}. Its neighbours: {words.lower()}" for mark, words, _ in rows if not mark.isdigit()
    ]
    assert [symbol.meaning for symbol in scene_of(game).key[1:]] == lettered


def test_a_turn_is_told_which_pattern_it_keeps_to():
    game = played(PATTERNS, "11")
    assert scene_of(game).prompt == "3 more stones this turn, on cells marked 4b."
    with pytest.raises(lb.IllegalMove, match=r"7 is marked 4a, but .* covers cells marked 4b"):
        game.play("7")
    assert "one letter" in ruleset_of(game).wording.brief_rules
    assert "letter" not in ruleset_of(lb.Game("tangle:seed=1")).wording.brief_rules


def test_an_observation_says_which_cells_go_together():
    game = played(PATTERNS, "1")
    planes = game.observation()
    codes = {cell: planes[2][square] for cell, square in game.coordinates.items()}
    marks = marks_in(lb.Game(PATTERNS))
    in_order = sorted(set(marks.values()))
    assert codes == {cell: 1 + in_order.index(mark) for cell, mark in marks.items()}
    assert planes[6].max() == 10 * 12 + 5


def test_the_numbered_mode_stays_out_of_the_spec():
    assert "mode" not in lb.Game("tangle:seed=1,mode=numbers").spec
    assert "mode=patterns" in lb.Game(PATTERNS).spec
