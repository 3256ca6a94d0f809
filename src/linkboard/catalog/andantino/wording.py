"""What is said to the players of Andantino."""

from collections.abc import Callable

from linkboard.catalog.andantino.field import MAX_TILES
from linkboard.catalog.andantino.notation import TILE_NAME, name_at, place_of
from linkboard.catalog.andantino.result import longest_line
from linkboard.catalog.wording import Wording
from linkboard.core.errors import quoted
from linkboard.core.hexes import around
from linkboard.core.view import View

_GOAL = "make five in a line, or close a ring round an enemy tile"


class AndantinoWording(Wording):
    """The game has a board only if its options have a `size`."""

    goals = (_GOAL, _GOAL)

    @property
    def brief_rules(self) -> str:
        if "opening" in self.options:
            start = "White moves first from the tiles shown. Every tile"
        else:
            start = "White lays the first tile on 0,0, and Black one beside it. Every later tile"
        if "size" in self.options:
            edge = "The edge does not help to enclose. If no tile can be laid, it is a draw."
        else:
            edge = "The field has no edge, so add cells where you need them."
        return (
            f"{start} must touch at least two others, of any colours. Win with five of your tiles "
            f"in a straight line, or by closing a ring round at least one enemy tile. {edge}"
        )

    def no_such_cell(self, text: str) -> str:
        if not TILE_NAME.fullmatch(text):
            return f"{quoted(text)} is not a tile; write one as q,r, such as 1,-1"
        if "size" in self.options:
            return f"{text} is off the board"
        return f"{text} is too far from 0,0"

    def why_illegal(self, view: View, step: str) -> str:
        if step in view.stones or not TILE_NAME.fullmatch(step):
            return super().why_illegal(view, step)
        if not view.stones:
            return "the first tile is 0,0"
        if len(view.stones) == 1:
            return f"{step} does not touch the first tile"
        if any(name_at(near) in view.stones for near in around(place_of(step))):
            return f"{step} touches only one tile, and must touch two"
        return f"{step} touches no tile, and must touch two"

    def explain_outcome(self, get_view: Callable[[], View]) -> str:
        view = get_view()
        assert view.outcome
        if view.outcome.reason == "limit":
            return f"Stopped at the limit of {MAX_TILES:,} tiles, with no winner."
        if view.winner is None:
            return "Drawn: the board is full, with no line of five and no tile enclosed."
        winner = view.winner.title()
        if view.outcome.reason == "line":
            length = len(longest_line(set(map(place_of, view.cells_of(view.winner)))))
            return f"{winner} wins with {'five' if length == 5 else length} in a line."
        if view.last and view.stones[view.last[0]] != view.winner:
            loser = view.stones[view.last[0]].title()
            return f"{winner} wins by enclosure: {loser} laid a tile inside {winner}'s ring."
        return ""
