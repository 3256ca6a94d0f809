"""The boards of Tangle and the solutions of the China Labyrinth, as their generator makes them."""

import json

import pytest

import linkboard as lb
from linkboard.catalog.tangle.labyrinth import MAX_GROUPS
from tests.plain.andantino import near
from tests.plain.base import flood
from tests.plain.tangle import patterns_of
from tests.support import ROOT, command, here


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
