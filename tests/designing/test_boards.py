import math
from xml.etree import ElementTree

import pytest

import linkboard as lb
from linkboard import rules
from tests.designing.support import write_game
from tests.designing.test_helpers import HOLED, every_board
from tests.support import random_game


@pytest.mark.parametrize(
    ("board", "cells", "sides", "corners", "symmetries"),
    [
        ("rules.rhombus(4)", 16, 4, 4, 4),
        ("rules.rhombus(4, owned=True)", 16, 4, 4, 2),
        ("rules.rhombus(4, 3)", 12, 4, 4, 2),
        ("rules.triangle(4)", 10, 3, 3, 6),
        ("rules.hexagon(3)", 19, 6, 6, 12),
        ("rules.hexagon(2).numbered('12/333/21')", 7, 6, 6, 2),
        ("rules.square(4)", 16, 4, 4, 8),
        ("rules.square(4, owned=True)", 16, 4, 4, 4),
        ("rules.torus(2)", 12, 0, 0, 24),
        ("rules.pyramid(3)", 14, 4, 4, 8),
        ("rules.hexagons([(0, 0), (1, 0), (0, 1)])", 3, 0, 0, 6),
        (HOLED, 13, 0, 0, 2),
    ],
)
def test_a_board_knows_its_shape(board, cells, sides, corners, symmetries):
    geometry = eval(board)
    parts = geometry.places, geometry.sides, geometry.corners, geometry.symmetries
    assert tuple(map(len, parts)) == (cells, sides, corners, symmetries)
    assert len(set(geometry.places.values())) == cells
    touching = geometry.board.neighbours
    assert all(cell in touching[near] for cell in touching for near in touching[cell])
    for image in geometry.symmetries:
        for cell, around in touching.items():
            assert {image[near] for near in around} == set(touching[image[cell]])


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (lambda: rules.square(27), "a whole number from 2 to 26"),
        (lambda: rules.hexagons(divmod(n, 27) for n in range(677)), "1 to 676 cells, not 677"),
        (lambda: rules.triangle("9"), "a whole number from 2 to 26"),
        (lambda: rules.hexagons(""), "1 to 676 cells"),
        (lambda: rules.hexagons("o o\no o"), "each row is offset by one"),
        (lambda: rules.hexagons("o x"), "not 'x'"),
        (lambda: rules.hexagons([(0, 0), (9999, 0)]), "breadth"),
        (lambda: rules.hexagon(2).numbered("123"), "7 cells, and 3 numbers"),
    ],
)
def test_a_board_that_cannot_be_is_refused(board, cause):
    with pytest.raises(lb.BadRules, match=cause):
        board()


@pytest.mark.slow
@every_board
def test_a_board_gives_its_picture_and_its_observation(board, tmp_path):
    name = lb.load_game(write_game(tmp_path, "pass", board))
    game, env = random_game(name, 1, 5), lb.BatchEnv(name, 1)
    roles = [part.get("class", "") for part in ElementTree.fromstring(game._repr_svg_())]
    assert sum(role.startswith("stone") for role in roles) >= 5
    assert str(game).isascii()
    for step in game.steps:
        batch = env.step([env.steps.index(step)])
    assert batch.observations[0, :2].sum(axis=(1, 2)).tolist() == [2, 3]


RING = {f"p{n}": (math.cos(n * math.tau / 5), math.sin(n * math.tau / 5)) for n in range(5)}
AROUND = [(f"p{n}", f"p{(n + 1) % 5}") for n in range(5)]


def test_a_graph_has_the_symmetries_that_keep_its_edges():
    assert len(rules.graph(RING, AROUND).symmetries) == 10
    assert len(rules.graph(RING, AROUND[1:]).symmetries) == 2
    assert len(rules.graph({"only": (3, 4)}, []).symmetries) == 1
    board = rules.graph(RING, AROUND).board
    assert board.neighbors["p0"] == ("p1", "p4")
    assert len(set(board.places.values())) == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([(0, 0)], []), "cells are a dictionary"),
        (({"A-1": (0, 0)}, []), "a small letter"),
        (({"a": (0, "x")}, []), r"a lies at \(x, y\)"),
        (({"a": [(0, 0), (1, 1)]}, []), "three or more"),
        (({"a": (0, math.nan)}, []), "a lies at"),
        (({"a": (0, 0), "b": (0, 0)}, []), "a and b are too close"),
        ((RING | {"far": (900, 0)}, []), "too close to draw"),
        ((RING, [("p0", "p9")]), "'p9', which is not one of the cells"),
        ((RING, [("p0", "p0")]), "two different cells"),
        ((RING, [], {"top": ["q"]}), "'q', which is not"),
    ],
)
def test_a_graph_that_cannot_be_is_refused(arguments, cause):
    with pytest.raises(lb.BadRules, match=cause):
        rules.graph(*arguments)


@pytest.mark.slow
def test_the_largest_board_has_room_for_all_that_a_game_may_remember(tmp_path):
    body = """
        words = ("pass",)
        one = two = three = four = frozenset()
        counts = [0] * 12
        def legal(self):
            return sorted(self.empty)
        def play(self, cell):
            self.place(cell)
            self.one = self.two = self.three = self.stones(0)
            self.four = self.empty
            self.counts[11] += 1
        def judge(self, cell):
            if self.joins_sides(self.group(cell), self.mover):
                self.win(self.mover, "connection", self.group(cell))
        def note(self):
            return f"{self.counts[11]} and {len(self.four)}"
    """
    board = "rules.grid(26, diagonals=True, owned=True)"
    game = random_game(lb.load_game(write_game(tmp_path, body, board)), seed=0)
    assert game.outcome.reason == "connection"
    assert f"{len(game.steps)} and {676 - len(game.steps)}" in str(game)
    assert game.observation().shape == (7 + 16, 26, 26)
    game.undo()
    game.play(lb.analyze(game, nodes=700).best)
    assert game.outcome
