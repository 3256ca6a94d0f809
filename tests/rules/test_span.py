"""Span: which points stay visible, a game that is settled early, and the tool for its openings."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import linkboard as lb
from linkboard.boards.pyramid import Pyramid
from tests.support import played


@pytest.mark.parametrize(("size", "points", "visible"), [(4, 30, 25), (5, 55, 41)])
def test_the_visible_points(size, points, visible):
    assert len(lb.Game(f"span:size={size}").board.cells) == points
    assert len(Pyramid(size).visible) == visible


def test_a_settled_game_is_shown_and_goes_on():
    game = played("span", "1a1 1g1 1a3 1g3 1a5 1g5 1a7")
    assert game.outcome is None
    assert 'class="win' in game._repr_svg_()
    assert lb.playouts(game, 1000)["white"] == 1000


def test_the_tool_for_openings_lists_the_first_balls():
    """Making the whole table takes minutes, so this checks only the imports and one layer."""
    tool = runpy.run_path(Path(__file__).parents[2] / "tools" / "span_openings.py")
    (after,) = tool["children"](np.zeros(1, np.int64), balls=0)
    first_balls = after[after != tool["ILLEGAL"]]
    assert len(first_balls) == 16
    assert len(set(first_balls)) == 4
