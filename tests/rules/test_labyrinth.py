"""The China Labyrinth as a puzzle, and its pictures."""

import itertools
import json
import random
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypdf import PdfReader

from linkboard.catalog.tangle.boards import laid_beside
from linkboard.catalog.tangle.labyrinth import Completion, complete, find_solution
from linkboard.catalog.tangle.puzzle import GRADES, hint, is_solved, make_puzzle
from tests.support import here

BEAMS = {32: (0, -1), 16: (1, -1), 8: (1, 0), 4: (0, 1), 2: (-1, 1), 1: (-1, 0)}


def tiles_on(cells):
    """Each cell's pattern."""
    return {
        (q, r): sum(beam for beam, (dq, dr) in BEAMS.items() if (q + dq, r + dr) in cells)
        for q, r in cells
    }


def assert_is_solution(tiles):
    assert tiles == tiles_on(tiles)
    assert sorted(tiles.values()) == list(range(64))


def can_be_finished(tiles):
    """Brute force: try every tile at the end of one open beam, or far away if no beam is open."""
    wanted = set()
    shut = set()
    for (q, r), pattern in tiles.items():
        for beam, (dq, dr) in BEAMS.items():
            if pattern & beam:
                wanted.add((q + dq, r + dr))
            else:
                shut.add((q + dq, r + dr))
    if not shut.isdisjoint([*tiles, *wanted]):
        return False
    unused = set(range(64)) - set(tiles.values())
    open_places = wanted - tiles.keys()
    if not unused:
        return not open_places
    far_away = (100 * len(tiles), 0)
    place = min(open_places, default=far_away)
    return any(can_be_finished({**tiles, place: pattern}) for pattern in unused)


@pytest.mark.parametrize("lifted", GRADES)
def test_hints_alone_lead_to_a_true_solution(lifted):
    fixed, solution = make_puzzle(lifted, seed=1)
    assert len(fixed) == 64 - lifted
    assert fixed.items() <= tiles_on(solution).items()
    laid = []
    for _ in range(lifted):
        laid.append(hint(fixed, laid).lay)
    tiles = fixed | dict(laid)
    assert_is_solution(tiles)
    assert is_solved(tiles)


@pytest.mark.slow
def test_the_solver_agrees_with_brute_force_and_a_hint_clears_the_way():
    answers = set()
    for seed in range(20):
        fixed, solution = make_puzzle(5, seed)
        chance = random.Random(seed)
        lifted = dict(sorted(tiles_on(solution).items() - fixed.items()))
        # One tile goes back where it was, and another is a guess.
        right_place, guessed_place = chance.sample(list(lifted), 2)
        right_pattern = lifted.pop(right_place)
        guessed_pattern = chance.choice(list(lifted.values()))
        laid = [(right_place, right_pattern), (guessed_place, guessed_pattern)]

        is_possible = can_be_finished(fixed | dict(laid))
        found = hint(fixed, laid)
        if is_possible:
            assert found.lay is not None
            assert (found.lift, found.is_proven) == ([], False)
        else:
            assert found.lay is None
            assert (found.lift, found.is_proven) == ([guessed_place], True)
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
    assert complete({}, 10) == Completion(None, is_sure=False)
    assert complete({(0, 0): 8, (1, 0): 4}, 10) == Completion(None, is_sure=True)


@pytest.mark.parametrize("groups", [(), ("--groups", 4)])
def test_a_drawn_solution_has_every_tile_where_its_beams_meet(groups, tmp_path):
    arguments = ("labyrinth", "--seed", 2, *groups, "--json")
    line = here(*arguments, "-o", tmp_path / "x.svg").stdout
    assert json.loads(line) == json.loads(here(*arguments).stdout)
    elements = list(ElementTree.parse(tmp_path / "x.svg").iter())
    tiles = {}
    for hub, label in itertools.pairwise(elements):
        if label.text:
            # In the picture, neighbours are 40 apart and rows are 34.64 apart.
            r = round(float(hub.get("cy")) / 34.64)
            q = round(float(hub.get("cx")) / 40 - r / 2)
            tiles[q, r] = int(label.text)
    assert_is_solution(tiles)
    assert sum("beam" in element.get("class", "") for element in elements) == 192


@pytest.mark.slow
def test_solutions_and_tiles_as_pdf_and_png(tmp_path):
    here("labyrinth", "--count", 2, "-o", tmp_path / "x.pdf")
    pages = PdfReader(tmp_path / "x.pdf").pages
    assert len(pages) == 2
    assert all("2 groups and 2 holes" in page.extract_text() for page in pages)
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
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
