"""The China Labyrinth as a puzzle, and its pictures."""

import itertools
import json
import random
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypdf import PdfReader

from linkboard.catalog.tangle.boards import laid_beside
from linkboard.catalog.tangle.labyrinth import complete, find_solution
from linkboard.catalog.tangle.puzzle import GRADES, hint, is_solved, make_puzzle
from tests.support import here

pytestmark = pytest.mark.xdist_group("strands")
BEAMS = {32: (0, -1), 16: (1, -1), 8: (1, 0), 4: (0, 1), 2: (-1, 1), 1: (-1, 0)}


def tiles_on(cells):
    return {
        (q, r): sum(b for b, (x, y) in BEAMS.items() if (q + x, r + y) in cells) for q, r in cells
    }


def can_be_finished(tiles):
    """By trying every tile at the end of any one open beam, or if there is none far away."""
    wanted, shut = set(), set()
    for (q, r), pattern in tiles.items():
        for bit, (x, y) in BEAMS.items():
            (wanted if pattern & bit else shut).add((q + x, r + y))
    if not shut.isdisjoint([*tiles, *wanted]):
        return False
    left, place = set(range(64)) - set(tiles.values()), min(wanted - tiles.keys(), default=None)
    if not left:
        return place is None
    return any(can_be_finished({**tiles, place or (100 * len(tiles), 0): own}) for own in left)


@pytest.mark.parametrize("lifted", GRADES)
def test_hints_alone_lead_to_a_true_solution(lifted):
    (fixed, solution), laid = make_puzzle(lifted, 1), []
    assert (len(fixed), fixed.items() <= tiles_on(solution).items()) == (64 - lifted, True)
    for _ in range(lifted):
        laid.append(hint(fixed, laid).lay)
    tiles = fixed | dict(laid)
    assert (tiles, sorted(tiles.values()), is_solved(tiles)) == (
        tiles_on(tiles),
        [*range(64)],
        True,
    )


def test_the_solver_agrees_with_brute_force_and_a_hint_clears_the_way():
    answers = set()
    for seed in range(20):
        (fixed, solution), chance = make_puzzle(5, seed), random.Random(seed)
        lifted = dict(sorted(tiles_on(solution).items() - fixed.items()))
        places = chance.sample(list(lifted), 2)
        laid = [(places[0], lifted.pop(places[0])), (places[1], chance.choice([*lifted.values()]))]
        is_possible, found = can_be_finished(fixed | dict(laid)), hint(fixed, laid)
        assert (found.lay is not None, found.is_proven) == (is_possible, not is_possible)
        assert found.lift == ([] if is_possible else [places[1]])
        answers.add(is_possible)
    assert answers == {True, False}


def test_a_hint_goes_on_from_the_players_own_solution_of_any_number_of_groups():
    groups = find_solution(5, group_count=4)
    tiles = tiles_on(laid_beside((), groups))
    assert is_solved(tiles)
    laid = list(tiles_on(laid_beside((), groups[:1])).items())
    while len(laid) < 64:
        laid.append(hint({}, laid).lay)
    assert is_solved(dict(laid))
    (first, one), (second, other), *_ = tiles.items()
    assert not is_solved(tiles | {first: other, second: one})


def test_running_out_of_nodes_proves_nothing():
    assert complete({}, 10) == (None, False)
    assert complete({(0, 0): 8, (1, 0): 4}, 10) == (None, True)


@pytest.mark.parametrize("groups", [(), ("--groups", 4)])
def test_a_drawn_solution_has_every_tile_where_its_beams_meet(groups, tmp_path):
    arguments = ("labyrinth", "--seed", 2, *groups, "--json")
    line = here(*arguments, "-o", tmp_path / "x.svg").stdout
    assert json.loads(line) == json.loads(here(*arguments).stdout)
    elements = list(ElementTree.parse(tmp_path / "x.svg").iter())
    labels = [(own, hub) for hub, own in itertools.pairwise(elements) if own.text]
    rows = {own.text: round(float(hub.get("cy")) / 34.64) for own, hub in labels}
    tiles = {
        (round(float(hub.get("cx")) / 40 - rows[own.text] / 2), rows[own.text]): int(own.text)
        for own, hub in labels
    }
    assert (tiles, sorted(tiles.values())) == (tiles_on(tiles), [*range(64)])
    assert sum("beam" in own.get("class", "") for own in elements) == 192


def test_solutions_and_tiles_as_pdf_and_png(tmp_path):
    here("labyrinth", "--count", 2, "-o", tmp_path / "x.pdf")
    assert [
        "2 groups and 2 holes" in p.extract_text() for p in PdfReader(tmp_path / "x.pdf").pages
    ] == [True] * 2
    assert here("labyrinth", "--tiles", "-o", tmp_path / "x.pdf").stdout == ""
    (page,) = PdfReader(tmp_path / "x.pdf").pages
    assert {*map(str, range(64)), "Medema."} <= set(page.extract_text().split())
    here("labyrinth", "-o", tmp_path / "x.png")
    with Image.open(tmp_path / "x.png") as image:
        assert max(image.size) == 1600


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--tiles"], "as in --tiles -o"),
        (["-o", "x.gif"], "ends in .svg"),
        (["-o", "x.svg", "--count", 2], "holds one solution"),
        (["-o", "x.pdf", "--count", 10**6], "up to 100"),
    ],
)
def test_a_bad_drawing_is_refused(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = here("labyrinth", *arguments)
    assert (done.returncode, done.stdout, cause in done.stderr) == (2, "", True)
