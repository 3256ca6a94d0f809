"""What is said to the players of Strands and Tangle."""

from collections.abc import Callable, Mapping

from linkboard.catalog.strands.kinds import Kind, has_letters
from linkboard.catalog.strands.result import explain_result
from linkboard.catalog.wording import Wording
from linkboard.core.spec import GameInfo
from linkboard.core.view import Board, View

_GOAL = "have the largest group when the board is full"


class StrandsWording(Wording):
    """Each game's ruleset adds its own `board_name` and `board_credit`."""

    goals = (_GOAL, _GOAL)

    def __init__(
        self,
        info: GameInfo,
        options: Mapping[str, str],
        board: Board,
        kinds: Mapping[str, Kind],
        *,
        can_draw: bool,
    ) -> None:
        super().__init__(info, options, board.cells)
        self._board = board
        self._kinds = kinds
        self._can_draw = can_draw

    @property
    def brief_rules(self) -> str:
        if self.options["opening"] == "two":
            start = "Black starts, with one stone on a 2."
        else:
            start = "Black starts."
        if self.options["cover"] == "exact":
            cover = "X empty cells that have that number, or all that are left"
        else:
            cover = "up to X empty cells that have that number, and at least one"
        rules = f"{start} On a turn, pick a number X and cover {cover}."
        if has_letters(self._kinds):
            rules += " If that number has letters, keep to the cells with one letter."
        rules += (
            " When the board is full, the largest group of touching stones wins. If the largest "
            "are equal, compare the next largest, and so on."
        )
        if self._can_draw:
            rules += " If all are equal, it is a draw."
        return rules

    def why_illegal(self, view: View, step: str) -> str:
        if step == "end" and self.options["cover"] == "exact":
            return "in this game a turn cannot end early: it takes every stone that it can"
        if step == "end":
            return "a turn needs at least one stone before it can end"
        kinds = self._kinds
        if step in kinds and step not in view.stones:
            found = f"{step} is {kinds[step].described}"
            if view.phase == "opening":
                return f"{found}, but the game opens with one stone on a 2"
            return f"{found}, but this turn covers cells {kinds[view.open_turn[0]].described}"
        return super().why_illegal(view, step)

    def explain_outcome(self, get_view: Callable[[], View]) -> str:
        return explain_result(self._board, get_view())
