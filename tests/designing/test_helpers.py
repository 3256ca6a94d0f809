"""The helpers against plain definitions on the board's public data, on every kind of board."""

import itertools
import random

import pytest

import linkboard as lb
from linkboard import rules
from linkboard.rules._tables import Tables
from tests.designing.support import play_both_ways, remembered, write_game
from tests.plain import referee_for

HOLED = "rules.hexagons(' o o o\\no o . o\\n o o o o\\n  o o o')"
BOARDS = [
    "rules.rhombus(5, 4, owned=True)",
    "rules.triangle(12)",
    "rules.hexagon(4)",
    "rules.square(6)",
    "rules.square(19, diagonals=True)",
    "rules.torus(3)",
    "rules.pyramid(4)",
    HOLED,
]
every_board = pytest.mark.parametrize("board", BOARDS)


def position(geometry, own, other=()):
    game = rules.Rules()
    game._board = Tables(geometry)
    game._first, game._second = (frozenset(map(game.cell, cells)) for cells in (own, other))
    return game


def names(cells):
    return set(map(repr, cells))


def parts_of(cells, touching):
    parts = []
    for cell in cells:
        joined = [part for part in parts if part & set(touching[cell])]
        parts = [part for part in parts if part not in joined] + [{cell}.union(*joined)]
    return parts


def fillings(board, count=60):
    geometry, chance = eval(board), random.Random(board)
    for _ in range(count):
        share = chance.random()
        own = {cell for cell in geometry.places if chance.random() < share}
        yield geometry, own, position(geometry, own)


@every_board
def test_groups_neighbors_and_sides(board):
    for geometry, own, game in fillings(board, 15):
        touching = geometry.board.neighbours
        groups = game.groups(game.stones(0))
        assert sorted(map(sorted, map(names, groups))) == sorted(
            map(sorted, parts_of(own, touching))
        )
        for group in groups:
            assert game.group(max(group)) == group
            around = {near for cell in names(group) for near in touching[cell]} - names(group)
            assert names(game.liberties(group)) == names(game.neighbors(group)) == around
            touched = [side for side in geometry.sides.values() if names(group) & set(side)]
            assert game.sides_touched(group) == len(touched)


@pytest.mark.parametrize("board", BOARDS[:4])
def test_a_ring_is_what_cuts_some_cell_off_from_the_rim(board):
    def cut_off(walls):
        parts = parts_of(set(geometry.places) - walls, geometry.board.neighbours)
        return set().union(*(part for part in parts if not part & set(geometry.rim)))

    answers = set()
    for geometry, own, game in fillings(board):  # noqa: B007
        assert names(game.enclosed(game.stones(0))) == cut_off(own)
        expected = any(cut_off(own - {cell}) for cell in [None, *own])
        assert game.has_ring(game.stones(0)) == expected, own
        answers.add(expected)
    assert answers == {True, False}


@pytest.mark.parametrize(
    ("board", "own", "longest"),
    [
        (rules.square(5), "a1 b2 c3 d4 c2 c4", "a1 b2 c3 d4"),
        (rules.square(5), "c1 c2 c3 c5 d3", "c1 c2 c3"),
        (rules.rhombus(5), "a1 b2 c3 d2 b4 e1", "b4 c3 d2 e1"),
        (rules.rhombus(5), "c3", "c3"),
    ],
)
def test_a_line_is_straight_and_unbroken(board, own, longest):
    game = position(board, own.split(), ["e5"])
    assert names(game.line(game.cell("c3"))) == set(longest.split())


@pytest.mark.parametrize(
    ("board", "center", "steps", "ray"),
    [
        (rules.square(5), "c3", 4, "b1 c1 d1 e1"),
        (rules.square(4, diagonals=True), "b2 c2 b3 c3", 1, "b1 c1 d1"),
        (rules.rhombus(5), "c3", 4, "b1 c1 d1 e1"),
        (rules.hexagon(3), "c3", 2, "a2 a3"),
        (rules.triangle(4), "b2", 2, "b1 c1 d1"),
    ],
)
def test_the_center_and_the_way_from_a_corner(board, center, steps, ray):
    game = position(board, [])
    assert names(game.center) == set(center.split())
    assert game.distance(game.cell("a1"), game.center) == steps
    assert list(map(repr, game.ray(game.cell("a1"), 2))) == ray.split()
    assert game.distance(0, set()) is game.toward(None, 0) is None


def test_a_loop_round_a_hole_is_a_ring_that_encloses_nothing():
    game = position(eval(HOLED), ["c1", "d1", "b2", "d2", "b3", "c3"])
    assert (game.has_ring(game.stones(0)), game.enclosed(game.stones(0))) == (True, set())


def test_wraps_finds_the_loops_that_the_plain_referee_does():
    geometry, referee, seen = rules.torus(3), referee_for("torus:size=3,rules=west,swap=off"), set()
    ways, chance = {"nw-se": (1, 0), "ne-sw": (0, 1), "n-s": (1, 1)}, random.Random(0)
    for _ in range(300):
        own = chance.sample(list(geometry.places), chance.randint(8, 18))
        kinds = referee.loops({cell: cell in own for cell in geometry.places}, True)
        game = position(geometry, own)
        loops = {way for way in ways if game.wraps(game.stones(0), way)}
        assert loops == {way for way, (a, b) in ways.items() if kinds & {(a, b), (-a, -b)}}, own
        seen.add(frozenset(loops))
    assert len(seen) == 5


@pytest.mark.slow
@every_board
def test_helpers_compile_to_what_they_mean(board, tmp_path):
    sums = ["len(self.groups(own))", "len(self.liberties(own))", "self.sides_touched(own)"]
    sums += ["len(self.playable)", "len(self.hidden)", "len(self.reach(cell, own | self.rim))"]
    if "torus" in board:
        sums += ["self.wraps(own, 'n-s')", "self.wraps(self.group(cell), 'nw-se')"]
    else:
        sums += ["self.has_ring(own)", "len(self.enclosed(own))"]
    straight = "len(self.line(cell)) + 100 * sum(self.ray(cell, 3))"
    sums += [straight] * ("pyramid" not in board) + ["self.distance(cell, self.center)"]
    text = " = ".join(f"n{index}" for index in range(len(sums))) + " = 0\n"
    text += "def judge(self, cell):\n    own = self.stones(self.mover)\n"
    text += "".join(f"    self.n{index} = {sum}\n" for index, sum in enumerate(sums))
    games = play_both_ways(lb.load_game(write_game(tmp_path, text, board)), 2)
    for game, twin in itertools.islice(games, 400):
        assert remembered(game) == remembered(twin), game.steps
        assert len(remembered(game)) == len(sums)
