"""Span: which points stay visible, and a game that is settled before its last ball."""

import pytest

import linkboard as lb
from linkboard.boards.pyramid import Pyramid
from tests.support import played

pytestmark = pytest.mark.xdist_group("span")


@pytest.mark.parametrize(("size", "points", "visible"), [(4, 30, 25), (5, 55, 41)])
def test_the_visible_points(size, points, visible):
    assert len(lb.Game(f"span:size={size}").board.cells) == points
    assert len(Pyramid(size).visible) == visible


def test_a_settled_game_is_shown_and_goes_on():
    game = played("span", "1a1 1g1 1a3 1g3 1a5 1g5 1a7")
    assert game.outcome is None
    assert 'class="win' in game._repr_svg_()
    assert lb.playouts(game, 1000)["white"] == 1000
